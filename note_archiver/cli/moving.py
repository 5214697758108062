"""The `apply`, `undo` and `history` commands."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from note_archiver.cli import arguments
from note_archiver.cli.console import command_line
from note_archiver.cli.terminal import Terminal, terminal
from note_archiver.errors import ArchiverError, Cancelled

if TYPE_CHECKING:
    from note_archiver.archiver import Changes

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
    from note_archiver.archiver import Archiver, describe

    with terminal(yes=yes) as out:
        archiver = Archiver(folder, out.report)
        preview = archiver.preview(plan)
        changes = preview.changes
        run = None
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
            out.say(f"To take it back: {command_line('undo', folder)}")
        elif changes.moves or not changes.held:
            out.result(f"Dry run: {changes.summary()}." if changes.moves else "Nothing to move.")
        if changes.held and not changes.moves:
            raise ArchiverError("Nothing can be moved.")


@click.command()
@arguments.folder
@arguments.run
@arguments.accept_unknown_links
@arguments.dry_run
@arguments.yes
def undo(folder: Path, run: int | None, accept_unknown_links: bool, dry_run: bool, yes: bool) -> None:
    """Take back the latest run, or the one numbered RUN. Edits made since are kept."""
    from note_archiver.archiver import Archiver

    with terminal(yes=yes) as out:
        archiver = Archiver(folder, out.report, forgiving=True)
        preview = archiver.preview_undo(run)
        if preview is None or preview.undoes is None:
            out.result(f"Run {run} is already undone." if run else "Nothing to undo.")
            return
        changes = preview.changes
        what = f"run {preview.undoes.id} of {preview.undoes.when}"
        if preview.undoes.is_cut_short:
            out.say(f"The {what} stopped part-way.")
        _show(out, changes, in_full=dry_run or not yes)
        if not (dry_run or accept_unknown_links):
            changes.refuse_if_blind()
        if changes.unknown:
            out.say(changes.blind_spot())
        if not dry_run:
            if not out.confirm(f"Undo {what}: {changes.summary()}?"):
                raise Cancelled("Nothing was undone.")
            archiver.undo(preview, accept_unknown=accept_unknown_links)
        out.result(f"{'Dry run of undoing' if dry_run else 'Undid'} {what}: {changes.summary()}.")
        if changes.remaining and not dry_run:
            out.say("Some files were left where they are. A later undo can still take them back.")


@click.command()
@arguments.folder
@arguments.run
@arguments.as_json
def history(folder: Path, run: int | None, as_json: bool) -> None:
    """List the runs, or what the one numbered RUN changed."""
    from note_archiver.archiver import Archiver, describe

    with terminal() as out:
        archiver = Archiver(folder, out.report, forgiving=True)
        if interruption := archiver.interruption():
            out.say(interruption)
        if run is not None and as_json:
            out.json(describe.as_json(archiver.changes_of(run)))
        elif run is not None:
            _show(out, archiver.changes_of(run), in_full=True)
        elif as_json:
            out.json({"runs": [asdict(known) for known in archiver.runs()]})
        else:
            lines = [f"{r.id:>4}  {r.when}  {r.origin:<5}  {r.status:<7}  {r.summary}" for r in archiver.runs()]
            out.result("\n".join(lines) or "Nothing has been moved in this folder yet.")


def _show(out: Terminal, changes: "Changes", *, in_full: bool) -> None:
    from note_archiver.archiver import describe

    if in_full:
        out.lines("Before", describe.tree_before(changes))
        out.lines("After", describe.tree_after(changes))
        out.lines("Links", describe.link_diff(changes))
    for remark in changes.skipped if in_full else changes.skipped[:REMARKS]:
        out.say(f"Note: {remark}")
    if not in_full and len(changes.skipped) > REMARKS:
        out.say(f"… and {len(changes.skipped) - REMARKS:,} more, which --dry-run or --json lists.")
