/* A reply on its way to one session, in pages: the simulation's questions or events, and updates. Zeroed, it is empty.
 */
#ifndef DAEMON_SESSION_PENDING_REPLY_H
#define DAEMON_SESSION_PENDING_REPLY_H

#include "daemon/session/mirror_updates.h"

typedef struct outbox {
    update_writer updates;
    page_kind kind;
    bool open; /* There is another page. */
    size_t items_left, update_bytes_sent;
} outbox;

/* Drops what was left. Write the updates after this. */
void outbox_begin(outbox *out, page_kind kind, size_t items);
/* The size of a page that would hold all the rest. */
size_t outbox_rest(const outbox *out);
/* Writes the next page to aligned memory, of which it reads nothing, and returns its size. `head` gives the world's
 * standing. `capacity` has room for at least one item. */
size_t outbox_write_page(outbox *out, page_head head, char *page, size_t capacity);

#endif
