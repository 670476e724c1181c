#include "nav/query/astar.h"

#include "nav/query/open_list.h"

/* Where a walker from `from` would cross the step: on the line to the goal if that passes through, else at the nearer
 * end. Midpoints, as Detour uses, send paths on detours where polygons are large. */
static vec3 crossing_point(const mesh_step *step, vec3 from, vec3 goal)
{
    double before = flat_turn(from, step->left, step->right), after = flat_turn(goal, step->left, step->right);
    double off_left = flat_turn(from, goal, step->left), off_right = flat_turn(from, goal, step->right);
    if (before <= 0 || after >= 0 || off_left >= off_right)
        return flat_nearest_on_segment(from, step->left, step->right);
    if (off_left >= 0 || off_right <= 0)
        return off_left >= 0 ? step->left : step->right;
    return point_between(step->left, step->right, (float)(off_left / (off_left - off_right)));
}

static void expand(nav_scratch *scratch, uint32_t polygon)
{
    const path_search *search = &scratch->path;
    const nav_mesh *mesh = search->mesh;
    const search_node *from = scratch_node(scratch, polygon);
    uint32_t area = from->step == NAV_NONE ? mesh->polygons.items[polygon].area : mesh->steps[from->step].area;
    for (uint32_t i = mesh->first_step[polygon]; i < mesh->first_step[polygon + 1]; i++) {
        const mesh_step *step = &mesh->steps[i];
        if (node_is_closed(scratch, step->to) || !(search->allowed >> step->area & 1))
            continue;
        vec3 entry = crossing_point(step, from->entry, search->goal.point);
        float cost = from->cost + point_distance(from->entry, entry) * search->costs[area];
        float rest = point_distance(entry, search->goal.point);
        float key = cost + (step->to == search->goal.polygon ? rest * search->costs[step->area] : rest);
        open_list_offer(scratch, step->to, key,
                        (search_node){.entry = entry, .cost = cost, .parent = polygon, .step = i});
    }
}

static void list_corridor(nav_scratch *scratch)
{
    uint32_t goal = scratch->path.goal.polygon, count = 0;
    for (uint32_t at = goal; at != NAV_NONE; at = scratch_node(scratch, at)->parent)
        count++;
    scratch->path.corridor_count = count;
    for (uint32_t at = goal; count--; at = scratch_node(scratch, at)->parent)
        scratch->items[count] = (search_item){.step = scratch_node(scratch, at)->step, .polygon = at};
}

void astar_begin(nav_scratch *scratch)
{
    mesh_spot start = scratch->path.start;
    open_list_offer(scratch, start.polygon, 0,
                    (search_node){.entry = start.point, .parent = NAV_NONE, .step = NAV_NONE});
}

search_status astar_continue(nav_scratch *scratch, uint32_t most_work)
{
    path_search *search = &scratch->path;
    while (scratch->open_count) {
        if (search->work > most_work)
            return SEARCH_UNFINISHED;
        uint32_t polygon = open_list_take(scratch);
        search->work++;
        if (polygon == search->goal.polygon) {
            list_corridor(scratch);
            return SEARCH_FOUND;
        }
        expand(scratch, polygon);
    }
    return SEARCH_FAILED;
}
