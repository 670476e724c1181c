#include "core/run/spatial/point_tree.h"

#include "core/run/kernels/kernels.h"

enum { LEAF_POINTS = 8, BOX_CHILDREN = 4, DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS, CELLS_PER_METRE = 4 };

/* Cells have a fixed size and their numbers wrap around, so an actor that is parked far away spoils only its own leaf.
 * The result has the number's 16 bits in its even places. */
static uint32_t spread_cell(float cells)
{
    uint32_t bits = fabsf(cells) < 0x1p30f ? (uint32_t)((int32_t)cells + 0x8000) & 0xFFFF : 0;
    bits = (bits | bits << 8) & 0x00FF00FF;
    bits = (bits | bits << 4) & 0x0F0F0F0F;
    bits = (bits | bits << 2) & 0x33333333;
    return (bits | bits << 1) & 0x55555555;
}

static uint64_t sort_key(const tree_point *point)
{
    return (uint64_t)point->layer << 32 | point->cell;
}

/* A stable radix sort, which skips the digits that all points share. */
static void sort_points(point_tree *tree)
{
    uint64_t differing = 0;
    ARRAY_EACH (point, tree->points)
        differing |= sort_key(point) ^ sort_key(tree->points.items);
    for (unsigned shift = 0; shift < 64; shift += DIGIT_BITS) {
        if (!(differing >> shift & (DIGITS - 1)))
            continue;
        uint32_t starts[DIGITS + 1] = {0};
        const tree_point *end = tree->points.items + tree->points.count;
        for (const tree_point *point = tree->points.items; point < end; point++)
            starts[(sort_key(point) >> shift & (DIGITS - 1)) + 1]++;
        for (unsigned digit = 0; digit < DIGITS; digit++)
            starts[digit + 1] += starts[digit];
        tree_point *sorted = tree->spare.items;
        for (const tree_point *point = tree->points.items; point < end; point++)
            sorted[starts[sort_key(point) >> shift & (DIGITS - 1)]++] = *point;
        uint32_t capacity = tree->spare.capacity;
        tree->spare.items = tree->points.items;
        tree->spare.capacity = tree->points.capacity;
        tree->points.items = sorted;
        tree->points.capacity = capacity;
    }
}

#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))

static inline point_box joined(point_box a, point_box b)
{
    return (point_box){{LESSER(a.least.x, b.least.x), LESSER(a.least.y, b.least.y), LESSER(a.least.z, b.least.z)},
                       {GREATER(a.most.x, b.most.x), GREATER(a.most.y, b.most.y), GREATER(a.most.z, b.most.z)},
                       LESSER(a.least_id, b.least_id),
                       LESSER(a.least_layer, b.least_layer),
                       GREATER(a.most_layer, b.most_layer)};
}

static point_box box_of(const tree_point *point)
{
    return (point_box){point->place, point->place, point->id, point->layer, point->layer};
}

static void make_boxes(point_tree *tree)
{
    point_box *boxes = tree->boxes.items;
    uint32_t count = 0;
    for (uint32_t first = 0; first < tree->points.count; first += LEAF_POINTS) {
        point_box box = box_of(&tree->points.items[first]);
        for (uint32_t i = first + 1; i < first + LEAF_POINTS && i < tree->points.count; i++)
            box = joined(box, box_of(&tree->points.items[i]));
        boxes[count++] = box;
    }
    for (uint32_t start = 0;;) {
        uint32_t end = tree->level_starts[++tree->levels] = count;
        if (end - start == 1)
            return;
        for (; start < end; start = LESSER(start + BOX_CHILDREN, end)) {
            point_box box = boxes[start];
            for (uint32_t i = start + 1; i < start + BOX_CHILDREN && i < end; i++)
                box = joined(box, boxes[i]);
            boxes[count++] = box;
        }
    }
}

bool point_tree_build(point_tree *tree, up_axis up, length_unit unit)
{
    tree->levels = 0;
    if (!tree->points.count)
        return true;
    if (!ARRAY_RESERVE(tree->spare, tree->points.count) ||
        !ARRAY_RESERVE(tree->boxes, (size_t)tree->points.count / LEAF_POINTS * 2 + POINT_TREE_MOST_LEVELS))
        return false;
    float cells_per_unit = unit == UNIT_M ? CELLS_PER_METRE : CELLS_PER_METRE / 100.0f;
    ARRAY_EACH (point, tree->points) {
        vec2 flat = horizontal_part(point->place, up);
        point->cell = spread_cell(flat.x * cells_per_unit) | spread_cell(flat.y * cells_per_unit) << 1;
    }
    sort_points(tree);
    make_boxes(tree);
    return true;
}

static double distance_to_box(const point_box *box, vec3 from)
{
    vec3 raised = {GREATER(from.x, box->least.x), GREATER(from.y, box->least.y), GREATER(from.z, box->least.z)};
    return distance_squared(
        (vec3){LESSER(raised.x, box->most.x), LESSER(raised.y, box->most.y), LESSER(raised.z, box->most.z)}, from);
}

/* The distances are found first, without a branch, since few of a leaf's points are within reach. */
static void search_leaf(const point_tree *tree, uint32_t leaf, point_search *search)
{
    const tree_point *points = tree->points.items + (size_t)leaf * LEAF_POINTS;
    uint32_t count = LESSER(tree->points.count - leaf * LEAF_POINTS, LEAF_POINTS), in_reach = 0;
    double squared[LEAF_POINTS];
    for (uint32_t i = 0; i < count; i++) {
        squared[i] = distance_squared(points[i].place, search->centre);
        in_reach |= (uint32_t)(squared[i] <= search->reach_squared) << i;
    }
    for (; in_reach; in_reach &= in_reach - 1) {
        int i = __builtin_ctz(in_reach);
        if (point_search_covers(search, squared[i], points[i].id) && points[i].layer == search->layer)
            search->visit(search, points[i].id, squared[i]);
    }
}

/* Searches the boxes of a level that have this parent, the nearest first. */
static void search_children(const point_tree *tree, uint32_t level, uint32_t parent, point_search *search)
{
    const point_box *boxes = tree->boxes.items + tree->level_starts[level];
    uint32_t end = LESSER((parent + 1) * BOX_CHILDREN, tree->level_starts[level + 1] - tree->level_starts[level]);
    struct near_box {
        double squared;
        uint32_t number;
    } near[BOX_CHILDREN];
    uint32_t count = 0;
    for (uint32_t number = parent * BOX_CHILDREN; number < end; number++) {
        double squared = distance_to_box(&boxes[number], search->centre);
        if (squared > search->reach_squared || search->layer < boxes[number].least_layer ||
            search->layer > boxes[number].most_layer)
            continue;
        uint32_t place = count++;
        for (; place && near[place - 1].squared > squared; place--)
            near[place] = near[place - 1];
        near[place] = (struct near_box){squared, number};
    }
    for (const struct near_box *box = near; box < near + count; box++) {
        if (!point_search_covers(search, box->squared, boxes[box->number].least_id))
            continue;
        if (level)
            search_children(tree, level - 1, box->number, search);
        else
            search_leaf(tree, box->number, search);
    }
}

void point_tree_search(const point_tree *tree, point_search *search)
{
    if (tree->levels)
        search_children(tree, tree->levels > 1 ? tree->levels - 2 : 0, 0, search);
}

void nearest_few_add(nearest_few *few, point_search *search, near_point point)
{
    near_point *place = few->points + few->count;
    for (; place > few->points && is_nearer(point, place[-1]); place--)
        *place = place[-1];
    *place = point;
    few->count += few->count < few->wanted;
    if (few->count == few->wanted) {
        search->reach_squared = few->points[few->count - 1].distance_squared;
        search->last_id = few->points[few->count - 1].id;
    }
}

void point_tree_free(point_tree *tree)
{
    ARRAY_FREE(tree->points);
    ARRAY_FREE(tree->spare);
    ARRAY_FREE(tree->boxes);
    tree->levels = 0;
}
