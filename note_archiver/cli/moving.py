"""The `apply`, `undo` and `history` commands."""

import shlex
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from note_archiver.cli import arguments
from note_archiver.cli.terminal import Terminal, terminal
from note_archiver.errors import ArchiverError, Cancelled

if TYPE_CHECKING:
    from note_archiver.moving.changes import Changes

REMARKS = 10


@click.command()
@arguments.folder
@click.option("--plan", type=arguments.FILE, metavar="FILE", help="Apply this plan instead.")
@arguments.accept_unknown_links
@arguments.dry_run
@arguments.yes
@arguments.as_json
def apply(folder: Path, plan: Path | None, accept_unknown_links: bool, dry_run: bool, yes: bool, as_json: bool) -> None:
    """Move the notes as the plan says, keeping every link."""
    from note_archiver.archiver import Archiver
    from note_archiver.moving import describe

    with terminal(yes=yes) as out:
        archiver = Archiver(folder, out.report)
        archiver.mover.refuse_if_cut_short()
        preview = archiver.preview(plan)
        changes, run = preview.changes, None
        _show(out, changes, in_full=not as_json and (dry_run or not yes))
        if changes.moves and not dry_run:
            if not accept_unknown_links:
                changes.refuse_if_blind()
            if not out.confirm(f"Apply the plan: {changes.summary()}?"):
                raise Cancelled("Nothing was moved.")
            run = archiver.apply(preview, accept_unknown=accept_unknown_links)
        elif changes.unknown:
            out.say(changes.blind_spot())
        if as_json:
            out.json(describe.as_json(changes) | {"run": run})
        elif run:
            out.result(f"Run {run}: {changes.summary()}.")
            out.say(f"To take it back: {shlex.join(['note-archiver', 'undo', str(folder)])}")
        elif changes.moves or not changes.held:
            out.result(f"Dry run: {changes.summary()}." if changes.moves else "Nothing to move.")
        if changes.held and not changes.moves:
            raise ArchiverError("Nothing can be moved.")


@click.command()
@arguments.folder
@arguments.run
@arguments.dry_run
@arguments.yes
def undo(folder: Path, run: int | None, dry_run: bool, yes: bool) -> None:
    """Take back the latest run, or the one numbered RUN. Edits made since are kept."""
    from note_archiver.archiver import Archiver

    with terminal(yes=yes) as out:
        archiver = Archiver(folder, out.report, forgiving=True)
        preview = archiver.mover.preview_undo(run)
        if preview is None or preview.undoes is None:
            out.result(f"Run {run} is already undone." if run else "Nothing to undo.")
            return
        changes, what = preview.changes, f"run {preview.undoes.id} of {preview.undoes.when}"
        if preview.undoes.is_cut_short:
            out.say(f"The {what} stopped part-way.")
        _show(out, changes, in_full=dry_run or not yes)
        if changes.unknown:
            out.say(changes.blind_spot())
        if not dry_run:
            if not out.confirm(f"Undo {what}: {changes.summary()}?"):
                raise Cancelled("Nothing was undone.")
            archiver.undo(preview)
        out.result(f"{'Dry run of undoing' if dry_run else 'Undid'} {what}: {changes.summary()}.")


@click.command()
@arguments.folder
@arguments.run
@arguments.as_json
def history(folder: Path, run: int | None, as_json: bool) -> None:
    """List the runs, or what the one numbered RUN changed."""
    from note_archiver.archiver import Archiver
    from note_archiver.moving import describe

    with terminal() as out:
        mover = Archiver(folder, out.report, forgiving=True).mover
        if interruption := mover.interruption():
            out.say(interruption)
        runs = mover.journal.runs()
        if run is not None:
            if not (chosen := [known for known in runs if known.id == run]):
                raise ArchiverError(f"There is no run {run}.")
            changes = mover.journal.changes(chosen[0])
            out.json(describe.as_json(changes)) if as_json else _show(out, changes, in_full=True)
        elif as_json:
            out.json({"runs": [asdict(known) for known in runs]})
        else:
            lines = [f"{r.id:>4}  {r.when}  {r.origin:<5}  {r.status:<7}  {r.summary}" for r in runs]
            out.result("\n".join(lines) or "Nothing has been moved in this folder yet.")


def _show(out: Terminal, changes: "Changes", *, in_full: bool) -> None:
    from note_archiver.moving import describe

    if in_full:
        out.lines("Before", describe.tree_before(changes))
        out.lines("After", describe.tree_after(changes))
        out.lines("Links", describe.link_diff(changes))
    for remark in changes.skipped if in_full else changes.skipped[:REMARKS]:
        out.say(f"Note: {remark}")
    if not in_full and len(changes.skipped) > REMARKS:
        out.say(f"… and {len(changes.skipped) - REMARKS:,} more, which --dry-run or --json lists.")
