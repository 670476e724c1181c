"""What agents hear and remember, and the search for actors near a place."""
import ctypes
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import raw
from ._arrays import MEMORY_DTYPE, Actors, Records, address, as_actors, as_list, as_numbers, as_vectors, dtype_of
from ._enums import Origin
from ._events import Node
from ._session import Session
from ._values import Actor, Point, Vec3, c_actor, c_vector, unsigned

_NEAR_QUERY = dtype_of(raw.copse_near_query)


class Memory(NamedTuple):
    """An actor that a `sense` service remembers: where it was last sensed, and how many seconds ago."""
    actor: Actor
    place: Vec3
    age: float
    threat: float
    sense: Node
    seen: bool
    chosen: bool


class Senses(Session):
    def set_position_origin(self, origin: Origin) -> None:
        """Says which point of an actor its position is; at first, the feet. The world keeps it."""
        self._call(self._library.copse_set_position_origin, Origin(origin))

    def set_layer(self, actor: int, layer: int) -> None:
        """An actor senses and finds only those of its own layer. It starts in 0."""
        self._call(self._library.copse_set_layer, c_actor(actor), unsigned(layer, 32, "layer"))

    def set_patrol(self, actor: int, points: ArrayLike) -> None:
        """Replaces the points for `next_patrol_point`."""
        array = np.ascontiguousarray(as_vectors(points, "points")).reshape(-1, 3)
        self._call(self._library.copse_set_patrol, c_actor(actor), address(array), len(array))

    def make_noise(self, source: int, loudness: float = 1, *, at: Point | None = None) -> None:
        """Agents hear it within their `hearing` times the loudness. By default it is at the source's position."""
        place = None if at is None else ctypes.byref(c_vector(at))
        self._call(self._library.copse_make_noise, c_actor(source), place, loudness)

    def report_damage(self, victim: int, source: int, amount: float) -> None:
        """Adds the amount, which may be negative, to the source's threat in the victim's memory."""
        self._call(self._library.copse_report_damage, c_actor(victim), c_actor(source), amount)

    def forget(self, actor: int, other: int | None = None) -> None:
        """The agent forgets the other actor, or everyone, and looks again."""
        self._call(self._library.copse_forget, c_actor(actor), c_actor(other))

    def memory_arrays(self, actors: ArrayLike, most: int = 8) -> tuple[Records, NDArray[np.uint32]]:
        """What agents remembered after the last tick, in one round trip: an (n, most) array of MEMORY_DTYPE, whose
        unused items are zero, and how many actors each agent remembers in all."""
        handles = np.ascontiguousarray(as_list(as_actors(actors), "actors"))
        memories, found = np.zeros((len(handles), most), MEMORY_DTYPE), np.zeros(len(handles), np.uint32)
        self._call(self._library.copse_get_memories, address(handles), len(handles), most, address(memories),
                   address(found))
        return memories, found

    def memories(self, actor: int) -> list[Memory]:
        """All that one agent remembered after the last tick. It takes a round trip."""
        rows, found = self.memory_arrays([actor])
        if found[0] > rows.shape[1]:
            rows, found = self.memory_arrays([actor], int(found[0]))
        return [Memory(Actor(other), Vec3(*place.tolist()), age, threat, Node(self, sense), seen, chosen)
                for other, place, age, threat, sense, seen, chosen in rows[0, :found[0]].tolist()]

    def actors_near(self, places: ArrayLike, radius: ArrayLike, *, most: int = 8, tag: str | None = None,
                    class_name: str | None = None, layer: ArrayLike = 0) -> tuple[Actors, NDArray[np.uint32]]:
        """Finds actors by their positions in the last tick, in one round trip. Gives an (n, most) array of the
        nearest to each place, in order and then 0, and how many are within the radius in all."""
        points = as_vectors(places, "places").reshape(-1, 3)
        queries = np.zeros(len(points), _NEAR_QUERY)
        queries["place"], queries["radius"] = points, as_numbers(radius, np.float32, "radius")
        queries["layer"] = as_numbers(layer, np.uint32, "layer")
        actors, found = np.zeros((len(points), most), np.uint64), np.zeros(len(points), np.uint32)
        self._call(self._library.copse_actors_near, self._optional_name(tag), self._optional_name(class_name),
                   address(queries), len(queries), most, address(actors), address(found))
        return actors, found
