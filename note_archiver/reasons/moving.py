"""Why a move is not made as it was asked for."""

from note_archiver.reasons import Cause


class Held(Cause):
    LINK = "a link in {path} cannot be kept, because {why}"
    ORG_ATTACHMENTS = "Org looks for its attachments in the data folder beside it"
    OTHER_DISK = "its new folder is on another disk"
    READ_ONLY = "{path} is read-only"
    IN_USE = "it is open in another program, or locked"
    NOT_A_FOLDER = "{path} is no longer a folder"
    UNLISTED = "it would not be found again: {why}"
    CIRCULAR = "its new folder is inside it, or would be"
    WAITS_FOR_FOLDER = "its new folder is {path}, which is held back"
    INBOX = "{path} would no longer be the inbox"
    TIED_REPOSITORY = "git has recorded the path of {path}, for a submodule or a worktree; move it with git"
    IGNORED = "files in it are ignored here and would not be there; add the new path to the ignore patterns first"
    KEPT_OUT_OF_GIT = "git ignores files in it here and could commit them there; add the new path to .gitignore first"


class Skipped(Cause):
    HELD = "{path} is held back: {why}"
    UNUSABLE_LINE = "line {line} {why}"
    UNOPENED = "line {line}: {path} is {why}"
    NOT_THERE = "line {line}: {path} is not there"


class NotUndone(Cause):
    MISSING = "{path} was moved or deleted since, and is left alone"
    REPLACED = "{path} does not look like the file that was moved there, and is left alone"
    NAME_TAKEN = "{home} is another file now, so {path} goes back as {target}"
    TWO_VERSIONS = "{path} may be another version of {home}; both are kept"
    MAYBE_TORN = "{path} was edited after its links may have been half written; its old text is kept as {copy}"
    DRAFT_KEPT = "{path} holds text that was saved as the run stopped, and is kept"
    NEWER_PLAN = "{path} is a newer plan, so the run's own stays in the history"
