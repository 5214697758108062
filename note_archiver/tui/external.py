"""Hand the terminal to the user's editor."""

import os
import shlex
import subprocess
from typing import Any

from textual.app import App, SuspendNotSupported

from note_archiver.errors import ArchiverError


def open_in_editor(app: App[Any], file: str) -> None:
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ("notepad" if os.name == "nt" else "vi")
    try:
        command = [*(word.strip('"') for word in shlex.split(editor, posix=os.name != "nt")), file]
        try:
            with app.suspend():
                failure = _run(command)
        except SuspendNotSupported:  # there is no terminal to hand over, which a windowed editor does not need
            failure = _run(command)
    except ValueError as error:
        failure = str(error)
    if failure:
        raise ArchiverError(f"{editor} could not be started ({failure}). Set EDITOR to your editor.")


def _run(command: list[str]) -> str | None:
    """Returns what went wrong: an exception inside `suspend` would leave the app without its terminal."""
    try:
        subprocess.run(command, check=False)
    except OSError as error:
        return error.strerror
    return None
