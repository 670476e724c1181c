/* The tables of operations, each defined in a file of this folder, and the context of those that concern the daemon as
 * a whole. */
#ifndef DAEMON_OPS_OPERATIONS_H
#define DAEMON_OPS_OPERATIONS_H

#include "daemon/world/operation.h"

extern const world_operation session_operations[], world_operations[], cooldown_operations[],
    agent_control_operations[];
extern const world_operation census_operations[], group_operations[];
extern const operation fleet_operations[], status_operations[], lookup_operations[], change_operations[],
    backup_operations[];

/* An open connection that has asked for a backup. */
typedef struct backup_copy {
    uint64_t connection;
    int file; /* The copy that it is fetching, or -1. */
} backup_copy;

typedef struct daemon_context {
    const struct settings *settings;
    struct store *store;
    world_set *worlds;
    void (*ask_world)(world_set *worlds, struct request *request); /* Takes it to the world that it names. */
    const char *tcp_address;
    int64_t started;
    _Atomic uint64_t requests;

    pthread_mutex_t backup_lock;
    ARRAY(backup_copy) backups;
} daemon_context;

/* Call it for each request for a backup before that is queued, on the thread that hears of closed connections. */
bool backup_expect(daemon_context *daemon, uint64_t connection, error *err);
/* Drops the backup that this connection was fetching, if any. */
void backup_abandon(daemon_context *daemon, uint64_t connection);

#endif
