"""A connection owns a copse_client and the handles of its worlds. libcopse allows one thread at a time and frees on
close, so every call goes through here, under a lock and after a look at the handle."""
import contextlib
import ctypes
import threading

from ._errors import ClosedError, CopseError, error_for
from ._library import load
from ._values import text_of


class Handle(ctypes.c_void_p):
    """A client or a world of libcopse. It may be closed for a while before it is freed."""
    is_open = False

    def take(self) -> int | None:
        """Gives the address, which the caller is to free."""
        self.is_open = False
        address, self.value = self.value, None
        return address


class Connection:
    def __init__(self) -> None:
        self.library = load()
        self.lock = threading.RLock()
        self.handle = Handle()
        self.worlds: list[Handle] = []

    def failure(self) -> CopseError:
        """The last one. The caller has held the lock since the call that failed."""
        cause = text_of(self.library.copse_error_text(self.handle))
        return error_for(self.library.copse_error_status(self.handle), cause)

    def check_open(self, handle: Handle) -> None:
        if not handle.is_open:
            raise ClosedError(f"the {'world' if self.handle.is_open else 'client'} is closed")

    def _is_in_call(self) -> bool:
        # threading.Condition relies on this method, so every RLock has it.
        return bool(self.lock._is_owned())  # type: ignore[attr-defined]

    def close(self, world: Handle | None = None) -> None:
        """Closes one world, or else the client.

        A signal's handler or a finalizer can get here between any two steps of a call, which goes on to use the
        library's memory. That is then freed by a thread that waits for the call to end."""
        is_in_call = self._is_in_call()
        with self.lock:
            for each in [self.handle, *self.worlds] if world is None else [world]:
                each.is_open = False
            if is_in_call:
                threading.Thread(target=self.free_closed, name="copse-close").start()
            elif world is None:
                self._disconnect()
            elif world.value:
                self._detach(world)

    def free_closed(self) -> None:
        """Frees what was closed in the middle of a call. Nobody is left to hear of a failed checkpoint."""
        if self._is_in_call():
            return
        with self.lock:
            if not self.handle.is_open:
                self._disconnect()
            for world in [each for each in self.worlds if not each.is_open]:
                with contextlib.suppress(CopseError):
                    self._detach(world)

    def _detach(self, world: Handle) -> None:
        self.worlds = [each for each in self.worlds if each is not world]
        if self.library.copse_detach(world.take()):
            raise self.failure()

    def _disconnect(self) -> None:
        while self.worlds:
            self.worlds.pop().take()
        self.library.copse_disconnect(self.handle.take())
