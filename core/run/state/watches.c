#include "core/run/state/watches.h"

#include <stdlib.h>

static bool exists(chunk_watches **watches)
{
    if (!*watches)
        *watches = calloc(1, sizeof **watches);
    return *watches;
}

bool watches_add_distance(chunk_watches **watches, const distance_watch *watch)
{
    return exists(watches) && ARRAY_PUSH((*watches)->distances, *watch);
}

bool watches_add_signal(chunk_watches **watches, uint32_t row, resource_signal signal)
{
    if (!exists(watches))
        return false;
    chunk_watches *own = *watches;
    own->awaited[row] = bits_has(own->waiting, row) && own->awaited[row] != signal ? ANY_SIGNAL : signal;
    bits_add(own->waiting, row);
    return true;
}

void watches_scan_distances(chunk_watches *watches, const vector_column *positions, uint64_t *woken)
{
    distance_watch *entries = watches->distances.items;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < watches->distances.count; i++) {
        if (i < watches->scanned && bits_has(watches->outdated, entries[i].row))
            continue;
        if (distance_watch_holds(&entries[i], positions) != entries[i].expected)
            bits_add(woken, entries[i].row);
        else
            entries[kept++] = entries[i];
    }
    watches->scanned = watches->distances.count = kept;
    memset(watches->outdated, 0, sizeof watches->outdated);
}

void watches_destroy(chunk_watches *watches)
{
    if (watches)
        ARRAY_FREE(watches->distances);
    free(watches);
}
