"""A number with its noun, as a detail of another reason."""

from note_archiver.reasons import Cause, Reason


class Amount(Cause):
    NOTE = "1 note"
    NOTES = "{count:,} notes"
    FILE = "1 file"
    FILES = "{count:,} files"


def note_count(count: int) -> Reason:
    return Amount.NOTE() if count == 1 else Amount.NOTES(count=count)


def file_count(count: int) -> Reason:
    return Amount.FILE() if count == 1 else Amount.FILES(count=count)
