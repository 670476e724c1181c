/* What the rest of libcopse needs of a client: its error, its deadline and requests. */
#ifndef LIBCLIENT_CLIENT_H
#define LIBCLIENT_CLIENT_H

#include "core/base/buffer.h"
#include "libclient/copse.h"

#include <jansson.h>

/* These record a failure for copse_error_text and return its status. */
copse_status client_fail(copse_client *client, copse_status status, const char *format, ...) PRINTF_LIKE(3, 4);
copse_status client_fail_with(copse_client *client, const error *err);
/* Fails in a forked child, where the client's sockets do not work. It makes a system call. */
copse_status client_check_process(copse_client *client);

/* Copies a caller's def, which starts with its size and may be older or newer, into `to`; the rest is zeroed. */
copse_status client_read_def(copse_client *client, const char *type_name, const void *def, void *to, size_t size);

/* When a wait that starts now must end, in microseconds of CLOCK_MONOTONIC. */
int64_t client_deadline(const copse_client *client);
/* The daemon's state folder; NULL over TCP. */
const char *client_folder(const copse_client *client);
uint64_t client_most_request_bytes(const copse_client *client);

/* A client may know several hosts of a fleet, by number. Calls and new channels go to the one that it has turned to. */
uint32_t client_host_count(const copse_client *client);
uint32_t client_host(const copse_client *client);
/* The number wraps around. */
void client_turn_to(copse_client *client, uint32_t host);
/* Turns to a host that answers, if there are several and this one's connection is gone. */
copse_status client_find_host(copse_client *client);

/* Something that copse_disconnect must end first: a world. `close` has to call client_disown. */
typedef struct client_part {
    struct client_part *next;
    void (*close)(struct client_part *part);
} client_part;

void client_own(copse_client *client, client_part *part);
void client_disown(copse_client *client, client_part *part);

/* The channel owns it until its next reply or its end. */
typedef struct client_reply {
    json_t *result; /* An object. */
    span bytes;     /* Not aligned. */
} client_reply;

/* One request on the client's own channel, which connects again if the daemon has been away. It takes over
 * `arguments`, where NULL means that memory ran out. `reply` may be NULL. */
copse_status client_call(copse_client *client, const char *operation, json_t *arguments, span bytes,
                         client_reply *reply);

/* The same, but a private daemon that has ended is not started for it. */
copse_status client_call_in_session(copse_client *client, const char *operation, json_t *arguments, span bytes,
                                    client_reply *reply);
/* Starts a private daemon again if it has ended. COPSE_ERR_NO_DAEMON if it is not ready by the deadline. */
copse_status client_revive_daemon(copse_client *client, int64_t deadline);

/* ---- A channel is one connection to one run of the daemon, with one request under way at a time. Once that daemon is
 * gone, every call gives COPSE_ERR_NO_DAEMON at once. The daemon likewise learns at once when a channel closes.
 * Failures are recorded in the client. ---- */

typedef struct channel channel;

/* Waits only to turn a host name into an address: a missing daemon shows in the first reply. */
copse_status channel_open(copse_client *client, int64_t deadline, channel **opened);
/* Accepts NULL. */
void channel_close(channel *line);
/* Never waits. It takes `arguments` as client_call does, and copies `bytes`. An earlier request's reply is dropped. */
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
