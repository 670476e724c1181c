#include "libclient/mirror/path_list.h"

#include "schema/wire/updates.h"

bool path_list_read_points(path_list *list, reader *in, uint32_t count)
{
    span points = reader_take(in, count * sizeof(copse_vec3));
    if (in->failed)
        return true;
    if (!ARRAY_RESERVE(list->points, (size_t)list->points.count + count + 1))
        return false;
    memcpy(list->points.items + list->points.count, points.bytes, points.size);
    list->points.count += count;
    return ARRAY_PUSH(list->ends, (path_end){list->points.count, list->links.count});
}

bool path_list_read_link(path_list *list, reader *in)
{
    uint32_t waypoint = update_read_number(in);
    span area = reader_span(in);
    in->failed |= (size_t)waypoint + 1 >= path_list_points(list, (size_t)list->ends.count - 1).count;
    if (in->failed)
        return true;
    name_id name = names_intern(&list->areas, area);
    if (!name || !ARRAY_PUSH(list->links, (copse_link){waypoint, names_text(&list->areas, name)}))
        return false;
    list->ends.items[list->ends.count - 1].links++;
    return true;
}

static path_end start_of(const path_list *list, size_t path)
{
    return path ? list->ends.items[path - 1] : (path_end){0};
}

copse_point_list path_list_points(const path_list *list, size_t path)
{
    if (path >= list->ends.count)
        return (copse_point_list){0};
    uint32_t first = start_of(list, path).points;
    return (copse_point_list){list->points.items + first, list->ends.items[path].points - first};
}

copse_link_list path_list_links(const path_list *list, size_t path)
{
    if (path >= list->ends.count || !list->links.count)
        return (copse_link_list){0};
    uint32_t first = start_of(list, path).links;
    return (copse_link_list){list->links.items + first, list->ends.items[path].links - first};
}

void path_list_clear(path_list *list)
{
    list->points.count = list->links.count = list->ends.count = 0;
}

void path_list_free(path_list *list)
{
    ARRAY_FREE(list->points);
    ARRAY_FREE(list->links);
    ARRAY_FREE(list->ends);
    names_free(&list->areas);
}
