"""Choose no model, or a server and one of its models."""

from dataclasses import replace

from textual import on, work
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.widgets import Button, Input, Static

from note_archiver.choices import ModelChoice
from note_archiver.errors import ArchiverError, explain
from note_archiver.events import plural
from note_archiver.notes.text import printable
from note_archiver.tui.screens.dialogs import Dialog
from note_archiver.tui.session import SessionWidget
from note_archiver.tui.widgets.rows import Rows, fitted

SERVERS = "Ollama localhost:11434 · LM Studio localhost:1234 · empty for OpenAI"


class ModelScreen(Dialog[None], SessionWidget):
    def compose(self) -> ComposeResult:
        self._models = Rows[str](
            lambda name, width: [("plain", fitted(name, width))], id="models", empty="Test lists the server's models."
        )
        with self.box("Model"):
            yield Static("Sorting needs no model. One can improve names and follow a goal.")
            yield Static(SERVERS, classes="hint")
            yield Input(placeholder="Server", id="url", compact=True)
            yield Input(placeholder="Model", id="model", compact=True)
            yield self._models
            yield Static("A key, if needed, comes from NOTE_ARCHIVER_API_KEY.", id="status", markup=False)
            with Horizontal(classes="buttons"):
                yield Button("Test", id="test", compact=True)
                yield Button("Local only", id="local", compact=True)
                yield Button("Use and save", id="save", compact=True)
                yield Button("Use now", id="use", variant="primary", compact=True)

    def on_mount(self) -> None:
        with self.explained():
            choice = self.session.model.in_effect()
            self.query_one("#url", Input).value = choice.base_url or ""
            self.query_one("#model", Input).value = choice.model or ""

    @on(Rows.Chosen)
    def _picked(self) -> None:
        self.query_one("#model", Input).value = self._models.current or ""
        self.query_one("#use").focus()

    @on(Input.Submitted, "#url")
    @on(Button.Pressed, "#test")
    def _test(self) -> None:
        with self.explained():
            self._show("Connecting…", [])
            self._list_models(self._typed())

    @on(Input.Submitted, "#model")
    @on(Button.Pressed, "#use, #save, #local")
    def _use(self, event: Button.Pressed | Input.Submitted) -> None:
        with self.explained():
            typed = replace(self._typed(), model="") if event.control.id == "local" else self._typed()
            if typed.model:
                typed.recipient()  # fails on a wrong address
            if event.control.id == "save":
                typed.save()
            self.session.model = typed
            self.dismiss()

    def _typed(self) -> ModelChoice:
        model = self.query_one("#model", Input).value.strip()
        base_url = self.query_one("#url", Input).value.strip()
        return ModelChoice(model, base_url)

    @work(thread=True, exclusive=True)
    def _list_models(self, choice: ModelChoice) -> None:
        try:
            models = choice.models_on_server()
            recipient = choice.recipient()
            where = f"Notes would go to {recipient}." if recipient else "Notes stay on this machine."
            self.call_later(self._show, f"Connected: {plural(len(models), 'model')}. {where}", models)
        except (ArchiverError, OSError) as error:
            self.call_later(self._show, explain(error), [])

    def _show(self, status: str, models: list[str]) -> None:
        self.query_one("#status", Static).update(printable(status))
        self._models.show(models, 0)
        if models:
            self._models.focus()
