"""The entry point. Opening the TUI skips the option parser, which would delay the first frame by half."""

import atexit
import gc
import io
import os
import sys

COMMANDS = ("demo", "plan", "apply", "undo", "history", "watch", "completion")
COMPLETION_VARIABLE = "_NOTE_ARCHIVER_COMPLETE"


def main() -> None:
    if sys.getfilesystemencoding() == "ascii":  # as under some service managers, where no Chinese name could be made
        os.execv(sys.executable, [sys.executable, "-X", "utf8", "-m", "note_archiver", *sys.argv[1:]])
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a pipe on Windows would otherwise refuse Chinese
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    # Notes become many small objects with few cycles. Sweeping them, as they are made and at exit, is wasted time.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    arguments = sys.argv[1:]
    is_completing = COMPLETION_VARIABLE in os.environ
    if (
        is_completing
        or len(arguments) > 1
        or (arguments and (arguments[0] in COMMANDS or arguments[0].startswith("-")))
    ):
        from note_archiver.cli.commands import app

        app(arguments, prog_name="note-archiver")
    else:
        open_tui(arguments[0] if arguments else None)


def open_tui(folder: str | None) -> None:
    from note_archiver.errors import ArchiverError, explain
    from note_archiver.notes.sandbox import Sandbox
    from note_archiver.notes.text import printable

    try:
        root = Sandbox(folder).root if folder else None
    except (ArchiverError, OSError) as error:
        sys.exit(printable(explain(error)))
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        sys.exit("The TUI needs a terminal. From a script, use `note-archiver plan FOLDER`.")
    from note_archiver.tui.app import ArchiverApp

    ArchiverApp(root).run()
