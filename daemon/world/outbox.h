/* A reply on its way to one session, in pages: the simulation's questions or events, and updates. Zeroed, it is empty.
 */
#ifndef DAEMON_WORLD_OUTBOX_H
#define DAEMON_WORLD_OUTBOX_H

#include "daemon/world/apply.h"
#include "schema/wire/updates.h"

/* Writes updates for a client that has the catalog up to `known`. */
typedef struct update_writer {
    sim *world;
    catalog_cursor known;
    buffer bytes;
} update_writer;

void updates_of_catalog(update_writer *out);
/* Takes the changes for the driver's copy of the blackboards. */
void updates_of_keys(update_writer *out);
void updates_of_paths(update_writer *out);
/* Tells the truth about an actor and its blackboard. */
void updates_of_correction(update_writer *out, actor_ref actor);
/* Every slot, actor and blackboard. */
void updates_of_everything(update_writer *out);
void updates_of_places(update_writer *out);
/* Takes them, if there are any. */
void updates_of_refusals(update_writer *out, refusals *refused);
/* Takes the changes to the blackboards, for nobody. */
void updates_discard(sim *world);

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
