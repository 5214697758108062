"""The one working screen: review, dry run, history and watch."""

import gc
from dataclasses import replace
from typing import ClassVar

from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import ContentSwitcher, Footer, Tab, Tabs

from note_archiver.tui.opening import Opened, opening
from note_archiver.tui.panes.dry_run import DryRun
from note_archiver.tui.panes.history import History, Undone
from note_archiver.tui.panes.review import Review
from note_archiver.tui.panes.watch import Watch
from note_archiver.tui.session import SessionWidget
from note_archiver.tui.widgets.top_bar import TopBar

TABS = {"review": "Review", "dry-run": "Dry run", "history": "History", "watch": "Watch"}


class Workbench(Screen[None], SessionWidget):
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        *(
            Binding(str(key), f"show('{name}')", title, show=False, tooltip=f"Go to {title}")
            for key, (name, title) in enumerate(TABS.items(), 1)
        ),
        Binding("p", "plan", "Plan again", show=False, tooltip="Read the notes again, and plan around your decisions"),
        Binding("P", "plan(False)", "Start over", show=False, tooltip="Make a new plan, without your decisions"),
        Binding("o", "app.pick", "Open", show=False, tooltip="Choose another folder, or other options"),
        Binding("question_mark", "app.help", show=False),
        Binding("q", "app.quit", "Quit"),
    ]

    def __init__(self, opened: Opened | None) -> None:
        super().__init__()
        self._opened = opened
        self._panes: dict[str, Review | DryRun | History | Watch] = {
            "review": Review(),
            "dry-run": DryRun(),
            "history": History(),
            "watch": Watch(),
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

    def take(self, opened: Opened | None) -> None:
        gc.freeze()  # a large plan is many objects, and each sweep of them would delay a key press
        if opened is None:
            self.query_one(Review).load(None)
        else:
            self.query_one(Review).load(opened, str(opened.why_nothing or ""))
            remarks = [str(remark) for remark in (opened.interruption, *opened.remarks) if remark]
            if remarks:
                self.say("\n".join(remarks), error=opened.has_failure)
        self._show("review")

    def action_show(self, name: str) -> None:
        self.app.clear_notifications()
        self._show(name)

    def _show(self, name: str) -> None:
        tabs = self.query_one(Tabs)
        if tabs.active == name:
            self._panes[name].enter()
        tabs.active = name

    @on(Tabs.TabActivated)
    def _switched(self, event: Tabs.TabActivated) -> None:
        self.query_one(ContentSwitcher).current = f"{event.tab.id}-pane"
        self._panes[str(event.tab.id)].enter()

    @work(exclusive=True)
    async def action_plan(self, keep_decisions: bool = True) -> None:
        """The planner itself asks before it replaces a plan that has edits."""
        editor = self.query_one(Review).editor
        refine = keep_decisions and self.session.has_plan() and editor is not None and editor.has_decisions
        scope = replace(self.session.scope, refine=refine)
        if opened := await self.app.push_screen_wait(opening(self.session, scope)):
            self.take(opened)

    @on(DryRun.Applied)
    def _applied(self) -> None:
        self.query_one(Review).load(None, "The plan is applied. History (3) can undo it.")
        self.action_show("history")
        self.say("Done. Press u to undo it.")

    @on(Undone)
    @work(exclusive=True)
    async def _undone(self) -> None:
        if not self.session.has_plan():
            return
        if opened := await self.app.push_screen_wait(opening(self.session, None)):
            self.query_one(Review).load(opened)
