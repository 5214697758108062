"""What belongs where it is by the convention of an app or of its user, and so is neither moved nor filed into."""

import re
from collections import defaultdict
from collections.abc import Iterable

from note_archiver.notes.config import app_settings
from note_archiver.notes.diaries import is_date_name, is_diary_folder
from note_archiver.notes.names import (
    TEXT_SUFFIXES,
    bare_name,
    base,
    folded,
    is_package,
    join,
    lineage,
    parent,
    says_nothing,
    stem,
    suffix,
)
from note_archiver.notes.note import is_note
from note_archiver.notes.sandbox import Sandbox
from note_archiver.notes.scan import Listing
from note_archiver.reasons import Reason
from note_archiver.reasons.files import Owned

INDEX_NAME = re.compile(
    r"""
    readme(?:[._-].*)? | _?index | home | 目录 | 索引 | 首页
    | licen[cs]e | changelog | contributing | _sidebar | agents | claude
    | moc[ ]?[-_:].* | .*[ _(-]moc\)?       # a map of content
    """,
    re.VERBOSE,
)
INDEX_FOLDER_NAME = re.compile(r"categories|mocs?|maps? of contents?|hubs|index(?:es)?|indices|索引")
NOTION_NAME = re.compile(r".+ [0-9a-f]{32}")
OWNED_FOLDER_NAMES = {
    re.compile(r"templates?|模板|模版|vorlagen"): Owned.TEMPLATE(),
    re.compile(r"attachments?|附件|.+\.assets|.+_files"): Owned.ATTACHMENT_FOLDER(),
    NOTION_NAME: Owned.NOTION_PAGE(),
}
MEDIA_NAME = re.compile(r"assets|images?|imgs?|media|resources|files|图片")
MANIFESTS = {
    "package.json",
    "pyproject.toml",
    "setup.py",
    "cargo.toml",
    "go.mod",
    "pom.xml",
    "cmakelists.txt",
    "gemfile",
}
OBSIDIAN_KEYS = [
    ("app.json", "attachmentFolderPath", Owned.ATTACHMENT_FOLDER()),
    ("templates.json", "folder", Owned.TEMPLATE()),
    ("plugins/templater-obsidian/data.json", "templates_folder", Owned.TEMPLATE()),
    ("daily-notes.json", "folder", Owned.JOURNAL()),
    ("daily-notes.json", "template", Owned.TEMPLATE()),
]
# A folder of any name is a journal if this many of its notes, and this share of them, are named by date.
MIN_DATED = 3
DATED_SHARE = 0.6


class Conventions:
    def __init__(self, sandbox: Sandbox, listing: Listing, inboxes: Iterable[str]) -> None:
        self._notes: dict[str, list[str]] = defaultdict(list)  # by folder
        self._others: dict[str, list[str]] = defaultdict(list)
        for path in listing.files:
            files = self._notes if is_note(path) else self._others
            files[parent(path)].append(path)
        self._with_notes = _with_ancestors(self._notes)
        self._with_others = _with_ancestors(self._others)
        self._with_text = _with_ancestors(folder for folder, notes in self._notes.items() if _any_text(notes))
        self._note_stems = {_without_extension(path) for notes in self._notes.values() for path in notes}
        self._configured = _obsidian_paths(sandbox)
        self._projects = listing.projects
        self._with_inbox = _with_ancestors(inboxes)

        self._owners: dict[str, Reason | None] = {"": None}
        for folder in sorted(listing.folders):  # so that each comes after its parent
            self._owners[folder] = self._owners.get(parent(folder)) or self._own_reason(folder)

        subjects = [folder for folder in listing.folders if self._may_have_folder_note(folder)]
        self._folder_paths = set(map(folded, subjects))
        self._folder_names = {bare_name(folder) for folder in subjects if not self._owners[folder]}
        self._index_folders = {folder for folder in subjects if INDEX_FOLDER_NAME.fullmatch(bare_name(folder))}

    def owner_of_folder(self, folder: str) -> Reason | None:
        return self._owners.get(folder)

    def holds_indexes(self, folder: str) -> bool:
        """As `MOCs` does. Its subfolders are ordinary ones."""
        return folder in self._index_folders

    def is_asset_folder(self, folder: str) -> bool:
        """As Hexo's `trip/` beside `trip.md`: it has a note's name, and holds that note's pictures and no writing."""
        if folder not in self._with_others or folder in self._with_text or folded(folder) not in self._note_stems:
            return False
        if len(self._notes.get(folder, ())) > len(self._others.get(folder, ())):
            return False  # mostly PDFs or the like, which the user files there
        is_shared = folded(folder) in self._configured or MEDIA_NAME.fullmatch(bare_name(folder))
        return not (is_shared or folder in self._with_inbox or _reason_by_name(folder) or self._is_project(folder))

    def owner_of_note(self, path: str, *, in_inbox: bool) -> Reason | None:
        folder = parent(path)
        name = stem(path)
        key = folded(name)
        if is_date_name(name):
            return Owned.JOURNAL()
        if INDEX_NAME.fullmatch(key) or name == "SUMMARY" or self.holds_indexes(folder):
            return Owned.INDEX()
        if key.endswith(".excalidraw"):
            return Owned.DRAWING()
        if reason := self.owner_of_folder(folder) or self._configured.get(folded(path)):
            return reason
        if key == folded(base(folder)) or folded(join(folder, name)) in self._folder_paths:
            return Owned.FOLDER_NOTE()
        if key in self._folder_names and not in_inbox and not says_nothing(path):
            return Owned.FOLDER_NOTE()
        return None

    def _own_reason(self, folder: str) -> Reason | None:
        if reason := self._configured.get(folded(folder)) or _reason_by_name(folder):
            return reason
        if self._is_project(folder):
            return Owned.OTHER_VAULT() if folder in self._projects else Owned.REPOSITORY()
        if _mostly_dated(self._notes.get(folder, [])):
            return Owned.JOURNAL()
        if folder in self._with_inbox:
            return None
        holds_no_notes = folder in self._with_others and folder not in self._with_notes
        is_for_media = folder not in self._with_text and MEDIA_NAME.fullmatch(bare_name(folder))
        if holds_no_notes or is_for_media or self.is_asset_folder(folder):
            return Owned.ATTACHMENT_FOLDER()
        return None

    def _is_project(self, folder: str) -> bool:
        names = (folded(base(path)) for path in (*self._others.get(folder, ()), *self._notes.get(folder, ())))
        return folder in self._projects or not MANIFESTS.isdisjoint(names)

    def _may_have_folder_note(self, folder: str) -> bool:
        """A note's own folder of pictures or subpages does not pin that note down."""
        return not self.is_asset_folder(folder) and not NOTION_NAME.fullmatch(folded(base(folder)))


def _reason_by_name(folder: str) -> Reason | None:
    if is_package(folder):
        return Owned.PACKAGE(name=base(folder))
    if is_diary_folder(folder):
        return Owned.JOURNAL()
    names = (folded(base(folder)), bare_name(folder))
    for pattern, reason in OWNED_FOLDER_NAMES.items():
        if any(map(pattern.fullmatch, names)):
            return reason
    return None


def _obsidian_paths(sandbox: Sandbox) -> dict[str, Reason]:
    """The folders and notes that Obsidian's settings name, folded."""
    paths = {}
    for file, key, reason in OBSIDIAN_KEYS:
        value = app_settings(sandbox, f".obsidian/{file}").get(key)
        if isinstance(value, str) and (path := folded(value.removeprefix("./").strip("/"))):
            paths[path] = reason
            paths[f"{path}.md"] = reason
    return paths


def _mostly_dated(notes: list[str]) -> bool:
    dated = sum(is_date_name(stem(path)) for path in notes)
    return dated >= MIN_DATED and dated > DATED_SHARE * len(notes)


def _any_text(notes: list[str]) -> bool:
    return any(suffix(path) in TEXT_SUFFIXES for path in notes)


def _without_extension(path: str) -> str:
    return folded(path.rpartition(".")[0])


def _with_ancestors(folders: Iterable[str]) -> set[str]:
    return {above for folder in folders for above in lineage(folder)}
