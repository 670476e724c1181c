/* libcopse: behaviour trees for game servers, run by the copsed daemon.
 *
 * A game connects, attaches to a world, adds actors and agents, and then loops: write what changed, tick, read events.
 * For that it needs copse_connect, copse_attach, copse_name_of, copse_add_actor, copse_add_agent, the copse_set_*
 * calls, copse_tick, copse_events and copse_finish. The sections from Groups on can wait until it wants them.
 *
 * - An actor is a body in a world, and an agent is the mind of one, which runs a tree. A session is one attachment to
 *   a world. The driver is the session that ticks it.
 * - An input is only written to memory, and takes effect in the next tick. A round trip waits for the daemon.
 * - A client and its worlds belong to one thread at a time. Separate clients share nothing.
 * - A call that fails returns a status, or zero or NULL, and copse_error_text names the cause.
 * - A world and the places for results must not be NULL, unless the call says so.
 * - Every call that waits for the daemon gives up at the client's timeout.
 * - Start a def or info struct from its copse_default_* function, which sets `size` and leaves the rest zero.
 *   Only these structs grow in later releases. Enums may gain values; the numbers of these never change.
 * - A callback must return: no exception or longjmp may pass through the library.
 * - Text is UTF-8, and arguments are copied. Times are seconds; lengths are in the world's unit.
 * - B-numbers are the rules in docs/behaviour.md. The manual is installed in share/doc/copse. */
#ifndef COPSE_H
#define COPSE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Of this header. The number is major * 1000000 + minor * 1000 + patch. */
#define COPSE_VERSION "0.2.0"
#define COPSE_VERSION_NUMBER 2000

/* For this header alone. In C++, an enum without a base type could not hold a later release's values. */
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
    COPSE_ERR_LIMIT,     /* One of docs/limits.md. */
    COPSE_ERR_MEMORY,
    COPSE_ERR_DOCUMENT,      /* The text has a "file:line:column: cause" line for each error. */
    COPSE_ERR_CONFLICT,      /* It exists already, or someone else holds or needs it. */
    COPSE_ERR_DENIED,        /* The client's user or key, or the session's role, does not permit it. */
    COPSE_ERR_TIMEOUT,       /* The request may still be carried out. */
    COPSE_ERR_NO_DAEMON,     /* There is none, or it died. Go on: sessions resume when it is back. */
    COPSE_ERR_SESSION_ENDED, /* Taken over, or too slow with its answers. Detach and attach again. */
    COPSE_ERR_STORAGE,       /* The daemon's disk is full or failing. */
    COPSE_ERR_DAMAGED,       /* Stored or imported bytes fail their checks. */
    COPSE_ERR_PROTOCOL,
    COPSE_ERR_SYSTEM
} copse_status;

/* Every enum here has 32 bits. */
typedef char copse_needs_no_short_enums[sizeof(copse_status) == 4 ? 1 : -1];

typedef struct copse_client copse_client;
typedef struct copse_world copse_world;

typedef struct copse_vec3 {
    float x, y, z;
} copse_vec3;

/* All zero: no actor. Slots count up from 0 and are reused, so they can index a game's own arrays. */
typedef struct copse_actor {
    uint32_t slot, generation;
} copse_actor;

static inline bool copse_same_actor(copse_actor first, copse_actor second)
{
    return first.slot == second.slot && first.generation == second.generation;
}

/* A key, action, condition, service, tag, class, filter or tree, by its name in one world. 0: none. */
typedef uint32_t copse_name;
/* A node, decorator or service at one place in an agent's tree. It is valid for the session. 0: none. */
typedef uint32_t copse_node;

typedef struct copse_bytes {
    const void *data;
    size_t size;
} copse_bytes;

/* Of the library that is loaded, which may be newer than the header. */
const char *copse_version(void);
/* The same, in the form of COPSE_VERSION_NUMBER. */
uint32_t copse_version_number(void);
/* A word for logs, such as "not_found". */
const char *copse_status_name(copse_status status);

/* ---- Clients ---- */

typedef struct copse_client_def {
    uint32_t size;
    uint32_t timeout_ms;  /* 0: 10 s. */
    const char *endpoint; /* A state folder, or tcp://HOST:PORT. NULL: COPSE_ENDPOINT, or the default folder. For a
                           * fleet, give several of the second kind with commas between. */
    const char *name;     /* How operators and other sessions see this client. NULL: the program's name. */
    const char *key_file; /* For an encrypted endpoint: this client's key pair and the daemon's public key. */

    /* Starts a daemon that lasts as long as this client. Its folder is `endpoint`, or else a temporary one. */
    bool private_daemon;
    uint32_t workers;        /* Of that daemon. 0: one for each core. */
    const char *daemon_path; /* NULL: COPSE_DAEMON, or copsed beside this program, on PATH or as installed. */
} copse_client_def;

static inline copse_client_def copse_default_client_def(void)
{
    COPSE_RETURN_DEFAULT(copse_client_def);
}

/* Makes a client of a daemon. `def` may be NULL. Even after a failure `*client` is set, unless memory ran out: read its
 * error, then disconnect. */
copse_status copse_connect(const copse_client_def *def, copse_client **client);
/* Detaches and frees the client's worlds too. Accepts NULL. */
void copse_disconnect(copse_client *client);
/* The cause of the last failure of this client or of one of its worlds. Valid until the next failure. */
const char *copse_error_text(const copse_client *client);
/* The status of that failure, or COPSE_OK if there has been none. */
copse_status copse_error_status(const copse_client *client);
/* Forgets the last failure, which a success does not. So a game can clear it, write many inputs, and look once. */
void copse_clear_error(copse_client *client);
/* How long each later call may wait for the daemon. 0: 10 s. */
void copse_set_timeout(copse_client *client, uint32_t timeout_ms);

/* Stops the private daemon, cleanly or as a crash would, and starts it again on its folder. Sessions resume. */
copse_status copse_restart_daemon(copse_client *client, bool crash);

/* Stores tree documents as one new revision, which worlds take up in their next tick. Nothing is stored if any is
 * refused. */
copse_status copse_push_tree_files(copse_client *client, const char *const *paths, size_t count);
/* The same for documents in memory, in YAML or JSON. */
copse_status copse_push_tree_texts(copse_client *client, const char *const *documents, size_t count);
/* Stores a navigation mesh as a new revision, under the name that copse_world_def.navs will give. */
copse_status copse_push_nav_file(copse_client *client, const char *name, const char *path);

/* Administration, as in docs/protocol.md. The client owns a reply until its next request. */
typedef struct copse_reply {
    const char *json;
    copse_bytes bytes;
} copse_reply;

/* Sends one request and waits for its reply. `arguments` is a JSON object, or NULL. `bytes` and `reply` may be NULL. */
copse_status copse_request(copse_client *client, const char *operation, const char *arguments, const copse_bytes *bytes,
                           copse_reply *reply);
/* Takes one item of a stream, and returns false to end it. While nothing happens it is called with NULL a few times a
 * second, so that it can stop. */
typedef bool copse_receive_fn(void *context, const char *json);
/* Sends a request whose reply is a stream, and gives each item to `receive`. */
copse_status copse_stream(copse_client *client, const char *operation, const char *arguments, copse_receive_fn *receive,
                          void *context);

/* ---- Events and questions ---- */

typedef enum copse_result { COPSE_NO_RESULT, COPSE_SUCCESS, COPSE_FAILURE, COPSE_ABORTED } copse_result;

typedef enum copse_event_kind {
    COPSE_EVENT_START,  /* Begin the action, and later call copse_finish with `run`. A "move_to" ends by itself. */
    COPSE_EVENT_ABORT,  /* Stop it. With COPSE_FLAG_LATENT the agent waits for copse_finish. */
    COPSE_EVENT_FINISH, /* Once for each start. */
    COPSE_EVENT_DONE,   /* The whole tree has ended (B77). */
    COPSE_EVENT_CHECK,  /* A question was answered: success for true, failure for false. */
    COPSE_EVENT_EXECUTION_START, /* These four are of a decorator that lists them in its `events` (B58). */
    COPSE_EVENT_EXECUTION_FINISH,
    COPSE_EVENT_OBSERVER_ACTIVATED,
    COPSE_EVENT_OBSERVER_DEACTIVATED,
    COPSE_EVENT_TICK,      /* Of a service or a custom decorator. */
    COPSE_EVENT_ACTIVATED, /* These three are of a service. */
    COPSE_EVENT_DEACTIVATED,
    COPSE_EVENT_SEARCH_START,
    COPSE_EVENT_PATH,         /* New waypoints for a move_to: see copse_waypoints. */
    COPSE_EVENT_KEY_CHANGED,  /* By a task or a service; `name` is the key. */
    COPSE_EVENT_LINK_ENTERED, /* These two are of an actor that Copse moves or steers; `name` is the link's area. */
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
    /* The start of a `durable` action, whose tick is on the disk. It is missing if the disk has failed, and in a world
     * with COPSE_PERSIST_NONE. */
    COPSE_FLAG_DURABLE = 1 << 5,
    COPSE_FLAG_IMMEDIATE = 1 << 8,    /* Of an immediate service: see copse_question. */
    COPSE_FLAG_SEARCH_START = 1 << 9, /* These two say for which of its events such a question stands. */
    COPSE_FLAG_TICK = 1 << 10
};

typedef struct copse_event {
    copse_actor actor;
    uint64_t user; /* The agent's word. */
    uint64_t run;  /* Of an action or a move_to; otherwise 0. */
    copse_node node;
    copse_name name; /* The action, condition or service; for a built-in node its type, such as "move_to". */
    uint8_t kind;    /* copse_event_kind */
    uint8_t result;  /* copse_result */
    uint16_t flags;  /* copse_event_flag */
    COPSE_UNNAMED union {
        float elapsed;    /* Tick: seconds since the last one, or since activation. */
        copse_node cause; /* Abort: the decorator that asked for it, or 0. */
        uint32_t path;    /* Path: its number in this tick. */
    };
} copse_event;

typedef struct copse_event_list {
    const copse_event *items;
    size_t count;
} copse_event_list;

/* The check of a custom decorator (B59). Or, with COPSE_FLAG_IMMEDIATE, a service with `immediate: true` whose
 * composite a search is entering (B81): `condition` is the service, the answer is ignored, and the keys of this agent
 * that the game writes before it answers the round count at once. The service's events then come only with
 * COPSE_EVENT_CHECK. */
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

/* Answers one round, on the caller's thread. `answers` starts all false. It may read keys and params, ask the
 * navigation, and write inputs, which join the next tick. It must not detach. */
typedef void copse_check_fn(void *context, copse_world *world, const copse_question *questions, size_t count,
                            bool *answers);

/* ---- Worlds ---- */

/* The one driver ticks the world. Writers send inputs beside it, and readers only look. */
typedef enum copse_role { COPSE_DRIVER, COPSE_WRITER, COPSE_READER } copse_role;
typedef enum copse_transport { COPSE_TRANSPORT_BEST, COPSE_TRANSPORT_SHM, COPSE_TRANSPORT_SOCKET } copse_transport;
typedef enum copse_up { COPSE_UP_DEFAULT, COPSE_UP_Z, COPSE_UP_Y } copse_up;
typedef enum copse_unit { COPSE_UNIT_DEFAULT, COPSE_UNIT_CM, COPSE_UNIT_M } copse_unit;
/* What is stored: everything, only the tag cooldowns once the driver has left, or nothing. */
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

/* Names as texts, since a def is written before there is a world to give handles. */
typedef struct copse_name_list {
    const char *const *items;
    size_t count;
} copse_name_list;

typedef struct copse_world_def {
    uint32_t size;
    copse_role role;
    const char *name;
    copse_transport transport;

    /* The rest, but for `check`, is for drivers, who create the world if it is new. A default keeps what the world
     * has; a new one has Z up, centimetres, persist all, offline freeze and no navigation. Axis and unit change only
     * with a fresh start. */
    copse_start start;
    copse_up up;
    copse_unit unit;
    copse_persist persist;
    copse_offline offline;
    copse_name_list navs; /* Pushed meshes. Each agent uses the one for its size. NULL items keep the world's. */

    bool take_over;             /* Ends the session of a driver that is still there. */
    bool move_to_as_action;     /* The game finds its own paths: move_to is an action of that name. */
    uint32_t events;            /* The subscription. 0: every kind but checks, without built-in tasks. */
    uint32_t answer_timeout_ms; /* How long a round may stay unanswered, or TCP be broken. 0: 10 s. */
    copse_check_fn *check;      /* NULL: a question is an error of the tick, and counts as false. */
    void *check_context;

    /* With `declares`, a tree that needs anything else is refused for this world, at a push too. */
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
/* Sends the inputs that are left, and frees the world even if it fails. A driver waits for the checkpoint,
 * unless a call has already said that the session is over: then this only frees, and succeeds. Accepts NULL. */
copse_status copse_detach(copse_world *world);
/* The client that attached it, as for copse_error_text. */
copse_client *copse_world_client(const copse_world *world);

typedef struct copse_world_info {
    uint32_t size;
    bool created; /* This attach made or emptied it. */
    copse_up up;
    copse_unit unit;
    uint64_t tick, revision;
    uint64_t saved_tick; /* That of the last checkpoint known to be on disk. */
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

/* Sends the inputs, runs the agents and answers their checks. After COPSE_ERR_TIMEOUT the tick is still under way:
 * collect it with copse_tick_end. After COPSE_ERR_NO_DAEMON there are no events: write inputs as usual, and call it
 * again in the next frame. Once a daemon is back, no input or event is lost or repeated. */
copse_status copse_tick(copse_world *world, double dt);

/* Begins a tick and returns, so that the game can work meanwhile. What it writes from now on joins the next tick. */
copse_status copse_tick_begin(copse_world *world, double dt);
/* Never waits, but for a moment when it resumes after an outage. Sets `*finished` when the events are in; otherwise
 * `*questions` has the round to answer, or is empty. */
copse_status copse_tick_poll(copse_world *world, copse_question_list *questions, bool *finished);
/* The same, but it waits until there is a round or the events are in. */
copse_status copse_tick_wait(copse_world *world, copse_question_list *questions, bool *finished);
/* Answers the round that a poll or a wait gave: one answer for each question, in their order. */
copse_status copse_tick_answer(copse_world *world, const bool *answers, size_t count);
/* Waits for the rest of the tick, with the check callback for any round. */
copse_status copse_tick_end(copse_world *world);
/* After a poll that had nothing, this becomes readable when there is more. Do not read or close it. */
int copse_tick_descriptor(copse_world *world);

/* The events of the last tick, agent by agent in order of creation (B2). Valid until the next tick begins. */
copse_event_list copse_events(const copse_world *world);

/* Inputs that the daemon refused in the last tick, such as positions that are not finite; the rest took effect.
 * A writer learns of its own at a submit or refresh. Returns how many. `first_cause` may be NULL. */
uint32_t copse_refused_inputs(const copse_world *world, const char **first_cause);

/* A writer's inputs since its last submit join the next tick, whole, after the driver's and in order of client name. */
copse_status copse_submit(copse_world *world);
/* Brings a writer's or reader's copy of the actors and blackboards up to the last finished tick. For a driver, only the
 * positions in copse_get_actor_info can be behind. */
copse_status copse_refresh(copse_world *world);
/* Checkpoints the last finished tick, and the inputs written since. With `wait`, they are safe from a power cut when
 * this returns. They are safe from a crash of the daemon without it. */
copse_status copse_sync(copse_world *world, bool wait);

/* ---- Actors and agents ----
 * These calls, and those that set keys, only write an input. Adding, removing, restarting and pausing are the
 * driver's alone, and take effect at the start of the next tick, before its other inputs. */

typedef struct copse_actor_def {
    uint32_t size;
    uint64_t id;      /* The game's own, unique in the world. Tag cooldowns belong to it. */
    const char *name; /* Optional and unique. For "room7/guard", a tree's "boss" means "room7/boss" if there is one. */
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
    uint64_t seed;
    bool has_seed;      /* Otherwise the seed derives from the actor's id. */
    bool no_controller; /* As a pawn without an AI controller in Unreal: a move_to fails (B57). */
    bool once;          /* Do not run the tree again when it is done (B77). */
} copse_agent_def;

static inline copse_agent_def copse_default_agent_def(void)
{
    COPSE_RETURN_DEFAULT(copse_agent_def);
}

/* Adds a body to the world. Its handle can be used at once. `actor` may be NULL. */
copse_status copse_add_actor(copse_world *world, const copse_actor_def *def, copse_actor *actor);
/* Removes its agent too. With `clear_keys`, keys that hold the actor are cleared, as changes that observers see. */
copse_status copse_remove_actor(copse_world *world, copse_actor actor, bool clear_keys);
/* For a game that has had to attach again: removes the actors whose ids are not listed, clearing keys, and sets
 * `actors[i]` to the handle for `ids[i]`, or to zero where the game must add it again. */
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
    /* For the driver of an actor that Copse moves, these are as of the last tick. Otherwise they are as at the attach
     * or the last refresh, and zero for an actor added since. */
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
/* Says which way it faces, for cones and sight. */
copse_status copse_set_forward(copse_world *world, copse_actor actor, copse_vec3 forward);
/* The fastest way to send positions, for drivers: three floats every `stride` bytes, for `count` slots from
 * `first_slot`. Empty slots are skipped, but the range must end within copse_world_info.slot_count. It also teleports
 * the actors in the range that Copse moves, so give the game's own a range of slots apart. */
copse_status copse_set_positions(copse_world *world, uint32_t first_slot, uint32_t count, const float *xyz,
                                 size_t stride);
/* The same for forward vectors. */
copse_status copse_set_forwards(copse_world *world, uint32_t first_slot, uint32_t count, const float *xyz,
                                size_t stride);
/* Changes its size, which chooses its mesh and counts in arrival, sight and avoidance. */
copse_status copse_set_size(copse_world *world, copse_actor actor, float radius, float half_height);
/* Replaces its tags. Each is a dotted path, such as "State.Stunned" (B41). */
copse_status copse_set_tags(copse_world *world, copse_actor actor, const copse_name *tags, size_t count);
/* Changes its class, which `is_of_class`, senses and queries test. */
copse_status copse_set_actor_class(copse_world *world, copse_actor actor, copse_name class_name);
/* Makes a class a kind of `parent`, or with 0 of no other. */
copse_status copse_define_class(copse_world *world, copse_name class_name, copse_name parent);

/* Gives an actor a mind, which runs a tree from the next tick. Its keys can be written at once. */
copse_status copse_add_agent(copse_world *world, copse_actor actor, const copse_agent_def *def);
/* Stops the agent, with the events of B78, and removes it. The actor and its tag cooldowns stay. */
copse_status copse_remove_agent(copse_world *world, copse_actor actor);
/* Aborts what it does and starts its tree again, or `tree` if not 0. Keys carry over by name and type. */
copse_status copse_restart_agent(copse_world *world, copse_actor actor, copse_name tree);
/* A paused agent takes inputs but decides nothing. Its timers stand still; tag cooldowns do not. */
copse_status copse_pause_agent(copse_world *world, copse_actor actor, bool paused);
/* Changes the word that comes back in the agent's events and questions. For drivers. */
copse_status copse_set_user(copse_world *world, copse_actor actor, uint64_t user);
/* Packs the actor's tag cooldowns and group, and its agent if it has one, for another world. That includes all that
 * this session has written for it and all that others have submitted. It takes one round trip and changes nothing. The
 * bytes last until this world's next export, or its detach. */
copse_status copse_export_agent(copse_world *world, copse_actor actor, copse_bytes *state);
/* Gives an actor without an agent what was exported. The body is not part of that: set its tags, layer, patrol and
 * motion first. The tag cooldowns replace its own. Actor keys are matched by id, and cleared in the next tick if there
 * is no such actor by then. What the agent has under way is in that tick's events, flagged COPSE_FLAG_RESUMED. Its keys
 * can be used at once; the first use before that tick costs a round trip. */
copse_status copse_import_agent(copse_world *world, copse_actor actor, copse_bytes state, uint64_t user);

/* ---- An agent's inputs, applied in the order written (B3) ---- */

/* Ends a run with success or failure, or acknowledges its latent abort with any result. A run that is over, or was
 * lost in a crash, is ignored. */
copse_status copse_finish(copse_world *world, copse_actor actor, uint64_t run, copse_result outcome);
/* Aborts what the agent does and ends its tree (B78). It keeps its keys, and copse_restart_agent starts it again. */
copse_status copse_stop_agent(copse_world *world, copse_actor actor);
/* Makes a tag cooldown end in so many seconds, or adds them to its end (B53). The actor needs no agent. */
copse_status copse_set_cooldown(copse_world *world, copse_actor actor, copse_name tag, double seconds,
                                bool add_to_existing);
/* Chooses the tree of run_behavior_dynamic tasks with this tag (B75). Tree 0: their defaults. */
copse_status copse_set_subtree(copse_world *world, copse_actor actor, copse_name tag, copse_name tree);
/* Answers a custom condition for this agent until further notice, so that it is never asked. */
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

typedef struct copse_value {
    copse_key_type type;
    bool is_set; /* B7; always true for numbers, enums, names and strings. */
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

/* ---- Nodes and their params. No round trip; what they return is valid for the session. ---- */

/* Its `name` in the tree, or else its action, condition, service or type. "" for an unknown handle. */
const char *copse_node_name(const copse_world *world, copse_node node);
/* Its `type`, such as "action" or "cone_check". */
const char *copse_node_type(const copse_world *world, copse_node node);
/* The node that a decorator or service is on. */
copse_node copse_node_parent(const copse_world *world, copse_node node);

/* One of the node's `params`, or `fallback` if it is missing or no bool. The names "a.b" and "a.0" reach into maps and
 * lists. */
bool copse_param_bool(const copse_world *world, copse_node node, const char *name, bool fallback);
/* The same for a whole number. */
int64_t copse_param_int(const copse_world *world, copse_node node, const char *name, int64_t fallback);
/* The same for any number. */
double copse_param_number(const copse_world *world, copse_node node, const char *name, double fallback);
/* The same for a text. */
const char *copse_param_text(const copse_world *world, copse_node node, const char *name, const char *fallback);
/* The same for a list of three numbers. */
copse_vec3 copse_param_vector(const copse_world *world, copse_node node, const char *name, copse_vec3 fallback);
/* How many items a list has; 0 if the param is missing or no list. */
size_t copse_param_count(const copse_world *world, copse_node node, const char *name);
/* The key of a `{key: Name}` param, or 0. */
copse_name copse_param_key(const copse_world *world, copse_node node, const char *name);
/* All the params as a JSON object, which is "{}" if there are none. */
const char *copse_params_json(const copse_world *world, copse_node node);

/* Tests the first decorator of that name in each agent's tree, as of the last tick, on the daemon's workers. Nothing
 * changes. Custom checks go to the check callback. */
copse_status copse_evaluate(copse_world *world, const char *decorator, const copse_actor *actors, size_t count,
                            bool *verdicts);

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

/* The rest take one round trip, between ticks. They answer as of the last tick, without the inputs written since.
 * A group that does not exist, such as a pack whose last member has gone, gives COPSE_ERR_NOT_FOUND. */

/* An actor's group, or "" for none. The text is valid until this is called again. */
copse_status copse_get_group(copse_world *world, copse_actor actor, const char **group);
/* Sets `*count` to the number of a group's members, and fills in at most `capacity` of them, in order of slot.
 * `members` may be NULL if that is 0. */
copse_status copse_get_members(copse_world *world, const char *group, copse_actor *members, size_t capacity,
                               size_t *count);
/* The same for those who hold a claim (B85). `target` is zero for a claim without one, and `group` is NULL for the
 * scope `world`. */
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

/* The points of a path event, from the agent to the end. Valid as long as the event. */
copse_point_list copse_waypoints(const copse_world *world, const copse_event *event);

/* A leg of a path that is a jump, a ladder or another off-mesh link. */
typedef struct copse_link {
    size_t waypoint;  /* It leads from the waypoint of this index to the next. */
    const char *area; /* As the mesh spells it. The world owns the text until it is detached. */
} copse_link;

typedef struct copse_link_list {
    const copse_link *items;
    size_t count;
} copse_link_list;

/* The links of a path event, in order. Valid as long as the event. */
copse_link_list copse_path_links(const copse_world *world, const copse_event *event);
/* An input: opens or closes a named area, such as a door, in this world alone. The agents that it concerns get new
 * paths. */
copse_status copse_set_area_open(copse_world *world, copse_name area, bool open);

typedef struct copse_nav_query {
    copse_vec3 from, to;
    float radius, half_height; /* Choose the mesh. Zero: 34 cm and 88 cm. */
    copse_name filter;
    float range;   /* How far from `from` a point may be. Zero: anywhere for a random one, close by for the nearest. */
    uint64_t seed; /* Random points. */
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
    copse_point_list waypoints; /* Of a path. The world owns them until its next navigation call. */
} copse_nav_answer;

/* The navigation calls answer a batch of queries in one round trip, and the workers share it. */

/* Finds `waypoints` from `from` to `to`. With COPSE_NAV_PARTIAL they stop short of it. */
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

/* The links of one path of the last navigation call, by its index. They last as long as its waypoints. For any other
 * answer the list is empty. */
copse_link_list copse_answer_links(const copse_world *world, size_t index);
/* The normal of the edge that stopped one ray of the last navigation call: level, of length 1, and facing the floor.
 * For any other answer it is zero. */
copse_vec3 copse_answer_normal(const copse_world *world, size_t index);

/* ---- Senses and places (docs/senses.md). Writers may call the inputs too. ---- */

typedef enum copse_origin COPSE_OPEN_ENDED { COPSE_ORIGIN_FEET, COPSE_ORIGIN_CENTRE } copse_origin;

/* An input, which the world keeps. It says which point of an actor its position is; at first, the feet. */
copse_status copse_set_position_origin(copse_world *world, copse_origin origin);
/* An input. An actor senses and finds only those of its own layer, as for a dungeon's instances. It starts in 0. */
copse_status copse_set_layer(copse_world *world, copse_actor actor, uint32_t layer);
/* An input: the points for `next_patrol_point`, in place of any earlier ones. */
copse_status copse_set_patrol(copse_world *world, copse_actor actor, const copse_vec3 *points, size_t count);
/* An input: a noise, which agents hear within their `hearing` times the loudness. If `at` is NULL, it is at the
 * source's position. */
copse_status copse_make_noise(copse_world *world, copse_actor source, const copse_vec3 *at, float loudness);
/* An input. The amount, which may be negative, adds to the source's threat in the victim's memory. */
copse_status copse_report_damage(copse_world *world, copse_actor victim, copse_actor source, float amount);
/* An input. The agent forgets the other actor, or with the zero handle everyone, and looks again. */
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

/* What agents remembered after the last tick, in one round trip. Agent i remembers `found[i]` actors, at most 8 for
 * each `sense`. The first `most` of them are written from `memories[i * most]` on. */
copse_status copse_get_memories(copse_world *world, const copse_actor *agents, size_t count, size_t most,
                                copse_memory *memories, uint32_t *found);

/* A navigation call. The verdict is COPSE_NAV_YES where no triangle of the level, and no volume of a closed area, lies
 * between `from` and `to`. */
copse_status copse_sight_rays(copse_world *world, const copse_nav_query *queries, size_t count,
                              copse_nav_answer *answers);

typedef struct copse_near_query {
    copse_vec3 place;
    float radius;
    uint32_t layer;
} copse_near_query;

/* Finds actors by their positions in the last tick, in one round trip. A `tag` or `class_name` of 0 means any. Query i
 * has `found[i]` actors within its radius. The nearest `most` are written, in order, from `actors[i * most]` on. */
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
    uint32_t pace;      /* It senses and avoids this many times less often, up to 1000. Zero: 1. */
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

/* Item 0 of each array is for `first_slot`. */
typedef struct copse_pose_arrays {
    uint32_t size;
    uint32_t first_slot, count;    /* The range may reach past the world's last slot. */
    bool only_changed;             /* Write only those of copse_changed_slots. */
    copse_vector_array positions;  /* Of actors that Copse moves. */
    copse_vector_array velocities; /* Of those that it moves or steers. */
    copse_vector_array facings;    /* Of those that it moves, and of any other while it has a direction for it. */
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

/* The slots whose pose the last tick changed, in order; after an attach or an outage, all that have one. Valid until
 * the next tick begins. */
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

/* The cause in the finish event of a move_to that failed. */
copse_move_failure copse_why_move_failed(const copse_event *event);
/* A word for logs, such as "stuck". */
const char *copse_move_failure_name(uint32_t failure);

/* ---- Many actors in one call, for languages in which each call into C has a price ----
 * Each does what the call for one actor does, for `count` items in order. An item that is refused does not stop the
 * others; the status and the text are then those of the first, with its index. */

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
/* Reads one key of each, into an array of such values. That of an unset key or a refused item is zero. `is_set` may be
 * NULL. */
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

/* Gives what copse_events gives, in memory that stays as it is until the release, whatever becomes of the world. Over
 * shared memory nothing is copied, unless the hold is still there when the next tick begins. */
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
