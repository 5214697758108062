"""Opening the TUI."""

import sys

from note_archiver.choices import notes_folder
from note_archiver.errors import ArchiverError, explain
from note_archiver.notes.text import printable


def open_tui(folder: str | None) -> None:
    try:
        root = notes_folder(folder) if folder else None
    except (ArchiverError, OSError) as error:
        sys.exit(printable(explain(error)))
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        sys.exit("The TUI needs a terminal. From a script, use `note-archiver plan FOLDER`.")
    from note_archiver.tui.app import ArchiverApp

    ArchiverApp(root).run()
