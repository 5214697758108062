"""Why a link cannot be kept."""

from note_archiver.reasons import Cause


class Unlinkable(Cause):
    """Each speaks of the file that holds the link."""

    CHANGED = "it changed while it was being read"
    READ_ONLY = "it is read-only"
    ENCODING_IN_DOUBT = "it has too little text to be sure of its encoding; save it as UTF-8"
    ENCODING_TOO_NARROW = "its encoding, {codec}, cannot hold the new path; save it as UTF-8"
    ENCODING_WOULD_CHANGE = "it might be misread once edited, being in {codec}; save it as UTF-8"
    UNSPELLABLE = "the new path has characters that its kind of link cannot hold"
    BREAKS_FRONT_MATTER = "the new path would break its front matter"
    NO_PATH = "no path would lead to the right file"
    UNKNOWN_FORM = "it names {path} in a form that is not safe to edit"
    TOO_LARGE = "it is too large to edit, and names {path}"
    DOCUMENT = "it is a document, which is never edited, and links to {path}"
    HIDDEN = "it is hidden, so it is never edited, and links to {path}"
    SYMLINK = "it is a symbolic link to {path}"
