/* An id index is a hash table that finds a slot by its 64-bit id. Unlike a map it stores only the slots, which takes a
 * third of the memory, and reads the ids from its owner's array. A zeroed index is empty. */
#ifndef CORE_BASE_ID_INDEX_H
#define CORE_BASE_ID_INDEX_H

#include "core/base/map.h"

typedef struct id_index {
    uint32_t *slots; /* MAP_MISSING marks a free place. */
    uint32_t count, capacity;
} id_index;

/* An array of structs that start with the id. */
typedef struct id_column {
    const void *items;
    size_t stride;
} id_column;

#define ID_COLUMN(items) ((id_column){items, sizeof *(items)})

/* MAP_MISSING if there is none. */
uint32_t id_index_find(const id_index *index, id_column ids, uint64_t id);
/* Makes room for one more, so that id_index_put cannot fail. */
bool id_index_reserve(id_index *index, id_column ids);
/* The slot's id must be in the column, and stay there until the slot is removed. Any other slot with that id is
 * replaced. */
void id_index_put(id_index *index, id_column ids, uint32_t slot);
/* Does nothing if the slot has been replaced. */
void id_index_remove(id_index *index, id_column ids, uint32_t slot);
void id_index_free(id_index *index);

#endif
