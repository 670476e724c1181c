/* Requests on the client's own channel, as opposed to those of a session's ticks. */
#ifndef LIBCLIENT_REQUESTS_H
#define LIBCLIENT_REQUESTS_H

#include "libclient/channel.h"

/* Starts a private daemon again if it has ended. COPSE_ERR_NO_DAEMON if it is not ready by the deadline. */
copse_status client_revive_daemon(copse_client *client, int64_t deadline);

#endif
