"""What has been worked out from each file of a folder, kept for as long as the file's content lasts.

    LENGTHS = Kind("lengths", version="1")

    store = Store(sandbox, state)
    store.refresh(listing, patterns.ignores)
    lengths = store.fill(LENGTHS, paths, lambda path, data: str(len(data)).encode())  # by path

`fill` is made of `load`, `read` and `put`. Use those, and `missing`, to work in batches.
Rows are found by content, so a note that moves keeps them. Put in nothing that has not been masked.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path
from sqlite3 import Connection

from note_archiver.errors import Unreadable
from note_archiver.index import tables
from note_archiver.index.database import Database
from note_archiver.index.tables import File, Kind, RowKey
from note_archiver.notes.names import base, suffix
from note_archiver.notes.sandbox import Sandbox
from note_archiver.notes.scan import Listing, Version
from note_archiver.reasons import Reason

__all__ = ["Kind", "Store"]

# A file that is written twice within one tick of its clock keeps its dates. FAT's tick is the longest, at two seconds.
RACY_NS = 2_100_000_000
BATCH = 1000  # rows to a transaction


class Store:
    def __init__(self, sandbox: Sandbox, state: Path) -> None:
        self.unreadable: dict[str, Reason] = {}  # what `fill` had to leave out since the last refresh
        self._sandbox = sandbox
        self._database = Database(state.name)
        self._listing = Listing()
        self._ignores: Callable[[str], bool] | None = None
        self._files: dict[str, File] = {}  # those whose present content is known

    def refresh(self, listing: Listing, ignores: Callable[[str], bool] | None = None) -> None:
        """Drop the rows of what was changed, deleted or is now ignored. The listing must be of the whole folder.

        Without `ignores`, what was ignored before still is.
        """
        self._listing = listing
        self._ignores = ignores or self._ignores
        self.unreadable = {}
        outdated = self._database.run(tables.read_files)
        files = {}
        changed = {}
        unknown = []
        for path, version in (listing.files | listing.conflict_copies).items():
            key = _digest(path)
            file = outdated.get(key)
            if file is None or file.version != self._stamp(path, version):
                unknown.append((path, version.size))
                continue
            del outdated[key]
            if ignores and ignores(path) != file.ignored:
                file = changed[key] = file._replace(ignored=not file.ignored)
            files[path] = file

        # Only a file of the same size can have the content of an outdated one.
        sizes = {file.size for file in outdated.values()}
        for path, size in unknown:
            if size in sizes:
                with suppress(Unreadable):
                    files[path] = changed[_digest(path)] = self._describe(path, self._sandbox.read(path))
        self._files = files
        gone = outdated.keys() - changed.keys()
        if changed or gone:
            self._database.run(lambda database: tables.write_files(database, changed, gone), writes=True)

    def content(self, path: str) -> bytes | None:
        """A digest that changes when the file's rows do. None for a file that has yet to be read."""
        file = self._files.get(path)
        return file.content if file else None

    def missing(self, kind: Kind, paths: Iterable[str]) -> list[str]:
        """Those that lack a current row."""
        present = self._database.run(lambda database: tables.read_keys(database, kind))
        files = self._files
        return [path for path in paths if path not in files or kind.key(files[path]) not in present]

    def load(self, kind: Kind, paths: Iterable[str]) -> dict[str, bytes]:
        """The current rows of those that have one."""
        keys = self._keys(kind, paths)
        rows = self._database.run(lambda database: tables.read_rows(database, kind, keys.values()))
        return {path: rows[key] for path, key in keys.items() if key in rows}

    def read(self, path: str) -> bytes:
        """The file's bytes. What is `put` for this path afterwards is taken to come from them."""
        data = self._sandbox.read(path)
        self._files[path] = self._describe(path, data)
        return data

    def put(self, kind: Kind, values: Mapping[str, bytes]) -> None:
        """Each must come from `read`, or from a current row of another kind."""
        keys = self._keys(kind, values)
        files = {_digest(path): self._files[path] for path in keys}

        def write(database: Connection) -> None:
            tables.write_rows(database, kind, {key: values[path] for path, key in keys.items()})
            tables.write_files(database, files)

        if keys:
            self._database.run(write, writes=True)

    def fill(
        self,
        kind: Kind,
        paths: Collection[str],
        study: Callable[[str, bytes], bytes],
        progress: Callable[[list[str]], Iterable[str]] = iter,
    ) -> dict[str, bytes]:
        """A row for each readable path, with `study(path, data)` making those that are missing."""
        rows = self.load(kind, paths)
        made: dict[str, bytes] = {}
        try:
            for path in progress([path for path in paths if path not in rows]):
                try:
                    rows[path] = made[path] = study(path, self.read(path))
                except Unreadable as error:
                    self.unreadable[path] = error.reason
                if len(made) >= BATCH:
                    self.put(kind, made)
                    made = {}
        finally:  # a cancelled run keeps what it has made
            self.put(kind, made)
        return {path: rows[path] for path in paths if path in rows}

    def recall(self, name: str) -> bytes | None:
        """Something of the whole folder. Its owner must check that it is current, and keep notes' text out of it."""
        return self._database.run(lambda database: tables.read_summary(database, name))

    def remember(self, name: str, value: bytes) -> None:
        self._database.run(lambda database: tables.write_summary(database, name, value), writes=True)

    def _keys(self, kind: Kind, paths: Iterable[str]) -> dict[str, RowKey]:
        files = self._files
        return {path: kind.key(files[path]) for path in paths if path in files}

    def _describe(self, path: str, data: bytes) -> File:
        from note_archiver.notes.secrets import is_all_secret

        how_it_is_read = _digest(f"{suffix(path)} {is_all_secret(path)}")
        return File(
            version=self._trusted_stamp(path),
            size=len(data),
            content=blake2b(data, digest_size=16, salt=how_it_is_read).digest(),
            name=_digest(base(path)),
            ignored=bool(self._ignores and self._ignores(path)),
        )

    def _trusted_stamp(self, path: str) -> str:
        """As in git, a file that was fresh when it was listed is read again next time."""
        listing = self._listing
        version = listing.files.get(path) or listing.conflict_copies.get(path)
        if version is None:
            return ""
        last_touched = max(version.modified_ns, listing.changed_ns.get(path, 0))
        return self._stamp(path, version) if last_touched < listing.started_ns - RACY_NS else ""

    def _stamp(self, path: str, version: Version) -> str:
        return f"{version.size} {version.modified_ns} {version.inode} {self._listing.changed_ns.get(path)}"


def _digest(text: str) -> bytes:
    return blake2b(text.encode("utf-8", "surrogatepass"), digest_size=16).digest()
