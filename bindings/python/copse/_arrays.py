"""NumPy arrays on their way into and out of C. One that has the right type is used where it lies."""
import ctypes
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import raw
from ._values import Link, text_of

Actors = NDArray[np.uint64]
Vectors = NDArray[np.float32]
Records = NDArray[np.void]


def dtype_of(ctype: Any) -> np.dtype[Any]:
    """An actor becomes one uint64, a vector three floats, and a union its first member."""
    if ctype in (raw.copse_actor, ctypes.c_void_p):
        return np.dtype(np.uint64 if ctype is raw.copse_actor else np.uintp)
    if ctype is raw.copse_vec3:
        return np.dtype((np.float32, 3))
    if not issubclass(ctype, ctypes.Structure):
        return np.dtype(ctype)
    fields = [kind._fields_[0] if name == "u" else (name, kind) for name, kind in ctype._fields_ if name != "reserved"]
    return np.dtype({"names": [name for name, _ in fields], "formats": [dtype_of(kind) for _, kind in fields],
                     "offsets": [getattr(ctype, name).offset for name, _ in fields], "itemsize": ctypes.sizeof(ctype)})


EVENT_DTYPE = dtype_of(raw.copse_event)
"""The fields actor, user, run, node, name, kind, result, flags and elapsed."""
QUESTION_DTYPE = dtype_of(raw.copse_question)
"""The fields actor, user, node, condition and flags."""
MEMORY_DTYPE = dtype_of(raw.copse_memory)
"""The fields actor, place, age, threat, sense, seen and chosen."""


def slots_of(actors: ArrayLike) -> NDArray[np.intp]:
    """The slots of an array of actors, with which to index a game's own arrays. No actor has no slot."""
    handles = as_actors(actors)
    if handles.size and handles.min() < np.uint64(1 << 32):
        raise ValueError(f"actors: {handles.min()} is not the handle of an actor; to leave out the unset ones, "
                         "take actors[actors != 0]")
    return (handles & np.uint64(0xFFFFFFFF)).astype(np.intp)


def as_numbers(values: ArrayLike, dtype: DTypeLike, what: str) -> NDArray[Any]:
    """Converts only if it must, and never so that a whole number changes."""
    array, wanted = np.asarray(values), np.dtype(dtype)
    if array is not values and isinstance(values, np.ma.MaskedArray) and np.any(values.mask):
        raise ValueError(f"{what}: the array has masked items; leave them out, or fill them")
    if array.dtype == wanted or not array.size:
        return array.astype(wanted, copy=False)
    if wanted == np.uint64 and isinstance(values, (list, tuple)) and all(isinstance(each, int) for each in values):
        # NumPy takes a list for floats if only some of its numbers need all 64 bits.
        array = np.array(values, object)
    elif array.dtype.kind not in {"f": "fiu", "b": "b"}.get(wanted.kind, "iu"):
        raise TypeError(f"{what}: an array of {array.dtype} cannot be taken as {wanted}")
    if wanted.kind in "iu" and not np.iinfo(wanted).min <= int(array.min()) <= int(array.max()) <= np.iinfo(wanted).max:
        raise OverflowError(f"{what}: a value is outside the range of {wanted}")
    return array.astype(wanted)


def as_actors(actors: Any) -> Actors:
    """None in a list, like 0, is no actor."""
    if isinstance(actors, (list, tuple)):
        actors = [0 if each is None else int(each) if isinstance(each, np.integer) else each for each in actors]
    return as_numbers(0 if actors is None else actors, np.uint64, "actors")


def as_vectors(values: ArrayLike, what: str) -> Vectors:
    array = as_numbers(values, np.float32, what)
    if array.shape == (0,):
        return array.reshape(0, 3)
    if array.ndim not in (1, 2) or array.shape[-1] != 3:
        raise ValueError(f"{what}: the shape is {array.shape}, not (n, 3)")
    return array if array.strides[-1] == array.itemsize else np.ascontiguousarray(array)


def as_list(array: NDArray[Any], what: str) -> NDArray[Any]:
    if array.ndim != 1:
        raise ValueError(f"{what}: the shape is {array.shape}, not (n,)")
    return array


def address(array: NDArray[Any]) -> int:
    """The caller keeps the array alive for as long as C uses this."""
    return array.ctypes.data


def column(array: NDArray[Any], count: int, what: str, item_shape: tuple[int, ...] = ()) -> raw.copse_column:
    """Describes `count` items, or one that stands for all. The caller keeps the array alive."""
    if array.shape == item_shape:
        return raw.copse_column(address(array), 0)
    if array.shape != (count, *item_shape):
        raise ValueError(f"{what}: the shape is {array.shape}, not {(count, *item_shape)}")
    return raw.copse_column(address(array), array.strides[0])


def check_output(array: NDArray[Any], dtype: DTypeLike, shape: tuple[int, ...], what: str) -> None:
    """C is to write the items of this array, each of which must be in one piece."""
    if not isinstance(array, np.ndarray) or array.dtype != dtype or array.shape != shape:
        raise ValueError(f"{what} must be an array of {np.dtype(dtype)} with the shape {shape}")
    if not array.flags.writeable or array.size and not array[:1].flags.c_contiguous:
        raise ValueError(f"{what} must be writable, with the numbers of each row side by side")


def copy_from(pointer: int | None, count: int, dtype: DTypeLike) -> NDArray[Any]:
    """For memory that the library will use again."""
    array: NDArray[Any] = np.empty(count, dtype)
    if count and pointer:
        ctypes.memmove(address(array), pointer, array.nbytes)
    return array


def points_from(pointer: int | None, count: int) -> Vectors:
    return copy_from(pointer, count * 3, np.float32).reshape(count, 3)


def links_from(links: raw.copse_link_list) -> list[Link]:
    items = (raw.copse_link * links.count).from_address(links.items or 0)
    return [Link(each.waypoint, text_of(each.area)) for each in items]


class HeldEvents:
    """The base of an array of events. It releases their memory when the last view of it has gone."""

    def __init__(self, library: ctypes.CDLL, events: raw.copse_event_list, hold: ctypes.c_void_p) -> None:
        self._release, self._hold = library.copse_release_events, hold
        self.__array_interface__ = {"version": 3, "typestr": f"|V{EVENT_DTYPE.itemsize}", "shape": (events.count,),
                                    "data": (events.items, True)}

    def __del__(self) -> None:
        self._release(self._hold)
