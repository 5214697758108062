"""The `watch` command."""

import signal
import threading
from pathlib import Path

import click

from note_archiver.cli import arguments
from note_archiver.cli.terminal import terminal
from note_archiver.events import Event
from note_archiver.notes.text import printable


@click.command()
@arguments.folder
@arguments.dry_run
@click.option(
    "--settle",
    type=click.FloatRange(min=0),
    metavar="SECONDS",
    help="How long a note must be quiet: by default 10, or 600 if it is being edited.",
)
@click.option("--poll", is_flag=True, help="Look every two seconds, for network mounts.")
@click.option("--ask-model", is_flag=True, help="Put doubtful notes to the model, in batches.")
@arguments.model
@arguments.base_url
@arguments.accept_unknown_links
@arguments.yes
def watch(
    folder: Path,
    dry_run: bool,
    settle: float | None,
    poll: bool,
    ask_model: bool,
    model: str | None,
    base_url: str | None,
    accept_unknown_links: bool,
    yes: bool,
) -> None:
    """File new notes as they arrive. Doubtful ones wait for review."""
    from note_archiver.watching.reports import Decision, Queues
    from note_archiver.watching.watcher import Options, Watcher

    if ask_model and dry_run:
        raise click.BadParameter(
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
        for number in (signal.SIGINT, signal.SIGTERM):  # a handler must take no lock, hence the thread
            signal.signal(number, lambda *_: threading.Thread(target=watcher.stop).start())
        watcher.run()
        out.say("Stopped.")
