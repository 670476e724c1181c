#include "nav/load/zone_finder.h"

#include "nav/mesh/union_find.h"

static bool steps_back(const nav_mesh *mesh, uint32_t from, const mesh_step *step)
{
    for (const mesh_step *back = mesh_steps(mesh, step->to); back < mesh_steps(mesh, step->to + 1); back++)
        if (back->to == from)
            return true;
    return false;
}

static bool number_zones(nav_mesh *mesh, uint32_t *sets)
{
    mesh_polygon *polygons = mesh->polygons.items;
    for (uint32_t i = 0; i < mesh->polygons.count; i++)
        sets[i] = i;
    for (uint32_t i = 0; i < mesh->polygons.count; i++)
        for (const mesh_step *step = mesh_steps(mesh, i); step < mesh_steps(mesh, i + 1); step++)
            if (step->to > i && step->area == polygons[i].area && steps_back(mesh, i, step))
                sets_join(sets, i, step->to);
    for (uint32_t i = 0; i < mesh->polygons.count; i++) {
        uint32_t first = sets_find(sets, i);
        polygons[i].zone = first == i ? mesh->zones.count : polygons[first].zone;
        if (first == i && !ARRAY_PUSH(mesh->zones, (mesh_zone){.area = polygons[i].area}))
            return false;
    }
    return true;
}

static int compare_steps(const void *first, const void *second)
{
    const zone_step *a = first, *b = second;
    if (a->from != b->from)
        return a->from < b->from ? -1 : 1;
    return (a->to > b->to) - (a->to < b->to);
}

static bool gather_steps(nav_mesh *mesh)
{
    const mesh_polygon *polygons = mesh->polygons.items;
    for (uint32_t i = 0; i < mesh->polygons.count; i++) {
        for (const mesh_step *step = mesh_steps(mesh, i); step < mesh_steps(mesh, i + 1); step++) {
            zone_step between = {.from = polygons[i].zone, .to = polygons[step->to].zone};
            if (between.from != between.to && !ARRAY_PUSH(mesh->zone_steps, between))
                return false;
        }
    }
    return true;
}

/* Sorts the steps, drops repeats, and returns how many are one-way. */
static uint32_t settle_steps(nav_mesh *mesh)
{
    zone_step *steps = mesh->zone_steps.items;
    uint32_t count = 0, one_way = 0;
    if (!steps)
        return 0;
    qsort(steps, mesh->zone_steps.count, sizeof *steps, compare_steps);
    for (uint32_t i = 0; i < mesh->zone_steps.count; i++)
        if (!count || compare_steps(&steps[count - 1], &steps[i]))
            steps[count++] = steps[i];
    mesh->zone_steps.count = count;
    for (uint32_t i = 0; i < count; i++) {
        zone_step back = {.from = steps[i].to, .to = steps[i].from};
        steps[i].one_way = !bsearch(&back, steps, count, sizeof *steps, compare_steps);
        one_way += steps[i].one_way;
    }
    return one_way;
}

typedef struct island_size {
    double area;
    uint32_t first_zone;
    bool has_ground;
} island_size;

static int larger_first(const void *first, const void *second)
{
    const island_size *a = first, *b = second;
    if (a->has_ground != b->has_ground)
        return a->has_ground ? -1 : 1;
    if (a->area != b->area)
        return a->area > b->area ? -1 : 1;
    return (a->first_zone > b->first_zone) - (a->first_zone < b->first_zone);
}

static bool number_islands(nav_mesh *mesh, uint32_t *sets)
{
    uint32_t count = mesh->zones.count;
    island_size *sizes = calloc((size_t)count + 1, sizeof *sizes);
    if (!sizes)
        return false;
    for (uint32_t zone = 0; zone < count; zone++)
        sizes[zone].first_zone = sets[zone] = zone;
    ARRAY_EACH (step, mesh->zone_steps)
        if (!step->one_way)
            sets_join(sets, step->from, step->to);
    for (uint32_t i = 0; i < mesh->info.polygons; i++) {
        island_size *size = &sizes[sets_find(sets, mesh->polygons.items[i].zone)];
        size->area += mesh->area_up_to[i] - (i ? mesh->area_up_to[i - 1] : 0);
        size->has_ground = true;
    }
    qsort(sizes, count, sizeof *sizes, larger_first);
    for (uint32_t i = 0; i < count && sizes[i].has_ground; i++)
        mesh->zones.items[sizes[i].first_zone].island = mesh->info.islands++;
    for (uint32_t zone = 0; zone < count; zone++)
        mesh->zones.items[zone].island = mesh->zones.items[sets_find(sets, zone)].island;
    free(sizes);
    return true;
}

bool mesh_find_zones(nav_mesh *mesh, error *err)
{
    uint32_t *sets = calloc(mesh->polygons.count, sizeof *sets);
    bool room = sets && number_zones(mesh, sets) && gather_steps(mesh);
    uint32_t one_way = room ? settle_steps(mesh) : 0;
    room = room && number_islands(mesh, sets);
    free(sets);
    if (!room)
        return FAIL_MEMORY(err);
    return one_way <= NAV_MOST_LINKS ||
           FAIL(err, ERROR_LIMIT, "%u one-way links are over the limit of %d", one_way, NAV_MOST_LINKS);
}
