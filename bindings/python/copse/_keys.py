"""Typed blackboard keys."""
import ctypes
import enum
import operator
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import raw
from ._arrays import address, as_actors, as_list, as_numbers, as_vectors, check_output, column
from ._enums import KeyType
from ._errors import InvalidError
from ._session import Session
from ._values import Actor, Vec3, actor_of, c_actor, c_text, c_vector, text_of, vector_of

Value = TypeVar("Value")

# The keys that each Python type can stand for. The first is the type of its columns.
_KEY_TYPES: dict[type, tuple[KeyType, ...]] = {
    bool: (KeyType.BOOL,), int: (KeyType.INT, KeyType.ENUM), float: (KeyType.FLOAT,), Actor: (KeyType.ACTOR,),
    Vec3: (KeyType.VECTOR, KeyType.ROTATOR), str: (KeyType.STRING, KeyType.NAME, KeyType.CLASS, KeyType.ENUM)}
_DTYPES: dict[type, type] = {bool: np.bool_, int: np.int32, float: np.float32, Actor: np.uint64, Vec3: np.float32}


class Key(Generic[Value]):
    """One key of every agent's blackboard, which `World.key` makes. Index it by actor, as in `health[guard] = 10`;
    `del` clears it. A read needs no round trip, and sees this session's own writes."""

    def __init__(self, session: Session, name: str, kind: type) -> None:
        if kind not in _KEY_TYPES and not (isinstance(kind, type) and issubclass(kind, enum.Enum)):
            raise TypeError(f"a key holds a bool, int, float, str, Vec3, Actor or Enum, not {kind!r}")
        self._session, self._library, self._kind = session, session._library, kind
        self._handle = session.name_of(name)
        self.name = name
        """The key's name in the trees."""

    def __repr__(self) -> str:
        return f"Key({self.name!r}, {self._kind.__name__})"

    # Without this, Python would iterate by indexing with 0, 1 and so on.
    __iter__ = None

    def __getitem__(self, actor: int) -> Value:
        """An actor, a vector or a rotator that is unset gives None, and a class gives ""."""
        value = raw.copse_value()
        with self._session._lock:
            self._session._call(self._library.copse_get_key, c_actor(actor), self._handle, ctypes.byref(value))
            return self._convert(value)  # type: ignore[no-any-return]

    def _convert(self, value: raw.copse_value) -> Any:
        kind = self._kind
        if value.type not in _KEY_TYPES.get(kind, (KeyType.ENUM,)):
            raise InvalidError(f'key "{self.name}" has type {KeyType(value.type).name.lower()}, not {kind.__name__}')
        if issubclass(kind, enum.Enum):
            return kind(text_of(value.text))
        if kind in (Actor, Vec3):
            return None if not value.is_set else actor_of(value.actor) if kind is Actor else vector_of(value.vector)
        if kind is str:
            return text_of(value.text)
        return value.boolean if kind is bool else value.integer if kind is int else value.real

    def __setitem__(self, actor: int, value: Value) -> None:
        """Writes an input for the next tick. None clears the key."""
        if value is None:
            del self[actor]
        else:
            function, argument = self._choose_setter(value)
            self._session._call(function, c_actor(actor), self._handle, argument)

    def _choose_setter(self, value: Any) -> tuple[Any, object]:
        kind, library = self._kind, self._library
        if kind is int:
            if not -2 ** 31 <= operator.index(value) < 2 ** 31:
                raise OverflowError(f'key "{self.name}": {value} does not fit in 32 bits')
            return library.copse_set_int, operator.index(value)
        if kind is float and hasattr(value, "__float__"):
            return library.copse_set_float, float(value)
        if kind is bool and value in (True, False):
            return library.copse_set_bool, bool(value)
        if kind is Actor:
            return library.copse_set_actor, c_actor(value)
        if kind is Vec3:
            return library.copse_set_vector, c_vector(value)
        if not isinstance(value, kind):
            raise TypeError(f'key "{self.name}" takes a {kind.__name__}, not {value!r}')
        return library.copse_set_text, c_text(value.value if isinstance(value, enum.Enum) else value)

    def __delitem__(self, actor: int) -> None:
        """Writes an input that clears the key."""
        self._session._call(self._library.copse_clear_key, c_actor(actor), self._handle)

    def _column_types(self) -> tuple[KeyType, type, tuple[int, ...]]:
        if self._kind not in _DTYPES:
            raise TypeError(f'key "{self.name}": text cannot go in an array; for an enum, take a key of int')
        return _KEY_TYPES[self._kind][0], _DTYPES[self._kind], (3,) if self._kind is Vec3 else ()

    def set_many(self, actors: ArrayLike, values: Any) -> None:
        """Writes a value for each actor, or one for all. For a key of Actor, 0 clears it.

        An item that is refused does not stop the others, and the exception names the first."""
        key_type, dtype, shape = self._column_types()
        handles = as_list(as_actors(actors), "actors")
        array: NDArray[Any]
        if self._kind is Actor:
            array = as_actors(values)
            if np.any((array != 0) & (array < np.uint64(1 << 32))):
                raise ValueError(f'key "{self.name}": a value is not the handle of an actor')
        else:
            array = as_vectors(values, "values") if shape else as_numbers(values, dtype, "values")
        count = len(handles)
        self._session._call(self._library.copse_set_keys, column(handles, count, "actors"), count, self._handle,
                            key_type, column(array, count, "values", shape))

    def get_many(self, actors: ArrayLike, out: NDArray[Any] | None = None) -> NDArray[Any]:
        """Reads each actor's value into a new array, or into `out`. An unset actor is 0, and an unset vector NaN."""
        key_type, dtype, shape = self._column_types()
        handles = as_list(as_actors(actors), "actors")
        count = len(handles)
        values: NDArray[Any] = np.empty((count, *shape), dtype) if out is None else out
        check_output(values, dtype, (count, *shape), "out")
        if not values.flags.c_contiguous:
            raise ValueError("out must be contiguous")
        is_set = np.empty(count, bool)
        self._session._call(self._library.copse_get_keys, column(handles, count, "actors"), count, self._handle,
                            key_type, address(values), address(is_set))
        if shape:
            values[~is_set] = np.nan
        return values
