"""Where something in the archive came from, so that it can be brought back."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from note_archiver.moving.changes import Move
from note_archiver.notes.names import bare_name, base, folded, lineage, parent


class Origin(NamedTuple):
    """As in a plan, a folder's paths end in a slash."""

    path: str
    was_at: str


@dataclass(frozen=True)
class Origins:
    moves: Sequence[Move]  # all that were made, the oldest first
    folders: Collection[str]
    is_archive: Callable[[str], bool]

    def of(self, path: str) -> Origin | None:
        """What went with a whole folder comes back with it. None if the history does not know."""
        here = path.rstrip("/")
        then = here  # where it was at the time of each move
        for move in reversed(self.moves):
            if move.target not in lineage(then):
                continue
            inside = then.removeprefix(move.target)
            if self.is_archive(parent(move.source)):  # it was only moved within the archive
                then = move.source + inside
                continue
            whole = here.removesuffix(inside)
            if whole != here and base(whole) == base(move.target) and self.is_archive(parent(whole)):
                return Origin(f"{whole}/", f"{move.source}/")
            slash = path.removeprefix(here)
            return Origin(path, move.source + inside + slash)
        return None

    def likely_home(self, path: str) -> str:
        """For what was archived by hand: the same place outside the archive, as far down as there is one."""
        archive, *inside = filter(self.is_archive, lineage(parent(path.rstrip("/"))))
        home = parent(archive)
        current = sorted(folder for folder in self.folders if not self.is_archive(folder))
        for step in inside:
            children = [folder for folder in current if parent(folder) == home]
            namesakes = [folder for folder in children if folded(base(folder)) == folded(base(step))]
            if bare_name(step):  # `Areas` serves for `2 Areas`
                namesakes += [folder for folder in children if bare_name(folder) == bare_name(step)]
            if not namesakes:
                break
            home = namesakes[0]
        return home
