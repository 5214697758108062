"""What a search is busy with, what its results may lack, and what `forget` has done."""

from note_archiver.reasons import Cause


class SearchStage(Cause):
    INDEXING = "Indexing notes"


class SearchRemark(Cause):
    NOT_INDEXED = "Notes that are not searched yet: {count:,}."
    WORDS_ONLY = (
        "Notes searched by their words alone, so far: {count:,}. "
        "Each search weighs the meaning of more, and --thorough waits for all."
    )
    OPENINGS_ONLY = (
        "Notes whose meaning is known only from their opening, so far: {count:,}. "
        "Each search weighs more, and --thorough waits for all."
    )
    NO_ENCODER = "Meaning was not weighed with the encoder {name}, which {why}."
    UNREAD = "Notes that could not be searched: {count:,}, such as {path} ({why})."


class Forgotten(Cause):
    NOTHING = "Nothing is kept of this folder."
    ALL_BUT_HISTORY = "Deleted the index, the traces and the copies of old plans. The history stays, for undo."
    EVERYTHING = "Deleted the index, the traces, the copies of old plans and the history."
