#include "nav/bake/areas.h"

#include "core/base/text.h"

#include <fnmatch.h>

static bool matches(const char *pattern, const char *name)
{
    return *name && (text_equal_folded(span_of(pattern), span_of(name)) || !fnmatch(pattern, name, FNM_CASEFOLD));
}

/* A `g` line is a list of groups, but some tools write one name with spaces there. */
static bool matches_a_group(const char *pattern, const char *groups)
{
    char word[LIMIT_NAME_BYTES + 1];
    for (const char *at = groups; *at; at += strspn(at, " \t")) {
        size_t length = strcspn(at, " \t");
        *(char *)mempcpy(word, at, length < sizeof word ? length : 0) = '\0';
        if (matches(pattern, word))
            return true;
        at += length;
    }
    return matches(pattern, groups);
}

/* `nodes` tells for each node's number whether it or one above it has the name. */
static bool selects(const bake_selector *selector, const name_table *names, const bool *nodes, const level_part *part)
{
    if (selector->of_material)
        return matches(selector->pattern, names_text(names, part->material));
    return nodes[part->node] || matches(selector->pattern, names_text(names, part->object)) ||
           matches_a_group(selector->pattern, names_text(names, part->groups));
}

static void report_unmatched(const bake_config *config, const bake_selector *selector)
{
    const nav_level *level = config->level;
    const char *group = level->nodes.count ? "geometry under a node or mesh" : "group or object";
    spelling nearest = {.wrong = selector->pattern};
    ARRAY_EACH (node, level->nodes)
        if (node->name && !selector->of_material && !matches(selector->pattern, names_text(&level->names, node->name)))
            spelling_offer(&nearest, names_text(&level->names, node->name));
    for (uint32_t i = 0; i < level->parts.count; i++) {
        const level_part *part = &level->parts.items[i];
        name_id offers[] = {selector->of_material ? part->material : part->object,
                            selector->of_material ? 0 : part->groups};
        for (size_t j = 0; j < COUNT_OF(offers); j++)
            if (offers[j])
                spelling_offer(&nearest, names_text(&level->names, offers[j]));
    }
    report_error(config->found, selector->place, "%s has no %s '%s'%s%s%s", level->file,
                 selector->of_material ? "material" : group, selector->pattern, nearest.best ? "; did you mean '" : "",
                 nearest.best ? nearest.best : "", nearest.best ? "'?" : "");
}

static bool apply_selector(const bake_config *config, const bake_selector *selector, bool *nodes, uint8_t *areas)
{
    const nav_level *level = config->level;
    bool any = false;
    for (uint32_t i = 0; i < level->nodes.count; i++) {
        const level_node *node = &level->nodes.items[i];
        nodes[i + 1] = nodes[node->parent] || matches(selector->pattern, names_text(&level->names, node->name));
    }
    for (uint32_t i = 0; i < level->parts.count; i++) {
        const level_part *part = &level->parts.items[i];
        if (!selects(selector, &level->names, nodes, part))
            continue;
        memset(areas + part->first_triangle, selector->area, level_part_end(level, part) - part->first_triangle);
        any = true;
    }
    if (!any)
        report_unmatched(config, selector);
    return any;
}

/* A volume grows by the agent's radius, as walls do, so that no part of an agent enters it and a thin door cannot
 * fall between two cells. It reaches down by a step, so that one that rests on the floor takes it in. */
static tile_volume convert_volume(const bake_config *config, const bake_volume *volume, vec3 *outline)
{
    uint32_t count = volume->count;
    box3 bounds = BOX_EMPTY;
    for (uint32_t i = 0; i < count; i++)
        box_include(&bounds, outline[i] = to_recast_axes(volume->points[i], config->up));
    if (volume->kind == VOLUME_BOX) {
        outline[2] = outline[1];
        outline[1].x = outline[0].x;
        outline[3] = (vec3){outline[2].x, 0, outline[0].z};
        count = 4;
    }
    return (tile_volume){.outline = outline,
                         .count = count,
                         .margin = volume->radius + greater(config->common.agent_radius, config->common.cell_size),
                         .bottom = bounds.least.y - config->common.agent_climb,
                         .top = bounds.most.y + volume->height + 2 * config->common.cell_height,
                         .area = volume->area};
}

static bool convert_volumes(bake_config *config)
{
    const bake_settings *settings = config->settings;
    tile_volume *volumes = arena_alloc(&config->storage, settings->volumes.count, sizeof *volumes);
    for (uint32_t i = 0; volumes && i < settings->volumes.count; i++) {
        vec3 *outline = arena_alloc(&config->storage, settings->volumes.items[i].count + 2, sizeof *outline);
        if (!outline)
            return false;
        volumes[i] = convert_volume(config, &settings->volumes.items[i], outline);
    }
    config->common.volumes = volumes;
    config->common.volume_count = settings->volumes.count;
    return volumes;
}

bool config_mark_areas(bake_config *config)
{
    _Static_assert((int)BAKE_BLOCKED == AREA_BLOCKED, "areas are passed on as they are");
    const nav_level *level = config->level;
    const bake_settings *settings = config->settings;
    bool *nodes = arena_alloc(&config->storage, (size_t)level->nodes.count + 1, sizeof *nodes);
    uint8_t *chosen = arena_alloc(&config->storage, level_triangles(level), sizeof *chosen);
    uint8_t *areas = arena_alloc(&config->storage, level_triangles(level), sizeof *areas);
    config->vertices = arena_alloc(&config->storage, level->vertices.count, sizeof *config->vertices);
    if (!nodes || !chosen || !areas || !config->vertices || !convert_volumes(config))
        return BAKE_FAIL(config, "out of memory");
    for (uint32_t i = 0; i < level->vertices.count; i++)
        config->vertices[i] = to_recast_axes(level->vertices.items[i], config->up);
    bool matched = true;
    for (uint32_t i = 0; i < settings->selectors.count; i++)
        matched &= apply_selector(config, &settings->selectors.items[i], nodes, chosen);
    for (uint32_t i = 0; i < level_triangles(level); i++)
        areas[i] = face_walkable(level_normal(level, i), config->up, settings->winding, settings->slope)
                       ? chosen[i]
                       : AREA_NO_FLOOR;
    config->chosen_areas = chosen;
    config->common.vertices = config->vertices;
    config->common.corners = level->corners.items;
    config->common.areas = config->areas = areas;
    return matched;
}
