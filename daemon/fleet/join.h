/* A state folder joins a fleet once. Its worlds and trees move to the fleet's database in one transaction, and its own
 * store is then emptied, to hold copies from there on. */
#ifndef DAEMON_FLEET_JOIN_H
#define DAEMON_FLEET_JOIN_H

#include "daemon/store/store.h"

/* Prepares the fleet's tables, and tells whether the folder has yet to join. It refuses another fleet's folder. */
bool fleet_must_join(const struct settings *settings, bool *must, error *err);
/* No world is loaded or has a journal. It refuses, and changes nothing, if the fleet has a world of the same name, or
 * another tree or mesh under the same name. Afterwards the store has to be opened anew. */
bool fleet_join(const struct settings *settings, struct store *store, error *err);

#endif
