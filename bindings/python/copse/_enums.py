"""The enums of copse.h. Written by bindings/generate from copse.h. Do not edit."""
from enum import IntEnum, IntFlag
from typing import Any


class _OpenEnum(IntEnum):
    """A later library may give values that this release does not know."""

    @classmethod
    def _missing_(cls, value: object) -> Any:
        if not isinstance(value, int):
            return None
        member = int.__new__(cls, value)
        member._name_, member._value_ = f"UNKNOWN_{value}", value
        return member


class Status(_OpenEnum):
    """The cause of a failure."""
    OK = 0
    """Nothing failed."""
    INVALID = 1
    """A bad argument, or a call at the wrong time."""
    NOT_FOUND = 2
    """No such world, tree, actor, key or other named thing."""
    STALE = 3
    """The handle is of an actor that was removed."""
    LIMIT = 4
    """It would exceed a limit in docs/limits.md."""
    MEMORY = 5
    """Memory ran out."""
    DOCUMENT = 6
    """The error text has a 'file:line:column: cause' line for each error."""
    CONFLICT = 7
    """It exists already, or someone else holds or needs it."""
    DENIED = 8
    """The client's user or key, or the session's role, does not permit it."""
    TIMEOUT = 9
    """The request may still be carried out."""
    NO_DAEMON = 10
    """There is no daemon, or it died. A world takes up its session again when the daemon is back."""
    SESSION_ENDED = 11
    """The session is over, as when a driver takes over. Detach and attach again."""
    STORAGE = 12
    """The daemon's disk is full or failing."""
    DAMAGED = 13
    """Stored or imported bytes fail their checks."""
    PROTOCOL = 14
    """The daemon and the library do not understand each other."""
    SYSTEM = 15
    """The operating system refused something, such as a file or a thread."""


class Result(_OpenEnum):
    """How a task or a tree ended."""
    NO_RESULT = 0
    """The event has no result."""
    SUCCESS = 1
    """It succeeded, or a check was true."""
    FAILURE = 2
    """It failed, or a check was false."""
    ABORTED = 3
    """It was stopped before its end."""


class EventKind(_OpenEnum):
    """What an event reports."""
    START = 0
    """Begin the action, and finish its run later. A move_to ends by itself."""
    ABORT = 1
    """Stop the action. If the abort is latent, the agent waits until the game finishes the run."""
    FINISH = 2
    """A run is over. There is one for each start."""
    DONE = 3
    """The whole tree has ended (B77)."""
    CHECK = 4
    """A question was answered: success for true, failure for false."""
    EXECUTION_START = 5
    """The node of a decorator that lists this event has begun (B58)."""
    EXECUTION_FINISH = 6
    """The node of a decorator that lists this event has ended (B58)."""
    OBSERVER_ACTIVATED = 7
    """A decorator that lists this event has begun to observe (B58)."""
    OBSERVER_DEACTIVATED = 8
    """A decorator that lists this event no longer observes (B58)."""
    TICK = 9
    """The interval of a service or a custom decorator has passed."""
    ACTIVATED = 10
    """A service has become active."""
    DEACTIVATED = 11
    """A service is no longer active."""
    SEARCH_START = 12
    """A search has entered the composite of a service."""
    PATH = 13
    """A move_to has new waypoints."""
    KEY_CHANGED = 14
    """A task or a service has changed the key that the event names."""
    LINK_ENTERED = 15
    """An actor that Copse moves or steers has entered a link, whose area the event names."""
    LINK_LEFT = 16
    """An actor that Copse moves or steers has left a link, whose area the event names."""


class EventFlags(IntFlag):
    """More about an event or a question."""
    AI = 1
    """Unreal would call the AI form of this Blueprint event (B57)."""
    RESUMED = 2
    """It began before this driver attached, or in another world."""
    LATENT = 4
    """The agent waits until the game finishes the aborted run (B33)."""
    PARTIAL = 8
    """The path stops short of the goal."""
    BUILT_IN = 16
    """The daemon performs this task itself, as with `wait`."""
    DURABLE = 32
    """The tick in which this durable action starts is on the disk."""
    IMMEDIATE = 256
    """It is of a service with `immediate: true` (B81)."""
    SEARCH_START = 512
    """The question of an immediate service stands for its search start."""
    TICK = 1024
    """The question of an immediate service stands for its tick."""


class Role(_OpenEnum):
    """What a session may do."""
    DRIVER = 0
    """It ticks the world, and adds and removes actors. A world has one."""
    WRITER = 1
    """It submits inputs for the driver's next tick."""
    READER = 2
    """It only reads."""


class Transport(_OpenEnum):
    """How ticks travel."""
    BEST = 0
    """Shared memory where that is possible."""
    SHM = 1
    """Shared memory."""
    SOCKET = 2
    """The daemon's socket."""


class UpAxis(_OpenEnum):
    """The axis that points up."""
    DEFAULT = 0
    """The world's own, or Z for a new one."""
    Z = 1
    """As in Unreal."""
    Y = 2
    """As in Unity and Godot."""


class LengthUnit(_OpenEnum):
    """The unit of a world's lengths."""
    DEFAULT = 0
    """The world's own, or centimetres for a new one."""
    CM = 1
    """Centimetres."""
    M = 2
    """Metres."""


class Persist(_OpenEnum):
    """What is stored of a world."""
    DEFAULT = 0
    """The world's own setting, or everything for a new one."""
    ALL = 1
    """Everything."""
    COOLDOWNS = 2
    """Tag cooldowns, the clock, names and settings."""
    NONE = 3
    """Nothing. The world goes with its last session."""


class Offline(_OpenEnum):
    """What becomes of tag cooldowns while a world has no driver."""
    DEFAULT = 0
    """The world's own setting, or frozen for a new one."""
    FREEZE = 1
    """They stand still."""
    ELAPSE = 2
    """The real time that passed is taken off them."""


class StartMode(_OpenEnum):
    """What a driver does with a world that exists."""
    RESUME = 0
    """Agents go on where they were."""
    RESTART_AGENTS = 1
    """They start their trees again, with their blackboards and cooldowns."""
    FRESH = 2
    """The world is emptied."""


class Subscription(IntFlag):
    """The kinds of event that a driver wants. The others are never produced."""
    START = 1
    """The events of kind start."""
    ABORT = 2
    """The events of kind abort."""
    FINISH = 4
    """The events of kind finish."""
    DONE = 8
    """The events of kind done."""
    CHECK = 16
    """The events of kind check."""
    EXECUTION_START = 32
    """The events of kind execution start."""
    EXECUTION_FINISH = 64
    """The events of kind execution finish."""
    OBSERVER_ACTIVATED = 128
    """The events of kind observer activated."""
    OBSERVER_DEACTIVATED = 256
    """The events of kind observer deactivated."""
    TICK = 512
    """The events of kind tick."""
    ACTIVATED = 1024
    """The events of kind activated."""
    DEACTIVATED = 2048
    """The events of kind deactivated."""
    SEARCH_START = 4096
    """The events of kind search start."""
    PATH = 8192
    """The events of kind path."""
    KEY_CHANGED = 16384
    """The events of kind key changed."""
    LINK_ENTERED = 32768
    """The events of kind link entered."""
    LINK_LEFT = 65536
    """The events of kind link left."""
    BUILT_IN_TASKS = 1073741824
    """Also start, abort and finish of `wait` and its like."""
    ALL = 2147483647
    """Every kind, and built-in tasks too."""


class KeyType(_OpenEnum):
    """The type of a blackboard key."""
    BOOL = 0
    """True or false."""
    INT = 1
    """A signed number of 32 bits."""
    FLOAT = 2
    """A finite float of 32 bits."""
    ENUM = 3
    """One of the words that the tree lists."""
    NAME = 4
    """A short text."""
    STRING = 5
    """A longer text."""
    VECTOR = 6
    """A point or a direction, or unset."""
    ROTATOR = 7
    """Three angles, or unset."""
    ACTOR = 8
    """An actor, or unset."""
    CLASS = 9
    """The name of a class, or unset."""


class NavVerdict(_OpenEnum):
    """The outcome of a navigation query."""
    NO = 0
    """There is no path or point, or the ray is blocked."""
    YES = 1
    """There is a path or point, or the ray is clear."""
    PARTIAL = 2
    """The path stops short of the goal."""
    OFF_MESH = 3
    """A point of the query is not on the mesh."""


class Origin(_OpenEnum):
    """Which point of an actor its position is."""
    FEET = 0
    """The bottom of its capsule."""
    CENTRE = 1
    """The middle of its capsule."""


class MotionMode(_OpenEnum):
    """Who moves an actor."""
    GAME = 0
    """The game moves the actor along the waypoints."""
    STEER = 1
    """The game moves it, with the velocity and the facing that Copse gives."""
    COPSE = 2
    """Copse moves and turns it. Setting its position is a teleport."""


class MoveFailure(_OpenEnum):
    """Why a move_to failed."""
    NO_FAILURE = 0
    """It did not fail, or the game ended the run."""
    NO_CONTROLLER = 1
    """The agent has no controller (B57)."""
    NO_GOAL = 2
    """The key is unset, or its actor is gone."""
    NO_NAVIGATION = 3
    """The world has no mesh."""
    OFF_MESH = 4
    """The actor or the goal is off the mesh, or the actor is deep in a closed area."""
    NO_PATH = 5
    """No path leads to the goal."""
    STUCK = 6
    """The actor has stopped making progress."""


__all__ = [
    "EventFlags", "EventKind", "KeyType", "LengthUnit", "MotionMode", "MoveFailure", "NavVerdict", "Offline", "Origin",
    "Persist", "Result", "Role", "StartMode", "Status", "Subscription", "Transport", "UpAxis"]
