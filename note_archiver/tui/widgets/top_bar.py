"""The folder, and whether its notes leave this machine."""

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Static

from note_archiver.notes.text import printable
from note_archiver.tui.session import SessionWidget


class TopBar(Horizontal, SessionWidget):
    def compose(self) -> ComposeResult:
        yield Static("note-archiver", id="brand")
        yield Static(id="where", markup=False)
        yield Static(id="privacy", markup=False)

    def on_mount(self) -> None:
        self.call_after_refresh(self.update)

    def update(self) -> None:
        folder = self.session.folder
        self.query_one("#where", Static).update(printable(folder.name) if folder else "")
        text, leaves = self.session.privacy()
        badge = self.query_one("#privacy", Static)
        badge.update(f"{printable(text)} · F2")
        badge.set_class(leaves, "leaves")

    async def on_click(self) -> None:
        await self.app.run_action("model")
