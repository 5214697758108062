"""The keys that change the plan. After each, the undecided notes are sorted around what the user said."""

from dataclasses import replace
from functools import partial
from typing import ClassVar

from textual import on
from textual.binding import Binding, BindingType

from note_archiver.events import plural
from note_archiver.plan.line import LEFT_IN_PLACE, Line, short_name
from note_archiver.tui.external import open_in_editor
from note_archiver.tui.panes.plan_view import PlanView
from note_archiver.tui.resorter import Reshaping, Resorter
from note_archiver.tui.screens.dialogs import Ask, PickFolder
from note_archiver.tui.screens.name_folders import NameFolders
from note_archiver.tui.screens.walk import Walk
from note_archiver.tui.widgets.rows import Rows

TICK_BOX = range(4)
TICK_DELAY = 0.25  # seconds. Ticks come in runs.
ON_A_NOTE = {"tick", "move", "keep", "rename_note"}
ON_A_FOLDER = {"tick_folder", "merge", "rename_folder", "describe", "dissolve", "split"}
FOR_SORTING = {"dissolve", "split", "describe", "questions", "name_folders", "new_folder", "fewer", "more", "followed"}


class Review(PlanView):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("space", "tick", "Tick", tooltip="Tick or untick the note or the selection"),
        Binding("m", "move", "Move", tooltip="Move the note or the selection; others like it follow"),
        Binding("y", "keep", "Confirm", tooltip="Say that the note is in the right folder"),
        Binding("r", "rename_note", "Rename", show=False, tooltip="Rename the note"),
        Binding("x", "dissolve", "Dissolve", tooltip="Dissolve the folder, and sort its notes into the others"),
        Binding("s", "split", "Split", tooltip="Split the folder by topic"),
        Binding("m", "merge", "Merge", tooltip="Merge the folder into another"),
        Binding("space", "tick_folder", "Tick", show=False, tooltip="Tick or untick all in the folder"),
        Binding("r", "rename_folder", "Rename", show=False, tooltip="Rename the folder"),
        Binding("b", "describe", "Describe", show=False, tooltip="Say what belongs in the folder"),
        Binding("d", "questions", "Questions", tooltip="Answer the questions that would teach most"),
        Binding("i", "name_folders", "My folders", tooltip="Type the folders that you want, in place of the proposed"),
        Binding("n", "new_folder", "New folder", show=False, tooltip="Add a folder; the notes that fit it follow"),
        Binding("minus", "fewer", "Fewer folders", show=False, tooltip="Merge the two folders that are most alike"),
        Binding("plus,equals_sign", "more", "More folders", show=False, tooltip="Split the most mixed folder"),
        Binding(
            "u,ctrl+z", "screen.step_back", "Step back", show=False, tooltip="Undo the last step, and all that followed"
        ),
        Binding("g", "sort", "Sort now", show=False, tooltip="Sort the undecided notes around the plan as it stands"),
        Binding("a", "apply", "Apply…", tooltip="See the dry run, then apply"),
        Binding("e", "edit", "Edit note", show=False, tooltip="Open the note in $EDITOR"),
        Binding("E", "edit_plan", "Edit plan", show=False, tooltip="Open the plan in $EDITOR"),
    ]

    @property
    def _sorter(self) -> Resorter:
        """There is one whenever `check_action` lets a key through."""
        assert self.resorter
        return self.resorter

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if not self.has_plan:
            return action == "name_folders"
        if self.is_archiving and action in FOR_SORTING:
            return False
        is_on_folders = self.screen.focused is self._folders
        if action in ON_A_FOLDER:
            return is_on_folders
        return not (is_on_folders and action in ON_A_NOTE)

    @on(Rows.Chosen, "#notes")
    def _clicked(self, event: Rows.Chosen) -> None:
        if event.column in TICK_BOX:
            self.action_tick()

    def action_tick(self) -> None:
        lines = self._notes.chosen()
        if any(line.guess for line in lines):
            self._confirm(lines, delay=TICK_DELAY)
        else:
            self._tick({line.path: line.item.ticked for line in lines if not line.is_left})

    def action_tick_folder(self) -> None:
        members = self._sorter.editor.under(self._folders.folder)
        self._tick({item.path: item.ticked for folder, item in members if folder is not LEFT_IN_PLACE})

    def _tick(self, ticks: dict[str, bool]) -> None:
        if not ticks:
            self.say("Only a note with a folder can be ticked. Press m on a note to give it one.")
            return
        ticked = not all(ticks.values())
        with self.explained():
            self._sorter.editor.tick(ticks, ticked)
            self._decided(f"{'Ticked' if ticked else 'Unticked'} {_named(list(ticks))}.", delay=TICK_DELAY)

    def action_keep(self) -> None:
        self._confirm(self._notes.chosen())
        self._notes.action_step(1)

    def _confirm(self, lines: list[Line], delay: float = 0) -> None:
        paths = [line.path for line in lines if not line.is_left or line.guess]
        if paths:
            with self.explained():
                self._sorter.editor.confirm(paths)
                self._decided(f"Confirmed {_named(paths)}.", delay=delay)

    def action_move(self) -> None:
        editor = self._sorter.editor
        paths = [line.path for line in self._notes.chosen()]

        def move(typed: str) -> None:
            self._decided(f"{_named(paths)} → {editor.move(paths, typed) or 'top level'}.")

        if paths:
            self.app.push_screen(PickFolder(f"Move {_named(paths)} to", move, editor.destinations()))

    def action_rename_note(self) -> None:
        line = self._notes.line(self._notes.current)

        def rename(path: str, name: str) -> None:
            self._sorter.editor.rename_note(path, name)
            self._decided(f"Renamed {short_name(path)}.")

        if line:
            title = "Rename the folder" if line.path.endswith("/") else "Rename the note"
            name = line.item.rename or short_name(line.path).rstrip("/")
            self.app.push_screen(Ask(title, partial(rename, line.path), name))

    def action_merge(self) -> None:
        if folder := self._folders.folder:
            others = [name for name in self._sorter.editor.destinations() if name != folder]
            self.app.push_screen(PickFolder(f"Merge {folder} into", partial(self._rename, folder), others))

    def action_rename_folder(self) -> None:
        if folder := self._folders.folder:
            self.app.push_screen(Ask("Rename the folder; / nests it", partial(self._rename, folder), folder))

    def _rename(self, old: str, typed: str) -> None:
        new = self._sorter.editor.rename_folder(old, typed)
        self._redraw(new, afresh=True)
        self._decided(f"{old} → {new}.")

    def action_describe(self) -> None:
        editor = self._sorter.editor

        def describe(folder: str, words: str) -> None:
            editor.describe(folder, words)
            self._decided(f"Described {folder}.")

        if folder := self._folders.folder:
            title = f"What belongs in {folder}?"
            self.app.push_screen(Ask(title, partial(describe, folder), editor.description(folder), may_be_empty=True))

    def action_new_folder(self) -> None:
        def create(typed: str) -> None:
            folder = self._sorter.editor.create_folder(typed)
            self._folders.focus()
            self._redraw(folder, afresh=True)
            self._decided(f"Added {folder}.")

        self.app.push_screen(Ask("New folder: Name, or Name: what belongs there", create))

    def action_name_folders(self) -> None:
        if not self.has_plan:
            self.app.push_screen(NameFolders(self.session.scope.into, self._plan_into))
            return
        editor = self._sorter.editor

        def use(typed: list[str]) -> None:
            if named := editor.named(typed):
                deed = f"Sorted into your {plural(len(named), 'folder')}."
                self._sorter.reshape(Reshaping(deed, partial(self._sorter.steering.use_only, typed)), may_repeat=True)

        own = [folder for folder in editor.folders if folder and editor.is_users(folder)]
        described = {folder: editor.description(folder) for folder in own}
        lines = [f"{folder}: {words}" if words else folder for folder, words in described.items()]
        self.app.push_screen(NameFolders([line for line in lines if line not in editor.existing], use))

    def _plan_into(self, typed: list[str]) -> None:
        self.session.scope = replace(self.session.scope, into=tuple(typed))
        if typed:
            self.call_later(self.run_action, "plan", self.screen)

    def action_dissolve(self) -> None:
        if folder := self._folders.folder:
            self._sorter.reshape(Reshaping(f"Dissolved {folder}.", partial(self._sorter.steering.dissolve, folder)))

    def action_split(self) -> None:
        if folder := self._folders.folder:
            self._sorter.reshape(Reshaping(f"Split {folder}.", partial(self._sorter.steering.split, folder)))

    def action_fewer(self) -> None:
        self._sorter.reshape(Reshaping("Fewer folders.", self._sorter.steering.fewer_folders), may_repeat=True)

    def action_more(self) -> None:
        self._sorter.reshape(Reshaping("More folders.", self._sorter.steering.more_folders), may_repeat=True)

    def action_sort(self) -> None:
        self._sorter.edited("Sorted around the plan.")

    def action_questions(self) -> None:
        def closed(show_followed: bool | None) -> None:
            self._folders.forget_order()
            self._redraw(afresh=True)
            if show_followed:
                self.action_followed()

        self.app.push_screen(Walk(self._sorter), closed)

    async def action_apply(self) -> None:
        await self.run_action("screen.show('dry-run')")

    def action_edit(self) -> None:
        """For a whole folder, the note that speaks for it."""
        line = self._notes.line(self._notes.current)
        if line is None:
            return
        note = line.evidence[0].path if line.evidence else line.path
        if note.endswith("/"):
            self.say("This is a folder. Its notes open from Browse (5).")
            return
        with self.explained():
            self._edit(self._sorter.editor.location(note))

    def action_edit_plan(self) -> None:
        with self.explained():
            self._edit(str(self._sorter.editor.file))

    def _edit(self, file: str) -> None:
        open_in_editor(self.app, file)
        self._sorter.follow_file()
        self._sorter.user_is_back()
        self._show_note()

    def _decided(self, deed: str, *, delay: float = 0) -> None:
        self._notes.marked = set()
        self._sorter.edited(deed, delay=delay)


def _named(paths: list[str]) -> str:
    if len(paths) == 1:
        return short_name(paths[0])
    has_folders = any(path.endswith("/") for path in paths)
    return plural(len(paths), "line" if has_folders else "note")
