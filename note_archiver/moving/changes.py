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
    is_folder: bool = False  # one that was asked for by name, and not an attachment
    files: int = 0  # how many such a folder carries, not counting hidden ones


@dataclass(frozen=True)
class Edit:
    path: str  # after the moves
    before: bytes
    after: bytes


@dataclass(frozen=True)
class PlanCopy:
    path: str | None  # None for a plan outside the folder, which is left where it is
    data: bytes


@dataclass(frozen=True)
class Tally:
    """How much a list of changes does."""

    notes: int
    attachments: int
    edits: int
    new_folders: int
    removed_folders: int
    folders: int = 0
    files_in_folders: int = 0

    def __str__(self) -> str:
        parts = [
            (self.notes, "note", "moved"),
            (self.attachments, "attachment", "moved"),
            (self.edits, "file", "relinked"),
            (self.new_folders, "folder", "made"),
            (self.removed_folders, "empty folder", "removed"),
        ]
        phrases = [f"{plural(count, noun)} {verb}" for count, noun, verb in parts if count]
        if self.folders:
            phrases.insert(0, f"{plural(self.folders, 'folder')} moved with {plural(self.files_in_folders, 'file')}")
        return ", ".join(phrases) or "nothing to change"


@dataclass
class Changes:
    new_folders: list[str] = field(default_factory=list)
    moves: list[Move] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)
    removed_folders: list[str] = field(default_factory=list)
    plan: PlanCopy | None = None
    # (file, target) of links that were dangling or doubtful and are left as written. Undo leaves them too.
    spared: list[tuple[str, str]] = field(default_factory=list)
    skipped: list[Reason] = field(default_factory=list)  # what was asked for and will not happen, and why
    held: int = 0  # how many notes cannot be moved
    unknown: dict[str, Reason] = field(default_factory=dict)  # files whose links cannot be seen, and why
    # Only an undo has the rest.
    leftovers: list[str] = field(default_factory=list)  # files of our own that a kill left, to be removed
    copies: dict[str, bytes] = field(default_factory=dict)  # old texts to keep beside notes that may be torn
    takes_back: dict[str, str] = field(default_factory=dict)  # for each move's source, where the run had sent it
    remaining: list[str] = field(default_factory=list)  # targets of the run that a later undo may yet take back

    def tally(self) -> Tally:
        attachments = sum(move.is_attachment for move in self.moves)
        folders = [move for move in self.moves if move.is_folder]
        return Tally(
            notes=len(self.moves) - attachments - len(folders),
            attachments=attachments,
            edits=len(self.edits),
            new_folders=len(self.new_folders),
            removed_folders=len(self.removed_folders),
            folders=len(folders),
            files_in_folders=sum(move.files for move in folders),
        )

    def summary(self) -> str:
        return str(self.tally())

    def become(self, other: "Changes") -> None:
        """So that whoever holds the preview can report what was really done."""
        vars(self).update(vars(other))

    def blind_spot(self) -> str:
        examples = "; ".join(f"{path}: {reason}" for path, reason in list(self.unknown.items())[:5])
        return f"The links in {plural(len(self.unknown), 'place')} are unknown and might break ({examples})."

    def refuse_if_blind(self) -> None:
        if self.unknown:
            advice = "Download what is missing, close or unlock what cannot be read, or pass --accept-unknown-links."
            raise ArchiverError(f"Nothing was moved. {self.blind_spot()} {advice}")
