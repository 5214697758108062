"""Search over one folder. It stays warm, for results while the user types:

    searcher.refresh()                     # in a worker, and again when files change. Words now work.
    while not searcher.encode(seconds=2):  # in the same worker. Meaning joins in, and improves.
        ...
    searcher.search("sourd", typing=True)  # from any thread, at any time

For a single query, `search_once` does all that within a bounded time.
"""

import json
import threading
from collections.abc import Callable, Container, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import compress
from pathlib import Path

from note_archiver.errors import ArchiverError
from note_archiver.events import Report
from note_archiver.index.store import Store
from note_archiver.notes.names import base, folded, stem
from note_archiver.notes.sandbox import Sandbox
from note_archiver.reasons import Reason
from note_archiver.reasons.searching import SearchRemark
from note_archiver.search.encoding import Choice, PassageEncoder
from note_archiver.search.query import Query
from note_archiver.search.ranking import Ranking, Result
from note_archiver.search.rows import Rows
from note_archiver.search.terms import ENGLISH
from note_archiver.search.words import WordIndex
from note_archiver.settings import Settings
from note_archiver.sorting.text.words import language_of, script_of
from note_archiver.sorting.tuning import ENOUGH_ENGLISH, MOSTLY_ENGLISH
from note_archiver.sorting.vectors.arrays import Matrix
from note_archiver.sorting.vectors.encoder import NoEncoder

__all__ = ["Found", "Result", "Searcher"]

# How long a single search spends on notes that have no vectors yet.
FIRST_SECONDS = 10.0  # when none has any, or many are new
NEEDED_SECONDS = 2.0  # when no note has all the words, so that meaning must find it; or when few are left
EVERYDAY_SECONDS = 0.05
MANY_NEW = 100  # notes
LAST_ENCODER = "search encoder"


@dataclass(frozen=True)
class Found:
    results: list[Result]
    remarks: list[Reason]

    def as_json(self) -> dict[str, object]:
        return {"results": list(map(asdict, self.results)), "remarks": list(map(str, self.remarks))}


class Searcher:
    def __init__(self, sandbox: Sandbox, state: Path, settings: Callable[[], Settings], report: Report) -> None:
        self._sandbox = sandbox
        self._settings = settings
        self._report = report
        self._store = Store(sandbox, state)
        self._rows = Rows(sandbox, self._store, settings, report)
        self._updating = threading.RLock()
        self._encoder: PassageEncoder | None = None
        self._faults: dict[str, Reason] = {}  # by the encoder's name
        self._ranking = Ranking([], WordIndex([]), None, self._rows.texts)

    def refresh(self) -> None:
        """Take in what has changed on disk. Meanwhile, other threads can search the notes that are ready."""
        with self._updating:
            for rows in self._rows.refresh():
                self._use(Ranking(list(rows), WordIndex(list(rows.values())), None, self._rows.texts))

    def encode(self, seconds: float) -> bool:
        """Load the encoder, and give vectors to notes for about so long. True once there is no more to do."""
        with self._updating:
            encoder = self._loaded_encoder()
            if encoder and any(encoder.backlog()):
                encoder.encode(seconds)
                self._ranking = replace(self._ranking, meanings=encoder.meanings(self._ranking.paths))
            return not (encoder and any(encoder.backlog()))

    def search(
        self, typed: str, limit: int = 10, *, typing: bool = False, among: Container[str] | None = None
    ) -> list[Result]:
        """The best first. While `typing`, the last word may be unfinished. An empty query gives the newest notes."""
        query = Query.parse(typed, typing=typing)
        return self._ranking.search(query, self._vector(query.text), limit, among)

    def related(self, note: str, limit: int = 10, *, among: Container[str] | None = None) -> list[Result]:
        ranking = self._ranking
        return ranking.related(self._path_of(note, ranking.paths), limit, among)

    def search_once(
        self, typed: str, limit: int = 10, *, thorough: bool = False, among: Container[str] | None = None
    ) -> Found:
        query = Query.parse(typed)
        if query.text:
            self._start_loading()
        self.refresh()
        if query.text:
            self.encode(self._patience(thorough, needed=not self._ranking.has_all_words(query)))
        return Found(self.search(typed, limit, among=among), self.remarks())

    def related_once(self, note: str, limit: int = 10, *, thorough: bool = False) -> Found:
        self.refresh()
        path = self._path_of(note, self._ranking.paths)
        if self._encoder and any(self._encoder.backlog()):
            self._encoder.put_first(path)
            self.encode(self._patience(thorough, needed=False))
        return Found(self.related(path, limit), self.remarks())

    def remarks(self) -> list[Reason]:
        """What the results may lack."""
        remarks = list(self._faults.values())
        without_opening, without_rest = self._encoder.backlog() if self._encoder else (0, 0)
        if self._rows.waiting:
            remarks.append(SearchRemark.NOT_INDEXED(count=self._rows.waiting))
        elif without_opening:
            remarks.append(SearchRemark.WORDS_ONLY(count=without_opening))
        elif without_rest:
            remarks.append(SearchRemark.OPENINGS_ONLY(count=without_rest))
        if unread := self._rows.unread:
            path = min(unread)
            remarks.append(SearchRemark.UNREAD(count=len(unread), path=path, why=unread[path]))
        return remarks

    @property
    def paths(self) -> Sequence[str]:
        """Every note, the newest first."""
        return self._ranking.paths

    def location(self, path: str) -> str:
        """Where a note is on disk."""
        return self._sandbox.locate(path)

    def text(self, path: str) -> str:
        """A note without its secrets, to show at a result's line."""
        text = self._rows.texts([path]).get(path)
        return text.masked if text else ""

    def _patience(self, thorough: bool, needed: bool) -> float:
        if thorough:
            return float("inf")
        if self._rows.new > MANY_NEW or self._ranking.meanings is None:
            return FIRST_SECONDS
        is_nearly_done = self._encoder and max(self._encoder.backlog()) <= MANY_NEW
        return NEEDED_SECONDS if needed or is_nearly_done else EVERYDAY_SECONDS

    def _start_loading(self) -> None:
        """The encoder that served last time, while the files are looked at."""
        last = self._store.recall(LAST_ENCODER)
        choice = Choice(*json.loads(last)) if last else None
        settings = self._settings()
        with self._updating:
            if choice and not self._encoder and choice.name in (settings.encoder, settings.multilingual_encoder):
                self._encoder = self._new_encoder(choice)
                self._encoder.start_loading()

    def _new_encoder(self, choice: Choice) -> PassageEncoder:
        return PassageEncoder(choice, self._store, self._rows.texts, self._report)

    def _use(self, ranking: Ranking) -> None:
        """With the encoder that suits these notes, and the vectors that it has made of them."""
        is_english = ranking.words.having([ENGLISH])
        choice = self._choice(float(is_english.mean())) if ranking.paths else None
        encoder = self._encoder
        if encoder is None or encoder.choice != choice:
            encoder = self._new_encoder(choice) if choice else None
        if encoder:
            readable = is_english | (not encoder.choice.english_only)
            encoder.refresh(list(compress(ranking.paths, readable.tolist())))
        self._encoder = encoder
        self._ranking = replace(ranking, meanings=encoder.meanings(ranking.paths) if encoder else None)

    def _choice(self, english_share: float) -> Choice | None:
        """The one that a plan would use, so that no second one is downloaded."""
        choices = []
        if english_share < MOSTLY_ENGLISH:
            choices.append(Choice(self._settings().multilingual_encoder, english_only=False))
        if english_share >= ENOUGH_ENGLISH:
            choices.append(Choice(self._settings().encoder, english_only=True))
        return next((choice for choice in choices if choice.name not in ("none", *self._faults)), None)

    def _loaded_encoder(self) -> PassageEncoder | None:
        while self._encoder and not self._encoder.is_loaded:
            try:
                self._encoder.load()
                self._store.remember(LAST_ENCODER, json.dumps(self._encoder.choice).encode())
            except NoEncoder as error:
                name = self._encoder.choice.name
                self._faults[name] = SearchRemark.NO_ENCODER(name=name, why=error.reason)
                self._use(self._ranking)
        return self._encoder

    def _vector(self, text: str) -> Matrix | None:
        encoder = self._encoder
        if not (text and encoder and encoder.is_loaded):
            return None
        if encoder.choice.english_only and script_of(language_of(text)):
            return None
        return encoder.vector(text)

    def _path_of(self, typed: str, paths: Sequence[str]) -> str:
        """A note by its path, or by its name if no other has that."""
        wanted = self._sandbox.relative(typed)
        if wanted in paths:
            return wanted
        for part in (str, base, stem):
            found = [path for path in paths if folded(part(path)) == folded(wanted)]
            if len(found) == 1:
                return found[0]
            if found:
                raise ArchiverError(f"{typed} may be {found[0]} or {found[1]}. Give its whole path.")
        raise ArchiverError(f"There is no note {typed} in {self._sandbox.root}, or it is ignored or cannot be read.")
