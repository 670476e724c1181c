"""Behaviour trees, senses and navigation for game servers, run by the copsed daemon.

A game makes a `Client`, attaches to a `World`, adds actors and agents, and then loops: write what changed, tick, and
handle the events. Times are seconds, and lengths are in the world's unit."""
from . import raw
from ._actors import ActorInfo
from ._arrays import EVENT_DTYPE, MEMORY_DTYPE, QUESTION_DTYPE, slots_of
from ._client import Client, Reply
from ._enums import *  # noqa: F401,F403
from ._enums import __all__ as _enum_names
from ._errors import (ClosedError, ConflictError, CopseError, DamagedError, DeniedError, DocumentError, InvalidError,
                      LibraryError, LimitError, NoDaemonError, NotFoundError, SessionEndedError, StaleError,
                      StorageError, TimedOutError)
from ._events import Event, Node, Question
from ._keys import Key
from ._library import library_version, load
from ._navigation import NavAnswer, NavAnswers, Navigation
from ._senses import Memory
from ._values import Actor, Link, Vec3
from ._world import World, WorldInfo

__version__ = raw.COPSE_VERSION
__all__ = [
    "Actor", "ActorInfo", "Client", "ClosedError", "ConflictError", "CopseError", "DamagedError", "DeniedError",
    "DocumentError", "EVENT_DTYPE", "Event", "InvalidError", "Key", "LibraryError", "LimitError", "Link",
    "MEMORY_DTYPE", "Memory", "NavAnswer", "NavAnswers", "Navigation", "NoDaemonError", "Node", "NotFoundError",
    "QUESTION_DTYPE", "Question", "Reply", "SessionEndedError", "StaleError", "StorageError", "TimedOutError", "Vec3",
    "World", "WorldInfo", "library_version", "load", "raw", "slots_of"]
__all__ += _enum_names
