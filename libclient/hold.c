#include "libclient/hold.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

struct copse_hold {
    atomic_size_t owners; /* The world, and each copse_hold_events that has not been released. */
    copse_event_list events;
    char *pages; /* The second mapping. NULL if the events are in `copy`. */
    size_t page_bytes;
    copse_event copy[];
};

/* NULL if the events are not in shared memory, or the kernel will not map it twice. */
static copse_hold *hold_in_place(copse_event_list events, segment shared)
{
    size_t size = events.count * sizeof(copse_event);
    size_t offset = (uintptr_t)events.items - (uintptr_t)shared.bytes;
    if (!size || offset >= shared.size)
        return NULL;
    copse_hold *hold = calloc(1, sizeof *hold);
    if (!hold)
        return NULL;
    size_t lead = offset % (size_t)sysconf(_SC_PAGESIZE);
    hold->page_bytes = lead + size;
    /* An old size of 0 asks for another mapping of the same pages. */
    hold->pages = mremap(shared.bytes + offset - lead, 0, hold->page_bytes, MREMAP_MAYMOVE);
    if (hold->pages == MAP_FAILED) {
        free(hold);
        return NULL;
    }
    hold->events = (copse_event_list){(const copse_event *)(hold->pages + lead), events.count};
    return hold;
}

static copse_hold *hold_a_copy(copse_event_list events)
{
    size_t size = events.count * sizeof(copse_event);
    copse_hold *hold = malloc(sizeof *hold + size);
    if (!hold)
        return NULL;
    if (size)
        memcpy(hold->copy, events.items, size);
    hold->events = (copse_event_list){hold->copy, events.count};
    hold->pages = NULL;
    return hold;
}

copse_hold *hold_create(copse_event_list events, segment shared)
{
    copse_hold *hold = hold_in_place(events, shared);
    if (!hold)
        hold = hold_a_copy(events);
    if (hold)
        atomic_init(&hold->owners, 1);
    return hold;
}

copse_event_list hold_events(const copse_hold *hold)
{
    return hold->events;
}

void hold_share(copse_hold *hold)
{
    atomic_fetch_add(&hold->owners, 1);
}

void copse_release_events(copse_hold *hold)
{
    if (!hold || atomic_fetch_sub(&hold->owners, 1) > 1)
        return;
    if (hold->pages)
        munmap(hold->pages, hold->page_bytes);
    free(hold);
}

/* The pages are swapped in one step, so another thread may be reading them meanwhile. */
static bool make_private(copse_hold *hold)
{
    size_t size = hold->page_bytes;
    void *copy = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    if (copy == MAP_FAILED)
        return false;
    memcpy(copy, hold->pages, size);
    if (mremap(copy, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, hold->pages) != MAP_FAILED)
        return true;
    munmap(copy, size);
    return false;
}

bool hold_settle(copse_hold **hold)
{
    if (*hold && (*hold)->pages && atomic_load(&(*hold)->owners) > 1 && !make_private(*hold))
        return false;
    copse_release_events(*hold);
    *hold = NULL;
    return true;
}
