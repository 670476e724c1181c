#include "nav/scratch.h"

nav_scratch *nav_scratch_new(void)
{
    return calloc(1, sizeof(nav_scratch));
}

static void release(nav_scratch *scratch)
{
    free(scratch->nodes);
    free(scratch->items);
    free(scratch->points);
    free(scratch->places);
    free(scratch->takes_link);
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
        scratch->points = calloc(count + 2, sizeof *scratch->points);
        scratch->places = calloc(count + 2, sizeof *scratch->places);
        scratch->takes_link = calloc(count + 2, sizeof *scratch->takes_link);
        if (!scratch->nodes || !scratch->items || !scratch->points || !scratch->places || !scratch->takes_link)
            return false;
        scratch->capacity = mesh->polygons.count;
    }
    if (++scratch->search == 0) {
        memset(scratch->nodes, 0, scratch->capacity * sizeof *scratch->nodes);
        scratch->search = 1;
    }
    return true;
}
