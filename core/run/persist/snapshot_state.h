/* The inside of a snapshot, which snapshot.c fills and snapshot_pages.c reads. */
#ifndef CORE_RUN_PERSIST_SNAPSHOT_STATE_H
#define CORE_RUN_PERSIST_SNAPSHOT_STATE_H

#include "core/run/catalog_codec.h"
#include "core/run/persist/codec.h"
#include "core/run/persist/page_keys.h"
#include "core/run/snapshot.h"
#include "core/run/state/sim_state.h"

enum {
    VECTOR_KINDS = 2, /* Positions and forwards. */
    VECTOR_PAGE_BYTES = ACTORS_PER_PAGE * sizeof(vec3)
};

/* For agents, `bytes` holds the members and states as they lie in memory. Vectors are in the snapshot's `vectors`.
 * For the rest, `bytes` is the stored form. */
typedef struct page_copy {
    int64_t key;
    bool changed;
    bool is_ahead;                                  /* Its chunk has been copied since the last take. */
    struct chunk *source;                           /* Only during a take. */
    uint32_t count, uniform_program, uniform_bytes; /* As in the chunk. With a sole program, no members are copied. */
    uint32_t vector_count;
    uint64_t present[CHUNK_WORDS];
    buffer bytes, text_pool;
    buffer owners; /* Of cooldowns: ids and names, which change less often than states. */
} page_copy;

typedef ARRAY(page_copy) page_array;

struct sim_snapshot {
    sim *world;
    page_array pages, previous;
    ARRAY(const struct program *) programs; /* By number. Each counts this snapshot as a user. */
    uint32_t previous_cursor;
    uint32_t copied_ahead; /* Chunks since the last take. */
    /* Has a place for each page of vectors, with the two parts of its column. They are copied whole at each take, so
     * they need not be kept, and one large block can be returned to the system. */
    buffer vectors;
    uint32_t prepared_ahead; /* Pages of actors whose places have been touched since the last take. */
    catalog_size catalog;    /* At the last take. */
    up_axis up;
    bool everything, failed;
};

static inline uint32_t first_slot_of(int64_t key)
{
    return (uint32_t)page_number_of(key) * ACTORS_PER_PAGE;
}

static inline void put_actors_head(buffer *out, int64_t key, uint32_t count)
{
    buffer_put_varint(out, CODEC_VERSION);
    buffer_put_varint(out, first_slot_of(key));
    buffer_put_varint(out, count);
}

static inline char *vectors_of(const sim_snapshot *snapshot, int64_t key)
{
    size_t place = page_number_of(key) * VECTOR_KINDS + (page_kind_of(key) == PAGE_FORWARDS);
    return snapshot->vectors.bytes + place * VECTOR_PAGE_BYTES;
}

static inline void put_owner(buffer *out, uint64_t id, const char *name)
{
    buffer_put_varint(out, id);
    buffer_put(out, name, strlen(name) + 1);
}

static inline sim_cooldown take_owner(reader *in)
{
    sim_cooldown owner = {.actor_id = reader_varint(in)};
    owner.actor_name = reader_take(in, strlen(in->rest.bytes) + 1).bytes;
    return owner;
}

#endif
