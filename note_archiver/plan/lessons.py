"""What an applied plan leaves behind for later plans and the watcher: descriptions, and the user's own placings."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from note_archiver.errors import ArchiverError
from note_archiver.notes.layout import Relocation
from note_archiver.notes.names import parent
from note_archiver.notes.text import decode
from note_archiver.plan.baseline import Baselines
from note_archiver.plan.decisions import Spellings, decisions_in
from note_archiver.plan.versions import PlanVersion
from note_archiver.state import write_atomically

FORMAT = 1
FILE = "lessons.json"


@dataclass
class Lessons:
    descriptions: dict[str, str] = field(default_factory=dict)  # by folder
    answered: set[str] = field(default_factory=set)  # the paths that the user's own lines sent notes to

    @classmethod
    def load(cls, state: Path) -> "Lessons":
        file = state / FILE
        if not file.exists():
            return cls()
        try:
            stored = json.loads(file.read_bytes())
            if stored["format"] > FORMAT:
                raise ArchiverError(f"{file} is from a newer note-archiver. Upgrade to use it.")
            return cls(dict(stored["descriptions"]), set(stored["answered"]))
        except (ValueError, LookupError, TypeError) as error:
            raise ArchiverError(
                f"{file} is damaged. Restore it, or delete it and describe your folders anew."
            ) from error


def keep_lessons(state: Path, plan: bytes, moves: Mapping[str, str]) -> None:
    """From a plan that has just been applied, and the moves that it made."""
    version = PlanVersion.of(decode(plan), Baselines(state))
    folders = {parent(target) for target in moves.values()}
    decisions = decisions_in(version.document, version.baseline, Spellings(moves, folders))
    known = Lessons.load(state)
    # The planner shows a folder's description, so one that is gone from under its heading was deleted on purpose.
    descriptions = {
        folder: words for folder, words in known.descriptions.items() if folder not in version.baseline.headings
    }
    descriptions |= {folder: words for folder, words in decisions.named.items() if words}
    relocate = Relocation(moves)  # what was said of a whole folder goes with it. Its old name keeps it, for an undo
    descriptions = {relocate(folder): words for folder, words in descriptions.items()} | descriptions
    answered = set(map(relocate, known.answered - moves.keys()))
    answered |= {target for source, target in moves.items() if source in decisions.lines}
    write_atomically(
        state / FILE, json.dumps({"format": FORMAT, "descriptions": descriptions, "answered": sorted(answered)})
    )
