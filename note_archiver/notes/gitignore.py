"""One file of git's ignore patterns.

Git asks each file about one entry at a time, from the top down. `pathspec` cannot be asked that: its answer for a path
includes the folders above, so an exception for a folder would wrongly free the ignored notes inside.
"""

import fnmatch
import re
from collections.abc import Sequence
from typing import NamedTuple

from note_archiver.notes.names import folded


class Pattern(NamedTuple):
    globs: list[str]  # one for each name of a path
    ignores: bool  # false for an exception
    only_folders: bool


class GitIgnoreFile:
    def __init__(self, text: str) -> None:
        lines = (line.rstrip() for line in folded(text).splitlines())
        self._patterns = [_parse(line) for line in lines if line and not line.startswith("#")]
        last_globs = dict.fromkeys(pattern.globs[-1] for pattern in self._patterns)
        self._any_name = re.compile("|".join(map(fnmatch.translate, last_globs)))

    def __bool__(self) -> bool:
        return bool(self._patterns)

    def verdict(self, names: Sequence[str], *, is_folder: bool) -> bool | None:
        """Whether it ignores the entry with these folded names below the file's folder. None if it does not say."""
        if not self._any_name.match(names[-1]):
            return None
        for pattern in reversed(self._patterns):
            if (is_folder or not pattern.only_folders) and _fits(pattern.globs, names):
                return pattern.ignores
        return None


def _parse(line: str) -> Pattern:
    text = line.removeprefix("!").removesuffix("/")
    text = re.sub(r"\\([*?\[])", r"[\1]", text)  # as fnmatch escapes them
    text = re.sub(r"\\(.)", r"\1", text).replace("[^", "[!")
    globs = text.removeprefix("/").split("/") if "/" in text else ["**", text]
    if len(globs) > 1 and globs[-1] == "**":
        globs.append("*")  # all inside the folder, and not the folder itself
    return Pattern(globs, ignores=not line.startswith("!"), only_folders=line.endswith("/"))


def _fits(globs: Sequence[str], names: Sequence[str]) -> bool:
    reached = {0}  # how many names the globs so far can have matched
    for glob in globs:
        if glob == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(names) and fnmatch.fnmatchcase(names[at], glob)}
        if not reached:
            return False
    return len(names) in reached
