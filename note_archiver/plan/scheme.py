"""A scheme: folders, what belongs in them, and notes that are known to.

It is the same value whether it comes from a flag, the settings, the plan file or the TUI.
The engine carries it, with the folders on disk, to all the other notes.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from note_archiver.errors import ArchiverError
from note_archiver.notes.names import FolderSpellings
from note_archiver.notes.sandbox import Sandbox
from note_archiver.plan.evidence import folder_problem
from note_archiver.plan.model import Proposal


@dataclass(frozen=True)
class Scheme:
    named: Mapping[str, str] = field(default_factory=dict)  # the folders that the user named, and their descriptions
    answers: Mapping[str, str | None] = field(default_factory=dict)  # where a note belongs; None for nowhere
    proposals: Mapping[str, Proposal] = field(default_factory=dict)
    is_closed: bool = False  # no folder may be invented

    @property
    def folders(self) -> set[str]:
        answered = {folder for folder in self.answers.values() if folder}
        return {*self.named, *answered, *(proposal.folder for proposal in self.proposals.values())}


def named_folders(typed: Iterable[str], sandbox: Sandbox, existing: Iterable[str]) -> dict[str, str]:
    """From texts such as `Money: tax, bank` to folders and their descriptions."""
    spellings = FolderSpellings(existing)
    named: dict[str, str] = {}
    for text in typed:
        name, *description = re.split(r"[:：](?![/\\])", text, maxsplit=1)
        folder = spellings.of(sandbox.typed_folder(name.strip().rstrip("/\\") or "."))
        if not folder:
            raise ArchiverError(f'"{text}" names no folder. Write "Name", or "Name: what belongs there".')
        if problem := folder_problem(folder, sandbox):
            raise ArchiverError(f"The {problem}.")
        named[folder] = " ".join("".join(description).split()) or named.get(folder, "")
    return named
