"""Small questions."""

from collections.abc import Callable, Sequence
from typing import ClassVar, TypeVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.content import Content
from textual.fuzzy import Matcher
from textual.screen import ModalScreen
from textual.widgets import Button, Input, Static

from note_archiver.errors import ArchiverError, explain
from note_archiver.notes.names import folded
from note_archiver.notes.text import printable, printable_lines
from note_archiver.tui.widgets.rows import Rows, Spans, fitted

T = TypeVar("T")
TYPED_TOP = "."  # the notes folder itself, as one types it


class Dialog(ModalScreen[T | None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss", "Close")]

    def box(self, title: str, keys: str = "esc close") -> Vertical:
        box = Vertical(classes="dialog")
        box.border_title = Content(printable(title))
        box.border_subtitle = keys
        return box


class Confirm(Dialog[bool]):
    AUTO_FOCUS = "#no"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "dismiss(True)", "Yes"),
        Binding("n", "dismiss(False)", "No"),
        Binding("left,right,h,l", "app.focus_next", show=False),
    ]

    def __init__(self, question: str, verb: str = "Yes") -> None:
        super().__init__()
        self.question = question
        self._verb = verb

    def compose(self) -> ComposeResult:
        with self.box("Are you sure?", "y yes · n no"):
            yield Static(printable_lines(self.question), markup=False)
            with Horizontal(classes="buttons"):
                yield Button("No", id="no", compact=True)
                yield Button(self._verb, id="yes", variant="warning", compact=True)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.dismiss(event.button.id == "yes")


class Question(Dialog[str]):
    """Stays open, with the reason, for as long as `accept` refuses the answer. Closes with what that returns."""

    def __init__(self, title: str, accept: Callable[[str], str | None]) -> None:
        super().__init__()
        self._title = title
        self._accept = accept
        self._problem = Static(id="problem", markup=False)

    def answer(self, text: str | None) -> None:
        try:
            self.dismiss(None if text is None else self._accept(text) or "")
        except (ArchiverError, OSError) as error:
            self._problem.update(printable(explain(error)))
            self._problem.display = True


class Ask(Question):
    def __init__(
        self, title: str, accept: Callable[[str], str | None], value: str = "", *, may_be_empty: bool = False
    ) -> None:
        super().__init__(title, accept)
        self._may_be_empty = may_be_empty
        self._value = value

    def compose(self) -> ComposeResult:
        with self.box(self._title, "enter save · esc cancel"):
            yield Input(printable(self._value), compact=True)
            yield self._problem

    def on_input_submitted(self, event: Input.Submitted) -> None:
        typed = event.value.strip()
        self.answer(typed if typed or self._may_be_empty else None)


class AskAge(Question):
    """Closes with the age, which may be empty, or with None."""

    ABOUT = "What is finished will be ticked, and what is stale offered. To tick old notes too, type an age."

    def __init__(self, age: str) -> None:
        super().__init__("Plan what to archive", self._checked)
        self._age = age

    def compose(self) -> ComposeResult:
        with self.box(self._title, "enter plan · esc cancel"):
            yield Static(self.ABOUT + "\n")
            yield Input(self._age, placeholder="No age, or 90d, 18m, 2y", compact=True)
            yield self._problem

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.answer(event.value.strip())

    @staticmethod
    def _checked(age: str) -> str:
        from note_archiver.rule import days_in

        if age:
            days_in(age)
        return age


class PickFolder(Question):
    """Fuzzy search over folders. A name that is not among them is offered as a new one."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "step(1)", show=False),
        Binding("up", "step(-1)", show=False),
    ]

    def __init__(self, title: str, accept: Callable[[str], str | None], folders: Sequence[str]) -> None:
        super().__init__(title, accept)
        self._folders = folders
        self._rows = Rows[str](self._paint, id="choices", empty="Type a name for a new folder.")

    def compose(self) -> ComposeResult:
        with self.box(self._title, "↑↓ choose · enter pick · esc cancel"):
            yield Input(placeholder="Search, or type a new Name, or Name: what belongs there", compact=True)
            yield self._problem
            yield self._rows

    def on_mount(self) -> None:
        self._rows.show(self._folders)

    def on_input_changed(self, event: Input.Changed) -> None:
        typed = event.value.strip()
        matcher = Matcher(typed)
        scores = {folder: matcher.match(folder) if typed else 1 for folder in self._folders}
        found = sorted(
            filter(scores.get, scores), key=lambda folder: (folded(folder) != folded(typed), -scores[folder])
        )
        if typed and folded(typed) not in map(folded, found):
            found.append(typed)
        self._rows.show(found, 0)

    def action_step(self, by: int) -> None:
        self._rows.action_step(by)

    @on(Input.Submitted)
    @on(Rows.Chosen)
    def _pick(self) -> None:
        self.answer(self._rows.current)

    def _paint(self, folder: str, width: int) -> Spans:
        if folder == TYPED_TOP:
            return [("folder", fitted("Top level", width))]
        if folder in self._folders:
            return [("plain", fitted(folder, width))]
        return [("added", fitted(f"New folder: {folder}", width))]


class Help(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("f1,question_mark,q", "dismiss", show=False)]
    STEPS = (
        "Name your folders (i) or answer a few questions (d), and the other notes follow. Then apply (a). "
        "Nothing moves before you confirm, and History undoes it."
    )

    def __init__(self, keys: list[tuple[str, str]]) -> None:
        super().__init__()
        self._keys = [*keys, ("↑↓ j k", "Move in a list"), ("tab", "Next pane"), ("^p", "All commands")]

    def compose(self) -> ComposeResult:
        with self.box("Help"), VerticalScroll():
            yield Static(self.STEPS + "\n")
            yield Static(
                Content("\n").join(
                    Content.assemble((f"{key:>8}  ", "bold $text-accent"), what) for key, what in self._keys
                )
            )
