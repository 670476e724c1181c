/* Levels in glTF and GLB, good and bad. Documents are written here with ' for ". */
#include "tests/nav/fixtures.h"

#include "core/base/text.h"
#include "nav/bake/bake.h"
#include "tests/support/allocation.h"

/* All that the accessors below describe. The square is a floor from (0, 0) to (4, 4). */
static const struct {
    float square[4][3];
    uint16_t triangles[6];
    uint8_t strip[4];
    float offsets[2][3], turns[2][4], scales[2][3];
    int16_t packed_square[4][4];
    float dented_square[4][3];
} data = {{{0, 0, 0}, {0, 0, 4}, {4, 0, 4}, {4, 0, 0}},
          {0, 1, 2, 0, 2, 3},
          {1, 2, 0, 3},
          {{10, 0, 0}, {30, 0, 0}},
          {{0, 0, 0, 1}, {0, 1, 0, 0}},
          {{1, 1, 1}, {-2, 1, 1}},
          {{0, 0, 0, 9}, {0, 0, 32767, 9}, {32767, 0, 32767, 9}, {32767, 0, 0, 9}},
          {{0, 0, 0}, {7, 7, 7}, {7, 7, 7}, {4, 0, 0}}};

static const char square_level[] =
    "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0]}], 'nodes': [{'mesh': 0}],\n"
    " 'meshes': [{'name': 'Slab', 'primitives': [{'attributes': {'POSITION': 0}, 'indices': 1}]},\n"
    "            {'primitives': [{'attributes': {'POSITION': 0}, 'mode': 6, 'material': 0}]}],\n"
    " 'materials': [{'name': 'Deep Water'}],\n"
    " 'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 4, 'type': 'VEC3'},\n"
    "  {'bufferView': 0, 'byteOffset': 48, 'componentType': 5123, 'count': 6, 'type': 'SCALAR'},\n"
    "  {'bufferView': 0, 'byteOffset': 60, 'componentType': 5121, 'count': 4, 'type': 'SCALAR'},\n"
    "  {'bufferView': 0, 'byteOffset': 64, 'componentType': 5126, 'count': 2, 'type': 'VEC3'},\n"
    "  {'bufferView': 0, 'byteOffset': 88, 'componentType': 5126, 'count': 2, 'type': 'VEC4'},\n"
    "  {'bufferView': 0, 'byteOffset': 120, 'componentType': 5126, 'count': 2, 'type': 'VEC3'},\n"
    "  {'bufferView': 1, 'componentType': 5122, 'normalized': true, 'count': 4, 'type': 'VEC3'},\n"
    "  {'bufferView': 0, 'byteOffset': 176, 'componentType': 5126, 'count': 4, 'type': 'VEC3', 'sparse': {'count': 2,\n"
    "   'indices': {'bufferView': 0, 'byteOffset': 60, 'componentType': 5121},\n"
    "   'values': {'bufferView': 0, 'byteOffset': 12}}}],\n"
    " 'bufferViews': [{'buffer': 0, 'byteLength': 224},\n"
    "                 {'buffer': 0, 'byteOffset': 144, 'byteLength': 32, 'byteStride': 8}],\n"
    " 'buffers': [{'uri': 'the%20data.bin'}]}";

static const char *with(const char *document, const char *old, const char *replacement)
{
    const char *at = strstr(document, old);
    REQUIRE(at);
    return formatted("%.*s%s%s", (int)(at - document), document, replacement, at + strlen(old));
}

static const char *with_nodes(const char *nodes)
{
    return with(square_level, "{'mesh': 0}", nodes);
}

static const char *as_json(const char *document)
{
    char *json = (char *)formatted("%s", document);
    for (char *quote = json; (quote = strchr(quote, '\''));)
        *quote = '"';
    return json;
}

static span as_glb(const char *document)
{
    const char *json = as_json(with(document, "'uri': 'the%20data.bin'", ""));
    uint32_t size = (uint32_t)(strlen(json) + 3) / 4 * 4;
    buffer *glb = test_buffer();
    buffer_put(glb, "glTF", 4);
    buffer_put(glb, (uint32_t[]){2, 28 + size + (uint32_t)sizeof data, size}, 12);
    buffer_printf(glb, "JSON%-*s", (int)size, json);
    buffer_put_u32(glb, sizeof data);
    buffer_put(glb, "BIN", 4);
    buffer_put(glb, &data, sizeof data);
    return buffer_span(glb);
}

static shell_result bake_file(const char *name, span contents, const char *flags)
{
    scratch_bytes("the data.bin", (span){(const char *)&data, sizeof data});
    return shell("copse nav bake %s -o %s/out.nav %s", scratch_bytes(name, contents), scratch_folder(), flags);
}

static shell_result bake(const char *document, const char *flags)
{
    return bake_file("level.gltf", span_of(as_json(document)), flags);
}

/* A bake of glTF has nothing to assume, so it says nothing on standard error. */
/* Two triangulations of one square give the same mesh, but keep different triangles for sight. */
static span without_triangles(span bytes)
{
    nav_file file = {0};
    buffer *mesh = test_buffer();
    REQUIRE(nav_file_read(&file, bytes, NULL));
    soup_free(&file.walls);
    nav_file_write(&file, mesh);
    nav_file_free(&file);
    return buffer_span(mesh);
}

static span mesh_from(shell_result baked)
{
    CHECK_TEXT(baked.err, "");
    REQUIRE(baked.status == 0);
    return without_triangles(file_contents(formatted("%s/out.nav", scratch_folder())));
}

/* Whether the last mesh has a floor at each point: "y" or "n" for each. */
static const char *floors_at(const char *points)
{
    return shell("echo '%s' | tr ';' '\\n' | sed 's/.*/& &/' | copse nav query %s/out.nav | cut -c1 | tr o n | tr -d "
                 "'\\n'",
                 points, scratch_folder())
        .out;
}

static void check_refused(shell_result baked, const char *message)
{
    CHECK_INT(baked.status, 2);
    CHECK_CONTAINS(baked.err, message);
}

static void every_form_of_a_square_bakes_like_its_obj(void)
{
    span clean = without_triangles(baked_bytes(floor_obj(0, 0, 4, 4, 0), "{up: y, unit: m}"));
    const char *raw = scratch_bytes("raw", (span){(const char *)&data, sizeof data});
    const char *forms[] = {
        square_level,
        formatted("\xEF\xBB\xBF\r\n%s", square_level),
        with(square_level, "the%20data.bin",
             formatted("data:application/gltf-buffer;base64,%s", shell("base64 -w0 %s", raw).out)),
        with(square_level, "'indices': 1", "'indices': 2, 'mode': 5"),
        with(square_level, "'indices': 1}", "'indices': 1}, {'attributes': {'POSITION': 3}, 'mode': 1}"),
        with(square_level, "'POSITION': 0", "'POSITION': 7"),
        with(with_nodes("{'mesh': 0, 'scale': [4, 4, 4]}"), "'POSITION': 0", "'POSITION': 6"),
        with(square_level, "'scenes'",
             "'extensionsRequired': ['KHR_mesh_quantization', 'KHR_texture_basisu'], 'scenes'"),
        with(with_nodes("{'mesh': 0, 'translation': [9, 0, 0]}, {'mesh': 1}"), "[0]}]",
             "[0]}, {'nodes': [1]}], 'scene': 1"),
        with(with_nodes("{'mesh': 0, 'extensions': {'KHR_node_visibility': {'visible': false}}}"), "'scenes'",
             "'extensionsRequired': ['KHR_node_visibility'], 'scenes'"),
        with_nodes("{'mesh': 0, 'scale': [-1, 1, 1], 'translation': [4, 0, 0]}"),
        with_nodes("{'children': [1], 'scale': [-1, 1, 1]}, {'mesh': 0, 'scale': [-1, 1, 1]}"),
        with_nodes("{'mesh': 0, 'matrix': [0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1]}"),
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        CHECK_INT(text_equal(mesh_from(bake(forms[i], "")), clean) ? 0 : i + 1, 0);
    CHECK(text_equal(mesh_from(bake_file("level.glb", as_glb(square_level), "")), clean));
    CHECK(text_equal(mesh_from(bake_file("unnamed", as_glb(square_level), "--up y --unit m")), clean));
}

static void transforms_apply_from_the_child_outward(void)
{
    /* A quarter turn about Y takes +X to -Z. */
    mesh_from(bake(with_nodes("{'children': [1, 2], 'translation': [100, 5, 0], 'rotation': [0, 0.7071, 0, 0.7071]},"
                              "{'mesh': 0, 'translation': [10, 0, 0], 'scale': [3, 1, 1]},"
                              "{'mesh': 0, 'matrix': [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 7, 20, 1]}"),
                   ""));
    CHECK_TEXT(floors_at("102 5 -11;102 5 -21;102 5 -8;102 5 -24;106 5 -15;122 12 -2;122 5 -2"), "yynnnyn");
}

static void instances_are_placed_and_may_be_mirrored(void)
{
    mesh_from(bake(with_nodes("{'mesh': 0, 'translation': [0, 0, 50], 'extensions': {'EXT_mesh_gpu_instancing':"
                              " {'attributes': {'TRANSLATION': 3, 'ROTATION': 4, 'SCALE': 5}}}}"),
                   ""));
    CHECK_TEXT(floors_at("2 0 52;12 0 52;37 0 48;28 0 48;32 0 52"), "nyynn");
}

static void a_large_level_is_still_in_metres(void)
{
    const char *far = with_nodes("{'children': [1], 'mesh': 0}, {'mesh': 0, 'translation': [1500, 0, 0]}");
    CHECK_CONTAINS(bake(far, "").out, "0.34 m in radius");
    CHECK_TEXT(floors_at("2 0 2;1502 0 2"), "yy");
    check_refused(bake(far, "--up z"), "has y up and is in m");
    check_refused(bake(far, "--unit cm"), "--editor");
}

static void an_editor_gets_its_own_coordinates_back(void)
{
    static const char *const cases[][2] = {
        {"godot", "12 30 22"}, {"unity", "-12 30 22"}, {"blender", "12 -22 30"}, {"unreal", "1200 2200 3000"}};
    const char *level = with_nodes("{'mesh': 0, 'translation': [10, 30, 20]}");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        mesh_from(bake(level, formatted("--editor %s", cases[i][0])));
        CHECK_TEXT(floors_at(cases[i][1]), "y");
    }
    const char *settings = scratch_file("unreal.yaml", "{editor: unreal, up: z, unit: cm}");
    CHECK_CONTAINS(bake(level, formatted("--settings %s", settings)).out, "34 cm in radius");
    check_refused(bake_text(floor_obj(0, 0, 4, 4, 0), NULL, "--editor unity"), "only for glTF");
}

static void nodes_meshes_and_materials_name_areas(void)
{
    const char *level = with_nodes("{'name': 'Keep', 'children': [1, 2]}, {'name': 'East Wing', 'children': [3]},"
                                   "{'mesh': 1, 'translation': [10, 0, 0]}, {'name': 'Hall', 'mesh': 0}");
    static const char *const cases[][2] = {
        {"groups: hall", "ny"}, {"groups: east wing", "ny"}, {"groups: Sla?", "ny"}, {"materials: '*water'", "yn"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        mesh_from(
            bake(level, formatted("--settings %s", scratch_file("s.yaml", formatted("blocked: {%s}", cases[i][0])))));
        CHECK_TEXT(floors_at("2 0 2;12 0 2"), cases[i][1]);
    }
    check_refused(bake(level, formatted("--settings %s", scratch_file("s.yaml", "blocked: {groups: Hal}"))),
                  "did you mean 'Hall'?");
}

static void what_is_not_baked_as_drawn_gets_a_warning(void)
{
    CHECK_CONTAINS(bake(with_nodes("{'name': 'Ogre', 'mesh': 0, 'skin': 0}"), "").err, "'Ogre', has a skin");
    CHECK_CONTAINS(bake(with_nodes("{'mesh': 0, 'weights': [0, 0.5]}"), "").err, "morph weights");
    const char *flipped = "{'mesh': 0, 'children': [1]}, {'name': 'Porch', 'mesh': 0, 'rotation': [1, 0, 0, 0]}";
    CHECK_CONTAINS(bake(with_nodes(flipped), "").err, "in 'Porch' faces down");
}

static void a_bad_document_is_refused_with_its_cause(void)
{
    static const char *const cases[][3] = {
        {"'scenes'", "'extensionsRequired': ['KHR_draco_mesh_compression'], 'scenes'", "'KHR_draco_mesh_compression'"},
        {"'scenes'", "'extensionsRequired': ['EXT_meshopt_compression'], 'scenes'", "without compression"},
        {"'2.0'", "'1.0'", "this is glTF 1.0"},
        {"'asset'", "'other'", "no asset.version"},
        {"'materials':", "'materials'", "level.gltf:4:"},
        {"[0]}]", "[0]}, {}]", "it has 2 scenes"},
        {"[0]}]", "[]}]", "no triangles"},
        {"[0]}]", "[1]}]", "scenes[0]: it must name one of the file's nodes"},
        {"{'mesh': 0}", "{'mesh': 0, 'children': [0]}", "nodes[0]: it has two parents, or is its own ancestor"},
        {"{'mesh': 0}", "{'mesh': 0.5}", "one of the file's meshes"},
        {"{'mesh': 0}", "{'mesh': 0, 'scale': [1, 1]}", "'scale' must be a list of 3 numbers"},
        {"{'mesh': 0}", "{'mesh': 0, 'scale': [1e300, 1, 1]}", "beyond the limit of 1e9"},
        {"'indices': 1", "'indices': 0", "its type must be SCALAR"},
        {"'indices': 1", "'mode': 7", "a mode from 0 to 6"},
        {"'count': 4", "'count': 3", "meshes[0]: it names vertex 3 of only 3"},
        {"'count': 4", "'count': 19", "accessors[0]: its 19 elements do not fit"},
        {"'count': 4", "'count': -4", "'count' must be a whole number"},
        {"5126", "5124", "componentType"},
        {"'byteLength': 224", "'byteLength': 225", "bufferViews[0]: it ends at byte 225 of a buffer that has 224"},
        {"the%20data.bin", "lost.bin", "lost.bin: No such file"},
        {"the%20data.bin", "data:;base64,AA*A", "not valid base64"},
        {"the%20data.bin", "%2e%2e/other.bin", "not in the level's folder"},
        {"the%20data.bin", "/other.bin", "not in the level's folder"},
        {"the%20data.bin", "file:other.bin", "not in the level's folder"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        check_refused(bake(with(square_level, cases[i][0], cases[i][1]), ""), cases[i][2]);
    span glb = as_glb(square_level);
    check_refused(bake_file("level.glb", (span){glb.bytes, glb.size - 9}, ""), "cut off");
    check_refused(bake_file("level.glb", span_of(""), ""), "neither GLB nor");
}

static void a_buffer_is_never_overwritten(void)
{
    mesh_from(bake(square_level, ""));
    check_refused(shell("cd %s && copse nav bake level.gltf -o 'the data.bin'", scratch_folder()),
                  "overwrite a buffer");
}

/* A fan of 4,998 triangles, 5,000 times. */
static void too_many_instances_are_refused_at_once(void)
{
    const char *level =
        with_nodes("{'mesh': 1, 'extensions': {'EXT_mesh_gpu_instancing': {'attributes': {'SCALE': 0}}}}");
    level = with(with(with(level, "'count': 4", "'count': 5000"), "224", "60000"), "the%20data", "zeros");
    shell("head -c 60000 /dev/zero >%s/zeros.bin", scratch_folder());
    check_refused(bake(level, ""), "over the limit of 20000000 triangles");
}

static void a_scenario_bakes_gltf_in_its_stated_axes(void)
{
    scratch_bytes("level.glb", as_glb(square_level));
    const char *scenario = scratch_file(
        "walk.yaml",
        "scenario: walk\nnav: level.glb\nup: z\nunit: cm\nticks: 1\n"
        "trees: [{tree: main, blackboard: {Goal: {type: vector, default: [-300, -300, 0]}},\n"
        "         root: {type: sequence, children: [{type: move_to, name: Walk, key: Goal}]}}]\n"
        "actors: {npc: {position: [-100, -100, 0]}}\nagents: {npc: {tree: main}}\nexpect: [1 npc start Walk]\n");
    shell_result ran = shell("copse run %s", scenario);
    CHECK_TEXT(ran.status ? ran.err : "", "");
}

static void running_out_of_memory_is_an_ordinary_error(void)
{
    mesh_from(bake(with_nodes("{'name': 'Pond', 'mesh': 1}"), ""));
    const char *path = formatted("%s/level.gltf", scratch_folder());
    span bytes = file_contents(path);
    for (uint64_t nth = 1, failed = true; failed; nth++) {
        nav_level level = {0};
        report found = {0};
        allocation_fail(nth);
        bool read = nav_level_read(&level, bytes, path, &found);
        failed = allocation_failed();
        CHECK(read ? level_triangles(&level) == 2 : failed && found.errors);
        report_free(&found);
        nav_level_free(&level);
    }
}

static void a_sample_level_bakes(void)
{
    const char *path = sample_path("three-pathfinding/level.glb");
    if (path)
        CHECK(nav_mesh_info(open_pair(mesh_from(bake_file("level.glb", file_contents(path), "")))->mesh)->polygons >
              50);
}

TEST_MAIN(TEST(every_form_of_a_square_bakes_like_its_obj), TEST(transforms_apply_from_the_child_outward),
          TEST(instances_are_placed_and_may_be_mirrored), TEST(a_large_level_is_still_in_metres),
          TEST(an_editor_gets_its_own_coordinates_back), TEST(nodes_meshes_and_materials_name_areas),
          TEST(what_is_not_baked_as_drawn_gets_a_warning), TEST(a_bad_document_is_refused_with_its_cause),
          TEST(a_buffer_is_never_overwritten), TEST(too_many_instances_are_refused_at_once),
          TEST(a_scenario_bakes_gltf_in_its_stated_axes), TEST(running_out_of_memory_is_an_ordinary_error),
          TEST(a_sample_level_bakes))
