"""Why the process that reads documents gave no answer."""

from note_archiver.reasons import Cause


class WorkerFault(Cause):
    TOO_SLOW = "takes more than a few seconds to read"
    CRASHED = "crashed the library that reads it"
    NOT_STARTED = "the library that reads it could not be started"
