#include "nav/query/hierarchy_search.h"

#include "core/base/invariant.h"
#include "nav/query/open_list.h"

/* The straight line to the goal is shorter than nearly any real way. Taking it as this much longer spares most of the
 * search on open ground, and lengthens paths by far less. */
#define ESTIMATE_WEIGHT 1.2f

enum { ARCS_PER_WORK = 4 };

/* Each node of the hierarchy has two in the scratch, side by side: one for the climb from either end. */
typedef enum search_side { FROM_START, FROM_GOAL } search_side;

static uint32_t search_node_of(uint32_t node, search_side side)
{
    return node * 2 + side;
}

static void reach_node(nav_scratch *scratch, uint32_t node, search_side side, search_node reached)
{
    const path_search *search = &scratch->path;
    const hierarchy_node *place = &search->mesh->hierarchy.nodes[node];
    if (!(search->allowed >> place->area & 1))
        return;
    float estimate = side == FROM_START ? point_distance(place->point, search->goal.point) * ESTIMATE_WEIGHT : 0;
    open_list_offer(scratch, search_node_of(node, side), reached.cost + estimate, reached);
}

static void open_portals(nav_scratch *scratch, mesh_spot end, search_side side)
{
    const path_search *search = &scratch->path;
    const mesh_hierarchy *hierarchy = &search->mesh->hierarchy;
    for (uint32_t i = hierarchy->first_portal[end.polygon]; i < hierarchy->first_portal[end.polygon + 1]; i++) {
        const hierarchy_node *portal = &hierarchy->nodes[hierarchy->portals[i]];
        float cost = point_distance(end.point, portal->point) * search->costs[portal->area];
        reach_node(scratch, hierarchy->portals[i], side,
                   (search_node){.cost = cost, .parent = NAV_NONE, .way = way_across(end.polygon)});
    }
}

static void expand(nav_scratch *scratch, uint32_t node, search_side side)
{
    path_search *search = &scratch->path;
    const hierarchy_node *from = &search->mesh->hierarchy.nodes[node];
    uint32_t parent = search_node_of(node, side);
    float cost = scratch_node(scratch, parent)->cost, cost_per_length = search->costs[from->area];
    search->work++;
    if (side == FROM_GOAL && from->in_core)
        return;
    search->work += (from[1].first_arc - from->first_arc) / ARCS_PER_WORK;
    const hierarchy_arc *arcs = search->mesh->hierarchy.arcs;
    for (const hierarchy_arc *arc = arcs + from->first_arc; arc < arcs + from[1].first_arc; arc++) {
        uint32_t next = search_node_of(arc->to, side);
        float next_cost = cost + arc->length * cost_per_length;
        if (!node_is_reached(scratch, next) ||
            (!node_is_closed(scratch, next) && next_cost < scratch_node(scratch, next)->cost))
            reach_node(scratch, arc->to, side, (search_node){.cost = next_cost, .parent = parent, .way = arc->way});
    }
}

/* ---- Unpacking the result into a corridor ---- */

/* Coming back to a polygon drops the loop since it, so a corridor always fits the scratch. */
static void append_polygon(nav_scratch *scratch, uint32_t polygon)
{
    uint32_t *count = &scratch->path.corridor_count, *place = &scratch->corridor_places[polygon];
    if (*place < *count && scratch->items[*place].polygon == polygon) {
        *count = *place + 1;
        return;
    }
    *place = (*count)++;
    scratch->items[*place].polygon = polygon;
}

static void append_way(nav_scratch *scratch, uint32_t way)
{
    while (way & WAY_IS_SHORTCUT) {
        hierarchy_shortcut halves = scratch->path.mesh->hierarchy.shortcuts.items[way >> WAY_INDEX_SHIFT];
        bool reversed = way & WAY_REVERSED;
        append_way(scratch, reversed ? way_reversed(halves.second) : halves.first);
        way = reversed ? way_reversed(halves.first) : halves.second;
    }
    append_polygon(scratch, way >> WAY_INDEX_SHIFT);
}

static void find_steps(nav_scratch *scratch)
{
    const nav_mesh *mesh = scratch->path.mesh;
    for (search_item *item = scratch->items + 1; item < scratch->items + scratch->path.corridor_count; item++) {
        item->step = mesh->first_step[item[-1].polygon];
        while (mesh->steps[item->step].to != item->polygon)
            item->step++;
        ASSERT(item->step < mesh->first_step[item[-1].polygon + 1]);
    }
}

static void list_corridor(nav_scratch *scratch)
{
    path_search *search = &scratch->path;
    /* The start's half is linked backwards, from the meeting to the start. */
    uint32_t first = NAV_NONE;
    for (uint32_t at = search_node_of(search->meeting, FROM_START), next; at != NAV_NONE; first = at, at = next) {
        next = scratch_node(scratch, at)->parent;
        scratch_node(scratch, at)->parent = first;
    }
    search->corridor_count = 0;
    for (uint32_t at = first; at != NAV_NONE; at = scratch_node(scratch, at)->parent)
        append_way(scratch, scratch_node(scratch, at)->way);
    for (uint32_t at = search_node_of(search->meeting, FROM_GOAL); at != NAV_NONE;
         at = scratch_node(scratch, at)->parent)
        append_way(scratch, way_reversed(scratch_node(scratch, at)->way));
    find_steps(scratch);
    search->work += search->corridor_count / 2;
}

/* ---- The two climbs ---- */

void hierarchy_search_begin(nav_scratch *scratch)
{
    scratch_forget(scratch);
    scratch->path.climbs_from_goal = true;
    scratch->path.meeting = NAV_NONE;
    scratch->path.meeting_cost = INFINITY;
    open_portals(scratch, scratch->path.goal, FROM_GOAL);
}

static void note_meeting(nav_scratch *scratch, uint32_t node)
{
    path_search *search = &scratch->path;
    if (!node_is_reached(scratch, search_node_of(node, FROM_GOAL)))
        return;
    float cost = scratch_node(scratch, search_node_of(node, FROM_START))->cost +
                 scratch_node(scratch, search_node_of(node, FROM_GOAL))->cost;
    if (cost < search->meeting_cost) {
        search->meeting_cost = cost;
        search->meeting = node;
    }
}

search_status hierarchy_search_continue(nav_scratch *scratch, uint32_t most_work)
{
    path_search *search = &scratch->path;
    while (search->climbs_from_goal) {
        if (search->work > most_work)
            return SEARCH_UNFINISHED;
        search->climbs_from_goal = scratch->open_count;
        if (scratch->open_count)
            expand(scratch, open_list_take(scratch) / 2, FROM_GOAL);
        else
            open_portals(scratch, search->start, FROM_START);
    }
    while (scratch->open_count && scratch->items->key < search->meeting_cost) {
        if (search->work > most_work)
            return SEARCH_UNFINISHED;
        uint32_t node = open_list_take(scratch) / 2;
        note_meeting(scratch, node);
        expand(scratch, node, FROM_START);
    }
    if (search->meeting == NAV_NONE)
        return SEARCH_FAILED;
    list_corridor(scratch);
    return SEARCH_FOUND;
}
