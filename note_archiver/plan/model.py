"""The plan as a value, before it is written."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from note_archiver.notes.names import base, join
from note_archiver.plan.tree import tree_order
from note_archiver.reasons import Reason

Author = Literal["engine", "rule", "model"]
FAINT = 0.2


@dataclass(frozen=True)
class Scope:
    """What the user asked to have planned."""

    everything: bool = False  # filed notes too, not just loose ones
    rename: bool = False
    goal: str = ""
    replay: Path | None = None  # a trace whose replies stand in for the model
    max_tokens: int | None = None


@dataclass(frozen=True)
class Entry:
    path: str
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
        return join(self.folder, self.rename or base(self.path)) != self.path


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

    def by_folder(self) -> dict[str, list[Entry]]:
        grouped: dict[str, list[Entry]] = {}
        for entry in self.entries.values():
            if entry.folder is not None:
                grouped.setdefault(entry.folder, []).append(entry)
        return {folder: grouped[folder] for folder in sorted(grouped, key=tree_order)}
