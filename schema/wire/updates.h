/* Updates: what keeps a client's mirror of a world right. Each is a byte for its kind, then its fields. Numbers are
 * varints, texts are spans, and an actor is its slot and its generation. */
#ifndef SCHEMA_WIRE_UPDATES_H
#define SCHEMA_WIRE_UPDATES_H

#include "core/base/key_conversion.h"
#include "core/base/names.h"
#include "core/base/terms.h"

typedef enum update_kind {
    /* Catalog entries come in order and ahead of what refers to them. One that is known already is skipped. */
    UPDATE_NAME = 1, /* number, text */
    UPDATE_NODE,     /* number, name, type, parent, params */
    UPDATE_LAYOUT,   /* number, tree, key count; for each key: name, initial value, value count, values */

    UPDATE_BOARD,    /* actor, layout or 0; the keys follow */
    UPDATE_KEY,      /* actor, name, value */
    UPDATE_ACTOR,    /* actor, id, the user's word, name */
    UPDATE_VACANT,   /* actor: the last that the slot held */
    UPDATE_PLACE,    /* actor, position, forward */
    UPDATE_PATH,     /* count, points; paths are numbered as they come */
    UPDATE_REFUSALS, /* count, the first one's cause */
    UPDATE_LINK,     /* waypoint, area; of the path before it. Only for a driver that attached with `links` */
    UPDATE_POSES,    /* count, as many of actor_pose. Only for such a driver too */
    UPDATE_ENTRIES   /* the last entry that the fleet has, the last of these, entries. Only with `may_fail_over` */
} update_kind;

/* How many entries of each catalog table a client has. */
typedef struct catalog_cursor {
    uint32_t names, nodes, layouts;
} catalog_cursor;

/* Opens an update that is about an actor. */
void update_put_head(buffer *out, update_kind kind, actor_ref actor);
void update_put_value(buffer *out, const key_value *value);

/* A number out of range fails the reader. */
uint32_t update_read_number(reader *in);
actor_ref update_read_actor(reader *in);
key_value update_read_value(reader *in);

/* Shows whether a resuming client and its world mean the same by the first `count` names. It fits a JSON integer. */
int64_t names_digest(const name_table *names, uint32_t count);

#endif
