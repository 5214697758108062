"""The `watch` command."""

import signal
import threading
from typing import Annotated

import typer

from note_archiver.cli.arguments import AcceptUnknown, BaseUrl, DryRun, Folder, Model, Yes
from note_archiver.cli.terminal import terminal
from note_archiver.events import Event
from note_archiver.notes.text import printable


def watch(
    folder: Folder,
    dry_run: DryRun = False,
    settle: Annotated[
        float | None,
        typer.Option(
            metavar="SECONDS", min=0, help="How long a note must be quiet. [default: 10, or 600 if it is being edited]"
        ),
    ] = None,
    poll: Annotated[bool, typer.Option("--poll", help="Look every two seconds, for network mounts.")] = False,
    ask_model: Annotated[
        bool, typer.Option("--ask-model", help="Put doubtful notes to the model, in batches.")
    ] = False,
    model: Model = None,
    base_url: BaseUrl = None,
    accept_unknown_links: AcceptUnknown = False,
    yes: Yes = False,
) -> None:
    """File new notes as they arrive. Doubtful ones wait for review."""
    from note_archiver.watching.reports import Decision, Queues
    from note_archiver.watching.watcher import Options, Watcher

    if ask_model and dry_run:
        raise typer.BadParameter(
            "the model's answer is a plan in FOLDER, which --dry-run cannot write", param_hint="--ask-model"
        )
    with terminal(yes=yes) as out:

        def report(event: Event) -> None:
            if isinstance(event, Decision):
                out.result(printable(str(event)))
            elif not isinstance(event, Queues):
                out.report(event)

        options = Options(dry_run, settle, poll, ask_model, accept_unknown_links)
        watcher = Watcher(folder, options, report, out.confirm, model=model, base_url=base_url)
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(
                number, lambda *_: threading.Thread(target=watcher.stop).start()
            )  # a handler must take no lock
        watcher.run()
        out.say("Stopped.")
