/* Navigation files: Copse's own, and RecastDemo's tile sets. */
#ifndef NAV_FILE_NAV_FILE_H
#define NAV_FILE_NAV_FILE_H

#include "core/base/array.h"
#include "nav/detour/detour.h"
#include "nav/file/metadata.h"

/* A file's checked contents. A zeroed source is empty. */
typedef struct nav_source {
    bool from_tile_set;
    nav_legend legend;
    ARRAY(nav_link) links; /* A tile set has its links in its tiles instead. */
    detour_grid grid;
    buffer tile_bytes; /* One tile after another. */
    ARRAY(uint32_t) tile_sizes;
    uint64_t tile_areas;             /* The area numbers that the tiles use, */
    uint8_t area_of[NAV_MOST_AREAS]; /* and the legend's number for each. */
} nav_source;

/* Free the source after a failure too. */
bool nav_source_read(nav_source *source, span bytes, error *err);
void nav_source_free(nav_source *source);
/* Has Detour join the tiles. The result borrows them. */
detour_mesh *nav_source_join(nav_source *source, error *err);
bool nav_source_add_tile(nav_source *source, span bytes, size_t link_bytes, error *err);
bool nav_tile_set_read(nav_source *source, span bytes, error *err);

/* Appends Copse's own file. */
void nav_source_write(const nav_source *source, buffer *out);

#endif
