#include "nav/load/bvh_builder.h"

/* Below this depth halves are equal, so no tree is deeper than BVH_MOST_DEPTH. */
enum { FREE_SPLIT_DEPTH = BVH_MOST_DEPTH - 24 };

static float centre(const bvh_node *leaf, int axis)
{
    return point_coordinate(point_between(leaf->bounds.least, leaf->bounds.most, 0.5f), axis);
}

/* Parts the leaves at the middle of their centres' longest side, and returns the size of the first part. */
static uint32_t split(bvh_node *leaves, uint32_t count)
{
    box3 centres = BOX_EMPTY;
    for (uint32_t i = 0; i < count; i++)
        box_include(&centres, point_between(leaves[i].bounds.least, leaves[i].bounds.most, 0.5f));
    vec3 size = point_minus(centres.most, centres.least);
    int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y > size.z ? 1 : 2;
    float middle = centre(&(bvh_node){.bounds = centres}, axis);
    uint32_t first = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (centre(&leaves[i], axis) < middle) {
            bvh_node moved = leaves[i];
            leaves[i] = leaves[first];
            leaves[first++] = moved;
        }
    }
    return first && first < count ? first : count / 2;
}

static void build(bvh_node *nodes, uint32_t at, bvh_node *leaves, uint32_t count, uint32_t depth)
{
    if (count == 1) {
        nodes[at] = *leaves;
        return;
    }
    uint32_t first = depth < FREE_SPLIT_DEPTH ? split(leaves, count) : count / 2, second = at + 2 * first;
    build(nodes, at + 1, leaves, first, depth + 1);
    build(nodes, second, leaves + first, count - first, depth + 1);
    nodes[at] = (bvh_node){.bounds = nodes[at + 1].bounds, .index = second};
    box_include(&nodes[at].bounds, nodes[second].bounds.least);
    box_include(&nodes[at].bounds, nodes[second].bounds.most);
}

static box3 bounds_of(const nav_mesh *mesh, const mesh_polygon *polygon)
{
    box3 bounds = BOX_EMPTY;
    for (uint32_t i = 0; i < polygon->corner_count; i++)
        box_include(&bounds, polygon->corners[i]);
    for (uint32_t i = 0; i < polygon->triangle_count; i++)
        for (int corner = 0; corner < 3; corner++)
            box_include(&bounds, mesh->triangles.items[polygon->first_triangle + i].corners[corner]);
    return bounds;
}

bool mesh_build_bvh(nav_mesh *mesh)
{
    uint32_t count = mesh->info.polygons;
    bvh_node *leaves = calloc(count, sizeof *leaves);
    mesh->bvh = calloc((size_t)count * 2, sizeof *mesh->bvh);
    bool room = leaves && mesh->bvh;
    if (room) {
        for (uint32_t i = 0; i < count; i++)
            leaves[i] = (bvh_node){.bounds = bounds_of(mesh, &mesh->polygons.items[i]), .index = BVH_LEAF | i};
        build(mesh->bvh, 0, leaves, count, 0);
    }
    free(leaves);
    return room;
}

void mesh_label_bvh(nav_mesh *mesh)
{
    for (uint32_t i = mesh->info.polygons * 2 - 1; i--;) {
        bvh_node *box = &mesh->bvh[i];
        box->zones = box->index & BVH_LEAF ? zone_bit(mesh->polygons.items[box->index - BVH_LEAF].zone)
                                           : box[1].zones | mesh->bvh[box->index].zones;
    }
}
