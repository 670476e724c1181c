#include "nav/bake/gltf.h"

#include "nav/bake/gltf_file.h"
#include "nav/bake/transform.h"
#include "nav/geometry.h"

#include <fnmatch.h>

#define INSTANCING "EXT_mesh_gpu_instancing"

enum { MODE_TRIANGLES = 4, MODE_STRIP = 5, MODE_FAN = 6 };

/* Each undoes what the editor's exporter does to reach glTF's axes and unit. */
static const struct editor_axes {
    up_axis up;
    length_unit unit;
    transform from_gltf;
} editor_axes[] = {
    [EDITOR_NONE] = {UP_Y, UNIT_M, {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}}},
    [EDITOR_UNREAL] = {UP_Z, UNIT_CM, {{{100, 0, 0, 0}, {0, 0, 100, 0}, {0, 100, 0, 0}}}},
    [EDITOR_UNITY] = {UP_Y, UNIT_M, {{{-1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}}},
    [EDITOR_GODOT] = {UP_Y, UNIT_M, {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}}},
    [EDITOR_BLENDER] = {UP_Z, UNIT_M, {{{1, 0, 0, 0}, {0, 0, -1, 0}, {0, 1, 0, 0}}}},
};

/* A node of the scene. The one at index i is also the level's node number i + 1. */
typedef struct placed_node {
    gltf_object node;
    transform to_level;
} placed_node;

typedef struct scene_reader {
    gltf_file file;
    ARRAY(placed_node) nodes; /* Parents come before their children. */
    bool *reached;            /* For each of the document's nodes. */
    uint64_t triangles;       /* Counted before any is read, so that too many are refused at once. */
    bool counting, warned_of_pose;
} scene_reader;

/* The copies of a node's mesh. Without the extension there is one, and the accessors are empty. */
typedef struct instance_list {
    gltf_accessor translations, rotations, scales;
    size_t count;
} instance_list;

typedef struct primitive {
    gltf_object mesh;
    gltf_accessor positions, indices;
    bool indexed;
    size_t mode, triangles;
} primitive;

static void check_extensions(gltf_file *file)
{
    /* The first two are read, and the others change no geometry. A hidden node counts: it may be an invisible wall. */
    static const char *const known[] = {INSTANCING,   "KHR_mesh_quantization", "*_materials_*", "*_texture_*",
                                        "*_lights_*", "KHR_node_visibility"};
    const json_t *required = gltf_member(file, gltf_root(file), "extensionsRequired", JSON_ARRAY);
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *name = json_string_value(json_array_get(required, i));
        bool harmless = false;
        for (size_t j = 0; name && j < COUNT_OF(known); j++)
            harmless |= !fnmatch(known[j], name, 0);
        if (!harmless)
            gltf_fail(file, gltf_root(file),
                      "it needs the extension '%s', which Copse does not read; export the level without %s",
                      name ? name : "", name && strstr(name, "compression") ? "compression" : "it");
    }
}

static name_id name_of(gltf_file *file, gltf_object named)
{
    const char *text = json_string_value(gltf_member(file, named, "name", JSON_STRING));
    name_id name = text && *text ? names_intern(&file->level->names, span_of(text)) : 0;
    if (text && *text && !name)
        gltf_fail_memory(file);
    return name;
}

/* Leaves `numbers` as they are if the member is absent. */
static bool read_numbers(gltf_file *file, gltf_object node, const char *key, double *numbers, size_t count)
{
    const json_t *list = gltf_member(file, node, key, JSON_ARRAY);
    for (size_t i = 0; list && i < count; i++) {
        if (json_array_size(list) != count || !json_is_number(json_array_get(list, i)))
            return gltf_fail(file, node, "'%s' must be a list of %zu numbers", key, count);
        numbers[i] = json_number_value(json_array_get(list, i));
    }
    return list;
}

static transform transform_of_node(gltf_file *file, gltf_object node)
{
    double columns[16] = {0}, translation[3] = {0}, rotation[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1};
    if (read_numbers(file, node, "matrix", columns, 16)) {
        transform own;
        for (int i = 0; i < 12; i++)
            own.rows[i % 3][i / 3] = columns[i / 3 * 4 + i % 3];
        return own;
    }
    read_numbers(file, node, "translation", translation, 3);
    read_numbers(file, node, "rotation", rotation, 4);
    read_numbers(file, node, "scale", scale, 3);
    return transform_of_parts(translation, rotation, scale);
}

static void place_node(scene_reader *in, gltf_object node, uint32_t parent)
{
    gltf_file *file = &in->file;
    if (file->failed)
        return;
    if (in->reached[node.index])
        gltf_fail(file, node, "it has two parents, or is its own ancestor");
    in->reached[node.index] = true;
    transform own = transform_of_node(file, node);
    const transform *outer =
        parent ? &in->nodes.items[parent - 1].to_level : &editor_axes[file->level->editor].from_gltf;
    placed_node placed = {node, transform_chain(outer, &own)};
    level_node named = {name_of(file, node), parent};
    if (!ARRAY_PUSH(in->nodes, placed) || !ARRAY_PUSH(file->level->nodes, named))
        gltf_fail_memory(file);
}

static void place_listed(scene_reader *in, gltf_object owner, const char *key, uint32_t parent)
{
    const json_t *list = gltf_member(&in->file, owner, key, JSON_ARRAY);
    for (size_t i = 0; i < json_array_size(list); i++)
        place_node(in, gltf_entry(&in->file, owner, json_array_get(list, i), "nodes"), parent);
}

static void place_scene(scene_reader *in)
{
    gltf_file *file = &in->file;
    const json_t *chosen = json_object_get(file->root, "scene");
    const json_t *scenes = gltf_member(file, gltf_root(file), "scenes", JSON_ARRAY);
    if (!chosen && json_array_size(scenes) != 1)
        gltf_fail(file, gltf_root(file), "it has %zu scenes, and no 'scene' to say which is the level",
                  json_array_size(scenes));
    gltf_object scene = chosen ? gltf_entry(file, gltf_root(file), chosen, "scenes")
                               : (gltf_object){json_array_get(scenes, 0), "scenes", 0};
    place_listed(in, scene, "nodes", 0);
    for (uint32_t i = 0; i < in->nodes.count && !file->failed; i++)
        place_listed(in, in->nodes.items[i].node, "children", i + 1);
}

static instance_list open_instances(gltf_file *file, gltf_object node)
{
    gltf_object attributes =
        gltf_child(file, gltf_child(file, gltf_child(file, node, "extensions"), INSTANCING), "attributes");
    instance_list list = {.count = 1};
    gltf_accessor *accessors[] = {&list.translations, &list.rotations, &list.scales};
    static const char *const keys[] = {"TRANSLATION", "ROTATION", "SCALE"};
    for (size_t i = 0, opened = 0; i < COUNT_OF(keys); i++) {
        if (!json_object_get(attributes.json, keys[i]))
            continue;
        *accessors[i] = gltf_open_accessor(file, attributes, keys[i], accessors[i] == &list.rotations ? 4 : 3);
        if (opened++ && accessors[i]->values.count != list.count)
            gltf_fail(file, node, "the attributes of its instances differ in count");
        list.count = accessors[i]->values.count;
    }
    return list;
}

/* Leaves `numbers` as they are if the accessor is empty. */
static void read_element(const gltf_accessor *accessor, size_t element, double *numbers, int count)
{
    for (int i = 0; accessor->values.count && i < count; i++)
        numbers[i] = gltf_number(accessor, element, i);
}

static transform transform_of_instance(const placed_node *placed, const instance_list *list, size_t instance)
{
    double translation[3] = {0}, rotation[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1};
    read_element(&list->translations, instance, translation, 3);
    read_element(&list->rotations, instance, rotation, 4);
    read_element(&list->scales, instance, scale, 3);
    transform own = transform_of_parts(translation, rotation, scale);
    return transform_chain(&placed->to_level, &own);
}

/* Points and lines have no triangles. */
static primitive open_primitive(gltf_file *file, gltf_object source)
{
    gltf_object attributes = gltf_child(file, source, "attributes");
    primitive made = {.mesh = source, .mode = gltf_count(file, source, "mode", MODE_TRIANGLES)};
    if (!attributes.json || made.mode > MODE_FAN)
        gltf_fail(file, source, "a primitive must have attributes, and a mode from 0 to %d", MODE_FAN);
    if (made.mode < MODE_TRIANGLES || !json_object_get(attributes.json, "POSITION"))
        return made;
    made.positions = gltf_open_accessor(file, attributes, "POSITION", 3);
    made.indexed = json_object_get(source.json, "indices");
    if (made.indexed)
        made.indices = gltf_open_accessor(file, source, "indices", 1);
    size_t corners = (made.indexed ? made.indices : made.positions).values.count;
    made.triangles = made.mode == MODE_TRIANGLES ? corners / 3 : corners > 2 ? corners - 2 : 0;
    return made;
}

/* Where a triangle's corner is among the primitive's indices. Every second triangle of a strip runs backwards. */
static size_t corner_place(size_t mode, size_t triangle, size_t corner)
{
    if (mode == MODE_TRIANGLES)
        return triangle * 3 + corner;
    if (mode == MODE_FAN)
        return corner ? triangle + corner : 0;
    return triangle + (triangle % 2 && corner ? 3 - corner : corner);
}

static bool add_corner(gltf_file *file, const primitive *source, const transform *to_level, size_t place)
{
    double index = source->indexed ? gltf_number(&source->indices, place, 0) : (double)place, point[3] = {0};
    if (!(index >= 0 && index < (double)source->positions.values.count))
        return gltf_fail(file, source->mesh, "it names vertex %.0f of only %zu", index, source->positions.values.count);
    read_element(&source->positions, (size_t)index, point, 3);
    float placed[3];
    for (int axis = 0; axis < 3; axis++) {
        double coordinate = transform_coordinate(to_level, axis, point);
        if (!(fabs(coordinate) <= NAV_MOST_COORDINATE))
            return gltf_fail(file, source->mesh, "a vertex is not a number, or lies beyond the limit of 1e9");
        placed[axis] = (float)coordinate + 0.0f; /* Adding turns -0 into 0. */
    }
    nav_level *level = file->level;
    return (ARRAY_PUSH(level->corners, level->vertices.count) &&
            ARRAY_PUSH(level->vertices, (vec3){placed[0], placed[1], placed[2]})) ||
           gltf_fail_memory(file);
}

static void add_triangles(gltf_file *file, const primitive *source, const transform *to_level)
{
    bool mirrored = transform_mirrors(to_level);
    for (size_t triangle = 0; triangle < source->triangles; triangle++)
        for (size_t corner = 0; corner < 3; corner++)
            if (!add_corner(file, source, to_level,
                            corner_place(source->mode, triangle, mirrored ? (3 - corner) % 3 : corner)))
                return;
}

static void add_primitive(scene_reader *in, uint32_t number, const instance_list *instances, gltf_object mesh,
                          gltf_object source)
{
    gltf_file *file = &in->file;
    primitive opened = open_primitive(file, source);
    /* A primitive without triangles takes time too. */
    if (in->counting && (in->triangles += 1 + (uint64_t)opened.triangles * instances->count) > LEVEL_MOST_TRIANGLES)
        gltf_fail(file, gltf_root(file), "with all its instances, the level is over the limit of %d triangles",
                  LEVEL_MOST_TRIANGLES);
    if (in->counting || !opened.triangles)
        return;
    const json_t *material = json_object_get(source.json, "material");
    level_part part = {.first_triangle = level_triangles(file->level),
                       .object = name_of(file, mesh),
                       .material = material ? name_of(file, gltf_entry(file, source, material, "materials")) : 0,
                       .node = number};
    if (!ARRAY_PUSH(file->level->parts, part))
        gltf_fail_memory(file);
    for (size_t i = 0; i < instances->count && !file->failed; i++) {
        transform to_level = transform_of_instance(&in->nodes.items[number - 1], instances, i);
        add_triangles(file, &opened, &to_level);
    }
}

static bool is_posed(gltf_object node, gltf_object mesh)
{
    const json_t *own = json_object_get(node.json, "weights"),
                 *weights = own ? own : json_object_get(mesh.json, "weights");
    bool morphed = false;
    for (size_t i = 0; i < json_array_size(weights); i++)
        morphed |= json_number_value(json_array_get(weights, i)) != 0;
    return morphed || json_object_get(node.json, "skin");
}

static void add_mesh(scene_reader *in, uint32_t number)
{
    gltf_file *file = &in->file;
    gltf_object node = in->nodes.items[number - 1].node;
    if (!json_object_get(node.json, "mesh"))
        return;
    gltf_object mesh = gltf_entry(file, node, json_object_get(node.json, "mesh"), "meshes");
    instance_list instances = open_instances(file, node);
    const json_t *primitives = gltf_member(file, mesh, "primitives", JSON_ARRAY);
    for (size_t i = 0; i < json_array_size(primitives) && !file->failed; i++)
        add_primitive(in, number, &instances, mesh,
                      (gltf_object){json_array_get(primitives, i), mesh.list, mesh.index});
    if (in->warned_of_pose || !is_posed(node, mesh))
        return;
    in->warned_of_pose = true;
    report_warning(file->found, (source_place){.file = file->level->file},
                   "nodes[%zu], '%s', has a skin or morph weights; such meshes are baked without them", node.index,
                   names_text(&file->level->names, file->level->nodes.items[number - 1].name));
}

static void read_scene(scene_reader *in)
{
    gltf_file *file = &in->file;
    in->reached = calloc(json_array_size(json_object_get(file->root, "nodes")) + 1, sizeof *in->reached);
    if (!in->reached) {
        gltf_fail_memory(file);
        return;
    }
    check_extensions(file);
    place_scene(in);
    for (int pass = 0; pass < 2; pass++) {
        in->counting = pass == 0;
        for (uint32_t number = 1; number <= in->nodes.count && !file->failed; number++)
            add_mesh(in, number);
    }
    if (!file->level->corners.count)
        gltf_fail(file, gltf_root(file), "its scene has no triangles; export the level's meshes with it");
}

bool gltf_read(nav_level *level, span bytes, report *found)
{
    scene_reader in = {.file = {.level = level, .found = found}};
    level->states_axes = true;
    level->up = editor_axes[level->editor].up;
    level->unit = editor_axes[level->editor].unit;
    if (gltf_open(&in.file, bytes))
        read_scene(&in);
    gltf_close(&in.file);
    ARRAY_FREE(in.nodes);
    free(in.reached);
    return !in.file.failed;
}
