"""How firm a note's place is, in a word. The engine's confidence is only a rank, so it is never shown as a figure."""

from typing import NamedTuple

from note_archiver.plan.line import Line
from note_archiver.reasons.archiving import Retired

RETIRED = {Retired.FINISHED: "done", Retired.STALE: "stale"}


class Standing(NamedTuple):
    word: str
    tone: str


def standing(line: Line) -> Standing:
    if line.is_left:
        return Standing("", "dim")
    if line.is_users:
        return Standing("yours", "yours")
    known = line.known if line.known and line.known.folder == line.folder else None
    cause = known.reason.cause if known and known.reason else None
    if isinstance(cause, Retired):
        return Standing(RETIRED.get(cause, "held"), "dim" if line.item.ticked else "doubt")
    if not line.item.ticked:
        return Standing("unsure", "doubt")
    if known and known.by == "rule":
        return Standing("rule", "dim")
    return Standing("sure" if known and known.sure else "likely", "dim")


def need_of_a_look(line: Line) -> tuple[bool, bool, str, float]:
    """A sort key: the unsure first, then the least likely, and the user's own last."""
    if line.is_left:  # together by their nearest folder, so that they are quick to look through
        return False, not line.guess, line.guess or "", -line.known.confidence if line.known else 0.0
    if line.is_users:
        return True, False, "", 0.0
    return False, line.item.ticked, "", line.known.confidence if line.known else 0.0
