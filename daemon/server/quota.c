#include "daemon/server/quota.h"

static bool take_read_only(quota *unanswered, uint64_t connection, error *err)
{
    uint32_t own = 0;
    for (uint32_t i = 0; i < unanswered->read_only; i++)
        own += unanswered->connections[i] == connection;
    if (own == QUOTA_READ_ONLY_CONNECTION)
        return FAIL(err, ERROR_LIMIT, "this read-only connection is at its limit of %d unanswered requests",
                    QUOTA_READ_ONLY_CONNECTION);
    if (unanswered->read_only == QUOTA_READ_ONLY)
        return FAIL(err, ERROR_LIMIT, "read-only clients are at their limit of %d unanswered requests",
                    QUOTA_READ_ONLY);
    unanswered->connections[unanswered->read_only++] = connection;
    return true;
}

bool quota_take(quota *unanswered, const struct request *request, error *err)
{
    if (request->read_only)
        return take_read_only(unanswered, request->connection, err);
    if (unanswered->full == unanswered->most_full)
        return FAIL(err, ERROR_LIMIT, "the daemon is at its limit of %u unanswered requests", unanswered->most_full);
    unanswered->full++;
    return true;
}

void quota_give_back(quota *unanswered, const struct request *request)
{
    if (!request->read_only) {
        unanswered->full--;
        return;
    }
    uint64_t *own = unanswered->connections;
    while (*own != request->connection)
        own++;
    *own = unanswered->connections[--unanswered->read_only];
}
