#include "nav/query/scratch.h"

nav_scratch *nav_scratch_new(void)
{
    return calloc(1, sizeof(nav_scratch));
}

static void release(nav_scratch *scratch)
{
    free(scratch->reached);
    free(scratch->reached_places);
    free(scratch->items);
    free(scratch->corridor_places);
    free(scratch->corners);
    ARRAY_FREE(scratch->points);
    ARRAY_FREE(scratch->takes_link);
    ARRAY_FREE(scratch->links);
    *scratch = (nav_scratch){0};
}

void nav_scratch_free(nav_scratch *scratch)
{
    if (scratch)
        release(scratch);
    free(scratch);
}

static uint32_t larger(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

bool scratch_begin(nav_scratch *scratch, const nav_mesh *mesh)
{
    /* A straight walk lists its two ends even on a mesh of one polygon. */
    uint32_t polygons = larger(scratch->polygon_capacity, mesh->polygons.count + 1);
    uint32_t nodes = larger(scratch->node_capacity, larger(polygons, 2 * mesh->hierarchy.node_count));
    if (polygons > scratch->polygon_capacity || nodes > scratch->node_capacity) {
        release(scratch);
        /* Clearing these three, of which a search uses only the start, would take longer than a tick's searches. */
        scratch->reached = malloc(nodes * sizeof *scratch->reached);
        scratch->items = malloc(nodes * sizeof *scratch->items);
        scratch->corners = malloc(((size_t)polygons + 1) * sizeof *scratch->corners);
        scratch->reached_places = calloc(nodes, sizeof *scratch->reached_places);
        scratch->corridor_places = calloc(polygons, sizeof *scratch->corridor_places);
        if (!scratch->reached || !scratch->reached_places || !scratch->items || !scratch->corridor_places ||
            !scratch->corners)
            return false;
        scratch->polygon_capacity = polygons;
        scratch->node_capacity = nodes;
    }
    scratch_forget(scratch);
    return true;
}

void scratch_forget(nav_scratch *scratch)
{
    scratch->reached_count = scratch->open_count = 0;
}
