"""Why the engine places a note as it does, and its remarks on a plan."""

from note_archiver.reasons import Cause


class Placed(Cause):
    TOO_FEW = "too few notes to find topics in"
    ALONE = "like no other note"
    FITS_NONE = "fits no folder"
    NO_QUOTE = "has nothing safe to quote"
    MERGEABLE = "its folder could be merged into this one"
    MISFILED = "is more like this folder than its own"
    RULE = "by your rule"
    MOVED_BACK = "you moved it back before"
    DECLINED = "left unticked in the last plan"


class Remark(Cause):
    OVERLAP = "Your folders overlap too much for any note to be called sure."
    RECORD = (
        "On your own notes, going by where they are now, sure is right {percent}% of the time ({right:,} of {tried:,})."
    )
    NO_ENGLISH_ENCODER = "The English encoder {why}, so its notes were sorted by their words alone."
    NO_MULTILINGUAL_ENCODER = "The multilingual encoder {why}, so its notes were sorted by their words alone."
