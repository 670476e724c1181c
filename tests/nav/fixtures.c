#include "tests/nav/fixtures.h"

#include "core/base/hash.h"
#include "nav/file/detour_tile.h"

#include <stdio.h>
#include <unistd.h>

enum { POLYGON_BYTES = 32, WATER = 1 };

const char yard_obj[] = "g yard\nv 0 0 0\nv 0 0 10\nv 30 0 10\nv 30 0 0\nf 1 2 3 4\n"
                        "usemtl Water.001\nv 18 0 0\nv 18 0 8\nv 22 0 8\nv 22 0 0\nf -4 -3 -2 -1\nusemtl stone\n"
                        "g balcony\nv 0 3 0\nv 0 3 4\nv 4 3 4\nv 4 3 0\nf -4 -3 -2 -1\n"
                        "g island far\nv 100 0 0\nv 100 0 10\nv 110 0 10\nv 110 0 0\nf -4 -3 -2 -1\n";

const char yard_settings[] = "up: y\nunit: m\n"
                             "areas:\n"
                             "  door: {volumes: [{min: [10, 0, 0], max: [10.05, 2, 10]}]}\n"
                             "  pond: {materials: water*}\n"
                             "  zip: {}\n"
                             "filters:\n"
                             "  dry: {exclude: [pond]}\n"
                             "  wary: {costs: {pond: 20}}\n"
                             "  walker: {exclude: zip}\n"
                             "links:\n"
                             "  - {from: [28, 0, 5], to: [102, 0, 5], one_way: true, area: zip}\n";

const char *floor_obj(float x0, float z0, float x1, float z1, float y)
{
    return formatted("v %1$g %5$g %2$g\nv %1$g %5$g %4$g\nv %3$g %5$g %4$g\nv %3$g %5$g %2$g\nf -4 -3 -2 -1\n", x0, z0,
                     x1, z1, y);
}

shell_result bake_text(const char *obj, const char *settings, const char *flags)
{
    scratch_file("level.obj", obj);
    scratch_file("bake.yaml", settings ? settings : "");
    return shell("cd %s && copse nav bake level.obj -o out.nav %s %s", scratch_folder(),
                 settings ? "--settings bake.yaml" : "", flags);
}

span baked_bytes(const char *obj, const char *settings)
{
    shell_result baked = bake_text(obj, settings, "");
    if (baked.status)
        CHECK_TEXT(baked.err, "");
    REQUIRE(baked.status == 0);
    return file_contents(formatted("%s/out.nav", scratch_folder()));
}

static void release_buffer(void *bytes)
{
    buffer_free(bytes);
    free(bytes);
}

buffer *test_buffer(void)
{
    buffer *bytes = calloc(1, sizeof *bytes);
    REQUIRE(bytes);
    suite_defer(release_buffer, bytes);
    return bytes;
}

span baked_grid(grid_map grid, float cell_size)
{
    buffer *baked = test_buffer();
    REQUIRE(grid_bake(grid, cell_size, baked));
    return buffer_span(baked);
}

mesh_pair *open_pair(span bytes)
{
    error err = {0};
    mesh_pair *pair = mesh_pair_open(bytes, &err);
    CHECK_TEXT(err.text, "");
    REQUIRE(pair);
    suite_defer(mesh_pair_close, pair);
    return pair;
}

nav_query query_of(const mesh_pair *pair, const char *filter)
{
    int number = nav_mesh_find_filter(pair->mesh, span_of(filter));
    REQUIRE(number >= 0);
    return (nav_query){pair->view, pair->scratch, (uint32_t)number};
}

void close_area(const mesh_pair *pair, const char *area)
{
    int number = nav_mesh_find_area(pair->mesh, span_of(area));
    REQUIRE(number >= 0);
    REQUIRE(nav_view_set_closed(pair->view, UINT64_C(1) << number, NULL));
}

static void put_tile(buffer *out, char *tile, uint32_t size, bool wide, uint64_t *water_seed)
{
    tile_header header;
    memcpy(&header, tile, sizeof header);
    char *polygons = tile + sizeof header + header.vertices * sizeof(vec3);
    for (size_t i = 0; *water_seed && i < header.ground_polygons; i++)
        if (random_next(water_seed) % 5 == 0)
            polygons[(i + 1) * POLYGON_BYTES - 1] = WATER;
    size_t before = (size_t)(polygons - tile) + (size_t)header.polygons * POLYGON_BYTES;
    uint32_t extra = wide ? header.links * (TILE_WIDE_LINK_BYTES - TILE_LINK_BYTES) : 0;
    buffer_put(out, &(uint64_t){1}, wide ? 8 : 4);
    buffer_put(out, &(uint64_t){size + extra}, wide ? 8 : 4);
    buffer_put(out, tile, before);
    for (uint32_t i = 0; i < extra; i++)
        buffer_put_u8(out, 0);
    buffer_put(out, tile + before, size - before);
}

span as_tile_set(span bytes, bool wide_references, uint64_t water_seed)
{
    nav_file *file = &open_pair(bytes)->file;
    buffer *out = test_buffer();
    buffer_put(out, "TESM", 4);
    buffer_put_u32(out, 1);
    buffer_put_u32(out, file->tile_sizes.count);
    buffer_put(out, &file->grid, sizeof file->grid);
    buffer_put_u32(out, 1 << 10);
    buffer_put_u32(out, 1 << 12);
    char *tile = file->tile_bytes.bytes;
    for (uint32_t i = 0; i < file->tile_sizes.count; tile += file->tile_sizes.items[i++])
        put_tile(out, tile, file->tile_sizes.items[i], wide_references, &water_seed);
    return buffer_span(out);
}
