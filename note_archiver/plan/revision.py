"""Bringing a plan file up to date with a new sorting, around every line of the user's."""

from collections import defaultdict
from dataclasses import dataclass, replace

from note_archiver.notes.names import PLAN_STAMP, FolderSpellings
from note_archiver.plan import render
from note_archiver.plan.baseline import Baseline
from note_archiver.plan.decisions import Decisions, Spellings
from note_archiver.plan.document import TREE, Document, Item, Section
from note_archiver.plan.model import Entry, Plan
from note_archiver.plan.parser import LISTED_FILE, OPTION
from note_archiver.plan.sections import add_lines, described


@dataclass(frozen=True)
class Edited:
    """A plan file as the user left it, and what is theirs in it."""

    document: Document
    baseline: Baseline
    decisions: Decisions
    spellings: Spellings


def revised(edited: Edited, plan: Plan) -> Document:
    """With no stamp. A line of the planner's stays as it is until its note moves, or its tick changes."""
    waiting = {path: entry for path, entry in plan.entries.items() if entry.is_a_lead and entry.by != "user"}
    folders = FolderSpellings([*edited.spellings.folders, *plan.named])
    sections = []
    for section in _without_stamp(edited.document.sections):
        if section.folder is not None:
            section = _kept_lines(section, folders.of(section.plain_folder), edited, waiting)
        sections.append(section)
    if not TREE.search("".join(section.text for section in sections if section.folder is None)):
        sections = _with_opening(sections, plan)

    arriving: dict[str, list[Item]] = defaultdict(list)
    for entry in sorted(waiting.values(), key=render.line_order):
        arriving[entry.folder or ""].append(render.item_of(entry))
    for path, (folder, item) in edited.decisions.lines.items():
        if not item.line and path in edited.baseline.lines and not any(path in each.paths for each in sections):
            arriving[folder].append(item)  # a line that the user deleted comes back unticked, and so stays theirs

    places = {folders.of(each.plain_folder): place for place, each in enumerate(sections) if each.folder is not None}
    for folder, description in plan.named.items():
        if folder in places and description and edited.decisions.named.get(folder) != description:
            sections[places[folder]] = described(sections[places[folder]], description)
    typed_as = {folder: sections[place].folder or "" for folder, place in places.items()}
    for folder in dict.fromkeys([*arriving, *render.folders_to_show(plan)]):
        if folder not in typed_as:
            add_lines(sections, folder, render.introduction(plan, folder))
        if arriving[folder]:
            add_lines(sections, typed_as.get(folder, folder), arriving[folder])

    sections = [section for section in sections if not _is_abandoned(section, plan, edited.baseline)]
    return Document(_with_lists(sections, plan, edited.baseline))


def _without_stamp(sections: list[Section]) -> list[Section]:
    result = []
    for section in sections:
        if PLAN_STAMP.search(section.text):
            section = replace(section, lines=[line for line in section.lines if not PLAN_STAMP.match(str(line))])
        result.append(section)
    return result


def _kept_lines(section: Section, folder: str, edited: Edited, waiting: dict[str, Entry]) -> Section:
    """Notes whose lines are kept are taken out of `waiting`."""
    lines: list[str | Item] = []
    for line in section.lines:
        if isinstance(line, Item):
            path = edited.spellings.note(line.path)
            if path not in edited.decisions.lines:
                entry = waiting.get(path)
                if entry is None or entry.folder != folder:
                    continue
                del waiting[path]
                if entry.ticked != line.ticked or (entry.rename and not line.rename):
                    line = render.item_of(entry)
        lines.append(line)
    is_same = len(lines) == len(section.lines) and all(a is b for a, b in zip(lines, section.lines, strict=True))
    return section if is_same else replace(section, lines=lines)


def _with_opening(sections: list[Section], plan: Plan) -> list[Section]:
    """A plan typed from nothing gains the overview, below whatever its user put first."""
    before = next((place for place, section in enumerate(sections) if section.folder is not None), len(sections))
    has_title = any(str(line).strip() for section in sections[:before] for line in section.lines)
    opening = Section(None, ["", *render.EMPTY_TREE, ""]) if has_title else render.opening(plan)
    return [*(sections[:before] if has_title else []), opening, *sections[before:]]


def _is_abandoned(section: Section, plan: Plan, baseline: Baseline) -> bool:
    """A heading of the planner's, under which nothing is left but its own words."""
    folder = section.plain_folder
    if section.folder is None or section.items or folder in plan.named or baseline.headings.get(folder, True):
        return False
    return all(not str(line).strip() or line in baseline.prose for line in section.lines)


def _with_lists(sections: list[Section], plan: Plan, baseline: Baseline) -> list[Section]:
    """The questions, the notes left in place and the duplicates are written anew. The user's words among them stay."""
    ours = baseline.prose | set(render.own_prose(plan))
    kept = []
    remarks: dict[str, list[str | Item]] = {}
    for section in sections:
        heading = str(section.lines[0]).strip() if section.folder is None and section.lines else ""
        if heading in render.LIST_HEADINGS:
            remarks[heading] = [line for line in section.lines if not _is_generated(str(line), ours)]
        else:
            kept.append(section)
    fresh = {str(section.lines[0]): section for section in (*render.questions(plan), *render.closing(plan))}
    first_folder = next((place for place, section in enumerate(kept) if section.folder is not None), len(kept))
    for heading in render.LIST_HEADINGS:
        lines = fresh[heading].lines if heading in fresh else []
        if remarks.get(heading):
            lines = [*(lines or [heading, ""]), *remarks[heading], ""]
        if lines:
            kept.insert(first_folder if heading == render.QUESTIONS else len(kept), Section(None, lines))
    return [_ending_blank(section) for section in kept]


def _is_generated(line: str, ours: frozenset[str]) -> bool:
    return not line.strip() or line.strip() in ours or bool(LISTED_FILE.match(line) or OPTION.match(line))


def _ending_blank(section: Section) -> Section:
    needs_gap = bool(section.lines and section.lines[-1]) or (section.folder is not None and not section.lines)
    return replace(section, lines=[*section.lines, ""]) if needs_gap else section
