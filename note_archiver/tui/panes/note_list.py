"""The notes of a folder, or of a search or a step. While a list is shown, no row leaves it or changes place."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import ClassVar

from rich.cells import cell_len
from textual.binding import Binding, BindingType

from note_archiver.notes.names import base, lineage, says_nothing, tells
from note_archiver.plan.editor import PlanEditor
from note_archiver.plan.line import LEFT_IN_PLACE, TOP_LEVEL, Line, Place, short_name
from note_archiver.tui.standing import need_of_a_look, standing
from note_archiver.tui.widgets.rows import Rows, Spans, fitted

DATE_WIDTH = 14  # cells that a row keeps for its evidence


class View(Enum):
    """What the list can show other than the notes of one `Place`."""

    NOTHING = auto()
    FOUND = auto()
    FOLLOWED = auto()


class NoteList(Rows[str]):
    """Its items are paths. What is painted for each is looked up in the plan as it is now."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("v", "mark(1)", "Select", show=False, tooltip="Add this note to a selection, to tick or move many"),
        Binding("V", "mark_all", "Select all", show=False, tooltip="Select every note in the list"),
        Binding("shift+down", "mark(1)", show=False),
        Binding("shift+up", "mark(-1)", show=False),
    ]

    def __init__(self) -> None:
        super().__init__(self._paint_note, id="notes", title="Notes", empty="No notes here.")
        self.editor: PlanEditor | None = None
        self.marked: set[str] = set()
        self.view: Place | View = View.NOTHING

    def line(self, path: str | None) -> Line | None:
        if self.editor is None or path not in self.editor.placed:
            return None
        folder, item = self.editor.placed[path]
        return self.editor.line(item, folder)

    def show_folder(self, folder: Place, *, afresh: bool = False) -> None:
        """If it is shown already, its newcomers go to the end, and a note that has left says where to."""
        if self.editor is None:
            return
        members = self.editor.under(folder)
        if afresh or folder != self.view:
            lines = sorted((self.editor.line(item, name) for name, item in members), key=need_of_a_look)
            self.show([line.path for line in lines], 0)
        else:
            self.show(list(dict.fromkeys([*self.items, *(item.path for _, item in members)])))
        if folder != self.view:
            self.marked = set()
        self.view = folder
        title = {LEFT_IN_PLACE: "Left in place", TOP_LEVEL: "Top level"}.get(folder, folder)
        self.set_titles(f"{title} {len(members):,}", self.editor.description(folder) if folder else "")

    def show_some(self, view: View, title: str, paths: Sequence[str]) -> None:
        self.view = view
        self.set_titles(f"{title} {len(paths):,}", "esc back")
        self.show(paths, 0)

    def chosen(self) -> list[Line]:
        """The selection, or else the note under the cursor."""
        marked = [path for path in self.items if path in self.marked] if self.marked else []
        return [line for line in map(self.line, marked or [self.current or ""]) if line]

    def action_mark(self, by: int) -> None:
        if self.current:
            self.marked ^= {self.current}
            self.action_step(by)

    def action_mark_all(self) -> None:
        self.marked = set(self.items)
        self.refresh()

    def _paint_note(self, path: str, width: int) -> Spans:
        line = self.line(path)
        if line is None:
            return [("dim", fitted(f"     {path} is no longer in the plan", width))]
        item = line.item
        where = ""
        if line.guess:
            where = " " + fitted(f"{base(line.guess)}?", width // 3).rstrip()
        elif line.folder != self.view and not self._is_plainly_archived(line):
            target = "stays" if line.folder is LEFT_IN_PLACE else f"→ {base(line.folder) or 'top level'}"
            where = " " + fitted(target, width // 3).rstrip()
        word, tone = standing(line)
        box = ("added", "[x]") if item.ticked else ("doubt", "   " if line.is_left and not line.guess else "[ ]")
        room = width - 12 - cell_len(where)
        name = short_name(path) if line.evidence and cell_len(path) > room - DATE_WIDTH else path
        if item.rename:
            name += f" → {item.rename}"
        name_width = max(cell_len(name) + 2, min(22, room // 2))
        name = fitted(name, min(room, name_width))
        aside = item.rest if line.is_left and not line.guess else _subject(line)
        return [
            ("folder", "▌" if path in self.marked else " "),
            (tone, box[1]) if line.is_users else box,
            (tone, f" {word:<7}"),
            ("plain", name),
            ("dim", fitted(aside, room - cell_len(name)) if room > cell_len(name) else ""),
            ("dim" if line.guess else "folder", where),
        ]

    def _is_plainly_archived(self, line: Line) -> bool:
        """Then it keeps its place in the tree, and its row has better use for the room."""
        is_for_archiving = self.editor is not None and self.editor.is_for_archiving
        is_in_view = isinstance(self.view, str) and self.view in lineage(line.folder or "")
        return is_for_archiving and is_in_view and not line.is_users


def _subject(line: Line) -> str:
    """What a note is about, where its name does not say."""
    if line.known is None:
        return ""
    if line.evidence:
        return line.brief_grounds
    subject = line.known.title
    if not subject and says_nothing(line.path):
        subject = line.known.quote or ""
    return "" if tells(line.item.rename or line.path, subject) else subject
