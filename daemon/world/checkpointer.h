/* The checkpointer decides when a world is saved, and answers those who wait for that. One checkpoint is in flight at a
 * time, and requests for more are merged.
 *
 * An administrative change takes two. The first holds it as a promise, which a load would keep, while the world ticks
 * on without it. Once that is on disk the change is made, and the second puts its effect into the rows. */
#ifndef DAEMON_WORLD_CHECKPOINTER_H
#define DAEMON_WORLD_CHECKPOINTER_H

#include "daemon/world/state/live_world.h"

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

/* Between ticks: makes a promised change, as an entry. Its bytes are not trusted. */
bool change_make(live_world *world, span change, error *err);

#endif
