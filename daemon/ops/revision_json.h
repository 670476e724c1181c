/* Revisions in requests and replies. */
#ifndef DAEMON_OPS_REVISION_JSON_H
#define DAEMON_OPS_REVISION_JSON_H

#include "daemon/base/json.h"
#include "daemon/base/request.h"
#include "daemon/store/draft.h"

/* The revision that the argument names, or without it the latest. */
revision *revision_from_argument(struct store *store, const struct request *request, const char *key, error *err);
/* Fails with the nearest spelling if there is none. */
const asset *asset_named(const revision *held, asset_kind kind, const char *name, error *err);

/* [{kind, name, change, details}] for each asset that differs. NULL when memory runs out. */
json_t *describe_changes(const revision *before, const revision *after);

#endif
