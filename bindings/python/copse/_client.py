"""The client: a connection to a daemon, through which a program pushes trees, attaches to worlds and administers."""
import ctypes
import json
import weakref
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from . import raw
from ._connection import Connection
from ._enums import LengthUnit, Offline, Persist, Role, StartMode, Status, Subscription, Transport, UpAxis
from ._errors import InvalidError, error_for
from ._values import FilePath, c_optional_text, c_path, c_text, c_texts, milliseconds, unsigned
from ._world import World


class Reply(NamedTuple):
    """The answer to a request: its JSON object, and the bytes that some operations add."""
    result: dict[str, Any]
    data: bytes


class Client:
    """A connection to a daemon. Use it in a `with` statement, or close it.

    Threads may share a client, and then take turns. To tick worlds at once, give each thread its own."""

    def __init__(self, endpoint: FilePath | None = None, *, private_daemon: bool = False, name: str | None = None,
                 timeout: float | None = None, key_file: FilePath | None = None, workers: int = 0,
                 daemon_path: FilePath | None = None) -> None:
        """Connects.

        endpoint: a state folder or tcp://HOST:PORT; by default COPSE_ENDPOINT, or the default folder.
        private_daemon: starts a daemon that lasts as long as this client, in `endpoint` or a temporary folder.
        name: how operators and other sessions see this client; by default the program's name.
        timeout: the seconds after which a wait for the daemon ends; by default 10.
        key_file: for an encrypted endpoint, this client's key pair and the daemon's public key.
        workers: those of a private daemon; by default one for each core.
        daemon_path: by default COPSE_DAEMON, or copsed on PATH or as installed."""
        settings = raw.copse_client_def(
            endpoint=c_path(endpoint), private_daemon=private_daemon, name=c_optional_text(name),
            timeout_ms=milliseconds(timeout, "timeout"), key_file=c_path(key_file),
            workers=unsigned(workers, 32, "workers"), daemon_path=c_path(daemon_path))
        self._connection = connection = Connection()
        self._library = connection.library
        weakref.finalize(self, connection.close)
        if self._library.copse_connect(ctypes.byref(settings), ctypes.byref(connection.handle)):
            failure = connection.failure() if connection.handle else error_for(Status.MEMORY, "out of memory")
            connection.close()
            raise failure
        connection.handle.is_open = True

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Closes its worlds too, and stops a private daemon. Closing again does nothing."""
        self._connection.close()

    def _call(self, function: Any, *arguments: object) -> None:
        connection = self._connection
        with connection.lock:
            connection.check_open(connection.handle)
            if function(connection.handle, *arguments):
                raise connection.failure()

    def set_timeout(self, seconds: float) -> None:
        """Changes how long each wait for the daemon may last."""
        self._call(self._library.copse_set_timeout, milliseconds(seconds, "seconds"))

    def restart_daemon(self, *, crash: bool = False) -> None:
        """Stops the private daemon, cleanly or as a crash would, and starts it again on its folder."""
        self._call(self._library.copse_restart_daemon, crash)

    def push_trees(self, *documents: str) -> None:
        """Stores trees, given as YAML or JSON text, as one new revision. Nothing is stored if any is refused."""
        self._call(self._library.copse_push_tree_texts, _pointers(c_texts(documents, "documents")), len(documents))

    def push_tree_files(self, *paths: FilePath) -> None:
        """Stores the trees in these files as one new revision. Nothing is stored if any is refused."""
        self._call(self._library.copse_push_tree_files, _pointers([c_path(each) or b"" for each in paths]), len(paths))

    def push_nav_file(self, name: str, path: FilePath) -> None:
        """Stores a navigation mesh under this name, as a new revision."""
        self._call(self._library.copse_push_nav_file, c_text(name), c_path(path))

    def request(self, operation: str, arguments: Mapping[str, Any] | None = None, data: bytes = b"") -> Reply:
        """Makes one of the protocol's requests, such as "status"."""
        data, reply = bytes(memoryview(data)), raw.copse_reply()
        sent = raw.copse_bytes(ctypes.cast(ctypes.c_char_p(data), ctypes.c_void_p), len(data))
        with self._connection.lock:
            self._call(self._library.copse_request, c_text(operation), json.dumps(dict(arguments or {})).encode(),
                       ctypes.byref(sent), ctypes.byref(reply))
            return Reply(json.loads(reply.json), ctypes.string_at(reply.bytes.data or 0, reply.bytes.size))

    def stream(self, operation: str, arguments: Mapping[str, Any] | None = None, *,
               idle: bool = False) -> Iterator[Any]:
        """Yields the items of a stream until it ends. With `idle` it yields None a few times a second while nothing
        happens, so that the loop can stop."""
        asked = dict(arguments or {})
        while True:
            page = self.request(operation, asked).result
            if not isinstance(page.get("items"), list):
                raise InvalidError(f'"{operation}" is not a stream; use `request`')
            yield from page["items"]
            if page.get("ended"):
                return
            if idle and not page["items"]:
                yield None
            if "cursor" in page:
                asked["cursor"] = page["cursor"]

    def attach(self, name: str, *, role: Role = Role.DRIVER, transport: Transport = Transport.BEST,
               start: StartMode = StartMode.RESUME, up: UpAxis = UpAxis.DEFAULT, unit: LengthUnit = LengthUnit.DEFAULT,
               persist: Persist = Persist.DEFAULT, offline: Offline = Offline.DEFAULT,
               navs: Iterable[str] | None = None, take_over: bool = False, move_to_as_action: bool = False,
               events: Subscription | None = None, answer_timeout: float | None = None,
               actions: Iterable[str] | None = None, conditions: Iterable[str] | None = None,
               services: Iterable[str] | None = None) -> World:
        """Begins a session with a world. A driver creates the world if it is new, and the settings after `transport`
        are a driver's. A default keeps what the world has.

        navs: the names of pushed meshes. Each agent uses the one for its size.
        take_over: ends the session of a driver that is still there.
        move_to_as_action: the game finds its own paths, and move_to is an action of that name.
        events: the kinds to produce; by default all but checks, without built-in tasks.
        answer_timeout: the session ends if a round of checks takes more seconds than this; by default 10.
        actions, conditions, services: if any is given, a tree that needs anything else is refused for this world."""
        settings = raw.copse_world_def(
            name=c_text(name), role=Role(role), transport=Transport(transport), start=StartMode(start), up=UpAxis(up),
            unit=LengthUnit(unit), persist=Persist(persist), offline=Offline(offline), take_over=take_over,
            move_to_as_action=move_to_as_action, events=unsigned(events or 0, 32, "events"),
            answer_timeout_ms=milliseconds(answer_timeout, "answer_timeout"),
            declares=any(each is not None for each in (actions, conditions, services)))
        given = {"navs": navs, "actions": actions, "conditions": conditions, "services": services}
        lists = {field: _pointers(c_texts(names, field)) for field, names in given.items() if names is not None}
        for field, items in lists.items():
            setattr(settings, field, raw.copse_name_list(ctypes.addressof(items), len(items)))
        world = World(self, self._connection)
        settings.check = ctypes.cast(world._evaluation_callback, ctypes.c_void_p)
        self._connection.free_closed()
        with self._connection.lock:
            self._call(self._library.copse_attach, ctypes.byref(settings), ctypes.byref(world._handle))
            self._connection.worlds.append(world._handle)
            world._handle.is_open = True
            # A signal's handler may have closed the client meanwhile.
            if not self._connection.handle.is_open:
                world._handle.is_open = False
        return world


def _pointers(texts: list[bytes]) -> "ctypes.Array[ctypes.c_char_p]":
    return (ctypes.c_char_p * len(texts))(*texts)
