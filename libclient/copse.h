/* libcopse: behaviour trees for game servers, run by the copsed daemon.
 *
 * A game connects, attaches to a world, adds actors and agents, and then loops: write what changed, tick, read events.
 * For that it needs copse_connect, copse_attach, copse_name_of, copse_add_actor, copse_add_agent, the copse_set_*
 * calls, copse_tick, copse_events and copse_finish. A first reading can stop at "Writers and saving".
 *
 * - An actor is a body in a world. An agent is the mind of an actor: it runs a tree, and has a blackboard of keys.
 * - A session is one attachment to a world. The driver is the session that ticks the world.
 * - A run is one execution of an action, from its start event to its finish event.
 * - A check is a condition that a tree asks the game about. A round is one batch of such questions, within a tick.
 * - An input is a call that only writes to memory, and takes effect in the next tick.
 * - A round trip is a call that waits for the daemon. It gives up at the client's timeout.
 * - A client and its worlds belong to one thread at a time. Separate clients share nothing.
 * - A call that fails returns a status, or zero or NULL, and copse_error_text names the cause.
 * - A world, and a pointer to a result, must not be NULL unless the call says so.
 * - Start a def or info struct from its copse_default_* function, which sets `size` and leaves the rest zero. Zero
 *   means the default. Only these structs grow in later releases. Enums may gain values, but are never renumbered.
 * - A callback must return: no exception or longjmp may pass through the library.
 * - Text is UTF-8, and arguments are copied. Times are seconds; lengths are in the world's unit.
 * - A number such as B29 is a rule in docs/behaviour.md. The manual is installed in share/doc/copse. */
#ifndef COPSE_H
#define COPSE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The version of this header. The number is major * 1000000 + minor * 1000 + patch. */
#define COPSE_VERSION "0.2.0"
#define COPSE_VERSION_NUMBER 2000

/* Macros for this header alone. In C++, an enum without a base type could not hold a later release's values. */
/* clang-format off */
#ifdef __cplusplus
#define COPSE_OPEN_ENDED : int
#define COPSE_RETURN_DEFAULT(type) type made = {}; made.size = sizeof made; return made
extern "C" {
#else
#define COPSE_OPEN_ENDED
#define COPSE_RETURN_DEFAULT(type) return (type){.size = sizeof(type)}
#endif
/* clang-format on */
#ifdef __GNUC__
#define COPSE_UNNAMED __extension__
#pragma GCC visibility push(default)
#else
#define COPSE_UNNAMED
#endif

typedef enum copse_status COPSE_OPEN_ENDED {
    COPSE_OK,
    COPSE_ERR_INVALID,   /* A bad argument, or a call at the wrong time. */
    COPSE_ERR_NOT_FOUND, /* No such world, tree, actor, key or other named thing. */
    COPSE_ERR_STALE,     /* The handle is of an actor that was removed. */
    COPSE_ERR_LIMIT,     /* It would exceed a limit in docs/limits.md. */
    COPSE_ERR_MEMORY,
    COPSE_ERR_DOCUMENT,      /* The error text has a "file:line:column: cause" line for each error. */
    COPSE_ERR_CONFLICT,      /* It exists already, or someone else holds or needs it. */
    COPSE_ERR_DENIED,        /* The client's user or key, or the session's role, does not permit it. */
    COPSE_ERR_TIMEOUT,       /* The request may still be carried out. */
    COPSE_ERR_NO_DAEMON,     /* No daemon runs, or it died. Go on: sessions resume when it is back. */
    COPSE_ERR_SESSION_ENDED, /* The session is over, as when a driver takes over. Detach and attach again. */
    COPSE_ERR_STORAGE,       /* The daemon's disk is full or failing. */
    COPSE_ERR_DAMAGED,       /* Stored or imported bytes fail their checks. */
    COPSE_ERR_PROTOCOL,
    COPSE_ERR_SYSTEM
} copse_status;

/* Every enum here must have 32 bits, so this fails to compile with -fshort-enums. */
typedef char copse_needs_no_short_enums[sizeof(copse_status) == 4 ? 1 : -1];

typedef struct copse_client copse_client;
typedef struct copse_world copse_world;

typedef struct copse_vec3 {
    float x, y, z;
} copse_vec3;

/* An actor's handle; all zero means no actor. Slots count up from 0 and are reused, so they can index a game's own
 * arrays. The generation tells apart the actors that have had one slot. */
typedef struct copse_actor {
    uint32_t slot, generation;
} copse_actor;

/* Whether two handles are of the same actor. */
static inline bool copse_same_actor(copse_actor first, copse_actor second)
{
    return first.slot == second.slot && first.generation == second.generation;
}

/* The handle of a name in one world: a key, action, condition, service, tag, class, filter, area or tree. 0: none. */
typedef uint32_t copse_name;
/* The handle of a node, decorator or service in an agent's tree. It is valid for the session. 0: none. */
typedef uint32_t copse_node;

typedef struct copse_bytes {
    const void *data;
    size_t size;
} copse_bytes;

/* The version of the library that is loaded, which may be newer than the header. */
const char *copse_version(void);
/* The same, in the form of COPSE_VERSION_NUMBER. */
uint32_t copse_version_number(void);
/* A word for logs, such as "not_found". */
const char *copse_status_name(copse_status status);

/* ---- Clients ---- */

typedef struct copse_client_def {
    uint32_t size;
    uint32_t timeout_ms;  /* 0: 10 s. */
    const char *endpoint; /* The daemon's state folder, or tcp://HOST:PORT. For a fleet, list several tcp:// addresses
                           * with commas between. NULL: $COPSE_ENDPOINT, or else the default folder. */
    const char *name;     /* How operators and other sessions see this client. NULL: the program's name. */
    const char *key_file; /* For an encrypted endpoint: this client's key pair and the daemon's public key. */

    /* Starts a daemon that lasts as long as this client. Its folder is `endpoint`, or else a temporary one. */
    bool private_daemon;
    uint32_t workers;        /* That daemon's worker threads. 0: one for each core. */
    const char *daemon_path; /* NULL: $COPSE_DAEMON, or copsed beside this program, on PATH or as installed. */
} copse_client_def;

static inline copse_client_def copse_default_client_def(void)
{
    COPSE_RETURN_DEFAULT(copse_client_def);
}

/* Connects to a daemon, or starts a private one. `def` may be NULL. Even after a failure `*client` is set, unless
 * memory ran out: read its error, then disconnect. */
copse_status copse_connect(const copse_client_def *def, copse_client **client);
/* Detaches the client's worlds, and frees them and the client. Accepts NULL. */
void copse_disconnect(copse_client *client);
/* The cause of the last failure of this client or of one of its worlds. Valid until the next failure. */
const char *copse_error_text(const copse_client *client);
/* The status of that failure, or COPSE_OK if there has been none. */
copse_status copse_error_status(const copse_client *client);
/* Forgets the last failure. A call that succeeds does not, so a game can clear the failure, write many inputs, and then
 * ask copse_error_status once. */
void copse_clear_error(copse_client *client);
/* Sets how long each later call may wait for the daemon. 0: 10 s. */
void copse_set_timeout(copse_client *client, uint32_t timeout_ms);

/* Stores tree files in the daemon as one new revision, which worlds move to in their next tick. If any file is refused,
 * none is stored. */
copse_status copse_push_tree_files(copse_client *client, const char *const *paths, size_t count);
/* The same for documents in memory, in YAML or JSON. */
copse_status copse_push_tree_texts(copse_client *client, const char *const *documents, size_t count);
/* Stores a navigation mesh as a new revision, under the name that copse_world_def.navs will give. */
copse_status copse_push_nav_file(copse_client *client, const char *name, const char *path);

/* ---- Events and questions ---- */

typedef enum copse_result { COPSE_NO_RESULT, COPSE_SUCCESS, COPSE_FAILURE, COPSE_ABORTED } copse_result;

typedef enum copse_event_kind {
    COPSE_EVENT_START,  /* Begin the action, and later call copse_finish with `run`. A "move_to" ends by itself. */
    COPSE_EVENT_ABORT,  /* Stop the action. With COPSE_FLAG_LATENT the agent waits for copse_finish. */
    COPSE_EVENT_FINISH, /* The run is over. Each start gets exactly one finish. */
    COPSE_EVENT_DONE,   /* The whole tree has ended (B77). */
    COPSE_EVENT_CHECK,  /* A question was answered: success for true, failure for false. */
    COPSE_EVENT_EXECUTION_START, /* These four come from a decorator that lists them in its `events` (B58). */
    COPSE_EVENT_EXECUTION_FINISH,
    COPSE_EVENT_OBSERVER_ACTIVATED,
    COPSE_EVENT_OBSERVER_DEACTIVATED,
    COPSE_EVENT_TICK,      /* A service or a custom decorator is due to do its work. */
    COPSE_EVENT_ACTIVATED, /* These three come from a service (B61, B62). */
    COPSE_EVENT_DEACTIVATED,
    COPSE_EVENT_SEARCH_START,
    COPSE_EVENT_PATH,         /* New waypoints for a move_to: see copse_waypoints. */
    COPSE_EVENT_KEY_CHANGED,  /* A task or a service has changed a key; `name` is the key. */
    COPSE_EVENT_LINK_ENTERED, /* An actor that Copse moves or steers enters an off-mesh link; `name` is its area. */
    COPSE_EVENT_LINK_LEFT
} copse_event_kind;

/* A word for logs, such as "start". It takes an event's `kind` as it is. */
const char *copse_event_kind_name(uint32_t kind);
/* The same for an event's `result`, such as "success". */
const char *copse_result_name(uint32_t outcome);

enum copse_event_flag {
    COPSE_FLAG_AI = 1 << 0,       /* Unreal would call the AI form of this Blueprint event (B57). */
    COPSE_FLAG_RESUMED = 1 << 1,  /* It began before this driver attached, or in another world. */
    COPSE_FLAG_LATENT = 1 << 2,   /* The agent waits until the game acknowledges this abort (B33). */
    COPSE_FLAG_PARTIAL = 1 << 3,  /* The path stops short of the goal. */
    COPSE_FLAG_BUILT_IN = 1 << 4, /* The daemon performs this task itself, as with `wait`. */
    /* On the start of a `durable` action: this tick is on the disk. The flag is missing if the disk has failed, and in
     * a world with COPSE_PERSIST_NONE. */
    COPSE_FLAG_DURABLE = 1 << 5,
    COPSE_FLAG_IMMEDIATE = 1 << 8,    /* The question comes from an immediate service: see copse_question. */
    COPSE_FLAG_SEARCH_START = 1 << 9, /* These two say which of the service's events that question replaces. */
    COPSE_FLAG_TICK = 1 << 10
};

/* Something that an agent did in a tick, or wants the game to do. */
typedef struct copse_event {
    copse_actor actor;
    uint64_t user; /* The game's own value for this agent, from copse_agent_def. */
    uint64_t run;  /* Identifies this run of an action or a move_to, for copse_finish. Otherwise 0. */
    copse_node node;
    copse_name name; /* The action, condition or service; for a built-in node its type, such as "move_to". */
    uint8_t kind;    /* copse_event_kind */
    uint8_t result;  /* copse_result */
    uint16_t flags;  /* copse_event_flag */
    COPSE_UNNAMED union {
        float elapsed;    /* In a tick event: the seconds since the last one, or since activation. */
        copse_node cause; /* In an abort event: the decorator that asked for it, or 0. */
        uint32_t path;    /* In a path event: the path's number in this tick, which copse_waypoints uses. */
    };
} copse_event;

typedef struct copse_event_list {
    const copse_event *items;
    size_t count;
} copse_event_list;

/* A question to the game during a tick. Usually a custom decorator asks whether its `condition` holds (B59). With
 * COPSE_FLAG_IMMEDIATE, a service with `immediate: true` asks the game to do its work now (B81). Then `condition` is
 * the service's name, the answer is ignored, and what the game writes to this agent's keys before it answers counts at
 * once. The events that such a question replaces are sent only to a driver that subscribes to COPSE_EVENT_CHECK. */
typedef struct copse_question {
    copse_actor actor;
    uint64_t user;
    copse_node node;
    copse_name condition;
    uint32_t flags; /* copse_event_flag */
    uint32_t reserved;
} copse_question;

typedef struct copse_question_list {
    const copse_question *items;
    size_t count;
} copse_question_list;

/* Answers one round, on the thread that ticks. `answers` starts all false. The function may read keys and params, make
 * navigation calls, and write inputs, which join the next tick. It must not detach. */
typedef void copse_check_fn(void *context, copse_world *world, const copse_question *questions, size_t count,
                            bool *answers);

/* ---- Worlds ---- */

/* The one driver ticks the world. Writers send inputs beside it, and readers only look. */
typedef enum copse_role { COPSE_DRIVER, COPSE_WRITER, COPSE_READER } copse_role;
/* How ticks travel. The best is shared memory where that is possible, and otherwise the socket. */
typedef enum copse_transport { COPSE_TRANSPORT_BEST, COPSE_TRANSPORT_SHM, COPSE_TRANSPORT_SOCKET } copse_transport;
/* The world's vertical axis. */
typedef enum copse_up { COPSE_UP_DEFAULT, COPSE_UP_Z, COPSE_UP_Y } copse_up;
/* The world's unit of length. */
typedef enum copse_unit { COPSE_UNIT_DEFAULT, COPSE_UNIT_CM, COPSE_UNIT_M } copse_unit;
/* What is stored of a world: all of it; all while it has a driver, and then only the tag cooldowns; or nothing. */
typedef enum copse_persist {
    COPSE_PERSIST_DEFAULT,
    COPSE_PERSIST_ALL,
    COPSE_PERSIST_COOLDOWNS,
    COPSE_PERSIST_NONE
} copse_persist;
/* Whether tag cooldowns stand still or run on while the world has no driver. */
typedef enum copse_offline { COPSE_OFFLINE_DEFAULT, COPSE_OFFLINE_FREEZE, COPSE_OFFLINE_ELAPSE } copse_offline;

/* What a driver does with a world that exists. */
typedef enum copse_start {
    COPSE_RESUME,         /* Agents go on where they were. */
    COPSE_RESTART_AGENTS, /* They start their trees again, with their blackboards and cooldowns. */
    COPSE_START_FRESH     /* The world is emptied. */
} copse_start;

/* A subscription is a sum of bits, as in COPSE_SUBSCRIBE(COPSE_EVENT_START) | COPSE_SUBSCRIBE(COPSE_EVENT_ABORT). */
#define COPSE_SUBSCRIBE(kind) (1U << (kind))
enum copse_subscription {
    COPSE_SUBSCRIBE_BUILT_IN_TASKS = 1 << 30, /* Also start, abort and finish of `wait` and its like. */
    COPSE_SUBSCRIBE_ALL = 0x7FFFFFFF
};

/* A list of names. They are texts, since a def is filled in before there is a world to give handles. */
typedef struct copse_name_list {
    const char *const *items;
    size_t count;
} copse_name_list;

typedef struct copse_world_def {
    uint32_t size;
    copse_role role;
    const char *name;
    copse_transport transport;

    /* The fields below are for drivers, except that any role may set `check`. A driver creates the world if it is new.
     * A setting left at zero keeps the world's value. A new world has Z up, centimetres, COPSE_PERSIST_ALL,
     * COPSE_OFFLINE_FREEZE and no mesh. `up` and `unit` can change only with COPSE_START_FRESH. */
    copse_start start;
    copse_up up;
    copse_unit unit;
    copse_persist persist;
    copse_offline offline;
    copse_name_list navs; /* Pushed meshes; each agent uses the one for its size. If `items` is NULL, no change. */

    bool take_over;             /* Ends the session of a driver that is still there. */
    bool move_to_as_action;     /* The game finds its own paths: move_to is an action of that name. */
    uint32_t events;            /* The subscription. 0: every kind but checks, without built-in tasks. */
    uint32_t answer_timeout_ms; /* The session ends if a round is unanswered, or TCP down, this long. 0: 10 s. */
    copse_check_fn *check;      /* Answers checks. NULL: each counts as false, and copse_tick returns an error. */
    void *check_context;

    /* With `declares`, the lists name all that the game implements. A tree that needs anything else is then refused,
     * both when an agent is given it and when a push would change a tree in use. */
    bool declares;
    copse_name_list actions, conditions, services;
} copse_world_def;

static inline copse_world_def copse_default_world_def(void)
{
    COPSE_RETURN_DEFAULT(copse_world_def);
}

/* Begins a session with a world. With COPSE_RESUME, copse_events then lists all that is under way, flagged
 * COPSE_FLAG_RESUMED. In a large world, some of the paths follow in the next ticks. After a failure `*world` is
 * NULL. */
copse_status copse_attach(copse_client *client, const copse_world_def *def, copse_world **world);
/* Ends the session. It sends the inputs that are left, and frees the world even if that fails. A driver waits until the
 * world is saved. If an earlier call has said that the session is over, this only frees, and succeeds. Accepts NULL. */
copse_status copse_detach(copse_world *world);
/* The client that attached the world, for calls such as copse_error_text. */
copse_client *copse_world_client(const copse_world *world);

typedef struct copse_world_info {
    uint32_t size;
    bool created; /* This attach made or emptied the world. */
    copse_up up;
    copse_unit unit;
    uint64_t tick, revision;
    uint64_t saved_tick; /* The tick of the last checkpoint that is known to be on the disk. */
    double time;
    uint32_t actors, agents;
    uint32_t slot_count; /* Every actor's slot is below this. */
} copse_world_info;

static inline copse_world_info copse_default_world_info(void)
{
    COPSE_RETURN_DEFAULT(copse_world_info);
}

/* The world's clock, settings and counts. No round trip. */
copse_status copse_get_world_info(copse_world *world, copse_world_info *info);

/* The handle for a name, or 0 after a failure. One round trip for a new name, none after that. The handle outlasts
 * reloads, and restarts of a stored world. */
copse_name copse_name_of(copse_world *world, const char *text);
/* The text of a name, or "" for an unknown handle. Valid for the session. */
const char *copse_name_text(const copse_world *world, copse_name name);

/* ---- Ticks ---- */

/* Advances the world by `dt` seconds: sends the inputs, runs the agents, and answers their checks through the `check`
 * callback. After COPSE_ERR_TIMEOUT the tick is still under way: collect it with copse_tick_end. After
 * COPSE_ERR_NO_DAEMON there are no events: write inputs as usual, and call it again in the next frame. Once a daemon is
 * back, no input or event is lost or repeated. */
copse_status copse_tick(copse_world *world, double dt);

/* Begins a tick and returns, so that the game can work meanwhile. What it writes from now on joins the next tick. */
copse_status copse_tick_begin(copse_world *world, double dt);
/* Asks how far the tick has come. Sets `*finished` when the events are in; otherwise `*questions` has a round to
 * answer, or is empty. It never waits, except briefly while the session resumes with a restarted daemon. */
copse_status copse_tick_poll(copse_world *world, copse_question_list *questions, bool *finished);
/* The same, but it waits until there is a round or the events are in. */
copse_status copse_tick_wait(copse_world *world, copse_question_list *questions, bool *finished);
/* Answers the round that a poll or a wait gave: one answer for each question, in their order. */
copse_status copse_tick_answer(copse_world *world, const bool *answers, size_t count);
/* Waits for the rest of the tick, with the check callback for any round. */
copse_status copse_tick_end(copse_world *world);
/* A file descriptor for an event loop. After a poll that had nothing, it becomes readable when there is more. Do not
 * read or close it. */
int copse_tick_descriptor(copse_world *world);

/* The events of the last tick, agent by agent in order of creation (B2). Valid until the next tick begins. */
copse_event_list copse_events(const copse_world *world);

/* How many inputs the daemon refused in the last tick, such as positions that are not finite. The others took effect. A
 * writer learns of its own refused inputs at a submit or a refresh. `first_cause` may be NULL. */
uint32_t copse_refused_inputs(const copse_world *world, const char **first_cause);

/* ---- Actors and agents ----
 * The calls here that change something are inputs. Only the driver may add, remove, restart, pause or import. Those
 * inputs take effect at the start of the next tick, before the others. */

typedef struct copse_actor_def {
    uint32_t size;
    uint64_t id;      /* The game's own id, unique in the world. Tag cooldowns belong to the id. */
    const char *name; /* Optional and unique. A prefix scopes the names in a tree: for the agent of "room7/guard",
                       * "boss" means the actor "room7/boss" if there is one. */
    copse_vec3 position;
    copse_vec3 forward;        /* Zero: +X. */
    float radius, half_height; /* Zero: 34 cm and 88 cm. */
    copse_name class_name;
} copse_actor_def;

static inline copse_actor_def copse_default_actor_def(void)
{
    COPSE_RETURN_DEFAULT(copse_actor_def);
}

typedef struct copse_agent_def {
    uint32_t size;
    copse_name tree;
    uint64_t user; /* Comes back in the agent's events and questions. It is stored, so prefer an index to a pointer. */
    uint64_t seed; /* For its random numbers (B5). */
    bool has_seed; /* Otherwise the seed derives from the actor's id. */
    bool no_controller; /* Like a pawn without an AI controller in Unreal: its move_to fails (B65). */
    bool once;          /* Do not run the tree again when it is done (B77). */
} copse_agent_def;

static inline copse_agent_def copse_default_agent_def(void)
{
    COPSE_RETURN_DEFAULT(copse_agent_def);
}

/* Adds a body to the world. Its handle can be used at once. `actor` may be NULL. */
copse_status copse_add_actor(copse_world *world, const copse_actor_def *def, copse_actor *actor);
/* Removes an actor, and its agent if it has one. With `clear_keys`, keys that hold the actor are cleared, as changes
 * that observers see. */
copse_status copse_remove_actor(copse_world *world, copse_actor actor, bool clear_keys);
/* For a game that has had to attach again, and lists the ids of the actors that it has. Removes all other actors, as
 * with `clear_keys`. Sets `actors[i]` to the handle for `ids[i]`, or to zero if the game must add that actor again. */
copse_status copse_reconcile(copse_world *world, const uint64_t *ids, size_t count, copse_actor *actors);

/* The actor with the game's own id, or the zero handle. No round trip. */
copse_actor copse_find_actor(const copse_world *world, uint64_t id);
/* The actor in a slot, or the zero handle. With copse_world_info.slot_count, this lists all actors. */
copse_actor copse_actor_in_slot(const copse_world *world, uint32_t slot);

typedef struct copse_actor_info {
    uint32_t size;
    copse_name tree; /* 0 without an agent. */
    uint64_t id, user;
    const char *name; /* "" for none. Valid while the actor is. */
    /* For a driver, and an actor that Copse moves, these are as of the last tick. Otherwise they are as of the attach
     * or the last copse_refresh, and zero for an actor that was added since. */
    copse_vec3 position, forward;
} copse_actor_info;

static inline copse_actor_info copse_default_actor_info(void)
{
    COPSE_RETURN_DEFAULT(copse_actor_info);
}

/* What this session knows of an actor. No round trip. */
copse_status copse_get_actor_info(copse_world *world, copse_actor actor, copse_actor_info *info);

/* Says where an actor is. For one that Copse moves, this is a teleport. */
copse_status copse_set_position(copse_world *world, copse_actor actor, copse_vec3 position);
/* Says which way an actor faces, for cones and sight. */
copse_status copse_set_forward(copse_world *world, copse_actor actor, copse_vec3 forward);
/* For drivers, the fastest way to send positions. Reads three floats every `stride` bytes, for `count` slots from
 * `first_slot`. Empty slots are skipped, but the range must end within copse_world_info.slot_count. An actor in the
 * range that Copse moves is teleported, so keep such actors in another range of slots. */
copse_status copse_set_positions(copse_world *world, uint32_t first_slot, uint32_t count, const float *xyz,
                                 size_t stride);
/* The same for forward vectors. */
copse_status copse_set_forwards(copse_world *world, uint32_t first_slot, uint32_t count, const float *xyz,
                                size_t stride);
/* Changes an actor's size, which chooses its mesh and counts in arrival, sight and avoidance. */
copse_status copse_set_size(copse_world *world, copse_actor actor, float radius, float half_height);
/* Replaces an actor's tags. Each is a dotted path, such as "State.Stunned" (B41). */
copse_status copse_set_tags(copse_world *world, copse_actor actor, const copse_name *tags, size_t count);
/* Changes an actor's class, which `is_of_class`, senses and queries test. */
copse_status copse_set_actor_class(copse_world *world, copse_actor actor, copse_name class_name);
/* Makes a class a subclass of `parent`. With 0 it has no parent. */
copse_status copse_define_class(copse_world *world, copse_name class_name, copse_name parent);

/* Gives an actor a mind, which runs a tree from the next tick. Its keys can be written at once. */
copse_status copse_add_agent(copse_world *world, copse_actor actor, const copse_agent_def *def);
/* Stops the agent, with the events of B78, and removes it. The actor and its tag cooldowns stay. */
copse_status copse_remove_agent(copse_world *world, copse_actor actor);
/* Aborts what the agent does and starts its tree again, or `tree` if not 0. Keys carry over by name and type. */
copse_status copse_restart_agent(copse_world *world, copse_actor actor, copse_name tree);
/* Pauses an agent, or lets it go on. A paused agent takes inputs but decides nothing. Its timers stand still; tag
 * cooldowns do not. */
copse_status copse_pause_agent(copse_world *world, copse_actor actor, bool paused);
/* For drivers: changes the `user` value that comes back in the agent's events and questions. */
copse_status copse_set_user(copse_world *world, copse_actor actor, uint64_t user);

/* Packs an actor's tag cooldowns, its group, and its agent if it has one, for copse_import_agent in another world. The
 * export includes the inputs that this session has written for the actor, and those that others have submitted. It
 * takes one round trip and changes nothing. The bytes are valid until this world's next export, or its detach. */
copse_status copse_export_agent(copse_world *world, copse_actor actor, copse_bytes *state);
/* Gives an export to an actor that has no agent. An export has no body, so set the actor's tags, layer, patrol and
 * motion first. The exported tag cooldowns replace the actor's own. Actor keys are matched by id; one whose actor is
 * missing at the next tick is cleared. That tick's events list what the agent has under way, flagged
 * COPSE_FLAG_RESUMED. Keys can be used at once, but their first use before that tick costs a round trip. */
copse_status copse_import_agent(copse_world *world, copse_actor actor, copse_bytes state, uint64_t user);

/* ---- An agent's inputs, applied in the order written (B3) ---- */

/* Ends a run with success or failure, or acknowledges its latent abort with any result. A run that is over, or was
 * lost in a crash, is ignored. */
copse_status copse_finish(copse_world *world, copse_actor actor, uint64_t run, copse_result outcome);
/* Aborts what the agent does and ends its tree (B78). It keeps its keys, and copse_restart_agent starts it again. */
copse_status copse_stop_agent(copse_world *world, copse_actor actor);
/* Makes a tag cooldown end in `seconds`, or with `add_to_existing` moves its end on by that much (B53). The actor needs
 * no agent. */
copse_status copse_set_cooldown(copse_world *world, copse_actor actor, copse_name tag, double seconds,
                                bool add_to_existing);
/* Chooses the tree that the agent's run_behavior_dynamic tasks with this tag run (B75). 0: each task's default. */
copse_status copse_set_subtree(copse_world *world, copse_actor actor, copse_name tag, copse_name tree);
/* Answers a custom condition for this agent until further notice, so that the game is not asked. */
copse_status copse_publish(copse_world *world, copse_actor actor, copse_name condition, bool answer);
/* Withdraws that answer, so that the condition is asked again. */
copse_status copse_unpublish(copse_world *world, copse_actor actor, copse_name condition);

/* ---- Blackboards ----
 * The calls that write a key are inputs. They fail at once if the tree has no key of that name and type. */

typedef enum copse_key_type COPSE_OPEN_ENDED {
    COPSE_KEY_BOOL,
    COPSE_KEY_INT,
    COPSE_KEY_FLOAT,
    COPSE_KEY_ENUM,
    COPSE_KEY_NAME,
    COPSE_KEY_STRING,
    COPSE_KEY_VECTOR,
    COPSE_KEY_ROTATOR,
    COPSE_KEY_ACTOR,
    COPSE_KEY_CLASS
} copse_key_type;

/* Writes a bool key. */
copse_status copse_set_bool(copse_world *world, copse_actor actor, copse_name key, bool value);
/* Writes an int key, or an enum by the position of its value. */
copse_status copse_set_int(copse_world *world, copse_actor actor, copse_name key, int32_t value);
/* Writes a float key. */
copse_status copse_set_float(copse_world *world, copse_actor actor, copse_name key, float value);
/* Writes a name, string or class key, or an enum by its value. */
copse_status copse_set_text(copse_world *world, copse_actor actor, copse_name key, const char *value);
/* Writes a vector key, or a rotator as pitch, yaw and roll. */
copse_status copse_set_vector(copse_world *world, copse_actor actor, copse_name key, copse_vec3 value);
/* Writes an actor key. */
copse_status copse_set_actor(copse_world *world, copse_actor actor, copse_name key, copse_actor value);
/* Makes a key of any type unset, zero or empty (B7). */
copse_status copse_clear_key(copse_world *world, copse_actor actor, copse_name key);

/* A key's value. `type` says which of the fields holds it. */
typedef struct copse_value {
    copse_key_type type;
    bool is_set; /* Always true for numbers, enums, names and strings. A bool is unset when false (B7). */
    bool boolean;
    int32_t integer; /* Also an enum's position. */
    float real;
    copse_vec3 vector;
    copse_actor actor;
    const char *text; /* Also an enum's value; never NULL. Valid until the key is written, or the next tick or round. */
} copse_value;

/* Reads a key, with no round trip. It sees this session's own writes; in a check, it sees the keys as they are when the
 * agent asks. */
copse_status copse_get_key(copse_world *world, copse_actor actor, copse_name key, copse_value *value);

/* The seconds left of an actor's tag cooldown as of the last tick, or 0. One round trip, between ticks. */
copse_status copse_get_cooldown(copse_world *world, copse_actor actor, copse_name tag, double *seconds);

/* For each actor, tests the first decorator of that name in its agent's tree, as of the last tick. It takes a round
 * trip and changes nothing. Custom checks go to the check callback. */
copse_status copse_evaluate(copse_world *world, const char *decorator, const copse_actor *actors, size_t count,
                            bool *verdicts);

/* ---- Nodes and their params. No round trip; what they return is valid for the session. ---- */

/* A node's `name` in the tree, or else its action, condition, service or type. "" for an unknown handle. */
const char *copse_node_name(const copse_world *world, copse_node node);
/* A node's `type`, such as "action" or "cone_check". */
const char *copse_node_type(const copse_world *world, copse_node node);
/* The node that a decorator or service is on. */
copse_node copse_node_parent(const copse_world *world, copse_node node);

/* One of the node's `params`, or `fallback` if it is missing or is not a bool. The names "a.b" and "a.0" reach into
 * maps and lists. */
bool copse_param_bool(const copse_world *world, copse_node node, const char *name, bool fallback);
/* The same for a whole number. */
int64_t copse_param_int(const copse_world *world, copse_node node, const char *name, int64_t fallback);
/* The same for any number. */
double copse_param_number(const copse_world *world, copse_node node, const char *name, double fallback);
/* The same for a text. */
const char *copse_param_text(const copse_world *world, copse_node node, const char *name, const char *fallback);
/* The same for a list of three numbers. */
copse_vec3 copse_param_vector(const copse_world *world, copse_node node, const char *name, copse_vec3 fallback);
/* How many items a list has; 0 if the param is missing or is not a list. */
size_t copse_param_count(const copse_world *world, copse_node node, const char *name);
/* The key of a `{key: Name}` param, or 0. */
copse_name copse_param_key(const copse_world *world, copse_node node, const char *name);
/* All the params as a JSON object, which is "{}" if there are none. */
const char *copse_params_json(const copse_world *world, copse_node node);

/* ---- Writers and saving (docs/persistence.md) ---- */

/* Sends the inputs that a writer has written since its last submit. They all join the next tick, after the driver's.
 * Several writers go in order of client name. */
copse_status copse_submit(copse_world *world);
/* Brings a writer's or reader's copy of the actors and blackboards up to the last finished tick. A driver needs it only
 * for the positions that copse_get_actor_info gives. */
copse_status copse_refresh(copse_world *world);
/* Saves the last finished tick, and the inputs written since. When this returns they are safe from a crash of the
 * daemon, and with `wait` also from a power cut. */
copse_status copse_sync(copse_world *world, bool wait);

/* ---- Groups, whose members share keys, cooldowns and claims (docs/groups.md). Writers may call these too. ---- */

/* An input: puts the actor in a group, and takes it out of any other. NULL or "": no group. A group needs no creating
 * and no handle. It exists while it has a member or a cooldown that runs. */
copse_status copse_set_group(copse_world *world, copse_actor actor, const char *group);
/* An input, as copse_set_cooldown, for nodes with `scope: group`. If the group does not exist, the tick refuses it: see
 * copse_refused_inputs. */
copse_status copse_set_group_cooldown(copse_world *world, const char *group, copse_name tag, double seconds,
                                      bool add_to_existing);
/* The same for nodes with `scope: world`. */
copse_status copse_set_world_cooldown(copse_world *world, copse_name tag, double seconds, bool add_to_existing);

/* The calls below take one round trip, between ticks. They answer as of the last tick, without the inputs written
 * since. A group that does not exist, such as a pack whose last member has gone, gives COPSE_ERR_NOT_FOUND. */

/* An actor's group, or "" for none. The text is valid until this is called again. */
copse_status copse_get_group(copse_world *world, copse_actor actor, const char **group);
/* Sets `*count` to the number of a group's members, and fills in at most `capacity` of them, in order of slot.
 * `members` may be NULL if `capacity` is 0. */
copse_status copse_get_members(copse_world *world, const char *group, copse_actor *members, size_t capacity,
                               size_t *count);
/* The same for the actors that hold a claim's token (B85). Pass the zero handle as `target` for a claim without a
 * target, and NULL as `group` for one with `scope: world`. */
copse_status copse_get_holders(copse_world *world, copse_name token, copse_actor target, const char *group,
                               copse_actor *holders, size_t capacity, size_t *count);
/* The seconds left of a group's cooldown, or 0. */
copse_status copse_get_group_cooldown(copse_world *world, const char *group, copse_name tag, double *seconds);
/* The seconds left of the world's cooldown, or 0. */
copse_status copse_get_world_cooldown(copse_world *world, copse_name tag, double *seconds);

/* ---- Navigation (docs/navigation.md) ---- */

typedef struct copse_point_list {
    const copse_vec3 *items;
    size_t count;
} copse_point_list;

/* The waypoints of a path event, from the agent to the end of the path. Valid as long as the event. */
copse_point_list copse_waypoints(const copse_world *world, const copse_event *event);

/* A leg of a path that is a jump, a ladder or another off-mesh link. */
typedef struct copse_link {
    size_t waypoint;  /* It leads from the waypoint of this index to the next. */
    const char *area; /* The name of the link's area. The world owns the text until it is detached. */
} copse_link;

typedef struct copse_link_list {
    const copse_link *items;
    size_t count;
} copse_link_list;

/* The links of a path event, in order. Valid as long as the event. */
copse_link_list copse_path_links(const copse_world *world, const copse_event *event);
/* An input: opens or closes a named area, such as a door, in this world alone. Agents whose paths it affects get new
 * ones. */
copse_status copse_set_area_open(copse_world *world, copse_name area, bool open);

/* One question to a navigation call. Each call says which of `from`, `to`, `range` and `seed` it reads. */
typedef struct copse_nav_query {
    copse_vec3 from, to;
    float radius, half_height; /* The walker's size, which chooses the mesh. Zero: 34 cm and 88 cm. */
    copse_name filter;         /* A filter from the mesh's bake settings, or 0. */
    /* How far from `from` the point may be. Zero: anywhere for a random point, and close by for the nearest. */
    float range;
    uint64_t seed; /* For a random point. */
} copse_nav_query;

typedef enum copse_nav_verdict COPSE_OPEN_ENDED {
    COPSE_NAV_NO,
    COPSE_NAV_YES,
    COPSE_NAV_PARTIAL,
    COPSE_NAV_OFF_MESH
} copse_nav_verdict;

typedef struct copse_nav_answer {
    copse_nav_verdict verdict;
    copse_vec3 point;           /* Where a path, ray or move ends, or the point that was found. */
    copse_point_list waypoints; /* Only of a path. They are valid until the world's next navigation call. */
} copse_nav_answer;

/* Each navigation call answers a batch of queries in one round trip, on the daemon's workers. It returns COPSE_OK even
 * if a query is off the mesh. That answer has COPSE_NAV_OFF_MESH, and its `point` is of no use. */

/* Finds `waypoints` from `from` to `to`. With COPSE_NAV_PARTIAL they stop short of `to`. */
copse_status copse_find_paths(copse_world *world, const copse_nav_query *queries, size_t count,
                              copse_nav_answer *answers);
/* Says whether a whole path leads from `from` to `to`, without finding it. */
copse_status copse_paths_exist(copse_world *world, const copse_nav_query *queries, size_t count,
                               copse_nav_answer *answers);
/* Says whether a straight walk from `from` arrives at `to`. If not, `point` is where it stopped. */
copse_status copse_raycasts(copse_world *world, const copse_nav_query *queries, size_t count,
                            copse_nav_answer *answers);
/* Steps from `from` towards `to`, and slides along the walls in the way. */
copse_status copse_move_along_surface(copse_world *world, const copse_nav_query *queries, size_t count,
                                      copse_nav_answer *answers);
/* Finds the nearest `point` of the mesh to `from`, within `range`. */
copse_status copse_nearest_points(copse_world *world, const copse_nav_query *queries, size_t count,
                                  copse_nav_answer *answers);
/* Draws a `point` that can be reached from `from`, within `range`. The same seed gives the same point. */
copse_status copse_random_points(copse_world *world, const copse_nav_query *queries, size_t count,
                                 copse_nav_answer *answers);

/* The links of answer `index` of the last navigation call. They last as long as its waypoints. The list is empty if
 * that answer is not a path. */
copse_link_list copse_answer_links(const copse_world *world, size_t index);
/* The normal of the edge that stopped ray `index` of the last navigation call. It is horizontal, has length 1, and
 * points toward the walkable side. It is zero if that answer is not a ray that was stopped. */
copse_vec3 copse_answer_normal(const copse_world *world, size_t index);

/* ---- Senses and places (docs/senses.md). Writers may call the inputs too. ---- */

typedef enum copse_origin COPSE_OPEN_ENDED { COPSE_ORIGIN_FEET, COPSE_ORIGIN_CENTRE } copse_origin;

/* An input: says whether the positions of this world's actors are their feet (the default) or their centres. The world
 * stores the choice. */
copse_status copse_set_position_origin(copse_world *world, copse_origin origin);
/* An input: moves an actor to a layer. Actors sense, find and avoid only those of their own layer, so the instances of
 * a dungeon can share a level. All start in layer 0. */
copse_status copse_set_layer(copse_world *world, copse_actor actor, uint32_t layer);
/* An input: the points for `next_patrol_point`, in place of any earlier ones. */
copse_status copse_set_patrol(copse_world *world, copse_actor actor, const copse_vec3 *points, size_t count);
/* An input: a noise, which agents hear within their `hearing` times the loudness. If `at` is NULL, it is at the
 * source's position. */
copse_status copse_make_noise(copse_world *world, copse_actor source, const copse_vec3 *at, float loudness);
/* An input: adds the amount, which may be negative, to the source's threat in the victim's memory. */
copse_status copse_report_damage(copse_world *world, copse_actor victim, copse_actor source, float amount);
/* An input: makes the agent forget `other`, or everyone if that is the zero handle, and look again. */
copse_status copse_forget(copse_world *world, copse_actor actor, copse_actor other);

/* What a `sense` service remembers of one actor (B94). */
typedef struct copse_memory {
    copse_actor actor;
    copse_vec3 place; /* Where it was last sensed. */
    float age;        /* Seconds since then. */
    float threat;
    copse_node sense; /* The service that remembers it. */
    bool seen;        /* It is in sight now. */
    bool chosen;      /* It is the one that the service chose for its `target`. */
    uint8_t reserved[2];
} copse_memory;

/* Reads what agents remembered after the last tick, in one round trip. `memories` needs room for `count * most` items.
 * Agent i remembers `found[i]` actors, at most 8 for each `sense`. The first `most` of them are written from
 * `memories[i * most]` on. */
copse_status copse_get_memories(copse_world *world, const copse_actor *agents, size_t count, size_t most,
                                copse_memory *memories, uint32_t *found);

/* A navigation call that tests lines of sight. The verdict is COPSE_NAV_YES where no triangle of the level, and no
 * volume of a closed area, lies between `from` and `to`. */
copse_status copse_sight_rays(copse_world *world, const copse_nav_query *queries, size_t count,
                              copse_nav_answer *answers);

/* A sphere in which copse_actors_near looks. */
typedef struct copse_near_query {
    copse_vec3 place;
    float radius;
    uint32_t layer;
} copse_near_query;

/* Finds actors by their positions in the last tick, in one round trip. A `tag` or `class_name` of 0 means any. `actors`
 * needs room for `count * most` items. Query i has `found[i]` actors within its radius. The nearest `most` are written,
 * in order, from `actors[i * most]` on. */
copse_status copse_actors_near(copse_world *world, copse_name tag, copse_name class_name,
                               const copse_near_query *queries, size_t count, size_t most, copse_actor *actors,
                               uint32_t *found);

/* ---- Motion (docs/motion.md) ---- */

typedef enum copse_motion COPSE_OPEN_ENDED {
    COPSE_MOTION_GAME,  /* The game moves the actor along the waypoints. */
    COPSE_MOTION_STEER, /* The game moves it, with the velocity and the facing that Copse gives. */
    COPSE_MOTION_COPSE  /* Copse moves and turns it. Setting its position is a teleport. */
} copse_motion;

typedef struct copse_motion_def {
    uint32_t size;
    copse_motion motion;
    float speed;        /* Per second. Zero: 600 cm. */
    float acceleration; /* Per second squared. Zero: 2048 cm. */
    float turn_rate;    /* Degrees per second. Zero: 360. */
    uint32_t pace;      /* With N, the actor senses and avoids others N times less often. At most 1000. Zero: 1. */
} copse_motion_def;

static inline copse_motion_def copse_default_motion_def(void)
{
    COPSE_RETURN_DEFAULT(copse_motion_def);
}

/* An input: says who moves an actor, and how fast. It sets every field, so a zero brings back that default. It may come
 * in the middle of a move_to. */
copse_status copse_set_motion(copse_world *world, copse_actor actor, const copse_motion_def *def);

/* The game's own array: three floats every `stride` bytes. NULL: not wanted. */
typedef struct copse_vector_array {
    float *xyz;
    size_t stride;
} copse_vector_array;

/* Where copse_get_poses writes. A pose is a position, a velocity and a facing. Item 0 is for `first_slot`. */
typedef struct copse_pose_arrays {
    uint32_t size;
    uint32_t first_slot, count;    /* The range may reach past the world's last slot. */
    bool only_changed;             /* Write only the slots that copse_changed_slots lists. */
    copse_vector_array positions;  /* Of actors that Copse moves. */
    copse_vector_array velocities; /* Of those that it moves or steers. */
    copse_vector_array facings;    /* Of those that it moves, and of any other that it wants turned, as by `face`. */
} copse_pose_arrays;

static inline copse_pose_arrays copse_default_pose_arrays(void)
{
    COPSE_RETURN_DEFAULT(copse_pose_arrays);
}

/* For drivers: copies the poses, as of the last tick or the attach, into the game's arrays. An item for which Copse
 * has no value stays as it is. No round trip. For one actor, copse_get_actor_info will do. */
copse_status copse_get_poses(copse_world *world, const copse_pose_arrays *arrays);

typedef struct copse_slot_list {
    const uint32_t *items;
    size_t count;
} copse_slot_list;

/* The slots whose pose the last tick changed, in order. After an attach, or after the daemon was away, it lists all
 * slots that have a pose. Valid until the next tick begins. */
copse_slot_list copse_changed_slots(const copse_world *world);

typedef enum copse_move_failure COPSE_OPEN_ENDED {
    COPSE_MOVE_NO_FAILURE, /* Also if the game ended the run. */
    COPSE_MOVE_NO_CONTROLLER,
    COPSE_MOVE_NO_GOAL, /* The key is unset, or its actor is gone. */
    COPSE_MOVE_NO_NAVIGATION,
    COPSE_MOVE_OFF_MESH, /* The actor or the goal is off the mesh, or the actor is deep in a closed area. */
    COPSE_MOVE_NO_PATH,
    COPSE_MOVE_STUCK
} copse_move_failure;

/* Says why a move_to failed, given its finish event. */
copse_move_failure copse_why_move_failed(const copse_event *event);
/* A word for logs, such as "stuck". */
const char *copse_move_failure_name(uint32_t failure);

/* ---- Administration (docs/protocol.md) ---- */

/* The client owns a reply, which is valid until its next request. */
typedef struct copse_reply {
    const char *json;
    copse_bytes bytes;
} copse_reply;

/* Sends one request and waits for its reply. `arguments` is a JSON object, or NULL. `bytes` and `reply` may be NULL. */
copse_status copse_request(copse_client *client, const char *operation, const char *arguments, const copse_bytes *bytes,
                           copse_reply *reply);
/* Receives one item of a stream, and returns false to end the stream. While no items come, it is called with NULL a few
 * times a second, so that it can stop then too. */
typedef bool copse_receive_fn(void *context, const char *json);
/* Sends a request whose reply is a stream, and gives each item to `receive`. */
copse_status copse_stream(copse_client *client, const char *operation, const char *arguments, copse_receive_fn *receive,
                          void *context);

/* Stops the private daemon, cleanly or as a crash would, and starts it again on its folder. Sessions resume. */
copse_status copse_restart_daemon(copse_client *client, bool crash);

/* ---- Many actors in one call, for languages in which each call into C has a price ----
 * Each does what the call for one actor does, for `count` items in order. An item that is refused does not stop the
 * others; the call then fails as the first such item did, and the error text has that item's index. */

/* Item i lies `i * stride` bytes after `items`. So a column can be a field in an array of structs, or with a stride
 * of 0 one value for all. */
typedef struct copse_column {
    const void *items;
    int64_t stride;
} copse_column;

/* Writes one key of each actor. By `type`, the values are bool, int32_t (also an enum's position), float, copse_vec3 or
 * copse_actor, where the zero handle clears the key. Text has no column. */
copse_status copse_set_keys(copse_world *world, copse_column actors, size_t count, copse_name key, copse_key_type type,
                            copse_column values);
/* Reads one key of each actor, into an array of the values that copse_set_keys takes. An unset key or a refused item
 * gives zero. `is_set` may be NULL. */
copse_status copse_get_keys(copse_world *world, copse_column actors, size_t count, copse_name key, copse_key_type type,
                            void *values, bool *is_set);
/* As copse_set_position, with a column of copse_vec3. */
copse_status copse_set_actor_positions(copse_world *world, copse_column actors, size_t count, copse_column positions);
/* As copse_set_forward, with a column of copse_vec3. */
copse_status copse_set_actor_forwards(copse_world *world, copse_column actors, size_t count, copse_column forwards);
/* As copse_finish, with a column of uint64_t. */
copse_status copse_finish_runs(copse_world *world, copse_column actors, size_t count, copse_column runs,
                               copse_result outcome);
/* As copse_publish, with a column of bool. */
copse_status copse_publish_answers(copse_world *world, copse_column actors, size_t count, copse_name condition,
                                   copse_column answers);

/* Keeps one tick's events readable, for a language whose arrays may outlive the tick. */
typedef struct copse_hold copse_hold;

/* Gives the same list as copse_events, but it stays valid until copse_release_events, even after later ticks or a
 * detach. Over shared memory nothing is copied, unless the hold is still there when the next tick begins. */
copse_status copse_hold_events(copse_world *world, copse_event_list *events, copse_hold **hold);
/* Ends a hold. Call it once for each copse_hold_events, on any thread. Accepts NULL. */
void copse_release_events(copse_hold *hold);

#undef COPSE_OPEN_ENDED
#undef COPSE_RETURN_DEFAULT
#undef COPSE_UNNAMED
#ifdef __GNUC__
#pragma GCC visibility pop
#endif
#ifdef __cplusplus
}

/* For loops such as `for (const copse_event &event : copse_events(world))`. */
/* clang-format off */
inline const copse_event *begin(copse_event_list list) { return list.items; }
inline const copse_event *end(copse_event_list list) { return list.items + list.count; }
inline const copse_question *begin(copse_question_list list) { return list.items; }
inline const copse_question *end(copse_question_list list) { return list.items + list.count; }
inline const copse_vec3 *begin(copse_point_list list) { return list.items; }
inline const copse_vec3 *end(copse_point_list list) { return list.items + list.count; }
inline const copse_link *begin(copse_link_list list) { return list.items; }
inline const copse_link *end(copse_link_list list) { return list.items + list.count; }
/* clang-format on */
#endif

#endif
