"""The plan as a value, before it is written."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from note_archiver.notes.dates import Dated
from note_archiver.notes.facts import Facts
from note_archiver.notes.names import base, join
from note_archiver.plan.tree import tree_order
from note_archiver.reasons import Reason

Author = Literal["engine", "rule", "model", "user"]
FAINT = 0.2


@dataclass(frozen=True)
class Scope:
    """What the user asked to have planned."""

    everything: bool = False  # filed notes too, not just loose ones
    rename: bool = False
    goal: str = ""
    replay: Path | None = None  # a trace whose replies stand in for the model
    max_tokens: int | None = None
    into: tuple[str, ...] = ()  # the folders to use, each as `Name` or `Name: what belongs there`
    refine: bool = False  # keep what the user decided in the plan that is there
    archive: bool = False  # retire what is finished or stale, and sort nothing
    older_than: str = ""  # an age such as `18m`, past which a note is ticked for the archive


@dataclass(frozen=True)
class Evidence:
    """A property, a tag or a date of a note, on which its line or its folder's rests."""

    path: str
    source: Literal["property", "tag", "name", "git", "file", "rule"]  # the last needs nothing of the note
    words: str  # the property's value, or the tag
    key: str = ""
    day: str = ""  # of its last change, as 2024-03-15

    @classmethod
    def of_property(cls, path: str, key: str, value: str) -> "Evidence":
        return cls(path, "property", value, key)

    @classmethod
    def of_date(cls, path: str, dated: Dated) -> "Evidence":
        return cls(path, dated.source, "", dated.key, dated.day.isoformat())


class Known(NamedTuple):
    """What this run found in a note. Evidence is checked against it."""

    facts: Facts
    changed: Dated | None


@dataclass(frozen=True)
class Entry:
    path: str  # of a folder that moves whole, it ends in a slash
    folder: str | None = None  # the best destination, even when unsure
    ticked: bool = False
    sure: bool = False
    confidence: float = 0.0
    title: str = ""
    quote: str | None = None
    rename: str | None = None
    reason: Reason | None = None  # why it stays, or why it goes where the words alone would not send it
    runner_up: str | None = None
    similar: tuple[str, ...] = ()
    by: Author = "engine"
    accuracy: float | None = None  # how often the user's own filed notes were placed rightly at this confidence
    evidence: tuple[Evidence, ...] = ()

    def __post_init__(self) -> None:
        """The engine computes with NumPy, whose numbers and truth values JSON refuses."""
        object.__setattr__(self, "ticked", bool(self.ticked))
        object.__setattr__(self, "sure", bool(self.sure))
        object.__setattr__(self, "confidence", float(self.confidence))

    @property
    def is_a_lead(self) -> bool:
        """Whether its folder is worth the user's look, and more than the least bad of all."""
        return self.folder is not None and (self.ticked or bool(self.reason) or self.confidence >= FAINT)

    @property
    def goes_somewhere(self) -> bool:
        if self.folder is None:
            return False
        path = self.path.rstrip("/")
        return join(self.folder, self.rename or base(path)) != path


class Proposal(NamedTuple):
    """Where topic discovery put a note. It stays there until what the user says outweighs that."""

    folder: str
    confidence: float


@dataclass(frozen=True)
class Question:
    """Where does this note belong?"""

    path: str
    options: tuple[str, ...]  # the likeliest folders, best first


@dataclass(frozen=True)
class Quote:
    path: str
    words: str


@dataclass(frozen=True)
class Folder:
    keywords: tuple[str, ...] = ()
    by: Author = "engine"
    evidence: Quote | None = None  # what a model must give for a folder that it named or changed


@dataclass
class Plan:
    entries: dict[str, Entry] = field(default_factory=dict)  # by path
    folders: dict[str, Folder] = field(default_factory=dict)
    existing: frozenset[str] = frozenset()  # folders already on disk
    others: dict[str, Reason] = field(default_factory=dict)  # files that are not loose notes, and why they stay
    duplicates: list[list[str]] = field(default_factory=list)
    near_duplicates: list[list[str]] = field(default_factory=list)
    model: str = ""  # its name, if one had a hand in the plan
    model_summary: str = ""
    remarks: list[Reason] = field(default_factory=list)
    named: dict[str, str] = field(default_factory=dict)  # the user's folders in the scheme, and their descriptions
    proposals: dict[str, Proposal] = field(default_factory=dict)
    is_closed: bool = False  # no folder may be invented
    scope: Scope = field(default_factory=Scope)
    questions: list[Question] = field(default_factory=list)
    known: dict[str, Known] = field(default_factory=dict)  # of the notes that evidence names

    def by_folder(self, also: Iterable[str] = ()) -> dict[str, list[Entry]]:
        grouped: dict[str, list[Entry]] = {folder: [] for folder in also}
        for entry in self.entries.values():
            if entry.folder is not None:
                grouped.setdefault(entry.folder, []).append(entry)
        return {folder: grouped[folder] for folder in sorted(grouped, key=tree_order)}
