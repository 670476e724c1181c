/* The web page of `copse view`: files inside the program, and the daemon's answers to requests that only read. */
#ifndef CLI_VIEW_VIEW_H
#define CLI_VIEW_VIEW_H

#include "core/base/buffer.h"
#include "libclient/copse.h"

#include <microhttpd.h>

/* Listens on 127.0.0.1, at any free port if `*port` is 0, and sets `*port`. Until MHD_stop_daemon, the client belongs
 * to the server's thread. */
struct MHD_Daemon *view_start(copse_client *client, uint16_t *port, error *err);

typedef struct view_answer {
    unsigned status;
    const char *media_type;
    buffer body;
} view_answer;

/* Each returns false, and leaves the answer alone, if the path is not one of its own. */
bool view_answer_asset(const char *path, view_answer *answer);
bool view_answer_query(const char *path, struct MHD_Connection *connection, copse_client *client, view_answer *answer);

#endif
