/* The inside of a client, for the files of this folder. */
#ifndef LIBCLIENT_CLIENT_STATE_H
#define LIBCLIENT_CLIENT_STATE_H

#include "core/base/array.h"
#include "core/base/buffer.h"
#include "core/base/limits.h"
#include "libclient/copse.h"
#include "libclient/host_lookup.h"
#include "libclient/private_daemon.h"
#include "schema/wire/keys.h"

#define CLIENT_NOT_AIMED "this client failed to connect; make a new one"

typedef struct destination {
    char *endpoint; /* A folder, or tcp://... */
    tcp_endpoint tcp;
    host_lookup *lookup;  /* One that has outlasted a call, or NULL. */
    struct channel *line; /* The client's own channel to it, or NULL. */
} destination;

struct copse_client {
    error failure;
    char *long_text; /* Stands in for the failure's text where that is too short, as for a document's errors. */
    uint32_t timeout_ms;
    pid_t process;
    char name[LIMIT_NAME_BYTES + 1];

    ARRAY(destination) destinations; /* One, unless it was given several hosts. */
    destination *to;                 /* The one that it speaks to now. */
    char *address;                   /* ZeroMQ's, for a folder. */
    key_file keys;                   /* Used if it has the daemon's key. */
    uint64_t most_request_bytes;

    void *context;
    bool aimed; /* copse_connect got far enough for requests to be tried. */
    uint64_t channels_opened;
    buffer reply_text;
    struct client_part *parts;
    private_daemon *daemon;
};

#endif
