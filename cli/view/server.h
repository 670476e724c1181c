/* The HTTP server of `copse view`. It serves the web page and its queries to browsers on this machine only. */
#ifndef CLI_VIEW_SERVER_H
#define CLI_VIEW_SERVER_H

#include "cli/view/admission.h"
#include "cli/view/connections.h"
#include "libclient/copse.h"

#include <microhttpd.h>

typedef struct view_server {
    copse_client *client;
    view_admission admission;
    view_connections connections;
} view_server;

/* Listens on 127.0.0.1, at any free port if `*port` is 0, and sets `*port`. Until MHD_stop_daemon, `server` and its
 * client belong to the server's thread. */
struct MHD_Daemon *view_start(view_server *server, uint16_t *port, error *err);

#endif
