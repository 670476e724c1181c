#include "nav/query/scratch.h"

nav_scratch *nav_scratch_new(void)
{
    return calloc(1, sizeof(nav_scratch));
}

static void release(nav_scratch *scratch)
{
    free(scratch->nodes);
    free(scratch->items);
    free(scratch->corners);
    ARRAY_FREE(scratch->points);
    ARRAY_FREE(scratch->takes_link);
    *scratch = (nav_scratch){0};
}

void nav_scratch_free(nav_scratch *scratch)
{
    if (scratch)
        release(scratch);
    free(scratch);
}

bool scratch_begin(nav_scratch *scratch, const nav_mesh *mesh)
{
    size_t count = mesh->polygons.count;
    if (count > scratch->capacity) {
        release(scratch);
        scratch->nodes = calloc(count, sizeof *scratch->nodes);
        scratch->items = calloc(count, sizeof *scratch->items);
        scratch->corners = calloc(count + 2, sizeof *scratch->corners);
        if (!scratch->nodes || !scratch->items || !scratch->corners)
            return false;
        scratch->capacity = mesh->polygons.count;
    }
    if (++scratch->search == 0) {
        memset(scratch->nodes, 0, scratch->capacity * sizeof *scratch->nodes);
        scratch->search = 1;
    }
    return true;
}
