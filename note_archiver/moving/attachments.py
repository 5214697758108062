"""What goes along with a note."""

from collections.abc import Iterator

from note_archiver.moving.vault import Vault
from note_archiver.notes.conventions import ATTACHMENTS, Conventions
from note_archiver.notes.names import TEXT_SUFFIXES, base, join, parent, stem, suffix

NEVER = TEXT_SUFFIXES | {".canvas", ".base"}


class Attachments:
    def __init__(self, vault: Vault) -> None:
        self._vault = vault
        self._conventions: Conventions | None = None

    def of(self, note: str, new_path: str) -> Iterator[tuple[str, str]]:
        """Each file or folder that belongs to this note alone, with the name that it should get."""
        links = self._vault.pages[note].links if note in self._vault.pages else []
        if any(link.is_root for link in links):
            return  # its files stay under that root
        yield from self._companions(note, new_path)
        if parent(new_path) != parent(note):
            found = (self._vault.layout.resolve(note, link) for link in links)
            for path in sorted({target.path for target in found if target}):
                is_beside = parent(path) == parent(note) and path in self._vault.listing.files
                if (
                    is_beside
                    and suffix(path) not in NEVER
                    and self._vault.users_of(path) == {note}
                    and not self._is_stored(path)
                ):
                    yield path, base(path)

    def _companions(self, note: str, new_path: str) -> Iterator[tuple[str, str]]:
        """Typora's `note.assets`, a saved page's `note_files`, and Notion's folder named like the page."""
        endings = [".assets", "_files", ".files"] + ([""] if len(stem(note).rpartition(" ")[2]) == 32 else [])
        for ending in endings:
            folder = join(parent(note), stem(note) + ending)
            if folder in self._vault.listing.folders and not f"{new_path}/".startswith(f"{folder}/"):
                is_page = suffix(note) in (".html", ".htm")
                if is_page or not any(suffix(path) in NEVER for path in self._vault.files_in([folder])):
                    yield folder, base(folder) if is_page else stem(new_path) + ending

    def _is_stored(self, path: str) -> bool:
        if parent(path):
            self._conventions = self._conventions or Conventions(self._vault.sandbox, self._vault.listing)
        return bool(self._conventions and self._conventions.owner_of_folder(parent(path)) == ATTACHMENTS)
