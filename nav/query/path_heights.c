/* Along a straight leg, the floor's height bends only at the edges of triangles. Each bend narrows the range of slopes
 * that a line from the last waypoint may have, and the last bend that such a line can end on is the next waypoint. */
#include "nav/query/path_heights.h"

#include "nav/query/raycast.h"

/* In agent heights. */
#define MOST_STRAY 0.125f
#define LEAST_SPACING 0.02f

/* A point of the floor under a leg. */
typedef struct bend {
    double along; /* From the leg's start, seen from above. */
    float height;
} bend;

typedef struct drape {
    const nav_mesh *mesh;
    nav_scratch *scratch;
    float stray, spacing;
    uint32_t work;
    bool failed;

    vec3 from, to;
    double length, covered; /* Of the leg, seen from above. */
    bend anchor, last;      /* The latest waypoint, and the latest bend that a line from it may end on. */
    double least_slope, most_slope;
} drape;

static void put_point(drape *lay, vec3 point, bool takes_link)
{
    lay->failed |= !ARRAY_PUSH(lay->scratch->points, point) || !ARRAY_PUSH(lay->scratch->takes_link, takes_link);
}

static vec3 point_along(const drape *lay, double along)
{
    return point_between(lay->from, lay->to, (float)(along / lay->length));
}

static double along_of(const drape *lay, vec3 point)
{
    return (((double)point.x - lay->from.x) * ((double)lay->to.x - lay->from.x) +
            ((double)point.z - lay->from.z) * ((double)lay->to.z - lay->from.z)) /
           lay->length;
}

/* How far the point is to the side of the leg. */
static double offset_of(const drape *lay, vec3 point)
{
    return flat_turn(lay->from, lay->to, point) / lay->length;
}

static void anchor_at(drape *lay, bend at)
{
    lay->anchor = lay->last = at;
    lay->least_slope = -INFINITY;
    lay->most_slope = INFINITY;
}

static double slope_to(const drape *lay, double along, float height)
{
    return ((double)height - lay->anchor.height) / (along - lay->anchor.along);
}

static void pass_bend(drape *lay, bend next)
{
    if (next.along - lay->anchor.along < lay->spacing)
        return;
    double slope = slope_to(lay, next.along, next.height);
    if (slope < lay->least_slope || slope > lay->most_slope) {
        vec3 point = point_along(lay, lay->last.along);
        put_point(lay, (vec3){point.x, lay->last.height, point.z}, false);
        anchor_at(lay, lay->last);
        if (next.along - lay->anchor.along < lay->spacing)
            return;
    }
    lay->least_slope = fmax(lay->least_slope, slope_to(lay, next.along, next.height - lay->stray));
    lay->most_slope = fmin(lay->most_slope, slope_to(lay, next.along, next.height + lay->stray));
    lay->last = next;
}

/* The first place after `along` where the leg crosses an edge of the polygon's triangles or brushes a corner. */
static double next_bend(const drape *lay, const mesh_polygon *polygon, double along, double end)
{
    for (uint32_t i = 0; i < polygon->triangle_count; i++) {
        const vec3 *corners = lay->mesh->triangles.items[polygon->first_triangle + i].corners;
        double offset_before = offset_of(lay, corners[2]), along_before = along_of(lay, corners[2]);
        for (int corner = 0; corner < 3; corner++) {
            double offset = offset_of(lay, corners[corner]), corner_along = along_of(lay, corners[corner]);
            double found = fabs(offset) <= mesh_hair(lay->mesh) ? corner_along
                           : offset * offset_before < 0
                               ? corner_along + (along_before - corner_along) * offset / (offset - offset_before)
                               : end;
            end = found > along + mesh_hair(lay->mesh) && found < end ? found : end;
            offset_before = offset;
            along_before = corner_along;
        }
    }
    return end;
}

/* Follows the leg over one polygon, as far as `exit`. It stops short of the leg's end, which is a waypoint anyway. */
static void cover(void *context, uint32_t index, vec3 exit)
{
    drape *lay = context;
    const mesh_polygon *polygon = &lay->mesh->polygons.items[index];
    double end = fmin(along_of(lay, exit), lay->length - lay->spacing);
    if (!(end > lay->covered))
        return;
    /* Polygons of two tiles may differ in height where they meet, so the entry counts too. */
    for (;;) {
        pass_bend(lay, (bend){lay->covered, mesh_height(lay->mesh, index, point_along(lay, lay->covered))});
        lay->work += 1 + polygon->triangle_count / 8;
        if (lay->covered >= end)
            return;
        lay->covered = next_bend(lay, polygon, lay->covered, end);
    }
}

static vec3 crossing_of(const drape *lay, const mesh_step *step)
{
    double left = offset_of(lay, step->left), right = offset_of(lay, step->right);
    if (left * right < 0)
        return point_between(step->left, step->right, (float)(left / (left - right)));
    return fabs(left) <= fabs(right) ? step->left : step->right;
}

static mesh_spot spot_of(const drape *lay, const path_corner *corner)
{
    return (mesh_spot){lay->scratch->items[corner->place].polygon, corner->point};
}

static void lay_leg(drape *lay, uint64_t allowed, const path_corner *from, const path_corner *to)
{
    lay->from = from->point;
    lay->to = to->point;
    lay->length = sqrtf(flat_distance_squared(from->point, to->point));
    lay->covered = 0;
    if (lay->length <= 2 * lay->spacing)
        return;
    anchor_at(lay, (bend){0, from->point.y});
    mesh_spot start = spot_of(lay, from), goal = spot_of(lay, to);
    if (to->cut_across) {
        ray_end end = mesh_trace(lay->mesh, allowed, start.polygon, mesh_inside(lay->mesh, start),
                                 mesh_inside(lay->mesh, goal), (ray_watcher){cover, lay});
        goal.polygon = end.polygon;
    } else {
        for (uint32_t place = from->place; place < to->place; place++)
            cover(lay, lay->scratch->items[place].polygon,
                  crossing_of(lay, scratch_step_into(lay->scratch, lay->mesh, place + 1)));
    }
    cover(lay, goal.polygon, goal.point);
    pass_bend(lay, (bend){lay->length, to->point.y});
}

bool drape_corners(nav_query query, uint32_t count, uint32_t *work)
{
    const nav_mesh *mesh = query.view->mesh;
    drape lay = {.mesh = mesh,
                 .scratch = query.scratch,
                 .stray = mesh->metadata.agent_height * MOST_STRAY,
                 .spacing = mesh->metadata.agent_height * LEAST_SPACING};
    bool level = mesh->bvh->bounds.most.y - mesh->bvh->bounds.least.y <= lay.stray;
    query.scratch->points.count = query.scratch->takes_link.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        path_corner *corner = &query.scratch->corners[i];
        if (!level) {
            corner->point.y = mesh_height(mesh, spot_of(&lay, corner).polygon, corner->point);
            if (i && !corner[-1].takes_link)
                lay_leg(&lay, query_connectivity(query)->allowed, corner - 1, corner);
        }
        put_point(&lay, corner->point, corner->takes_link);
    }
    *work += lay.work;
    return !lay.failed;
}
