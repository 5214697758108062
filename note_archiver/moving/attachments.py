"""What goes along with a note."""

from collections.abc import Iterator
from functools import cached_property
from urllib.parse import unquote

from note_archiver.moving.vault import Vault
from note_archiver.notes.config import app_settings
from note_archiver.notes.conventions import MANIFESTS, NOTION_NAME, Conventions
from note_archiver.notes.git import KeptOutOfGit
from note_archiver.notes.ignoring import IgnorePatterns
from note_archiver.notes.names import PLAN_NAME, TEXT_SUFFIXES, base, folded, join, parent, stem, suffix
from note_archiver.notes.survey import inboxes
from note_archiver.reasons.files import Owned

NOTE_SUFFIXES = TEXT_SUFFIXES | {".canvas", ".base"}  # these are never another note's attachment
PAGE_SUFFIXES = (".html", ".htm")
FOLDER_ENDINGS = (".assets", "_files", ".files")  # Typora's, and a saved page's
SIDECAR_ENDINGS = (".json", ".yaml", ".yml", ".meta", ".xmp", "_archive")  # after the note's whole name
MAX_UNMENTIONED_ASSETS = 20  # a larger folder that merely has a note's name is a collection of its own

Companion = tuple[str, str]  # its path, and the name that it should get


class Attachments:
    def __init__(self, vault: Vault) -> None:
        self._vault = vault

    def of(self, note: str, new_path: str) -> Iterator[Companion]:
        """Each file or folder that belongs to this note alone."""
        links = self._vault.pages[note].links if note in self._vault.pages else []
        if any(link.is_root for link in links):
            return  # its files stay under that root
        companions = dict(self._folders(note, new_path))
        if parent(new_path) != parent(note):
            targets = (self._vault.layout.resolve(note, link) for link in links)
            used = {target.path for target in targets if target} | self._keep_pictures(note)
            companions |= {path: base(path) for path in sorted(used) if self._is_own_file(path, note)}
        companions |= self._sidecars(note, new_path)
        for path, name in companions.items():
            if not self._must_stay(path, note):
                yield path, name

    def folder_notes(self, folder: str) -> list[str]:
        """The notes that have the folder's name, beside it or in it."""
        starts = (folder, join(folder, base(folder)))
        paths = [self._on_disk(start + extension) for start in starts for extension in sorted(NOTE_SUFFIXES)]
        return [path for path in paths if path in self._vault.listing.files and not self._is_kept_apart(path, folder)]

    def _is_kept_apart(self, note: str, folder: str) -> bool:
        if folded(base(note)) == folded(PLAN_NAME):
            return True
        return self._ignored.ignores(note) or (note in self._kept_out_of_git and parent(note) != folder)

    def _folders(self, note: str, new_path: str) -> Iterator[Companion]:
        for ending in (*FOLDER_ENDINGS, ""):
            folder = self._on_disk(join(parent(note), stem(note) + ending))
            if folder not in self._vault.listing.folders or f"{new_path}/".startswith(f"{folder}/"):
                continue
            if ending and suffix(note) in PAGE_SUFFIXES:
                yield folder, base(folder)  # the page's scripts and styles may name it
            elif (ending or self._is_named_for(note, folder)) and not self._holds_notes(folder):
                yield folder, stem(new_path) + ending

    def _is_named_for(self, note: str, folder: str) -> bool:
        """Notion and Hexo keep a page's files in a folder of just its name."""
        if NOTION_NAME.fullmatch(stem(note)):
            return True
        if note not in self._vault.pages or not self._conventions.is_asset_folder(folder):
            return False
        files = self._vault.files_in([folder])
        text = folded(unquote(self._vault.source(note).text))
        if any(folded(base(path)) in text for path in files):
            return True
        return len(files) <= MAX_UNMENTIONED_ASSETS and not any(map(self._vault.users_of, files))

    def _holds_notes(self, folder: str) -> bool:
        return any(suffix(path) in NOTE_SUFFIXES for path in self._vault.files_in([folder]))

    def _sidecars(self, note: str, new_path: str) -> dict[str, str]:
        """Files that describe the note, and that their app finds by its name: `Soup.json`, `Soup.md.meta`."""
        names = {note + ending: base(new_path) + ending for ending in SIDECAR_ENDINGS}
        if data := self._data_file(note):
            names[data] = f"{stem(new_path)}.json"
        found = {self._on_disk(path): name for path, name in names.items()}
        return {path: name for path, name in found.items() if path in self._vault.listing.files}

    def _data_file(self, note: str) -> str | None:
        """`Soup.json` beside `Soup.html`, as Google Keep exports a note."""
        start = join(parent(note), stem(note))
        path = self._on_disk(f"{start}.json")
        files = self._vault.listing.files
        if path not in files or folded(base(path)) in MANIFESTS:
            return None
        if suffix(note) in PAGE_SUFFIXES:
            return path
        belongs_to_page = any(self._on_disk(start + extension) in files for extension in PAGE_SUFFIXES)
        is_shared = self._vault.users_of(path) - {note}
        return None if belongs_to_page or is_shared or suffix(note) not in TEXT_SUFFIXES else path

    def _keep_pictures(self, note: str) -> set[str]:
        """Keep lists a note's pictures and recordings in its data file, at times with `.jpeg` for `.jpg`."""
        data = self._data_file(note)
        listed = app_settings(self._vault.sandbox, data).get("attachments") if data else None
        if not isinstance(listed, list):
            return set()
        names = [str(item.get("filePath")) for item in listed if isinstance(item, dict)]
        names += [name.replace(".jpeg", ".jpg") for name in names]
        return {self._on_disk(join(parent(note), name)) for name in names}

    def _is_own_file(self, path: str, note: str) -> bool:
        if parent(path) != parent(note) or path not in self._vault.listing.files or suffix(path) in NOTE_SUFFIXES:
            return False
        if path == note or self._vault.users_of(path) - {note}:
            return False
        owner = self._conventions.owner_of_folder(parent(path)) if parent(path) else None
        return owner is None or owner.cause is not Owned.ATTACHMENT_FOLDER

    def _must_stay(self, companion: str, note: str) -> bool:
        """What the user ignores is never moved, and what git ignores does not follow a note that git sees."""
        if companion in self._vault.listing.folders and self._ignored.ignores_folder(companion):
            return True
        files = self._vault.files_in([companion])
        if any(map(self._ignored.ignores, files)):
            return True
        return note not in self._kept_out_of_git and any(path in self._kept_out_of_git for path in files)

    def _on_disk(self, path: str) -> str:
        """The path as it is spelt in the listing, if it is there."""
        listing = self._vault.listing
        if path in listing.files or path in listing.folders:
            return path
        return self._spellings.get(folded(path), path)

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {folded(path): path for path in (*self._vault.listing.files, *self._vault.listing.folders)}

    @cached_property
    def _conventions(self) -> Conventions:
        listing = self._vault.listing
        return Conventions(self._vault.sandbox, listing, inboxes(self._vault.settings, listing))

    @cached_property
    def _ignored(self) -> IgnorePatterns:
        return IgnorePatterns(self._vault.sandbox, self._vault.settings, self._vault.listing)

    @cached_property
    def _kept_out_of_git(self) -> KeptOutOfGit:
        return KeptOutOfGit(self._vault.sandbox.root, self._vault.listing.folders)
