"""The `plan` command."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from note_archiver.cli.arguments import AsJson, BaseUrl, DryRun, Folder, Model, Yes
from note_archiver.cli.terminal import terminal


def plan(
    folder: Folder,
    everything: Annotated[bool, typer.Option("--all", help="Review the notes that are in folders too.")] = False,
    rename: Annotated[bool, typer.Option("--rename", help="Propose titles for notes named like a1.md.")] = False,
    goal: Annotated[str, typer.Option(metavar="TEXT", help='Tell the model how to sort: "by project".')] = "",
    model: Model = None,
    base_url: BaseUrl = None,
    replay: Annotated[
        Path | None, typer.Option(metavar="TRACE", help="Take the model's replies from a saved run.")
    ] = None,
    output: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the plan here instead.")] = None,
    dry_run: DryRun = False,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Read the notes and write FOLDER/ARCHIVE_PLAN.md. Nothing moves."""
    from note_archiver.archiver import Archiver, plan_as_json
    from note_archiver.plan.document import parse
    from note_archiver.plan.model import Scope

    with terminal(yes=yes) as out:
        archiver = Archiver(folder, out.report, model=model, base_url=base_url)
        if interruption := archiver.mover.interruption():
            out.say(interruption)
        planned = archiver.plan(Scope(everything, rename, goal, replay), out.confirm, output=output, dry_run=dry_run)
        if as_json:
            out.json(plan_as_json(planned))
        elif planned.text:
            out.result(planned.text if dry_run else parse(planned.text).overview())
        for message in filter(None, dict.fromkeys([*planned.plan.remarks, planned.message])):
            out.say(message)
        if planned.outcome:
            out.say(f"The model's run is saved in {planned.outcome.trace}")
        if planned.text and not dry_run:
            command = shlex.join(["note-archiver", "apply", str(folder), *(["--plan", str(output)] if output else [])])
            out.say(f"Wrote {output or folder / archiver.plan_path.name}. Read or edit it, then run: {command}")
        raise typer.Exit(planned.failed)
