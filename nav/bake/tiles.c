/* Bakes a plan's tiles on several threads, and gathers them in a fixed order. */
#include "core/base/cores.h"
#include "nav/bake/config.h"
#include "nav/file/detour_tile.h"

#include <pthread.h>
#include <stdatomic.h>

enum { MOST_THREADS = 256 };

typedef struct tile_work {
    ARRAY(uint32_t) triangles;
    float bottom, top;
    char *bytes;
    size_t size;
    bool failed;
} tile_work;

typedef struct bakery {
    const bake_plan *plan;
    tile_work *tiles;
    uint32_t count;
    atomic_uint next, done;
    atomic_bool failed;
} bakery;

static uint32_t tile_along(float offset, float side, uint32_t count)
{
    return (uint32_t)lesser(greater(offset / side, 0), (float)(count - 1));
}

static bool share_triangle(bakery *shop, uint32_t triangle)
{
    const bake_plan *plan = shop->plan;
    box3 box = BOX_EMPTY;
    for (size_t corner = 0; corner < 3; corner++)
        box_include(&box, plan->vertices[plan->common.corners[(size_t)triangle * 3 + corner]]);
    float side = plan->grid.tile_size[0], border = (float)(plan->common.border_cells + 1) * plan->common.cell_size;
    vec3 least = point_minus(box.least, plan->bounds.least), most = point_minus(box.most, plan->bounds.least);
    uint32_t first_x = tile_along(least.x - border, side, plan->columns);
    uint32_t last_x = tile_along(most.x + border, side, plan->columns);
    uint32_t last_y = tile_along(most.z + border, side, plan->rows);
    for (uint32_t y = tile_along(least.z - border, side, plan->rows); y <= last_y; y++) {
        for (uint32_t x = first_x; x <= last_x; x++) {
            tile_work *tile = &shop->tiles[y * plan->columns + x];
            tile->bottom = tile->triangles.count ? lesser(tile->bottom, box.least.y) : box.least.y;
            tile->top = tile->triangles.count ? greater(tile->top, box.most.y) : box.most.y;
            if (!ARRAY_PUSH(tile->triangles, triangle))
                return false;
        }
    }
    return true;
}

static bool bake_one(const bakery *shop, uint32_t index, error *err)
{
    tile_work *tile = &shop->tiles[index];
    detour_tile_job job = shop->plan->common;
    job.x = (int)(index % shop->plan->columns);
    job.y = (int)(index / shop->plan->columns);
    job.bottom = tile->bottom;
    job.top = tile->top;
    job.triangles = tile->triangles.items;
    job.triangle_count = tile->triangles.count;
    return !job.triangle_count || detour_bake_tile(&job, &tile->bytes, &tile->size, err);
}

static bool bake_next(bakery *shop)
{
    uint32_t index = shop->failed ? shop->count : shop->next++;
    if (index >= shop->count)
        return false;
    if (!bake_one(shop, index, NULL))
        shop->failed = shop->tiles[index].failed = true;
    shop->done++;
    return true;
}

static void *keep_baking(void *shop)
{
    while (bake_next(shop)) {
    }
    return NULL;
}

static void bake_all(bakery *shop)
{
    const bake_settings *settings = shop->plan->settings;
    pthread_t threads[MOST_THREADS];
    uint32_t wanted = settings->threads ? settings->threads : usable_cores(), started = 0;
    while (started + 1 < wanted && started + 1 < shop->count && started < MOST_THREADS &&
           pthread_create(&threads[started], NULL, keep_baking, shop) == 0)
        started++;
    while (bake_next(shop))
        if (settings->progress)
            settings->progress(settings->context, shop->done, shop->count);
    while (started)
        pthread_join(threads[--started], NULL);
}

static bool gather(bakery *shop, nav_file *file)
{
    const bake_plan *plan = shop->plan;
    for (uint32_t i = 0; i < shop->count; i++) {
        tile_work *tile = &shop->tiles[i];
        error err;
        /* A failed tile is baked again for its message, so that the message is the same for any number of threads. */
        if ((tile->failed && !bake_one(shop, i, &err)) ||
            (tile->bytes && !nav_file_add_tile(file, (span){tile->bytes, tile->size}, TILE_LINK_BYTES, &err))) {
            uint32_t column = i % plan->columns, row = i / plan->columns;
            vec3 at = {plan->grid.origin[0] + ((float)column + 0.5f) * plan->grid.tile_size[0], tile->bottom,
                       plan->grid.origin[2] + ((float)row + 0.5f) * plan->grid.tile_size[1]};
            at = from_recast_axes(at, plan->up);
            return PLAN_FAIL(plan, "near [%g, %g, %g]: %s", at.x, at.y, at.z, err.text);
        }
    }
    return !shop->failed || PLAN_FAIL(plan, "out of memory");
}

bool plan_bake_tiles(const bake_plan *plan, nav_file *file)
{
    bakery shop = {.plan = plan, .count = plan->columns * plan->rows};
    shop.tiles = calloc(shop.count, sizeof *shop.tiles);
    bool room = shop.tiles;
    for (uint32_t i = 0; room && i < level_triangles(plan->level); i++)
        room = share_triangle(&shop, i);
    if (room)
        bake_all(&shop);
    bool baked = room ? gather(&shop, file) : PLAN_FAIL(plan, "out of memory");
    for (uint32_t i = 0; shop.tiles && i < shop.count; i++) {
        ARRAY_FREE(shop.tiles[i].triangles);
        free(shop.tiles[i].bytes);
    }
    free(shop.tiles);
    return baked;
}
