"""The changes that take a run back, from wherever the disk now stands.

The run, or an earlier undo of it, may have stopped at any step, and the user may have worked on.
So links are read as if the run had finished, and each file is brought from there to its home.
"""

import os
from collections import defaultdict
from dataclasses import replace

from note_archiver.errors import ArchiverError
from note_archiver.events import Report, counted
from note_archiver.moving.changes import Changes, Edit, Move
from note_archiver.moving.compile import missing_folders, moving_keys, version_of, with_digests
from note_archiver.moving.journal import Journal, Run
from note_archiver.moving.places import Places
from note_archiver.moving.relink import Journey, Relinker
from note_archiver.moving.source import CannotRelink, Source
from note_archiver.moving.vault import Vault
from note_archiver.notes.layout import FutureLayout, Relocation
from note_archiver.notes.links import find_links
from note_archiver.notes.names import base, lineage, parent
from note_archiver.reasons.stages import Stage


def compile_undo(run: Run, journal: Journal, vault: Vault, report: Report) -> Changes:
    applied, tried = journal.changes(run), journal.changes(run, "undo")
    _refuse_if_overtaken(run, applied, journal)
    changes, at_home = _moves_back(run, applied, tried, vault)
    changes.new_folders = sorted(
        {*missing_folders(changes.moves, vault), *(f for f in applied.removed_folders if not vault.sandbox.exists(f))}
    )
    changes.removed_folders = _emptied(applied.new_folders, changes.moves, vault)
    changes.plan, changes.unknown = applied.plan, vault.unknown(changes.moves)
    plan = applied.plan
    if plan and plan.path and vault.sandbox.exists(plan.path) and vault.sandbox.read(plan.path) != plan.data:
        changes.skipped.append(f"{plan.path} is a newer plan, so the run's own stays in the history")

    ahead, back = Relocation(at_home), Relocation({move.source: move.target for move in changes.moves})
    behind = ahead.reversed()
    waiting, going = vault.files_in(ahead.moves), vault.files_in(back.moves)
    relinker = Relinker(
        vault,
        FutureLayout(vault.layout, ahead, waiting),
        FutureLayout(vault.layout, back, going, changes.new_folders),
        lambda path: home if (home := behind(path)) != path else back(path),
        moving_keys([*applied.moves, *changes.moves], vault),
        set(applied.spared),
    )
    restorer = Restorer(relinker, applied.edits, tried.edits, run.is_cut_short)
    edited = [path for edit in applied.edits if (path := behind(edit.path)) in vault.listing.files]
    new_texts: dict[str, str] = {}
    for path in counted(sorted({*relinker.concerned({*waiting, *going}), *edited}), Stage.CHECKING_LINKS(), report):
        if at_home.get(back(path)) == path:
            continue  # a second name of a file that is at home
        now = vault.sandbox.read(path)
        try:
            wanted = restorer.bytes_for(Journey(path, ahead(path), back(path)), now)
        except CannotRelink as error:
            raise ArchiverError(f"Nothing was undone: a link in {path} cannot be kept, because {error}.") from error
        if wanted != now:
            changes.edits.append(Edit(back(path), now, wanted))
            new_texts[path] = restorer.text_of(wanted)
    changes.moves = with_digests(changes.moves, vault, new_texts)
    return changes


class Restorer:
    """Decides what each file should hold: its old bytes if that is safe, else its present text, relinked."""

    def __init__(self, relinker: Relinker, applied: list[Edit], tried: list[Edit], is_cut_short: bool) -> None:
        self._relinker, self._is_cut_short = relinker, is_cut_short
        self._applied = {edit.path: edit for edit in applied}
        self._tried: dict[str, list[Edit]] = defaultdict(list)
        for edit in reversed(tried):
            self._tried[edit.path].append(edit)

    def bytes_for(self, journey: Journey, now: bytes) -> bytes:
        for tried in self._tried[journey.new]:
            if now == tried.after or tried.is_cut_short(now):
                return tried.after
        if edit := self._applied.get(journey.old):
            if self._is_cut_short and now != edit.after and (now == edit.before or edit.is_cut_short(now)):
                return edit.before
            if now == edit.after and self._old_links_hold(journey, edit):
                return edit.before
        # Where the run wrote links, a spared one may be spelled just like one of those, which must go back.
        relinker = replace(self._relinker, leave=()) if edit else self._relinker
        rewritten = journey.actual in relinker.vault.pages and relinker.rewrite(journey)
        return rewritten[1].data if rewritten else now

    def text_of(self, data: bytes) -> str:
        return Source.of(data, self._relinker.vault.settings.candidate_encodings).text

    def _old_links_hold(self, journey: Journey, edit: Edit) -> bool:
        page = self._relinker.vault.pages.get(journey.actual)
        return not page or self._relinker.same_targets(
            journey, page.links, find_links(journey.new, self.text_of(edit.before))
        )


def _refuse_if_overtaken(run: Run, applied: Changes, journal: Journal) -> None:
    standing = {other.id for other in journal.runs("applying", "applied", "undoing")}
    targets = {move.target for move in applied.moves}
    for later, phase, move in reversed(journal.moves(since_run=run.id)):
        if later in standing and phase == "apply" and move.source in targets:
            raise ArchiverError(f"Run {later} moved {move.source} again. Undo that run first.")


def _moves_back(run: Run, applied: Changes, tried: Changes, vault: Vault) -> tuple[Changes, dict[str, str]]:
    """The moves still to make, and for each file that is at home already, where the run sent it."""
    changes, at_home, places = Changes(), {}, Places(vault.sandbox)
    earlier = {move.source: move for move in tried.moves}
    listed = vault.listing.files.keys() | vault.listing.folders | vault.listing.unopened.keys()
    away = []
    for move in applied.moves:
        home, inode = move.source, move.version.inode
        if move.target in earlier:
            home, inode = earlier[move.target].target, earlier[move.target].version.inode
        here, there = (version_of(path, vault).inode if path in listed else None for path in (home, move.target))
        if run.is_cut_short and here is not None and (there is None or inode == here != there):
            at_home[home] = move.target
        elif there is None:
            changes.skipped.append(f"{move.target} was moved or deleted since, and is left alone")
        else:
            away.append((move, home, here == there))
            at_home |= {home: move.target} if here == there else {}  # cut between link and unlink
    for move, home, has_both_names in sorted(away, key=lambda item: item[1] in listed):  # free homes are claimed first
        target = home if has_both_names else places.claim(move.target, parent(home), base(home))
        if target != home:
            changes.skipped.append(f"{home} is another file now, so {move.target} goes back as {target}")
        changes.moves.append(Move(move.target, target, version_of(move.target, vault), move.is_attachment))
    return changes, at_home


def _emptied(made: list[str], moves: list[Move], vault: Vault) -> list[str]:
    """Of the folders that the run made, those that will be empty, deepest first."""
    gone = {move.source for move in moves}
    filled = {step for move in moves for step in lineage(parent(move.target))}
    emptied = []
    for folder in sorted(vault.listing.folders.intersection(made) - filled, reverse=True):
        if all(f"{folder}/{name}" in gone for name in os.listdir(vault.sandbox.locate(folder))):
            emptied.append(folder)
            gone.add(folder)
    return emptied
