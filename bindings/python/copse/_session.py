"""What all parts of a World share: its handle, its calls into C, and its names."""
from typing import Any

from ._connection import Connection, Handle
from ._values import c_text, text_of, unsigned


class Session:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._library = connection.library
        # Hold it from a call until what the call's pointers lead to has been read.
        self._lock = connection.lock
        self._handle = Handle()
        self._names: dict[str, int] = {}
        self._texts: dict[int, str] = {}
        self._epoch = 0  # It goes up whenever the library drops the events and their paths.

    def _call(self, function: Any, *arguments: object) -> None:
        """For a function that returns a status."""
        with self._lock:
            self._connection.check_open(self._handle)
            if function(self._handle, *arguments):
                raise self._connection.failure()

    def _read(self, function: Any, *arguments: object) -> Any:
        """For a function that returns a value."""
        with self._lock:
            self._connection.check_open(self._handle)
            return function(self._handle, *arguments)

    def _optional_name(self, text: str | None) -> int:
        return 0 if text is None else self.name_of(text)

    def name_of(self, text: str) -> int:
        """The number by which this world's arrays of events and questions know a name."""
        if text not in self._names:
            with self._lock:
                name = self._read(self._library.copse_name_of, c_text(text))
                if not name:
                    raise self._connection.failure()
                self._names[text] = name
        return self._names[text]

    def name_text(self, name: int) -> str:
        """The name that has this number, or "" if there is none."""
        text = self._texts.get(name) or text_of(self._read(self._library.copse_name_text, unsigned(name, 32, "name")))
        if text:
            self._texts[name] = text
        return text
