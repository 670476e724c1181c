/* A moment is a world as it was right after one of its ticks. An operation that only looks can be asked about one, with
 * "at" for the tick, or "ago" for the last tick that began that many seconds of real time ago. */
#ifndef DAEMON_LOOKBACK_MOMENT_H
#define DAEMON_LOOKBACK_MOMENT_H

#include "daemon/world/operation.h"

bool request_names_moment(const struct request *request);
/* As a world_operation_fn. It has `run` answer the request on a replica. */
bool moment_ask(live_world *world, world_operation_fn *run, struct request *request, error *err);
/* Reads a number of seconds that is not negative. */
bool request_duration(const struct request *request, const char *key, int64_t *micros, error *err);

#endif
