/* A soup is triangles that block sight, as a file stores them: in Recast's axes and the mesh's unit, with shared
 * vertices and in no order. */
#ifndef NAV_SIGHT_SOUP_H
#define NAV_SIGHT_SOUP_H

#include "core/base/array.h"
#include "nav/geometry.h"

/* A zeroed soup is empty. */
typedef struct triangle_soup {
    ARRAY(vec3) vertices;
    ARRAY(uint32_t) corners; /* Three vertices for each triangle. */
    ARRAY(uint8_t) areas; /* For each triangle of a volume, the area whose closing makes it block. A level has none. */
} triangle_soup;

static inline uint32_t soup_triangles(const triangle_soup *soup)
{
    return soup->corners.count / 3;
}

static inline vec3 soup_corner(const triangle_soup *soup, size_t triangle, size_t corner)
{
    return soup->vertices.items[soup->corners.items[3 * triangle + corner]];
}

void soup_write(const triangle_soup *soup, buffer *out);
/* `area_count` is 0 for a level. Bad bytes mark the reader as failed. False when memory runs out. */
bool soup_read(triangle_soup *soup, uint32_t area_count, reader *in);
void soup_free(triangle_soup *soup);

#endif
