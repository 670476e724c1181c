"""The world: one session, put together from the parts in the other modules."""
import ctypes
import enum
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, overload

from . import raw
from ._actors import Bodies
from ._agents import Agents
from ._connection import Connection
from ._enums import LengthUnit, UpAxis
from ._errors import CopseError
from ._groups import Groups
from ._keys import Key
from ._navigation import Navigation
from ._senses import Senses
from ._ticks import Ticks
from ._values import Actor, Vec3

if TYPE_CHECKING:
    from ._client import Client

Plain = TypeVar("Plain", bound=bool | int | float | str | enum.Enum)


class WorldInfo(NamedTuple):
    """`created` says whether this attach made or emptied the world. `saved_tick` is that of the last checkpoint known
    to be on disk, and every actor's slot is below `slot_count`."""
    created: bool
    up: UpAxis
    unit: LengthUnit
    tick: int
    revision: int
    saved_tick: int
    time: float
    actors: int
    agents: int
    slot_count: int


class World(Ticks, Bodies, Agents, Groups, Senses):
    """A session with a world, which `Client.attach` begins. Use it in a `with` statement, or close it.

    The methods that add, remove or set something only write an input, which takes effect in the next tick."""

    def __init__(self, client: "Client", connection: Connection) -> None:
        super().__init__(connection)
        self.client = client
        """The client that it belongs to."""
        self.nav = Navigation(self)
        """Paths, rays and points on the world's meshes."""

    def __enter__(self) -> "World":
        return self

    def __exit__(self, kind: object, failure: BaseException | None, traceback: object) -> None:
        try:
            self.close()
        except CopseError:
            if failure is None:
                raise

    def close(self) -> None:
        """Ends the session. A driver waits for the checkpoint, and raises if that fails; the world is closed all the
        same. Closing again does nothing. In a handler or a check, the session ends once the tick has returned."""
        self._connection.close(self._handle)

    @property
    def info(self) -> WorldInfo:
        """The world's clock and counts, without a round trip."""
        info = raw.copse_world_info()
        self._call(self._library.copse_get_world_info, ctypes.byref(info))
        return WorldInfo(info.created, UpAxis(info.up), LengthUnit(info.unit), info.tick, info.revision,
                         info.saved_tick, info.time, info.actors, info.agents, info.slot_count)

    @overload
    def key(self, name: str, kind: type[Actor]) -> Key[Actor | None]:  # type: ignore[misc]
        ...

    @overload
    def key(self, name: str, kind: type[Vec3]) -> Key[Vec3 | None]:
        ...

    @overload
    def key(self, name: str, kind: type[Plain]) -> Key[Plain]:
        ...

    def key(self, name: str, kind: type) -> Key[Any]:
        """A blackboard key that holds a bool, int, float, str, Vec3 or Actor. Names, strings and classes are str, and
        rotators Vec3. An enum key is its position as int, its word as str, or an Enum whose values are the words."""
        return Key(self, name, kind)

    def submit(self) -> None:
        """For a writer: the inputs since the last submit join the next tick, whole."""
        self._call(self._library.copse_submit)

    def refresh(self) -> None:
        """Brings this session's copy of the actors and blackboards up to the last finished tick."""
        self._call(self._library.copse_refresh)

    def sync(self, *, wait: bool = True) -> None:
        """Checkpoints the last finished tick. With `wait`, it is on disk when this returns."""
        self._call(self._library.copse_sync, wait)
