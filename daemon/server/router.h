/* Routing requests, and the operations that concern the daemon as a whole. */
#ifndef DAEMON_SERVER_ROUTER_H
#define DAEMON_SERVER_ROUTER_H

#include "daemon/server/request_thread.h"
#include "daemon/store/store.h"
#include "daemon/world/world_set.h"

/* Each table has a thread, so that no kind of request waits for another. */
typedef enum operation_group { GROUP_STATUS, GROUP_LOOKUP, GROUP_CHANGE, GROUP_BACKUP, GROUP_COUNT } operation_group;
extern const operation status_operations[], lookup_operations[], change_operations[], backup_operations[];

/* The context of those operations. */
typedef struct admin {
    const struct settings *settings;
    struct store *store;
    world_set *worlds;
    const char *tcp_address;
    int64_t started;
    _Atomic uint64_t requests;
    request_thread threads[GROUP_COUNT];

    pthread_mutex_t backup_lock;
    uint64_t backup_connection; /* That which is fetching a backup, or 0. */
    int backup_file;
} admin;

/* All that it is given must outlast it. */
admin *admin_start(const struct settings *settings, struct store *store, world_set *worlds, const char *tcp_address,
                   error *err);
/* Answers what it holds. Accepts NULL. */
void admin_stop(admin *desk);

/* A server_handler. */
void admin_route(void *context, struct request *request);
void admin_connection_closed(void *context, uint64_t connection);

/* Drops the backup that this connection was fetching, if any. */
void backup_abandon(admin *desk, uint64_t connection);

#endif
