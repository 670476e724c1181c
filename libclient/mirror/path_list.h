/* Paths as the library keeps them for the game: those of a tick's events, or those of one navigation call. They are
 * numbered as they come. A zeroed list is empty. */
#ifndef LIBCLIENT_MIRROR_PATH_LIST_H
#define LIBCLIENT_MIRROR_PATH_LIST_H

#include "core/base/names.h"
#include "libclient/copse.h"

/* Where a path's items end, and those of the next begin. */
typedef struct path_end {
    uint32_t points, links;
} path_end;

typedef struct path_list {
    ARRAY(copse_vec3) points;
    ARRAY(copse_link) links;
    ARRAY(path_end) ends;
    name_table areas; /* It outlasts path_list_clear, so that a game may keep the names. */
} path_list;

/* These two fail the reader on bad bytes, and return false only when memory runs out. */
bool path_list_read_points(path_list *list, reader *in, uint32_t count);
/* A link of the last path: its waypoint and its area. */
bool path_list_read_link(path_list *list, reader *in);

/* Empty for a path that the list does not have. */
copse_point_list path_list_points(const path_list *list, size_t path);
copse_link_list path_list_links(const path_list *list, size_t path);

void path_list_clear(path_list *list);
void path_list_free(path_list *list);

#endif
