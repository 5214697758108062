"""When git first and last saw each text change. Texts go by their blob ids, so a note that moves keeps its dates."""

import os
import shutil
import subprocess
from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import NamedTuple

from note_archiver.notes.git import repository_of

SECONDS = 60
# A repository may come from someone else, so nothing that its settings name is run, and nothing is fetched.
SAFELY = ("--no-pager", "-c", "core.fsmonitor=false", "-c", "log.showSignature=false", "-c", "log.showRoot=true")
ENVIRONMENT = {"GIT_ALLOW_PROTOCOL": "", "GIT_NO_LAZY_FETCH": "1", "GIT_OPTIONAL_LOCKS": "0"}
LOG = ("log", "--reverse", "--topo-order", "--format=%at", "--raw", "--no-abbrev", "--no-renames", "--no-color")


class Committed(NamedTuple):
    first: date
    last: date
    was_edited: bool  # else it was only added, perhaps long after it was written


class GitLog:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._head = ""
        self._log = ""

    def dates(self, original: Callable[[str], str]) -> dict[str, Committed]:
        """By blob id. `original` gives the id that a text had before our own link edits."""
        found: dict[str, Committed] = {}
        for day, changes in self._commits():
            pairs = [(original(old), original(new)) for old, new in changes]
            before = {old for old, _ in pairs}
            for old, new in pairs:
                if new in before or not new.strip("0"):  # moved, relinked or deleted
                    continue
                earlier = found.get(old)
                found[new] = Committed(earlier.first if earlier else day, day, was_edited=earlier is not None)
        return found

    def _commits(self) -> list[tuple[date, list[tuple[str, str]]]]:
        head = self._git("rev-parse", "HEAD") if repository_of(self._root) else ""
        if head != self._head:
            self._log = self._git(*LOG, "--", ".") if head else ""
            self._head = head
        commits: list[tuple[date, list[tuple[str, str]]]] = []
        for line in self._log.split("\n"):
            if line.isdigit() and len(line) <= 10:
                commits.append((date.fromtimestamp(int(line)), []))
            elif line.startswith(":") and commits:
                _, _, old, new, _ = line.split(" ", 4)
                commits[-1][1].append((old, new))
        return commits

    def _git(self, *arguments: str) -> str:
        program = shutil.which("git")
        if program is None or not os.path.isabs(program):  # Windows looks in the current folder first
            return ""
        environment = {name: value for name, value in os.environ.items() if name not in ("GIT_DIR", "GIT_WORK_TREE")}
        try:
            done = subprocess.run(
                [program, *SAFELY, *arguments],
                cwd=self._root,
                env=environment | ENVIRONMENT,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=SECONDS,
                check=True,
            )
        except (OSError, subprocess.SubprocessError):
            return ""
        return done.stdout.decode("ascii", "replace")
