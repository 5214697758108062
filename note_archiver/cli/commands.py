"""The commands. Each imports the core only when it runs, so that `--help` is instant."""

import shutil
import sys
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

import click

from note_archiver.cli import moving, planning, watching
from note_archiver.cli.main import COMPLETION_VARIABLE, open_tui

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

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


class Commands(click.Group):
    def shell_complete(self, ctx: click.Context, incomplete: str) -> list["CompletionItem"]:
        """A folder may stand in place of a command."""
        from click.shell_completion import CompletionItem

        return super().shell_complete(ctx, incomplete) or [CompletionItem(incomplete, type="dir")]


@click.group(
    cls=Commands, help=HELP, options_metavar="[FOLDER] |", context_settings={"help_option_names": ["-h", "--help"]}
)
@click.version_option(package_name="note-archiver", message="%(package)s %(version)s")
def app() -> None:
    pass


@app.command()
def demo() -> None:
    """Try it on a throwaway copy of some sample notes."""
    package = Path(__file__).parent.parent
    samples = next(home / "sample_notes" for home in (package, package.parent) if (home / "sample_notes").is_dir())
    copy = Path(tempfile.mkdtemp(prefix="note-archiver-")) / "sample_notes"
    shutil.copytree(samples, copy, ignore=shutil.ignore_patterns("ARCHIVE_PLAN.md"))
    click.echo(copy)
    if sys.stdin.isatty() and sys.stdout.isatty():
        open_tui(str(copy))


@app.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish", "powershell"]))
def completion(shell: str) -> None:
    """Print the script for tab completion.

    In ~/.bashrc, for example: eval "$(note-archiver completion bash)"
    """
    from click.shell_completion import shell_complete

    shell_complete(app, {}, "note-archiver", COMPLETION_VARIABLE, f"{shell}_source")


for _command in (planning.plan, moving.apply, moving.undo, moving.history, watching.watch):
    app.add_command(_command)
