"""A plan as Markdown. Whatever comes from a note or a model goes in a code span."""

import re

from note_archiver.events import plural
from note_archiver.notes.names import tells
from note_archiver.plan.document import LEFT_HEADING, TREE_FENCE, Document, Item, Section, stamped
from note_archiver.plan.markup import code
from note_archiver.plan.model import Entry, Folder, Plan
from note_archiver.reasons import Reason
from note_archiver.reasons.sorting import Placed

HOW_TO = (
    "Each `##` heading is a folder, and a ticked note under it will move there. Tick, untick, move lines or rename "
    "headings as you like. Nothing moves until you run `note-archiver apply`."
)


def render(plan: Plan) -> str:
    planner = "the local engine" + (f" and refined by the model {code(plan.model)}" if plan.model else "")
    remarks = [f"The model says {code(plan.model_summary)}"] * bool(plan.model_summary) + list(
        map(_inert, plan.remarks)
    )
    opening: list[str | Item] = ["# Archive plan", "", f"Written by {planner}. {HOW_TO}", ""]
    opening += [line for remark in remarks for line in (remark, "")]
    sections = [Section(None, [*opening, TREE_FENCE, "~~~", ""])]
    for folder, entries in plan.by_folder().items():
        if not (entries := [entry for entry in entries if entry.is_a_lead]):
            continue
        about = _about(plan.folders.get(folder, Folder()), folder in plan.existing or not folder)
        entries.sort(key=lambda entry: (not entry.ticked, entry.path.casefold()))
        sections.append(Section(folder, ["", about, "", *map(_item, entries), ""]))

    left = {path: e.reason or Placed.FITS_NONE() for path, e in plan.entries.items() if not e.is_a_lead} | plan.others
    if left:
        lines = [f"- {code(path)}: {_inert(reason)}" for path, reason in left.items()]
        sections.append(Section(None, [LEFT_HEADING, "", *lines, ""]))
    groups = [("The same text", group) for group in plan.duplicates]
    groups += [("Nearly the same", group) for group in plan.near_duplicates]
    if groups:
        lines = [f"- {kind}: {', '.join(map(code, group))}" for kind, group in groups]
        sections.append(
            Section(None, ["# Duplicates", "", f"{plural(len(groups), 'group')}. None is deleted.", "", *lines])
        )
    return stamped(Document(sections).text())


def _about(folder: Folder, exists: bool) -> str:
    line = "Your folder" if exists else "New folder"
    if folder.keywords:
        line += f", about {', '.join(map(code, folder.keywords))}"
    if folder.evidence:
        line += f". The model's choice, because {code(folder.evidence.path)} says {code(folder.evidence.words)}"
    return f"{line}."


def _item(entry: Entry) -> Item:
    remarks = []
    if entry.title != entry.quote and not tells(entry.rename or entry.path, entry.title):
        remarks.append(f"titled {code(entry.title)}")
    if entry.by == "model":
        remarks.append("placed by the model")
    if entry.reason:
        remarks.append(_inert(entry.reason))
    elif not entry.ticked:
        remarks.append("unsure" + (f", could also be {code(entry.runner_up)}" if entry.runner_up else ""))
    if entry.quote:
        remarks.append(f"says {code(entry.quote)}")
    return Item(entry.path, entry.ticked, entry.rename, f" {'; '.join(remarks)}".rstrip())


def _inert(reason: Reason) -> str:
    """One of ours may still name a file or repeat a server, and so carry markup."""
    sentence = str(reason)
    return sentence if re.fullmatch(r"(?:[^\W_]|[ ,;'()]|%(?!%)|[.:](?!\S))*", sentence) else code(sentence)
