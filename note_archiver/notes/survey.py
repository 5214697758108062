"""Which notes are loose, which are filed, and which folders can receive notes."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

from pathspec import GitIgnoreSpec

from note_archiver.errors import ArchiverError
from note_archiver.notes.conventions import Conventions
from note_archiver.notes.names import PLAN_NAME, bare_name, base, folded, lineage, parent
from note_archiver.notes.note import is_note
from note_archiver.notes.sandbox import Sandbox
from note_archiver.notes.scan import Listing
from note_archiver.notes.text import UNPRINTABLE
from note_archiver.reasons import Reason
from note_archiver.reasons.files import Owned
from note_archiver.settings import Settings

IGNORE_FILE = ".noteignore"
INBOX_NAME = re.compile(
    r"inbox|in-box|unsorted|to ?sort|收件箱|收集箱|待整理|未分类|eingang|posteingang|受信箱|входящие"
)


@dataclass
class Survey:
    loose: list[str] = field(default_factory=list)
    filed: list[str] = field(default_factory=list)
    folders: list[str] = field(default_factory=list)
    inboxes: list[str] = field(default_factory=list)
    staying: dict[str, Reason] = field(default_factory=dict)  # what stays where it is, and why
    off_limits: set[str] = field(default_factory=set)  # folders that must not be filed into, by `folded`
    archives: set[str] = field(default_factory=set)  # archive and trash folders, as spelt on disk

    def is_archived(self, folder: str) -> bool:
        """Whether this is an archive or trash folder, or inside one. No note goes there by likeness."""
        return not set(map(folded, self.archives)).isdisjoint(lineage(folded(folder)))

    def is_loose(self, path: str) -> bool:
        return not parent(path) or any(path.startswith(f"{inbox}/") for inbox in self.inboxes)

    def set_aside(self, attachments: Collection[str]) -> None:
        self.staying |= {path: Owned.ATTACHMENT() for path in self.loose if path in attachments}
        self.loose = [path for path in self.loose if path not in attachments]
        self.filed = [path for path in self.filed if path not in attachments]

    def may_receive(self, folder: str) -> bool:
        return self.off_limits.isdisjoint(lineage(folded(folder)))


def survey(sandbox: Sandbox, settings: Settings, listing: Listing) -> Survey:
    ignored, conventions = ignore_patterns(sandbox, settings), Conventions(sandbox, listing)
    found = Survey(inboxes=inboxes(settings, listing))
    for folder in sorted(listing.folders):
        closed = folder in listing.unopened or UNPRINTABLE.search(folder) or ignored.match_file(f"{folder}/")
        if closed or found.is_loose(f"{folder}/x") or _looks_like_inbox(folder) or conventions.owner_of_folder(folder):
            found.off_limits.add(folded(folder))
        elif found.may_receive(folder):
            found.folders.append(folder)
    found.off_limits |= {folded(path) for path in (*listing.unopened, *listing.files) if not parent(path)}

    for path in (*listing.files, *listing.unopened):
        if folded(base(path)) == folded(PLAN_NAME) or ignored.match_file(path):
            continue
        loose = found.is_loose(path)
        if path in listing.unopened:
            found.staying[path] = listing.unopened[path]
        elif reason := _why_it_stays(path, conventions):
            if loose:
                found.staying[path] = reason
        elif loose:
            found.loose.append(path)
        elif found.may_receive(parent(path)):
            found.filed.append(path)
    return found


def inboxes(settings: Settings, listing: Listing) -> list[str]:
    named = {folded(inbox.replace("\\", "/")).removeprefix("./").strip("/") for inbox in settings.inbox}
    if named:
        return sorted(folder for folder in listing.folders if folded(folder) in named)
    return sorted(filter(_looks_like_inbox, listing.folders))


def _looks_like_inbox(folder: str) -> bool:
    return not parent(folder) and bool(INBOX_NAME.fullmatch(bare_name(folder)))


def _why_it_stays(path: str, conventions: Conventions) -> Reason | None:
    if not is_note(path):
        return Owned.NOT_A_NOTE()
    if UNPRINTABLE.search(path) or "\\" in path:
        return Owned.UNPRINTABLE_NAME()
    return conventions.owner_of_note(path)


def ignore_patterns(sandbox: Sandbox, settings: Settings) -> GitIgnoreSpec:
    try:
        return GitIgnoreSpec.from_lines([*sandbox.settings_text(IGNORE_FILE).splitlines(), *settings.ignore])
    except (ValueError, re.error) as error:
        raise ArchiverError(f"A pattern in {IGNORE_FILE} or the ignore setting is wrong: {error}") from error
