#include "nav/file/detour_tile.h"

#include "nav/geometry.h"
#include "nav/nav.h"

enum {
    MOST_INDEX = 0xffff,
    MOST_TILE_COORDINATE = 1 << 24,
    MOST_BORDER_EDGES = 8192, /* Detour's time to join two tiles grows with the square of this. */
    BORDER_EDGE = 0x8000,
    BORDER_SIDES = 8,
    AREA_BITS = 6,
    OUTLINE_FLAGS = 0x15, /* A triangle's edges that lie on its polygon's outline. */
};

typedef struct tile_polygon {
    uint32_t first_link;
    uint16_t vertices[NAV_MOST_CORNERS], neighbours[NAV_MOST_CORNERS], flags;
    uint8_t corners, area_and_type;
} tile_polygon;

typedef struct tile_detail {
    uint32_t first_vertex, first_triangle;
    uint8_t vertices, triangles;
} tile_detail;

typedef struct tile_triangle {
    uint8_t vertices[3], flags;
} tile_triangle;

typedef struct tile_box {
    uint16_t least[3], most[3];
    int32_t index; /* A polygon, or minus the number of boxes to skip. */
} tile_box;

typedef struct tile_connection {
    float ends[6], radius;
    uint16_t polygon;
    uint8_t flags, side;
    uint32_t user;
} tile_connection;

_Static_assert(sizeof(tile_header) == 100 && sizeof(tile_polygon) == 32 && sizeof(tile_detail) == 12 &&
                   sizeof(tile_box) == 16 && sizeof(tile_connection) == 36,
               "the sizes are those of the file format");

typedef struct tile_parts {
    const tile_header *header;
    const float *vertices, *detail_vertices;
    const tile_polygon *polygons;
    const tile_detail *details;
    tile_triangle *triangles;
    const tile_box *boxes;
    const tile_connection *connections;
} tile_parts;

static size_t bytes_before_links(const tile_header *header)
{
    return sizeof *header + header->vertices * sizeof(vec3) + header->polygons * sizeof(tile_polygon);
}

static size_t bytes_after_links(const tile_header *header)
{
    return header->details * sizeof(tile_detail) + header->detail_vertices * sizeof(vec3) +
           header->detail_triangles * sizeof(tile_triangle) + header->boxes * sizeof(tile_box) +
           header->connections * sizeof(tile_connection);
}

static tile_parts parts_of(void *bytes)
{
    const tile_header *header = bytes;
    tile_parts tile = {.header = header, .vertices = (const void *)(header + 1)};
    tile.polygons = (const void *)(tile.vertices + (size_t)header->vertices * 3);
    tile.details = (void *)((char *)bytes + bytes_before_links(header) + (size_t)header->links * TILE_LINK_BYTES);
    tile.detail_vertices = (const void *)(tile.details + header->details);
    tile.triangles = (void *)(tile.detail_vertices + (size_t)header->detail_vertices * 3);
    tile.boxes = (const void *)(tile.triangles + header->detail_triangles);
    tile.connections = (const void *)(tile.boxes + header->boxes);
    return tile;
}

static bool all_usable(const float *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!coordinate_usable(numbers[i]))
            return false;
    return true;
}

static bool within(int32_t value, int32_t most)
{
    return value >= -most && value <= most;
}

/* These return what is wrong, or NULL. */
static const char *check_header(const tile_header *header)
{
    if (!header->polygons || header->polygons > MOST_INDEX || header->vertices > MOST_INDEX || !header->links ||
        header->details != header->ground_polygons ||
        (uint64_t)header->ground_polygons + header->connections != header->polygons)
        return "its counts do not agree";
    if (!within(header->x, MOST_TILE_COORDINATE) || !within(header->y, MOST_TILE_COORDINATE))
        return "its place is out of range";
    float sizes[] = {header->agent_height, header->agent_radius, header->agent_climb, header->box_scale};
    if (!all_usable(sizes, 4) || !all_usable(header->least, 3) || !all_usable(header->most, 3) ||
        header->agent_height <= 0 || header->agent_radius < 0)
        return "a size in its header is out of range";
    return NULL;
}

static const char *check_polygons(const tile_parts *tile, uint64_t *areas)
{
    uint32_t border_edges = 0;
    for (uint32_t i = 0; i < tile->header->polygons; i++) {
        const tile_polygon *polygon = &tile->polygons[i];
        bool is_link = i >= tile->header->ground_polygons;
        if (polygon->area_and_type >> AREA_BITS != is_link)
            return "a polygon is of the wrong type";
        if (is_link ? polygon->corners != 2 : polygon->corners < 3 || polygon->corners > NAV_MOST_CORNERS)
            return "a polygon has a wrong number of corners";
        for (uint32_t corner = 0; corner < polygon->corners; corner++) {
            uint32_t neighbour = polygon->neighbours[corner];
            bool border = neighbour & BORDER_EDGE;
            if (polygon->vertices[corner] >= tile->header->vertices)
                return "a polygon names a vertex that does not exist";
            if ((is_link && neighbour) ||
                (border ? neighbour >= BORDER_EDGE + BORDER_SIDES : neighbour > tile->header->ground_polygons))
                return "a polygon names a neighbour that does not exist";
            border_edges += border;
        }
        if (polygon->flags)
            *areas |= UINT64_C(1) << (polygon->area_and_type % NAV_MOST_AREAS);
    }
    return border_edges > MOST_BORDER_EDGES ? "it has over 8192 edges on its border" : NULL;
}

static const char *check_details(const tile_parts *tile)
{
    uint64_t triangles = 0;
    for (uint32_t i = 0; i < tile->header->details; i++) {
        const tile_detail *detail = &tile->details[i];
        triangles += detail->triangles;
        if (!detail->triangles || triangles > tile->header->detail_triangles ||
            (uint64_t)detail->first_triangle + detail->triangles > tile->header->detail_triangles ||
            (uint64_t)detail->first_vertex + detail->vertices > tile->header->detail_vertices)
            return "a polygon's height detail is out of range";
        tile_triangle *first = &tile->triangles[detail->first_triangle];
        unsigned flags = 0;
        for (const tile_triangle *each = first; each < first + detail->triangles; each++) {
            for (int corner = 0; corner < 3; corner++)
                if (each->vertices[corner] >= tile->polygons[i].corners + detail->vertices)
                    return "a triangle names a vertex that does not exist";
            flags |= each->flags;
        }
        /* Recast can leave these all unset far from the origin, and Detour then follows a null pointer. */
        if (!(flags & OUTLINE_FLAGS))
            first->flags |= OUTLINE_FLAGS;
    }
    return NULL;
}

static const char *check_rest(const tile_parts *tile)
{
    const tile_header *header = tile->header;
    if (!all_usable(tile->vertices, (size_t)header->vertices * 3) ||
        !all_usable(tile->detail_vertices, (size_t)header->detail_vertices * 3))
        return "a vertex is not a usable number";
    for (uint32_t i = 0; i < header->boxes; i++) {
        int64_t index = tile->boxes[i].index;
        if (index >= header->ground_polygons || -index > header->boxes - i)
            return "its tree of boxes is out of range";
    }
    for (uint32_t i = 0; i < header->connections; i++) {
        const tile_connection *connection = &tile->connections[i];
        if (connection->polygon != header->ground_polygons + i || !all_usable(connection->ends, 6) ||
            !coordinate_usable(connection->radius))
            return "an off-mesh link is out of range";
    }
    return NULL;
}

static const char *check_parts(const tile_parts *tile, uint64_t *areas)
{
    const char *fault = check_header(tile->header);
    fault = fault ? fault : check_polygons(tile, areas);
    fault = fault ? fault : check_details(tile);
    return fault ? fault : check_rest(tile);
}

bool tile_import(span bytes, size_t link_bytes, buffer *out, uint64_t *areas, error *err)
{
    tile_header header;
    reader in = reader_of(bytes);
    reader_copy(&in, &header, sizeof header);
    if (in.failed || header.magic != TILE_MAGIC)
        return FAIL(err, ERROR_DOCUMENT, "it does not start as a Detour tile does");
    if (header.version != TILE_VERSION)
        return FAIL(err, ERROR_DOCUMENT, "it has version %u of Detour's format, not %d", header.version, TILE_VERSION);
    size_t before = bytes_before_links(&header), after = bytes_after_links(&header), start = out->size;
    if (before + header.links * link_bytes + after != bytes.size)
        return FAIL(err, ERROR_DOCUMENT,
                    "its counts do not add up to its %zu bytes: it is damaged, or comes from a modified Detour such "
                    "as Unreal's; export the level as OBJ and use `copse nav bake`",
                    bytes.size);
    /* Detour makes the links afresh, so narrowing references only takes leaving them less room. */
    buffer_put(out, bytes.bytes, before + (size_t)header.links * TILE_LINK_BYTES);
    buffer_put(out, bytes.bytes + bytes.size - after, after);
    if (out->failed)
        return FAIL_MEMORY(err);
    tile_parts tile = parts_of(out->bytes + start);
    const char *fault = check_parts(&tile, areas);
    return !fault || FAIL(err, ERROR_DOCUMENT, "it is damaged: %s", fault);
}
