"""Arguments that several commands take."""

from pathlib import Path

import click

FILE = click.Path(path_type=Path, readable=False)  # the core checks paths, and says more than click would

folder = click.argument("folder", type=FILE)
run = click.argument("run", type=click.IntRange(min=1), required=False)
yes = click.option("--yes", "-y", is_flag=True, help="Agree to every question.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
dry_run = click.option("--dry-run", is_flag=True, help="Show what would happen, and write nothing in FOLDER.")
model = click.option("--model", metavar="NAME", help="A model to refine the plan, or none.")
base_url = click.option("--base-url", metavar="URL", help="The model's server, if it is not OpenAI.")
accept_unknown_links = click.option(
    "--accept-unknown-links", is_flag=True, help="Move even though some notes cannot be read for links."
)
