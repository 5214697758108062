"""The app: which screen comes when, and the keys that work on all. It paints first and imports later."""

import sys
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from textual import events, work
from textual.app import App, ComposeResult, SystemCommand
from textual.binding import ActiveBinding, Binding, BindingType
from textual.screen import ModalScreen, Screen

from note_archiver.tui.keys import KeyQueue
from note_archiver.tui.session import Session
from note_archiver.tui.widgets.top_bar import TopBar


class ArchiverApp(App[None]):
    TITLE = "note-archiver"
    CSS_PATH = "app.tcss"
    HORIZONTAL_BREAKPOINTS = [(0, "narrow"), (120, "wide")]  # noqa: RUF012  (Textual declares it so)
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f1", "help", "Help", tooltip="The keys that work here"),
        Binding("f2", "model", "Model", show=False, tooltip="Sort locally, or choose a model"),
        Binding("f3", "toggle_dark", "Light/dark", show=False, tooltip="Switch between the light and the dark theme"),
    ]

    def __init__(self, folder: Path | None = None) -> None:
        super().__init__()
        self.session = Session(folder)
        self.animation_level = "none"
        self.keys = KeyQueue(self, super().on_event)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            self.keys.put(event)
        else:
            await super().on_event(event)

    def compose(self) -> ComposeResult:
        yield TopBar()

    def on_mount(self) -> None:
        sys.setswitchinterval(0.001)  # so that a busy worker cannot hold up a key press
        self.call_after_refresh(self._open, ask=self.session.folder is None)

    def action_pick(self) -> None:
        self._open(ask=True)

    @work(exclusive=True)
    async def _open(self, *, ask: bool) -> None:
        from note_archiver.tui.opening import opening

        before = self.session.folder
        anew = not self.session.has_plan()
        if ask:
            from note_archiver.tui.screens.pick import PickScreen

            anew = await self.push_screen_wait(PickScreen())
            if self.session.folder == before and not anew:
                return
        self._update_bars()
        opened = await self.push_screen_wait(opening(self.session, self.session.scope if anew else None))
        from note_archiver.tui.screens.workbench import Workbench

        if not isinstance(self.screen, Workbench):
            self.push_screen(Workbench(opened))
        elif self.session.folder != before:
            self.switch_screen(Workbench(opened))
        elif opened:
            self.screen.take(opened)

    def action_help(self) -> None:
        from note_archiver.tui.screens.dialogs import Help

        keys = [(self.get_key_display(active.binding), active.binding.tooltip) for active in self._offered(self.screen)]
        self.push_screen(Help([*keys, ("^q", "Quit")]))

    def action_model(self) -> None:
        from note_archiver.tui.screens.model import ModelScreen

        if not isinstance(self.screen, ModalScreen):
            self.push_screen(ModelScreen(), lambda _: self._update_bars())

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        for active in self._offered(screen):
            about = f"{active.binding.tooltip} ({self.get_key_display(active.binding)})"
            yield SystemCommand(
                active.binding.description, about, partial(self.run_action, active.binding.action, active.node)
            )
        yield from (command for command in super().get_system_commands(screen) if command.title in ("Theme", "Quit"))

    @staticmethod
    def _offered(screen: Screen[Any]) -> Iterable[ActiveBinding]:
        """Our commands that apply now, each once."""
        found: dict[str, ActiveBinding] = {}
        for active in screen.active_bindings.values():
            if active.enabled and active.binding.tooltip and active.binding.action not in ("quit", "command_palette"):
                found.setdefault(active.binding.action, active)
        return found.values()

    def _update_bars(self) -> None:
        for screen in self.screen_stack:
            for bar in screen.query(TopBar):
                bar.update()
