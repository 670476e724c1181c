#include "nav/funnel.h"

typedef struct funnel {
    const nav_mesh *mesh;
    nav_scratch *scratch;
    uint32_t points;
} funnel;

static const mesh_step *step_at(const funnel *pull, uint32_t index)
{
    return &pull->mesh->steps[pull->scratch->nodes[pull->scratch->items[index].polygon].step];
}

static bool same_flat(vec3 a, vec3 b)
{
    return a.x == b.x && a.z == b.z;
}

static void add_point(funnel *pull, vec3 point, bool takes_link)
{
    pull->scratch->points[pull->points] = point;
    pull->scratch->takes_link[pull->points++] = takes_link;
}

static void add_corner(funnel *pull, vec3 corner)
{
    if (point_distance(corner, pull->scratch->points[pull->points - 1]) > mesh_hair(pull->mesh))
        add_point(pull, corner, false);
}

/* Adds the corners between two spots that the steps from `first` to before `end` join on foot. */
static void pull_leg(funnel *pull, uint32_t first, uint32_t end, mesh_spot from, mesh_spot to)
{
    vec3 apex = mesh_inside(pull->mesh, from), left = apex, right = apex, goal = mesh_inside(pull->mesh, to);
    uint32_t left_at = first, right_at = first;
    for (uint32_t i = first; i <= end; i++) {
        vec3 next_left = i < end ? step_at(pull, i)->left : goal, next_right = i < end ? step_at(pull, i)->right : goal;
        bool open = same_flat(apex, left) || same_flat(apex, right);
        bool past_left = !open && flat_turn(apex, left, next_right) < 0;
        if (past_left || (!open && flat_turn(apex, next_left, right) < 0)) {
            i = past_left ? left_at : right_at;
            apex = left = right = past_left ? left : right;
            add_corner(pull, apex);
            continue;
        }
        if (open || flat_turn(apex, right, next_right) <= 0) {
            right = next_right;
            right_at = i;
        }
        if (open || flat_turn(apex, left, next_left) >= 0) {
            left = next_left;
            left_at = i;
        }
    }
}

uint32_t funnel_pull(const nav_mesh *mesh, nav_scratch *scratch, uint32_t count, mesh_spot start, mesh_spot goal)
{
    funnel pull = {mesh, scratch, 0};
    uint32_t first = 0;
    add_point(&pull, start.point, false);
    for (uint32_t i = 0; i < count; i++) {
        if (!mesh_is_link(mesh, scratch->items[i].polygon))
            continue;
        mesh_spot take_off = {i ? scratch->items[i - 1].polygon : start.polygon, step_at(&pull, i)->left};
        pull_leg(&pull, first, i, start, take_off);
        add_point(&pull, take_off.point, true);
        /* A path never ends on a link, so a step follows. */
        i++;
        start = (mesh_spot){scratch->items[i].polygon, step_at(&pull, i)->left};
        add_point(&pull, start.point, false);
        first = i + 1;
    }
    pull_leg(&pull, first, count, start, goal);
    add_point(&pull, goal.point, false);
    return pull.points;
}
