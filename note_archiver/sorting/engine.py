"""A folder's notes, studied once, and an entry of the plan for any of them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from note_archiver.events import Progress, Report
from note_archiver.notes.names import base, join, lineage, parent, top_level
from note_archiver.notes.note import Note, digest_of
from note_archiver.plan.model import Entry
from note_archiver.settings import Settings
from note_archiver.sorting.collection import Collection, profiles_of
from note_archiver.sorting.features import Matrix, Points, Rows, spread
from note_archiver.sorting.filing import MAX_EXAMPLES, Filer, Verdict
from note_archiver.sorting.profile import Profile
from note_archiver.sorting.rules import Corrections, overruled
from note_archiver.sorting.subjects import subject_named
from note_archiver.sorting.topics import Seat, find_topics

CORRECTION_EMPHASIS = 8.0
NEIGHBOURS = 5
MIN_FIT = 0.12  # below this a note is like no folder at all
MIN_NEW_FOLDER = 3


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
        self._folders = {folder.casefold(): folder for folder in folders}
        examples = [*filed, *map(_nameplate, folders)]
        self.collection = Collection([*loose, *examples], settings, report, min(len(examples), MAX_EXAMPLES))
        self.loose = np.arange(len(loose))
        self.filed = len(loose) + np.arange(len(filed))
        self.filer: Filer | None = None
        if folders:
            report(Progress("Learning your folders"))
            paths = self.collection.paths
            homes = {row: self.collection.homes[row] for row in range(len(loose), len(paths))}
            emphasis = {row: CORRECTION_EMPHASIS for row in homes if paths[row] in corrections.rejected}
            self.filer = Filer(self.collection.points, homes, emphasis)
            self.filer.calibrate(spread(self.filed))

    def sort_loose(self) -> list[Entry]:
        """Into the user's folders where they fit, and into new ones where several fit none."""
        collection, rows = self.collection, self.loose
        if not len(rows):
            return []
        notes, profiles = collection.notes[: len(rows)], collection.profiles[: len(rows)]
        points = collection.points.take(rows)
        entries = self._file(notes, points, self._novelty(points))
        self._report(Progress("Finding topics"))
        homeless = np.array([row for row in rows if not entries[row].ticked and not entries[row].reason], np.intp)
        seats = find_topics(collection, homeless, np.concatenate([rows, self.filed]))
        for folder in {top_level(seat.folder) for seat in seats.values()}:
            members = np.array([row for row, seat in seats.items() if top_level(seat.folder) == folder])
            if not self.filer or self._deserves_a_folder(members):
                for row in members:
                    entries[row] = self._seated(entries[row], seats[row])
        return self.with_quotes(entries, profiles, points)

    def sort_new(self, notes: Sequence[Note]) -> list[Entry]:
        """File notes that came after the study, without repeating it."""
        profiles = profiles_of(notes, self._report)
        points = self.collection.weighting.points(self.collection.place(profiles))
        return self.with_quotes(self._file(notes, points, np.zeros(len(notes))), profiles, points)

    def with_quotes(self, entries: list[Entry], profiles: Sequence[Profile], points: Points) -> list[Entry]:
        """Give each entry its title, and the passage that has most in common with its folder."""
        by_folder: dict[str | None, list[int]] = {}
        for place, entry in enumerate(entries):
            by_folder.setdefault(entry.folder, []).append(place)
        homes = self.collection.homes[self.filed]
        quoted = list(entries)
        for folder, places in by_folder.items():
            residents = self.collection.points.words[self.filed[homes == folder][:200]]
            typical = np.asarray(points.words[places].sum(axis=0) + residents.sum(axis=0)).ravel()
            quotes = [ids for place in places for ids in profiles[place].quote_ids]
            weights = typical[self.collection.lexicon.columns([term for ids in quotes for term in ids])]
            owners = np.repeat(np.arange(len(quotes)), [len(ids) for ids in quotes])
            worth = iter(np.bincount(owners, weights, len(quotes)).tolist())
            for place in places:
                entry, profile = entries[place], profiles[place]
                ranked = [(next(worth) * 0.9**order, quote) for order, quote in enumerate(profile.quotes)]
                quoted[place] = replace(entry, title=profile.title, quote=max(ranked)[1] if ranked else None)
                if not ranked:
                    quoted[place] = replace(quoted[place], ticked=False, sure=False, reason="has nothing safe to quote")
        return quoted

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

    def _file(self, notes: Sequence[Note], points: Points, novelty: Matrix) -> list[Entry]:
        entries = [Entry(note.path) for note in notes]
        if self.filer:
            rejected = self.corrections.rejected
            shunned = {place: rejected[note.path] for place, note in enumerate(notes) if note.path in rejected}
            verdicts = self.filer.judge(points, shunned=shunned)
            similar = self.similar(points, [verdict.folder for verdict in verdicts])
            returned = self._like_a_returned_note(points, verdicts)
            for place, verdict in enumerate(verdicts):
                verdict = replace(verdict, odds=verdict.odds - 4 * max(0.0, float(novelty[place]) - 0.25))
                ticked = verdict.confidence >= 0.5 and verdict.fit >= MIN_FIT and not returned[place]
                entries[place] = replace(
                    entries[place],
                    folder=verdict.folder,
                    ticked=ticked,
                    sure=ticked and verdict.settled and verdict.odds >= self.filer.bar,
                    confidence=verdict.confidence,
                    runner_up=verdict.runner_up,
                    similar=similar[place],
                )
        entries = [
            overruled(e, note, self._settings.rules, self.corrections) for e, note in zip(entries, notes, strict=True)
        ]
        return [replace(e, folder=self._folders.get(e.folder.casefold(), e.folder)) if e.folder else e for e in entries]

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

    def _seated(self, entry: Entry, seat: Seat) -> Entry:
        return replace(
            entry,
            folder=self._spelled(seat.folder),
            ticked=seat.confidence >= 0.5,
            confidence=seat.confidence,
            runner_up=entry.folder or seat.runner_up,
            similar=tuple(self.collection.paths[seat.similar]),
        )

    def _spelled(self, folder: str) -> str:
        """The user's own folder, if they have one of this name or for this subject."""
        spelled = ""
        for step in lineage(folder):
            subject = subject_named(base(step))
            twins = (own for own in self._folders.values() if parent(own) == spelled and subject_named(own) is subject)
            wanted = join(spelled, base(step))
            spelled = self._folders.get(wanted.casefold()) or (next(twins, wanted) if subject else wanted)
        return spelled


def _nameplate(folder: str) -> Note:
    """A stand-in note made of a folder's name, so that an empty folder can receive notes."""
    subject = subject_named(folder)
    cues = subject.cues if subject else []
    text = f"# {base(folder)}\n\n{' '.join(cues)}"
    return Note(f"{folder}/.md", text, digest_of(text))
