/* A census asks worlds what a reload would do to their agents. Each answers on its own thread, and one that is only
 * stored is loaded for it. */
#ifndef DAEMON_OPS_RELOAD_CENSUS_H
#define DAEMON_OPS_RELOAD_CENSUS_H

#include "core/run/reload_preview.h"
#include "daemon/ops/operations.h"

/* Adds up the answers of these worlds, one after the other. It waits for them, so no world's thread may call it. */
bool census_take(const daemon_context *daemon, const name_table *worlds, const revision *latest, const revision *draft,
                 bool counts_afresh, reload_preview *total, error *err);
/* False, with a message for the operator, if any agent would lose a value. */
bool census_check_losses(const reload_preview *counted, error *err);

#endif
