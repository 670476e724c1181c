"""The exceptions. There is one for each status that a game may want to tell from the others."""
from ._enums import Status


class CopseError(Exception):
    """A call has failed. The message names the cause."""
    status: Status = Status.SYSTEM


class LibraryError(CopseError):
    """libcopse is missing or too old. The message says what to install."""


class InvalidError(CopseError, ValueError):
    """A bad argument, or a call at the wrong time."""
    status = Status.INVALID


class ClosedError(InvalidError):
    """The client or the world has been closed."""


class NotFoundError(CopseError, LookupError):
    """There is no such world, tree, actor, key or other named thing."""
    status = Status.NOT_FOUND


class StaleError(CopseError):
    """The actor was removed."""
    status = Status.STALE


class LimitError(CopseError):
    """A size or a count is over one of the limits in the manual."""
    status = Status.LIMIT


class DocumentError(CopseError):
    """A tree was refused. The message has a `file:line:column: cause` line for each error."""
    status = Status.DOCUMENT


class ConflictError(CopseError):
    """It exists already, or someone else holds or needs it."""
    status = Status.CONFLICT


class DeniedError(CopseError):
    """The client's user or key, or the session's role, does not permit it."""
    status = Status.DENIED


class TimedOutError(CopseError, TimeoutError):
    """The daemon has not answered in time. The request may still be carried out."""
    status = Status.TIMEOUT


class NoDaemonError(CopseError, ConnectionError):
    """There is no daemon, or it died. A world takes up its session again when the daemon is back."""
    status = Status.NO_DAEMON


class SessionEndedError(CopseError):
    """The session is over. Close the world and attach again."""
    status = Status.SESSION_ENDED


class StorageError(CopseError):
    """The daemon's disk is full or failing."""
    status = Status.STORAGE


class DamagedError(CopseError):
    """Stored or imported bytes fail their checks."""
    status = Status.DAMAGED


_BY_STATUS = {kind.status: kind for kind in CopseError.__subclasses__() if kind is not LibraryError}


def error_for(status: int, text: str) -> CopseError:
    """Makes the exception for a copse_status."""
    error = _BY_STATUS.get(Status(status), CopseError)(text)
    error.status = Status(status)
    return error
