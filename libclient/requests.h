/* Requests on the client's own channel, as opposed to those of a session's ticks. */
#ifndef LIBCLIENT_REQUESTS_H
#define LIBCLIENT_REQUESTS_H

#include "libclient/channel.h"

/* One request on the client's own channel, which connects again if the daemon has been away. It takes over
 * `arguments`, where NULL means that memory ran out. `reply` may be NULL. */
copse_status client_call(copse_client *client, const char *operation, json_t *arguments, span bytes,
                         client_reply *reply);

/* Starts a private daemon again if it has ended. COPSE_ERR_NO_DAEMON if it is not ready by the deadline. */
copse_status client_revive_daemon(copse_client *client, int64_t deadline);

#endif
