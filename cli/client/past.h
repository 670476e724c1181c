/* Asking a daemon about a world's past. That can take long, so it answers in pages and says how far it has come. */
#ifndef CLI_CLIENT_PAST_H
#define CLI_CLIENT_PAST_H

#include "cli/client/connect.h"

#define MOMENT_OPTIONS                                                                                                 \
    {"--at", "TICK", "as it was right after this tick"},                                                               \
    {                                                                                                                  \
        "--ago", "DURATION", "as it was that long ago, such as 90s or 5m"                                              \
    }

/* Reads a duration such as 90s, 1.5h or 2m30s. A number alone is seconds. For a bad one it prints why and is false. */
bool operand_duration(const char *text, const char *what, double *seconds);

/* Gets each page, the last one too, and returns an exit_status. */
typedef int page_fn(void *context, json_t *page, span bytes);

/* Like remote_exchange, but it asks until the work is done, and shows the progress on a terminal. `take` may be NULL,
 * and so may `result`, which gets the last page. */
int remote_work(copse_client *client, const char *operation, json_t *arguments, span sent, page_fn *take, void *context,
                json_t **result);
/* Like remote_show, for a command with MOMENT_OPTIONS. */
int remote_show_moment(const invocation *call, const char *operation, json_t *arguments,
                       void (*print)(const json_t *result));

#endif
