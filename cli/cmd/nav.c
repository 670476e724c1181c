/* The commands for the navigation meshes that a daemon stores. */
#include "nav/nav.h"
#include "cli/client/revisions.h"
#include "cli/output/table.h"
#include "core/base/file.h"
#include "core/base/text.h"

static span name_of_file(const char *path)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path, *dot = strrchr(name, '.');
    return dot && dot > name ? (span){name, (size_t)(dot - name)} : span_of(name);
}

static int run_push(const invocation *call)
{
    const char *path = call->operands[call->operand_count - 1];
    span name = call->operand_count > 1 ? span_of(call->operands[0]) : name_of_file(path);
    error err;
    buffer bytes = {0};
    int status = file_read(path, NAV_MOST_BYTES, &bytes, &err) && text_check_name(name, "the mesh's name", &err)
                     ? revise(call, "nav.push",
                              json_pack("{ss% so}", "name", name.bytes, name.size, "file", printable_string(path)),
                              buffer_span(&bytes))
                     : complain(EXIT_USAGE, "%s", err.text);
    buffer_free(&bytes);
    return status;
}

static void print_navs(const json_t *reply)
{
    static const char *const headings[] = {"NAV",     ">POLYGONS", ">ISLANDS", "UP",   "UNIT",
                                           ">RADIUS", ">HEIGHT",   ">SIZE",    "FILE", NULL};
    table rows = table_of(headings);
    const json_t *each;
    size_t index;
    json_array_foreach (json_object_get(reply, "navs"), index, each) {
        table_cell(&rows, "%s", member_text(each, "name"));
        table_cell(&rows, "%lld", member_integer(each, "polygons"));
        table_cell(&rows, "%lld", member_integer(each, "islands"));
        table_cell(&rows, "%s", member_text(each, "up"));
        table_cell(&rows, "%s", member_text(each, "unit"));
        table_cell(&rows, "%g", member_number(each, "agent_radius"));
        table_cell(&rows, "%g", member_number(each, "agent_height"));
        table_bytes(&rows, member_number(each, "bytes"));
        table_cell(&rows, "%s", member_text(each, "file"));
    }
    table_print(&rows);
}

static int run_list(const invocation *call)
{
    return show_revision(call, "nav.list", json_object(), print_navs);
}

static int run_remove(const invocation *call)
{
    return remove_by_names(call, "nav.remove");
}

const command nav_commands[] = {
    {.name = "nav push",
     .operands = "[NAV] FILE",
     .least_operands = 1,
     .most_operands = 2,
     .about = "store a navigation mesh as a new revision, by default under its file's name",
     .example = "copse nav push dungeon dungeon.nav",
     .options = {DRY_RUN_OPTION, JSON_OPTION},
     .run = run_push},
    {.name = "nav list",
     .about = "list the stored navigation meshes",
     .example = "copse nav list",
     .options = {REVISION_OPTION, JSON_OPTION},
     .run = run_list},
    {.name = "nav remove",
     .operands = "NAV...",
     .least_operands = 1,
     .most_operands = OPERANDS_ANY,
     .about = "remove navigation meshes that no world uses",
     .example = "copse nav remove old_dungeon",
     .options = {DRY_RUN_OPTION, IGNORE_PINNED_OPTION, JSON_OPTION},
     .run = run_remove},
    {0},
};
