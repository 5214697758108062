"""The one list that a dry run shows and that apply or undo carries out."""

from dataclasses import dataclass, field

from note_archiver.errors import ArchiverError
from note_archiver.events import plural
from note_archiver.notes.scan import Version
from note_archiver.reasons import Reason


@dataclass(frozen=True)
class Move:
    source: str
    target: str
    version: Version
    is_attachment: bool = False
    digest: str = ""  # of its text once moved, to know it again if the user moves it on


@dataclass(frozen=True)
class Edit:
    path: str  # after the moves
    before: bytes
    after: bytes

    def is_cut_short(self, data: bytes) -> bool:
        """Whether `data` is what a crash in the middle of this edit leaves: a new head on the old tail."""
        written = next((at for at, (a, b) in enumerate(zip(data, self.after, strict=False)) if a != b), None)
        written = min(len(data), len(self.after)) if written is None else written
        return data != self.before and len(data) >= len(self.before) and data[written:] == self.before[written:]


@dataclass(frozen=True)
class PlanCopy:
    path: str | None  # None for a plan outside the folder, which is left where it is
    data: bytes


@dataclass
class Changes:
    new_folders: list[str] = field(default_factory=list)
    moves: list[Move] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)
    removed_folders: list[str] = field(default_factory=list)
    plan: PlanCopy | None = None
    # (file, target) of links that were dangling or doubtful and are left as written. Undo leaves them too.
    spared: list[tuple[str, str]] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)  # what was asked for and will not happen, and why
    held: int = 0  # how many notes cannot be moved
    unknown: dict[str, Reason] = field(default_factory=dict)  # files whose links cannot be seen, and why

    def summary(self) -> str:
        attachments = sum(move.is_attachment for move in self.moves)
        parts = [
            (len(self.moves) - attachments, "note", "moved"),
            (attachments, "attachment", "moved"),
            (len(self.edits), "file", "relinked"),
            (len(self.new_folders), "folder", "made"),
            (len(self.removed_folders), "empty folder", "removed"),
        ]
        return ", ".join(f"{plural(count, noun)} {verb}" for count, noun, verb in parts if count) or "nothing to change"

    def blind_spot(self) -> str:
        examples = "; ".join(f"{path}: {reason}" for path, reason in list(self.unknown.items())[:5])
        return f"The links in {plural(len(self.unknown), 'place')} are unknown and might break ({examples})."

    def refuse_if_blind(self) -> None:
        if self.unknown:
            advice = "Download what is missing or make it readable, or pass --accept-unknown-links."
            raise ArchiverError(f"Nothing was moved. {self.blind_spot()} {advice}")
