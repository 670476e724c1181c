#include "cli/nav/commands.h"
#include "cli/output/table.h"

static const char *format_name(const nav_info *info)
{
    return info->from_tile_set ? "mset" : "copse";
}

static json_t *names_as_json(const nav_mesh *mesh, const char *(*name)(const nav_mesh *, uint32_t), uint32_t first,
                             uint32_t count)
{
    json_t *names = json_array();
    for (uint32_t i = first; i < count; i++)
        json_array_append_new(names, json_string(name(mesh, i)));
    return names;
}

static void print_as_json(const nav_mesh *mesh, json_t *areas, json_t *filters)
{
    const nav_info *info = nav_mesh_info(mesh);
    json_t *all = json_pack("{ss ss ss sb sf sf s[fff] s[fff] si si si si si sO sO}", "format", format_name(info), "up",
                            up_axis_names[info->up], "unit", length_unit_names[info->unit], "unit_is_guess",
                            info->unit_is_guess, "agent_radius", info->agent_radius, "agent_height", info->agent_height,
                            "min", info->least.x, info->least.y, info->least.z, "max", info->most.x, info->most.y,
                            info->most.z, "tiles", info->tiles, "polygons", info->polygons, "links", info->links,
                            "islands", info->islands, "triangles", info->triangles, "areas", areas, "filters", filters);
    print_json(all);
    json_decref(all);
}

static void print_as_text(const nav_info *info, const json_t *areas, const json_t *filters)
{
    print_line("format    %s", format_name(info));
    print_line("up        %s", up_axis_names[info->up]);
    print_line("unit      %s%s", length_unit_names[info->unit], info->unit_is_guess ? " (a guess)" : "");
    print_line("agent     radius %g, height %g", info->agent_radius, info->agent_height);
    print_line("bounds    [%g, %g, %g] to [%g, %g, %g]", info->least.x, info->least.y, info->least.z, info->most.x,
               info->most.y, info->most.z);
    print_line("tiles     %u", info->tiles);
    print_line("polygons  %u", info->polygons);
    print_line("links     %u", info->links);
    print_line("islands   %u", info->islands);
    print_line("triangles %u%s", info->triangles, info->triangles ? "" : " (sight needs `copse nav add-level`)");
    print_names("areas     ", areas);
    print_names("filters   ", filters);
}

static int describe(const invocation *call, nav_view *view)
{
    const nav_mesh *mesh = nav_view_mesh(view);
    json_t *areas = names_as_json(mesh, nav_mesh_area_name, 0, nav_mesh_info(mesh)->areas);
    json_t *filters = names_as_json(mesh, nav_mesh_filter_name, 1, nav_mesh_info(mesh)->filters);
    if (option_text(call, "--json"))
        print_as_json(mesh, areas, filters);
    else
        print_as_text(nav_mesh_info(mesh), areas, filters);
    json_decref(areas);
    json_decref(filters);
    return EXIT_DONE;
}

int nav_info_command(const invocation *call)
{
    return with_nav_file(call, describe);
}
