"""Review and edit the plan."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal, Vertical
from textual.content import Content
from textual.widgets import Input, Static
from textual.worker import get_current_worker

from note_archiver.events import plural
from note_archiver.notes.names import base
from note_archiver.notes.text import printable
from note_archiver.plan.document import Item
from note_archiver.plan.editor import PlanEditor
from note_archiver.tui.external import open_in_editor
from note_archiver.tui.panes.listing import FolderList, NoteList, View
from note_archiver.tui.screens.dialogs import Ask, PickFolder, Question
from note_archiver.tui.screens.doubts import Doubts
from note_archiver.tui.session import SessionWidget
from note_archiver.tui.widgets.note_view import NoteView
from note_archiver.tui.widgets.rows import Rows

TICK_BOX = range(4)


class Review(Vertical, SessionWidget, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "tick", "Tick", tooltip="Tick or untick the note, the selection or the folder"),
        Binding("m", "move", "Move", tooltip="Move notes, or merge this folder into another"),
        Binding("r", "rename", "Rename", tooltip="Rename the note or the folder"),
        Binding("d", "doubts", "Doubts", tooltip="Walk through the doubtful notes"),
        Binding("a", "apply", "Apply…", tooltip="See the dry run, then apply"),
        Binding("n", "new_folder", "New folder", show=False, tooltip="Add a folder to the plan"),
        Binding("slash", "search", "Search", show=False, tooltip="Search names and text"),
        Binding("e", "edit", "Edit note", show=False, tooltip="Open the note in $EDITOR"),
        Binding("E", "edit(True)", "Edit plan", show=False, tooltip="Open the plan in $EDITOR"),
        Binding("u,ctrl+z", "step_back", "Step back", show=False, tooltip="Undo the last edit to the plan"),
        Binding("left,h", "focus('folders')", show=False),
        Binding("right,l", "focus('notes')", show=False),
        Binding("escape", "clear", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._folders = FolderList()
        self._notes = NoteList()
        self._view = NoteView()
        self._search = Input(placeholder="Search names and text", id="search", compact=True)
        self._found: set[str] | None = None
        self.editor: PlanEditor | None = None

    def compose(self) -> ComposeResult:
        yield Static(id="nothing", markup=False)
        with Horizontal(id="plan"):
            yield self._folders
            with Container(id="reading"):
                yield self._notes
                yield self._view
        yield self._search
        yield Static(id="tally", markup=False)

    def on_mount(self) -> None:
        self.set_interval(0.5, self._follow_file)

    def load(self, editor: PlanEditor | None, otherwise: str = "") -> None:
        self.editor = self._notes.editor = editor
        self.query_one("#nothing", Static).update(
            f"{printable(otherwise) or 'There is no plan yet.'}\n\np makes a plan · o opens another folder"
        )
        self._notes.marked = set()
        self._found = None
        self._folders.cursor = 0
        self._redraw(View.START)

    def enter(self) -> None:
        (self._folders if self._has_plan else self).focus()

    @property
    def _has_plan(self) -> bool:
        return bool(self.editor and self.editor.folders)

    @property
    def _folder(self) -> str | None:
        return self._folders.current.folder if self._folders.current else None

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self._has_plan

    def action_tick(self) -> None:
        items = self._chosen()
        self._edit(lambda editor: editor.tick([item.path for item in items], not all(item.ticked for item in items)))
        if self._folder is None and self._found is None:
            self.say("These notes have no folder yet. Press m to give one a folder.")

    def action_move(self) -> None:
        editor = self.editor
        if not editor:
            return
        paths = [item.path for item in self._chosen()]
        choices = editor.destinations()
        if self._folders.has_focus and (folder := self._folder):
            others = [name for name in choices if name != folder]
            self._ask(PickFolder(f"Merge {folder} into", partial(editor.rename_folder, folder), others))
        elif paths:
            what = paths[0] if len(paths) == 1 else plural(len(paths), "note")
            self._ask(PickFolder(f"Move {what} to", partial(editor.move, paths), choices))

    def action_rename(self) -> None:
        editor = self.editor
        if not editor:
            return
        if self._folders.has_focus and (folder := self._folder):
            self._ask(Ask("Rename the folder; use / to nest it", partial(editor.rename_folder, folder), folder))
        elif not self._folders.has_focus and self._notes.current:
            item = self._notes.current[1]
            self._ask(Ask("Rename the note", partial(editor.rename_note, item.path), item.rename or base(item.path)))

    def action_new_folder(self) -> None:
        if self.editor:
            self._ask(Ask("New folder; use / to nest it", self.editor.create_folder))

    async def action_apply(self) -> None:
        await self.run_action("screen.show('dry-run')")

    def action_step_back(self) -> None:
        with self.explained():
            if self.editor and not self.editor.step_back():
                self.say("No edit to step back. History undoes moves.")
            self._edited()

    def action_doubts(self) -> None:
        if self.editor and (lines := self.editor.doubtful()):
            self.app.push_screen(Doubts(self.editor, lines), lambda _: self._redraw(self._folder))
        else:
            self.say("Every note with a folder is ticked.")

    def action_edit(self, plan: bool = False) -> None:
        with self.explained():
            note = self._notes.current[1].path if self._notes.current and not plan else None
            if self.editor and (plan or note):
                open_in_editor(self.app, self.editor.location(note))
                self._edited()

    def action_focus(self, name: str) -> None:
        self.query_one(f"#{name}").focus()

    def action_search(self) -> None:
        self.add_class("searching")
        self._search.focus()
        self._look_for(self._search.value)

    def action_clear(self) -> None:
        self._notes.marked = set()
        self._search.value = ""
        if self.has_class("searching"):
            self.remove_class("searching")
            self._notes.focus()
        self._notes.refresh()

    @on(Input.Changed)
    def _searched(self, event: Input.Changed) -> None:
        self._look_for(event.value)

    @on(Input.Submitted)
    @on(Rows.Chosen, "#folders")
    def _go_to_notes(self, event: Input.Submitted | Rows.Chosen) -> None:
        if isinstance(event, Input.Submitted) or event.column is None:
            self._notes.focus()

    @on(Rows.Chosen, "#notes")
    def _clicked(self, event: Rows.Chosen) -> None:
        if event.column in TICK_BOX:
            self.action_tick()

    @on(Rows.Highlighted, "#folders")
    def _list_notes(self) -> None:
        if not self.editor:
            return
        found = self._found
        shown: str | View | None
        if found is None:
            shown = self._folder
            lines = self.editor.under(shown)
            title = {None: "Left in place", "": "Top level"}.get(shown) or str(shown)
        else:
            shown = View.SEARCH
            lines = self.editor.lines(lambda _, item: item.path in found)
            title = "Found"
        is_same_list = self._notes.folder == shown
        self._notes.folder = shown
        self._notes.border_title = Content(f"{printable(title)} {len(lines):,}")
        self._notes.show(lines, None if is_same_list else 0)

    @on(Rows.Highlighted, "#notes")
    def _show_note(self) -> None:
        if self.editor and (current := self._notes.current):
            self._view.show_note(self.editor.line(current[1], current[0]), self.editor.texts.of(current[1].path))
        else:
            self._view.show_note(None)

    @work(thread=True, exclusive=True)
    def _look_for(self, query: str) -> None:
        worker = get_current_worker()
        editor = self.editor
        if editor is None or not (query.strip() or self.has_class("searching")):
            found = None
        else:  # with no query yet, this reads the notes while the user types
            paths = [item.path for _, item in editor.lines(lambda *_: True)]
            found = editor.texts.search(paths, query, lambda: not worker.is_cancelled)
        if not worker.is_cancelled:
            self._found = found if query.strip() else None
            self.call_later(self._list_notes)

    def _chosen(self) -> list[Item]:
        return [item for _, item in self._notes.items] if self._folders.has_focus else self._notes.chosen()

    def _ask(self, question: Question) -> None:
        self.app.push_screen(question, lambda folder: None if folder is None else self._edited(folder))

    def _edit(self, change: Callable[[PlanEditor], None]) -> None:
        with self.explained():
            if self.editor:
                change(self.editor)
                self._edited()

    def _edited(self, go_to: str = "") -> None:
        self._notes.marked = set()
        self._redraw(go_to or self._folder)

    def _follow_file(self) -> None:
        with self.explained():
            if self.editor and self.editor.reload():
                self._redraw(self._folder)

    def _redraw(self, select: str | View | None) -> None:
        self.can_focus = not self._has_plan
        if self.has_class("empty") == self._has_plan:
            self.toggle_class("empty")
            self.refresh_bindings()
        if self.editor:
            self._folders.load(self.editor, select)
            ticked = sum(row.ticked for row in self._folders.items if "/" not in (row.folder or ""))
            doubtful = len(self.editor.doubtful())
            doubts = f", {doubtful:,} doubtful (d)" if doubtful else ""
            tally = f"{plural(ticked, 'note')} ticked{doubts} · saved in {self.editor.file.name}"
            problem = self.editor.problem and Content.styled(f"The {printable(self.editor.problem)}.", "$text-error")
            self.query_one("#tally", Static).update(problem or tally, layout=False)
