"""What holds a move back."""

import os
import stat
from collections.abc import Collection

from note_archiver.moving.changes import Edit, Move
from note_archiver.moving.nesting import everything_in
from note_archiver.moving.requests import MoveRequest
from note_archiver.moving.source import CannotRelink, EncodedText
from note_archiver.moving.system import is_in_use
from note_archiver.moving.targets import carrier
from note_archiver.moving.vault import MISREAD, Vault
from note_archiver.notes.links import find_links, name_key
from note_archiver.notes.names import base, join, lineage, package_of, parent, suffix
from note_archiver.notes.scan import why_unlisted
from note_archiver.reasons import Reason
from note_archiver.reasons.files import Owned
from note_archiver.reasons.links import Unlinkable
from note_archiver.reasons.moving import Held


def obstacle(request: MoveRequest, vault: Vault) -> Reason | None:
    if package := package_of(request.path):
        return Owned.PACKAGE(name=base(package))
    if why := why_unlisted(join(request.folder, request.name)):
        return Held.UNLISTED(why=why)
    is_org = suffix(request.path) == ".org" and request.path in vault.pages
    if is_org and request.folder != parent(request.path) and "[[attachment:" in vault.source(request.path).text:
        return Held.ORG_ATTACHMENTS()
    nearest = next((step for step in reversed(lineage(request.folder)) if step in vault.listing.folders), "")
    here = vault.sandbox.root / parent(request.path)
    there = vault.sandbox.root / nearest
    if os.stat(here).st_dev != os.stat(there).st_dev:
        return Held.OTHER_DISK()
    for place in (here, there):
        if not os.access(place, os.W_OK):
            return Held.READ_ONLY(path=str(place))
    return None


def unlisted_moves(moves: list[Move], vault: Vault) -> dict[str, Reason]:
    """Those that would put a file, even one inside an attached folder, where a scan does not look."""
    found = {}
    for move in moves:
        for path in vault.files_in([move.source]):
            why = why_unlisted(move.target + path.removeprefix(move.source))
            if why and not why_unlisted(path):
                found[move.source] = Held.UNLISTED(why=why)
    return found


def locked_moves(moves: list[Move], vault: Vault, in_use: Collection[str]) -> dict[str, Reason]:
    """`in_use` are the files that an attempt has found to be locked."""
    sources = {move.source for move in moves}
    paths = sources.union(vault.files_in(sources))  # on Windows, one open file holds its whole folder
    locked = {step for path in paths if _is_locked(path, vault, in_use) for step in lineage(path)}
    return {move.source: Held.IN_USE() for move in moves if move.source in locked}


def locked_edits(edits: dict[str, Edit], vault: Vault, in_use: Collection[str]) -> dict[str, CannotRelink]:
    """Of these edits, by the present path of their files, those that cannot be made now."""
    faults = {}
    for path, edit in edits.items():
        if reason := why_not_editable(path, vault, in_use):
            faults[path] = CannotRelink(reason, _rewritten_keys(path, edit, vault))
    return faults


def why_not_editable(path: str, vault: Vault, in_use: Collection[str]) -> Reason | None:
    location = vault.sandbox.locate(path, hidden=True)
    if _is_locked(path, vault, in_use):
        return Held.IN_USE()
    if not (os.access(location, os.W_OK) and os.stat(location).st_mode & stat.S_IWUSR):
        return Unlinkable.READ_ONLY()
    if not os.access(os.path.dirname(location), os.W_OK):
        return Held.READ_ONLY(path=os.path.dirname(location))
    return None


def unopenable_linkers(vault: Vault, keys: Collection[str], moving: Collection[str]) -> dict[str, CannotRelink]:
    """A note that is locked even against reading holds back its own move, and that of each name it links to."""
    faults = {}
    for path in vault.unopenable_pages():
        linked = {key for key in keys if path in vault.linking_to([key])}
        if linked or path in moving or path in vault.linking_to([MISREAD]):
            faults[path] = CannotRelink(Held.IN_USE(), linked)
    return faults


def blame(faults: dict[str, CannotRelink], moves: list[Move], vault: Vault) -> dict[str, Reason]:
    """A file's own move is suspected first, and only then the moves of what it links to."""
    if not faults:
        return {}
    reasons = {path: Held.LINK(path=path, why=fault.reason) for path, fault in faults.items()}
    by_key = {key: reasons[path] for path, fault in faults.items() for key in fault.keys}
    own = {}
    others = {}
    sources = {move.source for move in moves}
    for move in moves:
        inside = everything_in(move.source, vault) if move.source in vault.listing.folders else []
        for path in (move.source, *inside):
            if carrier(path, sources) != move.source:
                continue
            if path in reasons:
                own[move.source] = reasons[path]
            elif reason := by_key.get(name_key(path)) or by_key.get(name_key(move.target)):
                others[move.source] = reason
    return own or others or {move.source: next(iter(reasons.values())) for move in moves}


def _is_locked(path: str, vault: Vault, in_use: Collection[str]) -> bool:
    return path in in_use or is_in_use(str(vault.sandbox.root / path))


def _rewritten_keys(path: str, edit: Edit, vault: Vault) -> set[str]:
    page = vault.pages.get(path)
    if page is None:
        return set()
    kept = {link.target for link in find_links(path, EncodedText(edit.after, page.codec).text)}
    return {link.key for link in page.links if link.target not in kept}
