"""The plan on screen: its folders, the notes of one, and one note. `Review` adds the keys that change it."""

from collections.abc import Container
from functools import partial
from typing import ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Input, Static

from note_archiver.notes.text import printable
from note_archiver.plan.editor import PlanEditor
from note_archiver.plan.line import LEFT_IN_PLACE
from note_archiver.tui.finder import Finder, Latest
from note_archiver.tui.news import News, NewsLine, folders_in
from note_archiver.tui.opening import Opened
from note_archiver.tui.panes.folder_list import FolderList
from note_archiver.tui.panes.note_list import NoteList, View
from note_archiver.tui.resorter import Resorter, Update
from note_archiver.tui.screens.walk import Walk
from note_archiver.tui.session import SessionWidget
from note_archiver.tui.widgets.note_view import NoteView
from note_archiver.tui.widgets.rows import Rows

INVITATION = News(outcome="Say a little, and the rest follows:", keys=(("i", "name your folders"), ("d", "questions")))
ARCHIVING = News(
    outcome="What is ticked goes to the archive:", keys=(("space", "tick"), ("A", "by age"), ("a", "apply"))
)
FOUND = 200
WAYS_ON = "p makes a plan · i into folders that you name · A archives\n/ searches · o opens another folder"


class PlanView(Vertical, SessionWidget, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f", "followed", "Followed", show=False, tooltip="See the notes that followed the last step"),
        Binding("slash", "search", "Search", show=False, tooltip="Search the notes of the plan"),
        Binding("left,h", "focus('folders')", show=False),
        Binding("right,l", "focus('notes')", show=False),
        Binding("escape", "clear", show=False),
    ]

    def __init__(self, finder: Finder) -> None:
        super().__init__()
        self._finder = finder
        self._searches = Latest(self, self._show_found)
        finder.listeners.append(self._index_updated)
        self._folders = FolderList()
        self._notes = NoteList()
        self._view = NoteView()
        self._news = NewsLine(INVITATION)
        self._search = Input(placeholder="Search the notes of the plan", id="search", compact=True)
        self._listed_for: str | View | None = View.NOTHING  # the folder under the cursor when the notes were listed
        self._wants_followed = False  # as soon as the re-sort is done
        self.resorter: Resorter | None = None

    def compose(self) -> ComposeResult:
        yield Static(id="nothing", markup=False)
        with Horizontal(id="plan"):
            yield self._folders
            with Vertical(id="reading"):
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
        self._news.otherwise = ARCHIVING if self.is_archiving else INVITATION
        self._news.show(News())
        self._folders.forget_order()
        self._folders.show([], 0)
        self._redraw(afresh=True)
        if self.resorter:
            self.resorter.listeners.append(self._updated)
            self.resorter.look()

    def enter(self) -> None:
        if not self.has_plan:
            self.focus()
        elif self.is_archiving:  # its folders only mirror the tree
            self._notes.focus()
        else:
            self._folders.focus()

    @property
    def is_archiving(self) -> bool:
        return bool(self.editor and self.editor.is_for_archiving)

    @property
    def has_plan(self) -> bool:
        return bool(self.editor and self.editor.folders)

    def action_focus(self, name: str) -> None:
        self.query_one(f"#{name}").focus()

    def action_followed(self) -> None:
        self._wants_followed = bool(self.resorter and self.resorter.will_write)
        if self._wants_followed:
            return
        last = self.resorter.last if self.resorter else None
        changes = (last.changes if last.is_own_step else last.followed) if last else []
        if changes:
            ordered = sorted(
                changes, key=lambda change: (change.folder is LEFT_IN_PLACE, change.folder or "", change.path)
            )
            self._notes.show_some(View.FOLLOWED, "Followed", [change.path for change in ordered])
            self._notes.focus()
        else:
            self.say("No note followed the last step.")

    def action_search(self) -> None:
        self.add_class("searching")
        self._search.focus()
        self._finder.refresh()
        self._look_for(self._search.value)

    def action_clear(self) -> None:
        self._notes.marked = set()
        self._search.value = ""
        if self.has_class("searching"):
            self.remove_class("searching")
            self._finder.pause()
            self._notes.focus()
        self._notes.show_folder(self._folders.folder)

    @on(Input.Changed)
    def _searched(self, event: Input.Changed) -> None:
        self._finder.give_way()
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
        self._view.show_note(line, self.editor.text_of(line.path) if self.editor and line else "")

    def _look_for(self, query: str) -> None:
        if self.editor and self._finder.is_ready and self.has_class("searching"):
            self._searches.ask(partial(self._found, query, self.editor.placed))

    def _found(self, query: str, among: Container[str]) -> list[str]:
        """In a thread."""
        results = self._finder.searcher.search(query, FOUND, typing=True, among=among) if query.strip() else []
        return [result.path for result in results]

    def _show_found(self, paths: list[str]) -> None:
        if self._search.value.strip():
            self._notes.show_some(View.FOUND, "Found", paths)
        elif self._notes.view is View.FOUND:
            self._notes.show_folder(self._folders.folder)

    def _index_updated(self, has_news: bool) -> None:
        if self.has_class("searching"):
            self._news.show(News(self._finder.status))
            if has_news and (self._search.has_focus or self._notes.view is not View.FOUND):
                self._look_for(self._search.value)

    def _follow_file(self) -> None:
        if self.resorter and self.screen.is_active:
            with self.explained():
                self.resorter.follow_file()

    def _updated(self, update: Update) -> None:
        assert self.resorter
        self._news.show(self.resorter.news)
        last = self.resorter.last
        if isinstance(self.app.screen, Walk):  # which hides all this, and is followed by a redraw
            return
        if update is Update.RESHAPED and last:
            before = folders_in(last.before)
            self._folders.load(self.resorter.editor)
            new = set(folders_in(last.after)).difference(before)
            self._redraw(next((row.folder for row in self._folders.items if row.folder in new), None), afresh=True)
        elif update is not Update.NEWS:
            self._redraw()
        if self._wants_followed:
            self.action_followed()

    def _redraw(self, go_to: str | None = None, *, afresh: bool = False) -> None:
        """`afresh` lets the notes fall into order again."""
        self.can_focus = not self.has_plan
        if self.has_class("empty") == self.has_plan:
            self.toggle_class("empty")
            self.refresh_bindings()
            if self.display and self.screen.focused:
                self.enter()
        if self.editor:
            is_among_notes = self.screen.focused is not self._folders
            self._folders.load(self.editor, go_to=go_to, keep_emptied=is_among_notes and not afresh and self.has_plan)
            if is_among_notes and not afresh and self._notes.view in (View.FOUND, View.FOLLOWED):
                self._notes.show(self._notes.items)
            else:
                self._list_notes(afresh=afresh or not is_among_notes)
            self._show_tally(self.editor)

    def _list_notes(self, *, afresh: bool) -> None:
        self._listed_for = self._folders.folder
        self._notes.show_folder(self._folders.folder, afresh=afresh)

    def _show_tally(self, editor: PlanEditor) -> None:
        unsure = f"{len(editor.doubtful()):,} {'offered' if editor.is_for_archiving else 'unsure'}"
        left = len(editor.folders.get(LEFT_IN_PLACE, ()))
        ticked = editor.state.document.what_is_ticked()
        tally = Content(f"{ticked} ticked, {unsure}, {left:,} left · saved in {editor.file.name}")
        if editor.problem:
            tally = Content.styled(f"The {printable(editor.problem)}.", "$text-error")
        self.query_one("#tally", Static).update(tally, layout=False)
