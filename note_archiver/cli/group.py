"""The option parser. Each command imports the core only when it runs, so that `--help` is instant."""

from importlib import import_module
from typing import TYPE_CHECKING

import click

from note_archiver.cli.commands import COMMANDS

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
  note-archiver search ~/Notes QUERY     find a note by its words or meaning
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


for _name, _module in COMMANDS.items():
    app.add_command(vars(import_module(f"note_archiver.cli.{_module}"))[_name])
