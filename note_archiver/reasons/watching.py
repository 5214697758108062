"""What the watcher decides and says. Its state file stores the names of `Waits`, so they must not change."""

from note_archiver.reasons import Cause


class Waits(Cause):
    FROM_BEFORE = "was here before watching began"
    TAKEN_OUT = "you took it out of {folder}"
    WAS_IGNORED = "it was ignored in its folder"
    SAVED_AGAIN = "saved again after it moved; both versions are kept, see {path}"
    UNTICKED = "unticked in the plan that you edited"
    UNDONE = "you undid its last move"
    UNSURE = "maybe {folder}"
    NO_LIKENESS = "like none of your folders"
    WOULD_MOVE = "would move to {path}"
    IGNORED = "ignored"
    BAD_RULE = "a rule's {problem}"
    CANNOT_MOVE = "{problem}"
    RECORDED = "{words}"  # the first format of the state file kept only the words


class Unsettled(Cause):
    NOT_QUIET = "until it is quiet for {seconds:g} seconds"
    OPEN = "open in an editor"


class WatchNotice(Cause):
    WATCHING = "Watching {folder}."
    WATCHING_DRY = "Watching {folder} (dry run)."
    WITH_RECORD = "{watching} {record}"
    FOR_REVIEW = "Left for review: {notes}."
    FOLDER_GONE = "{folder} is gone. Waiting for that to change."
    TROUBLE = "{problem} Waiting for that to change."
    POLLING = "The system gives no file events ({problem}), so the folder is polled."
    TOKENS_SPENT = "Today's tokens are spent, so the model was not asked about {notes}."
    MODEL_NOT_ASKED = "The model was not asked: {problem}"
    NOTHING_TO_SHOW = "There was nothing that the model may see."
    MODEL_FAILED = "{failure}"
    MODEL_ANSWERED = "The model's view of {notes} is in {plan}."
