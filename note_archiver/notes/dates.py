"""The one definition of a note's dates: its properties, a date in its name, git, then the file."""

import re
from bisect import bisect_right
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Literal, NamedTuple

from note_archiver.notes.facts import Facts
from note_archiver.notes.git_dates import Committed, GitLog
from note_archiver.notes.names import PLAN_NAME
from note_archiver.notes.note import is_note
from note_archiver.notes.scan import Listing
from note_archiver.notes.written_dates import date_in_name, date_in_value

Source = Literal["property", "name", "git", "file"]

# Without spaces, dashes and underscores. The first that a note has counts.
CREATED_KEYS = (
    *("date", "日期", "created", "createdat", "createdon", "createdtime", "createddate", "datecreated"),
    *("creationdate", "createtime", "创建时间", "创建日期", "创建", "建立時間"),
)
CHANGED_KEYS = (
    *("updated", "updatedat", "updatedtime", "updateddate", "dateupdated", "lastupdated", "updatetime"),
    *("modified", "modifiedat", "datemodified", "modifieddate", "modificationdate", "lastmodified", "lastmod"),
    *("edited", "lastedited", "lasteditedtime", "更新时间", "更新日期", "修改时间", "修改日期", "上次编辑时间"),
)
KEY_MARKS = re.compile(r"[ _-]")
# Nobody edits this many files with so little time between them. A program wrote them.
BURST_FILES = 3
BURST_GAP_NS = 2 * 10**9
# When one burst holds this share of the notes, and this many, files' dates say nothing.
CLONE_SHARE = 0.9
CLONE_NOTES = 5


@dataclass(frozen=True)
class Dated:
    day: date
    source: Source
    key: str = ""  # of the property
    is_copy: bool = False  # the day that it was copied or imported: it may be older

    def is_older_than(self, days: int) -> bool:
        return (date.today() - self.day).days > days


class Original(NamedTuple):
    """A file before our own link edits."""

    blob: str
    modified_ns: int


class Dates:
    """Of the files in one listing. Git and our link edits are looked at only when a note does not say."""

    def __init__(self, listing: Listing, git: GitLog, originals: Callable[[], Mapping[str, Original]]) -> None:
        self._listing = listing
        self._git = git
        self._load_originals = originals

    def created(self, path: str, facts: Facts) -> Dated | None:
        """The day that a note is from. None if that is unknown."""
        if stated := _stated_creation(path, facts) or _in_properties(facts, CHANGED_KEYS):
            return stated
        if committed := self._committed(facts):
            return Dated(committed.first, "git")
        return self._of_file(path, facts)

    def changed(self, path: str, facts: Facts) -> Dated | None:
        """The day of its last change. A note that says only when it was made may have been edited since."""
        if stated := _in_properties(facts, CHANGED_KEYS):
            return stated
        if committed := self._committed(facts):
            seen: Dated | None = Dated(committed.last, "git", is_copy=not committed.was_edited)
        else:
            seen = self._of_file(path, facts)
        created = _stated_creation(path, facts)
        if created and (seen is None or seen.is_copy or seen.day <= created.day):
            return created
        return seen

    def _committed(self, facts: Facts) -> Committed | None:
        found = (self._commits.get(self._original_blob(blob)) for blob in facts.blobs)
        return next(filter(None, found), None)

    def _of_file(self, path: str, facts: Facts) -> Dated | None:
        modified_ns = self._listing.files[path].modified_ns
        if facts.blobs and facts.blobs[0] in self._originals:
            modified_ns = self._originals[facts.blobs[0]].modified_ns
        burst = self._burst_at(modified_ns)
        if burst and burst.is_clone:
            return None
        try:
            return Dated(date.fromtimestamp(modified_ns / 1e9), "file", is_copy=burst is not None)
        except (OSError, OverflowError, ValueError):  # before 1970 on Windows
            return None

    def _burst_at(self, time: int) -> "_Burst | None":
        begun = bisect_right(self._bursts, time, key=lambda burst: burst.first)
        if begun and time <= self._bursts[begun - 1].last:
            return self._bursts[begun - 1]
        return None

    def _original_blob(self, blob: str) -> str:
        return self._originals[blob].blob if blob in self._originals else blob

    @cached_property
    def _originals(self) -> Mapping[str, Original]:
        return self._load_originals()

    @cached_property
    def _commits(self) -> dict[str, Committed]:
        return self._git.dates(self._original_blob)

    @cached_property
    def _bursts(self) -> list["_Burst"]:
        files = self._listing.files
        times = sorted((version.modified_ns, is_note(path)) for path, version in files.items() if path != PLAN_NAME)
        groups: list[list[tuple[int, bool]]] = []
        for time in times:
            if not groups or time[0] - groups[-1][-1][0] > BURST_GAP_NS:
                groups.append([])
            groups[-1].append(time)
        enough = max(CLONE_NOTES, CLONE_SHARE * sum(counts for _, counts in times))
        return [
            _Burst(group[0][0], group[-1][0], is_clone=sum(counts for _, counts in group) >= enough)
            for group in groups
            if len(group) >= BURST_FILES
        ]


class _Burst(NamedTuple):
    first: int
    last: int
    is_clone: bool


def _stated_creation(path: str, facts: Facts) -> Dated | None:
    if stated := _in_properties(facts, CREATED_KEYS):
        return stated
    day = date_in_name(path)
    return Dated(day, "name") if day else None


def _in_properties(facts: Facts, wanted: tuple[str, ...]) -> Dated | None:
    keys = {KEY_MARKS.sub("", key): key for key in facts.properties}
    for key in (keys[plain] for plain in wanted if plain in keys):
        if days := list(filter(None, map(date_in_value, facts.properties[key]))):
            return Dated(max(days), "property", key)
    return None
