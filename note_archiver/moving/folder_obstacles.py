"""What holds the move of a whole folder back."""

import os
from dataclasses import replace
from pathlib import Path

from note_archiver.moving.changes import Move
from note_archiver.moving.nesting import everything_in, folder_relocation
from note_archiver.moving.vault import Vault
from note_archiver.notes.git import GitIgnore, repository_of
from note_archiver.notes.ignoring import IgnorePatterns
from note_archiver.notes.layout import Relocation
from note_archiver.notes.names import base, is_within, parent
from note_archiver.notes.scan import Listing
from note_archiver.notes.survey import inboxes
from note_archiver.reasons import Reason
from note_archiver.reasons.moving import Held


def blocked_folders(moves: list[Move], vault: Vault) -> dict[str, Reason]:
    relocate = folder_relocation(moves)
    found: dict[str, Reason] = {}
    if not relocate.moves:
        return found
    present_inboxes = inboxes(vault.settings, vault.listing)
    for folder in relocate.moves:
        contents = [folder, *everything_in(folder, vault)]
        reason = (
            _immovable(folder, vault)
            or _lost_inbox(folder, present_inboxes, relocate, vault)
            or _tied_repository(contents, vault)
            or _no_longer_ignored(folder, relocate, vault)
            or _no_longer_kept_out_of_git(contents, relocate, vault)
        )
        if reason:
            found[folder] = reason
    return found


def _immovable(folder: str, vault: Vault) -> Reason | None:
    location = vault.sandbox.locate(folder)
    if os.stat(location).st_dev != os.stat(os.path.dirname(location)).st_dev:
        return Held.OTHER_DISK()
    return None if os.access(location, os.W_OK) else Held.READ_ONLY(path=location)


def _lost_inbox(folder: str, present: list[str], relocate: Relocation, vault: Vault) -> Reason | None:
    for inbox in present:
        if is_within(inbox, folder) and not inboxes(vault.settings, Listing(folders={relocate(inbox)})):
            return Held.INBOX(path=inbox)
    return None


def _tied_repository(contents: list[str], vault: Vault) -> Reason | None:
    """A repository can lie anywhere, unless it is a submodule or a worktree, or has worktrees."""
    for path in contents:
        if base(path) == ".git":
            location = vault.sandbox.root / path
            if location.is_file() or (location / "worktrees").is_dir():
                return Held.TIED_REPOSITORY(path=parent(path))
    return None


def _no_longer_ignored(folder: str, relocate: Relocation, vault: Vault) -> Reason | None:
    """An ignore file inside the folder goes along, so only the others matter. The reason names no ignored file."""
    staying = {path for path in vault.listing.hidden if not is_within(path, folder)}
    patterns = IgnorePatterns(vault.sandbox, vault.settings, replace(vault.listing, hidden=staying, unopened={}))
    subfolders = [f"{path}/" for path in vault.listing.folders if is_within(path, folder)]
    for path in (*subfolders, *vault.files_in([folder])):
        if patterns.ignores(path) and not patterns.ignores(relocate(path)):
            return Held.IGNORED()
    return None


def _no_longer_kept_out_of_git(contents: list[str], relocate: Relocation, vault: Vault) -> Reason | None:
    root = vault.sandbox.root
    folder = contents[0]
    old_top = repository_of(root / parent(folder))
    new_top = repository_of(root / relocate.reversed()(parent(relocate(folder))))
    if old_top is None or new_top is None:
        return None
    if new_top.is_relative_to(root):
        new_top = root / relocate(_inside(root, new_top))

    def origin(location: Path) -> Path:
        return root / relocate.reversed()(_inside(root, location)) if location.is_relative_to(root) else location

    before = GitIgnore(old_top)
    after = GitIgnore(new_top, origin)
    for path in contents:
        verdict = GitIgnore.ignores_folder if (root / path).is_dir() else GitIgnore.ignores
        was_ignored = verdict(before, _inside(old_top, root / path))
        if was_ignored and not verdict(after, _inside(new_top, root / relocate(path))):
            return Held.KEPT_OUT_OF_GIT()
    return None


def _inside(top: Path, location: Path) -> str:
    return "/".join(location.relative_to(top).parts)
