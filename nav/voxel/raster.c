#include "nav/voxel/raster.h"

#include <string.h>

/* Corners are rounded to this share of a cell, so that every tile sees a triangle in exactly the same place. */
#define STEPS_IN_CELL 1024.0

typedef ARRAY(fragment) fragment_list;

static double in_cells(const tile_job *job, float coordinate, int axis)
{
    double from_origin = ((double)coordinate - job->grid->origin[axis]) / job->cell_size;
    int first_cell = (axis == AXIS_X ? job->x : job->y) * job->cells - job->border_cells;
    return (double)(int64_t)(from_origin * STEPS_IN_CELL + 0.5) / STEPS_IN_CELL - first_cell;
}

void raster_triangle(const tile_job *job, uint32_t triangle, clip_polygon *out)
{
    out->count = 3;
    for (size_t i = 0; i < 3; i++) {
        vec3 corner = job->vertices[job->corners[(size_t)triangle * 3 + i]];
        out->corners[i][AXIS_X] = in_cells(job, corner.x, AXIS_X);
        out->corners[i][AXIS_Y] = corner.y;
        out->corners[i][AXIS_Z] = in_cells(job, corner.z, AXIS_Z);
    }
}

/* Keeps what lies beyond `limit` in the direction of `sign`. Rounding can bend a polygon, hence the tests for room. */
static void clip_side(const clip_polygon *polygon, int axis, double limit, double sign, clip_polygon *out)
{
    uint32_t count = 0;
    for (uint32_t i = 0, before = polygon->count - 1; i < polygon->count; before = i++) {
        const double *from = polygon->corners[before], *to = polygon->corners[i];
        double from_depth = (from[axis] - limit) * sign, to_depth = (to[axis] - limit) * sign;
        if (from_depth * to_depth < 0 && count < COUNT_OF(out->corners)) {
            double share = from_depth / (from_depth - to_depth);
            for (int n = 0; n < 3; n++)
                out->corners[count][n] = from[n] + (to[n] - from[n]) * share;
            out->corners[count++][axis] = limit;
        }
        if (to_depth >= 0 && count < COUNT_OF(out->corners))
            memcpy(out->corners[count++], to, sizeof *out->corners);
    }
    out->count = count;
}

void polygon_clip(const clip_polygon *polygon, int axis, double least, double most, clip_polygon *out)
{
    clip_polygon half;
    clip_side(polygon, axis, least, 1, &half);
    clip_side(&half, axis, most, -1, out);
}

typedef struct extent {
    double least, most;
} extent;

static extent extent_along(const clip_polygon *polygon, int axis)
{
    extent range = {INFINITY, -INFINITY};
    for (uint32_t i = 0; i < polygon->count; i++) {
        double at = polygon->corners[i][axis];
        range = (extent){at < range.least ? at : range.least, at > range.most ? at : range.most};
    }
    return range;
}

static int first_line(extent range, int side)
{
    return range.least <= 0 ? 0 : range.least < side ? (int)range.least : side;
}

static bool add_row(fragment_list *list, const clip_polygon *row, uint32_t triangle, int z, int side)
{
    extent across = extent_along(row, AXIS_X), heights = extent_along(row, AXIS_Y);
    bool level = heights.least == heights.most;
    if (!ARRAY_RESERVE(*list, (size_t)list->count + (size_t)side))
        return false;
    for (int x = first_line(across, side); x < side && x <= across.most; x++) {
        if (!level) {
            clip_polygon piece;
            polygon_clip(row, AXIS_X, x, x + 1, &piece);
            heights = extent_along(&piece, AXIS_Y);
        }
        if (heights.least <= heights.most)
            list->items[list->count++] =
                (fragment){(float)heights.least, (float)heights.most, triangle, (uint32_t)(z * side + x)};
    }
    return true;
}

static bool add_triangle(fragment_list *list, const tile_job *job, uint32_t triangle)
{
    int side = job_side(job);
    clip_polygon whole, row;
    raster_triangle(job, triangle, &whole);
    extent rows = extent_along(&whole, AXIS_Z);
    for (int z = first_line(rows, side); z < side && z <= rows.most; z++) {
        polygon_clip(&whole, AXIS_Z, z, z + 1, &row);
        if (!add_row(list, &row, triangle, z, side))
            return false;
    }
    return true;
}

static int compare_from_top(const void *first, const void *second)
{
    const fragment *a = first, *b = second;
    if (a->high != b->high)
        return a->high > b->high ? -1 : 1;
    return (a->triangle > b->triangle) - (a->triangle < b->triangle);
}

static bool sort_by_column(raster *out, const fragment_list *list)
{
    size_t columns = (size_t)job_side(out->job) * (size_t)job_side(out->job);
    out->first = calloc(columns + 2, sizeof *out->first);
    out->fragments = calloc((size_t)list->count + 1, sizeof *out->fragments);
    if (!out->first || !out->fragments)
        return false;
    ARRAY_EACH (piece, *list)
        out->first[piece->column + 2]++;
    for (size_t i = 0; i < columns; i++)
        out->first[i + 2] += out->first[i + 1];
    ARRAY_EACH (piece, *list)
        out->fragments[out->first[piece->column + 1]++] = *piece;
    for (size_t i = 0; i < columns; i++)
        if (out->first[i + 1] - out->first[i] > 1)
            qsort(out->fragments + out->first[i], out->first[i + 1] - out->first[i], sizeof(fragment),
                  compare_from_top);
    return true;
}

bool raster_build(raster *out, const tile_job *job)
{
    fragment_list list = {0};
    bool built = true;
    out->job = job;
    for (size_t i = 0; built && i < job->triangle_count; i++)
        built = add_triangle(&list, job, job->triangles[i]);
    built = built && sort_by_column(out, &list);
    ARRAY_FREE(list);
    return built;
}

void raster_free(raster *done)
{
    free(done->fragments);
    free(done->first);
    *done = (raster){0};
}
