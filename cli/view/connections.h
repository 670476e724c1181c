/* The open connections of the view's server. When there are too many, one is closed to make room for each new one, so
 * that idle connections can never keep a browser or a scraper out. */
#ifndef CLI_VIEW_CONNECTIONS_H
#define CLI_VIEW_CONNECTIONS_H

#include <stdbool.h>
#include <stdint.h>

/* The second number includes those that are being closed. */
enum { VIEW_KEPT_CONNECTIONS = 192, VIEW_MOST_CONNECTIONS = 256 };

typedef struct view_connection {
    enum { CONNECTION_FREE, CONNECTION_OPEN, CONNECTION_CLOSING } state;
    int socket;
    bool admitted;
    uint64_t last_use; /* By the table's `uses`. */
} view_connection;

/* It starts zeroed. */
typedef struct view_connections {
    view_connection items[VIEW_MOST_CONNECTIONS];
    uint64_t uses;
} view_connections;

/* Returns NULL if the table is full. Set the entry's state to CONNECTION_FREE before its socket is closed. */
view_connection *view_connection_add(view_connections *table, int socket, bool admitted);
void view_connection_note_use(view_connections *table, view_connection *used);

#endif
