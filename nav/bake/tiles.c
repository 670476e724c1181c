#include "nav/bake/tiles.h"

#include "core/base/quota.h"
#include "nav/file/detour_tile.h"
#include "nav/voxel/tile.h"

#include <pthread.h>
#include <stdatomic.h>

enum { MOST_THREADS = 256 };

typedef struct tile_work {
    ARRAY(uint32_t) triangles;
    float bottom; /* Of the triangles, for messages. */
    char *bytes;
    size_t size;
    bool failed;
} tile_work;

typedef struct tile_queue {
    const bake_config *config;
    tile_work *tiles;
    uint32_t count;
    atomic_uint next, done;
    atomic_bool failed;
} tile_queue;

static uint32_t tile_along(float offset, float side, uint32_t count)
{
    return (uint32_t)lesser(greater(offset / side, 0), (float)(count - 1));
}

static bool share_triangle(tile_queue *queue, uint32_t triangle)
{
    const bake_config *config = queue->config;
    box3 box = BOX_EMPTY;
    for (size_t corner = 0; corner < 3; corner++)
        box_include(&box, config_corner(config, triangle, corner));
    float side = config->grid.tile_size[0],
          border = (float)(config->common.border_cells + 1) * config->common.cell_size;
    vec3 least = point_minus(box.least, config->bounds.least), most = point_minus(box.most, config->bounds.least);
    uint32_t first_x = tile_along(least.x - border, side, config->columns);
    uint32_t last_x = tile_along(most.x + border, side, config->columns);
    uint32_t last_y = tile_along(most.z + border, side, config->rows);
    for (uint32_t y = tile_along(least.z - border, side, config->rows); y <= last_y; y++) {
        for (uint32_t x = first_x; x <= last_x; x++) {
            tile_work *tile = &queue->tiles[y * config->columns + x];
            tile->bottom = tile->triangles.count ? lesser(tile->bottom, box.least.y) : box.least.y;
            if (!ARRAY_PUSH(tile->triangles, triangle))
                return false;
        }
    }
    return true;
}

static bool bake_one(const tile_queue *queue, uint32_t index, error *err)
{
    tile_work *tile = &queue->tiles[index];
    tile_job job = queue->config->common;
    job.x = (int)(index % queue->config->columns);
    job.y = (int)(index / queue->config->columns);
    job.triangles = tile->triangles.items;
    job.triangle_count = tile->triangles.count;
    return !job.triangle_count || tile_bake(&job, &tile->bytes, &tile->size, err);
}

static bool bake_next(tile_queue *queue)
{
    uint32_t index = queue->failed ? queue->count : queue->next++;
    if (index >= queue->count)
        return false;
    if (!bake_one(queue, index, NULL))
        queue->failed = queue->tiles[index].failed = true;
    queue->done++;
    return true;
}

static void *keep_baking(void *queue)
{
    while (bake_next(queue)) {
    }
    return NULL;
}

static void bake_all(tile_queue *queue)
{
    const bake_settings *settings = queue->config->settings;
    pthread_t threads[MOST_THREADS];
    uint32_t wanted = settings->threads ? settings->threads : usable_cores(), started = 0;
    while (started + 1 < wanted && started + 1 < queue->count && started < MOST_THREADS &&
           pthread_create(&threads[started], NULL, keep_baking, queue) == 0)
        started++;
    while (bake_next(queue))
        if (settings->progress)
            settings->progress(settings->context, queue->done, queue->count);
    while (started)
        pthread_join(threads[--started], NULL);
}

static bool gather(tile_queue *queue, nav_file *file)
{
    const bake_config *config = queue->config;
    for (uint32_t i = 0; i < queue->count; i++) {
        tile_work *tile = &queue->tiles[i];
        error err;
        /* A failed tile is baked again for its message, so that the message is the same for any number of threads. */
        if ((tile->failed && !bake_one(queue, i, &err)) ||
            (tile->bytes && !nav_file_add_tile(file, (span){tile->bytes, tile->size}, TILE_LINK_BYTES, &err))) {
            uint32_t column = i % config->columns, row = i / config->columns;
            vec3 at = {config->grid.origin[0] + ((float)column + 0.5f) * config->grid.tile_size[0], tile->bottom,
                       config->grid.origin[2] + ((float)row + 0.5f) * config->grid.tile_size[1]};
            at = from_recast_axes(at, config->up);
            return BAKE_FAIL(config, "near [%g, %g, %g]: %s", at.x, at.y, at.z, err.text);
        }
    }
    return !queue->failed || BAKE_FAIL(config, "out of memory");
}

bool bake_tiles(const bake_config *config, nav_file *file)
{
    tile_queue queue = {.config = config, .count = config->columns * config->rows};
    queue.tiles = calloc(queue.count, sizeof *queue.tiles);
    bool room = queue.tiles;
    for (uint32_t i = 0; room && i < level_triangles(config->level); i++)
        room = share_triangle(&queue, i);
    if (room)
        bake_all(&queue);
    bool baked = room ? gather(&queue, file) : BAKE_FAIL(config, "out of memory");
    for (uint32_t i = 0; queue.tiles && i < queue.count; i++) {
        ARRAY_FREE(queue.tiles[i].triangles);
        free(queue.tiles[i].bytes);
    }
    free(queue.tiles);
    return baked;
}
