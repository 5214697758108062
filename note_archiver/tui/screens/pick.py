"""Choose a folder, and what to plan in it."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import ClassVar

from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.screen import Screen
from textual.suggester import Suggester
from textual.widgets import Button, Checkbox, DirectoryTree, Footer, Input, Static
from textual.worker import get_current_worker

from note_archiver.choices import notes_folder, pasted_path, recent_folders
from note_archiver.errors import ArchiverError, Cancelled, explain
from note_archiver.events import Event, plural
from note_archiver.notes.names import PLAN_NAME
from note_archiver.notes.text import UNPRINTABLE, printable
from note_archiver.plan.model import Scope
from note_archiver.tui.screens.name_folders import NameFolders
from note_archiver.tui.session import SessionWidget
from note_archiver.tui.widgets.rows import Rows, Spans, fitted
from note_archiver.tui.widgets.tick_box import TickBox
from note_archiver.tui.widgets.top_bar import TopBar

NO_FOLDERS = "Name your own folders (F4)"


class FolderTree(DirectoryTree):
    ICON_NODE = "▸ "
    ICON_NODE_EXPANDED = "▾ "
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("backspace", "up", "Up a level", tooltip="Browse from the folder above"),
        Binding("j", "cursor_down", show=False),
        Binding("k", "cursor_up", show=False),
    ]

    def action_up(self) -> None:
        self.path = Path(self.path).parent

    def filter_paths(self, paths: Iterable[Path]) -> Iterable[Path]:
        return [path for path in paths if _is_offered(path)]


class FolderSuggester(Suggester):
    async def get_suggestion(self, value: str) -> str | None:
        above, start = os.path.split(value)
        try:
            names = sorted(name for name in os.listdir(os.path.expanduser(above or ".")) if name.startswith(start))
        except (OSError, ValueError):
            return None
        found = (name for name in names if _is_offered(Path(os.path.expanduser(above), name)))
        return next((value + name[len(start) :] + os.sep for name in found), None)


class PickScreen(Screen[bool], SessionWidget):
    """Dismissed with whether to make a new plan. The choice itself goes into the session."""

    AUTO_FOCUS = "#path"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f5", "go(True)", "Make a plan", tooltip="Read the notes and propose folders"),
        Binding("f4", "name_folders", "My folders", tooltip="Type the folders that you want"),
        Binding("f6", "archive", "Archive", tooltip="Archive what is finished or stale, instead of sorting"),
        Binding("escape", "back", "Back"),
    ]

    _into: tuple[str, ...] = ()

    def compose(self) -> ComposeResult:
        yield TopBar()
        with Vertical(id="choice") as choice:
            choice.border_title = "Which folder holds your notes?"
            choice.border_subtitle = "→ completes · enter opens"
            suggester = FolderSuggester(use_cache=False, case_sensitive=True)
            yield Input(
                placeholder="Type or paste a path, or pick one below", id="path", suggester=suggester, compact=True
            )
            yield Static("Nothing moves until you have seen the plan and agreed.", id="count", markup=False)
        with Horizontal():
            yield Vertical(id="browse")
            with Vertical(id="side"):
                yield Rows(_paint_recent, id="recent", title="Recent", empty="None yet.")
                with Vertical(id="options") as options:
                    options.border_title = "Options"
                    yield Button(NO_FOLDERS, id="into", compact=True)
                    yield TickBox("Review filed notes too", id="everything", compact=True)
                    yield TickBox("Rename notes like a1.md", id="rename", compact=True)
                    yield Input(placeholder="Goal (needs a model: F2)", id="goal", compact=True)
                    yield TickBox("Archive what is finished (F6)", id="archive", compact=True)
                    yield Input(placeholder="And what is older than: 18m", id="age", compact=True)
                    with Horizontal(classes="buttons"):
                        yield Button("Resume plan", id="resume", compact=True, disabled=True)
                        yield Button("Make a plan", id="plan", variant="primary", compact=True)
        yield Footer(compact=True)

    def on_mount(self) -> None:
        self.call_after_refresh(self._fill)

    def _fill(self) -> None:
        browse = self.query_one("#browse")
        browse.border_title = "Browse"
        browse.mount(FolderTree(Path.home() if Path.cwd().is_relative_to(Path.home()) else Path.cwd()))
        with self.explained():
            self.query_one(Rows).show(recent_folders()[:20])
        if self.session.folder:
            self._choose(self.session.folder)

    @on(DirectoryTree.NodeHighlighted)
    def _browsed(self, event: DirectoryTree.NodeHighlighted) -> None:  # type: ignore[type-arg]
        if event.node.data and event.control.has_focus:
            self._choose(event.node.data.path)

    @on(Rows.Chosen)
    def _recalled(self, event: Rows.Chosen) -> None:
        self._choose(self.query_one(Rows).current or Path())
        if event.column is None:
            self._opened()

    @on(Input.Changed, "#path")
    def _typed(self, event: Input.Changed) -> None:
        self.query_one("#resume").disabled = not os.path.isfile(pasted_path(event.value) / PLAN_NAME)
        if event.value.strip():
            self._count(pasted_path(event.value))

    @on(Input.Submitted)
    def _opened(self) -> None:
        self.action_go(self.query_one("#resume").disabled or self._scope() != Scope())

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button.id == "into":
            self.action_name_folders()
        else:
            self.action_go(event.button.id == "plan")

    def action_name_folders(self) -> None:
        def take(typed: list[str]) -> None:
            self._into = tuple(typed)
            self.query_one("#into", Button).label = (
                f"Into your {plural(len(typed), 'folder')} (F4)" if typed else NO_FOLDERS
            )

        self.app.push_screen(NameFolders(self._into, take))

    def action_archive(self) -> None:
        self.query_one("#archive", Checkbox).toggle()

    @on(Checkbox.Changed, "#archive")
    def _archive_toggled(self, event: Checkbox.Changed) -> None:
        """Archiving sorts nothing, so the options for sorting give way to the age."""
        self.query_one("#age").display = event.value
        for option in self.query("#into, #everything, #rename, #goal"):
            option.disabled = event.value

    def action_go(self, anew: bool) -> None:
        typed = self.query_one("#path", Input).value
        with self.explained():
            if not typed.strip():
                raise ArchiverError("Choose a folder first.")
            scope = self._scope()
            if scope.older_than:
                from note_archiver.rule import days_in

                days_in(scope.older_than)
            self.session.folder = notes_folder(pasted_path(typed))
            self.session.scope = scope if anew else replace(scope, archive=False, older_than="")
            self.dismiss(anew)

    def action_back(self) -> None:
        self.dismiss(False)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "back" or self.session.folder is not None

    def _scope(self) -> Scope:
        if self.query_one("#archive", Checkbox).value:
            return Scope(archive=True, older_than=self.query_one("#age", Input).value.strip())
        return Scope(
            everything=self.query_one("#everything", Checkbox).value,
            rename=self.query_one("#rename", Checkbox).value,
            goal=self.query_one("#goal", Input).value.strip(),
            into=self._into,
        )

    def _choose(self, folder: Path) -> None:
        self.query_one("#path", Input).value = str(folder)
        self.query_one("#resume").disabled = not os.path.isfile(folder / PLAN_NAME)

    @work(thread=True, exclusive=True)
    def _count(self, folder: Path) -> None:
        from note_archiver.archiver import count_notes

        worker = get_current_worker()

        def stop_if_stale(event: Event) -> None:
            if worker.is_cancelled:
                raise Cancelled

        try:
            loose, filed = count_notes(folder, stop_if_stale)
            text = f"{plural(loose, 'loose note')}, {filed:,} in folders"
            if (folder / PLAN_NAME).is_file():
                text += ", and a plan"
        except (ArchiverError, OSError, ValueError) as error:
            text = explain(error)
        if not worker.is_cancelled:
            self.call_later(lambda: self.query_one("#count", Static).update(printable(text)))


def _is_offered(path: Path) -> bool:
    return not path.name.startswith(".") and not UNPRINTABLE.search(path.name) and os.path.isdir(path)


def _paint_recent(folder: Path, width: int) -> Spans:
    return [("plain", folder.name), ("dim", fitted(f"  {folder.parent}", width))]
