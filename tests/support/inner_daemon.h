/* The daemon's store, worlds and handlers inside the test's own process, where their allocations can be failed and
 * their coverage seen. Requests skip ZeroMQ. Fuzz targets use this too, so it aborts where a suite would assert. */
#ifndef TESTS_SUPPORT_INNER_DAEMON_H
#define TESTS_SUPPORT_INNER_DAEMON_H

#include "daemon/server/router.h"

#include <semaphore.h>

typedef struct inner_daemon {
    struct settings settings;
    struct store *store;
    world_set *worlds;
    struct router *router;
} inner_daemon;

/* The one connection that all requests come through. */
enum { INNER_CONNECTION = 1 };
enum { INNER_PATIENCE_MICROS = 60000000 };

/* The folder exists. */
void inner_start(inner_daemon *daemon, const char *folder);
/* Every request has its answer afterwards. False if a world could not be saved. */
bool inner_stop(inner_daemon *daemon);

typedef struct inner_call {
    struct request request; /* First, so that either pointer serves for both. */
    sem_t answered;
    _Atomic uint32_t answers;
    error outcome;
    json_t *fields;
    buffer bytes;
} inner_call;

/* Takes over `arguments`. The operation and the bytes are borrowed until the answer. */
void inner_send(inner_daemon *daemon, inner_call *call, const char *operation_name, json_t *arguments, span bytes);
/* Whether the answer came in that time. */
bool inner_wait(inner_call *call, int64_t micros);
/* Frees the answer, of which there must have been exactly one. */
void inner_call_free(inner_call *call);

/* Sends arguments that are given as JSON text, and waits. Returns whether it succeeded. `kept` may be NULL. */
bool inner_ask(inner_daemon *daemon, inner_call *kept, const char *operation_name, span bytes, const char *format, ...)
    PRINTF_LIKE(5, 6);

#endif
