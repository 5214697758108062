"""What a link points at, now or after some moves."""

import os
import posixpath
import re
from collections import ChainMap
from collections.abc import Iterable, Mapping, MutableMapping
from typing import Literal, NamedTuple

from note_archiver.notes.links import Link, name_key
from note_archiver.notes.names import folded, lineage, parent
from note_archiver.notes.sandbox import Sandbox

Route = Literal["relative", "rooted", "absolute", "named"]
ON_DISK = re.compile(r"file:(?://)?(?:/(?=[A-Za-z]:))?|(?=[/~]|[A-Za-z]:/)")


class Target(NamedTuple):
    path: str  # may lead out of the folder with `..`
    route: Route
    tied: bool = False  # apps would not agree on it


class Relocation:
    """Where paths go when these files and folders move."""

    def __init__(self, moves: Mapping[str, str]) -> None:
        self.moves = moves

    def __call__(self, path: str) -> str:
        moved = next((step for step in reversed(lineage(path)) if step in self.moves), None)
        return path if moved is None else self.moves[moved] + path[len(moved) :]

    def reversed(self) -> "Relocation":
        return Relocation({target: source for source, target in self.moves.items()})


class Layout:
    def __init__(self, sandbox: Sandbox, paths: Iterable[str] = ()) -> None:
        self._sandbox = sandbox
        self.root = sandbox.root.as_posix()
        self._named: MutableMapping[str, dict[str, list[str]]] = {}  # name key, then the path's `folded`
        for path in paths:
            self.add(path)

    def add(self, path: str) -> None:
        namesakes = self._named.setdefault(name_key(path), {})
        namesakes[folded(path)] = sorted({*namesakes.get(folded(path), ()), path})

    def remove(self, path: str) -> None:
        namesakes = self._named.get(name_key(path), {})
        namesakes[folded(path)] = [other for other in namesakes.get(folded(path), ()) if other != path]

    def has_unlisted(self, path: str) -> bool:
        """Folders, hidden files and what is outside are not listed, but can be linked to."""
        return self._sandbox.exists(path)

    def resolve(self, source: str, link: Link) -> Target | None:
        found = self._resolve(source, link)
        needs_extension = link.syntax in ("bare", "org") and not link.target.lower().endswith(".md")
        return None if found and needs_extension and found.path.lower().endswith(".md") else found

    def _resolve(self, source: str, link: Link) -> Target | None:
        if link.syntax == "canvas":
            return self._at(link.target, "rooted")
        if link.syntax == "wiki" and not link.target.startswith(("./", "../", "/")):
            return self._by_name(source, link.target)
        if on_disk := ON_DISK.match(link.target):
            rooted = (
                link.target.startswith("/") and link.syntax != "org" and self._at(link.target.lstrip("/"), "rooted")
            )
            return rooted or self._at(os.path.expanduser(link.target[on_disk.end() :]).replace(os.sep, "/"), "absolute")
        found = self._at(posixpath.join(parent(source), link.target), "relative")
        is_obsidian_style = link.syntax != "org" and not link.target.startswith(("./", "../"))
        return found or (self._by_name(source, link.target) if is_obsidian_style else None)

    def _at(self, path: str, route: Route) -> Target | None:
        whole = posixpath.normpath(path if route == "absolute" else f"{self.root}/{path}")
        if whole.startswith(f"{self.root}/"):
            path = whole[len(self.root) + 1 :]
        elif route == "absolute":
            return None  # no move can break it
        else:
            path = posixpath.relpath(f"/{whole}", f"/{self.root}")
        for wanted in (path, f"{path}.md"):
            if found := self._listed(wanted):
                return Target(wanted if wanted in found else found[0], route, len(found) > 1 and wanted not in found)
        return Target(path, route) if self.has_unlisted(path) else None

    def _listed(self, path: str) -> list[str]:
        return self._named.get(name_key(path), {}).get(folded(path), [])

    def _by_name(self, source: str, name: str) -> Target | None:
        """Obsidian's order: the exact path from the top, then a path that ends so, near the note and short."""
        for wanted in (name, f"{name}.md"):
            if not (found := self._listed(wanted)):
                ending = f"/{folded(wanted)}"
                namesakes = self._named.get(name_key(wanted), {})
                found = sorted(path for key, paths in namesakes.items() if key.endswith(ending) for path in paths)
                found = [path for path in found if path.startswith(f"{parent(source)}/")] or found
                shortest = min(map(len, found), default=0)
                found = [path for path in found if len(path) == shortest]
            if found:
                return Target(found[0], "named", len(found) > 1)
        return None


class FutureLayout(Layout):
    """A layout after some moves. It costs as much as the moves, however large the folder."""

    def __init__(
        self, now: Layout, relocation: Relocation, files: Iterable[str], new_folders: Iterable[str] = ()
    ) -> None:
        """`files` are all that move, those inside moved folders too."""
        super().__init__(now._sandbox)
        self._now, self._forth, self._back = now, relocation, relocation.reversed()
        self._new_folders = set(new_folders)
        moves = {path: relocation(path) for path in files}
        touched = {name_key(path) for move in moves.items() for path in move}
        self._named = ChainMap({key: dict(now._named.get(key, {})) for key in touched}, now._named)
        for source in moves:
            self.remove(source)
        for target in moves.values():
            self.add(target)

    def has_unlisted(self, path: str) -> bool:
        origin = self._back(path)
        return path in self._new_folders or (self._forth(origin) == path and self._now.has_unlisted(origin))
