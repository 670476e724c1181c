"""Events and questions as objects, and the nodes that they come from."""
import ctypes
import json
from typing import Any, TypeVar

from . import raw
from ._arrays import Vectors, links_from, points_from
from ._enums import EventFlags, EventKind, MoveFailure, Result
from ._errors import InvalidError
from ._session import Session
from ._values import Actor, Link, Vec3, actor_of, c_actor, c_text, c_vector, text_of, vector_of

Param = TypeVar("Param", bool, int, float, str, Vec3)


class Node:
    """A node, decorator or service at one place in an agent's tree. It is valid for the session."""
    __slots__ = ("_session", "handle")

    def __init__(self, session: Session, handle: int) -> None:
        self._session = session
        self.handle = handle
        """The number by which arrays of events and questions know it."""

    def _read(self, function: str, *arguments: object) -> Any:
        return self._session._read(getattr(self._session._library, function), self.handle, *arguments)

    @property
    def name(self) -> str:
        """Its name in the tree."""
        return text_of(self._read("copse_node_name"))

    @property
    def type(self) -> str:
        """Such as "action" or "cone_check"."""
        return text_of(self._read("copse_node_type"))

    @property
    def parent(self) -> "Node | None":
        """The node above it; for a decorator or a service, the one that it is on."""
        handle = self._read("copse_node_parent")
        return Node(self._session, handle) if handle else None

    @property
    def params(self) -> dict[str, Any]:
        """All its params, as the tree gives them."""
        return dict(json.loads(self._read("copse_params_json") or "{}"))

    def param(self, name: str, fallback: Param) -> Param:
        """The param, or `fallback` if it is missing or of another type. "a.b" and "a.0" reach into maps and lists."""
        found: Any
        if isinstance(fallback, Vec3):
            found = vector_of(self._read("copse_param_vector", c_text(name), c_vector(fallback)))
        elif isinstance(fallback, str):
            found = self._read("copse_param_text", c_text(name), None)
            found = fallback if found is None else text_of(found)
        else:
            if isinstance(fallback, int) and not -2 ** 63 <= fallback < 2 ** 63:
                raise OverflowError(f"fallback: {fallback} does not fit in 64 bits")
            function = {bool: "copse_param_bool", int: "copse_param_int"}.get(type(fallback), "copse_param_number")
            found = self._read(function, c_text(name), fallback)
        return found  # type: ignore[no-any-return]

    def param_count(self, name: str) -> int:
        """How many items a list has; 0 if the param is missing or no list."""
        return int(self._read("copse_param_count", c_text(name)))

    def param_key(self, name: str) -> str | None:
        """The key of a `{key: Name}` param."""
        return self._session.name_text(self._read("copse_param_key", c_text(name))) or None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and (self._session, self.handle) == (other._session, other.handle)

    def __hash__(self) -> int:
        return self.handle

    def __repr__(self) -> str:
        return f"Node({self.handle})"


class _FromAgent:
    __slots__ = ("_session", "_raw")

    def __init__(self, session: Session, record: raw.copse_event | raw.copse_question) -> None:
        self._session, self._raw = session, record

    @property
    def actor(self) -> Actor:
        """The agent's actor."""
        return actor_of(self._raw.actor)

    @property
    def user(self) -> int:
        """The number that the game gave the agent."""
        return int(self._raw.user)

    @property
    def node(self) -> Node:
        """The node, decorator or service that it comes from."""
        return Node(self._session, self._raw.node)

    @property
    def flags(self) -> EventFlags:
        """More about it."""
        return EventFlags(self._raw.flags)


class Question(_FromAgent):
    """The check of a custom decorator, or the turn of an immediate service."""
    __slots__ = ()

    @property
    def condition(self) -> str:
        """The name of the condition, or of the service."""
        return self._session.name_text(self._raw.condition)


class Event(_FromAgent):
    """Something that an agent did in a tick. It may be kept, but its path must be read before the next tick."""
    __slots__ = ("_epoch",)

    def __init__(self, session: Session, record: raw.copse_event) -> None:
        super().__init__(session, record)
        self._epoch = session._epoch

    @property
    def kind(self) -> EventKind:
        """What it reports."""
        return EventKind(self._raw.kind)

    @property
    def name(self) -> str:
        """The action, condition, service or key; for a built-in node its type, such as "move_to"."""
        return self._session.name_text(self._raw.name)

    @property
    def run(self) -> int:
        """Identifies one run of an action or a move_to; otherwise it is 0."""
        return int(self._raw.run)

    @property
    def result(self) -> Result:
        """How the run or the tree ended, or what a check gave."""
        return Result(self._raw.result)

    @property
    def elapsed(self) -> float:
        """For a tick, the seconds since the last one or since activation; otherwise 0."""
        return float(self._raw.elapsed) if self.kind == EventKind.TICK else 0.0

    @property
    def cause(self) -> Node | None:
        """For an abort, the decorator that asked for it, if one did."""
        return Node(self._session, self._raw.cause) if self.kind == EventKind.ABORT and self._raw.cause else None

    @property
    def move_failure(self) -> MoveFailure:
        """For the finish of a move_to, why it failed."""
        return MoveFailure(self._session._library.copse_why_move_failed(ctypes.byref(self._raw)))

    def _read_path(self, function: Any) -> Any:
        if self._epoch != self._session._epoch:
            raise InvalidError("the path of an event must be read before the next tick begins")
        return self._session._read(function, ctypes.byref(self._raw))

    @property
    def waypoints(self) -> Vectors:
        """For a path, its points from the agent to the end, in an array of the shape (n, 3)."""
        with self._session._lock:
            points = self._read_path(self._session._library.copse_waypoints)
            return points_from(points.items, points.count)

    @property
    def links(self) -> list[Link]:
        """For a path, its off-mesh links in order."""
        with self._session._lock:
            return links_from(self._read_path(self._session._library.copse_path_links))

    def finish(self, result: Result | bool = Result.SUCCESS) -> None:
        """Ends this event's run, or acknowledges its latent abort. A run that is over is ignored."""
        self._session._call(self._session._library.copse_finish, c_actor(self.actor), self.run, outcome_of(result))

    def __repr__(self) -> str:
        name = self.name if self._session._handle.is_open else self._raw.name
        return f"Event({self.kind.name}, {name!r}, {self.actor!r})"


def outcome_of(result: Result | bool) -> Result:
    if isinstance(result, Result):
        return result
    if result not in (True, False):
        raise TypeError(f"{result!r} is neither a Result nor a bool")
    return Result.SUCCESS if result else Result.FAILURE
