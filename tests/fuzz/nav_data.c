/* Navigation data: whatever loads answers every query, and its connectivity agrees with its search.
 * An input is tried as a file, under a right hash, and as patches to two valid files. */
#include "core/base/hash.h"
#include "nav/file/nav_file.h"
#include "tests/fuzz/target.h"
#include "tests/support/sample_world.h"

/* Where the hash and the body of Copse's own file start. */
enum { HASH_AT = 20, BODY_AT = 28, TILE_SET_HEADER_WORDS = 10 };

static buffer tile_set;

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
        nav_move_along_surface(query, from, to, &point);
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

static void make_tile_set(void)
{
    static nav_file file;
    if (!nav_file_read(&file, sample_mesh(), NULL))
        abort();
    uint32_t header[TILE_SET_HEADER_WORDS] = {'M' << 24 | 'S' << 16 | 'E' << 8 | 'T', 1, file.tile_sizes.count};
    buffer_put(&tile_set, header, sizeof header);
    for (uint32_t i = 0, at = 0; i < file.tile_sizes.count; at += file.tile_sizes.items[i++]) {
        buffer_put_u32(&tile_set, i + 1);
        buffer_put_u32(&tile_set, file.tile_sizes.items[i]);
        buffer_put(&tile_set, file.tile_bytes.bytes + at, file.tile_sizes.items[i]);
    }
}

/* Each three bytes of `patches` are a position and a value. */
static void try_patched(span original, const uint8_t *patches, size_t size)
{
    buffer file = {0};
    buffer_put(&file, original.bytes, original.size);
    for (size_t i = 0; file.size && i + 3 <= size; i += 3)
        file.bytes[(size_t)(patches[i] | patches[i + 1] << 8) % file.size] = (char)patches[i + 2];
    if (file.size >= BODY_AT && memcmp(file.bytes, sample_mesh().bytes, sizeof(uint32_t)) == 0) {
        uint64_t hash = hash_add_span(0, (span){file.bytes + BODY_AT, file.size - BODY_AT});
        memcpy(file.bytes + HASH_AT, &hash, sizeof hash);
    }
    try_file(buffer_span(&file));
    buffer_free(&file);
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc, (void)argv;
    make_tile_set();
    fuzz_seed(sample_mesh());
    fuzz_seed(buffer_span(&tile_set));
    fuzz_seed(span_of("abc"));
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    try_patched((span){(const char *)data, size}, NULL, 0);
    try_patched(sample_mesh(), data, size);
    try_patched(buffer_span(&tile_set), data, size);
    return 0;
}
