"""The entry point. Commands import the core only when they run, so that `--help` is instant."""

import io
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from note_archiver.cli import moving, planning, watching
from note_archiver.cli.terminal import terminal
from note_archiver.errors import ArchiverError

HELP = """Tidy a folder of notes: a plan you can read, links that survive, and an exact undo.

\b
  note-archiver demo                     try it on sample notes
  note-archiver ~/Notes                  open the TUI on a folder
  note-archiver plan ~/Notes             write ~/Notes/ARCHIVE_PLAN.md
  note-archiver apply ~/Notes --dry-run  see what it would change
  note-archiver apply ~/Notes            move the notes
  note-archiver undo ~/Notes             put them back
  note-archiver watch ~/Notes            file new notes as they arrive
"""

app = typer.Typer(
    help=HELP,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"note-archiver {version('note-archiver')}")
        raise typer.Exit


@app.callback(invoke_without_command=True)
def _start(
    context: typer.Context,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    if context.invoked_subcommand is None:
        open_tui()


def open_tui(folder: Annotated[Path | None, typer.Argument(metavar="[FOLDER]", readable=False)] = None) -> None:
    """Open the TUI. The word `open` can be left out."""
    from note_archiver.notes.sandbox import Sandbox

    with terminal():
        root = Sandbox(folder).root if folder else None
        if not (sys.stdin.isatty() and sys.stdout.isatty()):
            raise ArchiverError("The TUI needs a terminal. From a script, use `note-archiver plan FOLDER`.")
        from note_archiver.tui.app import ArchiverApp

        ArchiverApp(root).run()


def demo() -> None:
    """Try it on a throwaway copy of some sample notes."""
    package = Path(__file__).parent.parent
    samples = next(home / "sample_notes" for home in (package, package.parent) if (home / "sample_notes").is_dir())
    copy = Path(tempfile.mkdtemp(prefix="note-archiver-")) / "sample_notes"
    shutil.copytree(samples, copy, ignore=shutil.ignore_patterns("ARCHIVE_PLAN.md"))
    typer.echo(copy)
    if sys.stdin.isatty() and sys.stdout.isatty():
        open_tui(copy)


COMMANDS: dict[str, Callable[..., None]] = {
    "open": open_tui,
    "demo": demo,
    "plan": planning.plan,
    "apply": moving.apply,
    "undo": moving.undo,
    "history": moving.history,
    "watch": watching.watch,
}
for _name, _command in COMMANDS.items():
    app.command(_name)(_command)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a pipe on Windows would otherwise refuse Chinese
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    arguments = sys.argv[1:]
    is_folder = arguments and arguments[0] not in COMMANDS and not arguments[0].startswith("-")
    is_mistyped_command = is_folder and len(arguments) > 1 and not Path(arguments[0]).exists()
    app(["open", *arguments] if is_folder and not is_mistyped_command else arguments, prog_name="note-archiver")
