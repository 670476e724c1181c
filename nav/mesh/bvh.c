#include "nav/mesh/bvh.h"

#include "nav/mesh/mesh.h"

/* Below this depth halves are equal, so no tree is deeper than BOX_MOST_DEPTH. */
enum { FREE_SPLIT_DEPTH = BOX_MOST_DEPTH - 24 };

static float centre(const mesh_box *leaf, int axis)
{
    vec3 middle = point_between(leaf->bounds.least, leaf->bounds.most, 0.5f);
    return axis == 0 ? middle.x : axis == 1 ? middle.y : middle.z;
}

/* Parts the leaves at the middle of their centres' longest side, and returns the size of the first part. */
static uint32_t split(mesh_box *leaves, uint32_t count)
{
    box3 centres = BOX_EMPTY;
    for (uint32_t i = 0; i < count; i++)
        box_include(&centres, point_between(leaves[i].bounds.least, leaves[i].bounds.most, 0.5f));
    vec3 size = point_minus(centres.most, centres.least);
    int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y > size.z ? 1 : 2;
    float middle = centre(&(mesh_box){.bounds = centres}, axis);
    uint32_t first = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (centre(&leaves[i], axis) < middle) {
            mesh_box moved = leaves[i];
            leaves[i] = leaves[first];
            leaves[first++] = moved;
        }
    }
    return first && first < count ? first : count / 2;
}

static void build(mesh_box *boxes, uint32_t at, mesh_box *leaves, uint32_t count, uint32_t depth)
{
    if (count == 1) {
        boxes[at] = *leaves;
        return;
    }
    uint32_t first = depth < FREE_SPLIT_DEPTH ? split(leaves, count) : count / 2, second = at + 2 * first;
    build(boxes, at + 1, leaves, first, depth + 1);
    build(boxes, second, leaves + first, count - first, depth + 1);
    boxes[at] = (mesh_box){.bounds = boxes[at + 1].bounds, .index = second};
    box_include(&boxes[at].bounds, boxes[second].bounds.least);
    box_include(&boxes[at].bounds, boxes[second].bounds.most);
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

bool mesh_build_boxes(nav_mesh *mesh)
{
    uint32_t count = mesh->info.polygons;
    mesh_box *leaves = calloc(count, sizeof *leaves);
    mesh->boxes = calloc((size_t)count * 2, sizeof *mesh->boxes);
    bool room = leaves && mesh->boxes;
    if (room) {
        for (uint32_t i = 0; i < count; i++)
            leaves[i] = (mesh_box){.bounds = bounds_of(mesh, &mesh->polygons.items[i]), .index = BOX_LEAF | i};
        build(mesh->boxes, 0, leaves, count, 0);
    }
    free(leaves);
    return room;
}

void mesh_label_boxes(nav_mesh *mesh)
{
    for (uint32_t i = mesh->info.polygons * 2 - 1; i--;) {
        mesh_box *box = &mesh->boxes[i];
        box->zones = box->index & BOX_LEAF ? zone_bit(mesh->polygons.items[box->index - BOX_LEAF].zone)
                                           : box[1].zones | mesh->boxes[box->index].zones;
    }
}
