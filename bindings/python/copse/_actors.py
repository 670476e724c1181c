"""Actors: their coming and going, and their bodies."""
import ctypes
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import raw
from ._arrays import (Actors, Vectors, address, as_actors, as_list, as_numbers, as_vectors, check_output, column,
                      copy_from)
from ._enums import MotionMode
from ._session import Session
from ._values import Actor, Point, Vec3, actor_of, c_actor, c_optional_text, c_vector, text_of, unsigned, vector_of


class ActorInfo(NamedTuple):
    """`tree` is None without an agent. The position and forward vector are as at the attach or the last refresh.
    For the driver of an actor that Copse moves, they are as of the last tick."""
    id: int
    name: str | None
    tree: str | None
    user: int
    position: Vec3
    forward: Vec3


class Bodies(Session):
    def add_actor(self, id: int, *, name: str | None = None, position: Point = (0, 0, 0), forward: Point = (0, 0, 0),
                  radius: float = 0, half_height: float = 0, class_name: str | None = None) -> Actor:
        """Adds an actor. `id` is the game's own and unique in the world, and so is `name`. By default the actor
        faces +X, with a radius of 34 cm and a half height of 88 cm."""
        body = raw.copse_actor_def(id=unsigned(id, 64, "id"), name=c_optional_text(name), position=c_vector(position),
                                   forward=c_vector(forward), radius=radius, half_height=half_height,
                                   class_name=self._optional_name(class_name))
        actor = raw.copse_actor()
        self._call(self._library.copse_add_actor, ctypes.byref(body), ctypes.byref(actor))
        return actor_of(actor)

    def remove_actor(self, actor: int, *, clear_keys: bool = True) -> None:
        """Removes its agent too. With `clear_keys`, keys that hold it are cleared, as changes that observers see."""
        self._call(self._library.copse_remove_actor, c_actor(actor), clear_keys)

    def reconcile(self, ids: ArrayLike) -> Actors:
        """Removes the actors whose ids are not listed. Gives each id's actor, or 0 where the game must add it."""
        wanted = np.ascontiguousarray(as_list(as_numbers(ids, np.uint64, "ids"), "ids"))
        actors = np.zeros(len(wanted), np.uint64)
        self._call(self._library.copse_reconcile, address(wanted), len(wanted), address(actors))
        return actors

    def find_actor(self, id: int) -> Actor | None:
        """The actor with this id of the game's."""
        return actor_of(self._read(self._library.copse_find_actor, unsigned(id, 64, "id"))) or None

    def actor_in_slot(self, slot: int) -> Actor | None:
        """The actor that has this slot now."""
        return actor_of(self._read(self._library.copse_actor_in_slot, unsigned(slot, 32, "slot"))) or None

    def actor_info(self, actor: int) -> ActorInfo:
        """What the session knows of an actor, without a round trip."""
        info = raw.copse_actor_info()
        with self._lock:
            self._call(self._library.copse_get_actor_info, c_actor(actor), ctypes.byref(info))
            return ActorInfo(info.id, text_of(info.name) or None, self.name_text(info.tree) or None, info.user,
                             vector_of(info.position), vector_of(info.forward))

    def set_position(self, actor: int, position: Point) -> None:
        """Moves one actor."""
        self._call(self._library.copse_set_position, c_actor(actor), c_vector(position))

    def set_forward(self, actor: int, forward: Point) -> None:
        """Turns one actor."""
        self._call(self._library.copse_set_forward, c_actor(actor), c_vector(forward))

    def _set_vectors(self, by_slot: Any, by_actor: Any, vectors: ArrayLike, first_slot: int,
                     actors: ArrayLike | None) -> None:
        array = as_vectors(vectors, "vectors")
        if actors is not None:
            if first_slot:
                raise ValueError("give either first_slot or actors")
            handles = as_list(as_actors(actors), "actors")
            count = len(handles)
            self._call(by_actor, column(handles, count, "actors"), count, column(array, count, "vectors", (3,)))
            return
        if array.ndim != 2:
            raise ValueError(f"vectors: the shape is {array.shape}, not (n, 3)")
        if array.strides[0] < 3 * array.itemsize:
            array = array.copy()
        self._call(by_slot, unsigned(first_slot, 32, "first_slot"), unsigned(len(array), 32, "the count"),
                   address(array), array.strides[0])

    def set_positions(self, positions: ArrayLike, *, first_slot: int = 0, actors: ArrayLike | None = None) -> None:
        """Moves many actors. Row i of the (n, 3) array is for slot `first_slot + i`, which is a driver's fastest way,
        or for `actors[i]`. An array of float32 is read where it lies."""
        self._set_vectors(self._library.copse_set_positions, self._library.copse_set_actor_positions, positions,
                          first_slot, actors)

    def set_forwards(self, forwards: ArrayLike, *, first_slot: int = 0, actors: ArrayLike | None = None) -> None:
        """Turns many actors, in the manner of `set_positions`."""
        self._set_vectors(self._library.copse_set_forwards, self._library.copse_set_actor_forwards, forwards,
                          first_slot, actors)

    def set_size(self, actor: int, radius: float, half_height: float) -> None:
        """Changes the actor's capsule."""
        self._call(self._library.copse_set_size, c_actor(actor), radius, half_height)

    def set_tags(self, actor: int, tags: Iterable[str]) -> None:
        """Replaces the actor's gameplay tags."""
        if isinstance(tags, str):
            raise TypeError(f"tags: give a list of names, not the one text {tags!r}")
        names = np.array([self.name_of(each) for each in tags], np.uint32)
        self._call(self._library.copse_set_tags, c_actor(actor), address(names), len(names))

    def set_class(self, actor: int, class_name: str | None) -> None:
        """Changes the actor's class."""
        self._call(self._library.copse_set_actor_class, c_actor(actor), self._optional_name(class_name))

    def define_class(self, class_name: str, parent: str | None) -> None:
        """Says which class another derives from."""
        self._call(self._library.copse_define_class, self.name_of(class_name), self._optional_name(parent))

    def set_motion(self, actor: int, motion: MotionMode, *, speed: float = 0, acceleration: float = 0,
                   turn_rate: float = 0, pace: int = 1) -> None:
        """Says who moves the actor, and how fast: by default 600 cm/s, 2048 cm/s² and 360 degrees a second. With a
        `pace` it senses and avoids that many times less often."""
        settings = raw.copse_motion_def(motion=MotionMode(motion), speed=speed, acceleration=acceleration,
                                        turn_rate=turn_rate, pace=unsigned(pace, 32, "pace"))
        self._call(self._library.copse_set_motion, c_actor(actor), ctypes.byref(settings))

    def read_poses(self, *, positions: Vectors | None = None, velocities: Vectors | None = None,
                   facings: Vectors | None = None, first_slot: int = 0, only_changed: bool = False) -> None:
        """Writes the poses of the actors that Copse moves or steers into the game's own (n, 3) arrays of float32, by
        slot, and leaves the other rows as they are. With `only_changed` it writes those of `changed_slots`."""
        wanted = {"positions": positions, "velocities": velocities, "facings": facings}
        given = {name: array for name, array in wanted.items() if array is not None}
        count = min(map(len, given.values()), default=0)
        arrays = raw.copse_pose_arrays(first_slot=unsigned(first_slot, 32, "first_slot"), only_changed=only_changed,
                                       count=unsigned(count, 32, "the count"))
        for name, array in given.items():
            check_output(array, np.float32, (count, 3), name)
            if count > 1 and array.strides[0] < 3 * array.itemsize:
                raise ValueError(f"the rows of {name} must lie in rising order")
            setattr(arrays, name, raw.copse_vector_array(address(array), max(array.strides[0], 3 * array.itemsize)))
        self._call(self._library.copse_get_poses, ctypes.byref(arrays))

    @property
    def changed_slots(self) -> NDArray[np.uint32]:
        """The slots whose pose the last tick changed, in order; after an attach or an outage, all that have one."""
        with self._lock:
            slots = self._read(self._library.copse_changed_slots)
            return copy_from(slots.items, slots.count, np.uint32)
