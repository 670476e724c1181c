/* Copse's file: MAGIC, u32 version, u64 size of the body, u64 hash of the body, then the body as written below.
 * In version 1 the body is the mesh. In version 2 it is a byte that says whether the mesh is a tile set, the mesh as a
 * span, and the triangles that block sight. */
#include "nav/file/nav_file.h"

#include "core/base/hash.h"
#include "core/base/text.h"
#include "nav/file/detour_tile.h"
#include "nav/geometry.h"

#define MAGIC "COPSENAV"
#define BAKE_INSTEAD "; export the level as OBJ and use `copse nav bake`"

enum { MAGIC_BYTES = sizeof MAGIC - 1, MESH_ONLY_VERSION = 1, FORMAT_VERSION = 2 };

static void put_floats(buffer *out, const void *floats, size_t count)
{
    buffer_put(out, floats, count * sizeof(float));
}

static void write_metadata(const nav_metadata *metadata, buffer *out)
{
    buffer_put_u8(out, (uint8_t)metadata->up);
    buffer_put_u8(out, (uint8_t)metadata->unit);
    buffer_put_u8(out, metadata->unit_is_guess);
    put_floats(out, &metadata->agent_radius, 1);
    put_floats(out, &metadata->agent_height, 1);
    buffer_put_u32(out, metadata->area_count);
    for (uint32_t i = 0; i < metadata->area_count; i++)
        buffer_put_span(out, span_of(metadata->area_names[i]));
    buffer_put_u32(out, metadata->filter_count);
    for (uint32_t i = 0; i < metadata->filter_count; i++) {
        buffer_put_span(out, span_of(metadata->filters[i].name));
        buffer_put_u64(out, metadata->filters[i].excluded);
        put_floats(out, metadata->filters[i].costs, metadata->area_count);
    }
}

static void write_body(const nav_file *file, buffer *out)
{
    write_metadata(&file->metadata, out);
    buffer_put_u32(out, file->links.count);
    for (uint32_t i = 0; i < file->links.count; i++) {
        const nav_link *link = &file->links.items[i];
        put_floats(out, &link->from, 3);
        put_floats(out, &link->to, 3);
        buffer_put_u8(out, (uint8_t)link->area);
        buffer_put_u8(out, link->one_way);
    }
    put_floats(out, file->grid.origin, 3);
    put_floats(out, file->grid.tile_size, 2);
    buffer_put_u32(out, file->tile_sizes.count);
    const char *tile = file->tile_bytes.bytes;
    for (uint32_t i = 0; i < file->tile_sizes.count; i++) {
        buffer_put_span(out, (span){tile, file->tile_sizes.items[i]});
        tile += file->tile_sizes.items[i];
    }
}

static void write_with_triangles(const nav_file *file, buffer *out)
{
    buffer mesh = {0};
    if (!file->from_tile_set)
        write_body(file, &mesh);
    buffer_put_u8(out, file->from_tile_set);
    buffer_put_span(out, file->from_tile_set ? file->tile_set : buffer_span(&mesh));
    soup_write(&file->walls, out);
    soup_write(&file->volumes, out);
    out->failed |= mesh.failed;
    buffer_free(&mesh);
}

void nav_file_write(const nav_file *file, buffer *out)
{
    buffer body = {0};
    bool has_triangles = soup_triangles(&file->walls);
    (has_triangles ? write_with_triangles : write_body)(file, &body);
    buffer_put(out, MAGIC, MAGIC_BYTES);
    buffer_put_u32(out, has_triangles ? FORMAT_VERSION : MESH_ONLY_VERSION);
    buffer_put_u64(out, body.size);
    buffer_put_u64(out, hash_add_span(0, buffer_span(&body)));
    buffer_put(out, body.bytes, body.size);
    out->failed |= body.failed;
    buffer_free(&body);
}

static bool read_number(reader *in, float least, float most, float *value)
{
    reader_copy(in, value, sizeof *value);
    return *value >= least && *value <= most;
}

static bool read_filter(reader *in, nav_metadata *metadata)
{
    span name = reader_span(in);
    if (metadata->filter_count ? !text_check_name(name, "filter", NULL) : name.size != 0)
        return false;
    nav_filter *filter = nav_metadata_add_filter(metadata, name.size ? name : span_of(""));
    filter->excluded = reader_u64(in);
    for (uint32_t area = 0; area < metadata->area_count; area++)
        if (!read_number(in, 1, NAV_MOST_COST, &filter->costs[area]))
            return false;
    return true;
}

static bool read_metadata(reader *in, nav_metadata *metadata)
{
    uint8_t up = reader_u8(in), unit = reader_u8(in);
    metadata->up = up;
    metadata->unit = unit;
    metadata->unit_is_guess = reader_u8(in);
    if (up > UP_Y || unit > UNIT_M || !read_number(in, 0, NAV_MOST_COORDINATE, &metadata->agent_radius) ||
        !read_number(in, 0, NAV_MOST_COORDINATE, &metadata->agent_height))
        return false;
    for (uint32_t left = reader_u32(in); left; left--) {
        span name = reader_span(in);
        if (metadata->area_count == NAV_MOST_AREAS || !text_check_name(name, "area", NULL))
            return false;
        nav_metadata_add_area(metadata, name);
    }
    for (uint32_t left = reader_u32(in); left; left--)
        if (metadata->filter_count == NAV_MOST_FILTERS || !read_filter(in, metadata))
            return false;
    return metadata->area_count && metadata->filter_count && !metadata->filters->excluded;
}

static bool fail_damaged(error *err, const char *part)
{
    return FAIL(err, ERROR_DOCUMENT, "the navigation data is damaged in its %s; bake it again", part);
}

static bool read_links(reader *in, nav_file *file, error *err)
{
    for (uint32_t left = reader_u32(in); left; left--) {
        nav_link link;
        reader_copy(in, &link.from, sizeof link.from);
        reader_copy(in, &link.to, sizeof link.to);
        link.area = reader_u8(in);
        link.one_way = reader_u8(in);
        if (in->failed || left > NAV_MOST_LINKS || link.area >= file->metadata.area_count || !point_usable(link.from) ||
            !point_usable(link.to))
            return fail_damaged(err, "links");
        if (!ARRAY_PUSH(file->links, link))
            return FAIL_MEMORY(err);
    }
    return true;
}

static bool read_body(reader *in, nav_file *file, error *err)
{
    if (!read_metadata(in, &file->metadata))
        return fail_damaged(err, "areas and filters");
    if (!read_links(in, file, err))
        return false;
    reader_copy(in, file->grid.origin, sizeof file->grid.origin);
    reader_copy(in, file->grid.tile_size, sizeof file->grid.tile_size);
    for (uint32_t left = reader_u32(in); left; left--)
        if (!nav_file_add_tile(file, reader_span(in), TILE_LINK_BYTES, err))
            return false;
    for (uint32_t area = 0; area < NAV_MOST_AREAS; area++)
        file->area_of[area] = (uint8_t)area;
    bool areas_known = file->tile_areas >> (file->metadata.area_count - 1) <= 1;
    return (areas_known && !in->failed && !in->rest.size) || fail_damaged(err, "tiles");
}

static bool read_tile_set(nav_file *file, span bytes, error *err)
{
    file->tile_set = bytes;
    return nav_tile_set_read(file, bytes, err);
}

static bool read_with_triangles(reader *in, nav_file *file, error *err)
{
    bool is_tile_set = reader_u8(in);
    reader mesh = reader_of(reader_span(in));
    if (!(is_tile_set ? read_tile_set(file, mesh.rest, err) : read_body(&mesh, file, err)))
        return false;
    if (!soup_read(&file->walls, 0, in) || !soup_read(&file->volumes, file->metadata.area_count, in))
        return FAIL_MEMORY(err);
    return (!in->failed && !in->rest.size) || fail_damaged(err, "triangles");
}

static bool read_own_file(nav_file *file, span bytes, error *err)
{
    reader in = reader_of(bytes);
    reader_take(&in, MAGIC_BYTES);
    uint32_t version = reader_u32(&in);
    uint64_t size = reader_u64(&in), hash = reader_u64(&in);
    if (version > FORMAT_VERSION)
        return FAIL(err, ERROR_DOCUMENT, "the navigation data has format %u, from a newer Copse; this one reads %d",
                    version, FORMAT_VERSION);
    if (in.failed || size > in.rest.size)
        return FAIL(err, ERROR_DOCUMENT, "the navigation data is truncated after %zu bytes; copy or bake it again",
                    bytes.size);
    if (size != in.rest.size || hash != hash_add_span(0, in.rest))
        return FAIL(err, ERROR_DOCUMENT,
                    "the navigation data is damaged: its checksum is wrong; copy or bake it again");
    return version == FORMAT_VERSION ? read_with_triangles(&in, file, err) : read_body(&in, file, err);
}

static const char *describe_foreign_file(span bytes)
{
    /* Recast's magic numbers read backwards in a little-endian file. */
    static const struct {
        const char *magic, *what;
    } kinds[] = {
        {"TEST", "this is a tile cache (TSET), which holds no polygons; save it from RecastDemo's Tile Mesh sample, "
                 "or use `copse nav bake` on the level's OBJ"},
        {"TSET", "this is a big-endian tile cache (TSET), which holds no polygons" BAKE_INSTEAD},
        {"MSET",
         "this is a big-endian tile set, as recast4j writes by default; save it little-endian and C-compatible"},
        {"glTF", "this is level geometry (GLB), not navigation data; use `copse nav bake` on it first"},
        {"VAND", "this is a single Detour tile, not a tile set (MSET)" BAKE_INSTEAD},
        {"\xC1\x83\x2A\x9E", "this is an Unreal package, whose tiles have a modified layout" BAKE_INSTEAD},
    };
    if (!bytes.size)
        return "the navigation data is empty";
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (span_starts_with(bytes, kinds[i].magic))
            return kinds[i].what;
    if (memmem(bytes.bytes, bytes.size, "\nv ", 3))
        return "this is level geometry (OBJ), not navigation data; use `copse nav bake` on it first";
    return "this is not navigation data: expected a file from `copse nav bake`, or a RecastDemo tile set (MSET)";
}

bool nav_file_read(nav_file *file, span bytes, error *err)
{
    if (bytes.size > NAV_MOST_BYTES)
        return FAIL(err, ERROR_LIMIT, "the navigation data is over the limit of %d MiB", NAV_MOST_BYTES >> 20);
    if (span_starts_with(bytes, MAGIC))
        return read_own_file(file, bytes, err);
    if (span_starts_with(bytes, "TESM"))
        return read_tile_set(file, bytes, err);
    return FAIL(err, ERROR_DOCUMENT, "%s", describe_foreign_file(bytes));
}

bool nav_file_add_tile(nav_file *file, span bytes, size_t link_bytes, error *err)
{
    size_t start = file->tile_bytes.size;
    error cause;
    if (!tile_import(bytes, link_bytes, &file->tile_bytes, &file->tile_areas, &cause))
        return FAIL(err, cause.code, "tile %u: %s", file->tile_sizes.count + 1, cause.text);
    return ARRAY_PUSH(file->tile_sizes, (uint32_t)(file->tile_bytes.size - start)) || FAIL_MEMORY(err);
}

detour_mesh *nav_file_join(nav_file *file, error *err)
{
    return detour_join(&file->grid, file->tile_bytes.bytes, file->tile_sizes.items, file->tile_sizes.count, err);
}

void nav_file_free(nav_file *file)
{
    ARRAY_FREE(file->links);
    ARRAY_FREE(file->tile_sizes);
    buffer_free(&file->tile_bytes);
    soup_free(&file->walls);
    soup_free(&file->volumes);
}
