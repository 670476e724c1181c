#include "nav/sight/soup.h"

void soup_write(const triangle_soup *soup, buffer *out)
{
    buffer_put_u32(out, soup->vertices.count);
    buffer_put_u32(out, soup_triangles(soup));
    buffer_put(out, soup->vertices.items, soup->vertices.count * sizeof(vec3));
    buffer_put(out, soup->corners.items, soup->corners.count * sizeof(uint32_t));
    buffer_put(out, soup->areas.items, soup->areas.count);
}

bool soup_read(triangle_soup *soup, uint32_t area_count, reader *in)
{
    size_t vertices = reader_u32(in), triangles = reader_u32(in), areas = area_count ? triangles : 0;
    in->failed |= vertices * sizeof(vec3) + triangles * 3 * sizeof(uint32_t) + areas > in->rest.size;
    if (in->failed)
        return true;
    if (!ARRAY_RESERVE(soup->vertices, vertices) || !ARRAY_RESERVE(soup->corners, 3 * triangles) ||
        !ARRAY_RESERVE(soup->areas, areas))
        return false;
    while (soup->vertices.count < vertices) {
        vec3 *vertex = &soup->vertices.items[soup->vertices.count++];
        reader_copy(in, vertex, sizeof *vertex);
        in->failed |= !point_usable(*vertex);
    }
    while (soup->corners.count < 3 * triangles) {
        uint32_t vertex = soup->corners.items[soup->corners.count++] = reader_u32(in);
        in->failed |= vertex >= vertices;
    }
    while (soup->areas.count < areas) {
        uint8_t area = soup->areas.items[soup->areas.count++] = reader_u8(in);
        in->failed |= area >= area_count;
    }
    return true;
}

void soup_free(triangle_soup *soup)
{
    ARRAY_FREE(soup->vertices);
    ARRAY_FREE(soup->corners);
    ARRAY_FREE(soup->areas);
}
