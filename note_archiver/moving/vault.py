"""Every file in the folder and the links in it. Looking again reads only what changed."""

import os
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from pathlib import Path

from note_archiver.events import Report, silent
from note_archiver.index.staleness import maybe_changed
from note_archiver.index.store import Store
from note_archiver.moving.changes import Changes, Move
from note_archiver.moving.file_links import Mentions, symlink_mentions
from note_archiver.moving.link_index import MISREAD, LinkIndex
from note_archiver.moving.source import EncodedText
from note_archiver.notes.layout import Layout
from note_archiver.notes.links import LINKING_SUFFIXES, Link, name_key
from note_archiver.notes.names import parent, stem, suffix
from note_archiver.notes.note import is_document
from note_archiver.notes.sandbox import Sandbox
from note_archiver.notes.scan import Listing, Version, scan
from note_archiver.notes.surroundings import unseen_linkers
from note_archiver.reasons import Reason
from note_archiver.reasons.files import Unread
from note_archiver.settings import Settings

__all__ = ["MISREAD", "Vault"]


class Vault:
    def __init__(self, sandbox: Sandbox, settings: Callable[[], Settings], state: Path) -> None:
        """`settings` are asked for at each use, since they may change while a watcher runs."""
        self.sandbox = sandbox
        self._settings = settings
        self.listing = Listing()
        self.layout = Layout(self.sandbox)
        self._store = Store(sandbox, state)
        self._index = LinkIndex(sandbox, self._store, lambda: self.settings.candidate_encodings)
        self.pages = self._index.pages
        self._symlinks: dict[str, Mentions] = {}
        self._users: dict[str, dict[str, set[str]]] = {}

    @property
    def settings(self) -> Settings:
        return self._settings()

    def refresh(self, report: Report = silent, listing: Listing | None = None) -> None:
        """Catch up with the disk, or with a listing just made."""
        new = listing or scan(self.sandbox, report)
        old_versions = self.listing.files | self.listing.conflict_copies
        versions = new.files | new.conflict_copies
        gone = (old_versions.keys() - versions.keys()) | (self.listing.unopened.keys() - new.unopened.keys())
        changed = [*maybe_changed(self.listing, new), *(self._index.unreadable.keys() & versions.keys())]
        self._index.update(new, dict.fromkeys(changed), gone, report)
        self._users.clear()
        for path in gone:
            self.layout.remove(path)
        for path in changed:
            self.layout.add(path)
        self._symlinks = {}
        for path in new.unopened.keys() - new.folders:
            self.layout.add(path)
            if new.unopened[path].cause is Unread.SYMLINK and (mentions := symlink_mentions(self.sandbox, path)):
                self._symlinks[path] = mentions
        self.layout.set_folders(new.folders)
        self.listing = new

    def follow(self, changes: Changes) -> None:
        """Take in changes of our own without listing the folder again."""
        moves_a_folder = any(move.source in self.listing.folders for move in changes.moves)
        edits_a_copy = any(edit.path in self.listing.conflict_copies for edit in changes.edits)
        if moves_a_folder or edits_a_copy:
            self.refresh()
            return
        self.listing.folders = self.listing.folders.union(changes.new_folders).difference(changes.removed_folders)
        self.layout.set_folders(self.listing.folders)
        self._users.clear()
        for move in changes.moves:
            self._index.forget(move.source)
            self.layout.remove(move.source)
            del self.listing.files[move.source]
        edited = self.pages.keys() & {edit.path for edit in changes.edits}  # not Obsidian's settings
        for path in {move.target for move in changes.moves} | edited:
            with suppress(OSError):
                self.listing.files[path] = Version.of(os.lstat(self.sandbox.locate(path)))
                self.layout.add(path)
                self._index.learn(path)

    def version(self, path: str) -> Version | None:
        return self.listing.files.get(path) or self.listing.conflict_copies.get(path)

    def source(self, path: str) -> EncodedText:
        return EncodedText(self.sandbox.read(path), self.pages[path].codec)

    def text(self, path: str) -> str:
        """Of any note. That of a document is in the index, if it was planned."""
        from note_archiver.index.notes import IndexedReader

        return IndexedReader(self.sandbox, self._store, self.settings.candidate_encodings).text(path)

    def linking_to(self, keys: Iterable[str]) -> set[str]:
        return self._index.linking_to(keys)

    def mentions(self, keys: Collection[str]) -> dict[str, Mentions]:
        """By file, the links that cannot be rewritten: at least of each file that has, or mentions, such a name."""
        found = {path: self._index.mentions_in(path) for path in sorted(self._index.mentioning(keys))}
        return self._symlinks | {path: mentions for path, mentions in found.items() if mentions}

    def unopenable_pages(self) -> dict[str, Reason]:
        """Files that could not be opened just now, though the index knows all the names that they link to."""
        unreadable = self._index.unreadable
        with_mentions = self._index.mentioning(map(name_key, unreadable)) if unreadable else set()
        return {path: why for path, why in unreadable.items() if path in self.pages and path not in with_mentions}

    def users_of(self, path: str) -> set[str]:
        """The files with a link that leads to this one."""
        key = name_key(path)
        if key not in self._users:
            self._users[key] = defaultdict(set)
            for source in self.linking_to([key]):
                links = [link for link in self.pages[source].links if link.key == key]
                for target in self._targets(source, links):
                    self._users[key][target].add(source)
        users = self._users[key][path]
        if not users:
            return users
        # A picture that something else names had better stay than hold its note back. A note's sidecar goes along.
        names = {(parent(user), stem(user)) for user in users}
        return users | {other for other in self._mentioning(path) if (parent(other), stem(other)) not in names}

    def is_linked(self, folder: str) -> bool:
        sources = self.linking_to([name_key(folder), ".", ".."])
        if any(folder in self._targets(source, self.pages[source].links) for source in sources):
            return True
        return bool(self._mentioning(folder))

    def _mentioning(self, path: str) -> set[str]:
        key = name_key(path)
        return {
            source
            for source, mentions in self.mentions({key}).items()
            if key in mentions.by_key and path in self._targets(source, mentions.by_key[key])
        }

    def _targets(self, source: str, links: Iterable[Link]) -> set[str]:
        targets = (self.layout.resolve(source, link) for link in links)
        return {target.path for target in targets if target}

    def linked_documents(self, paths: Iterable[str]) -> set[str]:
        return {path for path in paths if is_document(path) and self.users_of(path) - {path}}

    def files_in(self, paths: Iterable[str]) -> list[str]:
        """These files, and the files inside these folders."""
        given = list(paths)
        folders = tuple(f"{path}/" for path in given if path in self.listing.folders)
        files = [path for path in given if path not in self.listing.folders]
        if folders:
            everything = (*self.listing.files, *self.listing.conflict_copies, *self.listing.unopened)
            files += [path for path in everything if path.startswith(folders)]
        return files

    def unknown(self, moves: Iterable[Move]) -> dict[str, Reason]:
        """What may hold links that we cannot see, and why."""
        unopened = {
            path: reason
            for path, reason in self.listing.unopened.items()
            if reason.cause is not Unread.SYMLINK and (path in self.listing.folders or suffix(path) in LINKING_SUFFIXES)
        }
        moving = [path for move in moves for path in (move.source, move.target)]
        return unopened | unseen_linkers(self.sandbox, self.listing, moving) | self._index.unreadable
