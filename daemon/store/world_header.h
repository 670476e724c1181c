/* What is stored of a world beside its pages and cooldowns: its settings, its revision and its clock. */
#ifndef DAEMON_STORE_WORLD_HEADER_H
#define DAEMON_STORE_WORLD_HEADER_H

#include "core/base/buffer.h"
#include "core/base/terms.h"

/* Stored: only append. */
typedef enum persist_mode { PERSIST_ALL, PERSIST_COOLDOWNS, PERSIST_NONE } persist_mode;
typedef enum offline_mode { OFFLINE_FREEZE, OFFLINE_ELAPSE } offline_mode;

extern const char *const persist_mode_names[], *const offline_mode_names[];

typedef struct world_header {
    up_axis up;
    length_unit unit;
    persist_mode persist;
    offline_mode offline;
    uint64_t revision; /* That of the pages. */
    uint64_t pin;      /* The revision to run on. 0: the latest. */
    uint64_t tick;
    int64_t now;
    int64_t driver_left_at; /* Real time, in microseconds. */
    uint32_t actors, agents;
    bool has_driver; /* For a checkpoint, and not stored: PERSIST_COOLDOWNS then keeps every page. */
    span meta;       /* What the world keeps beside its simulation, in a versioned format of its own. */

    /* The store fills these in. */
    int64_t saved_at; /* Real time. */
    uint64_t page_bytes;
} world_header;

typedef void world_visitor(void *context, const char *name, const world_header *header);

/* All that a checksum covers and an export carries: neither the pin nor what the store fills in. */
void header_encode(const world_header *header, buffer *out);
bool header_decode(reader *in, world_header *header);

#endif
