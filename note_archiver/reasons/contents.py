"""Why what is in a note keeps it from being sorted."""

from note_archiver.reasons import Cause


class Unsorted(Cause):
    EMPTY = "empty"
    PINNED = "pinned by archive: false"
    PLAN = "an archive plan"


class DocumentFault(Cause):
    DAMAGED = "damaged, or not what its name says"
    SCAN = "a scan with no text layer"
    ENCRYPTED = "encrypted"
    ENCRYPTED_OR_OLD = "encrypted, or in the old .doc format"
    UNPACKS_TOO_LARGE = "unpacks to more than the limit of {text} MB of text or {total} MB in all"
