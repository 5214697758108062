"""Keys in the order typed, each to the widget that has the focus once the one before has done its work.

Textual routes a key as it arrives. So in a burst such as `m`, `work`, enter, the letters would go to the list
that was there before the dialog opened, and be taken for commands.
"""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Any

from textual import events
from textual.app import App
from textual.message_pump import MessagePump

ROUNDS = 2  # a key rises to the app, and then the messages of its action rise in their turn
LONGEST_WAIT = 0.02  # seconds, before looking again whether a widget has closed


class KeyQueue:
    def __init__(self, app: App[Any], deliver: Callable[[events.Event], Awaitable[None]]) -> None:
        self._app = app
        self._deliver = deliver
        self._waiting: deque[events.Event] = deque()

    @property
    def is_empty(self) -> bool:
        return not self._waiting

    def put(self, event: events.Event) -> None:
        self._waiting.append(event)
        if len(self._waiting) == 1:
            self._app.run_worker(self._deliver_all(), group="keys")

    async def _deliver_all(self) -> None:
        while self._waiting:
            await self._deliver(self._waiting[0])
            await self._settle()
            self._waiting.popleft()

    async def _settle(self) -> None:
        """Until the messages between the focus and the app are handled, and the focus has come to rest."""
        quiet_rounds = 0
        while quiet_rounds < ROUNDS and self._app.screen_stack:
            target = self._target()
            for node in target:
                await _drained(node)
            quiet_rounds = quiet_rounds + 1 if self._target() == target else 0

    def _target(self) -> list[MessagePump]:
        if not self._app.screen_stack:
            return []
        return list((self._app.focused or self._app.screen).ancestors_with_self)


async def _drained(node: MessagePump) -> None:
    """Wait until it has handled all that it has been sent so far, or has closed."""
    reached: asyncio.Future[None] = asyncio.get_running_loop().create_future()
    if not node.call_later(reached.set_result, None):
        return
    while not reached.done():
        await asyncio.wait([reached], timeout=LONGEST_WAIT)
        if not node.is_running:
            return
