"""What a link points at, now or after some moves."""

import posixpath
import re
from collections import ChainMap
from collections.abc import Collection, Iterable, Mapping, MutableMapping
from functools import cached_property
from typing import Literal, NamedTuple

from note_archiver.notes.absolute_paths import ON_DISK, expanded, path_inside, split_scheme
from note_archiver.notes.links import Link, name_key
from note_archiver.notes.names import base, composed, folded, lineage, parent
from note_archiver.notes.sandbox import Sandbox

Route = Literal["relative", "rooted", "absolute", "named"]
VAULT_ID = re.compile(r"[0-9a-f]{16}")  # an obsidian:// address may give this for the vault's name


class Target(NamedTuple):
    path: str  # may lead out of the folder with `..`
    route: Route
    tied: bool = False  # apps would not agree on it


class Relocation:
    """Where paths go when these files and folders move."""

    def __init__(self, moves: Mapping[str, str]) -> None:
        self.moves = moves

    def __call__(self, path: str) -> str:
        if path in self.moves:
            return self.moves[path]
        if not self.moves:
            return path
        moved = next((step for step in reversed(lineage(path)) if step in self.moves), None)
        if moved is None:
            return path
        return self.moves[moved] + path[len(moved) :]

    def reversed(self) -> "Relocation":
        return Relocation({target: source for source, target in self.moves.items()})


class Layout:
    def __init__(self, sandbox: Sandbox, paths: Iterable[str] = ()) -> None:
        self._sandbox = sandbox
        self._folders: Collection[str] = ()
        self._folded_folders: dict[str, str] | None = None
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

    def set_folders(self, folders: Collection[str]) -> None:
        self._folders = folders
        self._folded_folders = None

    def find(self, path: str) -> str | None:
        """The file or folder with this path, as the disk spells it."""
        found = self._listed(path)
        if found:
            return path if path in found else found[0]
        return self.unlisted(path)

    def unlisted(self, path: str) -> str | None:
        """Folders, hidden files and what is outside are not listed, but can be linked to, in any case."""
        if self._folded_folders is None:
            self._folded_folders = {folded(folder): folder for folder in sorted(self._folders)}
        for step in reversed(lineage(path)):
            if step in self._folders:
                break
            if folder := self._folded_folders.get(folded(step)):
                path = folder + path.removeprefix(step)
                break
        return path if self._sandbox.exists(path) else None

    def resolve(self, source: str, link: Link) -> Target | None:
        found = self._resolve(source, link)
        if found and link.syntax in ("bare", "org", "mention", "filter"):  # these never leave out `.md`
            has_extension = folded(link.target).endswith(".md")
            if folded(found.path).endswith(".md") and not has_extension:
                return self._unlisted_target(found.path[: -len(".md")], found.route)
        return found

    def root_as_written(self, link: Link) -> str:
        """The part of an absolute link that leads to the folder, with its scheme, `~`, symlinks and case."""
        scheme, path = split_scheme(link.target)
        parts = path.split("/")
        for count in range(len(parts), 0, -1):
            start = "/".join(parts[:count])
            if path_inside(self.root, expanded(start) + "/any") == "any":
                return scheme + start
        return scheme + self.root

    def _resolve(self, source: str, link: Link) -> Target | None:
        path = link.target
        is_dotted = path.startswith(("./", "../"))
        if link.syntax == "canvas":
            return self._from_top(path, "rooted")
        if link.syntax in ("source", "filter"):
            return self._queried(path)
        if link.syntax == "obsidian" and not self._is_this_vault(link.vault):
            return None
        if link.syntax == "wiki" and not is_dotted and not path.startswith("/"):
            return self._by_name(source, path)
        if ON_DISK.match(path):
            may_be_rooted = path.startswith("/") and link.syntax != "org"
            rooted = self._from_top(path.lstrip("/"), "rooted") if may_be_rooted else None
            return rooted or self._absolute(path)
        if link.syntax == "obsidian":
            return self._by_name("", path)
        found = self._from_top(posixpath.join(parent(source), path), "relative")
        if found or is_dotted or link.syntax == "org":
            return found
        if link.syntax == "mention":
            return self._from_top(path, "rooted")
        return self._by_name(source, path)

    def _queried(self, path: str) -> Target | None:
        """As in Dataview, a folder comes before the note of its name."""
        if ".." in path.split("/") or ":" in path:
            return None
        return self._from_top(f"{path.strip('/')}/", "rooted")

    def _is_this_vault(self, name: str) -> bool:
        return folded(name) in ("", folded(base(self.root))) or VAULT_ID.fullmatch(name) is not None

    def _absolute(self, address: str) -> Target | None:
        """None for a file outside the folder, since no move can break a link to it."""
        _, location = split_scheme(address)
        path = path_inside(self.root, posixpath.normpath(expanded(location)))
        return self._from_top(path, "absolute") if path else None

    def _from_top(self, path: str, route: Route) -> Target | None:
        plain = posixpath.normpath(path)
        if listed := self._listed_target(plain, route):
            if path.endswith("/") and folded(listed.path) != folded(plain):
                return self._unlisted_target(plain, route) or listed  # the folder, and not the note beside it
            return listed
        location = posixpath.normpath(f"{self.root}/{path}")
        path = path_inside(self.root, location) or posixpath.relpath(f"/{location}", f"/{self.root}")
        if listed := self._listed_target(path, route):
            return listed
        return self._unlisted_target(path, route)

    def _unlisted_target(self, path: str, route: Route) -> Target | None:
        found = self.unlisted(path)
        return None if found is None else Target(found, route)

    def _listed_target(self, path: str, route: Route) -> Target | None:
        for wanted in (path, f"{path}.md"):
            found = self._listed(wanted)
            if wanted in found:
                return Target(wanted, route)
            if found:
                return Target(found[0], route, tied=len(found) > 1)
        return None

    def _listed(self, path: str) -> list[str]:
        return self._named.get(name_key(path), {}).get(folded(path), [])

    def _by_name(self, source: str, name: str) -> Target | None:
        """Obsidian's order: the exact path from the top, then a path that ends so, near the note and short."""
        for wanted in (name, f"{name}.md"):
            namesakes = self._named.get(name_key(wanted), {})
            path_key = folded(wanted)
            if exact := namesakes.get(path_key):
                return Target(exact[0], "named", tied=len(exact) > 1)
            ending = f"/{path_key}"
            found = sorted(path for key, paths in namesakes.items() if key.endswith(ending) for path in paths)
            if len(found) == 1:
                return Target(found[0], "named")
            if found:
                # To Obsidian, `Workshop/` is as near to a note in `Work/` as `Work/` is. To other apps it is not.
                nearest = _nearest(found, parent(source))
                is_disputed = nearest != _nearest(found, f"{parent(source)}/")
                return Target(nearest[0], "named", tied=len(nearest) > 1 or is_disputed)
        return None


class FutureLayout(Layout):
    """A layout after some moves. It costs as much as the moves, however large the folder."""

    def __init__(
        self, now: Layout, relocation: Relocation, files: Iterable[str], new_folders: Iterable[str] = ()
    ) -> None:
        """`files` are all that move, those inside moved folders too."""
        super().__init__(now._sandbox)
        self.root = now.root
        self._now = now
        self._forth = relocation
        self._back = relocation.reversed()
        self._new_folders = set(new_folders)
        moves = {path: relocation(path) for path in files}
        touched = {name_key(path) for move in moves.items() for path in move}
        self._named = ChainMap({key: dict(now._named.get(key, {})) for key in touched}, now._named)
        for source in moves:
            self.remove(source)
        for target in moves.values():
            self.add(target)

    def unlisted(self, path: str) -> str | None:
        if path in self._new_folders:
            return path
        spelled = self._as_moved(path)
        origin = self._now.unlisted(self._back(spelled))
        if origin is None:
            return None
        found = self._forth(origin)
        is_respelled_by_a_move = origin == path and found != path
        return found if folded(found) == folded(path) and not is_respelled_by_a_move else None

    def _as_moved(self, path: str) -> str:
        """Obsidian composes accents that the disk may keep apart."""
        for step in reversed(lineage(path)):
            if target := self._composed_targets.get(composed(step)):
                return target + path.removeprefix(step)
        return path

    @cached_property
    def _composed_targets(self) -> dict[str, str]:
        return {composed(target): target for target in self._back.moves}


def _nearest(paths: list[str], prefix: str) -> list[str]:
    """The shortest of the paths with this prefix, or of all if none has it."""
    near = [path for path in paths if folded(path).startswith(folded(prefix))] or paths
    shortest = min(map(len, near))
    return [path for path in near if len(path) == shortest]
