"""The questions whose answers would teach most, one key each."""

from collections.abc import Iterator
from functools import partial
from typing import ClassVar, NamedTuple

from rich.cells import cell_len
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Static

from note_archiver.events import plural
from note_archiver.notes.names import base
from note_archiver.plan.model import Question
from note_archiver.tui.news import KEY_STYLE, News, NewsLine
from note_archiver.tui.panes.folder_list import FolderList
from note_archiver.tui.resorter import Resorter, Update
from note_archiver.tui.screens.dialogs import Dialog, PickFolder
from note_archiver.tui.session import SessionWidget
from note_archiver.tui.standing import need_of_a_look
from note_archiver.tui.widgets.note_view import NoteView
from note_archiver.tui.widgets.rows import fitted
from note_archiver.tui.widgets.top_bar import TopBar

OPTIONS = 9
RECENT = 8  # answers, by which to judge whether more are worth it
LITTLE = 0.01  # of all notes. If the recent answers move no more than this, or half a note each, little is left.
KEYS = (
    ("m", "move", "other or new folder"),
    ("x", "leave", "leave in place"),
    ("s", "skip", "skip"),
    ("u", "back", "back"),
    ("esc", "dismiss", "done"),
)


class Passed(NamedTuple):
    question: Question
    is_answered: bool
    followed: int = 0


class Walk(Dialog[bool], SessionWidget):
    """Dismissed with True to see the notes that followed. A question on screen never changes, nor do its numbers."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,y", "answer(0)", "First", tooltip="Take the first folder; 1 to 9 take any"),
        *(Binding(str(place + 1), f"answer({place})", show=False) for place in range(OPTIONS)),
        Binding("m,n", "move", "Other", tooltip="Type another folder, or a new one"),
        Binding("x", "leave", "Leave", tooltip="This note belongs in none of the folders"),
        Binding("s,right,space", "skip", "Skip", tooltip="Go on without an answer"),
        Binding("u,left", "back", "Back", tooltip="Take back the last answer, and all that followed"),
        Binding("f", "dismiss(True)", "Followed", tooltip="See the notes that followed the last answer"),
        Binding("q", "dismiss", show=False),
        Binding("f1,question_mark", "app.help", show=False),
    ]

    def __init__(self, resorter: Resorter) -> None:
        super().__init__()
        self._resorter = resorter
        self._editor = resorter.editor
        self._passed: list[Passed] = []
        self._question: Question | None = None
        self._news = NewsLine(News())
        self._folders = FolderList()
        self._folders.can_focus = False
        self._folders.has_cursor = False

    def compose(self) -> ComposeResult:
        yield TopBar()
        yield Static("Where does this note belong?", id="asking")
        with Horizontal():
            yield self._folders
            yield NoteView()
        yield Static(id="answers")
        yield self._news
        yield Static(id="progress")
        yield Static(Content("   ").join(_key(*key) for key in KEYS), id="keys")

    def on_mount(self) -> None:
        self._resorter.listeners.append(self._updated)
        self._folders.load(self._editor)
        self._ask(self._next_question())
        self._show_progress()

    def on_unmount(self) -> None:
        self._resorter.listeners.remove(self._updated)

    def on_resize(self) -> None:
        self.call_after_refresh(self._show_options)

    def action_answer(self, place: int) -> None:
        if self._question and place < len(self._question.options):
            with self.explained():
                self._moved(self._editor.move([self._question.path], self._question.options[place] or "."))

    def action_move(self) -> None:
        if self._question:
            path = self._question.path
            dialog = PickFolder(f"Move {path} to", partial(self._editor.move, [path]), self._editor.destinations())
            self.app.push_screen(dialog, self._moved)

    def action_leave(self) -> None:
        if self._question:
            with self.explained():
                self._editor.leave([self._question.path])
                self._answered(f"Left {base(self._question.path)} in place.")

    def action_skip(self) -> None:
        if self._question:
            self._passed.append(Passed(self._question, is_answered=False))
            self._ask(self._next_question())

    def action_back(self) -> None:
        if self._passed:
            with self.explained():
                if self._passed[-1].is_answered:
                    self._resorter.step_back()
                self._ask(self._passed.pop().question)
                self._show_progress()

    def _moved(self, folder: str | None) -> None:
        if self._question and folder is not None:
            self._answered(f"{base(self._question.path)} → {folder or 'top level'}.")

    def _answered(self, deed: str) -> None:
        assert self._question
        self._passed.append(Passed(self._question, is_answered=True))
        self._resorter.edited(deed)
        self._ask(self._next_question())

    def _updated(self, update: Update) -> None:
        self._news.show(self._resorter.news)
        if update is not Update.NEWS and not self._resorter.will_write:
            self._folders.load(self._editor)
        answered = [place for place, passed in enumerate(self._passed) if passed.is_answered]
        if update is Update.SORTED and self._resorter.last and answered:
            passed = self._passed[answered[-1]]
            self._passed[answered[-1]] = passed._replace(followed=len(self._resorter.last.followed))
            self._show_progress()
        if self._question is None:
            self._ask(self._next_question())

    def _next_question(self) -> Question | None:
        """The questions of one batch are unlike one another, so the next need not wait for the re-sort."""
        if not self._resorter.has_studied:
            return None
        passed = {passed.question.path for passed in self._passed}
        question = next((each for each in self._candidates() if each.path not in passed), None)
        if question is None:
            return None
        folders = self._editor.folders
        likely = [folder for folder in question.options if folder in folders or folder in self._editor.existing]
        others = sorted(filter(None, folders), key=lambda name: (not self._editor.is_users(name), -len(folders[name])))
        return Question(question.path, tuple(dict.fromkeys([*likely, *others]))[:OPTIONS])

    def _candidates(self) -> Iterator[Question]:
        for question in self._editor.state.questions:
            placed = self._editor.placed.get(question.path)
            if placed and not self._editor.line(placed[1], placed[0]).is_users:
                yield question
        for line in sorted(self._editor.doubtful(), key=need_of_a_look):
            yield Question(line.path, tuple(filter(None, (line.folder, line.runner_up))))

    def _ask(self, question: Question | None) -> None:
        placed = self._editor.placed.get(question.path) if question else None
        self._question = question if placed else None
        view = self.query_one(NoteView)
        if placed:
            view.show_note(self._editor.line(placed[1], placed[0]), self._editor.text_of(placed[1].path))
        else:
            view.empty = "No question is left." if self._resorter.has_studied else "Studying the notes…"
            view.show_note(None)
        self._show_options()

    def _show_options(self) -> None:
        """In three rows, whatever their number, so that the note above keeps its size."""
        options = self._question.options if self._question else ()
        answers = self.query_one("#answers", Static)
        width = max(answers.size.width, 60) // 3 - 3
        cells = [_key(str(n + 1), f"answer({n})", _ending(folder, width)) for n, folder in enumerate(options)]
        answers.update(Content("\n").join(Content(" ").join(cells[row::3]) for row in range(3)), layout=False)

    def _show_progress(self) -> None:
        counts = [passed.followed for passed in self._passed if passed.is_answered]
        recent = sum(counts[-RECENT:])
        is_little = recent <= max(RECENT / 2, LITTLE * len(self._editor.placed))
        if len(counts) >= RECENT and is_little:
            words = f"The last {RECENT} answers moved {plural(recent, 'other note')}: more will change little."
            progress = Content.styled(words, "bold $text-success")
        elif counts:
            progress = Content(f"{plural(len(counts), 'answer')} so far, and {plural(sum(counts), 'note')} followed.")
        else:
            progress = Content("Each answer re-sorts the notes that are like this one.")
        self.query_one("#progress", Static).update(progress, layout=False)


def _key(key: str, action: str, label: str) -> Content:
    return Content.assemble((f"{key} ", KEY_STYLE), Content(label).stylize(f"@click=screen.{action}"))


def _ending(folder: str, width: int) -> str:
    """The last part of a long path tells most."""
    is_too_long = "/" in folder and cell_len(folder) > width
    return fitted(f"…/{base(folder)}" if is_too_long else folder, width)
