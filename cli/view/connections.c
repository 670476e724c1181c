#include "cli/view/connections.h"

#include <stddef.h>
#include <sys/socket.h>

/* Connections of users who are not admitted go first, and then the one that was used longest ago. */
static bool goes_before(const view_connection *one, const view_connection *other)
{
    return one->admitted != other->admitted ? other->admitted : one->last_use < other->last_use;
}

view_connection *view_connection_add(view_connections *table, int socket, bool admitted)
{
    view_connection *vacant = NULL, *first_to_go = NULL;
    int open = 0;
    for (view_connection *each = table->items; each < table->items + VIEW_MOST_CONNECTIONS; each++) {
        if (each->state == CONNECTION_FREE)
            vacant = each;
        if (each->state == CONNECTION_OPEN && (!open++ || goes_before(each, first_to_go)))
            first_to_go = each;
    }
    if (open >= VIEW_KEPT_CONNECTIONS) {
        /* libmicrohttpd owns the socket, and closes it when it reads the end. */
        shutdown(first_to_go->socket, SHUT_RDWR);
        first_to_go->state = CONNECTION_CLOSING;
    }
    if (vacant)
        *vacant = (view_connection){CONNECTION_OPEN, socket, admitted, ++table->uses};
    return vacant;
}

void view_connection_note_use(view_connections *table, view_connection *used)
{
    used->last_use = ++table->uses;
}
