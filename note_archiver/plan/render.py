"""A plan as Markdown. Whatever comes from a note or a model goes in a code span."""

from collections.abc import Iterator

from note_archiver.notes.names import base, tells
from note_archiver.plan.document import TREE_FENCE, Document, Item, Section
from note_archiver.plan.markup import code, inert
from note_archiver.plan.model import Entry, Evidence, Folder, Plan
from note_archiver.reasons.sorting import Placed

HOW_TO = (
    "Each `##` heading is a folder, and a ticked note under it will move there. Tick, untick, move lines, or add and "
    "rename headings as you like; a line that starts with `>` says what belongs in its folder. Then "
    "`note-archiver plan --refine` sorts the rest around your edits. Nothing moves until you run `note-archiver apply`."
)
HOW_TO_ANSWER = (
    "These answers would teach most. Tick one folder under a note, or write in another, then refine the plan."
)
NONE_DELETED = "None is deleted."
QUESTIONS = "# Questions"
LEFT_IN_PLACE = "# Left in place"
DUPLICATES = "# Duplicates"
LIST_HEADINGS = (QUESTIONS, LEFT_IN_PLACE, DUPLICATES)
EMPTY_TREE = (TREE_FENCE, "~~~")
DATE_SOURCES = {"name": "its name", "git": "git", "file": "the file's date"}
QUESTIONS_LISTED = 5
OPTIONS_LISTED = 3
WORTH_ASKING = 0.75  # a note with more confidence is not listed among the questions


def render(plan: Plan) -> Document:
    """With no stamp."""
    return Document([opening(plan), *questions(plan), *_folders(plan), *closing(plan)])


def opening(plan: Plan) -> Section:
    planner = "the local engine"
    if plan.model:
        planner += f" and refined by the model {code(plan.model)}"
    lines: list[str | Item] = ["# Archive plan", "", f"Written by {planner}. {HOW_TO}", ""]
    if plan.model_summary:
        lines += [f"The model says {code(plan.model_summary)}", ""]
    for remark in plan.remarks:
        lines += [inert(str(remark)), ""]
    return Section(None, [*lines, *EMPTY_TREE, ""])


def questions(plan: Plan) -> Iterator[Section]:
    lines: list[str | Item] = []
    doubtful = [question for question in plan.questions if plan.entries[question.path].confidence < WORTH_ASKING]
    for question in [question for question in doubtful if len(question.options) > 1][:QUESTIONS_LISTED]:
        entry = plan.entries[question.path]
        about = entry.title if not tells(entry.path, entry.title) else entry.quote
        lines.append(f"- {code(entry.path)} {code(about)}" if about else f"- {code(entry.path)}")
        lines += [f"  - [ ] {code(f'{folder}/')}" for folder in question.options[:OPTIONS_LISTED]]
    if lines:
        yield Section(None, [QUESTIONS, "", HOW_TO_ANSWER, "", *lines, ""])


def closing(plan: Plan) -> Iterator[Section]:
    unlisted = [entry for entry in plan.entries.values() if not entry.is_a_lead]
    reasons = {entry.path: entry.reason or Placed.FITS_NONE() for entry in unlisted} | plan.others
    lines = [f"- {code(path)}: {inert(str(reason))}" for path, reason in reasons.items()]
    if lines:
        yield Section(None, [LEFT_IN_PLACE, "", *lines, ""])

    groups = [(group, "the same text") for group in plan.duplicates]
    groups += [(group, "nearly the same") for group in plan.near_duplicates]
    lines = [f"- {', '.join(map(code, group))} have {kind}" for group, kind in groups]
    if lines:
        yield Section(None, [DUPLICATES, "", NONE_DELETED, "", *lines, ""])


def folders_to_show(plan: Plan) -> list[str]:
    """A new folder that the user named is shown even with no notes, so that it is not forgotten."""
    return [folder for folder in plan.named if folder not in plan.existing]


def introduction(plan: Plan, folder: str) -> list[str]:
    """The lines between a folder's heading and its notes."""
    description = plan.named.get(folder)
    return [about(plan, folder), "", f"> {inert(description)}"] if description else [about(plan, folder)]


def about(plan: Plan, name: str) -> str:
    folder = plan.folders.get(name, Folder())
    line = "Your folder" if name in plan.existing or name in plan.named or not name else "New folder"
    if folder.keywords:
        line += f", about {', '.join(map(code, folder.keywords))}"
    if folder.evidence:
        line += f". The model's choice, because {code(folder.evidence.path)} says {code(folder.evidence.words)}"
    return f"{line}."


def own_prose(plan: Plan) -> list[str]:
    """The lines of the planner's that may be dropped when a plan is revised."""
    return [*LIST_HEADINGS, HOW_TO_ANSWER, NONE_DELETED, *(about(plan, folder) for folder in plan.folders)]


def item_of(entry: Entry) -> Item:
    return Item(entry.path, entry.ticked, entry.rename, commentary(entry))


def line_order(entry: Entry) -> tuple[bool, str]:
    """The notes that need a look come first."""
    return entry.ticked, entry.path.casefold()


def commentary(entry: Entry) -> str:
    """What follows the path on a note's line."""
    remarks = []
    if entry.title != entry.quote and not tells(entry.rename or entry.path, entry.title):
        remarks.append(f"titled {code(entry.title)}")
    if entry.by == "model":
        remarks.append("placed by the model")
    if entry.by == "user":
        remarks.append("your choice")
    elif entry.reason:
        remarks.append(inert(str(entry.reason)))
    elif not entry.ticked:
        remarks.append(f"unsure, could also be {code(entry.runner_up)}" if entry.runner_up else "unsure")
    remarks += [grounds(each, entry.path) for each in entry.evidence if each.source != "rule"]
    if entry.quote:
        remarks.append(f"says {code(entry.quote)}")
    return f" {'; '.join(remarks)}".rstrip()


def grounds(evidence: Evidence, path: str) -> str:
    """A property or a date, as the line for `path` gives it."""
    note = "" if evidence.path == path else f"{code(base(evidence.path))} "
    if evidence.day:
        source = DATE_SOURCES.get(evidence.source) or f"its {code(evidence.key)}"
        return f"{note}last changed {evidence.day}, by {source}"
    words = f"#{evidence.words}" if evidence.source == "tag" else f"{evidence.key}: {evidence.words}"
    return f"{note}has {code(words)}"


def _folders(plan: Plan) -> Iterator[Section]:
    by_folder = plan.by_folder(also=folders_to_show(plan))
    for folder, entries in by_folder.items():
        items = [item_of(entry) for entry in sorted(entries, key=line_order) if entry.is_a_lead]
        if items:
            yield Section(folder, ["", *introduction(plan, folder), "", *items, ""])
        elif folder in folders_to_show(plan):
            yield Section(folder, ["", *introduction(plan, folder), ""])
