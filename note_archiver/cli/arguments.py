"""Arguments that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

Folder = Annotated[Path, typer.Argument(metavar="FOLDER", help="The notes folder.", show_default=False, readable=False)]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Agree to every question.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show what would happen, and write nothing in FOLDER.")]
Model = Annotated[str | None, typer.Option(metavar="NAME", help="A model to refine the plan, or none.")]
BaseUrl = Annotated[str | None, typer.Option(metavar="URL", help="The model's server, if it is not OpenAI.")]
AcceptUnknown = Annotated[
    bool, typer.Option("--accept-unknown-links", help="Move even though some notes cannot be read for links.")
]
