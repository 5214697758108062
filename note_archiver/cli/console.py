"""Where a Windows console differs from other terminals."""

import re
import shlex
import sys
from typing import TextIO

PLAIN_ON_WINDOWS = re.compile(r"[\w.:/\\-]+")
VIRTUAL_TERMINAL_PROCESSING = 0x4


def takes_escapes(stream: TextIO) -> bool:
    """Whether colours and cursor movements work on this stream. A Windows console must be asked for them."""
    if not stream.isatty():
        return False
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        console = ctypes.windll.kernel32
        handle = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno()))
        mode = ctypes.c_ulong()
        if not console.GetConsoleMode(handle, ctypes.byref(mode)):
            return False
        return bool(console.SetConsoleMode(handle, mode.value | VIRTUAL_TERMINAL_PROCESSING))
    return True


def command_line(*arguments: object, windows: bool = sys.platform == "win32") -> str:
    """A command of ours, as the user would type it."""
    words = ["note-archiver", *map(str, arguments)]
    return " ".join(map(_quoted_for_cmd if windows else shlex.quote, words))


def _quoted_for_cmd(word: str) -> str:
    """cmd.exe knows only double quotes, which no Windows path contains."""
    if PLAIN_ON_WINDOWS.fullmatch(word):
        return word
    if word.endswith("\\"):  # it would escape the closing quote
        word += "\\"
    return f'"{word}"'
