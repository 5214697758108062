"""Which notes are loose, which are filed, and which folders can receive notes."""

import difflib
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from note_archiver.notes.archives import archive_folders
from note_archiver.notes.conventions import Conventions
from note_archiver.notes.git import KeptOutOfGit
from note_archiver.notes.ignoring import IgnorePatterns
from note_archiver.notes.names import PLAN_NAME, bare_name, base, folded, lineage, parent, suffix, typed_key
from note_archiver.notes.note import is_note
from note_archiver.notes.sandbox import ABSOLUTE, Sandbox
from note_archiver.notes.scan import Listing, why_unlisted
from note_archiver.notes.sites import find_sites
from note_archiver.notes.systems import may_hold_inbox
from note_archiver.notes.text import UNPRINTABLE
from note_archiver.reasons import Reason
from note_archiver.reasons.archiving import Export
from note_archiver.reasons.files import Misconfigured, Owned
from note_archiver.settings import Settings

INBOX_NAME = re.compile(
    r"inbox|in-box|unsorted|to ?sort|收件箱|收集箱|待整理|未分类|eingang|posteingang|受信箱|входящие"
)


@dataclass
class Survey:
    loose: list[str] = field(default_factory=list)
    filed: list[str] = field(default_factory=list)
    folders: list[str] = field(default_factory=list)  # those that can receive notes
    inboxes: list[str] = field(default_factory=list)
    staying: dict[str, Reason] = field(default_factory=dict)  # loose or unreadable files that stay, and why
    off_limits: set[str] = field(default_factory=set)  # folders that must not be filed into, by `folded`
    archives: set[str] = field(default_factory=set)  # archive and trash folders, and the folders in them
    remarks: list[Reason] = field(default_factory=list)

    def is_loose(self, path: str) -> bool:
        return not parent(path) or self.in_inbox(parent(path))

    def in_inbox(self, folder: str) -> bool:
        return any(f"{folder}/".startswith(f"{inbox}/") for inbox in self.inboxes)

    def is_archived(self, folder: str) -> bool:
        """Whether this is an archive or trash folder, or inside one. No note goes there by likeness."""
        return not set(map(folded, self.archives)).isdisjoint(lineage(folded(folder)))

    def may_receive(self, folder: str) -> bool:
        return self.off_limits.isdisjoint(lineage(folded(folder)))

    def set_aside(self, paths: Collection[str], why: Owned = Owned.ATTACHMENT) -> None:
        """Take out notes that turn out to belong where they are."""
        self.staying |= {path: why() for path in self.loose if path in paths}
        self.loose = [path for path in self.loose if path not in paths]
        self.filed = [path for path in self.filed if path not in paths]


class _Exclusions:
    """All that keeps a note or a folder out of sorting, and that can be told without reading a note."""

    def __init__(self, sandbox: Sandbox, settings: Settings, listing: Listing) -> None:
        self.patterns = IgnorePatterns(sandbox, settings, listing)
        self._unopened = listing.unopened
        self._conventions = Conventions(sandbox, listing, inboxes(settings, listing))
        self._kept_out_of_git = KeptOutOfGit(sandbox.root, listing.folders)
        sites = find_sites(sandbox.root, listing)
        self._in_site = {
            folder: Owned.SITE(app=sites[above].app)
            for folder in ("", *listing.folders)
            for above in ("", *lineage(folder))
            if above in sites
        }

    def excludes_folder(self, folder: str) -> bool:
        """With all that is in it."""
        return bool(
            folder in self._unopened
            or folder in self._in_site
            or not _fits_in_plan(f"{folder}/")
            or why_unlisted(folder)
            or _looks_like_inbox(folder)
            or self.patterns.ignores_folder(folder)
            or self._conventions.owner_of_folder(folder)
            or self._kept_out_of_git.covers(folder)
        )

    def holds_indexes(self, folder: str) -> bool:
        return self._conventions.holds_indexes(folder)

    def why_file_stays(self, path: str, *, in_inbox: bool) -> Reason | None:
        if not is_note(path):
            return Export.EVERNOTE() if suffix(path) == ".enex" else Owned.NOT_A_NOTE()
        if not _fits_in_plan(path):
            return Owned.UNPRINTABLE_NAME()
        if reason := self._in_site.get(parent(path)) or self._conventions.owner_of_note(path, in_inbox=in_inbox):
            return reason
        return Owned.KEPT_OUT_OF_GIT() if path in self._kept_out_of_git else None


def survey(sandbox: Sandbox, settings: Settings, listing: Listing) -> Survey:
    exclusions = _Exclusions(sandbox, settings, listing)
    found = Survey(inboxes=inboxes(settings, listing), remarks=list(_missing_inboxes(settings, listing)))
    _add_folders(found, listing, exclusions)
    _add_files(found, listing, exclusions)
    _remove_archives(found, listing)
    exports = [path for path, why in found.staying.items() if why.cause is Export.EVERNOTE]
    found.remarks += [Export.EVERNOTE_FOUND(path=path, what=Export.EVERNOTE()) for path in exports[:1]]
    found.folders = [folder for folder in found.folders if not exclusions.holds_indexes(folder)]
    return found


def inboxes(settings: Settings, listing: Listing) -> list[str]:
    if settings.inbox:
        named = set(map(typed_key, settings.inbox))
        return sorted(folder for folder in listing.folders if folded(folder) in named)
    return sorted(filter(_looks_like_inbox, listing.folders))


def _add_folders(found: Survey, listing: Listing, exclusions: _Exclusions) -> None:
    for folder in sorted(listing.folders):
        if found.in_inbox(folder) or exclusions.excludes_folder(folder):
            found.off_limits.add(folded(folder))
        elif found.may_receive(folder):
            found.folders.append(folder)
    # A new folder cannot take a file's name.
    found.off_limits |= {folded(path) for path in (*listing.unopened, *listing.files) if not parent(path)}


def _add_files(found: Survey, listing: Listing, exclusions: _Exclusions) -> None:
    receiving = set(found.folders)
    in_inbox = set(filter(found.in_inbox, listing.folders))
    for path in (*listing.files, *listing.unopened):
        folder = parent(path)
        if folded(base(path)) == folded(PLAN_NAME) or exclusions.patterns.ignores(path):
            continue
        if path in listing.unopened:
            if not exclusions.patterns.ignores_folder(path):
                found.staying[path] = listing.unopened[path]
        elif folder in receiving:
            if not exclusions.why_file_stays(path, in_inbox=False):
                found.filed.append(path)
        elif not folder or folder in in_inbox:
            if reason := exclusions.why_file_stays(path, in_inbox=bool(folder)):
                found.staying[path] = reason
            else:
                found.loose.append(path)


def _remove_archives(found: Survey, listing: Listing) -> None:
    found.archives = archive_folders(found.folders, found.filed)
    inside_inboxes = [folder for folder in listing.folders if found.in_inbox(parent(folder))]
    found.archives |= archive_folders(inside_inboxes, [*found.loose, *found.filed])
    found.off_limits |= set(map(folded, found.archives))
    found.folders = [folder for folder in found.folders if folder not in found.archives]
    archived = {path for path in (*found.loose, *found.filed) if parent(path) in found.archives}
    found.set_aside(archived, Owned.ARCHIVED)


def _missing_inboxes(settings: Settings, listing: Listing) -> Iterator[Reason]:
    folders = {folded(folder): folder for folder in listing.folders}
    for inbox in settings.inbox:
        key = typed_key(inbox)
        if key and key not in folders:
            if close := difflib.get_close_matches(key, folders, n=1):
                yield Misconfigured.INBOX_MISSPELT(inbox=inbox, folder=folders[close[0]])
            else:
                yield Misconfigured.INBOX_MISSING(inbox=inbox)


def _looks_like_inbox(folder: str) -> bool:
    return bool(INBOX_NAME.fullmatch(bare_name(folder))) and may_hold_inbox(parent(folder))


def _fits_in_plan(path: str) -> bool:
    return not (UNPRINTABLE.search(path) or "\\" in path or ABSOLUTE.match(path))
