/* Along a straight leg, the floor's height bends only at the edges of triangles. Each bend narrows the range of slopes
 * that a line from the last waypoint may have, and the last bend that such a line can end on is the next waypoint. */
#include "nav/query/path_heights.h"

#include "nav/query/raycast.h"

/* In agent heights. A path stays within an eighth of the level's floor, and the bake may use up the other half. */
#define MOST_STRAY 0.0625f
#define LEAST_SPACING 0.02f

/* A point of the floor under a leg. */
typedef struct bend {
    double along; /* From the leg's start, seen from above. */
    float height;
} bend;

typedef struct height_profile {
    const nav_mesh *mesh;
    nav_scratch *scratch;
    float stray, spacing;
    uint32_t work;
    bool failed;

    vec3 from, to;
    double length, covered; /* Of the leg, seen from above. */
    bend anchor, last;      /* The latest waypoint, and the latest bend that a line from it may end on. */
    double least_slope, most_slope;
} height_profile;

static void put_point(height_profile *profile, vec3 point, bool takes_link)
{
    profile->failed |=
        !ARRAY_PUSH(profile->scratch->points, point) || !ARRAY_PUSH(profile->scratch->takes_link, takes_link);
}

static vec3 point_along(const height_profile *profile, double along)
{
    return point_between(profile->from, profile->to, (float)(along / profile->length));
}

static double along_of(const height_profile *profile, vec3 point)
{
    return (((double)point.x - profile->from.x) * ((double)profile->to.x - profile->from.x) +
            ((double)point.z - profile->from.z) * ((double)profile->to.z - profile->from.z)) /
           profile->length;
}

/* How far the point is to the side of the leg. */
static double offset_of(const height_profile *profile, vec3 point)
{
    return flat_turn(profile->from, profile->to, point) / profile->length;
}

static void anchor_at(height_profile *profile, bend at)
{
    profile->anchor = profile->last = at;
    profile->least_slope = -INFINITY;
    profile->most_slope = INFINITY;
}

static double slope_to(const height_profile *profile, double along, float height)
{
    return ((double)height - profile->anchor.height) / (along - profile->anchor.along);
}

static void pass_bend(height_profile *profile, bend next)
{
    if (next.along - profile->anchor.along < profile->spacing)
        return;
    double slope = slope_to(profile, next.along, next.height);
    if (slope < profile->least_slope || slope > profile->most_slope) {
        vec3 point = point_along(profile, profile->last.along);
        put_point(profile, (vec3){point.x, profile->last.height, point.z}, false);
        anchor_at(profile, profile->last);
        if (next.along - profile->anchor.along < profile->spacing)
            return;
    }
    profile->least_slope = fmax(profile->least_slope, slope_to(profile, next.along, next.height - profile->stray));
    profile->most_slope = fmin(profile->most_slope, slope_to(profile, next.along, next.height + profile->stray));
    profile->last = next;
}

/* The first place after `along` where the leg crosses an edge of the polygon's triangles or brushes a corner. */
static double next_bend(const height_profile *profile, const mesh_polygon *polygon, double along, double end)
{
    for (uint32_t i = 0; i < polygon->triangle_count; i++) {
        const vec3 *corners = profile->mesh->triangles.items[polygon->first_triangle + i].corners;
        double offset_before = offset_of(profile, corners[2]), along_before = along_of(profile, corners[2]);
        for (int corner = 0; corner < 3; corner++) {
            double offset = offset_of(profile, corners[corner]), corner_along = along_of(profile, corners[corner]);
            double found = fabs(offset) <= mesh_hair(profile->mesh) ? corner_along
                           : offset * offset_before < 0
                               ? corner_along + (along_before - corner_along) * offset / (offset - offset_before)
                               : end;
            end = found > along + mesh_hair(profile->mesh) && found < end ? found : end;
            offset_before = offset;
            along_before = corner_along;
        }
    }
    return end;
}

/* Follows the leg over one polygon, as far as `exit`. It stops short of the leg's end, which is a waypoint anyway. */
static void cover(void *context, uint32_t index, vec3 exit)
{
    height_profile *profile = context;
    const mesh_polygon *polygon = &profile->mesh->polygons.items[index];
    double end = fmin(along_of(profile, exit), profile->length - profile->spacing);
    if (!(end > profile->covered))
        return;
    /* Polygons of two tiles may differ in height where they meet, so the entry counts too. */
    for (;;) {
        pass_bend(profile,
                  (bend){profile->covered, mesh_height(profile->mesh, index, point_along(profile, profile->covered))});
        profile->work += 1 + polygon->triangle_count / 8;
        if (profile->covered >= end)
            return;
        profile->covered = next_bend(profile, polygon, profile->covered, end);
    }
}

static vec3 crossing_of(const height_profile *profile, const mesh_step *step)
{
    double left = offset_of(profile, step->left), right = offset_of(profile, step->right);
    if (left * right < 0)
        return point_between(step->left, step->right, (float)(left / (left - right)));
    return fabs(left) <= fabs(right) ? step->left : step->right;
}

static mesh_spot spot_of(const height_profile *profile, const path_corner *corner)
{
    return (mesh_spot){profile->scratch->items[corner->place].polygon, corner->point};
}

static void follow_leg(height_profile *profile, uint64_t allowed, const path_corner *from, const path_corner *to)
{
    profile->from = from->point;
    profile->to = to->point;
    profile->length = sqrtf(flat_distance_squared(from->point, to->point));
    profile->covered = 0;
    if (profile->length <= 2 * profile->spacing)
        return;
    anchor_at(profile, (bend){0, from->point.y});
    mesh_spot start = spot_of(profile, from), goal = spot_of(profile, to);
    if (to->cut_across) {
        ray_end end = mesh_trace(profile->mesh, allowed, start.polygon, mesh_inside(profile->mesh, start),
                                 mesh_inside(profile->mesh, goal), (ray_watcher){cover, profile});
        goal.polygon = end.polygon;
    } else {
        for (uint32_t place = from->place; place < to->place; place++)
            cover(profile, profile->scratch->items[place].polygon,
                  crossing_of(profile, scratch_step_into(profile->scratch, profile->mesh, place + 1)));
    }
    cover(profile, goal.polygon, goal.point);
    pass_bend(profile, (bend){profile->length, to->point.y});
}

bool path_add_heights(nav_query query, uint32_t count, uint32_t *work)
{
    const nav_mesh *mesh = query.view->mesh;
    height_profile profile = {.mesh = mesh,
                              .scratch = query.scratch,
                              .stray = mesh->metadata.agent_height * MOST_STRAY,
                              .spacing = mesh->metadata.agent_height * LEAST_SPACING};
    bool level = mesh->bvh->bounds.most.y - mesh->bvh->bounds.least.y <= profile.stray;
    query.scratch->points.count = query.scratch->takes_link.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        path_corner *corner = &query.scratch->corners[i];
        if (!level) {
            corner->point.y = mesh_height(mesh, spot_of(&profile, corner).polygon, corner->point);
            if (i && !corner[-1].takes_link)
                follow_leg(&profile, query_connectivity(query)->allowed, corner - 1, corner);
        }
        put_point(&profile, corner->point, corner->takes_link);
    }
    *work += profile.work;
    return !profile.failed;
}
