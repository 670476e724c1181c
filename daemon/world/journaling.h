/* A world's use of its journal: opening and closing it, adding entries, and telling the operator how it fares. */
#ifndef DAEMON_WORLD_JOURNALING_H
#define DAEMON_WORLD_JOURNALING_H

#include "daemon/world/state/live_world.h"

#define TROUBLE_JOURNAL "journal"

/* After a load: goes on from `end`. `checkpointed` is the stored checkpoint's last entry. */
bool world_open_journal(live_world *world, uint64_t checkpointed, journal_mark end, bool sets_files_aside, error *err);
/* Opens or closes the journal as the world's `persist` requires. A new one counts from its first checkpoint. */
bool world_match_journal_to_persist(live_world *world, error *err);
void world_close_journal(live_world *world);

/* For world_apply, and for a tick's end. Returns the copy to apply. */
journal_entry world_journal_entry(live_world *world, journal_entry entry);
/* Records what the catalog has gained. */
void world_journal_catalog(live_world *world);
/* Takes over the reference to a revision that the world has left, and keeps that stored while a replay would need it.
 */
void world_journal_hold(live_world *world, revision *left);
/* A checkpoint with the entries up to that one is on the disk. */
void world_journal_checkpointed(live_world *world, uint64_t sequence);
/* Between a tick's orders. Returns whether the journal needs a checkpoint soon. */
bool world_attend_journal(live_world *world, int64_t now);

/* Whether the entries that follow would be lost in a crash, for want of a checkpoint. */
bool world_journal_lacks_checkpoint(live_world *world);

typedef enum durability { DURABLE_LATER, DURABLE_NOW, DURABLE_NEVER } durability;

/* Has the entries so far put on the disk without delay, and returns the number of the last. */
uint64_t world_make_durable(live_world *world);
/* DURABLE_NEVER if the world is not stored, or the disk has failed. The world's thread is woken when this changes. */
durability world_durability_of(live_world *world, uint64_t sequence);

#endif
