/* The ZeroMQ sockets. One thread receives requests, hands them on, and sends the replies that other threads give. */
#ifndef DAEMON_SERVER_SERVER_H
#define DAEMON_SERVER_SERVER_H

#include "daemon/base/request.h"
#include "daemon/base/settings.h"

struct server;

/* Neither may wait. */
typedef struct server_handler {
    void *context;
    void (*route)(void *context, struct request *request);
    void (*connection_closed)(void *context, uint64_t connection);
} server_handler;

/* Binds the sockets. Call it with the folder's lock held. */
struct server *server_open(const struct settings *settings, error *err);
/* With the port that was really bound; NULL without `listen`. */
const char *server_tcp_address(const struct server *server);
/* Serves until the descriptor is readable. */
void server_run(struct server *server, server_handler handler, int stop_descriptor);
/* Every request must have been answered. It sends what is left. Accepts NULL. */
void server_close(struct server *server);

#endif
