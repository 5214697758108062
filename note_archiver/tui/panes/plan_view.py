"""The plan on screen: its folders, the notes of one, and one note. `Review` adds the keys that change it."""

from typing import ClassVar

from textual import events, on, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Horizontal, Vertical
from textual.content import Content
from textual.widgets import Input, Static
from textual.worker import get_current_worker

from note_archiver.events import plural
from note_archiver.notes.text import printable
from note_archiver.plan.editor import PlanEditor
from note_archiver.tui.news import News, NewsLine, folders_in
from note_archiver.tui.opening import Opened
from note_archiver.tui.panes.folder_list import FolderList
from note_archiver.tui.panes.note_list import NoteList, View
from note_archiver.tui.resorter import Resorter, Update
from note_archiver.tui.session import SessionWidget
from note_archiver.tui.widgets.note_view import NoteView
from note_archiver.tui.widgets.rows import Rows

INVITATION = News(outcome="Say a little, and the rest follows:", keys=(("i", "name your folders"), ("d", "questions")))
WAYS_ON = "p makes a plan · i into folders that you name · o opens another folder"


class PlanView(Vertical, SessionWidget, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f", "followed", "Followed", show=False, tooltip="See the notes that followed the last step"),
        Binding("slash", "search", "Search", show=False, tooltip="Search the notes of the plan"),
        Binding("left,h", "focus('folders')", show=False),
        Binding("right,l", "focus('notes')", show=False),
        Binding("escape", "clear", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._folders = FolderList()
        self._notes = NoteList()
        self._view = NoteView()
        self._news = NewsLine(INVITATION)
        self._search = Input(placeholder="Search names and text", id="search", compact=True)
        self._listed_for: str | View | None = View.NOTHING  # the folder under the cursor when the notes were listed
        self.resorter: Resorter | None = None

    def compose(self) -> ComposeResult:
        yield Static(id="nothing", markup=False)
        with Horizontal(id="plan"):
            yield self._folders
            with Container(id="reading"):
                yield self._notes
                yield self._view
        yield self._news
        yield self._search
        yield Static(id="tally", markup=False)

    def on_mount(self) -> None:
        self.set_interval(0.5, self._follow_file)

    def on_unmount(self) -> None:
        if self.resorter:
            self.resorter.close()

    def on_key(self, event: events.Key) -> None:
        if self.resorter and event.key not in ("q", "E"):
            self.resorter.user_is_back()

    @property
    def editor(self) -> PlanEditor | None:
        return self.resorter.editor if self.resorter else None

    def load(self, opened: Opened | None, otherwise: str = "") -> None:
        if self.resorter:
            self.resorter.close()
        self.resorter = Resorter(self, opened) if opened else None
        self.session.resorter = self.resorter
        self._notes.editor = self.editor
        self.query_one("#nothing", Static).update(f"{printable(otherwise) or 'There is no plan yet.'}\n\n{WAYS_ON}")
        self.remove_class("searching")
        self._news.show(News())
        self._folders.forget_order()
        self._folders.show([], 0)
        self._redraw(afresh=True)
        if self.resorter:
            self.resorter.listeners.append(self._updated)
            self.resorter.look()

    def enter(self) -> None:
        (self._folders if self._has_plan else self).focus()

    @property
    def _has_plan(self) -> bool:
        return bool(self.editor and self.editor.folders)

    def action_focus(self, name: str) -> None:
        self.query_one(f"#{name}").focus()

    def action_followed(self) -> None:
        last = self.resorter.last if self.resorter else None
        changes = (last.changes if last.is_own_step else last.followed) if last else []
        if changes:
            ordered = sorted(changes, key=lambda change: (change.folder is None, change.folder or "", change.path))
            self._notes.show_some(View.FOLLOWED, "Followed", [change.path for change in ordered])
            self._notes.focus()
        else:
            self.say("No note followed the last step.")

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
        self._notes.show_folder(self._folders.folder)

    @on(Input.Changed)
    def _searched(self, event: Input.Changed) -> None:
        self._look_for(event.value)

    @on(Input.Submitted)
    @on(Rows.Chosen, "#folders")
    def _go_to_notes(self, event: Input.Submitted | Rows.Chosen) -> None:
        if isinstance(event, Input.Submitted) or event.column is None:
            self._notes.focus()

    @on(Rows.Highlighted, "#folders")
    def _folder_highlighted(self) -> None:
        if self._folders.folder != self._listed_for:
            self._list_notes(afresh=True)

    @on(Rows.Highlighted, "#notes")
    def _show_note(self) -> None:
        line = self._notes.line(self._notes.current)
        self._view.show_note(line, self.editor.texts.of(line.path) if self.editor and line else "")

    @work(thread=True, exclusive=True)
    def _look_for(self, query: str) -> None:
        worker = get_current_worker()
        editor = self.editor
        if editor and self.has_class("searching"):  # with no query yet, this reads the notes while the user types
            paths = list(editor.placed)
            found = editor.texts.search(paths, query, lambda: not worker.is_cancelled)
            if not worker.is_cancelled:
                self.call_later(self._show_found, query, [path for path in paths if path in found])

    def _show_found(self, query: str, paths: list[str]) -> None:
        if query != self._search.value:
            return
        if query.strip():
            self._notes.show_some(View.FOUND, "Found", paths)
        else:
            self._notes.show_folder(self._folders.folder)

    def _follow_file(self) -> None:
        if self.resorter and self.screen.is_active:
            with self.explained():
                self.resorter.follow_file()

    def _updated(self, update: Update) -> None:
        assert self.resorter
        self._news.show(self.resorter.news)
        last = self.resorter.last
        if update is Update.RESHAPED and last:
            before = folders_in(last.before)
            self._redraw(next((folder for folder in folders_in(last.after) if folder not in before), None), afresh=True)
        elif update is not Update.NEWS:
            self._redraw()

    def _redraw(self, go_to: str | None = None, *, afresh: bool = False) -> None:
        """`afresh` lets the notes fall into order again."""
        self.can_focus = not self._has_plan
        if self.has_class("empty") == self._has_plan:
            self.toggle_class("empty")
            self.refresh_bindings()
            if self.display and self.screen.focused:
                self.enter()
        if self.editor:
            is_among_notes = self.screen.focused is not self._folders
            self._folders.load(self.editor, go_to=go_to, keep_emptied=is_among_notes and not afresh and self._has_plan)
            if is_among_notes and not afresh and self._notes.view in (View.FOUND, View.FOLLOWED):
                self._notes.show(self._notes.items)
            else:
                self._list_notes(afresh=afresh or not is_among_notes)
            self._show_tally(self.editor)

    def _list_notes(self, *, afresh: bool) -> None:
        self._listed_for = self._folders.folder
        self._notes.show_folder(self._folders.folder, afresh=afresh)

    def _show_tally(self, editor: PlanEditor) -> None:
        ticked = sum(section.ticked for section in editor.state.document.sections)
        unsure = len(editor.doubtful())
        tally = Content(f"{plural(ticked, 'note')} ticked, {unsure:,} unsure · saved in {editor.file.name}")
        if editor.problem:
            tally = Content.styled(f"The {printable(editor.problem)}.", "$text-error")
        self.query_one("#tally", Static).update(tally, layout=False)
