"""What an app or a habit owns, and so is neither moved nor filed into."""

import re
from collections import defaultdict

from note_archiver.notes.config import app_settings
from note_archiver.notes.diaries import is_date_name, is_diary_folder
from note_archiver.notes.names import bare_name, base, folded, lineage, parent, stem
from note_archiver.notes.note import is_document, is_note
from note_archiver.notes.sandbox import Sandbox
from note_archiver.notes.scan import Listing
from note_archiver.reasons import Reason
from note_archiver.reasons.files import Owned

INDEX_NAME = re.compile(
    r"readme(?:[._-].*)?|_?index|home|licen[cs]e|changelog|contributing|_sidebar|agents|claude|目录|索引|首页"
)
TEMPLATES, ATTACHMENTS, JOURNAL = Owned.TEMPLATE(), Owned.ATTACHMENT_FOLDER(), Owned.JOURNAL()
OWNED_FOLDER_NAMES = {
    r"templates?|模板|模版|vorlagen": TEMPLATES,
    r"attachments?|附件|.+\.assets|.+_files": ATTACHMENTS,
    r".+\.textbundle": Owned.TEXTBUNDLE(),
    r".+ [0-9a-f]{32}": Owned.NOTION_PAGE(),
    r"trash|回收站": Owned.TRASH(),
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
    ("app.json", "attachmentFolderPath", ATTACHMENTS),
    ("templates.json", "folder", TEMPLATES),
    ("plugins/templater-obsidian/data.json", "templates_folder", TEMPLATES),
    ("daily-notes.json", "folder", JOURNAL),
    ("daily-notes.json", "template", TEMPLATES),
]


class Conventions:
    def __init__(self, sandbox: Sandbox, listing: Listing) -> None:
        self.flat_vault = next(
            (
                app
                for app, mark in (("Logseq", "logseq/config.edn"), ("Dendron", "dendron.yml"))
                if mark in listing.files
            ),
            None,
        )
        self._owned = _owned_folders(listing)
        for file, key, reason in OBSIDIAN_KEYS:
            value = app_settings(sandbox, f".obsidian/{file}").get(key)
            if isinstance(value, str) and (path := folded(value.removeprefix("./").strip("/"))):
                self._owned[path] = self._owned[f"{path}.md"] = reason

    def owner_of_folder(self, folder: str) -> Reason | None:
        if self.flat_vault:
            return Owned.FLAT_VAULT(app=self.flat_vault)
        return next((self._owned[above] for above in lineage(folded(folder)) if above in self._owned), None)

    def owner_of_note(self, path: str) -> Reason | None:
        name = folded(stem(path))
        if is_date_name(name):
            return JOURNAL
        if INDEX_NAME.fullmatch(name) or stem(path) == "SUMMARY" or name == folded(base(parent(path))):
            return Owned.INDEX()
        if name.endswith(".excalidraw"):
            return Owned.DRAWING()
        return self.owner_of_folder(path)


def _owned_folders(listing: Listing) -> dict[str, Reason]:
    owned = dict.fromkeys(listing.projects, Owned.OTHER_VAULT())
    notes: dict[str, list[str]] = defaultdict(list)
    holds_files = set()
    for path in listing.files:
        holds_files.add(folder := parent(path))
        if folder and base(path).lower() in MANIFESTS:
            owned[folder] = Owned.REPOSITORY()
        elif is_note(path):
            notes[folder].append(path)
    holds_notes = {above for folder in notes for above in lineage(folder)}
    written = [folder for folder, paths in notes.items() if not all(map(is_document, paths))]
    holds_writing = {above for folder in written for above in lineage(folder)}
    holds_files = {above for folder in holds_files for above in lineage(folder)}
    holds_no_notes = holds_files - holds_notes
    for folder in listing.folders:
        names = (folded(base(folder)), bare_name(folder))
        dated = sum(is_date_name(stem(path)) for path in notes.get(folder, ()))
        for pattern, reason in OWNED_FOLDER_NAMES.items():
            if any(re.fullmatch(pattern, name) for name in names):
                owned[folder] = reason
        if is_diary_folder(folder) or (dated >= 3 and dated > 0.6 * len(notes[folder])):
            owned[folder] = JOURNAL
        elif folder in holds_no_notes or (folder not in holds_writing and MEDIA_NAME.fullmatch(names[1])):
            owned.setdefault(folder, ATTACHMENTS)
    return {folded(folder): reason for folder, reason in owned.items()}
