"""What may link to the notes in ways that cannot be seen or kept from here."""

from note_archiver.notes.sandbox import Sandbox
from note_archiver.notes.scan import Listing
from note_archiver.reasons import Reason
from note_archiver.reasons.files import Outside


def unseen_linkers(sandbox: Sandbox, listing: Listing) -> dict[str, Reason]:
    """Each such place, and why its links are unknown."""
    outer = next((above for above in sandbox.root.parents if (above / ".obsidian").is_dir()), None)
    if outer and not sandbox.exists(".obsidian"):
        return {str(outer): Outside.REST_OF_VAULT()}
    return {}
