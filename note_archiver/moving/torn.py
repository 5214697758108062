"""The first release edited in place, so a kill could leave a note with the new head on the old tail."""

from note_archiver.moving.changes import Edit

ANCHOR_BYTES = 64


def mended(now: bytes, edit: Edit, whole: bytes) -> bytes | None:
    """`now` with `whole` in place of the torn text, if that is there intact. The user may have written around it."""
    if edit.before in now:
        return None
    untouched = edit.before[: _shared_length(edit.before, edit.after)]
    starts = {0, now.find(edit.after[:ANCHOR_BYTES]), now.find(untouched[:ANCHOR_BYTES])}
    for start in sorted(starts - {-1}):
        written = _shared_length(now[start:], edit.after)
        torn = edit.after[:written] + edit.before[written:]
        if torn != edit.after and now.startswith(torn, start):
            return now[:start] + whole + now[start + len(torn) :]
    return None


def may_be_torn(now: bytes, edit: Edit) -> bool:
    """Of a file that the edit reached, and that `mended` can make nothing of."""
    return edit.before not in now and edit.after not in now


def _shared_length(first: bytes, second: bytes) -> int:
    differences = (at for at, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differences, min(len(first), len(second)))
