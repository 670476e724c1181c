#include "cli/nav/commands.h"
#include "core/base/text.h"

#include <stdio.h>
#include <stdlib.h>

#define BLANKS " \t"

enum { NUMBERS_A_LINE = 6 };

typedef struct name_kind {
    const char *what;
    int (*find)(const nav_mesh *mesh, span name);
    const char *(*name)(const nav_mesh *mesh, uint32_t number);
    uint32_t first, count;
} name_kind;

static int find_or_complain(const nav_mesh *mesh, name_kind kind, span name)
{
    int number = kind.find(mesh, name);
    if (number >= 0)
        return number;
    buffer known = {0};
    for (uint32_t i = kind.first; i < kind.count; i++)
        buffer_printf(&known, "%s%s", known.size ? ", " : "", kind.name(mesh, i));
    complain(EXIT_USAGE, "unknown %s '%.*s'; the mesh has %s", kind.what, (int)name.size, name.bytes,
             known.size ? buffer_text(&known) : "none");
    buffer_free(&known);
    return -1;
}

static bool close_areas(nav_view *view, const char *list)
{
    const nav_mesh *mesh = nav_view_mesh(view);
    name_kind areas = {"area", nav_mesh_find_area, nav_mesh_area_name, 0, nav_mesh_info(mesh)->areas};
    uint64_t closed = 0;
    for (; list && *list; list += strspn(list, ", ")) {
        span name = {list, strcspn(list, ", ")};
        int area = find_or_complain(mesh, areas, name);
        if (area < 0)
            return false;
        closed |= UINT64_C(1) << area;
        list += name.size;
    }
    error err;
    return nav_view_set_closed(view, closed, &err) || !complain(EXIT_USAGE, "%s", err.text);
}

static bool parse_line(const char *line, vec3 *from, vec3 *to)
{
    float numbers[NUMBERS_A_LINE];
    for (int i = 0; i < NUMBERS_A_LINE; i++) {
        char *end;
        numbers[i] = strtof(line, &end);
        if (end == line || !strchr("," BLANKS, *end))
            return false;
        line = end + strspn(end, "," BLANKS);
    }
    *from = (vec3){numbers[0], numbers[1], numbers[2]};
    *to = (vec3){numbers[3], numbers[4], numbers[5]};
    return !*line || *line == '#';
}

static void print_answer(nav_query query, path_query mode, vec3 from, vec3 to)
{
    static const char *const words[] = {[NAV_NO] = "no",
                                        [NAV_YES] = "yes",
                                        [NAV_OFF_MESH] = "off-mesh",
                                        [NAV_PARTIAL] = "partial",
                                        [NAV_NO_MEMORY] = "out-of-memory"};
    nav_path path = {0};
    fputs(words[query.scratch ? nav_find_path(query, from, to, true, &path) : nav_path_exists(query, mode, from, to)],
          stdout);
    for (uint32_t i = 0; i < path.count; i++)
        printf("  %.7g %.7g %.7g", path.points[i].x, path.points[i].y, path.points[i].z);
    putchar('\n');
    fflush(stdout); /* A program at the other end of a pipe waits for each answer. */
}

/* Reads a line that ends in LF, CR LF or CR. It never looks past the line's end, since the program at the other end of
 * a pipe may be waiting for the answer. `*last` is the previous character, and 0 at first. */
static bool read_line(buffer *line, int *last)
{
    buffer_clear(line);
    for (int letter; (letter = getchar()) != EOF;) {
        bool ends_last_line = letter == '\n' && *last == '\r';
        *last = letter;
        if (ends_last_line)
            continue;
        if (letter == '\n' || letter == '\r')
            return true;
        /* A NUL must fail the line, not cut it short. */
        buffer_put_u8(line, letter ? (uint8_t)letter : '?');
    }
    return line->size;
}

static int answer_lines(nav_query query, path_query mode)
{
    buffer read = {0};
    int status = EXIT_DONE, last = 0;
    for (size_t number = 1; status == EXIT_DONE && read_line(&read, &last); number++) {
        const char *line = buffer_text(&read);
        const char *text = line + (strncmp(line, "\xEF\xBB\xBF", 3) ? 0 : 3);
        vec3 from, to;
        text += strspn(text, BLANKS);
        if (read.failed)
            status = complain(EXIT_NO, "out of memory");
        else if (parse_line(text, &from, &to))
            print_answer(query, mode, from, to);
        else if (*text && *text != '#')
            status =
                complain(EXIT_USAGE, "stdin:%zu:1: expected six numbers: the start's x y z, then the goal's", number);
    }
    buffer_free(&read);
    return status;
}

static int run_queries(const invocation *call, nav_view *view)
{
    const nav_mesh *mesh = nav_view_mesh(view);
    name_kind filters = {"filter", nav_mesh_find_filter, nav_mesh_filter_name, 1, nav_mesh_info(mesh)->filters};
    const char *name = option_text(call, "--filter");
    int mode = PATH_HIERARCHICAL, filter = find_or_complain(mesh, filters, span_of(name ? name : ""));
    if (filter < 0 || !option_choice(call, "--query", path_query_names, &mode) ||
        !close_areas(view, option_text(call, "--closed")))
        return EXIT_USAGE;
    bool paths = option_text(call, "--path");
    if (paths && mode == PATH_RAYCAST_2D)
        return complain(EXIT_USAGE, "--path does not go with --query raycast_2d");
    nav_query query = {view, paths ? nav_scratch_new() : NULL, (uint32_t)filter};
    int status = paths && !query.scratch ? complain(EXIT_NO, "out of memory") : answer_lines(query, (path_query)mode);
    nav_scratch_free(query.scratch);
    return status;
}

int nav_query_command(const invocation *call)
{
    return with_nav_file(call, run_queries);
}
