"""A plan file at one moment, and what differs between two."""

from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import NamedTuple

from note_archiver.plan import render
from note_archiver.plan.baseline import Baseline, Baselines, Written
from note_archiver.plan.decisions import baseline_of_untouched, proposal_for
from note_archiver.plan.document import Document, Section, is_untouched, stamp_in, stamped
from note_archiver.plan.line import LEFT_IN_PLACE, Place
from note_archiver.plan.model import Entry, Plan, Question
from note_archiver.plan.parser import parse
from note_archiver.plan.revision import Edited, revised


@dataclass(frozen=True, eq=False)
class PlanVersion:
    document: Document
    baseline: Baseline = field(default_factory=Baseline)
    stamp: str = ""
    entries: Mapping[str, Entry] = field(default_factory=dict)  # what the planner knew of each note
    questions: Sequence[Question] = ()
    needs_sorting: bool = False  # it holds an edit that the other notes have not followed yet

    @classmethod
    def of(cls, text: str, baselines: Baselines) -> "PlanVersion":
        document = parse(text)
        stamp = stamp_in(text)
        baseline = baselines.load(stamp)
        if baseline is None:
            baseline = baseline_of_untouched(document) if is_untouched(text) else Baseline()
        return cls(document, baseline, stamp)


class Change(NamedTuple):
    """To one of the planner's lines."""

    path: str
    old_folder: Place
    folder: Place
    ticked: bool


@dataclass(frozen=True)
class Revision:
    """What follows from a step of the user's."""

    before: PlanVersion
    after: PlanVersion
    changes: list[Change]
    mode: int | None  # for the file
    is_own_step: bool  # else it belongs to the edit before it

    @property
    def followed(self) -> list[Change]:
        """The notes that are now ticked for another folder than before, or for the first time."""
        return [change for change in self.changes if change.ticked]

    @property
    def alters_lines(self) -> bool:
        """Whether anything differs under the folders' headings."""
        return _under_headings(self.before.document) != _under_headings(self.after.document)


def _under_headings(document: Document) -> list[str]:
    return [section.text.strip() for section in document.sections if section.folder is not None]


def with_folders_renamed(baseline: Baseline, renamed: Callable[[str], str]) -> Baseline:
    """As if the planner had written these names, so that its lines stay its own and may yet be sorted elsewhere."""
    renamed = cache(renamed)
    proposals = {path: each._replace(folder=renamed(each.folder)) for path, each in baseline.proposals.items()}
    lines = dict(baseline.lines)
    for path, line in baseline.lines.items():
        folder = renamed(line.folder)
        if folder != line.folder:
            lines[path] = line._replace(folder=folder)
            if folder:
                proposals.setdefault(path, proposal_for(folder, line.ticked))
    headings = {folder: is_named for folder, is_named in baseline.headings.items() if renamed(folder) == folder}
    return replace(baseline, lines=lines, proposals=proposals, headings=headings)


def blank() -> PlanVersion:
    """A plan with no lines yet, for the user's own."""
    document, stamp = stamped(Document([render.opening(Plan()), Section(None)]), has_edits=True)
    return PlanVersion(document, stamp=stamp)


def composed(plan: Plan, edited: Edited | None = None, *, has_edits: bool = False) -> PlanVersion:
    """The plan as a new file, or worked into the one that the user `edited`."""
    document, stamp = stamped(revised(edited, plan) if edited else render.render(plan), has_edits=has_edits)
    lines = {}
    for section, item in document.items():
        entry = plan.entries.get(item.path)
        if entry and entry.by != "user":
            lines[item.path] = Written(section.plain_folder, item.ticked, item.checksum)
    headings = [section.plain_folder for section in document.sections if section.folder is not None]
    baseline = Baseline(
        lines=lines,
        headings={folder: folder in plan.named or folder not in plan.folders for folder in headings},
        prose=frozenset(render.own_prose(plan)).union(edited.baseline.prose if edited else ()),
        seen=frozenset(plan.entries.keys() - lines.keys()),
        proposals=plan.proposals,
        is_closed=plan.is_closed,
        everything=plan.scope.everything,
        rename=plan.scope.rename,
        archive=plan.scope.archive,
        older_than=plan.scope.older_than,
    )
    return PlanVersion(document, baseline, stamp, plan.entries, plan.questions)


def differences(before: Document, after: Document, users: Container[str]) -> list[Change]:
    """Of all lines but the `users`."""
    old = {item.path: (section.plain_folder, item.ticked) for section, item in before.items()}
    new = {item.path: (section.plain_folder, item.ticked) for section, item in after.items()}
    nowhere = (LEFT_IN_PLACE, False)
    changes = []
    for path in old | new:
        was = old.get(path, nowhere)
        now = new.get(path, nowhere)
        if was != now and path not in users:
            changes.append(Change(path, was[0], *now))
    return changes
