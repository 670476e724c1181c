/* Levels, settings and navigation files, good and bad, and the commands that read them. */
#include "tests/nav/fixtures.h"

#include "core/base/text.h"
#include "nav/bake/bake.h"
#include "nav/detour/build.h"
#include "tests/support/allocation.h"

#define SQUARE "v 0 0 0\nv 0 0 9\nv 9 0 9\nv 9 0 0\n"

enum { FIRST_TILE = 48 };

static const char *ask(const char *flags, const char *lines)
{
    return shell("copse nav query %s/out.nav %s <%s", scratch_folder(), flags, scratch_file("in.txt", lines)).out;
}

static void check_refused(const char *obj, const char *settings, const char *flags, const char *message)
{
    shell_result baked = bake_text(obj, settings, flags);
    CHECK_INT(baked.status, 2);
    CHECK_CONTAINS(baked.err, message);
}

static const char *refusal(span bytes)
{
    error err = {0};
    nav_mesh_free(nav_mesh_load(bytes, &err));
    return formatted("%s", err.text);
}

static span patched(span bytes, size_t at, uint32_t word)
{
    buffer *copy = test_buffer();
    buffer_put(copy, bytes.bytes, bytes.size);
    memcpy(copy->bytes + at, &word, sizeof word);
    return buffer_span(copy);
}

static void obj_as_tools_write_it_bakes_the_same(void)
{
    static const char *const forms[] = {
        SQUARE "f 1 2 3 4",
        SQUARE "vt 0 0\nvn 0 1 0\nf 1/1/1 2/1/1 3//1 4/1\n",
        "f 1 2 3 4\n" SQUARE,
        "\xEF\xBB\xBFv 0 0 0 1\r\n# x\r\nmtllib a b.mtl\r\n\tv\t0  0 9e0 .5 .5 .5\r\nv +9. 0 9\r\nv 9 -0 0 # c\r\ns "
        "off\r\n"
        "l 1 2\r\nf 1 2\r\nf -4 -3 \\\r\n -2 -1 \r\nv 5000 0 0\r\n",
        "v 0 0 0\rv 0 0 9\rv 9 0 9\rv 9 0 0\rf 1 2 3 4\r",
    };
    span clean = baked_bytes(SQUARE "f 1 2 3\nf 1 3 4\n", NULL);
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        CHECK(text_equal(baked_bytes(forms[i], NULL), clean));
    shell("cd %s && iconv -t UTF-16 level.obj >wide.obj && copse nav bake wide.obj -o wide.nav", scratch_folder());
    CHECK(text_equal(file_contents(formatted("%s/wide.nav", scratch_folder())), clean));
}

static void names_in_obj_heed_continuations_and_comments(void)
{
    static const char *const cases[][2] = {
        {"g far \\\n  pond", "groups: pond"},
        {"g \\\r\nfar\\\r\npond # deep", "groups: far pond"},
        {"usemtl \\\n Water # blue", "materials: Water"},
        {"usemtl Water\t#blue", "materials: Water"},
        {"o Pond # saved in C:\\levels\\", "groups: Pond"},
        {"usemtl Material #25 # by an exporter", "materials: 'Material #25'"},
        {"g Pond#2#deep", "groups: 'Pond#2'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        baked_bytes(formatted("%s%s\n%s", floor_obj(0, 0, 4, 4, 0), cases[i][0], floor_obj(4, 0, 9, 4, 0)),
                    formatted("{up: y, blocked: {%s}}", cases[i][1]));
        CHECK_TEXT(ask("", "1 0 1 3 0 3\n1 0 1 7 0 2\n"), "yes\noff-mesh\n");
    }
    check_refused("g yard # old pond\n" SQUARE "f 1 2 3 4\n", "blocked: {groups: pond}", "",
                  "no group or object 'pond'");
    /* A continued line is no statement, whatever its first word. */
    CHECK(
        text_equal(baked_bytes("g a \\\nv\n" SQUARE "f -4 -3 -2 -1\n", NULL), baked_bytes(SQUARE "f 1 2 3 4\n", NULL)));
}

static void a_blocked_floor_counts_where_it_lies_on_top(void)
{
    static const float heights[] = {0.2f, 0, -0.03f};
    for (size_t i = 0; i < COUNT_OF(heights); i++) {
        baked_bytes(formatted("%sg lava\n%s", floor_obj(0, 0, 9, 4, 0), floor_obj(4, 0, 5, 4, heights[i])),
                    "{up: y, blocked: {groups: lava}}");
        CHECK_TEXT(ask("", "1 0 2 8 0 2\n"), heights[i] < 0 ? "yes\n" : "no\n");
    }
}

/* Recast logs this, drops the contour, and returns success. */
static void what_recast_logs_is_a_failure(void)
{
    detour_corner backwards[] = {{0, 0, 0, 0}, {9, 0, 0, 0}, {9, 0, 9, 0}, {0, 0, 9, 0}};
    detour_polygons polygons = {0};
    error err = {0};
    CHECK(!detour_make_polygons(&(detour_contour){backwards, COUNT_OF(backwards), 0}, 1, 16, &polygons, &err));
    CHECK_CONTAINS(err.text, "Bad triangulation");
    detour_polygons_free(&polygons);
}

static void a_concave_face_keeps_its_notch(void)
{
    const char *corners = "v 0 0 0\nv 0 0 12\nv 4 0 12\nv 4 0 4\nv 8 0 4\nv 8 0 12\nv 12 0 12\nv 12 0 0\n";
    for (int first = 0; first < 8; first++) {
        baked_bytes(formatted("%sf %.16s\n", corners, &"1 2 3 4 5 6 7 8 1 2 3 4 5 6 7 8 "[(size_t)first * 2]), NULL);
        CHECK_TEXT(ask("--query regular", "2 0 10 10 0 10\n2 0 10 6 0 6\n2 0 10 6 0 9\n"), "yes\noff-mesh\noff-mesh\n");
    }
}

static void a_narrow_catwalk_crosses_tiles(void)
{
    const char *obj = formatted("%s%s", floor_obj(0, 0, 6, 6, 0), floor_obj(6, 2.01f, 60, 3.49f, 0));
    baked_bytes(obj, "{up: y, agent: {radius: 0.25}, cell_size: 0.25}");
    CHECK_TEXT(ask("--query regular", "3 0 3 59 0 2.75\n"), "yes\n");
}

static void a_bad_obj_is_refused_with_its_place(void)
{
    check_refused("v 0 0,5 0\n", NULL, "", "level.obj:1:5: '0,5' has a comma");
    check_refused("\r\nv 0 nan 0\n", NULL, "", "level.obj:2:5: 'nan' is not a number");
    check_refused(formatted("v 0 0 %090d\n", 1), NULL, "", "is not a number");
    check_refused("v 0 1e30 0\n", NULL, "", "beyond the limit");
    check_refused("v 0 0\n", NULL, "", "three coordinates");
    check_refused(SQUARE "f 1 2 5\n", NULL, "", "level.obj:5:7: '5' names a vertex");
    check_refused(SQUARE "f 1 2 -5\n", NULL, "", "'-5' names a vertex");
    check_refused(SQUARE "f 0 1 2\n", NULL, "", "count from 1");
    check_refused(SQUARE, NULL, "", "no faces");
    CHECK_CONTAINS(shell("cd %s && copse nav bake level.obj -o ./level.obj", scratch_folder()).err, "overwrite");
}

static void nothing_walkable_says_why(void)
{
    check_refused(SQUARE "f 4 3 2 1\n", NULL, "", "--winding clockwise");
    CHECK_INT(bake_text(SQUARE "f 4 3 2 1\n", NULL, "--winding clockwise").status, 0);
    check_refused(SQUARE "f 1 2 3 4\n", NULL, "--up z", "try --up y");
    check_refused(SQUARE "f 1 2 3 4\n", NULL, "--unit cm", "try --unit m");
    check_refused("g a\n" SQUARE "f 1 2 3 4\n", "blocked: {groups: a}", "", "block every floor");
    check_refused(SQUARE "f 1 2 3 4\n", "cell_size: 50", "", "and cell_size");
    check_refused("version https://git-lfs.github.com/spec/v1\nsize 12\n", NULL, "", "git lfs pull");
    check_refused(floor_obj(0, 0, 90000, 90000, 0), NULL, "--unit m", "check the unit");
    check_refused(formatted("%s%s", floor_obj(0, 0, 9, 9, 0), floor_obj(0, 0, 9, 9, 15000)), NULL, "--up y --unit m",
                  "15000 apart in height");
}

static void an_unreal_level_is_recognised_and_keeps_its_axes(void)
{
    const char *obj = "v 0 0 50\nv 3000 0 50\nv 3000 1000 50\nv 0 1000 50\nf 1 2 3 4\n";
    shell_result baked =
        bake_text(obj,
                  "areas:\n"
                  "  gate: {volumes: [{points: [[900, 0, 50], [1000, 0, 50], [950, 1000, 50]], height: 9}]}\n"
                  "  high: {volumes: [{min: [0, 0, 400], max: [3000, 1000, 500]}]}\n"
                  "blocked: {volumes: [{base: [2000, 300, 50], radius: 150, height: 100}]}\n",
                  "");
    CHECK_CONTAINS(baked.err, "z is up");
    CHECK_CONTAINS(baked.err, "is in cm");
    CHECK_CONTAINS(baked.err, "warning: area 'high' covers no walkable floor");
    const char *lines = "100 300 50 2900 300 138\n\n# note\n100, 800, 50, 2900, 800, 50\r\n100 300 50 2000 300 50\n";
    CHECK_TEXT(ask("--query regular", lines), "yes\nyes\noff-mesh\n");
    CHECK_TEXT(ask("--query raycast_2d", lines), "no\nyes\noff-mesh\n");
    CHECK_TEXT(ask("--query hierarchical --closed gate,high", lines), "no\nno\noff-mesh\n");
    CHECK_CONTAINS(ask("--path --closed gate", lines), "partial  100 300 5");
}

static void bad_settings_are_all_reported(void)
{
    const char *errors = bake_text(yard_obj,
                                   "agent: {raduis: 1, slope: 90}\n"
                                   "areas: {pond: {cost: 0.5, volumes: [3, {min: [0, 0, 0]}]}, Pond: {}}\n"
                                   "filters: {dry: {exclude: [pnod]}}\n"
                                   "links: [{from: [0, 0, 0]}]\n",
                                   "")
                             .err;
    static const char *const parts[] = {"bake.yaml:1:9:", "'radius'", "slope", "cost", "a volume is", "max",
                                        "named twice",    "'pond'",   "'to'"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        CHECK_CONTAINS(errors, parts[i]);
    check_refused(yard_obj, "areas: {a: {groups: [far, balcny]}}", "",
                  "1:27: level.obj has no group or object 'balcny'");
    check_refused(yard_obj, "links:\n- {from: [5, 0, 5], to: [50, 0, 5]}", "",
                  "2:3: the link's end, [50, 0, 5], is off");
    CHECK_CONTAINS(bake_text(yard_obj, "", "").err, "warning: the settings are empty");
    check_refused(yard_obj, "cell_height: 5", "", "cell_height is 5");
}

static void a_bake_is_the_same_on_any_number_of_threads(void)
{
    span usual = baked_bytes(yard_obj, yard_settings);
    for (int workers = 1; workers <= 7; workers += 6) {
        CHECK_TEXT(bake_text(yard_obj, yard_settings, formatted("--workers %d", workers)).err, "");
        CHECK(text_equal(file_contents(formatted("%s/out.nav", scratch_folder())), usual));
    }
}

static void info_draw_and_query_describe_the_mesh(void)
{
    baked_bytes(yard_obj, "areas: {'<b>&': {groups: balcony}}\nfilters: {low: {exclude: '<b>&'}}");
    const char *path = formatted("%s/out.nav", scratch_folder()), *svg = shell("copse nav draw %s", path).out;
    CHECK_CONTAINS(shell("copse nav info %s", path).out,
                   "islands   3\ntriangles 8\nareas     ground, <b>&\nfilters   low\n");
    CHECK_CONTAINS(shell("copse nav info --json %s | tr -d ' \\n'", path).out, "\"filters\":[\"low\"]");
    CHECK_CONTAINS(svg, "<title>island 2</title>");
    CHECK_CONTAINS(svg, ">&#60;b&#62;&#38;</text>");
    CHECK_CONTAINS(shell("copse nav query %s --filter lo </dev/null", path).err, "filter 'lo'; the mesh has low");
    CHECK_CONTAINS(shell("echo 1 2 3 | copse nav query %s", path).err, "stdin:1:1: expected six numbers");
}

/* Daemons have stored such files, so this one is never baked again. */
static void a_file_of_format_1_still_loads(void)
{
    mesh_pair *pair = open_pair(file_contents("tests/nav/format1.nav"));
    vec3 low = {2, 0, 2}, beyond_door = {8, 0, 2}, high = {22, 3, 2};
    CHECK_INT(nav_path_exists(query_of(pair, ""), PATH_REGULAR, low, high), NAV_YES);
    CHECK_INT(nav_path_exists(query_of(pair, ""), PATH_REGULAR, high, low), NAV_NO);
    CHECK_INT(nav_path_exists(query_of(pair, "shy"), PATH_REGULAR, low, beyond_door), NAV_NO);
}

/* Release 0.1.0 baked this, Z up in centimetres: a court of three tiles with a gate at x = 600, a ramp to a gallery at
 * a height of 280, and a one-way rope from there to an islet. */
static void a_mesh_of_the_first_release_still_answers(void)
{
    shell("cp tests/nav/keep-0.1.0.nav %s/out.nav", scratch_folder());
    const char *lines = "100 100 0 2100 300 280\n100 100 0 3300 200 0\n3300 200 0 100 100 0\n";
    CHECK_TEXT(ask("", lines), "yes\nyes\nno\n");
    CHECK_TEXT(ask("--filter heavy", lines), "yes\nno\nno\n");
    CHECK_TEXT(ask("--closed gate", lines), "no\nno\nno\n");
    CHECK_CONTAINS(ask("--path", lines), "2300 300 28");
    /* A target that jumps under the gallery. */
    CHECK_TEXT(ask("--query raycast_2d", "100 400 0 2100 400 185\n"), "yes\n");
}

static void foreign_files_are_named(void)
{
    span own = baked_bytes(yard_obj, NULL), set = as_tile_set(own, false, 0);
    CHECK_TEXT(refusal(set), "");
    CHECK_TEXT(refusal(as_tile_set(own, true, 0)), "");
    CHECK_CONTAINS(refusal(span_of(yard_obj)), "OBJ");
    CHECK_CONTAINS(refusal(span_of("")), "empty");
    CHECK_CONTAINS(refusal(span_of("TEST....")), "tile cache (TSET)");
    CHECK_CONTAINS(refusal(span_of("MSET....")), "big-endian");
    CHECK_CONTAINS(refusal(patched(own, 8, 3)), "newer Copse");
    CHECK_CONTAINS(refusal(patched(own, own.size / 2, 0x12345678)), "checksum");
    /* Unreal 4 adds to a tile's header and sections; Unreal 5 also drops the magic number. */
    uint32_t size;
    memcpy(&size, set.bytes + FIRST_TILE - 4, sizeof size);
    CHECK_CONTAINS(refusal(patched(set, FIRST_TILE - 4, size + 16)), "Unreal");
    CHECK_CONTAINS(refusal(patched(set, FIRST_TILE, 7)), "Unreal");
    for (size_t cut = 8; cut < own.size && cut < set.size; cut += 37) {
        CHECK_CONTAINS(refusal((span){own.bytes, cut}), "truncated");
        CHECK_CONTAINS(refusal((span){set.bytes, cut}), "truncated");
    }
}

static void a_damaged_tile_set_is_refused_or_harmless(void)
{
    static const uint32_t words[] = {0, 1, 0xffff, 0x80008000, 0x7fc00000, 0x7fffffff, 0xffffffff, 0x4e000000};
    span set = as_tile_set(baked_bytes(floor_obj(0, 0, 14, 5, 0), NULL), false, 0);
    nav_scratch *scratch = open_pair(set)->scratch;
    uint32_t refused = 0, contradictions = 0;
    for (size_t i = 0; i < set.size / 4 * COUNT_OF(words); i++) {
        nav_mesh *mesh = nav_mesh_load(patched(set, i / COUNT_OF(words) * 4, words[i % COUNT_OF(words)]), NULL);
        nav_query query = {mesh ? nav_view_new(mesh, UP_Y, UNIT_M, NULL) : NULL, scratch, 0};
        vec3 from = {1, 0, 2}, to = {13, 0, 3};
        nav_path path;
        refused += !mesh;
        if (query.view)
            contradictions +=
                nav_path_exists(query, PATH_REGULAR, from, to) != nav_find_path(query, from, to, false, &path);
        nav_view_free((nav_view *)query.view);
        nav_mesh_free(mesh);
    }
    CHECK(refused > 200);
    CHECK_INT(contradictions, 0);
}

static void running_out_of_memory_is_an_ordinary_error(void)
{
    const char *obj = formatted("g a\n%sv 5 1 0\nv 5 1 3\nf 4 3 6 5\n", floor_obj(0, 0, 3, 3, 0));
    for (uint64_t nth = 1, failed = true; failed; nth++) {
        bake_settings settings;
        nav_level level = {0};
        report found = {0};
        buffer baked = {0};
        bake_settings_init(&settings);
        settings.threads = 1;
        REQUIRE(ARRAY_PUSH(settings.links, (bake_link){.link = {.from = {1, 0, 1}, .to = {2, 0, 2}}}));
        allocation_fail(nth);
        bool made =
            nav_level_read(&level, span_of(obj), "a.obj", &found) && nav_bake(&level, &settings, &baked, &found);
        error err = {0};
        nav_mesh *mesh = made ? nav_mesh_load(buffer_span(&baked), &err) : NULL;
        failed = allocation_failed();
        CHECK(mesh ? nav_mesh_info(mesh)->links == 1 : failed && (found.errors || err.code == ERROR_MEMORY));
        nav_mesh_free(mesh);
        buffer_free(&baked);
        report_free(&found);
        nav_level_free(&level);
        bake_settings_free(&settings);
    }
}

TEST_MAIN(TEST(obj_as_tools_write_it_bakes_the_same), TEST(names_in_obj_heed_continuations_and_comments),
          TEST(a_blocked_floor_counts_where_it_lies_on_top), TEST(what_recast_logs_is_a_failure),
          TEST(a_concave_face_keeps_its_notch), TEST(a_narrow_catwalk_crosses_tiles),
          TEST(a_bad_obj_is_refused_with_its_place), TEST(nothing_walkable_says_why),
          TEST(an_unreal_level_is_recognised_and_keeps_its_axes), TEST(bad_settings_are_all_reported),
          TEST(a_bake_is_the_same_on_any_number_of_threads), TEST(info_draw_and_query_describe_the_mesh),
          TEST(a_file_of_format_1_still_loads), TEST(a_mesh_of_the_first_release_still_answers),
          TEST(foreign_files_are_named), TEST(a_damaged_tile_set_is_refused_or_harmless),
          TEST(running_out_of_memory_is_an_ordinary_error))
