"""Reading the links out of one file, of whatever kind and size."""

import io
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from note_archiver.errors import OutsideFolder, Unreadable
from note_archiver.moving.source import EncodedText
from note_archiver.notes.links import FINDERS, LINKING_SUFFIXES, Link, find_in_fragment, find_references
from note_archiver.notes.names import PLAN_NAME, PLAN_STAMP, base, folded, suffix
from note_archiver.notes.note import digest_of
from note_archiver.notes.sandbox import Sandbox
from note_archiver.notes.syntax.document_links import DOCUMENT_FINDERS
from note_archiver.notes.syntax.link import MAX_PATH
from note_archiver.reasons.files import Unread
from note_archiver.reasons.links import Unlinkable

CHUNK = 2**20  # how much of a very large file is looked at at once
MAX_PDF_BYTES = 2**20  # a larger one is a book or a scan, and a library of them would be slow to read
PLAN_AS_JSON = re.compile(r'"model": ?(?:null|"[^"]*"),\s*"usage":')  # what `plan --json` prints names every note


class FileLinks(NamedTuple):
    links: list[Link]
    digest: str
    codec: str

    @property
    def is_unicode(self) -> bool:
        return self.codec.startswith("utf")


class Mentions(NamedTuple):
    """Links that cannot be rewritten, and why not."""

    by_key: dict[str, list[Link]]
    cause: Unlinkable


def read_links(
    sandbox: Sandbox, path: str, encodings: Sequence[str], data: bytes | None = None
) -> tuple[FileLinks | None, Mentions | None]:
    """Raises `Unreadable` if the file may have links that cannot be seen."""
    kind = suffix(path)
    if kind in DOCUMENT_FINDERS:
        return None, _in_document(sandbox, path)
    if kind not in FINDERS or folded(base(path)) == folded(PLAN_NAME):
        return None, None
    try:
        data = sandbox.read(path) if data is None else data
    except Unreadable as error:
        if error.reason.cause is Unread.TOO_LARGE:
            return None, _in_large_file(sandbox, path, encodings)
        if kind in LINKING_SUFFIXES:
            raise
        return None, None
    try:
        source = EncodedText.of(data, encodings)
    except Unreadable:
        if kind in LINKING_SUFFIXES and (b"[[" in data or b"](" in data):
            raise
        return None, None
    digest = digest_of(source.text)
    if PLAN_STAMP.search(source.text[-200:]) or PLAN_AS_JSON.search(source.text[:200]):
        return FileLinks([], digest, source.codec), None
    links, mentions = find_references(path, source.text)
    return FileLinks(links, digest, source.codec), _distinct(mentions, Unlinkable.UNKNOWN_FORM)


def symlink_mentions(sandbox: Sandbox, path: str) -> Mentions | None:
    try:
        written = os.readlink(sandbox.root / path)
    except (OSError, ValueError):
        return None
    target = written.removeprefix("\\\\?\\").replace(os.sep, "/")  # Windows may give the long form
    start = "file:" if os.path.isabs(target) else "./"  # so that it is read in no other way
    return _distinct([Link("mention", 0, 0, written, start + target)], Unlinkable.SYMLINK)


def _distinct(links: Iterable[Link], cause: Unlinkable) -> Mentions | None:
    by_key: dict[str, list[Link]] = {}
    for link in {(link.syntax, link.target): link for link in links}.values():
        by_key.setdefault(link.key, []).append(link)
    return Mentions(by_key, cause) if by_key else None


def _in_document(sandbox: Sandbox, path: str) -> Mentions | None:
    try:
        if suffix(path) == ".pdf" and os.path.getsize(sandbox.root / path) > MAX_PDF_BYTES:
            return None
        data = sandbox.read(path)
    except (Unreadable, OSError):
        return None
    return _distinct(DOCUMENT_FINDERS[suffix(path)](data), Unlinkable.DOCUMENT)


def _in_large_file(sandbox: Sandbox, path: str, encodings: Sequence[str]) -> Mentions | None:
    try:
        with open(sandbox.locate(path), "rb") as file:
            links = (link for chunk in _chunks(file, encodings) for link in find_in_fragment(path, chunk))
            return _distinct(links, Unlinkable.TOO_LARGE)
    except (OSError, OutsideFolder) as error:
        raise Unreadable(Unread.FAILED(error=str(error))) from error


def _chunks(file: io.BufferedReader, encodings: Sequence[str]) -> Iterator[str]:
    """The file's text in pieces that overlap, so that every link is whole in one of them."""
    codec = "utf-8"
    with suppress(Unreadable):
        codec = EncodedText.of(file.read(CHUNK), encodings).codec
    file.seek(0)
    overlap = ""
    with io.TextIOWrapper(file, codec, errors="replace") as reader:
        while chunk := reader.read(CHUNK):
            yield overlap + chunk
            overlap = chunk[-MAX_PATH:]
