#include "nav/mesh/surface.h"

double outline_area(const vec3 *corners, uint32_t count)
{
    double twice = 0;
    for (uint32_t i = 2; i < count; i++)
        twice += fabs(flat_turn(corners[0], corners[i - 1], corners[i]));
    return twice / 2;
}

float mesh_height(const nav_mesh *mesh, uint32_t polygon, vec3 point)
{
    const mesh_polygon *owner = &mesh->polygons.items[polygon];
    if (owner->is_level)
        return owner->corners[0].y;
    double height = owner->corners[0].y, least_outside = INFINITY;
    for (uint32_t i = 0; i < owner->triangle_count && least_outside > 0; i++) {
        const vec3 *v = mesh->triangles.items[owner->first_triangle + i].corners;
        double whole = flat_turn(v[0], v[1], v[2]), outside = 0, weights = 0, sum = 0;
        if (whole == 0)
            continue;
        for (int corner = 0; corner < 3; corner++) {
            double weight = flat_turn(point, v[(corner + 1) % 3], v[(corner + 2) % 3]) / whole;
            if (weight < 0) {
                outside -= weight;
            } else {
                weights += weight;
                sum += weight * v[corner].y;
            }
        }
        if (outside < least_outside && weights > 0) {
            least_outside = outside;
            height = sum / weights;
        }
    }
    return (float)height;
}

vec3 mesh_inside(const nav_mesh *mesh, mesh_spot spot)
{
    vec3 centre = polygon_centre(&mesh->polygons.items[spot.polygon]);
    /* A share of the way, since in a sliver the way to the centre runs almost along the edge. */
    float distance = sqrtf(flat_distance_squared(spot.point, centre));
    float rounding = (fabsf(centre.x) + fabsf(centre.z)) / (1 << 19), hair = greater(mesh_hair(mesh), rounding);
    return distance <= hair ? centre : point_between(spot.point, centre, hair / distance);
}

vec3 flat_nearest_in_polygon(const mesh_polygon *polygon, vec3 point)
{
    vec3 nearest = point;
    float least = INFINITY;
    for (uint32_t i = 0, before = polygon->corner_count - 1u; i < polygon->corner_count; before = i++) {
        if (flat_turn(point, polygon->corners[before], polygon->corners[i]) > 0)
            continue;
        vec3 on_edge = flat_nearest_on_segment(point, polygon->corners[before], polygon->corners[i]);
        float distance = flat_distance_squared(point, on_edge);
        if (distance < least) {
            least = distance;
            nearest = on_edge;
        }
    }
    return nearest;
}
