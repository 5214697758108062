"""Why no plan was made, and what became of the one before."""

from note_archiver.reasons import Cause


class NoPlan(Cause):
    ALL_FIT = "All {notes} are where they fit. Nothing to plan."
    NONE_LOOSE = "No loose notes to sort. To review the {notes} in folders, use --all or “Review filed notes too”."
    NOT_YET = "Then plan again."
    NO_NOTES = "There are no notes to sort in {folder}."
    ALL_STAY = "There are no notes to sort in {folder} ({files}: {why})."


class OldPlan(Cause):
    KEPT = "The replaced file is kept as {copy}"
