/* What a world's checkpointer (checkpointer.h) remembers from one checkpoint to the next. */
#ifndef DAEMON_WORLD_STATE_CHECKPOINT_STATE_H
#define DAEMON_WORLD_STATE_CHECKPOINT_STATE_H

#include "daemon/base/request.h"
#include "daemon/past/keeper.h"
#include "daemon/store/checkpoint.h"
#include "daemon/world/state/set_state.h"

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

#endif
