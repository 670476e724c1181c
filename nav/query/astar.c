/* A* over polygons. It only ever searches for a goal that connectivity says it will find. */
#include "nav/query/funnel.h"
#include "nav/query/path_heights.h"

/* Locating both ends takes about as long as visiting this many polygons. */
enum { LOCATING_WORK = 16 };

typedef struct path_search {
    const nav_mesh *mesh;
    const mesh_connectivity *connectivity;
    const float *costs;
    nav_scratch *scratch;
    mesh_spot goal;
    uint32_t waiting; /* The size of the heap. */
} path_search;

static void put_item(nav_scratch *scratch, uint32_t place, search_item item)
{
    scratch->items[place] = item;
    scratch->nodes[item.polygon].place = place;
}

/* Puts `item` into the hole at `place`, moving it up or down as its key asks. */
static void settle_item(path_search *search, uint32_t place, search_item item)
{
    const search_item *heap = search->scratch->items;
    for (; place && item.key < heap[(place - 1) / 2].key; place = (place - 1) / 2)
        put_item(search->scratch, place, heap[(place - 1) / 2]);
    for (uint32_t child; (child = place * 2 + 1) < search->waiting; place = child) {
        child += child + 1 < search->waiting && heap[child + 1].key < heap[child].key;
        if (heap[child].key >= item.key)
            break;
        put_item(search->scratch, place, heap[child]);
    }
    put_item(search->scratch, place, item);
}

static uint32_t take_best(path_search *search)
{
    uint32_t best = search->scratch->items->polygon;
    if (--search->waiting)
        settle_item(search, 0, search->scratch->items[search->waiting]);
    search->scratch->nodes[best].place = NAV_NONE;
    return best;
}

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

static void expand(path_search *search, uint32_t polygon, uint32_t area)
{
    nav_scratch *scratch = search->scratch;
    const search_node *from = &scratch->nodes[polygon];
    for (const mesh_step *step = mesh_steps(search->mesh, polygon); step < mesh_steps(search->mesh, polygon + 1);
         step++) {
        search_node *node = &scratch->nodes[step->to];
        bool seen = node->search == scratch->search;
        if ((seen && node->place == NAV_NONE) || !connectivity_allows(search->connectivity, step->area))
            continue;
        vec3 entry = crossing_point(step, from->entry, search->goal.point);
        float cost = from->cost + point_distance(from->entry, entry) * search->costs[area];
        float rest = point_distance(entry, search->goal.point);
        search_item item = {cost + (step->to == search->goal.polygon ? rest * search->costs[step->area] : rest),
                            step->to};
        if (seen && item.key >= scratch->items[node->place].key)
            continue;
        uint32_t place = seen ? node->place : search->waiting++;
        *node = (search_node){entry, cost, scratch->search, polygon, (uint32_t)(step - search->mesh->steps), place};
        settle_item(search, place, item);
    }
}

static bool find_chain(path_search *search, mesh_spot start, uint32_t *work)
{
    nav_scratch *scratch = search->scratch;
    scratch->nodes[start.polygon] = (search_node){start.point, 0, scratch->search, NAV_NONE, NAV_NONE, 0};
    scratch->items[search->waiting++] = (search_item){0, start.polygon};
    while (search->waiting) {
        uint32_t polygon = take_best(search), step = scratch->nodes[polygon].step;
        ++*work;
        if (polygon == search->goal.polygon)
            return true;
        expand(search, polygon,
               step == NAV_NONE ? search->mesh->polygons.items[polygon].area : search->mesh->steps[step].area);
    }
    return false;
}

/* Lists the polygons from the start's to the goal's in the scratch's items. */
static uint32_t list_chain(nav_scratch *scratch, uint32_t goal)
{
    uint32_t count = 0;
    for (uint32_t at = goal; at != NAV_NONE; at = scratch->nodes[at].parent)
        count++;
    for (uint32_t at = goal, i = count; i--; at = scratch->nodes[at].parent)
        scratch->items[i].polygon = at;
    return count;
}

static void hand_over(nav_query query, nav_path *path)
{
    vec3 *points = query.scratch->points.items;
    uint32_t count = query.scratch->points.count;
    double length = 0;
    for (uint32_t i = 0; i < count; i++) {
        points[i] = view_point_out(query.view, points[i]);
        length += i ? point_distance(points[i - 1], points[i]) : 0;
    }
    *path = (nav_path){points, query.scratch->takes_link.items, count, (float)length, path->work};
}

nav_answer nav_find_path(nav_query query, vec3 from, vec3 to, bool allow_partial, nav_path *path)
{
    const nav_mesh *mesh = query.view->mesh;
    path_search search = {.mesh = mesh,
                          .connectivity = query_connectivity(query),
                          .costs = mesh->metadata.filters[query.filter].costs,
                          .scratch = query.scratch};
    mesh_spot start;
    *path = (nav_path){.work = LOCATING_WORK};
    if (query_nearest_both(query, from, to, &start, &search.goal) == NAV_OFF_MESH)
        return NAV_OFF_MESH;
    if (!connectivity_allows(search.connectivity, mesh->polygons.items[start.polygon].area))
        return NAV_NO;
    bool complete = connectivity_joins(search.connectivity, spot_zone(mesh, start), spot_zone(mesh, search.goal));
    if (!complete && !allow_partial)
        return NAV_NO;
    if (!complete)
        search.goal = query_nearest_reachable(query, start, search.goal.point, &path->work);
    if (!scratch_begin(query.scratch, mesh))
        return NAV_NO_MEMORY;
    if (!find_chain(&search, start, &path->work))
        return NAV_NO;
    uint32_t count = list_chain(query.scratch, search.goal.polygon);
    uint32_t corners = funnel_pull(query, count, start.point, search.goal.point, &path->work);
    if (!path_add_heights(query, corners, &path->work))
        return NAV_NO_MEMORY;
    hand_over(query, path);
    return complete ? NAV_YES : NAV_PARTIAL;
}
