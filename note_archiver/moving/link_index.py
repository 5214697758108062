"""Which files link to which names.

The index holds only hashes of those names, since a link may hold a secret. So it tells which files are worth opening,
and the links that are checked and rewritten always come from the files themselves.
"""

import zlib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property

from note_archiver.errors import Unreadable
from note_archiver.events import Report, counted
from note_archiver.index.staleness import code_version
from note_archiver.index.store import Kind, Store
from note_archiver.moving.file_links import FileLinks, Mentions, read_links
from note_archiver.notes.links import FINDERS, Link, name_key
from note_archiver.notes.names import PLAN_NAME, base, folded, suffix
from note_archiver.notes.sandbox import MAX_FILE_BYTES, Sandbox
from note_archiver.notes.scan import Listing
from note_archiver.notes.syntax.document_links import DOCUMENT_FINDERS
from note_archiver.reasons import Reason
from note_archiver.reasons.stages import Stage

MISREAD = "misread"  # the key of links whose spelling is in doubt
MAX_INDEXED_PDF_BYTES = 2**20  # a larger one is not opened for its links

Parsed = tuple[FileLinks | None, Mentions | None]


class Page:
    """A text file that can hold links. It is opened when they are first asked for."""

    def __init__(self, path: str, digest: str, codec: str, parse: Callable[[str], Parsed]) -> None:
        self.digest = digest
        self.codec = codec
        self._path = path
        self._parse = parse

    @property
    def is_unicode(self) -> bool:
        return self.codec.startswith("utf")

    @cached_property
    def links(self) -> list[Link]:
        parsed, _ = self._parse(self._path)
        return parsed.links if parsed else []


class LinkIndex:
    def __init__(self, sandbox: Sandbox, store: Store, encodings: Callable[[], Sequence[str]]) -> None:
        self.pages: dict[str, Page] = {}
        self.unreadable: dict[str, Reason] = {}
        self._sandbox = sandbox
        self._store = store
        self._encodings = encodings
        self._hashes: dict[str, list[str]] = {}  # of what each file links to
        self._linking: dict[str, set[str]] = defaultdict(set)  # by hash, the files with such a link
        self._mentioned: dict[str, set[str]] = {}  # the hashes of what each file mentions, and of its own name
        self._parsed: dict[str, Parsed] = {}

    def update(self, listing: Listing, changed: Iterable[str], gone: Collection[str], report: Report) -> None:
        paths = list(filter(_may_link, changed))
        for path in (*gone, *paths):
            self.forget(path)
        if not paths and not gone:
            return
        versions = listing.files | listing.conflict_copies
        indexed = [path for path in paths if _is_worth_indexing(path, versions[path].size)]
        kind = Kind("links", f"{code_version()} {self._encodings()}", named=True, of_ignored=True)
        self._store.refresh(listing)
        rows = self._store.fill(kind, indexed, self._row, lambda new: counted(new, Stage.FINDING_LINKS(), report))
        for path in paths:
            if path in rows:
                self._take(path, rows[path])
            else:
                self.learn(path)

    def learn(self, path: str) -> None:
        """From the file itself."""
        self.forget(path)
        self._take(path, _packed(*self._parse(path)))

    def forget(self, path: str) -> None:
        self.pages.pop(path, None)
        self._mentioned.pop(path, None)
        self.unreadable.pop(path, None)
        self._parsed.pop(path, None)
        for hashed in self._hashes.pop(path, ()):
            self._linking[hashed].discard(path)

    def linking_to(self, keys: Iterable[str]) -> set[str]:
        """And, rarely, a file with a link whose hash is the same."""
        return {path for key in keys for path in self._linking.get(_hashed(key), ())}

    def mentioning(self, keys: Iterable[str]) -> set[str]:
        """The files with mentions that name one of these, or that are named so themselves."""
        wanted = set(map(_hashed, keys))
        return {path for path, hashes in self._mentioned.items() if not hashes.isdisjoint(wanted)}

    def mentions_in(self, path: str) -> Mentions | None:
        return self._parse(path)[1]

    def _row(self, path: str, data: bytes) -> bytes:
        self._parsed[path] = read_links(self._sandbox, path, self._encodings(), data)
        return _packed(*self._parsed[path])

    def _take(self, path: str, row: bytes) -> None:
        digest, codec, links, mentions = row.decode().split("|")
        if codec:
            self.pages[path] = Page(path, digest, codec, self._parse)
        if mentions:
            self._mentioned[path] = {*mentions.split(), _hashed(name_key(path))}
        if links:
            self._hashes[path] = links.split()
            for hashed in self._hashes[path]:
                self._linking[hashed].add(path)

    def _parse(self, path: str) -> Parsed:
        if path not in self._parsed:
            try:
                self._parsed[path] = read_links(self._sandbox, path, self._encodings())
            except Unreadable as error:
                self.unreadable[path] = error.reason
                return None, None
        return self._parsed[path]


def _may_link(path: str) -> bool:
    kind = suffix(path)
    return (kind in FINDERS or kind in DOCUMENT_FINDERS) and folded(base(path)) != folded(PLAN_NAME)


def _is_worth_indexing(path: str, size: int) -> bool:
    return size <= MAX_INDEXED_PDF_BYTES or (size <= MAX_FILE_BYTES and suffix(path) != ".pdf")


def _packed(parsed: FileLinks | None, mentions: Mentions | None) -> bytes:
    mentioned = _all_hashed(mentions.by_key) if mentions else ""
    if parsed is None:
        return f"|||{mentioned}".encode()
    keys = {link.key for link in parsed.links}
    if not parsed.is_unicode and not all(link.written.isascii() for link in parsed.links):
        keys.add(MISREAD)
    return f"{parsed.digest}|{parsed.codec}|{_all_hashed(keys)}|{mentioned}".encode()


def _all_hashed(keys: Iterable[str]) -> str:
    return " ".join(sorted(map(_hashed, keys)))


def _hashed(key: str) -> str:
    return f"{zlib.crc32(key.encode('utf-8', 'surrogatepass')):x}"
