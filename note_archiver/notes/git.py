"""The git repository that holds the notes, and what it ignores. Git itself is never run."""

import os
import re
from collections.abc import Callable, Collection
from pathlib import Path

from note_archiver.notes.gitignore import GitIgnoreFile
from note_archiver.notes.names import folded, join, lineage, parent, suffix
from note_archiver.notes.outside import folders_above, peek

EXCLUDES_SETTING = re.compile(r'^[ \t]*+excludesfile[ \t]*+=[ \t]*+"?([^"#;\r\n]++)', re.IGNORECASE | re.MULTILINE)

Rules = list[tuple[int, GitIgnoreFile]]  # each file with the depth of its folder, the one that prevails first


def repository_of(folder: Path) -> Path | None:
    return next((place for place in (folder, *folders_above(folder)) if os.path.exists(place / ".git")), None)


class GitIgnore:
    """Paths are from the top of the repository."""

    def __init__(self, top: Path, origin: Callable[[Path], Path] = Path) -> None:
        """To judge paths as they will be after some moves, `origin` says where each folder is now."""
        self._top = top
        self._origin = origin
        top = origin(top)
        excluded = _rules_in(_git_folder(top) / "info" / "exclude", "") + _rules_in(_excludes_file(top), "")
        self._rules: dict[str, Rules] = {"": _rules_in(top / ".gitignore", "") + excluded}
        self._ignored_folders = {"": False}

    def ignores(self, path: str) -> bool:
        folder = parent(path)
        return self.ignores_folder(folder) or self._matches(path, is_folder=False)

    def ignores_folder(self, folder: str) -> bool:
        if folder not in self._ignored_folders:
            is_ignored = self.ignores_folder(parent(folder)) or self._matches(folder, is_folder=True)
            self._ignored_folders[folder] = is_ignored
        return self._ignored_folders[folder]

    def _matches(self, path: str, *, is_folder: bool) -> bool:
        names = folded(path).split("/")
        for depth, file in self._rules_for(parent(path)):
            verdict = file.verdict(names[depth:], is_folder=is_folder)
            if verdict is not None:
                return verdict
        return False

    def _rules_for(self, folder: str) -> Rules:
        if folder not in self._rules:
            own = _rules_in(self._origin(self._top / folder) / ".gitignore", folder)
            self._rules[folder] = own + self._rules_for(parent(folder))
        return self._rules[folder]


class KeptOutOfGit:
    """The files that git ignores where they are, and might not ignore elsewhere in the notes folder."""

    def __init__(self, root: Path, folders: Collection[str]) -> None:
        top = repository_of(root)
        self._git = GitIgnore(top) if top else None
        self._root = "/".join(root.relative_to(top).parts) if top else ""
        self._folders = folders
        self._ignored_everywhere: dict[str, bool] = {}  # by extension

    def __contains__(self, path: str) -> bool:
        return self._is_ignored(path) and not self._is_ignored_everywhere(suffix(path))

    def covers(self, folder: str) -> bool:
        """Whether a note that moved to this folder would drop out of version control."""
        return join(folder, "any note.md") in self

    def _is_ignored(self, path: str) -> bool:
        return self._git is not None and self._git.ignores(join(self._root, path))

    def _is_ignored_everywhere(self, extension: str) -> bool:
        if extension not in self._ignored_everywhere:
            paths = (join(folder, f"any note{extension}") for folder in ("any new folder", *self._folders))
            self._ignored_everywhere[extension] = all(map(self._is_ignored, paths))
        return self._ignored_everywhere[extension]


def _git_folder(top: Path) -> Path:
    """In a worktree or a submodule, `.git` is a file that says where the real one is."""
    pointer = peek(top / ".git").removeprefix("gitdir:").strip()
    folder = top / (pointer or ".git")
    return folder / peek(folder / "commondir").strip()


def _excludes_file(top: Path) -> Path:
    """The user's patterns for all their repositories. The last setting prevails."""
    user_folder = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "git")
    configs = (user_folder / "config", Path.home() / ".gitconfig", _git_folder(top) / "config")
    named = [value for config in configs for value in EXCLUDES_SETTING.findall(peek(config))]
    return top / os.path.expanduser(named[-1].strip()) if named else user_folder / "ignore"


def _rules_in(file: Path, folder: str) -> Rules:
    patterns = GitIgnoreFile(peek(file))
    return [(len(lineage(folder)), patterns)] if patterns else []
