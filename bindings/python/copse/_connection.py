"""A connection owns a copse_client and the handles of its worlds. libcopse allows one thread at a time and frees on
close, so every call goes through here, under a lock and after a look at the handle."""
import ctypes
import threading

from ._errors import ClosedError, CopseError, InvalidError, error_for
from ._library import load
from ._values import text_of


class Connection:
    def __init__(self) -> None:
        self.library = load()
        self.lock = threading.RLock()
        self.handle = ctypes.c_void_p()
        self.worlds: list[ctypes.c_void_p] = []
        self.evaluations = 0  # Those under way, whose C frames are on the stack.

    def failure(self) -> CopseError:
        """The last one. The caller has held the lock since the call that failed."""
        cause = text_of(self.library.copse_error_text(self.handle))
        return error_for(self.library.copse_error_status(self.handle), cause)

    def check_open(self, handle: ctypes.c_void_p) -> None:
        if not handle:
            raise ClosedError(f"the {'world' if self.handle else 'client'} is closed")

    def check_not_evaluating(self, what: str) -> None:
        if self.evaluations:
            raise InvalidError(f"cannot {what} inside a check")

    def close(self) -> None:
        with self.lock:
            self.check_not_evaluating("close the client")
            handle = self.handle.value
            for each in [self.handle, *self.worlds]:
                each.value = None
            self.library.copse_disconnect(handle)
