"""The commands. Each imports the core only when it runs, so that `--help` is instant."""

import shutil
import sys
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from note_archiver.cli import moving, planning, watching
from note_archiver.cli.main import open_tui

HELP = """Tidy a folder of notes: a plan you can read, links that survive, and an exact undo.

\b
  note-archiver demo                     try it on sample notes
  note-archiver                          open the TUI and pick a folder
  note-archiver ~/Notes                  open the TUI on a folder
  note-archiver plan ~/Notes             write ~/Notes/ARCHIVE_PLAN.md
  note-archiver apply ~/Notes --dry-run  see what it would change
  note-archiver apply ~/Notes            move the notes
  note-archiver undo ~/Notes             put them back
  note-archiver watch ~/Notes            file new notes as they arrive
"""

app = typer.Typer(
    help=HELP,
    options_metavar="[FOLDER] |",
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"note-archiver {version('note-archiver')}")
        raise typer.Exit


@app.callback()
def _start(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    pass


def demo() -> None:
    """Try it on a throwaway copy of some sample notes."""
    package = Path(__file__).parent.parent
    samples = next(home / "sample_notes" for home in (package, package.parent) if (home / "sample_notes").is_dir())
    copy = Path(tempfile.mkdtemp(prefix="note-archiver-")) / "sample_notes"
    shutil.copytree(samples, copy, ignore=shutil.ignore_patterns("ARCHIVE_PLAN.md"))
    typer.echo(copy)
    if sys.stdin.isatty() and sys.stdout.isatty():
        open_tui(str(copy))


for _command in (demo, planning.plan, moving.apply, moving.undo, moving.history, watching.watch):
    app.command()(_command)
