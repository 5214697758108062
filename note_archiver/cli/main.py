"""The entry point. Opening the TUI skips the option parser, which would delay the first frame by half."""

import atexit
import gc
import io
import os
import sys

from note_archiver.cli.commands import COMMANDS, COMPLETION_VARIABLE


def main() -> None:
    if sys.getfilesystemencoding() == "ascii":  # as under some service managers, where no Chinese name could be made
        os.execv(sys.executable, [sys.executable, "-X", "utf8", "-m", "note_archiver", *sys.argv[1:]])
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a pipe on Windows would otherwise refuse Chinese
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    # Notes become many small objects with few cycles. Sweeping them, as they are made and at exit, is wasted time.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    # Our matrices are small. Threads that wait for each other cost more than they save, above all on a busy computer.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    arguments = sys.argv[1:]
    if _asks_for_tui(arguments):
        from note_archiver.cli.launch import open_tui

        open_tui(arguments[0] if arguments else None)
    else:
        from note_archiver.cli.group import app

        app(arguments, prog_name="note-archiver")


def _asks_for_tui(arguments: list[str]) -> bool:
    """With no arguments, or with just a folder."""
    if COMPLETION_VARIABLE in os.environ or len(arguments) > 1:
        return False
    return not any(word in COMMANDS or word.startswith("-") for word in arguments)
