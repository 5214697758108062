"""Hand the terminal to the user's editor."""

import os
import shlex
import shutil
import subprocess
from typing import Any

from textual.app import App, SuspendNotSupported

from note_archiver.errors import ArchiverError, explain

WINDOWS = os.name == "nt"
DEFAULT_EDITOR = "notepad" if WINDOWS else "vi"
FILE_VARIABLE = "NOTE_ARCHIVER_EDITED_FILE"


def open_in_editor(app: App[Any], file: str) -> None:
    editor = os.environ.get("VISUAL", "").strip() or os.environ.get("EDITOR", "").strip() or DEFAULT_EDITOR
    try:
        with app.suspend():
            failure = run_editor(editor, file)
    except SuspendNotSupported:  # there is no terminal to hand over, which a windowed editor does not need
        failure = run_editor(editor, file)
    if failure:
        raise ArchiverError(f"{editor} could not be started ({failure}). Set EDITOR to your editor.")


def run_editor(editor: str, file: str) -> str | None:
    """Returns what went wrong: an exception inside `suspend` would leave the app without its terminal."""
    try:
        command = _command(editor)
        if WINDOWS and command[0].lower().endswith((".cmd", ".bat")):
            _run_batch_file(command, file)
        else:
            subprocess.run([*command, file], check=False)
    except (OSError, ValueError) as error:
        return explain(error)
    return None


def _command(editor: str) -> list[str]:
    """With the program's full path, since Windows does not find `code.cmd` by the name `code`."""
    whole = shutil.which(editor)
    if whole:  # it may be a path with spaces, and no quotes
        return [whole]
    program, *options = (word.strip('"') for word in shlex.split(editor, posix=not WINDOWS))
    return [shutil.which(program) or program, *options]


def _run_batch_file(command: list[str], file: str) -> None:
    """cmd would act on the `&` and `%` in a note's name, but not once they come out of a variable in quotes."""
    quoted = " ".join(f'"{word}"' if " " in word else word for word in command)
    line = f'{quoted} "%{FILE_VARIABLE}%"'
    subprocess.run(line, shell=True, env=os.environ | {FILE_VARIABLE: file}, check=False)
