"""Someone at the keyboard of the real app."""

import asyncio
import time
from contextlib import asynccontextmanager

from textual import events
from textual.keys import _character_to_key

from note_archiver.choices import ModelChoice
from note_archiver.tui.app import ArchiverApp
from note_archiver.tui.screens.dialogs import Confirm
from note_archiver.tui.screens.pick import PickScreen
from note_archiver.tui.screens.workbench import Workbench


class User:
    def __init__(self, pilot):
        self.pilot = pilot
        self.app = pilot.app

    def screen_text(self):
        strips = self.app.screen._compositor.render_strips()
        return "\n".join(strip.text.rstrip() for strip in strips) + "\n"

    async def until(self, condition):
        deadline = time.monotonic() + 40
        while not condition():
            assert time.monotonic() < deadline, self.screen_text()
            await asyncio.sleep(0.02)
        await self.pilot.pause()

    async def sees(self, words):
        await self.until(lambda: words in self.screen_text())

    async def is_at(self, screen):
        await self.until(lambda: isinstance(self.app.screen, screen))

    async def presses(self, *keys):
        """All at once, as fast as a terminal can send them."""
        for key in keys:
            is_character = len(key) == 1
            event = events.Key(_character_to_key(key), key) if is_character else events.Key(key, None)
            self.app.post_message(event)
        await self.pilot.pause()
        await self.until(lambda: self.app.keys.is_empty)

    async def waits(self):
        """Until the plan is sorted around all that was said."""
        await self.until(lambda: not self.app.session.resorter.is_busy)

    async def does(self, *keys):
        await self.presses(*keys)
        await self.waits()

    async def applies(self, dry_run="If applied"):
        await self.presses("a")
        await self.sees(dry_run)
        await self.presses("a")
        await self.is_at(Confirm)
        await self.presses("y")

    async def answers(self, words):
        await self.presses("ctrl+u" if not words else "end", "ctrl+u", *words, "enter")


@asynccontextmanager
async def launched(folder=None, size=(80, 24), model=None):
    app = ArchiverApp(folder)
    app.session.model = model or ModelChoice()
    async with app.run_test(size=size, notifications=True) as pilot:
        user = User(pilot)
        if not model:
            await user.is_at(Workbench if folder else PickScreen)
        yield user
