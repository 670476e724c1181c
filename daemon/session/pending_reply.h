/* A reply on its way to one session, in parts: the simulation's questions or events, and updates. Zeroed, it is empty.
 */
#ifndef DAEMON_SESSION_PENDING_REPLY_H
#define DAEMON_SESSION_PENDING_REPLY_H

#include "daemon/world/mirror_updates.h"

typedef struct pending_reply {
    update_writer updates;
    reply_kind kind;
    bool open;                /* There is another part. */
    const tick_event *events; /* Those that are left. */
    size_t items_left, update_bytes_sent;
} pending_reply;

/* Drops what was left. Write the updates after this. A round's questions come from the simulation. */
void reply_begin(pending_reply *reply, reply_kind kind, size_t questions);
/* The same for REPLY_DONE. The events are borrowed until the last part. */
void reply_begin_with_events(pending_reply *reply, span events);
/* The open round is sent again from its start. */
void reply_rewind_round(pending_reply *reply, size_t questions);
/* The size of a part that would hold all the rest. */
size_t reply_rest(const pending_reply *reply);
/* Writes the next part to aligned memory, of which it reads nothing, and returns its size. `head` gives the world's
 * standing. `capacity` has room for at least one item. */
size_t reply_write_part(pending_reply *reply, reply_head head, char *part, size_t capacity);

#endif
