/* The daemon's settings: defaults, then the file, then the command line. They do not change while it runs. */
#ifndef DAEMON_BASE_SETTINGS_H
#define DAEMON_BASE_SETTINGS_H

#include "core/base/arena.h"
#include "core/base/report.h"
#include "daemon/base/log.h"
#include "schema/wire/keys.h"

#include <sys/types.h>

typedef struct allowed_client {
    const char *name; /* For the log. */
    uint8_t public_key[KEY_BYTES];
    bool read_only;
} allowed_client;

struct settings {
    const char *state;   /* The folder. */
    uint32_t workers;    /* At least 1. */
    bool scalar;         /* COPSE_SIMD=scalar */
    bool temporary;      /* The folder goes with the daemon, so nothing need survive a power cut. */
    bool state_was_used; /* An earlier daemon has had a database in the folder. */
    int64_t checkpoint_micros;
    uint64_t history_bytes; /* For the kept past of all worlds together. */
    uint32_t path_budget;   /* 0: the engine's default. */

    uint32_t most_actors, most_worlds, most_sessions;
    uint64_t most_shared_bytes, most_request_bytes;
    uint32_t most_log_entries, kept_revisions;

    log_level log_level;
    log_format log_format;

    bool has_group; /* Its members may connect locally, beside the daemon's user. */
    gid_t group;
    const char *listen;   /* tcp://HOST:PORT, or NULL. */
    const char *key_file; /* NULL: `listen` is not encrypted. */
    allowed_client *clients;
    uint32_t client_count;
    int64_t heartbeat_micros; /* A TCP connection that is silent for this long is closed. */

    const char *fleet;     /* The URI of its database, or NULL. It may hold a password: never show it. */
    const char *host_name; /* NULL: the machine's. */
    int64_t lease_micros;

    arena storage;
};

enum { MOST_WORKERS = 256 };

struct settings settings_default(void);
/* Reads a settings document over what `settings` holds. */
bool settings_read(struct settings *settings, const char *file, span text, report *found);
/* Fills in the folder and the workers where they are still open, and refuses an unsafe `listen`. */
bool settings_settle(struct settings *settings, error *err);
void settings_free(struct settings *settings);

#endif
