"""Results to stdout; progress, messages and questions to stderr."""

import json
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import click

from note_archiver.cli.console import takes_escapes
from note_archiver.errors import ArchiverError, explain
from note_archiver.events import Event, Progress
from note_archiver.notes.text import UNPRINTABLE, printable, printable_lines

COLOURS = {"folder": "blue", "added": "green", "removed": "red"}


class Terminal:
    def __init__(self, *, yes: bool = False) -> None:
        self._yes = yes
        self._is_live = takes_escapes(sys.stderr)

    def report(self, event: Event) -> None:
        if not isinstance(event, Progress):
            self.say(str(event))
        elif self._is_live:
            click.echo(f"\x1b[K\x1b[?7l{printable(str(event))}\x1b[?7h\r", err=True, nl=False)

    def say(self, message: str) -> None:
        self.clear()
        click.echo(printable_lines(message), err=True)

    def result(self, text: str) -> None:
        self.clear()
        click.echo(printable_lines(text))

    def lines(self, title: str, lines: Iterable[tuple[str, str]]) -> None:
        self.clear()
        styled = [click.style(text, fg=COLOURS[kind]) if kind in COLOURS else text for kind, text in lines]
        if styled:
            click.echo("\n".join([click.style(title, bold=True), *styled, ""]), color=takes_escapes(sys.stdout))

    def json(self, value: object) -> None:
        self.clear()
        text = re.sub(UNPRINTABLE, lambda found: json.dumps(found[0])[1:-1], json.dumps(value, ensure_ascii=False))
        click.echo(text)

    def confirm(self, question: str) -> bool:
        if self._yes:
            return True
        if not sys.stdin.isatty():
            raise ArchiverError(f"{question} There is no terminal to ask in: pass --yes to agree.")
        self.clear()
        return click.confirm(printable_lines(question), default=False, err=True)

    def clear(self) -> None:
        if self._is_live:
            click.echo("\x1b[K", err=True, nl=False)


@contextmanager
def terminal(*, yes: bool = False) -> Iterator[Terminal]:
    """A failure ends the command with its message and status 1."""
    opened = Terminal(yes=yes)
    try:
        yield opened
    except BrokenPipeError:
        raise
    except (ArchiverError, OSError) as error:
        opened.say(explain(error))
        raise SystemExit(1) from error
    finally:
        opened.clear()
