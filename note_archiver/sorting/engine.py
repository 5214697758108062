"""A folder's notes, studied once, and an entry of the plan for any of them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from note_archiver.events import Progress, Report
from note_archiver.notes.names import FolderSpellings, base, folded, parent, top_level
from note_archiver.notes.note import Note, digest_of
from note_archiver.plan.model import Entry
from note_archiver.reasons import Reason
from note_archiver.reasons.stages import Stage
from note_archiver.settings import Settings
from note_archiver.sorting.filing.classifier import MAX_EXAMPLES, Filer, Verdict
from note_archiver.sorting.quoting import with_quotes
from note_archiver.sorting.rules import Corrections, overruled
from note_archiver.sorting.text.subjects import subject_named
from note_archiver.sorting.text.words import terms
from note_archiver.sorting.topics.tree import Seat, find_topics
from note_archiver.sorting.vectors.arrays import Matrix, Rows, spread
from note_archiver.sorting.vectors.collection import Collection, profiles_of
from note_archiver.sorting.vectors.features import Points

CORRECTION_EMPHASIS, NAME_EMPHASIS = 8.0, 3.0
NEIGHBOURS = 5
MIN_FIT = 0.12  # below this a note is like no folder at all
MIN_NEW_FOLDER, MIN_PILE = 3, 4  # notes: beside the user's folders, and where there are none
ALONE = 0.7  # in log-odds: a note that comes alone has no companions to show that its subject is new


class Engine:
    def __init__(
        self,
        loose: Sequence[Note],
        filed: Sequence[Note],
        folders: Sequence[str],
        corrections: Corrections,
        settings: Settings,
        report: Report,
    ) -> None:
        self._settings, self.corrections, self._report = settings, corrections, report
        self._folders, self._spellings = folders, FolderSpellings(folders)
        examples = [*filed, *map(_nameplate, folders)]
        self.collection = Collection([*loose, *examples], settings, report, min(len(examples), MAX_EXAMPLES))
        self.loose = np.arange(len(loose))
        self.filed = len(loose) + np.arange(len(filed))
        self.filer: Filer | None = None
        if folders:
            report(Progress(Stage.LEARNING()))
            paths = self.collection.paths
            homes = {row: self.collection.homes[row] for row in range(len(loose), len(paths))}
            emphasis = {row: CORRECTION_EMPHASIS for row in homes if paths[row] in corrections.rejected}
            emphasis |= dict.fromkeys(range(len(paths) - len(folders), len(paths)), NAME_EMPHASIS)
            self.filer = Filer(self.collection.points, homes, emphasis)
            self.filer.calibrate(spread(self.filed))

    @property
    def record(self) -> Reason | None:
        """How often sure is right. Withheld where our own plan placed most of the notes."""
        placed = sum(path in self.corrections.approved for path in self.collection.paths[self.filed])
        return self.filer.record if self.filer and placed <= len(self.filed) / 2 else None

    def sort_loose(self) -> list[Entry]:
        """Into the user's folders where they fit, and into new ones where several fit none."""
        collection, rows = self.collection, self.loose
        if not len(rows):
            return []
        notes, profiles = collection.notes[: len(rows)], collection.profiles[: len(rows)]
        points = collection.points.take(rows)
        entries = self._file(notes, points, 4 * np.maximum(self._novelty(points) - 0.25, 0))
        self._report(Progress(Stage.FINDING_TOPICS()))
        homeless = np.array([row for row in rows if not entries[row].ticked and not entries[row].reason], np.intp)
        is_enough = len(homeless) >= (MIN_NEW_FOLDER if self.filer else MIN_PILE)
        seats = find_topics(collection, homeless, np.concatenate([rows, self.filed])) if is_enough else {}
        for topic in sorted({top_level(seat.folder) for seat in seats.values()}):
            members = np.array([row for row, seat in seats.items() if top_level(seat.folder) == topic])
            if self.filer and not self._deserves_a_folder(members):
                continue
            own = self._own_folder(topic, {entries[row].folder or "" for row in members})
            for row in members:
                if seats[row].confidence >= 0.5 or not entries[row].folder:
                    entries[row] = self._seated(entries[row], seats[row], own)
        return with_quotes(self.collection, self.filed, entries, profiles, points)

    def sort_new(self, notes: Sequence[Note]) -> list[Entry]:
        """File notes that came after the study, without repeating it."""
        profiles = profiles_of(notes, self._report)
        points = self.collection.place(profiles)
        return with_quotes(
            self.collection, self.filed, self._file(notes, points, np.zeros(len(notes)), ALONE), profiles, points
        )

    def similar(self, points: Points, folders: Sequence[str]) -> list[tuple[str, ...]]:
        """For each point, the filed notes most like it in or under its folder."""
        found: list[tuple[str, ...]] = [()] * len(points)
        paths = self.collection.paths[self.filed]
        for folder in set(folders):
            places = np.flatnonzero([other == folder for other in folders])
            inside = spread(np.flatnonzero([path.startswith(f"{folder}/") for path in paths]))
            if len(inside):
                nearest, _ = points.take(places).nearest(self.collection.points.take(self.filed[inside]), 3)
                for place, row in zip(places, nearest, strict=True):
                    found[place] = tuple(paths[inside[row]])
        return found

    def _file(self, notes: Sequence[Note], points: Points, doubts: Matrix, caution: float = 0.0) -> list[Entry]:
        """`doubts` lower each note's odds, and `caution` raises the bar for "sure"."""
        entries = [Entry(note.path) for note in notes]
        if self.filer:
            rejected = self.corrections.rejected
            shunned = {place: rejected[note.path] for place, note in enumerate(notes) if note.path in rejected}
            verdicts = self.filer.judge(points, shunned=shunned)
            similar = self.similar(points, [verdict.folder for verdict in verdicts])
            returned = self._like_a_returned_note(points, verdicts)
            for place, verdict in enumerate(verdicts):
                verdict = replace(verdict, odds=verdict.odds - float(doubts[place]))
                ticked = verdict.confidence >= 0.5 and verdict.fit >= MIN_FIT and not returned[place]
                entries[place] = replace(
                    entries[place],
                    folder=verdict.folder,
                    ticked=ticked,
                    sure=ticked and verdict.settled and verdict.odds >= self.filer.bar + caution,
                    confidence=verdict.confidence,
                    runner_up=verdict.runner_up,
                    similar=similar[place],
                )
        entries = [
            overruled(e, note, self._settings.rules, self.corrections) for e, note in zip(entries, notes, strict=True)
        ]
        return [replace(e, folder=self._spellings.of(e.folder)) if e.by == "rule" and e.folder else e for e in entries]

    def _like_a_returned_note(self, points: Points, verdicts: list[Verdict]) -> Matrix:
        """Whether each note is more like one that the user took back out of its folder than like any there."""
        result = np.zeros(len(points), bool)
        for row in self.loose:
            folder = self.corrections.rejected.get(self.collection.paths[row])
            places = np.flatnonzero([verdict.folder == folder for verdict in verdicts] if folder else [])
            if len(places):
                inside = self.filed[self.collection.homes[self.filed] == folder]
                likeness = points.take(places).likeness(self.collection.points.take(np.append(row, spread(inside))))
                result[places] |= likeness.argmax(axis=1) == 0
        return result

    def _novelty(self, points: Points) -> Matrix:
        """The share of each loose note's neighbours that are loose too, and are nearer than any filed note."""
        if not len(self.filed) or len(points) < 2:
            return np.zeros(len(points))
        compared = spread(np.concatenate([self.loose, self.filed]))
        nearest = compared[points.nearest(self.collection.points.take(compared), NEIGHBOURS + 1)[0][:, 1:]]
        result: Matrix = (nearest < len(self.loose)).mean(axis=1)
        usual = len(self.loose) / (len(self.loose) + len(self.filed))
        return result * min(1.0, 2 * (1 - usual))  # when nearly all is loose, loose neighbours mean nothing

    def _deserves_a_folder(self, rows: Rows) -> bool:
        """Several notes that are much more like one another than like anything filed."""
        if len(rows) < MIN_NEW_FOLDER:
            return False
        points = self.collection.points.take(spread(rows))
        examples = self.collection.points.take(spread(np.arange(len(self.loose), len(self.collection.notes))))
        together = points.nearest(points, 3)[1][:, 1:].mean()
        return bool(together > max(0.1, 1.2 * points.nearest(examples, 2)[1].mean()))

    def _seated(self, entry: Entry, seat: Seat, top: str) -> Entry:
        return replace(
            entry,
            folder=self._spellings.of(top + seat.folder.removeprefix(top_level(seat.folder))),
            ticked=bool(seat.confidence >= 0.5),
            confidence=float(seat.confidence),
            runner_up=entry.folder or seat.runner_up,
            similar=tuple(self.collection.paths[seat.similar]),
        )

    def _own_folder(self, topic: str, guesses: set[str]) -> str:
        """The user's folder for this subject, or one that its notes are like and its name holds: Zod for Zod Schema."""
        subject, words = subject_named(topic), set(terms(topic))
        twins = (own for own in self._folders if subject and not parent(own) and subject_named(own) is subject)
        homes = (own for own in sorted(guesses) if set() < set(terms(base(own))) <= words)
        return topic if folded(topic) in map(folded, self._folders) else next(chain(twins, homes), topic)


def _nameplate(folder: str) -> Note:
    """A stand-in note made of a folder's name, so that an empty folder can receive notes."""
    subject = subject_named(folder)
    cues: dict[bool, str] = defaultdict(str)
    for cue in subject.cues if subject else []:
        cues[cue.isascii() == base(folder).isascii()] += f" {cue}"
    # The cues in another script go in a code block, where they cannot decide the note's language.
    text = f"# {base(folder)}\n\n{cues[True]}\n```\n{cues[False]}\n```"
    return Note(f"{folder}/.md", text, digest_of(text))
