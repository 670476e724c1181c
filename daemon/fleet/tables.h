/* The fleet's tables, in the schema `copse`. schema/sql/fleet has their versions. */
#ifndef DAEMON_FLEET_TABLES_H
#define DAEMON_FLEET_TABLES_H

#include "daemon/fleet/pg.h"

/* Creates or migrates them, and gives the fleet's id. It refuses tables that are newer than this release. */
bool tables_prepare(pg *db, uint64_t *fleet_id, error *err);

#endif
