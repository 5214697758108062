"""The `search`, `related` and `forget` commands."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from note_archiver.cli import arguments
from note_archiver.cli.terminal import Terminal, terminal
from note_archiver.errors import Cancelled
from note_archiver.notes.names import stem
from note_archiver.notes.text import printable

if TYPE_CHECKING:
    from note_archiver.archiver import Found

limit = click.option("--limit", type=click.IntRange(min=1), default=10, metavar="N", help="Show at most N notes.")
thorough = click.option(
    "--thorough", is_flag=True, help="First weigh the meaning of every note, however long it takes."
)


@click.command()
@arguments.folder
@click.argument("query", nargs=-1, required=True)
@limit
@thorough
@arguments.as_json
def search(folder: Path, query: tuple[str, ...], limit: int, thorough: bool, as_json: bool) -> None:
    """Find notes by their words and their meaning.

    In QUERY, "a phrase", #tag and in:Folder narrow the search. Put -- before a query that starts with a dash.
    """
    from note_archiver.archiver import Archiver

    typed = " ".join(query)
    if not typed.strip():
        raise click.UsageError("The query is empty.")
    with terminal() as out:
        _show(Archiver(folder, out.report).search(typed, limit, thorough=thorough), out, as_json)


@click.command()
@arguments.folder
@click.argument("note")
@limit
@thorough
@arguments.as_json
def related(folder: Path, note: str, limit: int, thorough: bool, as_json: bool) -> None:
    """Find the notes that are most like NOTE, given by its path or its name."""
    from note_archiver.archiver import Archiver

    with terminal() as out:
        archiver = Archiver(folder, out.report)
        if os.path.isabs(note) or (os.path.isfile(note) and not os.path.isfile(archiver.root / note)):
            note = os.path.realpath(note)  # as the shell completed it
        _show(archiver.related(note, limit, thorough=thorough), out, as_json)


@click.command()
@arguments.folder
@click.option("--history", is_flag=True, help="Delete its history too. No run can then be undone.")
@arguments.yes
def forget(folder: Path, history: bool, yes: bool) -> None:
    """Delete the index and the traces that are kept of FOLDER. No note is touched."""
    from note_archiver.archiver import forget_folder

    with terminal(yes=yes) as out:
        if history and not out.confirm(f"Delete the history of {folder}? No run can then be undone."):
            raise Cancelled("Nothing was deleted.")
        out.say(str(forget_folder(folder, history=history)))


def _show(found: "Found", out: Terminal, as_json: bool) -> None:
    if as_json:
        out.json(found.as_json())
    else:
        for result in found.results:
            title = "" if result.title == stem(result.path) else f"  {result.title}"
            out.lines(printable(f"{result.path}:{result.line}{title}"), [("text", f"  {result.passage}")])
        if not found.results:
            out.say("No note was found.")
    for remark in found.remarks:
        out.say(str(remark))
