/* The checkpointer decides when a world is saved, and answers those who wait for that. One checkpoint is in flight at a
 * time, and requests for more are merged.
 *
 * An administrative change takes two. The first holds it as a promise, which a load would keep, while the world ticks
 * on without it. Once that is on disk the change is made, and the second puts its effect into the rows. */
#ifndef DAEMON_WORLD_CHECKPOINTER_H
#define DAEMON_WORLD_CHECKPOINTER_H

#include "daemon/base/request.h"
#include "daemon/past/keeper.h"
#include "daemon/store/stored_world.h"
#include "daemon/world/world_set.h"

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
    bool has_base;     /* What is on disk is the last snapshot, so changed pages suffice. */
    bool leaves_none;  /* Nothing of this world is on disk. */
    bool final;        /* The one in flight, or the last, began after the daemon was told to stop. */
    int64_t due_at;    /* 0: not yet set. */
    bool copies_ahead; /* The next one has begun to be copied. */
    uint64_t ahead_at_tick;
    bool stores_actors; /* The last one did. */
    uint64_t tick_in_flight, entry_in_flight;
    bool is_on_disk;              /* The one in flight is in the local store, whatever becomes of it in a fleet. */
    revision *revision_in_flight; /* Held, so that it is still stored when the checkpoint is. */

    /* See keeping.h. */
    past_checkpoint for_keeper;       /* Of the one in flight. */
    bool needs_keyframe, starts_anew; /* Of the next. */
    int64_t replay_nanos;             /* Of all ticks up to the last. */
    int64_t pool_nanos;               /* What the pool's helpers had spent at the last. */
};

/* Takes the request, and gives it to `saved` once the world as it is now is on disk. If that fails, it is refused. */
void checkpoint_then(live_world *world, struct request *request, saved_fn *saved);
/* Takes the request, the change's memory and the reply. */
void checkpoint_change(live_world *world, struct request *request, buffer *change, json_t *reply);
/* Between ticks: takes the store's verdict, if there is one. */
void checkpoint_settle(live_world *world);
/* Between ticks: begins one if it is wanted or due. With `soon`, it is due in a moment. */
void checkpoint_consider(live_world *world, bool soon, int64_t now);
/* For a world without sessions or waiters: takes one, and waits for the verdict. */
void checkpoint_and_wait(live_world *world);
/* Whether none is in flight or waited for. */
bool checkpoint_is_quiet(const live_world *world);
void checkpoint_refuse_waiters(live_world *world, const error *why);

#endif
