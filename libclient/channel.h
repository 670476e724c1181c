/* A channel is one connection to one run of the daemon, with one request under way at a time. Once that daemon is
 * gone, every call gives COPSE_ERR_NO_DAEMON at once. The daemon likewise learns at once when a channel closes.
 * Failures are recorded in the client. */
#ifndef LIBCLIENT_CHANNEL_H
#define LIBCLIENT_CHANNEL_H

#include "libclient/client.h"

typedef struct channel channel;

/* The channel owns it until its next reply or its end. */
typedef struct client_reply {
    json_t *result; /* An object. */
    span bytes;     /* Not aligned. */
} client_reply;

/* Waits only to turn a host name into an address: a missing daemon shows in the first reply. */
copse_status channel_open(copse_client *client, int64_t deadline, channel **opened);
/* Accepts NULL. */
void channel_close(channel *line);
/* Never waits. It takes over `arguments`, where NULL means that memory ran out, and copies `bytes`. An earlier
 * request's reply is dropped. */
copse_status channel_send(channel *line, const char *operation, json_t *arguments, span bytes);
/* Never waits. Until the reply is in, it gives COPSE_OK and a NULL `reply->result`. A refusal gives its status. */
copse_status channel_poll(channel *line, client_reply *reply);
/* After COPSE_ERR_TIMEOUT the request is still under way, and can be waited for again. Only this call can tell that a
 * daemon has refused a handshake without a word; channel_poll reports that as COPSE_ERR_NO_DAEMON. */
copse_status channel_wait(channel *line, int64_t deadline, client_reply *reply);
/* After a poll that had nothing, it becomes readable when there may be more, or the daemon has died. */
int channel_descriptor(const channel *line);
/* Whether the channel is known to be of no more use. */
bool channel_is_dead(channel *line);

#endif
