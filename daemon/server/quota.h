/* Bounds the requests that are in the daemon at once. Read-only keys have a small share of their own: a world serves
 * all that waits before its next tick, so a long queue of theirs would hold up the game, or leave it no room. */
#ifndef DAEMON_SERVER_QUOTA_H
#define DAEMON_SERVER_QUOTA_H

#include "daemon/base/request.h"

enum { QUOTA_READ_ONLY = 512, QUOTA_READ_ONLY_CONNECTION = 4 };

typedef struct quota {
    uint32_t most_full, full, read_only;
    uint64_t connections[QUOTA_READ_ONLY]; /* That of each read-only request. */
} quota;

bool quota_take(quota *unanswered, const struct request *request, error *err);
void quota_give_back(quota *unanswered, const struct request *request);

#endif
