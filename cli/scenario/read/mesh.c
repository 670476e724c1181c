#include "cli/scenario/read/mesh.h"

#include "cli/nav/settings.h"
#include "core/base/file.h"
#include "core/base/text.h"
#include "core/tree/node_params.h"

typedef struct filter_check {
    const nav_mesh *mesh;
    const char *path;
    report *found;
} filter_check;

static bool read_settings(struct scenario *scenario, bake_settings *settings, document *source, report *found)
{
    if (!scenario->nav_settings)
        return true;
    const char *path = scenario_path(scenario, scenario->nav_settings->text);
    if (!path)
        return doc_fail(scenario->nav_settings, found, "out of memory");
    return document_read(source, path, found) && bake_settings_read(settings, &source->root, found);
}

static bool bake(struct scenario *scenario, span bytes, const char *path, report *found)
{
    bake_settings settings;
    bake_settings_init(&settings);
    document source = {0};
    nav_level level = {0};
    bool read = read_settings(scenario, &settings, &source, found);
    level.editor = settings.editor;
    read &= nav_level_read(&level, bytes, path, found);
    if (settings.up == BAKE_NOT_STATED && !level.states_axes)
        settings.up = (int)scenario->up;
    if (settings.unit == BAKE_NOT_STATED && !level.states_axes)
        settings.unit = (int)scenario->unit;
    bool baked = read && nav_bake(&level, &settings, &scenario->mesh, found);
    nav_level_free(&level);
    bake_settings_free(&settings);
    document_free(&source);
    return baked;
}

static bool read_mesh(struct scenario *scenario, const char *path, report *found)
{
    error err;
    bool is_level = file_has_ending(path, ".obj") || file_has_ending(path, ".gltf") || file_has_ending(path, ".glb");
    if (!is_level && scenario->nav_settings)
        return doc_fail(scenario->nav_settings, found, "only an .obj, .gltf or .glb level is baked, and 'nav' is none");
    if (!is_level)
        return file_read(path, NAV_MOST_BYTES, &scenario->mesh, &err) || doc_fail(scenario->nav, found, "%s", err.text);
    buffer bytes = {0};
    bool baked = file_read(path, LEVEL_MOST_BYTES, &bytes, &err) ? bake(scenario, buffer_span(&bytes), path, found)
                                                                 : doc_fail(scenario->nav, found, "%s", err.text);
    buffer_free(&bytes);
    return baked;
}

static void check_filter(const node_def *node, const node_def *parent, void *context)
{
    (void)parent;
    const filter_check *check = context;
    const char *filter = node_name_of(node, NAMES_FILTER);
    if (!filter || nav_mesh_find_filter(check->mesh, span_of(filter)) >= 0)
        return;
    spelling near = {.wrong = filter};
    for (uint32_t i = NAV_DEFAULT_FILTER + 1; i < nav_mesh_info(check->mesh)->filters; i++)
        spelling_offer(&near, nav_mesh_filter_name(check->mesh, i));
    if (near.best)
        report_error(check->found, node->place, "%s has no filter '%s'; did you mean '%s'?", check->path, filter,
                     near.best);
    else
        report_error(check->found, node->place, "%s has no filter '%s'", check->path, filter);
}

bool scenario_load_mesh(struct scenario *scenario, report *found)
{
    if (!scenario->nav)
        return true;
    const char *path = scenario_path(scenario, scenario->nav->text);
    if (!path)
        return doc_fail(scenario->nav, found, "out of memory");
    if (!read_mesh(scenario, path, found))
        return false;
    error err;
    nav_mesh *mesh = nav_mesh_load(buffer_span(&scenario->mesh), &err);
    if (!mesh)
        return doc_fail(scenario->nav, found, "%s: %s", path, err.text);
    uint32_t errors = found->errors;
    scenario_each_node(scenario, check_filter, &(filter_check){mesh, path, found});
    nav_mesh_free(mesh);
    return found->errors == errors;
}
