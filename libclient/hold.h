/* A hold keeps one tick's events readable for as long as a game wants, which a language with garbage collection needs
 * before it can hand out a view of them. The events lie in shared memory that the daemon writes again in the next
 * tick. So a hold maps those pages a second time, and only if the game still has it when the next tick begins are the
 * pages replaced, at the same address, by a private copy. */
#ifndef LIBCLIENT_HOLD_H
#define LIBCLIENT_HOLD_H

#include "libclient/copse.h"
#include "schema/wire/segment.h"

/* Makes the world's share in a hold of these events, which may or may not lie in `shared`. NULL if memory ran out. */
copse_hold *hold_create(copse_event_list events, segment shared);
copse_event_list hold_events(const copse_hold *hold);
/* Adds a share for the game, which copse_release_events ends. */
void hold_share(copse_hold *hold);
/* Ends the world's share and clears `*hold`, which may be NULL already. Call it before the events are overwritten.
 * Returns false, and changes nothing, if the game still has a share and there is no memory for the copy. */
bool hold_settle(copse_hold **hold);

#endif
