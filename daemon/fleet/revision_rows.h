/* Writing revisions to the fleet's database, as part of a transaction. */
#ifndef DAEMON_FLEET_REVISION_ROWS_H
#define DAEMON_FLEET_REVISION_ROWS_H

#include "daemon/fleet/pg.h"
#include "daemon/store/draft.h"
#include "daemon/store/revision_origin.h"

/* Makes every other host's pushes wait for the end of the transaction, and returns the latest revision's number. */
uint64_t revision_rows_lock(pg *db);
/* With a `note.number` of 0 it takes the next. Returns the number. Sources come from the draft, or from the store. */
uint64_t revision_rows_insert(pg *db, const revision *draft, uint64_t undo_to, revision_note note);
/* By the rule of daemon/store/retention.h. The revisions that a journal's entries may name stay too. */
void revision_rows_prune(pg *db, uint32_t kept);

#endif
