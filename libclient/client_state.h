/* The inside of a client, for the files that implement client.h. */
#ifndef LIBCLIENT_CLIENT_STATE_H
#define LIBCLIENT_CLIENT_STATE_H

#include "core/base/limits.h"
#include "libclient/client.h"
#include "libclient/host_lookup.h"
#include "libclient/private_daemon.h"
#include "schema/wire/keys.h"

struct copse_client {
    error failure;
    char *long_text; /* Stands in for the failure's text where that is too short, as for a document's errors. */
    uint32_t timeout_ms;
    pid_t process;
    char name[LIMIT_NAME_BYTES + 1];

    char *endpoint; /* A folder, or tcp://... */
    char *address;  /* ZeroMQ's, for a folder. */
    tcp_endpoint tcp;
    host_lookup *lookup; /* One that has outlasted a call, or NULL. */
    key_file keys;       /* Used if it has the daemon's key. */
    uint64_t most_request_bytes;

    void *context;
    bool aimed; /* copse_connect got far enough for requests to be tried. */
    uint64_t channels_opened;
    channel *line;
    buffer reply_text;
    client_part *parts;
    private_daemon *daemon;
};

copse_status client_fail_at_length(copse_client *client, copse_status status, const char *text);
/* Whether the channel is known to be of no more use. */
bool channel_is_dead(channel *line);

#endif
