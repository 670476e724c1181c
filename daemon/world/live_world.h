/* One loaded world and its sessions. All of it belongs to the world's thread, but for the part under its lock.
 * Locks are taken in this order: the set's, then a world's. */
#ifndef DAEMON_WORLD_LIVE_WORLD_H
#define DAEMON_WORLD_LIVE_WORLD_H

#include "core/base/clock.h"
#include "daemon/base/json.h"
#include "daemon/base/request.h"
#include "daemon/base/worker_pool.h"
#include "daemon/input/declared_handlers.h"
#include "daemon/session/pending_reply.h"
#include "daemon/session/session_socket.h"
#include "daemon/store/stored_world.h"
#include "daemon/world/assets_in_use.h"
#include "daemon/world/inspect_hooks.h"
#include "daemon/world/world_set.h"
#include "schema/wire/link.h"

#include <pthread.h>

typedef struct live_world live_world;

enum { RECENT_TICKS = 256, RECENT_ENDINGS = 32 };

/* Why a session ended, for when its client next calls. */
typedef struct session_ending {
    uint64_t token;
    error why;
} session_ending;

struct world_set {
    const struct settings *settings;
    struct store *store;
    const world_inspector *inspector;
    worker_pool *pool;
    session_socket *session_socket;
    uint64_t instance; /* The high bits of this run's session tokens. */
    uint32_t cores;
    _Atomic uint64_t revision_notices;
    _Atomic uint32_t sessions, read_only_sessions, awake_worlds;
    _Atomic int64_t trimmed_at;
    atomic_bool stopping;

    pthread_mutex_t lock;
    pthread_cond_t thread_ended;
    ARRAY(live_world *) worlds; /* By name. */
    uint32_t threads;
    int64_t past_busy_nanos; /* Of worlds that have been unloaded. */
    error unsaved;           /* Why a world was lost at the stop. */
    session_ending endings[RECENT_ENDINGS];
    uint32_t ending_count;
};

struct session {
    struct session *next;
    uint64_t token;
    session_role role;
    bool read_only; /* By its key. It stays out of the log, from which it could push all else. */
    char client[LIMIT_NAME_BYTES + 1];
    int64_t since;
    bool linked; /* It lasts as long as `link`, or else as `connection`. */
    shm_link link;
    spin_habit spins_in_ticks, spins_between_ticks; /* A game may answer at once, and yet tick once a frame. */
    int64_t order_nanos;                            /* What the last order took. */
    uint64_t connection;
    int64_t answer_micros;
    pending_reply reply;
    bool reply_is_to_order; /* `reply` answers a tick's order, not a request. */
    refusals refused;
};

/* A writer's or an operator's inputs for the next tick. */
typedef struct queued_batch {
    char *writer;   /* "" for an operator, whose batches come last. */
    uint64_t token; /* Of the session that hears of refusals. */
    buffer records;
} queued_batch;

typedef void saved_fn(live_world *world, struct request *request);

/* A request that is answered once a checkpoint is on disk. */
typedef struct waiter {
    struct waiter *next;
    struct request *request;
    saved_fn *saved; /* Without it, the answer is `reply`. */
    json_t *reply;
    buffer change; /* Stored with the checkpoint, and made only when that is safe. */
    bool in_flight, durable;
} waiter;

struct checkpointer {
    stored_world *stored;
    sim_snapshot *snapshot;
    buffer meta;
    waiter *waiters;
    bool dirty, wanted, in_flight;
    bool has_base;    /* What is on disk is the last snapshot, so changed pages suffice. */
    bool leaves_none; /* Nothing of this world is on disk. */
    bool final;       /* The one in flight, or the last, began after the daemon was told to stop. */
    int64_t due_at;   /* 0: not yet set. */
    uint64_t tick_in_flight;
    revision *revision_in_flight; /* Held, so that it is still stored when the checkpoint is. */
};

typedef struct tick_timing {
    int64_t ended_at, busy_nanos;
} tick_timing;

/* What other threads may know. */
typedef struct world_stats {
    bool loaded;
    world_header header;
    sim_info info;
    uint64_t ticks, events, questions, refused_inputs, checkpoints, checkpoint_bytes, saved_tick;
    int64_t busy_nanos;
    int64_t saved_at; /* Real time; 0 for never. */
    error storage_failure;
    tick_timing recent[RECENT_TICKS];
} world_stats;

typedef struct open_tick {
    bool under_way;
    size_t questions; /* Of the open round. */
    int64_t deadline; /* For their answers. */
    uint64_t all_questions, refused_inputs;
    int64_t busy_nanos;
} open_tick;

typedef struct known_connection {
    uint64_t id;
    bool closed;
} known_connection;

struct live_world {
    world_set *set;
    char name[LIMIT_NAME_BYTES + 1];
    int bell; /* An eventfd. */
    atomic_bool has_mail;

    pthread_mutex_t lock;
    struct request *mail; /* Newest first. */
    ARRAY(known_connection) connections;
    bool has_verdict; /* Of the checkpoint in flight. */
    error verdict;
    uint64_t verdict_bytes;
    /* The world's thread writes these under the lock, and reads them without. */
    world_stats stats;
    struct session *sessions;
    asset_usage used;
    declared_handlers declared;

    struct request *waiting; /* Oldest first. */
    struct session *driver;
    bool expects_order; /* A part has just gone to the driver. */
    open_tick tick;

    sim *sim;    /* NULL while nothing is loaded. */
    bool broken; /* It is to be unloaded without being saved. */
    world_header header;
    revision *running, *coming; /* That of the simulation, and that of its next tick. */
    uint64_t revision_notices;
    world_nav nav;
    input_context inputs;
    ARRAY(queued_batch) queue;
    size_t queued_bytes;
    struct checkpointer checkpointer;
    struct inspection inspection;
};

/* ---- Operations. To add some, write a table that ends with {0}, and list it in worlds.c. ---- */

enum operation_trait {
    CHANGES = 1 << 0,      /* A read-only client may not ask for it. */
    IN_SESSION = 1 << 1,   /* Its "session" argument names one. */
    DURING_TICK = 1 << 2,  /* It need not wait for the end of a tick. */
    MAY_BE_ABSENT = 1 << 3 /* The world is not loaded for it. */
};

/* It runs on the thread of the world that its "world" argument names. `session` is NULL unless it is IN_SESSION.
 * It takes the request, unless it fails: then the request is answered with the error. */
typedef bool world_operation_fn(live_world *world, struct session *session, struct request *request, error *err);

typedef struct world_operation {
    const char *name;
    unsigned traits;
    world_operation_fn *run;
} world_operation;

extern const world_operation session_operations[], world_operations[], cooldown_operations[];

/* Takes the request to try it again when something has changed. */
void world_put_off(live_world *world, struct request *request);

/* ---- worlds.c ---- */

const world_operation *world_operation_find(const world_set *set, const char *name);
/* With the set's lock held. NULL if it has no thread. */
live_world *worlds_find(const world_set *set, const char *name);
typedef void aside_fn(world_set *set, struct request *request);
/* Runs it on a thread of its own, for work that reads the disk. */
void worlds_run_aside(world_set *set, aside_fn *run, struct request *request);
/* Takes the world out of the set and frees it, unless it has mail. Its thread must then end. */
bool worlds_let_go(live_world *world);
/* Any thread, with the world's lock held. */
void world_ring(live_world *world);

/* ---- vet.c ---- */

/* Whether the world can move from its coming revision to that one. */
bool world_check_revision(live_world *world, const revision *to, error *err);
/* The tree in the coming revision, if the driver has declared all that it needs. */
const tree_def *world_find_tree(live_world *world, const char *name, error *err);

/* ---- loop.c ---- */

/* A thread's function, for a live_world. */
void *world_run(void *argument);

/* ---- state.c ---- */

/* Loads it unless it is loaded. ERROR_NOT_FOUND if there is no such world. */
bool world_load(live_world *world, error *err);
/* An empty world with the settings of `header`. Nothing may be loaded. */
bool world_create(live_world *world, world_header header, error *err);
/* There may be no session and no checkpoint in flight. */
void world_unload(live_world *world);
sim *world_make_sim(const world_set *set, const world_header *header, const revision *trees, error *err);
/* The revision of the next tick. Borrowed until the next call. */
revision *world_coming_revision(live_world *world);
/* Pin 0: follow the latest. */
bool world_pin(live_world *world, uint64_t pin, error *err);
/* Moves the navigation to the coming revision, and opens and closes what was asked for. */
bool world_update_nav(live_world *world, error *err);
void world_note_assets_in_use(live_world *world);
/* Real time that is yet to be taken off the tag cooldowns. */
int64_t world_offline_micros(const live_world *world);
/* Copies the records into the queue for the next tick. */
bool world_queue_batch(live_world *world, const char *writer, uint64_t token, span records, error *err);
void world_clear_queue(live_world *world);

/* ---- extra.c: what is stored beside the simulation ---- */

/* Each is a run of spans. A batch takes two: its writer and its records. */
typedef struct world_meta {
    span specs, meshes, closed_areas, batches, changes;
    uint32_t history_length;
} world_meta;

void meta_write(const live_world *world, buffer *out);
bool meta_read(span bytes, world_meta *meta, error *err);
bool meta_read_names(span list, name_table *names, error *err);
/* After the simulation has been restored. */
bool meta_restore(live_world *world, const world_meta *meta, error *err);

/* ---- changes.c: administrative changes. Each is stored first, and made only then, so a failing disk leaves none.
 * These take the request and `reply`. ---- */

/* `records` are input records, which join the first tick after they have been stored. */
void change_by_inputs(live_world *world, struct request *request, span records, json_t *reply);
void change_pin(live_world *world, struct request *request, uint64_t pin, json_t *reply);
void change_history(live_world *world, struct request *request, uint32_t length, json_t *reply);
/* Its `end` is the time that it is to have left. */
void change_set_cooldown(live_world *world, struct request *request, const sim_cooldown *cooldown, json_t *reply);
/* Tag NULL: all. */
void change_clear_cooldowns(live_world *world, struct request *request, uint64_t actor_id, const char *tag,
                            json_t *reply);
/* Between ticks. The bytes are not trusted. */
bool change_make(live_world *world, span change, error *err);

/* ---- checkpoint.c ---- */

/* Takes the request, and gives it to `saved` once the world as it is now is on disk. If that fails, it is refused. */
void checkpoint_then(live_world *world, struct request *request, saved_fn *saved);
/* Takes the request, the change's memory and the reply. */
void checkpoint_change(live_world *world, struct request *request, buffer *change, json_t *reply);
/* Between ticks: takes the store's verdict, if there is one. */
void checkpoint_settle(live_world *world);
/* Between ticks: begins one if it is wanted or due. */
void checkpoint_consider(live_world *world, int64_t now);
/* Whether none is in flight or waited for. */
bool checkpoint_is_quiet(const live_world *world);
void checkpoint_refuse_waiters(live_world *world, const error *why);

/* ---- sessions.c ---- */

/* Takes over the socket of a link; -1 for a session that lasts as long as the request's connection. */
struct session *session_open(live_world *world, const struct request *request, session_role role, int socket,
                             error *err);
/* Completes a driver's open tick. `why` is NULL if the client asked for it. */
void session_end(live_world *world, struct session *ending, const error *why);
/* `spared` may be NULL. */
void sessions_end_others(live_world *world, const struct session *spared, const error *why);
struct session *session_find(const live_world *world, uint64_t token);
/* Any thread. Says what became of the session that the request names. */
void session_explain_absence(world_set *set, const struct request *request, error *err);
/* The largest order. */
size_t session_most_input(const struct settings *settings, bool linked);
/* Answers the request with `answer`, which it takes over, and the next part of the pending reply. False when memory ran
 * out: the request is then refused, and the session is ended. */
bool session_reply_with_part(live_world *world, struct session *session, struct request *request, json_t *answer);
/* Sends the next part of the pending reply through the link. */
bool session_send_part(live_world *world, struct session *session, error *err);

/* ---- attach.c ---- */

world_operation_fn session_attach;

/* ---- tick.c ---- */

/* session.tick */
world_operation_fn tick_take_request;
/* Carries out the order that waits in the driver's link, if any. With `drain`, it also reads the socket. */
void tick_serve_link(live_world *world, bool drain);
/* Completes the open tick, if any, with every check false and its output dropped. */
void tick_abandon(live_world *world);

/* ---- figures.c ---- */

/* Lets other threads see the world as it is now. */
void stats_publish(live_world *world);
/* Likewise, and counts the tick that has just ended. */
void stats_count_tick(live_world *world, size_t events);
/* What world.list and world.show have in common. `world` is NULL if it is not loaded. Its lock is held, or this is its
 * thread. */
json_t *json_of_world(const char *name, const world_header *header, const live_world *world);
json_t *json_of_sessions(const live_world *world);
void worlds_list(world_set *set, struct request *request);

#endif
