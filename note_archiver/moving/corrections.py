"""What the user did with the notes that we moved, read from the journal and the disk."""

import time
from collections import defaultdict
from collections.abc import Callable, Mapping

from note_archiver.moving.changes import Move
from note_archiver.moving.journal import Journal, Run
from note_archiver.notes.names import base, parent, says_nothing
from note_archiver.notes.scan import Listing
from note_archiver.notes.text import decode
from note_archiver.plan.document import parse
from note_archiver.sorting.rules import Corrections

RECENT = 30 * 86400
FEW_NOTES = 3  # undoing a run this small is a verdict on each of its notes


def corrections(
    journal: Journal, listing: Listing, digests: Mapping[str, str], is_loose: Callable[[str], bool]
) -> Corrections:
    """`digests` has the digest of each note that was read, by its path."""
    runs = {run.id: run for run in journal.runs()}
    sizes: dict[int, int] = defaultdict(int)
    last: dict[str, tuple[Run, Move, bool]] = {}  # by where we left each note: how it got there, and if by an undo
    for run_id, phase, move in journal.moves():
        if not move.is_attachment:
            sizes[run_id] += phase == "apply"
            last.pop(move.source, None)
            last[move.target] = (runs[run_id], move, phase == "undo")

    found, find = Corrections(), _finder(listing, digests)
    for run, move, was_undone in last.values():
        is_recent = time.time() - run.time < RECENT
        if (path := find(move, trust_place=is_recent or not was_undone)) is None:
            continue
        chosen = parent(move.source if was_undone else move.target)
        if was_undone and sizes[run.id] > FEW_NOTES:
            found.undone.add(path)
        elif parent(path) == chosen:
            if run.origin == "plan" and is_recent:
                found.approved.add(path)
        elif was_undone or is_loose(path) or chosen in listing.folders:  # else the whole folder was renamed
            found.rejected[path] = chosen
    return found


def declined(journal: Journal, listing: Listing) -> dict[str, str]:
    """The notes that the latest plan left unticked and that have not changed since, with their headings."""
    run = next((run for run in reversed(journal.runs("applied")) if run.origin == "plan"), None)
    if run is None or time.time() - run.time > RECENT:
        return {}
    return {
        item.path: section.folder or ""
        for section, item in parse(decode(journal.plan(run))).items()
        if not item.ticked
        and item.path in listing.files
        and listing.files[item.path].modified_ns < (run.time + 60) * 1e9
    }


def _finder(listing: Listing, digests: Mapping[str, str]) -> Callable[..., str | None]:
    by_digest, by_name = defaultdict(list), defaultdict(list)
    for path, digest in digests.items():
        by_digest[digest].append(path)
        by_name[base(path)].append(path)

    def find(move: Move, trust_place: bool) -> str | None:
        """The note that this move was about. A name such as Untitled.md soon belongs to another."""
        same_text, name = by_digest.get(move.digest, []), base(move.target)
        if move.target in same_text or (move.target in digests and (trust_place or not says_nothing(name))):
            return move.target
        namesakes = by_name.get(name, [])
        same_file = [
            path for path in namesakes if path in listing.files and listing.files[path].inode == move.version.inode
        ]
        only_namesake = namesakes if len(namesakes) == 1 and not says_nothing(name) else []
        return next(iter(same_file or same_text or only_namesake), None)

    return find
