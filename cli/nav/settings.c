#include "cli/nav/settings.h"

#include "core/base/text.h"
#include "nav/geometry.h"

#define FIELDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define LEAST_SIZE 1e-4
#define MOST_SIZE 1e6
#define MOST_SLOPE 89

const char *const bake_winding_names[] = {"counter_clockwise", "clockwise", "either", NULL};

const char *const level_editor_names[] = {"none", "unreal", "unity", "godot", "blender", NULL};

static const doc_value *map_of(const doc_value *value, const char *const *fields, report *found)
{
    const doc_value *members = doc_map(value, found);
    if (members)
        doc_check_fields(members, fields, found);
    return members;
}

static void read_number(const doc_value *value, double least, double most, float *out, report *found)
{
    double number = *out;
    doc_number(value, least, most, &number, found);
    *out = (float)number;
}

static void read_point(const doc_value *value, vec3 *point, report *found)
{
    if (doc_vec3(value, point, found) && !point_usable(*point))
        doc_fail(value, found, "a coordinate is beyond the limit of 1e9");
}

static void read_sizes(bake_settings *settings, const doc_value *root, report *found)
{
    int winding = (int)settings->winding, editor = (int)settings->editor;
    int64_t tile_cells = settings->tile_cells;
    doc_choice(doc_get(root, "up"), up_axis_names, &settings->up, found);
    doc_choice(doc_get(root, "unit"), length_unit_names, &settings->unit, found);
    doc_choice(doc_get(root, "winding"), bake_winding_names, &winding, found);
    doc_choice(doc_get(root, "editor"), level_editor_names, &editor, found);
    doc_integer(doc_get(root, "tile_cells"), BAKE_LEAST_TILE_CELLS, BAKE_MOST_TILE_CELLS, &tile_cells, found);
    settings->winding = (bake_winding)winding;
    settings->editor = (level_editor)editor;
    settings->tile_cells = (int)tile_cells;
    read_number(doc_get(root, "cell_size"), LEAST_SIZE, MOST_SIZE, &settings->cell_size, found);
    read_number(doc_get(root, "cell_height"), LEAST_SIZE, MOST_SIZE, &settings->cell_height, found);
    const doc_value *agent = map_of(doc_get(root, "agent"), FIELDS("radius", "height", "climb", "slope"), found);
    read_number(doc_get(agent, "radius"), 0, MOST_SIZE, &settings->radius, found);
    read_number(doc_get(agent, "height"), LEAST_SIZE, MOST_SIZE, &settings->height, found);
    read_number(doc_get(agent, "climb"), 0, MOST_SIZE, &settings->climb, found);
    read_number(doc_get(agent, "slope"), 0, MOST_SLOPE, &settings->slope, found);
}

/* A lone name may stand for a list of one. */
static doc_value names_in(const doc_value *value, report *found)
{
    if (value && value->kind == DOC_SCALAR)
        return (doc_value){.kind = DOC_LIST, .items = value, .count = 1};
    return value && doc_list(value, found) ? *value : (doc_value){.kind = DOC_LIST};
}

static void read_selectors(bake_settings *settings, const doc_value *value, bake_selector selector, report *found)
{
    doc_value names = names_in(value, found);
    for (uint32_t i = 0; i < names.count; i++) {
        selector.place = names.items[i].place;
        if (doc_text(&names.items[i], &selector.pattern, found) && !ARRAY_PUSH(settings->selectors, selector))
            doc_fail(value, found, "out of memory");
    }
}

static void read_outline(const doc_value *points, bake_volume *volume, report *found)
{
    if (!points || points->kind != DOC_LIST || points->count < 3 || points->count > BAKE_MOST_OUTLINE) {
        doc_fail(points, found, "expected a list of 3 to %d points", BAKE_MOST_OUTLINE);
        return;
    }
    DOC_EACH (point, points)
        read_point(point, &volume->points[volume->count++], found);
}

static void read_volume(bake_settings *settings, const doc_value *value, uint8_t area, report *found)
{
    bake_volume volume = {.area = area};
    if (doc_get(value, "points")) {
        volume.kind = VOLUME_PRISM;
        doc_check_fields(value, FIELDS("points", "height"), found);
        read_outline(doc_get(value, "points"), &volume, found);
    } else if (doc_get(value, "base") || doc_get(value, "radius")) {
        volume.kind = VOLUME_CYLINDER;
        doc_check_fields(value, FIELDS("base", "radius", "height"), found);
        read_point(doc_require(value, "base", found), &volume.points[volume.count++], found);
        read_number(doc_require(value, "radius", found), 0, MOST_SIZE, &volume.radius, found);
    } else if (doc_get(value, "min") || doc_get(value, "max")) {
        volume.kind = VOLUME_BOX;
        doc_check_fields(value, FIELDS("min", "max"), found);
        read_point(doc_require(value, "min", found), &volume.points[volume.count++], found);
        read_point(doc_require(value, "max", found), &volume.points[volume.count++], found);
    } else {
        doc_fail(value, found, "a volume is {min, max}, {base, radius, height} or {points, height}");
    }
    if (volume.count && volume.kind != VOLUME_BOX)
        read_number(doc_require(value, "height", found), 0, MOST_SIZE, &volume.height, found);
    if (!ARRAY_PUSH(settings->volumes, volume))
        doc_fail(value, found, "out of memory");
}

static void read_extent(bake_settings *settings, const doc_value *value, uint8_t area, report *found)
{
    read_selectors(settings, doc_get(value, "groups"), (bake_selector){.area = area}, found);
    read_selectors(settings, doc_get(value, "materials"), (bake_selector){.area = area, .of_material = true}, found);
    const doc_value *volumes = doc_list(doc_get(value, "volumes"), found);
    DOC_EACH (volume, volumes)
        read_volume(settings, volume, area, found);
}

/* `earlier` is what a finder gave for the member's key. Number 0 is built in. */
static bool check_new_name(const doc_value *member, int earlier, uint32_t count, uint32_t most, report *found)
{
    doc_value key = doc_key(member);
    const char *name;
    if (!doc_name(&key, &name, found))
        return false;
    if (earlier > 0)
        return doc_fail(&key, found, "'%s' is named twice; letter case does not count", name);
    return earlier == 0 || count < most || doc_fail(&key, found, "'%s' is over the limit of %u", name, most - 1);
}

static void read_area(bake_settings *settings, const doc_value *member, report *found)
{
    nav_metadata *metadata = &settings->metadata;
    int earlier = nav_metadata_find_area(metadata, span_of(member->key));
    if (!check_new_name(member, earlier, metadata->area_count, BAKE_MOST_AREAS, found))
        return;
    uint32_t area = earlier == 0 ? 0 : nav_metadata_add_area(metadata, span_of(member->key));
    const doc_value *fields = map_of(member, FIELDS("cost", "groups", "materials", "volumes", "blocks_sight"), found);
    bool blocks_sight = true;
    doc_bool(doc_get(fields, "blocks_sight"), &blocks_sight, found);
    settings->transparent_areas |= (uint64_t)!blocks_sight << area;
    read_number(doc_get(fields, "cost"), 1, NAV_MOST_COST, &metadata->filters->costs[area], found);
    read_extent(settings, fields, (uint8_t)area, found);
}

static bool find_area(const nav_metadata *metadata, const doc_value *value, uint32_t *area, report *found)
{
    spelling nearest = {0};
    if (!value || !doc_name(value, &nearest.wrong, found))
        return false;
    int number = nav_metadata_find_area(metadata, span_of(nearest.wrong));
    if (number >= 0) {
        *area = (uint32_t)number;
        return true;
    }
    for (uint32_t i = 0; i < metadata->area_count; i++)
        spelling_offer(&nearest, metadata->area_names[i]);
    doc_unknown(value, "area", nearest.best, found);
    return false;
}

static void read_filter(nav_metadata *metadata, const doc_value *member, report *found)
{
    int earlier = nav_metadata_find_filter(metadata, span_of(member->key));
    if (!check_new_name(member, earlier, metadata->filter_count, NAV_MOST_FILTERS, found))
        return;
    nav_filter *filter = nav_metadata_add_filter(metadata, span_of(member->key));
    const doc_value *fields = map_of(member, FIELDS("exclude", "costs"), found);
    const doc_value *costs = doc_map(doc_get(fields, "costs"), found);
    doc_value excluded = names_in(doc_get(fields, "exclude"), found);
    uint32_t area;
    for (uint32_t i = 0; i < excluded.count; i++)
        if (find_area(metadata, &excluded.items[i], &area, found))
            filter->excluded |= UINT64_C(1) << area;
    DOC_EACH (cost, costs) {
        doc_value key = doc_key(cost);
        if (find_area(metadata, &key, &area, found))
            read_number(cost, 1, NAV_MOST_COST, &filter->costs[area], found);
    }
}

static void read_link(bake_settings *settings, const doc_value *value, report *found)
{
    bake_link made = {.place = value->place};
    if (value->kind != DOC_MAP) {
        doc_fail(value, found, "a link is {from, to}, with one_way and area if wanted");
        return;
    }
    doc_check_fields(value, FIELDS("from", "to", "one_way", "area"), found);
    read_point(doc_require(value, "from", found), &made.link.from, found);
    read_point(doc_require(value, "to", found), &made.link.to, found);
    doc_bool(doc_get(value, "one_way"), &made.link.one_way, found);
    find_area(&settings->metadata, doc_get(value, "area"), &made.link.area, found);
    if (!ARRAY_PUSH(settings->links, made))
        doc_fail(value, found, "out of memory");
}

bool bake_settings_read(bake_settings *settings, const doc_value *root, report *found)
{
    uint32_t errors = found->errors;
    if (root->kind == DOC_NULL)
        report_warning(found, root->place, "the settings are empty, so the defaults apply");
    root = map_of(root,
                  FIELDS("up", "unit", "editor", "winding", "agent", "cell_size", "cell_height", "tile_cells", "areas",
                         "blocked", "filters", "links", "sight"),
                  found);
    const doc_value *areas = doc_map(doc_get(root, "areas"), found), *links = doc_list(doc_get(root, "links"), found);
    const doc_value *filters = doc_map(doc_get(root, "filters"), found);
    read_sizes(settings, root, found);
    bool sight = true;
    doc_bool(doc_get(root, "sight"), &sight, found);
    settings->drops_triangles = !sight;
    DOC_EACH (area, areas)
        read_area(settings, area, found);
    read_extent(settings, map_of(doc_get(root, "blocked"), FIELDS("groups", "materials", "volumes"), found),
                BAKE_BLOCKED, found);
    DOC_EACH (filter, filters)
        read_filter(&settings->metadata, filter, found);
    DOC_EACH (link, links)
        read_link(settings, link, found);
    if (links && links->count > NAV_MOST_LINKS)
        doc_fail(links, found, "%u are over the limit of %d", links->count, NAV_MOST_LINKS);
    return found->errors == errors;
}
