/* A spare is a stage that holds no entries. The first writes to a new stage wait for the system to supply its memory,
 * which can double a tick. So stages are used again, and a journal that falls behind makes them ahead of need.
 *
 * These calls are made with the journal's lock held. All but the first two let go of it while the disk works. */
#ifndef DAEMON_JOURNAL_SPARES_H
#define DAEMON_JOURNAL_SPARES_H

#include "daemon/journal/journal_state.h"

/* One with room for an entry of that size, or NULL. */
stage *spares_take(struct journal *journal, size_t size);
/* Whether the journal is behind, may soon need another stage, and has room for one. */
bool spares_are_short(const struct journal *journal);
/* Removes a stage that is in neither of the journal's lists. */
void spares_discard(struct journal *journal, stage *unused);

/* ---- For the journal's thread ---- */

/* Call it only if they are short. */
void spares_add(struct journal *journal, int64_t now);
/* If the journal keeps up, this removes those that it no longer needs. It sets the time of the next review. */
void spares_review(struct journal *journal, bool keeps_up, int64_t now);

#endif
