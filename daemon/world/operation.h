/* A world operation is a request that runs on the thread of the world that it names. To add some, write a table that
 * ends with {0}, and list it in daemon/server/world_thread.c. */
#ifndef DAEMON_WORLD_OPERATION_H
#define DAEMON_WORLD_OPERATION_H

#include "daemon/base/json.h"
#include "daemon/base/request.h"
#include "daemon/world/state/live_world.h"

enum operation_trait {
    CLAIMS_NOTHING = 1 << 5, /* In a fleet, it finds only a world that this host owns already. */
    CHANGES = 1 << 0,        /* A read-only client may not ask for it. */
    IN_SESSION = 1 << 1,     /* Its "session" argument names one. */
    DURING_TICK = 1 << 2,    /* It need not wait for the end of a tick. */
    MAY_BE_ABSENT = 1 << 3,  /* The world is not loaded for it. */
    LOOKS_BACK = 1 << 4      /* With the argument "at" or "ago", it runs on a replica, and on another thread. */
};

/* It runs on the thread of the world that its "world" argument names. `session` is NULL unless it is IN_SESSION.
 * It takes the request, unless it fails: then the request is answered with the error. */
typedef bool world_operation_fn(live_world *world, struct session *session, struct request *request, error *err);

typedef struct world_operation {
    const char *name;
    unsigned traits;
    world_operation_fn *run;
} world_operation;

#endif
