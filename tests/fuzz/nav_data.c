/* Navigation data: whatever loads answers every query, and its connectivity agrees with its search.
 * Random bytes would never pass the first checks, so an input is also tried as patches to two valid files. */
#include "core/base/hash.h"
#include "nav/bake.h"
#include "nav/source.h"

/* Where the hash and the body of Copse's own file start. */
enum { HASH_AT = 20, BODY_AT = 28, TILE_SET_HEADER_WORDS = 10 };

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void query_all(nav_query query)
{
    const nav_info *info = nav_mesh_info(nav_view_mesh(query.view));
    uint64_t random = 1;
    for (int i = 0; i < 8; i++) {
        vec3 from = nav_view_polygon(query.view, (uint32_t)(random_next(&random) % info->polygons)).corners[0];
        vec3 to = nav_view_polygon(query.view, (uint32_t)(random_next(&random) % info->polygons)).corners[1], point;
        nav_path path;
        nav_hit hit;
        if (nav_path_exists(query, PATH_REGULAR, from, to) != nav_find_path(query, from, to, false, &path))
            abort();
        nav_find_path(query, from, to, true, &path);
        nav_raycast(query, from, to, &hit);
        nav_random_point(query, from, (float)i, &random, &point);
        nav_nearest_point(query, to, (float)i, &point);
    }
}

static void try_file(span bytes)
{
    nav_mesh *mesh = nav_mesh_load(bytes, NULL);
    nav_view *view = mesh ? nav_view_new(mesh, UP_Z, UNIT_M, NULL) : NULL;
    nav_scratch *scratch = nav_scratch_new();
    for (uint64_t closed = 0; view && scratch && closed <= 2 && nav_view_set_closed(view, closed, NULL); closed += 2)
        query_all((nav_query){view, scratch, nav_mesh_info(mesh)->filters - 1});
    nav_scratch_free(scratch);
    nav_view_free(view);
    nav_mesh_free(mesh);
}

static void make_valid_files(buffer *own, buffer *tile_set)
{
    static bake_settings settings;
    static nav_source source;
    nav_level level = {0};
    report found = {0};
    bake_settings_init(&settings);
    nav_legend_add_area(&settings.legend, span_of("door"));
    if (!ARRAY_PUSH(settings.volumes, (bake_volume){.points = {{3, 0, 0}, {4, 1, 3}}, .count = 2, .area = 1}) ||
        !ARRAY_PUSH(settings.links, (bake_link){.link = {{1, 0, 1}, {13, 0, 1}, .one_way = true}}) ||
        !nav_level_read(&level, span_of("v 0 0 0\nv 0 0 5\nv 14 0 5\nv 14 0 0\nf 1 2 3 4"), "", &found) ||
        !nav_bake(&level, &settings, own, &found) || !nav_source_read(&source, buffer_span(own), NULL))
        abort();
    uint32_t header[TILE_SET_HEADER_WORDS] = {'M' << 24 | 'S' << 16 | 'E' << 8 | 'T', 1, source.tile_sizes.count};
    buffer_put(tile_set, header, sizeof header);
    for (uint32_t i = 0, at = 0; i < source.tile_sizes.count; at += source.tile_sizes.items[i++]) {
        buffer_put_u32(tile_set, i + 1);
        buffer_put_u32(tile_set, source.tile_sizes.items[i]);
        buffer_put(tile_set, source.tile_bytes.bytes + at, source.tile_sizes.items[i]);
    }
    nav_level_free(&level);
}

/* Each three bytes of `patches` are a position and a value. */
static void try_patched(const buffer *valid, const uint8_t *patches, size_t size, bool has_hash)
{
    buffer file = {0};
    buffer_put(&file, valid->bytes, valid->size);
    if (file.size < BODY_AT)
        abort();
    for (size_t i = 0; i + 3 <= size; i += 3)
        file.bytes[(size_t)(patches[i] | patches[i + 1] << 8) % file.size] = (char)patches[i + 2];
    uint64_t hash = hash_add_span(0, (span){file.bytes + BODY_AT, file.size - BODY_AT});
    memcpy(file.bytes + HASH_AT, &hash, has_hash ? sizeof hash : 0);
    try_file(buffer_span(&file));
    buffer_free(&file);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static buffer own, tile_set;
    if (!own.size)
        make_valid_files(&own, &tile_set);
    try_file((span){(const char *)bytes, size});
    try_patched(&own, bytes, size, true);
    try_patched(&tile_set, bytes, size, false);
    return 0;
}
