"""What the user told us to ignore, in `.noteignore` and the `ignore` setting.

The syntax is git's, but people also type Windows paths and plain names. A line that can be read in several ways
counts in each, because ignoring too little would leak a note.
"""

import codecs
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from pathspec import GitIgnoreSpec

from note_archiver.errors import ArchiverError, Unreadable
from note_archiver.notes.names import base, folded, join, parent
from note_archiver.notes.outside import folders_above, is_home
from note_archiver.notes.sandbox import Sandbox
from note_archiver.notes.scan import Listing
from note_archiver.notes.text import decode
from note_archiver.reasons.files import Unread
from note_archiver.settings import Settings

IGNORE_FILES = (".noteignore", ".noteignore.txt")  # Notepad adds the extension unasked
LEGACY_ENCODINGS = ("gb18030", "big5", "cp932", "cp949", "cp1252", "cp1251")
FULL_WIDTH = str.maketrans("／＼＊？", "/\\*?")
INVISIBLE = re.compile("[\ufeff\u200b\u202a-\u202e]")  # these come along when a path is copied
QUOTES = "\"'`“”"


class IgnorePatterns:
    """As with git, a file may lie in any folder, above the notes too, and its paths start there."""

    def __init__(self, sandbox: Sandbox, settings: Settings, listing: Listing) -> None:
        self._specs: dict[str, GitIgnoreSpec] = {}  # by the folded location of the file's folder, with its slash
        self._top = _location(sandbox.root)
        self._add(sandbox.root, [*_lines_in(sandbox, ""), *settings.ignore])
        for path in (*listing.hidden, *listing.unopened):
            if parent(path) and base(path) in IGNORE_FILES:
                self._add(sandbox.root / parent(path), _lines_in(sandbox, parent(path)))
        for above in folders_above(sandbox.root):
            if not is_home(above) and any(os.path.isfile(above / name) for name in IGNORE_FILES):
                self._add(above, _lines_in(Sandbox(above), ""))

    def _add(self, folder: Path, lines: list[str]) -> None:
        patterns = [pattern for line in lines for pattern in _patterns(line, folder)]
        if not patterns:
            return
        start = _location(folder)
        spec = GitIgnoreSpec.from_lines(patterns)
        way_down = self._top.removeprefix(start)
        # To choose an ignored folder as the notes folder is to ask for it to be sorted.
        if not (way_down and self._top.startswith(start) and spec.match_file(way_down)):
            self._specs[start] = spec

    def ignores(self, path: str) -> bool:
        if not self._specs:
            return False
        location = self._top + folded(path)
        return any(
            location.startswith(start) and spec.match_file(location.removeprefix(start))
            for start, spec in self._specs.items()
        )

    def ignores_folder(self, folder: str) -> bool:
        return self.ignores(f"{folder}/")


def _valid(patterns: Iterable[str]) -> list[str]:
    valid = []
    for pattern in patterns:
        with suppress(ValueError, re.error):
            GitIgnoreSpec.from_lines([pattern])
            valid.append(pattern)
    return valid


def _location(folder: Path) -> str:
    return f"{folded(folder.as_posix())}/"


def _lines_in(sandbox: Sandbox, folder: str) -> list[str]:
    """A file that cannot be read stops the command, since we would not know what to keep private."""
    lines = []
    for name in IGNORE_FILES:
        path = join(folder, name)
        try:
            if sandbox.exists(path):
                lines += _possible_text(sandbox.read(path, hidden=True)).splitlines()
            elif sandbox.exists(join(folder, f".{name}.icloud")):
                raise Unreadable(Unread.NOT_DOWNLOADED())
        except Unreadable as error:
            raise ArchiverError(f"{sandbox.root / path}: {error}") from error
    return lines


def _possible_text(data: bytes) -> str:
    """A few names are too little to tell a legacy encoding by, so each that fits is used."""
    if b"\0" in data or data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return decode(data)
    with suppress(UnicodeDecodeError):
        return data.decode()
    texts = [decode(data)]
    for encoding in LEGACY_ENCODINGS:
        with suppress(UnicodeDecodeError):
            texts.append(data.decode(encoding))
    return "\n".join(texts)


def _patterns(line: str, root: Path) -> list[str]:
    """Each gitignore pattern that the line may mean, folded."""
    line = folded(INVISIBLE.sub("", line))
    text = line.strip()
    if re.match(r"#[^\s#]", text):  # a comment to git, but people start names with it too
        return _valid(["\\" + _literal(_as_path(text, root))])
    if not text or text.startswith("#"):
        return []
    negation = "!" if text.startswith("!") else ""
    text = text.removeprefix("!")
    without_comment = text.partition(" #")[0].rstrip()
    path = _as_path(without_comment, root)
    readings = [text, path, _literal(path), _literal(_as_path(text, root))]
    patterns = [line, *(negation + reading for reading in readings if reading)]
    valid = _valid(dict.fromkeys(patterns))
    if not valid:
        raise ArchiverError(f"The pattern {line} in {IGNORE_FILES[0]} or the ignore setting is wrong.")
    return valid


def _as_path(text: str, root: Path) -> str:
    """The text as a path that was typed or pasted: perhaps quoted, absolute, or with backslashes."""
    path = text.strip(QUOTES).translate(FULL_WIDTH).replace("\\", "/")
    path = re.sub("/+", "/", path)
    if path.startswith("~/"):
        path = folded(Path.home().as_posix()) + path[1:]
    for top in (".", re.sub("/+", "/", folded(root.as_posix()))):
        if path.startswith(f"{top}/"):
            return path.removeprefix(top)
    return path


def _literal(path: str) -> str:
    """Brackets are a character class to git, and part of a name to most people."""
    return path.replace("[", r"\[").replace("]", r"\]")
