"""Single values, and their way into C. ctypes would cut a number or a text short in silence, so each is checked."""
import math
import operator
import os
from collections.abc import Iterable
from typing import NamedTuple, SupportsIndex

from . import raw

FilePath = str | os.PathLike[str]
Point = Iterable[float]


class Actor(int):
    """The handle of an actor. As a number it is what arrays of actors hold, as uint64."""
    __slots__ = ()

    @property
    def slot(self) -> int:
        """Slots count up from 0 and are used again, so they can index a game's own arrays."""
        return self & 0xFFFFFFFF

    @property
    def generation(self) -> int:
        """Tells this actor from others that have had its slot."""
        return self >> 32

    def __repr__(self) -> str:
        return f"Actor(slot={self.slot}, generation={self.generation})"


class Vec3(NamedTuple):
    """A point or a direction. Any three numbers are accepted in its place."""
    x: float
    y: float
    z: float


class Link(NamedTuple):
    """A jump, a ladder or another off-mesh link. It leads from the waypoint of this index to the next."""
    waypoint: int
    area: str


def unsigned(value: SupportsIndex, bits: int, what: str) -> int:
    number = operator.index(value)
    if number >> bits:
        raise OverflowError(f"{what}: {number} is not between 0 and 2**{bits} - 1")
    return number


def milliseconds(seconds: float | None, what: str) -> int:
    """None becomes 0, which stands for the default."""
    if seconds is None:
        return 0
    if not 0 < seconds < 2 ** 32 / 1000:
        raise ValueError(f"{what}: {seconds} is not between 0 and 4,294,967 seconds")
    return math.ceil(seconds * 1000)


def c_text(text: str) -> bytes:
    if not isinstance(text, str):
        raise TypeError(f"{text!r} is not a str")
    if "\0" in text:
        raise ValueError(f"{text!r} holds a null character")
    return text.encode()


def c_optional_text(text: str | None) -> bytes | None:
    return None if text is None else c_text(text)


def c_path(path: FilePath | None) -> bytes | None:
    encoded = None if path is None else os.fsencode(path)
    if encoded and b"\0" in encoded:
        raise ValueError(f"{path!r} holds a null character")
    return encoded


def c_texts(texts: Iterable[str], what: str) -> list[bytes]:
    if isinstance(texts, str):
        raise TypeError(f"{what}: give a list of names, not the one text {texts!r}")
    return [c_text(each) for each in texts]


def c_actor(actor: SupportsIndex | None) -> raw.copse_actor:
    handle = 0 if actor is None else unsigned(actor, 64, "actor")
    if 0 < handle < 1 << 32:
        raise ValueError(f"{handle} is not the handle of an actor; `find_actor` and `actor_in_slot` give those")
    return raw.copse_actor(handle & 0xFFFFFFFF, handle >> 32)


def c_vector(point: Point) -> raw.copse_vec3:
    x, y, z = point
    return raw.copse_vec3(x, y, z)


def actor_of(actor: raw.copse_actor) -> Actor:
    return Actor(actor.generation << 32 | actor.slot)


def vector_of(vector: raw.copse_vec3) -> Vec3:
    return Vec3(vector.x, vector.y, vector.z)


def text_of(text: bytes | None) -> str:
    return (text or b"").decode(errors="replace")
