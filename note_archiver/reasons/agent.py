"""What a model did with a note, and how its run ended."""

from note_archiver.reasons import Cause


class ByModel(Cause):
    HOLDS_WORD = "holds a word that the model chose for this folder"
    NO_FOLDER = "the model found no folder for it"
    FAILED = "{failure}. This is the local plan."
    FAILED_AFTER_EDIT = "{failure}. This is the local plan, with the model's 1 verified edit."
    FAILED_AFTER_EDITS = "{failure}. This is the local plan, with the model's {edits} verified edits."
