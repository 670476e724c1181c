/* The requests that the web page may make of the daemon. None of them changes anything. */
#ifndef CLI_VIEW_QUERIES_H
#define CLI_VIEW_QUERIES_H

#include "cli/view/answer.h"
#include "libclient/copse.h"

#include <microhttpd.h>

/* Returns false, and leaves the answer alone, if the path names no query. */
bool view_answer_query(const char *path, struct MHD_Connection *connection, copse_client *client, view_answer *answer);

#endif
