"""Paths in Obsidian's bookmarks and settings, which follow what moves as links do."""

import json
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field

from note_archiver.errors import Unreadable
from note_archiver.moving.changes import Edit
from note_archiver.moving.obstacles import why_not_editable
from note_archiver.moving.source import CannotRelink
from note_archiver.moving.vault import Vault
from note_archiver.notes.links import name_key
from note_archiver.notes.names import composed
from note_archiver.reasons import Reason
from note_archiver.reasons.files import Unread

FOLDER = ".obsidian"
KEYS = {
    "bookmarks.json": "path",
    "starred.json": "path",
    "app.json": "attachmentFolderPath|newFileFolderPath",
    "templates.json": "folder",
    "daily-notes.json": "folder|template",
    "zk-prefixer.json": "folder|template",
    "plugins/templater-obsidian/data.json": "templates_folder|user_scripts_folder|folder|template",
}
VALUES = {
    f"{FOLDER}/{file}": re.compile(rf'(?<!\\)"(?:{keys})"\s*+:\s*+("(?:[^"\\]++|\\.)*+")'.encode())
    for file, keys in KEYS.items()
}

Follow = Callable[[str], str | None]  # where a path should lead after the moves. None if nothing has that path


@dataclass
class SettingsEdits:
    edits: list[Edit] = field(default_factory=list)
    faults: dict[str, CannotRelink] = field(default_factory=dict)


def read_settings_files(vault: Vault) -> dict[str, bytes | Reason]:
    """The bytes of each, or why it cannot be read. One behind a symbolic link is another vault's too."""
    found: dict[str, bytes | Reason] = {}
    if FOLDER in vault.listing.hidden:
        for path in filter(vault.sandbox.exists, VALUES):
            try:
                found[path] = vault.sandbox.read(path, hidden=True)
            except Unreadable as error:
                if error.reason.cause is not Unread.OUTSIDE:
                    found[path] = error.reason
    return found


def unreadable_settings(vault: Vault) -> dict[str, Reason]:
    return {path: why for path, why in read_settings_files(vault).items() if isinstance(why, Reason)}


def settings_edits(
    vault: Vault, follow: Follow, in_use: Collection[str], undoing: Collection[Edit] = ()
) -> SettingsEdits:
    """A file that an undo brings back to its old meaning gets its old bytes, from the run's edits in `undoing`."""
    result = SettingsEdits()
    originals = {edit.path: edit.before for edit in undoing if edit.path in VALUES}
    for path, data in read_settings_files(vault).items():
        if isinstance(data, Reason):
            continue
        changes = list(_changes(VALUES[path], data, follow))
        if not changes:
            continue
        if reason := why_not_editable(path, vault, in_use):
            result.faults[path] = CannotRelink(reason, {name_key(old.strip("/")) for _, old, _ in changes})
            continue
        after = data
        for (start, end), _, new in reversed(changes):
            after = after[:start] + json.dumps(new, ensure_ascii=False).encode(errors="backslashreplace") + after[end:]
        if path in originals and _mean_the_same(originals[path], after):
            after = originals[path]
        result.edits.append(Edit(path, data, after))
    return result


def _changes(values: re.Pattern[bytes], data: bytes, follow: Follow) -> Iterator[tuple[tuple[int, int], str, str]]:
    for found in values.finditer(data):
        try:
            old = json.loads(found[1])
        except ValueError:
            continue
        new = _followed(old, follow)
        if new != old:
            yield found.span(1), old, composed(new)  # as Obsidian has every path


def _followed(written: str, follow: Follow) -> str:
    """A template may be named without `.md`. A path from `./` lies beside each note, and names no one folder."""
    path = written.strip("/")
    if not path or path.startswith(".") or "\0" in path:
        return written
    if new := follow(path):
        return written.replace(path, new, 1)
    if new := follow(f"{path}.md"):
        return written.replace(path, new.removesuffix(".md"), 1)
    return written


def _mean_the_same(first: bytes, second: bytes) -> bool:
    try:
        return bool(json.loads(first) == json.loads(second))
    except (ValueError, RecursionError):
        return False
