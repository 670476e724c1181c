/* A world operation is a request that runs on the thread of the world that it names. To add some, write a table that
 * ends with {0}, and list it in daemon/server/world_thread.c. */
#ifndef DAEMON_WORLD_OPERATION_H
#define DAEMON_WORLD_OPERATION_H

#include "daemon/base/json.h"
#include "daemon/base/request.h"
#include "daemon/world/state/live_world.h"

enum operation_trait {
    CHANGES = 1 << 0,        /* A read-only client may not ask for it. */
    IN_SESSION = 1 << 1,     /* Its "session" argument names one. */
    DURING_TICK = 1 << 2,    /* It need not wait for the end of a tick. */
    MAY_BE_ABSENT = 1 << 3,  /* The world is not loaded for it. */
    LOOKS_BACK = 1 << 4,     /* With the argument "at" or "ago", it runs on a replica, and on another thread. */
    BEGINS_SESSION = 1 << 5, /* The world is told when the request's connection closes. */
    TAKES_UPLOAD = 1 << 6,   /* Its bytes may have come in pieces. */

    /* These say which worlds of a fleet it may claim. Without any, it takes only one that has no owner. */
    CLAIMS_NOTHING = 1 << 7, /* It finds only a world that this host owns already. */
    CREATES = 1 << 8,        /* It makes a world. With the argument "replace", that may be in the place of another. */
    DESTROYS = 1 << 9        /* It keeps nothing of the world, which may so be damaged. */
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
