/* A driver that knows several hosts keeps the entries of its world's journal that the fleet's database does not have
 * yet, and brings them to the next host. They mean nothing to the library. Zeroed, there are none. */
#ifndef LIBCLIENT_MIRROR_KEPT_ENTRIES_H
#define LIBCLIENT_MIRROR_KEPT_ENTRIES_H

#include "core/base/array.h"
#include "core/base/buffer.h"

/* The entries of one update. */
typedef struct kept_run {
    uint64_t last_entry;
    size_t size;
} kept_run;

typedef struct kept_entries {
    buffer bytes;
    ARRAY(kept_run) runs;
} kept_entries;

/* Reads the fields of UPDATE_ENTRIES. False when memory runs out. */
bool kept_entries_read(kept_entries *kept, reader *in);
void kept_entries_free(kept_entries *kept);

#endif
