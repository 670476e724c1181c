"""The structs and functions of copse.h under their C names. `copse.load()` gives the functions.

A `const char *` is bytes, and any other pointer is a c_void_p.
Written by bindings/generate from copse.h. Do not edit."""
import ctypes as c
from typing import Any

COPSE_VERSION = "0.2.0"
COPSE_VERSION_NUMBER = 2000


class copse_vec3(c.Structure):
    _fields_ = [
        ("x", c.c_float),
        ("y", c.c_float),
        ("z", c.c_float),
    ]


class copse_actor(c.Structure):
    """An actor's handle; all zero means no actor. Slots count up from 0 and are reused, so they can index a game's own
    arrays. The generation tells apart the actors that have had one slot."""
    _fields_ = [
        ("slot", c.c_uint32),
        ("generation", c.c_uint32),
    ]


class copse_bytes(c.Structure):
    _fields_ = [
        ("data", c.c_void_p),
        ("size", c.c_size_t),
    ]


class copse_client_def(c.Structure):
    _fields_ = [
        ("size", c.c_uint32),
        # 0: 10 s.
        ("timeout_ms", c.c_uint32),
        # The daemon's state folder, or tcp://HOST:PORT. For a fleet, list several tcp:// addresses with commas between.
        # NULL: $COPSE_ENDPOINT, or else the default folder.
        ("endpoint", c.c_char_p),
        # How operators and other sessions see this client. NULL: the program's name.
        ("name", c.c_char_p),
        # For an encrypted endpoint: this client's key pair and the daemon's public key.
        ("key_file", c.c_char_p),
        # Starts a daemon that lasts as long as this client. Its folder is `endpoint`, or else a temporary one.
        ("private_daemon", c.c_bool),
        # That daemon's worker threads. 0: one for each core.
        ("workers", c.c_uint32),
        # NULL: $COPSE_DAEMON, or copsed beside this program, on PATH or as installed.
        ("daemon_path", c.c_char_p),
    ]

    def __init__(self, **fields: Any) -> None:
        super().__init__(c.sizeof(self), **fields)


class _copse_event_union(c.Union):
    _fields_ = [
        # In a tick event: the seconds since the last one, or since activation.
        ("elapsed", c.c_float),
        # In an abort event: the decorator that asked for it, or 0.
        ("cause", c.c_uint32),
        # In a path event: the path's number in this tick, which copse_waypoints uses.
        ("path", c.c_uint32),
    ]


class copse_event(c.Structure):
    """Something that an agent did in a tick, or wants the game to do."""
    _anonymous_ = ["u"]
    _fields_ = [
        ("actor", copse_actor),
        # The game's own value for this agent, from copse_agent_def.
        ("user", c.c_uint64),
        # Identifies this run of an action or a move_to, for copse_finish. Otherwise 0.
        ("run", c.c_uint64),
        ("node", c.c_uint32),
        # The action, condition or service; for a built-in node its type, such as "move_to".
        ("name", c.c_uint32),
        # copse_event_kind
        ("kind", c.c_uint8),
        # copse_result
        ("result", c.c_uint8),
        # copse_event_flag
        ("flags", c.c_uint16),
        ("u", _copse_event_union),
    ]


class copse_event_list(c.Structure):
    _fields_ = [
        ("items", c.c_void_p),
        ("count", c.c_size_t),
    ]


class copse_question(c.Structure):
    """A question to the game during a tick. Usually a custom decorator asks whether its `condition` holds (B59). With
    COPSE_FLAG_IMMEDIATE, a service with `immediate: true` asks the game to do its work now (B81). Then `condition` is
    the service's name, the answer is ignored, and what the game writes to this agent's keys before it answers counts at
    once. The events that such a question replaces are sent only to a driver that subscribes to COPSE_EVENT_CHECK."""
    _fields_ = [
        ("actor", copse_actor),
        ("user", c.c_uint64),
        ("node", c.c_uint32),
        ("condition", c.c_uint32),
        # copse_event_flag
        ("flags", c.c_uint32),
        ("reserved", c.c_uint32),
    ]


class copse_question_list(c.Structure):
    _fields_ = [
        ("items", c.c_void_p),
        ("count", c.c_size_t),
    ]


class copse_name_list(c.Structure):
    """A list of names. They are texts, since a def is filled in before there is a world to give handles."""
    _fields_ = [
        ("items", c.c_void_p),
        ("count", c.c_size_t),
    ]


class copse_world_def(c.Structure):
    _fields_ = [
        ("size", c.c_uint32),
        ("role", c.c_int),
        ("name", c.c_char_p),
        ("transport", c.c_int),
        # The fields below are for drivers, except that any role may set `check`. A driver creates the world if it is
        # new. A setting left at zero keeps the world's value. A new world has Z up, centimetres, COPSE_PERSIST_ALL,
        # COPSE_OFFLINE_FREEZE and no mesh. `up` and `unit` can change only with COPSE_START_FRESH.
        ("start", c.c_int),
        ("up", c.c_int),
        ("unit", c.c_int),
        ("persist", c.c_int),
        ("offline", c.c_int),
        # Pushed meshes; each agent uses the one for its size. If `items` is NULL, no change.
        ("navs", copse_name_list),
        # Ends the session of a driver that is still there.
        ("take_over", c.c_bool),
        # The game finds its own paths: move_to is an action of that name.
        ("move_to_as_action", c.c_bool),
        # The subscription. 0: every kind but checks, without built-in tasks.
        ("events", c.c_uint32),
        # The session ends if a round is unanswered, or TCP down, this long. 0: 10 s.
        ("answer_timeout_ms", c.c_uint32),
        # Answers checks. NULL: each counts as false, and copse_tick returns an error.
        ("check", c.c_void_p),
        ("check_context", c.c_void_p),
        # With `declares`, the lists name all that the game implements. A tree that needs anything else is then refused,
        # both when an agent is given it and when a push would change a tree in use.
        ("declares", c.c_bool),
        ("actions", copse_name_list),
        ("conditions", copse_name_list),
        ("services", copse_name_list),
    ]

    def __init__(self, **fields: Any) -> None:
        super().__init__(c.sizeof(self), **fields)


class copse_world_info(c.Structure):
    _fields_ = [
        ("size", c.c_uint32),
        # This attach made or emptied the world.
        ("created", c.c_bool),
        ("up", c.c_int),
        ("unit", c.c_int),
        ("tick", c.c_uint64),
        ("revision", c.c_uint64),
        # The tick of the last checkpoint that is known to be on the disk.
        ("saved_tick", c.c_uint64),
        ("time", c.c_double),
        ("actors", c.c_uint32),
        ("agents", c.c_uint32),
        # Every actor's slot is below this.
        ("slot_count", c.c_uint32),
    ]

    def __init__(self, **fields: Any) -> None:
        super().__init__(c.sizeof(self), **fields)


class copse_actor_def(c.Structure):
    _fields_ = [
        ("size", c.c_uint32),
        # The game's own id, unique in the world. Tag cooldowns belong to the id.
        ("id", c.c_uint64),
        # Optional and unique. A prefix scopes the names in a tree: for the agent of "room7/guard", "boss" means the
        # actor "room7/boss" if there is one.
        ("name", c.c_char_p),
        ("position", copse_vec3),
        # Zero: +X.
        ("forward", copse_vec3),
        # Zero: 34 cm and 88 cm.
        ("radius", c.c_float),
        # Zero: 34 cm and 88 cm.
        ("half_height", c.c_float),
        ("class_name", c.c_uint32),
    ]

    def __init__(self, **fields: Any) -> None:
        super().__init__(c.sizeof(self), **fields)


class copse_agent_def(c.Structure):
    _fields_ = [
        ("size", c.c_uint32),
        ("tree", c.c_uint32),
        # Comes back in the agent's events and questions. It is stored, so prefer an index to a pointer.
        ("user", c.c_uint64),
        # For its random numbers (B5).
        ("seed", c.c_uint64),
        # Otherwise the seed derives from the actor's id.
        ("has_seed", c.c_bool),
        # Like a pawn without an AI controller in Unreal: its move_to fails (B65).
        ("no_controller", c.c_bool),
        # Do not run the tree again when it is done (B77).
        ("once", c.c_bool),
    ]

    def __init__(self, **fields: Any) -> None:
        super().__init__(c.sizeof(self), **fields)


class copse_actor_info(c.Structure):
    _fields_ = [
        ("size", c.c_uint32),
        # 0 without an agent.
        ("tree", c.c_uint32),
        ("id", c.c_uint64),
        ("user", c.c_uint64),
        # "" for none. Valid while the actor is.
        ("name", c.c_char_p),
        # For a driver, and an actor that Copse moves, these are as of the last tick. Otherwise they are as of the
        # attach or the last copse_refresh, and zero for an actor that was added since.
        ("position", copse_vec3),
        # For a driver, and an actor that Copse moves, these are as of the last tick. Otherwise they are as of the
        # attach or the last copse_refresh, and zero for an actor that was added since.
        ("forward", copse_vec3),
    ]

    def __init__(self, **fields: Any) -> None:
        super().__init__(c.sizeof(self), **fields)


class copse_value(c.Structure):
    """A key's value. `type` says which of the fields holds it."""
    _fields_ = [
        ("type", c.c_int),
        # Always true for numbers, enums, names and strings. A bool is unset when false (B7).
        ("is_set", c.c_bool),
        ("boolean", c.c_bool),
        # Also an enum's position.
        ("integer", c.c_int32),
        ("real", c.c_float),
        ("vector", copse_vec3),
        ("actor", copse_actor),
        # Also an enum's value; never NULL. Valid until the key is written, or the next tick or round.
        ("text", c.c_char_p),
    ]


class copse_point_list(c.Structure):
    _fields_ = [
        ("items", c.c_void_p),
        ("count", c.c_size_t),
    ]


class copse_link(c.Structure):
    """A leg of a path that is a jump, a ladder or another off-mesh link."""
    _fields_ = [
        # It leads from the waypoint of this index to the next.
        ("waypoint", c.c_size_t),
        # The name of the link's area. The world owns the text until it is detached.
        ("area", c.c_char_p),
    ]


class copse_link_list(c.Structure):
    _fields_ = [
        ("items", c.c_void_p),
        ("count", c.c_size_t),
    ]


class copse_nav_query(c.Structure):
    """One question to a navigation call. Each call says which of `from`, `to`, `range` and `seed` it reads."""
    _fields_ = [
        ("from_", copse_vec3),
        ("to", copse_vec3),
        # The walker's size, which chooses the mesh. Zero: 34 cm and 88 cm.
        ("radius", c.c_float),
        # The walker's size, which chooses the mesh. Zero: 34 cm and 88 cm.
        ("half_height", c.c_float),
        # A filter from the mesh's bake settings, or 0.
        ("filter", c.c_uint32),
        # How far from `from` the point may be. Zero: anywhere for a random point, and close by for the nearest.
        ("range", c.c_float),
        # For a random point.
        ("seed", c.c_uint64),
    ]


class copse_nav_answer(c.Structure):
    _fields_ = [
        ("verdict", c.c_int),
        # Where a path, ray or move ends, or the point that was found.
        ("point", copse_vec3),
        # Only of a path. They are valid until the world's next navigation call.
        ("waypoints", copse_point_list),
    ]


class copse_memory(c.Structure):
    """What a `sense` service remembers of one actor (B94)."""
    _fields_ = [
        ("actor", copse_actor),
        # Where it was last sensed.
        ("place", copse_vec3),
        # Seconds since then.
        ("age", c.c_float),
        ("threat", c.c_float),
        # The service that remembers it.
        ("sense", c.c_uint32),
        # It is in sight now.
        ("seen", c.c_bool),
        # It is the one that the service chose for its `target`.
        ("chosen", c.c_bool),
        ("reserved", c.c_uint8 * 2),
    ]


class copse_near_query(c.Structure):
    """A sphere in which copse_actors_near looks."""
    _fields_ = [
        ("place", copse_vec3),
        ("radius", c.c_float),
        ("layer", c.c_uint32),
    ]


class copse_motion_def(c.Structure):
    _fields_ = [
        ("size", c.c_uint32),
        ("motion", c.c_int),
        # Per second. Zero: 600 cm.
        ("speed", c.c_float),
        # Per second squared. Zero: 2048 cm.
        ("acceleration", c.c_float),
        # Degrees per second. Zero: 360.
        ("turn_rate", c.c_float),
        # With N, the actor senses and avoids others N times less often. At most 1000. Zero: 1.
        ("pace", c.c_uint32),
    ]

    def __init__(self, **fields: Any) -> None:
        super().__init__(c.sizeof(self), **fields)


class copse_vector_array(c.Structure):
    """The game's own array: three floats every `stride` bytes. NULL: not wanted."""
    _fields_ = [
        ("xyz", c.c_void_p),
        ("stride", c.c_size_t),
    ]


class copse_pose_arrays(c.Structure):
    """Where copse_get_poses writes. A pose is a position, a velocity and a facing. Item 0 is for `first_slot`."""
    _fields_ = [
        ("size", c.c_uint32),
        # The range may reach past the world's last slot.
        ("first_slot", c.c_uint32),
        # The range may reach past the world's last slot.
        ("count", c.c_uint32),
        # Write only the slots that copse_changed_slots lists.
        ("only_changed", c.c_bool),
        # Of actors that Copse moves.
        ("positions", copse_vector_array),
        # Of those that it moves or steers.
        ("velocities", copse_vector_array),
        # Of those that it moves, and of any other that it wants turned, as by `face`.
        ("facings", copse_vector_array),
    ]

    def __init__(self, **fields: Any) -> None:
        super().__init__(c.sizeof(self), **fields)


class copse_slot_list(c.Structure):
    _fields_ = [
        ("items", c.c_void_p),
        ("count", c.c_size_t),
    ]


class copse_reply(c.Structure):
    """The client owns a reply, which is valid until its next request."""
    _fields_ = [
        ("json", c.c_char_p),
        ("bytes", copse_bytes),
    ]


class copse_column(c.Structure):
    """Item i lies `i * stride` bytes after `items`. So a column can be a field in an array of structs, or with a stride
    of 0 one value for all."""
    _fields_ = [
        ("items", c.c_void_p),
        ("stride", c.c_int64),
    ]


# Answers one round, on the thread that ticks. `answers` starts all false. The function may read keys and params, make
# navigation calls, and write inputs, which join the next tick. It must not detach.
copse_check_fn = c.CFUNCTYPE(None, c.c_void_p, c.c_void_p, c.c_void_p, c.c_size_t, c.c_void_p)


# Receives one item of a stream, and returns false to end the stream. While no items come, it is called with NULL a few
# times a second, so that it can stop then too.
copse_receive_fn = c.CFUNCTYPE(c.c_bool, c.c_void_p, c.c_char_p)


# The result and the parameters of each function.
FUNCTIONS: dict[str, tuple[Any, list[Any]]] = {
    # The version of the library that is loaded, which may be newer than the header.
    "copse_version": (c.c_char_p, []),
    # The same, in the form of COPSE_VERSION_NUMBER.
    "copse_version_number": (c.c_uint32, []),
    # A word for logs, such as "not_found".
    "copse_status_name": (c.c_char_p, [c.c_int]),
    # Connects to a daemon, or starts a private one. `def` may be NULL. Even after a failure `*client` is set, unless
    # memory ran out: read its error, then disconnect.
    "copse_connect": (c.c_int, [c.c_void_p, c.c_void_p]),
    # Detaches the client's worlds, and frees them and the client. Accepts NULL.
    "copse_disconnect": (None, [c.c_void_p]),
    # The cause of the last failure of this client or of one of its worlds. Valid until the next failure.
    "copse_error_text": (c.c_char_p, [c.c_void_p]),
    # The status of that failure, or COPSE_OK if there has been none.
    "copse_error_status": (c.c_int, [c.c_void_p]),
    # Forgets the last failure. A call that succeeds does not, so a game can clear the failure, write many inputs, and
    # then ask copse_error_status once.
    "copse_clear_error": (None, [c.c_void_p]),
    # Sets how long each later call may wait for the daemon. 0: 10 s.
    "copse_set_timeout": (None, [c.c_void_p, c.c_uint32]),
    # Stores tree files in the daemon as one new revision, which worlds move to in their next tick. If any file is
    # refused, none is stored.
    "copse_push_tree_files": (c.c_int, [c.c_void_p, c.c_void_p, c.c_size_t]),
    # The same for documents in memory, in YAML or JSON.
    "copse_push_tree_texts": (c.c_int, [c.c_void_p, c.c_void_p, c.c_size_t]),
    # Stores a navigation mesh as a new revision, under the name that copse_world_def.navs will give.
    "copse_push_nav_file": (c.c_int, [c.c_void_p, c.c_char_p, c.c_char_p]),
    # A word for logs, such as "start". It takes an event's `kind` as it is.
    "copse_event_kind_name": (c.c_char_p, [c.c_uint32]),
    # The same for an event's `result`, such as "success".
    "copse_result_name": (c.c_char_p, [c.c_uint32]),
    # Begins a session with a world. With COPSE_RESUME, copse_events then lists all that is under way, flagged
    # COPSE_FLAG_RESUMED. In a large world, some of the paths follow in the next ticks. After a failure `*world` is
    # NULL.
    "copse_attach": (c.c_int, [c.c_void_p, c.c_void_p, c.c_void_p]),
    # Ends the session. It sends the inputs that are left, and frees the world even if that fails. A driver waits until
    # the world is saved. If an earlier call has said that the session is over, this only frees, and succeeds. Accepts
    # NULL.
    "copse_detach": (c.c_int, [c.c_void_p]),
    # The client that attached the world, for calls such as copse_error_text.
    "copse_world_client": (c.c_void_p, [c.c_void_p]),
    # The world's clock, settings and counts. No round trip.
    "copse_get_world_info": (c.c_int, [c.c_void_p, c.c_void_p]),
    # The handle for a name, or 0 after a failure. One round trip for a new name, none after that. The handle outlasts
    # reloads, and restarts of a stored world.
    "copse_name_of": (c.c_uint32, [c.c_void_p, c.c_char_p]),
    # The text of a name, or "" for an unknown handle. Valid for the session.
    "copse_name_text": (c.c_char_p, [c.c_void_p, c.c_uint32]),
    # Advances the world by `dt` seconds: sends the inputs, runs the agents, and answers their checks through the
    # `check` callback. After COPSE_ERR_TIMEOUT the tick is still under way: collect it with copse_tick_end. After
    # COPSE_ERR_NO_DAEMON there are no events: write inputs as usual, and call it again in the next frame. Once a daemon
    # is back, no input or event is lost or repeated.
    "copse_tick": (c.c_int, [c.c_void_p, c.c_double]),
    # Begins a tick and returns, so that the game can work meanwhile. What it writes from now on joins the next tick.
    "copse_tick_begin": (c.c_int, [c.c_void_p, c.c_double]),
    # Asks how far the tick has come. Sets `*finished` when the events are in; otherwise `*questions` has a round to
    # answer, or is empty. It never waits, except briefly while the session resumes with a restarted daemon.
    "copse_tick_poll": (c.c_int, [c.c_void_p, c.c_void_p, c.c_void_p]),
    # The same, but it waits until there is a round or the events are in.
    "copse_tick_wait": (c.c_int, [c.c_void_p, c.c_void_p, c.c_void_p]),
    # Answers the round that a poll or a wait gave: one answer for each question, in their order.
    "copse_tick_answer": (c.c_int, [c.c_void_p, c.c_void_p, c.c_size_t]),
    # Waits for the rest of the tick, with the check callback for any round.
    "copse_tick_end": (c.c_int, [c.c_void_p]),
    # A file descriptor for an event loop. After a poll that had nothing, it becomes readable when there is more. Do not
    # read or close it.
    "copse_tick_descriptor": (c.c_int, [c.c_void_p]),
    # The events of the last tick, agent by agent in order of creation (B2). Valid until the next tick begins.
    "copse_events": (copse_event_list, [c.c_void_p]),
    # How many inputs the daemon refused in the last tick, such as positions that are not finite. The others took
    # effect. A writer learns of its own refused inputs at a submit or a refresh. `first_cause` may be NULL.
    "copse_refused_inputs": (c.c_uint32, [c.c_void_p, c.c_void_p]),
    # Adds a body to the world. Its handle can be used at once. `actor` may be NULL.
    "copse_add_actor": (c.c_int, [c.c_void_p, c.c_void_p, c.c_void_p]),
    # Removes an actor, and its agent if it has one. With `clear_keys`, keys that hold the actor are cleared, as changes
    # that observers see.
    "copse_remove_actor": (c.c_int, [c.c_void_p, copse_actor, c.c_bool]),
    # For a game that has had to attach again, and lists the ids of the actors that it has. Removes all other actors, as
    # with `clear_keys`. Sets `actors[i]` to the handle for `ids[i]`, or to zero if the game must add that actor again.
    "copse_reconcile": (c.c_int, [c.c_void_p, c.c_void_p, c.c_size_t, c.c_void_p]),
    # The actor with the game's own id, or the zero handle. No round trip.
    "copse_find_actor": (copse_actor, [c.c_void_p, c.c_uint64]),
    # The actor in a slot, or the zero handle. With copse_world_info.slot_count, this lists all actors.
    "copse_actor_in_slot": (copse_actor, [c.c_void_p, c.c_uint32]),
    # What this session knows of an actor. No round trip.
    "copse_get_actor_info": (c.c_int, [c.c_void_p, copse_actor, c.c_void_p]),
    # Says where an actor is. For one that Copse moves, this is a teleport.
    "copse_set_position": (c.c_int, [c.c_void_p, copse_actor, copse_vec3]),
    # Says which way an actor faces, for cones and sight.
    "copse_set_forward": (c.c_int, [c.c_void_p, copse_actor, copse_vec3]),
    # For drivers, the fastest way to send positions. Reads three floats every `stride` bytes, for `count` slots from
    # `first_slot`. Empty slots are skipped, but the range must end within copse_world_info.slot_count. An actor in the
    # range that Copse moves is teleported, so keep such actors in another range of slots.
    "copse_set_positions": (c.c_int, [c.c_void_p, c.c_uint32, c.c_uint32, c.c_void_p, c.c_size_t]),
    # The same for forward vectors.
    "copse_set_forwards": (c.c_int, [c.c_void_p, c.c_uint32, c.c_uint32, c.c_void_p, c.c_size_t]),
    # Changes an actor's size, which chooses its mesh and counts in arrival, sight and avoidance.
    "copse_set_size": (c.c_int, [c.c_void_p, copse_actor, c.c_float, c.c_float]),
    # Replaces an actor's tags. Each is a dotted path, such as "State.Stunned" (B41).
    "copse_set_tags": (c.c_int, [c.c_void_p, copse_actor, c.c_void_p, c.c_size_t]),
    # Changes an actor's class, which `is_of_class`, senses and queries test.
    "copse_set_actor_class": (c.c_int, [c.c_void_p, copse_actor, c.c_uint32]),
    # Makes a class a subclass of `parent`. With 0 it has no parent.
    "copse_define_class": (c.c_int, [c.c_void_p, c.c_uint32, c.c_uint32]),
    # Gives an actor a mind, which runs a tree from the next tick. Its keys can be written at once.
    "copse_add_agent": (c.c_int, [c.c_void_p, copse_actor, c.c_void_p]),
    # Stops the agent, with the events of B78, and removes it. The actor and its tag cooldowns stay.
    "copse_remove_agent": (c.c_int, [c.c_void_p, copse_actor]),
    # Aborts what the agent does and starts its tree again, or `tree` if not 0. Keys carry over by name and type.
    "copse_restart_agent": (c.c_int, [c.c_void_p, copse_actor, c.c_uint32]),
    # Pauses an agent, or lets it go on. A paused agent takes inputs but decides nothing. Its timers stand still; tag
    # cooldowns do not.
    "copse_pause_agent": (c.c_int, [c.c_void_p, copse_actor, c.c_bool]),
    # For drivers: changes the `user` value that comes back in the agent's events and questions.
    "copse_set_user": (c.c_int, [c.c_void_p, copse_actor, c.c_uint64]),
    # Packs an actor's tag cooldowns, its group, and its agent if it has one, for copse_import_agent in another world.
    # The export includes the inputs that this session has written for the actor, and those that others have submitted.
    # It takes one round trip and changes nothing. The bytes are valid until this world's next export, or its detach.
    "copse_export_agent": (c.c_int, [c.c_void_p, copse_actor, c.c_void_p]),
    # Gives an export to an actor that has no agent. An export has no body, so set the actor's tags, layer, patrol and
    # motion first. The exported tag cooldowns replace the actor's own. Actor keys are matched by id; one whose actor is
    # missing at the next tick is cleared. That tick's events list what the agent has under way, flagged
    # COPSE_FLAG_RESUMED. Keys can be used at once, but their first use before that tick costs a round trip.
    "copse_import_agent": (c.c_int, [c.c_void_p, copse_actor, copse_bytes, c.c_uint64]),
    # Ends a run with success or failure, or acknowledges its latent abort with any result. A run that is over, or was
    # lost in a crash, is ignored.
    "copse_finish": (c.c_int, [c.c_void_p, copse_actor, c.c_uint64, c.c_int]),
    # Aborts what the agent does and ends its tree (B78). It keeps its keys, and copse_restart_agent starts it again.
    "copse_stop_agent": (c.c_int, [c.c_void_p, copse_actor]),
    # Makes a tag cooldown end in `seconds`, or with `add_to_existing` moves its end on by that much (B53). The actor
    # needs no agent.
    "copse_set_cooldown": (c.c_int, [c.c_void_p, copse_actor, c.c_uint32, c.c_double, c.c_bool]),
    # Chooses the tree that the agent's run_behavior_dynamic tasks with this tag run (B75). 0: each task's default.
    "copse_set_subtree": (c.c_int, [c.c_void_p, copse_actor, c.c_uint32, c.c_uint32]),
    # Answers a custom condition for this agent until further notice, so that the game is not asked.
    "copse_publish": (c.c_int, [c.c_void_p, copse_actor, c.c_uint32, c.c_bool]),
    # Withdraws that answer, so that the condition is asked again.
    "copse_unpublish": (c.c_int, [c.c_void_p, copse_actor, c.c_uint32]),
    # Writes a bool key.
    "copse_set_bool": (c.c_int, [c.c_void_p, copse_actor, c.c_uint32, c.c_bool]),
    # Writes an int key, or an enum by the position of its value.
    "copse_set_int": (c.c_int, [c.c_void_p, copse_actor, c.c_uint32, c.c_int32]),
    # Writes a float key.
    "copse_set_float": (c.c_int, [c.c_void_p, copse_actor, c.c_uint32, c.c_float]),
    # Writes a name, string or class key, or an enum by its value.
    "copse_set_text": (c.c_int, [c.c_void_p, copse_actor, c.c_uint32, c.c_char_p]),
    # Writes a vector key, or a rotator as pitch, yaw and roll.
    "copse_set_vector": (c.c_int, [c.c_void_p, copse_actor, c.c_uint32, copse_vec3]),
    # Writes an actor key.
    "copse_set_actor": (c.c_int, [c.c_void_p, copse_actor, c.c_uint32, copse_actor]),
    # Makes a key of any type unset, zero or empty (B7).
    "copse_clear_key": (c.c_int, [c.c_void_p, copse_actor, c.c_uint32]),
    # Reads a key, with no round trip. It sees this session's own writes; in a check, it sees the keys as they are when
    # the agent asks.
    "copse_get_key": (c.c_int, [c.c_void_p, copse_actor, c.c_uint32, c.c_void_p]),
    # The seconds left of an actor's tag cooldown as of the last tick, or 0. One round trip, between ticks.
    "copse_get_cooldown": (c.c_int, [c.c_void_p, copse_actor, c.c_uint32, c.c_void_p]),
    # For each actor, tests the first decorator of that name in its agent's tree, as of the last tick. It takes a round
    # trip and changes nothing. Custom checks go to the check callback.
    "copse_evaluate": (c.c_int, [c.c_void_p, c.c_char_p, c.c_void_p, c.c_size_t, c.c_void_p]),
    # A node's `name` in the tree, or else its action, condition, service or type. "" for an unknown handle.
    "copse_node_name": (c.c_char_p, [c.c_void_p, c.c_uint32]),
    # A node's `type`, such as "action" or "cone_check".
    "copse_node_type": (c.c_char_p, [c.c_void_p, c.c_uint32]),
    # The node that a decorator or service is on.
    "copse_node_parent": (c.c_uint32, [c.c_void_p, c.c_uint32]),
    # One of the node's `params`, or `fallback` if it is missing or is not a bool. The names "a.b" and "a.0" reach into
    # maps and lists.
    "copse_param_bool": (c.c_bool, [c.c_void_p, c.c_uint32, c.c_char_p, c.c_bool]),
    # The same for a whole number.
    "copse_param_int": (c.c_int64, [c.c_void_p, c.c_uint32, c.c_char_p, c.c_int64]),
    # The same for any number.
    "copse_param_number": (c.c_double, [c.c_void_p, c.c_uint32, c.c_char_p, c.c_double]),
    # The same for a text.
    "copse_param_text": (c.c_char_p, [c.c_void_p, c.c_uint32, c.c_char_p, c.c_char_p]),
    # The same for a list of three numbers.
    "copse_param_vector": (copse_vec3, [c.c_void_p, c.c_uint32, c.c_char_p, copse_vec3]),
    # How many items a list has; 0 if the param is missing or is not a list.
    "copse_param_count": (c.c_size_t, [c.c_void_p, c.c_uint32, c.c_char_p]),
    # The key of a `{key: Name}` param, or 0.
    "copse_param_key": (c.c_uint32, [c.c_void_p, c.c_uint32, c.c_char_p]),
    # All the params as a JSON object, which is "{}" if there are none.
    "copse_params_json": (c.c_char_p, [c.c_void_p, c.c_uint32]),
    # Sends the inputs that a writer has written since its last submit. They all join the next tick, after the driver's.
    # Several writers go in order of client name.
    "copse_submit": (c.c_int, [c.c_void_p]),
    # Brings a writer's or reader's copy of the actors and blackboards up to the last finished tick. A driver needs it
    # only for the positions that copse_get_actor_info gives.
    "copse_refresh": (c.c_int, [c.c_void_p]),
    # Saves the last finished tick, and the inputs written since. When this returns they are safe from a crash of the
    # daemon, and with `wait` also from a power cut.
    "copse_sync": (c.c_int, [c.c_void_p, c.c_bool]),
    # An input: puts the actor in a group, and takes it out of any other. NULL or "": no group. A group needs no
    # creating and no handle. It exists while it has a member or a cooldown that runs.
    "copse_set_group": (c.c_int, [c.c_void_p, copse_actor, c.c_char_p]),
    # An input, as copse_set_cooldown, for nodes with `scope: group`. If the group does not exist, the tick refuses it:
    # see copse_refused_inputs.
    "copse_set_group_cooldown": (c.c_int, [c.c_void_p, c.c_char_p, c.c_uint32, c.c_double, c.c_bool]),
    # The same for nodes with `scope: world`.
    "copse_set_world_cooldown": (c.c_int, [c.c_void_p, c.c_uint32, c.c_double, c.c_bool]),
    # An actor's group, or "" for none. The text is valid until this is called again.
    "copse_get_group": (c.c_int, [c.c_void_p, copse_actor, c.c_void_p]),
    # Sets `*count` to the number of a group's members, and fills in at most `capacity` of them, in order of slot.
    # `members` may be NULL if `capacity` is 0.
    "copse_get_members": (c.c_int, [c.c_void_p, c.c_char_p, c.c_void_p, c.c_size_t, c.c_void_p]),
    # The same for the actors that hold a claim's token (B85). Pass the zero handle as `target` for a claim without a
    # target, and NULL as `group` for one with `scope: world`.
    "copse_get_holders": (
        c.c_int, [c.c_void_p, c.c_uint32, copse_actor, c.c_char_p, c.c_void_p, c.c_size_t, c.c_void_p]),
    # The seconds left of a group's cooldown, or 0.
    "copse_get_group_cooldown": (c.c_int, [c.c_void_p, c.c_char_p, c.c_uint32, c.c_void_p]),
    # The seconds left of the world's cooldown, or 0.
    "copse_get_world_cooldown": (c.c_int, [c.c_void_p, c.c_uint32, c.c_void_p]),
    # The waypoints of a path event, from the agent to the end of the path. Valid as long as the event.
    "copse_waypoints": (copse_point_list, [c.c_void_p, c.c_void_p]),
    # The links of a path event, in order. Valid as long as the event.
    "copse_path_links": (copse_link_list, [c.c_void_p, c.c_void_p]),
    # An input: opens or closes a named area, such as a door, in this world alone. Agents whose paths it affects get new
    # ones.
    "copse_set_area_open": (c.c_int, [c.c_void_p, c.c_uint32, c.c_bool]),
    # Finds `waypoints` from `from` to `to`. With COPSE_NAV_PARTIAL they stop short of `to`.
    "copse_find_paths": (c.c_int, [c.c_void_p, c.c_void_p, c.c_size_t, c.c_void_p]),
    # Says whether a whole path leads from `from` to `to`, without finding it.
    "copse_paths_exist": (c.c_int, [c.c_void_p, c.c_void_p, c.c_size_t, c.c_void_p]),
    # Says whether a straight walk from `from` arrives at `to`. If not, `point` is where it stopped.
    "copse_raycasts": (c.c_int, [c.c_void_p, c.c_void_p, c.c_size_t, c.c_void_p]),
    # Steps from `from` towards `to`, and slides along the walls in the way.
    "copse_move_along_surface": (c.c_int, [c.c_void_p, c.c_void_p, c.c_size_t, c.c_void_p]),
    # Finds the nearest `point` of the mesh to `from`, within `range`.
    "copse_nearest_points": (c.c_int, [c.c_void_p, c.c_void_p, c.c_size_t, c.c_void_p]),
    # Draws a `point` that can be reached from `from`, within `range`. The same seed gives the same point.
    "copse_random_points": (c.c_int, [c.c_void_p, c.c_void_p, c.c_size_t, c.c_void_p]),
    # The links of answer `index` of the last navigation call. They last as long as its waypoints. The list is empty if
    # that answer is not a path.
    "copse_answer_links": (copse_link_list, [c.c_void_p, c.c_size_t]),
    # The normal of the edge that stopped ray `index` of the last navigation call. It is horizontal, has length 1, and
    # points toward the walkable side. It is zero if that answer is not a ray that was stopped.
    "copse_answer_normal": (copse_vec3, [c.c_void_p, c.c_size_t]),
    # An input: says whether the positions of this world's actors are their feet (the default) or their centres. The
    # world stores the choice.
    "copse_set_position_origin": (c.c_int, [c.c_void_p, c.c_int]),
    # An input: moves an actor to a layer. Actors sense, find and avoid only those of their own layer, so the instances
    # of a dungeon can share a level. All start in layer 0.
    "copse_set_layer": (c.c_int, [c.c_void_p, copse_actor, c.c_uint32]),
    # An input: the points for `next_patrol_point`, in place of any earlier ones.
    "copse_set_patrol": (c.c_int, [c.c_void_p, copse_actor, c.c_void_p, c.c_size_t]),
    # An input: a noise, which agents hear within their `hearing` times the loudness. If `at` is NULL, it is at the
    # source's position.
    "copse_make_noise": (c.c_int, [c.c_void_p, copse_actor, c.c_void_p, c.c_float]),
    # An input: adds the amount, which may be negative, to the source's threat in the victim's memory.
    "copse_report_damage": (c.c_int, [c.c_void_p, copse_actor, copse_actor, c.c_float]),
    # An input: makes the agent forget `other`, or everyone if that is the zero handle, and look again.
    "copse_forget": (c.c_int, [c.c_void_p, copse_actor, copse_actor]),
    # Reads what agents remembered after the last tick, in one round trip. `memories` needs room for `count * most`
    # items. Agent i remembers `found[i]` actors, at most 8 for each `sense`. The first `most` of them are written from
    # `memories[i * most]` on.
    "copse_get_memories": (c.c_int, [c.c_void_p, c.c_void_p, c.c_size_t, c.c_size_t, c.c_void_p, c.c_void_p]),
    # A navigation call that tests lines of sight. The verdict is COPSE_NAV_YES where no triangle of the level, and no
    # volume of a closed area, lies between `from` and `to`.
    "copse_sight_rays": (c.c_int, [c.c_void_p, c.c_void_p, c.c_size_t, c.c_void_p]),
    # Finds actors by their positions in the last tick, in one round trip. A `tag` or `class_name` of 0 means any.
    # `actors` needs room for `count * most` items. Query i has `found[i]` actors within its radius. The nearest `most`
    # are written, in order, from `actors[i * most]` on.
    "copse_actors_near": (
        c.c_int, [c.c_void_p, c.c_uint32, c.c_uint32, c.c_void_p, c.c_size_t, c.c_size_t, c.c_void_p, c.c_void_p]),
    # An input: says who moves an actor, and how fast. It sets every field, so a zero brings back that default. It may
    # come in the middle of a move_to.
    "copse_set_motion": (c.c_int, [c.c_void_p, copse_actor, c.c_void_p]),
    # For drivers: copies the poses, as of the last tick or the attach, into the game's arrays. An item for which Copse
    # has no value stays as it is. No round trip. For one actor, copse_get_actor_info will do.
    "copse_get_poses": (c.c_int, [c.c_void_p, c.c_void_p]),
    # The slots whose pose the last tick changed, in order. After an attach, or after the daemon was away, it lists all
    # slots that have a pose. Valid until the next tick begins.
    "copse_changed_slots": (copse_slot_list, [c.c_void_p]),
    # Says why a move_to failed, given its finish event.
    "copse_why_move_failed": (c.c_int, [c.c_void_p]),
    # A word for logs, such as "stuck".
    "copse_move_failure_name": (c.c_char_p, [c.c_uint32]),
    # Sends one request and waits for its reply. `arguments` is a JSON object, or NULL. `bytes` and `reply` may be NULL.
    "copse_request": (c.c_int, [c.c_void_p, c.c_char_p, c.c_char_p, c.c_void_p, c.c_void_p]),
    # Sends a request whose reply is a stream, and gives each item to `receive`.
    "copse_stream": (c.c_int, [c.c_void_p, c.c_char_p, c.c_char_p, c.c_void_p, c.c_void_p]),
    # Stops the private daemon, cleanly or as a crash would, and starts it again on its folder. Sessions resume.
    "copse_restart_daemon": (c.c_int, [c.c_void_p, c.c_bool]),
    # Writes one key of each actor. By `type`, the values are bool, int32_t (also an enum's position), float, copse_vec3
    # or copse_actor, where the zero handle clears the key. Text has no column.
    "copse_set_keys": (c.c_int, [c.c_void_p, copse_column, c.c_size_t, c.c_uint32, c.c_int, copse_column]),
    # Reads one key of each actor, into an array of the values that copse_set_keys takes. An unset key or a refused item
    # gives zero. `is_set` may be NULL.
    "copse_get_keys": (c.c_int, [c.c_void_p, copse_column, c.c_size_t, c.c_uint32, c.c_int, c.c_void_p, c.c_void_p]),
    # As copse_set_position, with a column of copse_vec3.
    "copse_set_actor_positions": (c.c_int, [c.c_void_p, copse_column, c.c_size_t, copse_column]),
    # As copse_set_forward, with a column of copse_vec3.
    "copse_set_actor_forwards": (c.c_int, [c.c_void_p, copse_column, c.c_size_t, copse_column]),
    # As copse_finish, with a column of uint64_t.
    "copse_finish_runs": (c.c_int, [c.c_void_p, copse_column, c.c_size_t, copse_column, c.c_int]),
    # As copse_publish, with a column of bool.
    "copse_publish_answers": (c.c_int, [c.c_void_p, copse_column, c.c_size_t, c.c_uint32, copse_column]),
    # Gives the same list as copse_events, but it stays valid until copse_release_events, even after later ticks or a
    # detach. Over shared memory nothing is copied, unless the hold is still there when the next tick begins.
    "copse_hold_events": (c.c_int, [c.c_void_p, c.c_void_p, c.c_void_p]),
    # Ends a hold. Call it once for each copse_hold_events, on any thread. Accepts NULL.
    "copse_release_events": (None, [c.c_void_p]),
}
