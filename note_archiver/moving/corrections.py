"""What the user did with the notes that we moved or offered to move, read from the journal and the disk."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from note_archiver.moving.changes import Move
from note_archiver.moving.fingerprint import Fingerprint
from note_archiver.moving.journal import Journal
from note_archiver.moving.runs import Run
from note_archiver.notes.layout import Relocation
from note_archiver.notes.names import base, folded, lineage, parent, says_nothing
from note_archiver.notes.note import Note, digest_of
from note_archiver.notes.resemblance import phrases_in, words_in
from note_archiver.notes.scan import Listing
from note_archiver.notes.text import decode
from note_archiver.plan.parser import parse
from note_archiver.sorting.rules import Corrections

RECENT = 30 * 86400
FEW_NOTES = 3  # undoing a run this small is a verdict on each of its notes
RELINKING_SECONDS = 60  # a run's own link edits are not the user changing a note
SAME_NOTE = 0.5  # more than this share of a note's text survives ordinary editing

FingerprintOf = Callable[[Move], Fingerprint | None]


class Placing(NamedTuple):
    """The last that we did with a note."""

    run: Run
    move: Move
    was_undone: bool
    chosen: str  # the folder that we had put it in, as that is called now


class NoteFinder:
    """Where the note of a past move is now. A name such as Untitled.md soon belongs to another note."""

    def __init__(self, listing: Listing, notes: Mapping[str, Note], fingerprint_of: FingerprintOf) -> None:
        self._notes = notes
        self._files = listing.files
        self._fingerprint_of = fingerprint_of
        self._by_digest: dict[str, list[str]] = defaultdict(list)
        self._by_name: dict[str, list[str]] = defaultdict(list)
        self._by_inode: dict[int, list[str]] = defaultdict(list)
        for path, note in notes.items():
            self._by_digest[note.digest].append(path)
            self._by_name[folded(base(path))].append(path)
            self._by_inode[listing.files[path].inode].append(path)

    def find(self, move: Move, *, trust_place: bool = True) -> str | None:
        if move.target in self._files and move.target not in self._notes:
            return None  # it is where notes are not read, as in an archive, so a namesake is another note
        same_text = self._by_digest.get(move.digest, [])
        if move.target in same_text:
            return move.target
        if move.target in self._notes and self._may_be_edited(move, same_text, trust_place):
            return move.target
        namesakes = self._by_name.get(folded(base(move.target)), [])
        if namesakes and says_nothing(move.target):
            namesakes = []
        # Inodes are reused, and on some drives all are 0, so the name or the text must agree too.
        same_inode = self._by_inode.get(move.version.inode, []) if move.version.inode else []
        same_file = [path for path in same_inode if path in namesakes or self._has_its_text(path, move)]
        if same_file or same_text:
            return (same_file or same_text)[0]
        if len(namesakes) == 1:
            return namesakes[0]
        back_home = move.source in self._notes and self._has_its_text(move.source, move)
        return move.source if back_home else None

    def _may_be_edited(self, move: Move, same_text: list[str], trust_place: bool) -> bool:
        """Whether the different text at a move's target is that note, edited, and not a new one."""
        if not says_nothing(move.target) or self._has_its_text(move.target, move):
            return True
        return trust_place and not same_text

    def _has_its_text(self, path: str, move: Move) -> bool:
        """Whether this note keeps most of the moved one's text. With no fingerprint, it must only have grown."""
        if fingerprint := self._fingerprint_of(move):
            phrases = phrases_in(words_in(self._notes[path].text), fingerprint.phrase_words)
            return fingerprint.share_in(phrases) > SAME_NOTE
        start = self._notes[path].text.encode(errors="replace")[: move.version.size]
        return bool(start.strip()) and digest_of(start.decode(errors="replace")) == move.digest


class History:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._finder = NoteFinder(Listing(), {}, self._fingerprint_of)
        self._moves_from: dict[str, list[Move]] = {}  # by folded source: the moves that still stand
        self._run_of: dict[Move, Run] = {}
        self._fingerprints: dict[int, dict[Move, Fingerprint]] = {}  # by run, read when one is needed
        self._plans: dict[int, dict[str, str | None]] = {}

    def corrections(self, listing: Listing, notes: Mapping[str, Note], is_loose: Callable[[str], bool]) -> Corrections:
        runs = {run.id: run for run in self._journal.runs()}
        sizes: Counter[int] = Counter()
        last: dict[str, Placing] = {}  # by where we left each note
        self._finder = NoteFinder(listing, notes, self._fingerprint_of)
        self._moves_from = defaultdict(list)
        for (run_id, phase), rows in groupby(self._journal.moves(), key=itemgetter(0, 1)):
            if run_id not in runs:
                continue
            moves = [move for _, _, move in rows if not move.is_attachment]
            if phase == "apply":
                sizes[run_id] += len(moves)
                self._remember(runs[run_id], moves)
            last = _after(last, runs[run_id], moves, was_undone=phase == "undo")

        found = Corrections(declined=self._declined(list(runs.values()), listing, notes))
        for run, move, was_undone, chosen in last.values():
            path = self._finder.find(move, trust_place=_is_recent(run) or not was_undone)
            if path is None:
                continue
            if was_undone and sizes[run.id] > FEW_NOTES:
                found.undone.add(path)
            elif folded(parent(path)) == folded(chosen):
                if run.origin == "plan" and _is_recent(run):
                    found.approved.add(path)
            elif was_undone or is_loose(path) or chosen in listing.folders:  # else the whole folder was renamed
                found.rejected[path] = chosen
        return found

    def moved_from(self, path: str) -> list[str]:
        """Where the notes that we moved away from this path are now, the latest first."""
        moves = self._moves_from.get(folded(path), [])
        places = [self._finder.find(move) or move.target for move in reversed(moves)]
        for folder in lineage(parent(path)):
            whole = [move for move in self._moves_from.get(folded(folder), []) if move.is_folder]
            places += [move.target + path.removeprefix(folder) for move in reversed(whole)]
        return [place for place in places if place != path]

    def _remember(self, run: Run, moves: list[Move]) -> None:
        for move in moves:
            self._run_of[move] = run
            if run.state != "undone":
                self._moves_from[folded(move.source)].append(move)

    def _fingerprint_of(self, move: Move) -> Fingerprint | None:
        run = self._run_of.get(move)
        if run is None:
            return None
        if run.id not in self._fingerprints:
            self._fingerprints[run.id] = self._journal.record(run).fingerprints
        return self._fingerprints[run.id].get(move)

    def _declined(self, runs: list[Run], listing: Listing, notes: Mapping[str, Note]) -> dict[str, str]:
        """The notes that an applied plan left unticked and that have not changed since, with their headings."""
        plans = [run for run in runs if run.origin == "plan" and run.state == "applied" and _is_recent(run)]
        unanswered = {folded(path): path for path in notes} if plans else {}
        declined = {}
        for run in reversed(plans):
            for key, heading in self._lines_of(run).items():
                path = unanswered.pop(key, None)
                if path is None or heading is None:
                    continue
                if listing.files[path].modified_ns / 1e9 < run.time + RELINKING_SECONDS:
                    declined[path] = heading
        return declined

    def _lines_of(self, run: Run) -> dict[str, str | None]:
        """By folded path, the heading that each note was left unticked under. None if it was ticked."""
        if run.id not in self._plans:
            self._plans[run.id] = parse(decode(self._journal.plan(run))).unticked()
        return self._plans[run.id]


def _after(last: dict[str, Placing], run: Run, moves: list[Move], was_undone: bool) -> dict[str, Placing]:
    """A folder that moves whole says nothing of its notes. What was known of them goes along."""
    for move in moves:
        last.pop(move.source, None)
    relocate = Relocation({move.source: move.target for move in moves if move.is_folder})
    if relocate.moves:
        last = {relocate(path): old._replace(chosen=relocate(old.chosen)) for path, old in last.items()}
    for move in moves:
        if not move.is_folder:
            last[move.target] = Placing(run, move, was_undone, parent(move.source if was_undone else move.target))
    return last


def _is_recent(run: Run) -> bool:
    return time.time() - run.time < RECENT
