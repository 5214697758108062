"""What each file was before our link edits, so that they do not make a note look used."""

import json
from contextlib import suppress
from pathlib import Path

from note_archiver.moving.changes import Changes
from note_archiver.notes.dates import Original
from note_archiver.notes.facts import blob_ids
from note_archiver.notes.layout import Relocation
from note_archiver.notes.scan import Listing

FILE = "link-edits.jsonl"


def record_link_edits(state: Path, changes: Changes, listing: Listing) -> None:
    """Before they are made. Losing this only makes a note look younger, so it never stops a run."""
    back = Relocation({move.target: move.source for move in changes.moves})
    lines = []
    for edit in changes.edits:
        if version := listing.files.get(back(edit.path)):
            for before, after in zip(blob_ids(edit.before), blob_ids(edit.after), strict=False):
                lines.append(json.dumps([before, after, version.modified_ns]) + "\n")
    if lines:
        with suppress(OSError), open(state / FILE, "a", encoding="ascii") as file:
            file.writelines(lines)


def originals(state: Path) -> dict[str, Original]:
    """By the blob id of each text that we wrote."""
    found: dict[str, Original] = {}
    with suppress(OSError):
        for line in (state / FILE).read_bytes().splitlines():
            with suppress(ValueError, TypeError):  # a line that a crash cut short
                before, after, modified_ns = json.loads(line)
                found[after] = found.get(before, Original(before, modified_ns))
    return found
