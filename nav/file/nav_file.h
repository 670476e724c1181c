/* Navigation files: Copse's own, and RecastDemo's tile sets. */
#ifndef NAV_FILE_NAV_FILE_H
#define NAV_FILE_NAV_FILE_H

#include "core/base/array.h"
#include "nav/detour/detour.h"
#include "nav/file/metadata.h"
#include "nav/sight/soup.h"

/* A file's checked contents. A zeroed one is empty. */
typedef struct nav_file {
    bool from_tile_set;
    nav_metadata metadata;
    ARRAY(nav_link) links; /* A tile set has its links in its tiles instead. */
    detour_grid grid;
    buffer tile_bytes; /* One tile after another. */
    ARRAY(uint32_t) tile_sizes;
    uint64_t tile_areas;             /* The area numbers that the tiles use, */
    uint8_t area_of[NAV_MOST_AREAS]; /* and the metadata's number for each. */
    span tile_set;                   /* The bytes of a tile set, borrowed from those that were read. */
    triangle_soup walls, volumes;    /* What blocks sight: the level, and the volumes of its areas. */
} nav_file;

/* Free the file after a failure too. */
bool nav_file_read(nav_file *file, span bytes, error *err);
void nav_file_free(nav_file *file);
/* Has Detour join the tiles. The result borrows them. */
detour_mesh *nav_file_join(nav_file *file, error *err);
bool nav_file_add_tile(nav_file *file, span bytes, size_t link_bytes, error *err);
bool nav_tile_set_read(nav_file *file, span bytes, error *err);

/* Appends Copse's own file. That of a tile set must have walls. */
void nav_file_write(const nav_file *file, buffer *out);

#endif
