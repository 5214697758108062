"""What the user has decided in a plan: all in which it differs from its baseline."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from note_archiver.notes.names import FolderSpellings, folded
from note_archiver.plan.baseline import Baseline, Written
from note_archiver.plan.document import Document, Item
from note_archiver.plan.model import Proposal
from note_archiver.plan.scheme import Scheme

TICKED_CONFIDENCE = 0.9  # of a line whose own is not known
UNTICKED_CONFIDENCE = 0.3


@dataclass
class Decisions:
    named: dict[str, str] = field(default_factory=dict)  # the user's headings and described folders
    lines: dict[str, tuple[str, Item]] = field(default_factory=dict)  # by path, the user's lines and their folders
    answers: dict[str, str | None] = field(default_factory=dict)  # what those lines teach
    proposals: dict[str, Proposal] = field(default_factory=dict)  # those that still stand
    unplaced: set[str] = field(default_factory=set)  # notes whose folder is gone from the plan

    def scheme(self, *, is_closed: bool) -> Scheme:
        return Scheme(self.named, self.answers, self.proposals, is_closed)


class Spellings:
    """From paths as they are typed in a plan to the notes and folders that they mean."""

    def __init__(self, notes: Iterable[str], folders: Iterable[str]) -> None:
        self._exact = set(notes)
        self._notes = {folded(path): path for path in sorted(self._exact)}
        self.folders = list(folders)

    def __contains__(self, path: str) -> bool:
        return path in self._exact

    def note(self, typed: str) -> str:
        if typed in self._exact:
            return typed
        return self._notes.get(folded(typed.strip().replace("\\", "/").removeprefix("./")), typed)


def decisions_in(document: Document, baseline: Baseline, spellings: Spellings) -> Decisions:
    folders = FolderSpellings(spellings.folders)
    headings: dict[str, str] = {}
    listed: dict[str, tuple[str, Item]] = {}
    for section in document.sections:
        if section.folder is not None:
            folder = folders.of(section.plain_folder)
            headings[folder] = section.description or headings.get(folder, "")
            for item in section.items:
                path = spellings.note(item.path)
                if item.ticked or path not in listed:
                    listed[path] = (folder, item)
    renamed = _renamed_headings(baseline, headings, listed)

    found = Decisions()
    for folder, description in headings.items():
        if folder and (description or baseline.headings.get(folder, True)):
            found.named[folder] = description
    for path, proposal in baseline.proposals.items():
        if proposal.folder in renamed:
            found.proposals[path] = proposal._replace(folder=renamed[proposal.folder])
        elif proposal.folder in headings or proposal.folder not in baseline.headings:
            found.proposals[path] = proposal

    for path, (folder, item) in listed.items():
        written = baseline.lines.get(path)
        was_under = written and renamed.get(written.folder, written.folder)
        if written and written.folder in renamed and (baseline.archive or path.endswith("/")):
            written = None  # no likeness would keep it under the new heading, so the line is the user's
        if written and (was_under, written.ticked, written.checksum) == (folder, item.ticked, item.checksum):
            if written.folder in renamed:
                found.proposals.setdefault(path, proposal_for(folder, item.ticked))
            continue
        found.lines[path] = (folder, item)
        # A line that was moved shows where its note belongs, even if the user has not ticked it.
        belongs_here = item.ticked or (written is not None and was_under != folder)
        found.answers[path] = folder if belongs_here and folder else None

    for path in baseline.lines.keys() - listed.keys():
        folder = renamed.get(baseline.lines[path].folder, baseline.lines[path].folder)
        if folder in headings or baseline.archive:  # only its line was deleted, which says: leave this note
            found.lines[path] = (folder, Item(path, ticked=False))
            found.answers[path] = None
        else:
            found.unplaced.add(path)
    return found


def baseline_of_untouched(document: Document) -> Baseline:
    """For a plan whose fingerprint shows that nobody has edited it, but whose baseline is not on this machine."""
    lines = {item.path: Written(section.plain_folder, item.ticked, item.checksum) for section, item in document.items()}
    sections = [section for section in document.sections if section.folder is not None]
    return Baseline(
        lines=lines,
        headings={section.plain_folder: False for section in sections},
        prose=frozenset(line for section in document.sections for line in section.lines if isinstance(line, str)),
        proposals={path: proposal_for(line.folder, line.ticked) for path, line in lines.items() if line.folder},
    )


def proposal_for(folder: str, ticked: bool) -> Proposal:
    return Proposal(folder, TICKED_CONFIDENCE if ticked else UNTICKED_CONFIDENCE)


def _renamed_headings(
    baseline: Baseline, headings: Mapping[str, str], listed: Mapping[str, tuple[str, Item]]
) -> dict[str, str]:
    """A heading that is gone was renamed if most of its lines stand under one that is new."""
    gone = baseline.headings.keys() - headings.keys()
    now_under: dict[str, Counter[str]] = defaultdict(Counter)
    for path, written in baseline.lines.items() if gone else ():
        if written.folder in gone and path in listed:
            now_under[written.folder][listed[path][0]] += 1
    renamed = {}
    for old, counts in now_under.items():
        new, count = counts.most_common(1)[0]
        if new and new not in baseline.headings and count > counts.total() / 2:
            renamed[old] = new
    return renamed
