/* The HTTP server of `copse view`. It serves the web page and its queries to browsers on this machine only. */
#ifndef CLI_VIEW_SERVER_H
#define CLI_VIEW_SERVER_H

#include "core/base/error.h"
#include "libclient/copse.h"

#include <microhttpd.h>

/* Listens on 127.0.0.1, at any free port if `*port` is 0, and sets `*port`. Until MHD_stop_daemon, the client belongs
 * to the server's thread. */
struct MHD_Daemon *view_start(copse_client *client, uint16_t *port, error *err);

#endif
