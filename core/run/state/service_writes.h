/* The keys that the game writes for immediate services in the rounds of one tick (B81). A parked agent runs again from
 * the start, so they are kept until the next tick, and applied each time that it comes to the call. */
#ifndef CORE_RUN_STATE_SERVICE_WRITES_H
#define CORE_RUN_STATE_SERVICE_WRITES_H

#include "core/base/map.h"
#include "core/run/state/key_storage.h"

/* One call of an immediate service. An agent can enter one composite several times in a tick. */
typedef struct service_call {
    uint32_t slot, node, earlier_calls;
} service_call;

typedef struct service_write {
    service_call call;
    name_id key;
    key_type type;
    raw_value value; /* A text is in `texts`. */
    uint32_t next;   /* Of the same call, or 0. */
} service_write;

/* Zeroed, it holds none. */
typedef struct service_writes {
    ARRAY(service_write) items;
    map first_by_call;
    buffer texts;
    const catalog *by_content; /* Unless NULL, services count as the same if they have the same content there. */
} service_writes;

/* False if memory runs out. */
bool service_writes_add(service_writes *writes, service_call call, name_id key, const key_value *value);
/* In the order in which they were made. NULL after the last. */
const service_write *service_writes_first(const service_writes *writes, service_call call);

static inline const service_write *service_writes_next(const service_writes *writes, const service_write *write)
{
    return write->next ? &writes->items.items[write->next] : NULL;
}

/* For the log of a tick's answers. The bytes are not trusted: reading stops at the first write that is not valid. */
void service_writes_encode(const service_writes *writes, buffer *out);
bool service_writes_decode(service_writes *writes, span bytes);
/* This also empties it. */
void service_writes_free(service_writes *writes);

#endif
