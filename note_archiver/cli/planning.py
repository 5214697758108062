"""The `plan` command."""

import sys
from pathlib import Path

import click

from note_archiver.cli import arguments
from note_archiver.cli.arguments import FILE
from note_archiver.cli.console import command_line
from note_archiver.cli.terminal import terminal


@click.command()
@arguments.folder
@click.option(
    "--into",
    multiple=True,
    metavar='"NAME[: ABOUT]"',
    help="A folder to sort into, and what belongs there. Repeat it for each; no other folder is invented.",
)
@click.option("--refine", is_flag=True, help="Keep what you decided in the plan, and sort the rest around it.")
@click.option("--all", "everything", is_flag=True, help="Review the notes that are in folders too.")
@click.option("--rename", is_flag=True, help="Propose titles for notes named like a1.md, and drop Notion's ids.")
@click.option("--archive", is_flag=True, help="Retire what is finished or stale, instead of sorting.")
@click.option("--older-than", default="", metavar="AGE", help="With --archive, tick what is this old: 90d, 18m, 2y.")
@click.option("--goal", default="", metavar="TEXT", help='Tell the model how to sort: "by project".')
@arguments.model
@arguments.base_url
@click.option("--replay", type=FILE, metavar="TRACE", help="Take the model's replies from a saved run.")
@click.option("--output", type=FILE, metavar="FILE", help="Write the plan here instead.")
@arguments.dry_run
@arguments.yes
@arguments.as_json
def plan(
    folder: Path,
    into: tuple[str, ...],
    refine: bool,
    everything: bool,
    rename: bool,
    archive: bool,
    older_than: str,
    goal: str,
    model: str | None,
    base_url: str | None,
    replay: Path | None,
    output: Path | None,
    dry_run: bool,
    yes: bool,
    as_json: bool,
) -> None:
    """Read the notes and write FOLDER/ARCHIVE_PLAN.md. Nothing moves."""
    from note_archiver.archiver import Archiver
    from note_archiver.plan.model import Scope

    with terminal(yes=yes) as out:
        archiver = Archiver(folder, out.report, model=model, base_url=base_url)
        if interruption := archiver.interruption():
            out.say(interruption)
        scope = Scope(
            everything, rename, goal, replay, into=into, refine=refine, archive=archive, older_than=older_than
        )
        planned = archiver.plan(scope, out.confirm, output=output, dry_run=dry_run)
        if as_json:
            out.json(planned.as_json())
        elif planned.text:
            out.result(planned.text if dry_run else planned.overview)
        for remark in dict.fromkeys(planned.plan.remarks):
            out.say(str(remark))
        if planned.why_nothing:
            out.say(str(planned.why_nothing))
        if planned.outcome:
            out.say(f"The model's run is saved in {planned.outcome.trace}")
        if planned.text and not dry_run:
            options = ["--plan", output] if output else []
            command = command_line("apply", folder, *options)
            out.say(f"Wrote {output or folder / archiver.plan_path.name}. Read or edit it, then run: {command}")
        sys.exit(int(planned.failed))
