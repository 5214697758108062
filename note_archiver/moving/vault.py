"""Every file in the folder and the links in it. Looking again reads only what changed."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import NamedTuple

from note_archiver.errors import Unreadable
from note_archiver.events import Report, counted, silent
from note_archiver.moving.changes import Changes, Move
from note_archiver.moving.source import Source
from note_archiver.notes.layout import Layout
from note_archiver.notes.links import LINKING_SUFFIXES, Link, find_links, name_key
from note_archiver.notes.names import PLAN_NAME, PLAN_STAMP, base, folded, suffix
from note_archiver.notes.note import digest_of, is_document
from note_archiver.notes.sandbox import Sandbox
from note_archiver.notes.scan import Listing, Version, scan
from note_archiver.notes.surroundings import unseen_linkers
from note_archiver.reasons import Reason
from note_archiver.reasons.files import Unread
from note_archiver.reasons.stages import Stage
from note_archiver.settings import Settings

MISREAD = "misread"  # the key of links whose spelling is in doubt


class Page(NamedTuple):
    links: list[Link]
    digest: str
    codec: str

    @property
    def is_unicode(self) -> bool:
        return self.codec.startswith("utf")


class Vault:
    def __init__(self, sandbox: Sandbox, settings: Callable[[], Settings]) -> None:
        """`settings` are asked for at each use, since they may change while a watcher runs."""
        self.sandbox = sandbox
        self._settings = settings
        self.listing = Listing()
        self.layout = Layout(self.sandbox)
        self.pages: dict[str, Page] = {}
        self._unreadable: dict[str, Reason] = {}
        self._users: dict[str, dict[str, set[str]]] = {}
        self._linking: dict[str, set[str]] = defaultdict(set)  # name key: the files with such a link

    @property
    def settings(self) -> Settings:
        return self._settings()

    def refresh(self, report: Report = silent, listing: Listing | None = None) -> None:
        """Catch up with the disk, or with a listing just made."""
        old, new = self.listing, listing or scan(self.sandbox, report)
        changed = [
            path for path, version in new.files.items() if old.files.get(path) != version or path in self._unreadable
        ]
        for path in (old.files.keys() - new.files.keys()) | (old.unopened.keys() - new.unopened.keys()):
            self._forget(path)
            self.layout.remove(path)
        for path in new.unopened.keys() - new.folders:
            self.layout.add(path)
        for path in counted(changed, Stage.FINDING_LINKS(), report):
            self._learn(path)
        self.listing = new

    def follow(self, changes: Changes) -> None:
        """Take in changes of our own without listing the folder again."""
        if any(move.source in self.listing.folders for move in changes.moves):
            self.refresh()
            return
        self.listing.folders = self.listing.folders.union(changes.new_folders).difference(changes.removed_folders)
        for move in changes.moves:
            self._forget(move.source)
            self.layout.remove(move.source)
            del self.listing.files[move.source]
        for path in {move.target for move in changes.moves} | {edit.path for edit in changes.edits}:
            with suppress(OSError):
                self.listing.files[path] = Version.of(os.lstat(self.sandbox.locate(path)))
                self._learn(path)

    def source(self, path: str) -> Source:
        return Source(self.sandbox.read(path), self.pages[path].codec)

    def linking_to(self, keys: Iterable[str]) -> set[str]:
        return {path for key in keys for path in self._linking.get(key, ())}

    def users_of(self, path: str) -> set[str]:
        """The files with a link that leads to this one."""
        key = name_key(path)
        if key not in self._users:
            users = self._users[key] = defaultdict[str, set[str]](set)
            for source in self.linking_to([key]):
                for link in self.pages[source].links:
                    if link.key == key and (target := self.layout.resolve(source, link)):
                        users[target.path].add(source)
        return self._users[key][path]

    def linked_documents(self, paths: Iterable[str]) -> set[str]:
        return {path for path in paths if is_document(path) and self.users_of(path) - {path}}

    def files_in(self, paths: Iterable[str]) -> list[str]:
        """These files, and the files inside these folders."""
        given = list(paths)
        folders = tuple(f"{path}/" for path in given if path in self.listing.folders)
        inside = (
            [path for path in (*self.listing.files, *self.listing.unopened) if path.startswith(folders)]
            if folders
            else []
        )
        return [path for path in given if path not in self.listing.folders] + inside

    def unknown(self, moves: Iterable[Move]) -> dict[str, Reason]:
        """What may hold links that we cannot see, and why."""
        closed = {
            path: reason
            for path, reason in self.listing.unopened.items()
            if reason.cause is not Unread.SYMLINK and (path in self.listing.folders or suffix(path) in LINKING_SUFFIXES)
        }
        moving = [path for move in moves for path in (move.source, move.target)]
        return closed | unseen_linkers(self.sandbox, self.listing, moving) | self._unreadable

    def _learn(self, path: str) -> None:
        self._forget(path)
        self.layout.add(path)
        if suffix(path) not in LINKING_SUFFIXES or folded(base(path)) == folded(PLAN_NAME):
            return
        data = b"[["
        try:
            data = self.sandbox.read(path)
            source = Source.of(data, self.settings.candidate_encodings)
        except Unreadable as error:
            if b"[[" in data or b"](" in data:
                self._unreadable[path] = error.reason
            return
        links = [] if PLAN_STAMP.search(source.text[-200:]) else find_links(path, source.text)
        self.pages[path] = Page(links, digest_of(source.text), source.codec)
        for key in self._keys(self.pages[path]):
            self._linking[key].add(path)

    def _forget(self, path: str) -> None:
        self._users.clear()
        self._unreadable.pop(path, None)
        for key in self._keys(self.pages.pop(path)) if path in self.pages else ():
            self._linking[key].discard(path)

    @staticmethod
    def _keys(page: Page) -> set[str]:
        in_doubt = not page.is_unicode and not all(link.written.isascii() for link in page.links)
        return {link.key for link in page.links} | ({MISREAD} if in_doubt else set())
