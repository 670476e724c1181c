#include "nav/mesh/connectivity.h"

#include "nav/mesh/mesh.h"
#include "nav/mesh/union_find.h"

typedef struct hop {
    uint32_t to, next; /* A group; the next hop from the same row, or NAV_NONE. */
} hop;

typedef struct hop_list {
    hop *hops;
    uint32_t *first; /* Per row. */
    uint32_t *stack;
    uint32_t count, rows, columns;
} hop_list;

static bool step_allowed(const reach *known, const nav_mesh *mesh, const zone_step *step)
{
    return reach_allows(known, mesh->zones.items[step->from].area) &&
           reach_allows(known, mesh->zones.items[step->to].area);
}

static void find_groups(reach *known, const nav_mesh *mesh)
{
    for (uint32_t zone = 0; zone < mesh->zones.count; zone++) {
        known->group_of_zone[zone] = zone;
        known->groups[zone] = (reach_group){NAV_NONE, NAV_NONE, 0};
    }
    for (uint32_t i = 0; i < mesh->zone_steps.count; i++) {
        const zone_step *step = &mesh->zone_steps.items[i];
        if (!step->one_way && step_allowed(known, mesh, step))
            sets_join(known->group_of_zone, step->from, step->to);
    }
    for (uint32_t zone = 0; zone < mesh->zones.count; zone++) {
        known->group_of_zone[zone] = sets_find(known->group_of_zone, zone);
        known->groups[known->group_of_zone[zone]].zones |= zone_bit(zone);
    }
}

static void find_hops(reach *known, const nav_mesh *mesh, hop_list *list)
{
    for (uint32_t i = 0; i < mesh->zone_steps.count; i++) {
        const zone_step *step = &mesh->zone_steps.items[i];
        uint32_t from = known->group_of_zone[step->from], to = known->group_of_zone[step->to];
        if (from == to || !step_allowed(known, mesh, step))
            continue;
        if (known->groups[from].row == NAV_NONE) {
            list->first[list->rows] = NAV_NONE;
            known->groups[from].row = list->rows++;
        }
        if (known->groups[to].column == NAV_NONE)
            known->groups[to].column = list->columns++;
        uint32_t *first = &list->first[known->groups[from].row];
        list->hops[list->count] = (hop){to, *first};
        *first = list->count++;
    }
}

/* Rows are filled in order of their groups, so an earlier group's row is complete and is taken whole. */
static void fill_row(reach *known, hop_list *list, uint32_t origin)
{
    reach_group *source = &known->groups[origin];
    uint64_t *row = known->matrix + source->row * known->row_words;
    uint32_t depth = 0;
    for (list->stack[depth++] = source->row; depth;) {
        for (uint32_t i = list->first[list->stack[--depth]]; i != NAV_NONE; i = list->hops[i].next) {
            const reach_group *next = &known->groups[list->hops[i].to];
            uint64_t bit = UINT64_C(1) << next->column % 64;
            if (row[next->column / 64] & bit)
                continue;
            row[next->column / 64] |= bit;
            source->zones |= next->zones;
            if (next->row != NAV_NONE && next > source)
                list->stack[depth++] = next->row;
            else if (next->row != NAV_NONE)
                for (size_t word = 0; word < known->row_words; word++)
                    row[word] |= known->matrix[next->row * known->row_words + word];
        }
    }
}

static bool fill_matrix(reach *known, const nav_mesh *mesh, hop_list *list)
{
    find_hops(known, mesh, list);
    known->row_words = (list->columns + 63) / 64;
    known->matrix = calloc(list->rows * known->row_words + 1, sizeof *known->matrix);
    for (uint32_t group = 0; known->matrix && group < mesh->zones.count; group++)
        if (known->groups[group].row != NAV_NONE)
            fill_row(known, list, group);
    return known->matrix;
}

bool reach_build(reach *known, const nav_mesh *mesh, uint64_t allowed)
{
    size_t most = (size_t)mesh->zone_steps.count + 1;
    hop_list list = {.hops = calloc(most, sizeof(hop)),
                     .first = calloc(most, sizeof(uint32_t)),
                     .stack = calloc(most, sizeof(uint32_t))};
    *known = (reach){.allowed = allowed,
                     .group_of_zone = calloc(mesh->zones.count, sizeof(uint32_t)),
                     .groups = calloc(mesh->zones.count, sizeof(reach_group))};
    bool built = list.hops && list.first && list.stack && known->group_of_zone && known->groups;
    if (built) {
        find_groups(known, mesh);
        built = fill_matrix(known, mesh, &list);
    }
    free(list.hops);
    free(list.first);
    free(list.stack);
    return built;
}

void reach_free(reach *known)
{
    free(known->group_of_zone);
    free(known->groups);
    free(known->matrix);
}
