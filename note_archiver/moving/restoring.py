"""What each file should hold after an undo: its old bytes if that is safe, else its present text, relinked.

A run, or an undo of it, may have stopped at any step, and the user may have worked on. So a link may have been
written for the folder as it was before the run, after it, after an undo, or as it is now. Each is read accordingly.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import lru_cache

from note_archiver.errors import Unreadable
from note_archiver.moving.changes import Edit, Move
from note_archiver.moving.compile import moving_keys
from note_archiver.moving.relink import FilePaths, Relinker
from note_archiver.moving.runs import Record
from note_archiver.moving.source import EncodedText
from note_archiver.moving.vault import Vault
from note_archiver.moving.whereabouts import Whereabouts
from note_archiver.notes.layout import FutureLayout, Relocation, Target
from note_archiver.notes.links import Link, find_links, name_key


class Moment:
    """The folder at another time, given by where the present files were then."""

    def __init__(self, vault: Vault, places: dict[str, str], new_folders: Iterable[str] = ()) -> None:
        self.then = Relocation({path: place for path, place in places.items() if path != place})
        self.now = self.then.reversed()
        self.layout = FutureLayout(vault.layout, self.then, vault.files_in(self.then.moves), new_folders)

    def resolve(self, path: str, link: Link) -> Target | None:
        """From a present path to a present path."""
        target = self.layout.resolve(self.then(path), link)
        return target._replace(path=self.now(target.path)) if target else None


@dataclass(frozen=True)
class Reading:
    """Links of these spellings were written for this moment, where they are spelled as `links` has them."""

    moment: Moment
    links: dict[tuple[str, str], Link]  # by `_spelling`


class _Meanings(FutureLayout):
    """The present layout, with one file's links resolved as they were meant."""

    def __init__(self, vault: Vault, meaning: Callable[[Link], Target | None]) -> None:
        super().__init__(vault.layout, Relocation({}), ())
        self._meaning = meaning

    def resolve(self, source: str, link: Link) -> Target | None:
        return self._meaning(link)


class Restorer:
    def __init__(
        self, record: Record, where: Whereabouts, moves: list[Move], new_folders: list[str], vault: Vault
    ) -> None:
        self._record = record
        self._vault = vault
        found = where.found.items()
        self._original = Moment(vault, {path: move.source for move, path in found})
        self._finished = Moment(vault, {path: move.target for move, path in found})
        self._tried = Moment(vault, {path: record.sent_back_to.get(move.target, path) for move, path in found})
        self._restored = Moment(vault, {move.source: move.target for move in moves}, new_folders)
        self._links = lru_cache(8)(self._find_links)  # each version of a file is asked for several times
        self._missing = {name_key(move.target) for move in where.missing}
        keys = moving_keys([*record.applied.moves, *moves], vault)
        spared = set(record.applied.spared)
        self.relinker = Relinker(vault, vault.layout, self._restored.layout, self._restored.then, keys, spared)

        self._applied = {self._finished.now(edit.path): edit for edit in record.applied.edits}
        self._undone: dict[str, list[Edit]] = defaultdict(list)  # the latest first
        for edit in reversed(record.tried.edits):
            self._undone[self._tried.now(edit.path)].append(edit)

    def concerned(self) -> list[str]:
        edited = {path for path in (*self._applied, *self._undone) if self._vault.version(path)}
        moved = self._vault.files_in({*self._finished.then.moves, *self._restored.then.moves})
        return sorted(edited.union(self.relinker.concerned(moved)))

    def destination(self, path: str) -> str:
        return self._restored.then(path)

    def follow(self, path: str) -> str | None:
        """Where the undo leaves what has this path, or had it at either end of the run."""
        for present in (path, self._finished.now(path), self._tried.now(path), self._original.now(path)):
            if found := self._vault.layout.find(present):
                is_moved = present != path or self.destination(found) != found
                return self.destination(found) if is_moved else path
        return None

    def edits_of(self, path: str) -> tuple[Edit | None, list[Edit]]:
        """What the run, and earlier undos of it, did or meant to do to the file."""
        return self._applied.get(path), self._undone.get(path, [])

    def bytes_for(self, path: str, now: bytes) -> bytes:
        applied, undone = self.edits_of(path)
        page = self._vault.pages.get(path)
        is_unedited = applied is not None and _is_unedited(now, [*undone, applied], applied.before)
        if page is None:
            return applied.before if applied and is_unedited else now
        readings = self._readings(path, now)
        relinker = replace(self.relinker, old=_Meanings(self._vault, lambda link: self._meaning(path, link, readings)))
        file = FilePaths(path, self._finished.then(path), self.destination(path))
        if applied and is_unedited:
            awaits_a_file = any(link.key in self._missing for link in page.links)
            old_links = self._links(path, applied.before)
            still_hold = self._hold_as_they_did(path, old_links) and relinker.same_targets(file, page.links, old_links)
            if still_hold and not awaits_a_file:
                return applied.before
        if readings:
            # A spared link may be spelled just like one that the run wrote, which must go back.
            relinker = replace(relinker, keys={link.key for link in page.links})
            if applied and now != applied.before:
                relinker = replace(relinker, leave=())
        rewritten = relinker.rewrite(file)
        return rewritten[1].data if rewritten else now

    def text_of(self, data: bytes) -> str:
        try:
            return EncodedText.of(data, self._vault.settings.candidate_encodings).text
        except Unreadable:
            return ""

    def was_made(self, edit: Edit, path: str, now: bytes) -> bool:
        """Whether the present text descends from the edit's result, and not from what it replaced."""
        if now in (edit.before, edit.after):
            return now == edit.after
        lines = Counter(now.splitlines())
        targets = Counter(link.target for link in self._links(path, now))

        def likeness(version: bytes) -> tuple[int, int]:
            its_lines = Counter(version.splitlines())
            its_targets = Counter(link.target for link in self._links(path, version))
            return (targets & its_targets).total(), (lines & its_lines).total()

        return likeness(edit.after) >= likeness(edit.before)

    def _hold_as_they_did(self, path: str, links: list[Link]) -> bool:
        for link in links:
            was = self._original.resolve(path, link)
            if was and was != self._restored.resolve(path, link):
                return False
        return True

    def _readings(self, path: str, now: bytes) -> list[Reading]:
        applied, undone = self.edits_of(path)
        readings = []
        for edit in undone:
            after = self._links(path, edit.after)
            written = after if self.was_made(edit, path, now) else self._links(path, edit.before)
            pairs = zip(written, after, strict=False)
            readings.append(Reading(self._tried, {_spelling(link): meant for link, meant in pairs}))
        if applied:
            is_made = self.was_made(applied, path, now)
            version = applied.after if is_made else applied.before
            is_present = version == now and path in self._vault.pages
            links = self._vault.pages[path].links if is_present else self._links(path, version)
            moment = self._finished if is_made else self._original
            readings.append(Reading(moment, {_spelling(link): link for link in links}))
        return readings

    def _meaning(self, path: str, link: Link, readings: list[Reading]) -> Target | None:
        known = [reading for reading in readings if _spelling(link) in reading.links]
        for reading in known:
            spelled = replace(link, target=reading.links[_spelling(link)].target)
            if target := reading.moment.resolve(path, spelled):
                return target
        if self._record.run.is_cut_short:
            if known:
                return None
            # A link that needed no edit holds at both ends of the work, though perhaps not halfway.
            other_end = self._tried if self._record.tried.moves else self._original
            finished = self._finished.resolve(path, link)
            other = other_end.resolve(path, link)
            if finished and other and finished.path == other.path:
                return other
        return self._vault.layout.resolve(path, link)

    def _find_links(self, path: str, data: bytes) -> list[Link]:
        return find_links(path, self.text_of(data))


def _spelling(link: Link) -> tuple[str, str]:
    """One path may be read from the note in a link, and from the top in a query or a wikilink."""
    syntax = "url" if link.syntax == "angle" else link.syntax
    return syntax, link.target


def _is_unedited(now: bytes, latest_first: list[Edit], original: bytes) -> bool:
    """Whether our own edits account for all that has changed."""
    for edit in latest_first:
        if now == edit.after:
            now = edit.before
    return now == original
