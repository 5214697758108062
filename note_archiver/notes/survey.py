"""Which notes are loose, which are filed, and which folders can receive notes."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

from pathspec import GitIgnoreSpec

from note_archiver.errors import ArchiverError
from note_archiver.notes.habits import Habits, bare_name
from note_archiver.notes.names import PLAN_NAME, base, folded, lineage, parent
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
    left: dict[str, Reason] = field(default_factory=dict)  # what stays where it is, and why
    off_limits: set[str] = field(default_factory=set)  # folders that must not be filed into, by `folded`

    def is_loose(self, path: str) -> bool:
        return not parent(path) or any(path.startswith(f"{inbox}/") for inbox in self.inboxes)

    def set_aside(self, attachments: Collection[str]) -> None:
        self.left |= {path: Owned.ATTACHMENT() for path in self.loose if path in attachments}
        self.loose = [path for path in self.loose if path not in attachments]
        self.filed = [path for path in self.filed if path not in attachments]

    def may_receive(self, folder: str) -> bool:
        return self.off_limits.isdisjoint(lineage(folded(folder)))


def survey(sandbox: Sandbox, settings: Settings, listing: Listing) -> Survey:
    ignored, habits = ignore_patterns(sandbox, settings), Habits(sandbox, listing)
    found = Survey(inboxes=inboxes(settings, listing))
    for folder in sorted(listing.folders):
        closed = folder in listing.closed or UNPRINTABLE.search(folder) or ignored.match_file(f"{folder}/")
        if closed or found.is_loose(f"{folder}/x") or _looks_like_inbox(folder) or habits.owner_of_folder(folder):
            found.off_limits.add(folded(folder))
        elif found.may_receive(folder):
            found.folders.append(folder)
    found.off_limits |= {folded(path) for path in (*listing.closed, *listing.files) if not parent(path)}

    for path in (*listing.files, *listing.closed):
        if folded(base(path)) == folded(PLAN_NAME) or ignored.match_file(path):
            continue
        loose = found.is_loose(path)
        if path in listing.closed:
            found.left[path] = listing.closed[path]
        elif reason := _why_it_stays(path, habits):
            if loose:
                found.left[path] = reason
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


def _why_it_stays(path: str, habits: Habits) -> Reason | None:
    if not is_note(path):
        return Owned.NOT_A_NOTE()
    if UNPRINTABLE.search(path) or "\\" in path:
        return Owned.UNPRINTABLE_NAME()
    return habits.owner_of_note(path)


def ignore_patterns(sandbox: Sandbox, settings: Settings) -> GitIgnoreSpec:
    try:
        return GitIgnoreSpec.from_lines([*sandbox.settings_text(IGNORE_FILE).splitlines(), *settings.ignore])
    except (ValueError, re.error) as error:
        raise ArchiverError(f"A pattern in {IGNORE_FILE} or the ignore setting is wrong: {error}") from error
