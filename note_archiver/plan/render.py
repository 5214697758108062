"""A plan as Markdown. Whatever comes from a note or a model goes in a code span."""

import re
from collections.abc import Iterator

from note_archiver.events import plural
from note_archiver.notes.names import tells
from note_archiver.plan.document import TREE_FENCE, Document, Item, Section, stamped
from note_archiver.plan.markup import code
from note_archiver.plan.model import Entry, Folder, Plan
from note_archiver.reasons import Reason
from note_archiver.reasons.sorting import Placed

HOW_TO = (
    "Each `##` heading is a folder, and a ticked note under it will move there. Tick, untick, move lines or rename "
    "headings as you like. Nothing moves until you run `note-archiver apply`."
)
PLAIN_SENTENCE = re.compile(
    r"""(?: [^\W_] | [ ,;'()]
          | %(?!%)       # two would open a comment in Obsidian
          | [.:](?!\S)   # before a letter, these might make a link
        )*""",
    re.VERBOSE,
)


def render(plan: Plan) -> str:
    sections = [_opening(plan), *_folders(plan), *_left_in_place(plan), *_duplicates(plan)]
    return stamped(Document(sections).text())


def description(plan: Plan, name: str) -> str:
    """The line under a folder's heading."""
    folder = plan.folders.get(name, Folder())
    line = "Your folder" if name in plan.existing or not name else "New folder"
    if folder.keywords:
        line += f", about {', '.join(map(code, folder.keywords))}"
    if folder.evidence:
        line += f". The model's choice, because {code(folder.evidence.path)} says {code(folder.evidence.words)}"
    return f"{line}."


def commentary(entry: Entry) -> str:
    """What follows the path on a note's line."""
    remarks = []
    if entry.title != entry.quote and not tells(entry.rename or entry.path, entry.title):
        remarks.append(f"titled {code(entry.title)}")
    if entry.by == "model":
        remarks.append("placed by the model")
    if entry.reason:
        remarks.append(_inert(entry.reason))
    elif not entry.ticked:
        remarks.append(f"unsure, could also be {code(entry.runner_up)}" if entry.runner_up else "unsure")
    if entry.quote:
        remarks.append(f"says {code(entry.quote)}")
    return f" {'; '.join(remarks)}".rstrip()


def _opening(plan: Plan) -> Section:
    planner = "the local engine"
    if plan.model:
        planner += f" and refined by the model {code(plan.model)}"
    lines: list[str | Item] = ["# Archive plan", "", f"Written by {planner}. {HOW_TO}", ""]
    if plan.model_summary:
        lines += [f"The model says {code(plan.model_summary)}", ""]
    for remark in plan.remarks:
        lines += [_inert(remark), ""]
    return Section(None, [*lines, TREE_FENCE, "~~~", ""])


def _folders(plan: Plan) -> Iterator[Section]:
    for folder, entries in plan.by_folder().items():
        listed = [entry for entry in entries if entry.is_a_lead]
        listed.sort(key=lambda entry: (not entry.ticked, entry.path.casefold()))
        items = [Item(entry.path, entry.ticked, entry.rename, commentary(entry)) for entry in listed]
        if items:
            yield Section(folder, ["", description(plan, folder), "", *items, ""])


def _left_in_place(plan: Plan) -> Iterator[Section]:
    unlisted = [entry for entry in plan.entries.values() if not entry.is_a_lead]
    reasons = {entry.path: entry.reason or Placed.FITS_NONE() for entry in unlisted} | plan.others
    lines = [f"- {code(path)}: {_inert(reason)}" for path, reason in reasons.items()]
    if lines:
        yield Section(None, ["# Left in place", "", *lines, ""])


def _duplicates(plan: Plan) -> Iterator[Section]:
    groups = [("The same text", group) for group in plan.duplicates]
    groups += [("Nearly the same", group) for group in plan.near_duplicates]
    lines = [f"- {kind}: {', '.join(map(code, group))}" for kind, group in groups]
    if lines:
        yield Section(None, ["# Duplicates", "", f"{plural(len(groups), 'group')}. None is deleted.", "", *lines])


def _inert(reason: Reason) -> str:
    """One of ours may still name a file or repeat a server, and so carry markup."""
    sentence = str(reason)
    return sentence if PLAIN_SENTENCE.fullmatch(sentence) else code(sentence)
