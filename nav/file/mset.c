/* RecastDemo's MSET: a header, then for each tile a reference, a size and the tile. */
#include "nav/file/detour_tile.h"
#include "nav/file/nav_file.h"

#include <stdio.h>

enum { SET_VERSION = 1, SET_HEADER_BYTES = 40, SEARCH_BYTES = 96 };
/* Agents are under 20 m and over 20 cm tall. */
#define LEAST_HEIGHT_IN_CM 20.0f

typedef struct set_layout {
    size_t reference_bytes, padding, link_bytes;
} set_layout;

static const set_layout layouts[] = {
    {4, 0, TILE_LINK_BYTES},
    {8, 4, TILE_WIDE_LINK_BYTES},
    {8, 0, TILE_WIDE_LINK_BYTES},
};

/* The header does not say how wide references are, but the first tile's position does. */
static const set_layout *find_layout(span tiles)
{
    for (const set_layout *layout = layouts; layout < layouts + COUNT_OF(layouts); layout++) {
        reader in = reader_of(tiles);
        reader_take(&in, layout->reference_bytes + sizeof(uint32_t) + layout->padding);
        if (reader_u32(&in) == TILE_MAGIC)
            return layout;
    }
    return NULL;
}

static bool fail_truncated(error *err, uint32_t tile, uint32_t count)
{
    return FAIL(err, ERROR_DOCUMENT, "the tile set is truncated in tile %u of %u; copy or save it again", tile, count);
}

static bool read_tiles(nav_file *file, reader *in, uint32_t count, error *err)
{
    const set_layout *layout = find_layout(in->rest);
    if (!layout && in->rest.size < SEARCH_BYTES)
        return fail_truncated(err, 1, count);
    if (!layout)
        return FAIL(err, ERROR_DOCUMENT,
                    "the tiles are not in Detour's layout: they come from a modified Detour such as Unreal's, or are "
                    "damaged; export the level as OBJ and use `copse nav bake`");
    for (uint32_t i = 0; i < count; i++) {
        reader_take(in, layout->reference_bytes);
        uint32_t size = reader_u32(in);
        reader_take(in, layout->padding);
        span tile = reader_take(in, size);
        if (in->failed)
            return fail_truncated(err, i + 1, count);
        if (!size)
            break; /* As RecastDemo does. */
        if (!nav_file_add_tile(file, tile, layout->link_bytes, err))
            return false;
    }
    return file->tile_sizes.count || FAIL(err, ERROR_DOCUMENT, "the tile set's first tile is empty");
}

/* A tile set names nothing, so its areas get RecastDemo's names, and each gets a filter that keeps out of it. */
static void make_metadata(nav_file *file)
{
    static const char *const demo_names[] = {"ground", "water", "road", "door", "grass", "jump"};
    nav_metadata *metadata = &file->metadata;
    tile_header first;
    memcpy(&first, file->tile_bytes.bytes, sizeof first);
    metadata->up = UP_Y;
    metadata->unit = first.agent_height < LEAST_HEIGHT_IN_CM ? UNIT_M : UNIT_CM;
    metadata->unit_is_guess = true;
    metadata->agent_radius = first.agent_radius;
    metadata->agent_height = first.agent_height;
    nav_metadata_add_filter(metadata, span_of(""));
    for (uint32_t number = 0; number < NAV_MOST_AREAS; number++) {
        if (!(file->tile_areas >> number & 1))
            continue;
        char filter[32];
        if (number < COUNT_OF(demo_names))
            snprintf(filter, sizeof filter, "no_%s", demo_names[number]);
        else
            snprintf(filter, sizeof filter, "no_area%u", number);
        uint32_t area = nav_metadata_add_area(metadata, span_of(filter + strlen("no_")));
        file->area_of[number] = (uint8_t)area;
        if (metadata->filter_count < NAV_MOST_FILTERS)
            nav_metadata_add_filter(metadata, span_of(filter))->excluded = UINT64_C(1) << area;
    }
}

bool nav_tile_set_read(nav_file *file, span bytes, error *err)
{
    reader in = reader_of(bytes), header = reader_of(reader_take(&in, SET_HEADER_BYTES));
    if (in.failed)
        return FAIL(err, ERROR_DOCUMENT, "the tile set is truncated in its header; copy or save it again");
    reader_take(&header, sizeof(uint32_t));
    uint32_t version = reader_u32(&header), count = reader_u32(&header);
    reader_copy(&header, file->grid.origin, sizeof file->grid.origin);
    reader_copy(&header, file->grid.tile_size, sizeof file->grid.tile_size);
    if (version != SET_VERSION)
        return FAIL(err, ERROR_DOCUMENT,
                    "the tile set has version %#x, not RecastDemo's %d; save it C-compatible, or use `copse nav bake`",
                    version, SET_VERSION);
    if (!count)
        return FAIL(err, ERROR_DOCUMENT, "the tile set has no tiles; build them in RecastDemo before saving");
    if (!read_tiles(file, &in, count, err))
        return false;
    file->from_tile_set = true;
    make_metadata(file);
    return true;
}
