"""The `demo` and `completion` commands."""

import shutil
import sys
import tempfile
from pathlib import Path

import click

from note_archiver.cli.commands import COMPLETION_VARIABLE


@click.command()
def demo() -> None:
    """Try it on a throwaway copy of some sample notes."""
    package = Path(__file__).parent.parent
    samples = next(home / "sample_notes" for home in (package, package.parent) if (home / "sample_notes").is_dir())
    copy = Path(tempfile.mkdtemp(prefix="note-archiver-")) / "sample_notes"
    shutil.copytree(samples, copy, ignore=shutil.ignore_patterns("ARCHIVE_PLAN.md"))
    click.echo(copy)
    if sys.stdin.isatty() and sys.stdout.isatty():
        from note_archiver.cli.launch import open_tui

        open_tui(str(copy))


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish", "powershell"]))
def completion(shell: str) -> None:
    """Print the script for tab completion.

    In ~/.bashrc, for example: eval "$(note-archiver completion bash)"
    """
    from click.shell_completion import shell_complete

    group = click.get_current_context().find_root().command
    shell_complete(group, {}, "note-archiver", COMPLETION_VARIABLE, f"{shell}_source")
