"""The changes that take a run back, from wherever the disk now stands."""

import os
import posixpath
from collections.abc import Collection, Iterable
from dataclasses import replace

from note_archiver.errors import ArchiverError
from note_archiver.events import Report, counted
from note_archiver.moving import torn
from note_archiver.moving.changes import Changes, Edit, Move
from note_archiver.moving.compile import missing_folders, with_digests
from note_archiver.moving.drafts import DRAFT_NAME
from note_archiver.moving.free_names import FreeNames
from note_archiver.moving.journal import Journal
from note_archiver.moving.nesting import folder_relocation, following, with_final_targets
from note_archiver.moving.obsidian_settings import read_settings_files, settings_edits, unreadable_settings
from note_archiver.moving.obstacles import blame, locked_edits, locked_moves
from note_archiver.moving.restoring import Restorer
from note_archiver.moving.runs import Record, Run
from note_archiver.moving.source import CannotRelink
from note_archiver.moving.targets import version_of, with_file_counts
from note_archiver.moving.vault import Vault
from note_archiver.moving.whereabouts import Finder, Whereabouts
from note_archiver.notes.layout import Relocation
from note_archiver.notes.names import base, join, lineage, parent
from note_archiver.notes.sandbox import is_link
from note_archiver.reasons import Reason
from note_archiver.reasons.moving import Held, NotUndone, Skipped
from note_archiver.reasons.stages import Stage


def compile_undo(run: Run, journal: Journal, vault: Vault, report: Report, in_use: Collection[str] = ()) -> Changes:
    """As in apply, a move that would break a link is held back. A later undo can still make it."""
    record = journal.record(run)
    _refuse_if_overtaken(record, journal)
    where = Finder(record, vault).locate()
    if where.leftovers:
        files = {path: version for path, version in vault.listing.files.items() if path not in where.leftovers}
        vault.refresh(listing=replace(vault.listing, files=files))
    held = {where.found[move]: reason for move in where.away if (reason := _obstacle(move.source, vault))}
    while True:
        changes = _moves_back([move for move in where.away if where.found[move] not in held], record, where, vault)
        blamed = locked_moves(changes.moves, vault, in_use) or _add_edits(changes, record, where, vault, report, in_use)
        if not blamed:
            break
        held |= blamed
    changes.skipped[:0] = [*where.remarks, *(Skipped.HELD(path=path, why=why) for path, why in held.items())]
    changes.held = len(held)
    still_away = [move for move in where.away if where.found[move] in held]
    changes.remaining = [move.target for move in (*where.missing, *still_away)]
    changes.leftovers = list(where.leftovers)
    if run.is_cut_short:
        _add_drafts(changes, record, vault)
    changes.removed_folders = _emptied(map(Relocation(where.by_target), record.applied.new_folders), changes, vault)
    changes.unknown = vault.unknown(changes.moves) | unreadable_settings(vault) if changes.moves else {}
    changes.plan = plan = record.applied.plan
    if plan and plan.path and vault.sandbox.exists(plan.path) and vault.sandbox.read(plan.path) != plan.data:
        changes.skipped.append(NotUndone.NEWER_PLAN(path=plan.path))
    return changes


def _refuse_if_overtaken(record: Record, journal: Journal) -> None:
    standing = {other.id for other in journal.runs("applying", "applied", "undoing")}
    unsettled = [move for move in record.applied.moves if not record.is_settled(move)]
    targets = {step for move in unsettled for step in lineage(move.target)}
    folders = {move.target for move in unsettled if move.is_folder}
    for later, phase, move in reversed(journal.moves(since_run=record.run.id)):
        if later not in standing or phase != "apply":
            continue
        if move.source in targets or not folders.isdisjoint(lineage(move.source)):
            raise ArchiverError(f"Run {later} moved {move.source} again. Undo that run first.")
        if not folders.isdisjoint(lineage(move.target)):
            raise ArchiverError(f"Run {later} moved {move.source} into {parent(move.target)}. Undo that run first.")


def _obstacle(home: str, vault: Vault) -> Reason | None:
    for folder in lineage(parent(home)):
        location = vault.sandbox.root / folder
        if os.path.lexists(location) and (is_link(str(location)) or not location.is_dir()):
            return Held.NOT_A_FOLDER(path=folder)
    return None


def _moves_back(away: list[Move], record: Record, where: Whereabouts, vault: Vault) -> Changes:
    changes = Changes()
    names = FreeNames(vault.sandbox)
    homes = {move: following(move.source, Relocation(where.by_home)) for move in away}
    # A free home is taken as it was spelled, and before any other name is given out.
    free = {move for move, home in homes.items() if not vault.sandbox.exists(home) or home in where.leftovers}
    for move in free:
        names.reserve(homes[move])
    for move, home in homes.items():
        path = where.found[move]
        if move in free:
            target = home
        elif move.is_folder:
            target = names.claim_folder(path, parent(home), base(home), [])
        else:
            target = names.claim(path, parent(home), base(home))
        if target != home:
            changes.skipped.append(NotUndone.NAME_TAKEN(home=home, path=path, target=target))
        changes.moves.append(Move(path, target, version_of(path, vault), move.is_attachment, is_folder=move.is_folder))
        changes.takes_back[path] = move.target
    changes.moves = with_final_targets(with_file_counts(changes.moves, vault))
    removed = [folder for folder in record.applied.removed_folders if not _obstacle(f"{folder}/", vault)]
    still_removed = [folder for folder in removed if not vault.sandbox.exists(folder)]
    changes.new_folders = sorted({*missing_folders(changes.moves, vault), *still_removed})
    return changes


def _add_edits(
    changes: Changes, record: Record, where: Whereabouts, vault: Vault, report: Report, in_use: Collection[str]
) -> dict[str, Reason]:
    """Returns the moves that need an impossible edit, with the reason."""
    restorer = Restorer(record, where, changes.moves, changes.new_folders, vault)
    faults = {} if record.run.is_cut_short else restorer.relinker.broken_mentions()
    edits = {}
    for path in counted(restorer.concerned(), Stage.CHECKING_LINKS(), report):
        now = vault.sandbox.read(path)
        try:
            wanted = _mended(path, now, restorer, changes, vault) if record.may_be_torn else None
            if wanted is None:
                wanted = restorer.bytes_for(path, now)
        except CannotRelink as error:
            faults[path] = error
            continue
        if wanted != now:
            edits[path] = Edit(restorer.destination(path), now, wanted)
    faults |= locked_edits(edits, vault, in_use)
    settings = settings_edits(vault, restorer.follow, in_use, record.applied.edits)
    faults |= settings.faults
    if faults and not changes.moves:
        path, fault = next(iter(faults.items()))
        raise ArchiverError(f"Nothing was undone: {Held.LINK(path=path, why=fault.reason)}.")
    changes.edits = [*edits.values(), *settings.edits]
    new_texts = {path: restorer.text_of(edit.after) for path, edit in edits.items()}
    changes.moves = with_digests(changes.moves, vault, new_texts)
    return blame(faults, changes.moves, vault)


def _mended(path: str, now: bytes, restorer: Restorer, changes: Changes, vault: Vault) -> bytes | None:
    """Mend a note that an edit in place left torn. If we cannot tell, keep its old text beside it."""
    applied, undone = restorer.edits_of(path)
    edit = undone[0] if undone else applied
    if edit is None:
        return None
    if undone and now == edit.before:
        return edit.after
    whole = edit.after if undone else edit.before
    if mended := torn.mended(now, edit, whole):
        return mended
    rewritten_lines = set(edit.after.splitlines()) - set(edit.before.splitlines())
    was_reached = restorer.was_made(edit, path, now) or not rewritten_lines.isdisjoint(now.splitlines())
    if was_reached and torn.may_be_torn(now, edit):
        home = restorer.destination(path)
        stem, extension = posixpath.splitext(base(home))
        copy = FreeNames(vault.sandbox).claim(path, parent(home), f"{stem} (before the run){extension}")
        changes.copies[copy] = whole
        changes.skipped.append(NotUndone.MAYBE_TORN(path=home, copy=copy))
    return None


def _add_drafts(changes: Changes, record: Record, vault: Vault) -> None:
    """Drafts that a kill left behind go, unless one holds text that the journal lacks."""
    edits = [*record.applied.edits, *record.tried.edits]
    known = [data for edit in edits for data in (edit.before, edit.after)]
    if record.applied.plan:
        known.append(record.applied.plan.data)
    of_settings = map(parent, read_settings_files(vault))
    for folder in sorted({"", *vault.listing.folders, *of_settings} - vault.listing.unopened.keys()):
        for name in sorted(filter(DRAFT_NAME.fullmatch, os.listdir(vault.sandbox.locate(folder, hidden=True)))):
            path = join(folder, name)
            data = vault.sandbox.read(path, hidden=True).rstrip(b"\0")  # a power cut can leave zeros
            if any(whole.startswith(data) for whole in known):
                changes.leftovers.append(path)
            else:
                changes.skipped.append(NotUndone.DRAFT_KEPT(path=path))


def _emptied(made: Iterable[str], changes: Changes, vault: Vault) -> list[str]:
    """Of the folders that the run made, those that will be empty, deepest first."""
    gone = {move.source for move in changes.moves}.union(changes.leftovers)
    filled = {step for move in changes.moves for step in lineage(parent(move.target))}
    relocate = folder_relocation(changes.moves)
    emptied = []
    for folder in sorted(vault.listing.folders.intersection(made) - filled, reverse=True):
        if all(f"{folder}/{name}" in gone for name in os.listdir(vault.sandbox.locate(folder))):
            emptied.append(relocate(folder))
            gone.add(folder)
    return emptied
