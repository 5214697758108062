"""Failures that a user can act on. Front ends show the message and no traceback."""

from note_archiver.reasons import Reason


class ArchiverError(Exception):
    """The message names the cause and, where there is one, the fix."""


class OutsideFolder(ArchiverError):
    """A path tried to leave the notes folder, or to reach a hidden file in it."""


class Explained(ArchiverError):
    """Carries its reason as a value, for code that handles it and goes on."""

    def __init__(self, reason: Reason) -> None:
        super().__init__(reason)
        self.reason = reason


class Unreadable(Explained):
    """One file cannot be read."""


class Cancelled(ArchiverError):
    """The user said no, or stop."""


def explain(error: BaseException) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}: {error.filename}" if error.filename else error.strerror
    return str(error) or type(error).__name__
