"""The two lists of the review: folders, and the notes in one."""

from collections import Counter
from dataclasses import dataclass
from enum import Enum, auto
from typing import ClassVar

from rich.cells import cell_len
from textual.binding import Binding, BindingType

from note_archiver.notes.names import base, lineage, says_nothing, tells
from note_archiver.plan.document import Item
from note_archiver.plan.editor import PlanEditor
from note_archiver.plan.model import Entry
from note_archiver.plan.tree import branches
from note_archiver.tui.widgets.rows import Rows, Spans, fitted

Placed = tuple[str | None, Item]


class View(Enum):
    """What the review can show in place of one folder, or of the notes left in place, which are None."""

    START = auto()  # whichever folder comes first
    SEARCH = auto()


@dataclass(frozen=True)
class FolderRow:
    folder: str | None
    label: str
    ticked: int
    total: int
    is_new: bool = False


class FolderList(Rows[FolderRow]):
    def __init__(self) -> None:
        super().__init__(self._paint_folder, id="folders", title="Folders")

    def load(self, editor: PlanEditor, select: str | View | None) -> None:
        ticked: Counter[str | None] = Counter()
        total: Counter[str | None] = Counter()
        for folder, items in editor.folders.items():
            count = sum(item.ticked for item in items)
            for step in lineage(folder) if folder else [folder]:
                ticked[step] += count
                total[step] += len(items)
        labels: dict[str | None, str] = {"": "Top level"} if "" in total else {}
        for folder, branch in branches(filter(None, editor.folders)).items():
            labels[folder] = branch[4:].replace("──", "").replace("   ", " ") + base(folder)
        if None in total:
            labels[None] = "Left in place"
        rows = []
        for name, label in labels.items():
            is_new = bool(name) and name not in editor.existing
            rows.append(FolderRow(name, label, ticked[name], total[name], is_new))
        self.border_title = f"Folders {sum(bool(row.folder) for row in rows)}"
        self.border_subtitle = "+ new" if any(row.is_new for row in rows) else ""
        self.show(rows, next((place for place, row in enumerate(rows) if row.folder == select), None))

    @staticmethod
    def _paint_folder(row: FolderRow, width: int) -> Spans:
        is_partial = row.folder is not None and row.ticked != row.total
        count = f" {row.ticked}/{row.total}" if is_partial else f" {row.total}"
        return [
            ("added", "+ " if row.is_new else "  "),
            ("dim" if row.folder is None else "plain", fitted(row.label, width - 2 - len(count))),
            ("doubt" if is_partial else "dim", count),
        ]


class NoteList(Rows[Placed]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("v", "mark(1)", "Select", show=False, tooltip="Add this note to a selection, to tick or move many"),
        Binding("V", "mark_all", "Select all", show=False, tooltip="Select every note in the list"),
        Binding("shift+down", "mark(1)", show=False),
        Binding("shift+up", "mark(-1)", show=False),
    ]

    def __init__(self) -> None:
        super().__init__(self._paint_note, id="notes", title="Notes", empty="No notes here. Move some in with m.")
        self.editor: PlanEditor | None = None
        self.marked: set[str] = set()
        self.folder: str | View | None = None  # notes of any other show where they go

    def chosen(self) -> list[Item]:
        """The selection, or else the note under the cursor."""
        marked = [item for _, item in self.items if item.path in self.marked] if self.marked else []
        return marked or ([self.current[1]] if self.current else [])

    def action_mark(self, by: int) -> None:
        if self.current:
            self.marked ^= {self.current[1].path}
            self.action_step(by)

    def action_mark_all(self) -> None:
        self.marked = {item.path for _, item in self.items}
        self.refresh()

    def _paint_note(self, placed: Placed, width: int) -> Spans:
        folder, item = placed
        known = self.editor.line(item, folder).known if self.editor else None
        name = f"{item.path} → {item.rename}" if item.rename else item.path
        aside = item.rest if folder is None else _subject(item, known)
        where = ""
        if folder is not None and folder != self.folder:
            where = " " + fitted(base(folder), width // 4).rstrip()
        strength = "     "
        if known and known.confidence and folder == known.folder:
            strength = f"{known.confidence:4.0%} "
        empty_box = "   " if folder is None else "[ ]"
        room = width - 10 - cell_len(where)
        name_width = max(cell_len(name) + 2, min(22, room // 2))
        name = fitted(name, min(room, name_width))
        return [
            ("folder", "▌" if item.path in self.marked else " "),
            ("added", "[x]") if item.ticked else ("doubt", empty_box),
            ("dim" if item.ticked else "doubt", f" {strength}"),
            ("plain", name),
            ("dim", fitted(aside, room - cell_len(name)) if room > cell_len(name) else ""),
            ("folder", where),
        ]


def _subject(item: Item, known: Entry | None) -> str:
    """What a note is about, where its name does not say."""
    if known is None:
        return ""
    subject = known.title
    if not subject and says_nothing(item.path):
        subject = known.quote or ""
    return "" if tells(item.rename or item.path, subject) else subject
