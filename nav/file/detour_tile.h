/* The bytes of one tile: version 7 of Detour's format, little-endian. Detour itself checks none of its counts. */
#ifndef NAV_FILE_DETOUR_TILE_H
#define NAV_FILE_DETOUR_TILE_H

#include "core/base/buffer.h"

/* The only part of a tile that depends on the width of references. */
enum { TILE_LINK_BYTES = 12, TILE_WIDE_LINK_BYTES = 16 };
enum { TILE_MAGIC = 'D' << 24 | 'N' << 16 | 'A' << 8 | 'V', TILE_VERSION = 7 };

typedef struct tile_header {
    uint32_t magic, version;
    int32_t x, y, layer;
    uint32_t user;
    uint32_t polygons, vertices, links, details, detail_vertices, detail_triangles, boxes, connections, ground_polygons;
    float agent_height, agent_radius, agent_climb;
    float least[3], most[3], box_scale;
} tile_header;

/* Checks every count, index and number, then appends the tile to `out` in the form that Detour can take.
 * `out->size` must be a multiple of 4, and stays one. Sets a bit in `areas` for each area that the tile uses. */
bool tile_import(span bytes, size_t link_bytes, buffer *out, uint64_t *areas, error *err);

#endif
