/* A world's mailbox is how other threads reach its thread: with requests, and with word that a connection has closed.
 */
#ifndef DAEMON_WORLD_MAILBOX_H
#define DAEMON_WORLD_MAILBOX_H

#include "daemon/world/state/live_world.h"

/* Any thread, with the world's lock held. Wakes the world's thread. */
void world_ring(live_world *world);
/* The same without the lock. It can serve as a callback. */
void world_wake(void *world);
/* Any thread. With `watches_connection`, the world is told when the request's connection closes. The caller keeps a
 * request that could not be posted. */
bool mailbox_post(live_world *world, struct request *request, bool watches_connection, error *err);
/* Moves the requests to the waiting list. Returns a connection that has closed, or 0 if there are no more. */
uint64_t mailbox_take(live_world *world);
/* Whether a watched connection has closed since the last mailbox_take. */
bool mailbox_has_seen_close(live_world *world, uint64_t connection);
/* Takes the request, to try it again when something has changed. */
void world_put_off(live_world *world, struct request *request);

#endif
