#include "nav/mesh/connectivity.h"

#include "nav/mesh/union_find.h"

#include <stdlib.h>

typedef struct hop {
    uint32_t to, next; /* A group; the next hop from the same row, or NAV_NONE. */
} hop;

typedef struct hop_list {
    hop *hops;
    uint32_t *first; /* Per row. */
    uint32_t *stack;
    uint32_t count, rows, columns;
} hop_list;

static bool step_allowed(const mesh_connectivity *connectivity, zone_graph graph, const zone_step *step)
{
    return connectivity_allows(connectivity, graph.zones[step->from].area) &&
           connectivity_allows(connectivity, graph.zones[step->to].area);
}

static void find_groups(mesh_connectivity *connectivity, zone_graph graph)
{
    for (uint32_t zone = 0; zone < graph.zone_count; zone++) {
        connectivity->group_of_zone[zone] = zone;
        connectivity->groups[zone] = (zone_group){NAV_NONE, NAV_NONE, 0};
    }
    for (uint32_t i = 0; i < graph.step_count; i++) {
        const zone_step *step = &graph.steps[i];
        if (!step->one_way && step_allowed(connectivity, graph, step))
            sets_join(connectivity->group_of_zone, step->from, step->to);
    }
    for (uint32_t zone = 0; zone < graph.zone_count; zone++) {
        connectivity->group_of_zone[zone] = sets_find(connectivity->group_of_zone, zone);
        connectivity->groups[connectivity->group_of_zone[zone]].zones |= zone_bit(zone);
    }
}

static void find_hops(mesh_connectivity *connectivity, zone_graph graph, hop_list *list)
{
    for (uint32_t i = 0; i < graph.step_count; i++) {
        const zone_step *step = &graph.steps[i];
        uint32_t from = connectivity->group_of_zone[step->from], to = connectivity->group_of_zone[step->to];
        if (from == to || !step_allowed(connectivity, graph, step))
            continue;
        if (connectivity->groups[from].row == NAV_NONE) {
            list->first[list->rows] = NAV_NONE;
            connectivity->groups[from].row = list->rows++;
        }
        if (connectivity->groups[to].column == NAV_NONE)
            connectivity->groups[to].column = list->columns++;
        uint32_t *first = &list->first[connectivity->groups[from].row];
        list->hops[list->count] = (hop){to, *first};
        *first = list->count++;
    }
}

/* Rows are filled in order of their groups, so an earlier group's row is complete and is taken whole. */
static void fill_row(mesh_connectivity *connectivity, hop_list *list, uint32_t origin)
{
    zone_group *start = &connectivity->groups[origin];
    uint64_t *row = connectivity->matrix + start->row * connectivity->row_words;
    uint32_t depth = 0;
    for (list->stack[depth++] = start->row; depth;) {
        for (uint32_t i = list->first[list->stack[--depth]]; i != NAV_NONE; i = list->hops[i].next) {
            const zone_group *next = &connectivity->groups[list->hops[i].to];
            uint64_t bit = UINT64_C(1) << next->column % 64;
            if (row[next->column / 64] & bit)
                continue;
            row[next->column / 64] |= bit;
            start->zones |= next->zones;
            if (next->row != NAV_NONE && next > start)
                list->stack[depth++] = next->row;
            else if (next->row != NAV_NONE)
                for (size_t word = 0; word < connectivity->row_words; word++)
                    row[word] |= connectivity->matrix[next->row * connectivity->row_words + word];
        }
    }
}

static bool fill_matrix(mesh_connectivity *connectivity, zone_graph graph, hop_list *list)
{
    find_hops(connectivity, graph, list);
    connectivity->row_words = (list->columns + 63) / 64;
    connectivity->matrix = calloc(list->rows * connectivity->row_words + 1, sizeof *connectivity->matrix);
    for (uint32_t group = 0; connectivity->matrix && group < graph.zone_count; group++)
        if (connectivity->groups[group].row != NAV_NONE)
            fill_row(connectivity, list, group);
    return connectivity->matrix;
}

bool connectivity_build(mesh_connectivity *connectivity, zone_graph graph, uint64_t allowed)
{
    size_t most = (size_t)graph.step_count + 1;
    hop_list list = {.hops = calloc(most, sizeof(hop)),
                     .first = calloc(most, sizeof(uint32_t)),
                     .stack = calloc(most, sizeof(uint32_t))};
    *connectivity = (mesh_connectivity){.allowed = allowed,
                                        .group_of_zone = calloc(graph.zone_count, sizeof(uint32_t)),
                                        .groups = calloc(graph.zone_count, sizeof(zone_group))};
    bool built = list.hops && list.first && list.stack && connectivity->group_of_zone && connectivity->groups;
    if (built) {
        find_groups(connectivity, graph);
        built = fill_matrix(connectivity, graph, &list);
    }
    free(list.hops);
    free(list.first);
    free(list.stack);
    return built;
}

void connectivity_free(mesh_connectivity *connectivity)
{
    free(connectivity->group_of_zone);
    free(connectivity->groups);
    free(connectivity->matrix);
}
