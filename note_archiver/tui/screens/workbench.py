"""The one working screen: review, dry run, history, watch and browse."""

import gc
from dataclasses import replace
from typing import ClassVar

from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import ContentSwitcher, Footer, Tab, Tabs

from note_archiver.plan.model import Scope
from note_archiver.tui.finder import Finder
from note_archiver.tui.move_planner import MovePlanner
from note_archiver.tui.news import News
from note_archiver.tui.opening import Opened, opening
from note_archiver.tui.panes.browse import Browse
from note_archiver.tui.panes.dry_run import DryRun
from note_archiver.tui.panes.history import History, Undone
from note_archiver.tui.panes.review import Review
from note_archiver.tui.panes.watch import Watch
from note_archiver.tui.screens.dialogs import AskAge
from note_archiver.tui.session import SessionWidget
from note_archiver.tui.widgets.top_bar import TopBar

TABS = {"review": "Review", "dry-run": "Dry run", "history": "History", "watch": "Watch", "all-notes": "Browse"}


class Workbench(Screen[None], SessionWidget):
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        *(
            Binding(str(key), f"show('{name}')", title, show=False, tooltip=f"Go to {title}")
            for key, (name, title) in enumerate(TABS.items(), 1)
        ),
        Binding("p", "plan", "Plan again", show=False, tooltip="Read the notes again, and plan around your decisions"),
        Binding("P", "plan(False)", "Start over", show=False, tooltip="Make a new plan, without your decisions"),
        Binding("A", "archive", "Archive", show=False, tooltip="Plan to archive what is finished or stale"),
        Binding("slash", "search", "Search", show=False, tooltip="Search every note of the folder"),
        Binding("o", "app.pick", "Open", show=False, tooltip="Choose another folder, or other options"),
        Binding("question_mark", "app.help", show=False),
        Binding("q", "app.quit", "Quit"),
    ]

    def __init__(self, opened: Opened | None) -> None:
        super().__init__()
        self._opened = opened
        self.finder = Finder(self)
        self._review = Review(self.finder)
        self._browse = Browse(self.finder)
        self._panes: dict[str, Review | DryRun | History | Watch | Browse] = {
            "review": self._review,
            "dry-run": DryRun(),
            "history": History(),
            "watch": Watch(),
            "all-notes": self._browse,
        }

    def compose(self) -> ComposeResult:
        yield TopBar()
        tabs = Tabs(*(Tab(f"{key} {title}", id=name) for key, (name, title) in enumerate(TABS.items(), 1)))
        tabs.can_focus = False
        yield tabs
        with ContentSwitcher(initial="review-pane"):
            for name, pane in self._panes.items():
                pane.id = f"{name}-pane"
                yield pane
        yield Footer(compact=True, show_command_palette=False)

    def on_mount(self) -> None:
        self.take(self._opened)

    def on_unmount(self) -> None:
        self.finder.close()

    def take(self, opened: Opened | None) -> None:
        gc.freeze()  # a large plan is many objects, and each sweep of them would delay a key press
        if opened is None:
            self._review.load(None)
        else:
            self._review.load(opened, str(opened.why_nothing or ""))
            remarks = [str(remark) for remark in (opened.interruption, *opened.remarks) if remark]
            if opened.why_nothing and self._review.has_plan:
                remarks.append(f"{opened.why_nothing} The plan is as it was.")
            if remarks:
                self.say("\n".join(remarks), error=opened.has_failure)
        has_nothing_to_review = bool(opened and opened.why_nothing and not self._review.has_plan)
        self._browse.tell(News(str(opened.why_nothing)) if opened and has_nothing_to_review else News())
        self._show("all-notes" if has_nothing_to_review else "review")

    def action_search(self) -> None:
        self.action_show("all-notes")
        self.call_later(self._browse.action_search)

    def action_step_back(self) -> None:
        resorter = self._review.resorter
        with self.explained():
            if resorter and resorter.step_back():
                self._browse.tell(resorter.news)
            else:
                self.say("No step to take back. History undoes moves.")

    @on(Browse.MoveWanted)
    def _add_move(self, wanted: Browse.MoveWanted) -> None:
        with self.explained():
            self._move_planner().move(wanted.path)

    @on(Browse.ReturnWanted)
    def _bring_back(self, wanted: Browse.ReturnWanted) -> None:
        with self.explained():
            self._move_planner().bring_back(wanted.path)

    def _move_planner(self) -> MovePlanner:
        if self._review.resorter is None:
            archiver = self.session.archiver()
            self._review.load(Opened(archiver, archiver.steering()))
        assert self._review.resorter
        return MovePlanner(self, self._review.resorter, self._browse.tell)

    def action_show(self, name: str) -> None:
        self.app.clear_notifications()
        self._show(name)

    def _show(self, name: str) -> None:
        tabs = self.query_one(Tabs)
        with tabs.prevent(Tabs.TabActivated):
            tabs.active = name
        self._enter(name)

    @on(Tabs.TabActivated)
    def _switched(self, event: Tabs.TabActivated) -> None:
        name = str(event.tab.id)
        if name == event.tabs.active and not self._panes[name].display:
            self._enter(name)

    def _enter(self, name: str) -> None:
        self.finder.pause()
        self.query_one(ContentSwitcher).current = f"{name}-pane"
        self._panes[name].enter()

    @work(exclusive=True)
    async def action_plan(self, keep_decisions: bool = True) -> None:
        """The planner itself asks before it replaces a plan that has edits."""
        editor = self._review.editor
        refine = keep_decisions and self.session.has_plan() and editor is not None and editor.has_decisions
        scope = replace(self.session.scope, refine=refine)
        if self._review.has_plan:  # folders that were typed for a plan that then failed
            scope = replace(scope, into=())
        if keep_decisions and editor and editor.is_for_archiving:
            scope = editor.state.baseline.continued(Scope(refine=refine))
        await self._plan(scope)

    @work(exclusive=True)
    async def action_archive(self) -> None:
        """A plan for archiving that is open keeps the user's decisions."""
        editor = self._review.editor if self._review.is_archiving else None
        earlier_age = editor.state.baseline.older_than if editor else ""
        age = await self.app.push_screen_wait(AskAge(earlier_age))
        if age is not None:
            drops_age = earlier_age and not age  # refining would keep it
            refine = editor is not None and editor.has_decisions and not drops_age
            await self._plan(Scope(archive=True, older_than=age, refine=refine))

    async def _plan(self, scope: Scope) -> None:
        self.app.clear_notifications()
        if opened := await self.app.push_screen_wait(opening(self.session, scope)):
            self.take(opened)

    @on(DryRun.Applied)
    def _applied(self) -> None:
        self._review.load(None, "The plan is applied. History (3) can undo it.")
        self._browse.tell(News())
        self.action_show("history")
        self.say("Done. Press u to undo it.")

    @on(Undone)
    @work(exclusive=True)
    async def _undone(self) -> None:
        if not self.session.has_plan():
            return
        if opened := await self.app.push_screen_wait(opening(self.session, None)):
            self._review.load(opened)
