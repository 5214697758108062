"""Keeping every link on its target while files move."""

import os
import re
import stat
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace

from note_archiver.errors import Unreadable
from note_archiver.moving.hidden_links import links_in_hidden_notes
from note_archiver.moving.source import CannotRelink, EncodedText
from note_archiver.moving.spelling import paths_to, spelled
from note_archiver.moving.vault import MISREAD, Vault
from note_archiver.notes.layout import Layout, Target
from note_archiver.notes.links import Link, find_links, name_key
from note_archiver.notes.outline import read_properties, split_front_matter
from note_archiver.notes.scan import Version
from note_archiver.reasons.links import Unlinkable

NOT_ASCII = r"[^\x00-\x7f]"
ENOUGH_TO_DETECT = 20


@dataclass(frozen=True)
class FilePaths:
    """One file: where it is on disk, where its links were written from, and where it ends up."""

    actual: str
    old: str
    new: str


@dataclass
class Relinker:
    vault: Vault
    old: Layout
    new: Layout
    destination: Callable[[str], str]  # from a path in the old layout to its place in the new
    keys: set[str]  # the name keys of all that moves, before and after
    # Each is a file and a link's target. Links in `leave` are not touched. `spared` collects those that were
    # dangling or doubtful and will lead somewhere, which is no reason to edit them, now or in an undo.
    leave: Collection[tuple[str, str]] = ()
    spared: list[tuple[str, str]] = field(default_factory=list)

    def concerned(self, moving: Collection[str]) -> list[str]:
        """The files whose links the moves could affect."""
        return sorted(self.vault.linking_to({*self.keys, MISREAD}) | (self.vault.pages.keys() & moving))

    def rewrite(self, file: FilePaths) -> tuple[EncodedText, EncodedText] | None:
        """The file before and after, or None if no link in it would break."""
        parsed = self.vault.pages[file.actual]
        checks_all = file.old != file.new or not parsed.is_unicode
        broken = {}
        for link in parsed.links:
            if not checks_all and link.key not in self.keys:
                continue
            if target := self._breaks(file, link, parsed.is_unicode):
                broken[link] = target
        if not broken:
            return None
        try:
            before = self._editable(file.actual)
            try:
                return before, self._patched(before, file, broken, ascii_only=False)
            except CannotRelink:
                return before, self._patched(before, file, broken, ascii_only=True)
        except CannotRelink as error:
            raise CannotRelink(error.reason, {link.key for link in broken}) from error

    def broken_mentions(self) -> dict[str, CannotRelink]:
        """The files that name what moves in a way that cannot be rewritten, and would lose it."""
        faults = {}
        for path, mentions in self.vault.mentions(self.keys).items():
            file = FilePaths(path, path, self.destination(path))
            keys = mentions.by_key.keys() & self.keys if file.old == file.new else mentions.by_key.keys()
            links = [link for key in sorted(keys) for link in mentions.by_key[key]]
            if fault := self._fault(file, links, mentions.cause):
                faults[path] = fault
        for path, links in links_in_hidden_notes(self.vault).items():
            if fault := self._fault(FilePaths(path, path, self.destination(path)), links, Unlinkable.HIDDEN):
                faults[path] = fault
        return faults

    def _fault(self, file: FilePaths, links: list[Link], cause: Unlinkable) -> CannotRelink | None:
        targets = (self._breaks(file, link, is_unicode=True) for link in links)
        lost = sorted(target.path for target in targets if target)
        return CannotRelink(cause(path=lost[0]), set(map(name_key, lost))) if lost else None

    def same_targets(self, file: FilePaths, old_links: list[Link], new_links: list[Link]) -> bool:
        if len(old_links) != len(new_links):
            return False
        for old, new in zip(old_links, new_links, strict=True):
            was = self.old.resolve(file.old, old)
            if was is None or (file.old, old.target) in self.leave:
                continue
            now = self.new.resolve(file.new, new)
            if now is None or now.path != self.destination(was.path):
                return False
        return True

    def _breaks(self, file: FilePaths, link: Link, is_unicode: bool) -> Target | None:
        """What the link points at, if left as it is it would no longer."""
        if (file.old, link.target) in self.leave:
            return None
        was = self.old.resolve(file.old, link)
        now = self.new.resolve(file.new, link)
        if was is None and not is_unicode and not link.target.isascii():
            self._refuse_if_misread(file, link)
        if was and not self._holds(was, now):
            return was
        if now and (was is None or was.route != now.route or was.tied != now.tied):
            self.spared.append((file.new, link.target))
        return None

    def _holds(self, was: Target, now: Target | None) -> bool:
        if now is None or now.path != self.destination(was.path):
            return False
        if now.tied and not was.tied:
            return False
        only_some_apps_find_it = now.route in ("named", "rooted") and was.route != now.route
        return not only_some_apps_find_it

    def _refuse_if_misread(self, file: FilePaths, link: Link) -> None:
        """A few legacy characters can be misread, and then a good link looks dangling."""
        ascii_parts = re.split(f"{NOT_ASCII}+", link.key)
        shape = re.compile(f"{NOT_ASCII}+".join(map(re.escape, ascii_parts)))
        suspects = set(filter(shape.fullmatch, self.keys))
        if file.old != file.new:
            suspects.add(link.key)
        if suspects and len(re.findall(NOT_ASCII, self.vault.source(file.actual).text)) < ENOUGH_TO_DETECT:
            raise CannotRelink(Unlinkable.ENCODING_IN_DOUBT(), suspects)

    def _editable(self, path: str) -> EncodedText:
        try:
            source = self.vault.source(path)
            location = self.vault.sandbox.locate(path)
            info = os.stat(location)
        except (Unreadable, OSError) as error:
            raise CannotRelink(Unlinkable.CHANGED()) from error
        if Version.of(info) != self.vault.version(path):
            raise CannotRelink(Unlinkable.CHANGED())
        if not (info.st_mode & stat.S_IWUSR and os.access(location, os.W_OK)):
            raise CannotRelink(Unlinkable.READ_ONLY())
        return source

    def _patched(
        self, before: EncodedText, file: FilePaths, broken: dict[Link, Target], ascii_only: bool
    ) -> EncodedText:
        patches = [
            (link.start, link.end, spelled(link, self._path(file, link, was), ascii_only=ascii_only))
            for link, was in broken.items()
        ]
        after = before.patched(patches, self.vault.settings.candidate_encodings)
        old_links = self.vault.pages[file.actual].links
        if not self.same_targets(file, old_links, find_links(file.actual, after.text)):
            raise CannotRelink(Unlinkable.UNSPELLABLE())
        old_front, _ = split_front_matter(before.text)
        new_front, _ = split_front_matter(after.text)
        if old_front != new_front and read_properties(old_front).keys() != read_properties(new_front).keys():
            raise CannotRelink(Unlinkable.BREAKS_FRONT_MATTER())
        return after

    def _path(self, file: FilePaths, link: Link, was: Target) -> str:
        for path in paths_to(self.destination(was.path), file.new, link, was.route, self.new):
            if set(path).intersection(link.forbidden).difference(link.written):
                raise CannotRelink(Unlinkable.UNSPELLABLE())
            if self._holds(was._replace(tied=False), self.new.resolve(file.new, replace(link, target=path))):
                return path
        raise CannotRelink(Unlinkable.NO_PATH())
