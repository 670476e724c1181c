/* The shapes that real levels are made of, each baked in many sizes, places and directions. */
#include "tests/nav/scene.h"

static bool leads(scene *drawn, vec3 from, vec3 to)
{
    return scene_path(drawn, from, to) == NAV_YES && fabsf(drawn->path.items[0].z - from.z) < 0.3f &&
           fabsf(drawn->path.items[drawn->path.count - 1].z - to.z) < 0.3f;
}

static bool has_no_findings(scene *drawn)
{
    return !drawn->findings.size;
}

/* Of solid steps, of treads and risers, or of treads alone. */
static bool stairs(scene *drawn)
{
    bool wide_agent = drawn->seed % 5 == 4;
    float rise = scene_random(drawn, 0.12f, 0.22f), run = scene_random(drawn, 0.24f, 0.34f);
    float width = wide_agent ? 3 : scene_random(drawn, 0.92f, 2), steps = floorf(scene_random(drawn, 5, 20));
    drawn->settings.radius = wide_agent ? 1 : AGENT_RADIUS;
    scene_floor(drawn, -4, -2, steps * run + 5, width + 2, 0);
    for (int i = 0; i < (int)steps; i++) {
        float x = (float)i * run, end = x + (i + 1 < (int)steps ? run : 4), z = (float)(i + 1) * rise;
        if (drawn->seed % 4 < 2)
            scene_box(drawn, (vec3){x, 0, 0}, (vec3){end, width, z});
        else
            scene_floor(drawn, x, 0, end, width, z);
        if (drawn->seed % 4 == 2)
            scene_quad(drawn, (vec3){x, 0, z - rise}, (vec3){x, 0, z}, (vec3){x, width, z}, (vec3){x, width, z - rise});
    }
    scene_bake(drawn);
    return leads(drawn, (vec3){-2, width / 2, 0}, (vec3){steps * run + 2, width / 2, steps * rise}) &&
           has_no_findings(drawn);
}

static void stairs_lead_to_their_landing(void)
{
    check_scenes(40, stairs);
}

static bool step(scene *drawn)
{
    bool low = drawn->seed % 2;
    float top = low ? 0.45f : 0.47f;
    scene_floor(drawn, 0, 0, 9, 3, 0);
    scene_box(drawn, (vec3){2, 0, 0}, (vec3){4, 3, top});
    /* A fence, whose lower rail is no way over it. */
    scene_box(drawn, (vec3){6, 0, 0}, (vec3){6.02f, 3, 0.4f});
    scene_sides(drawn, (vec3){6, 0, 0.4f}, (vec3){6.02f, 3, 0.8f});
    scene_bake(drawn);
    return leads(drawn, (vec3){1, 1.5f, 0}, (vec3){3, 1.5f, top}) == low &&
           !leads(drawn, (vec3){5, 1.5f, 0}, (vec3){8, 1.5f, 0});
}

static void a_step_may_be_as_high_as_the_climb_and_no_higher(void)
{
    check_scenes(14, step);
}

/* Of one face or of three, with no ground under them. A low bank may also lean on a wall, which it must not open. */
static bool bank(scene *drawn)
{
    bool low = drawn->seed % 4 != 1, leans = drawn->seed % 4 == 3;
    float top = low ? scene_random(drawn, leans ? 0.35f : 0.2f, 0.44f) : scene_random(drawn, 0.5f, 2);
    float run = top / tanf(scene_random(drawn, 47, leans ? 50 : 75) * (float)M_PI / 180);
    float landing = leans ? top + 0.4f : top;
    int faces = drawn->seed / 4 % 2 ? 3 : 1;
    scene_floor(drawn, -3, 0, 0, 2, 0);
    for (int i = 0; i < faces; i++) {
        float from = (float)i / (float)faces, to = (float)(i + 1) / (float)faces;
        scene_quad(drawn, (vec3){run * from, 0, top * from}, (vec3){run * to, 0, top * to},
                   (vec3){run * to, 2, top * to}, (vec3){run * from, 2, top * from});
    }
    scene_floor(drawn, run, 0, 4, 2, 0);
    scene_box(drawn, (vec3){run, 0, 0}, (vec3){4, 2, landing});
    scene_bake(drawn);
    return leads(drawn, (vec3){-2, 1, 0}, (vec3){3, 1, landing}) == (low && !leans);
}

static void a_steep_bank_is_a_step_if_it_is_as_low_as_one(void)
{
    check_scenes(32, bank);
}

static vec3 on_spiral(float radius, float turns, float z)
{
    return (vec3){radius * cosf(2 * (float)M_PI * turns), radius * sinf(2 * (float)M_PI * turns), z};
}

static bool spiral(scene *drawn)
{
    int per_turn = (int)scene_random(drawn, 14, 26), steps = (int)((float)per_turn * scene_random(drawn, 2, 4));
    float inner = scene_random(drawn, 0.1f, 0.6f), outer = inner + scene_random(drawn, 1.5f, 3);
    float rise = scene_random(drawn, 2.6f, 3.4f) / (float)per_turn, share = 1 / (float)per_turn;
    scene_floor(drawn, -5, -5, 5, 5, 0);
    for (int i = 0; i < steps; i++) {
        float from = (float)i * share, to = (float)(i + 1) * share, z = (float)(i + 1) * rise;
        scene_quad(drawn, on_spiral(inner, from, z), on_spiral(outer, from, z), on_spiral(outer, to, z),
                   on_spiral(inner, to, z));
        scene_quad(drawn, on_spiral(inner, from, z - rise), on_spiral(outer, from, z - rise), on_spiral(outer, from, z),
                   on_spiral(inner, from, z));
    }
    scene_bake(drawn);
    bool all = true;
    for (int i = 0; i < steps - 2; i++)
        all &= leads(drawn, on_spiral((inner + outer) / 2, ((float)i + 0.5f) * share, (float)(i + 1) * rise),
                     (vec3){4.5f, -4.5f, 0});
    return all;
}

static void every_tread_of_a_spiral_leads_down(void)
{
    check_scenes(12, spiral);
}

/* Ramps go up and back between landings at both ends. */
static bool tower(scene *drawn)
{
    int storeys = (int)scene_random(drawn, 65, 80);
    for (int i = 0; i < storeys; i++) {
        float z = (float)i * 2.4f;
        scene_floor(drawn, -1, 0, 0, 2.4f, z);
        scene_quad(drawn, (vec3){0, 0, z}, (vec3){1.6f, 0, z + 1.2f}, (vec3){1.6f, 1.1f, z + 1.2f}, (vec3){0, 1.1f, z});
        scene_floor(drawn, 1.6f, 0, 2.6f, 2.4f, z + 1.2f);
        scene_quad(drawn, (vec3){0, 1.3f, z + 2.4f}, (vec3){1.6f, 1.3f, z + 1.2f}, (vec3){1.6f, 2.4f, z + 1.2f},
                   (vec3){0, 2.4f, z + 2.4f});
    }
    scene_bake(drawn);
    return leads(drawn, (vec3){-0.5f, 1, 0}, (vec3){-0.5f, 1, (float)(storeys - 1) * 2.4f});
}

static void a_tower_may_have_over_63_storeys(void)
{
    check_scenes(3, tower);
}

static bool ramp(scene *drawn)
{
    bool too_steep = drawn->seed % 4 == 3;
    float limit = drawn->settings.slope = drawn->seed % 2 ? 45 : scene_random(drawn, 20, 75);
    float degrees = limit + (too_steep ? scene_random(drawn, 1, 20) : -scene_random(drawn, 0.5f, 15));
    float run = 4 / tanf(degrees * (float)M_PI / 180), radius = drawn->settings.radius = scene_random(drawn, 0.3f, 2);
    float width = 4 * radius;
    drawn->settings.climb = drawn->seed % 5 == 1 ? 0 : BAKE_NOT_STATED;
    scene_floor(drawn, -width, 0, 0, width, 0);
    scene_quad(drawn, (vec3){0, 0, 0}, (vec3){run, 0, 4}, (vec3){run, width, 4}, (vec3){0, width, 0});
    scene_floor(drawn, run, 0, run + width, width, 4);
    scene_bake(drawn);
    return leads(drawn, (vec3){-width / 2, width / 2, 0}, (vec3){run + width / 2, width / 2, 4}) != too_steep;
}

static void a_ramp_is_walkable_up_to_the_slope(void)
{
    check_scenes(40, ramp);
}

enum { HILL_SQUARES = 32 };
#define HILL_SQUARE 0.5f

typedef struct hills {
    float height, x_waves, y_waves; /* Radians a metre. */
} hills;

static vec3 hill_corner(const hills *shape, int column, int row)
{
    float x = (float)column * HILL_SQUARE, y = (float)row * HILL_SQUARE;
    return (vec3){x, y, shape->height * sinf(x * shape->x_waves) * cosf(y * shape->y_waves)};
}

/* Over the square's two triangles, which meet along the diagonal from its first corner. */
static float height_over_hills(const void *shape, vec3 point)
{
    int column = (int)(point.x / HILL_SQUARE), row = (int)(point.y / HILL_SQUARE);
    float u = point.x / HILL_SQUARE - (float)column, v = point.y / HILL_SQUARE - (float)row;
    float first = hill_corner(shape, column, row).z, opposite = hill_corner(shape, column + 1, row + 1).z;
    float between = hill_corner(shape, column + (u > v), row + (u <= v)).z;
    return point.z - (first + (between - first) * greater(u, v) + (opposite - between) * lesser(u, v));
}

static vec3 somewhere_on_hills(scene *drawn, const hills *shape)
{
    return hill_corner(shape, (int)scene_random(drawn, 2, HILL_SQUARES - 2),
                       (int)scene_random(drawn, 2, HILL_SQUARES - 2));
}

static bool hilly(scene *drawn)
{
    hills shape = {.x_waves = scene_random(drawn, 0.2f, 1.5f)};
    shape.y_waves = scene_random(drawn, 0.2f, 1.5f);
    shape.height = scene_random(drawn, 0.3f, 0.85f) / greater(shape.x_waves, shape.y_waves);
    for (int x = 0; x < HILL_SQUARES; x++)
        for (int y = 0; y < HILL_SQUARES; y++)
            scene_quad(drawn, hill_corner(&shape, x, y), hill_corner(&shape, x + 1, y),
                       hill_corner(&shape, x + 1, y + 1), hill_corner(&shape, x, y + 1));
    scene_bake(drawn);
    float least = 0, most = 0;
    bool all = true;
    for (int i = 0; i < 30; i++) {
        vec3 from = somewhere_on_hills(drawn, &shape);
        all &= leads(drawn, from, somewhere_on_hills(drawn, &shape));
        scene_measure_path(drawn, height_over_hills, &shape, &least, &most);
    }
    return all && greater(-least, most) <= AGENT_HEIGHT / 8;
}

static void paths_keep_within_an_eighth_of_a_height_of_hills(void)
{
    check_scenes(10, hilly);
}

typedef enum solid_kind {
    RESTING,
    SUNK,
    OPEN_BELOW,
    HOVERING,
    OVERLAPPING,
    ON_A_SLOPE,
    IN_A_ROOM,
    SOLID_KINDS
} solid_kind;

static bool solid(scene *drawn)
{
    solid_kind kind = (solid_kind)(drawn->seed / 2 % SOLID_KINDS);
    float half = scene_random(drawn, 1.2f, 6), ground = half + 8, top = scene_random(drawn, 2.2f, 6);
    float tilt = kind == ON_A_SLOPE ? 0.5f : 0;
    float bottom = kind == SUNK || kind == ON_A_SLOPE ? -half : kind == HOVERING ? 1 : 0;
    vec3 least = {-half, -half, bottom}, most = {half, half, top + half * tilt};
    scene_quad(drawn, (vec3){-ground, -ground, -ground * tilt}, (vec3){ground, -ground, ground * tilt},
               (vec3){ground, ground, ground * tilt}, (vec3){-ground, ground, -ground * tilt});
    scene_sides(drawn, least, most);
    scene_floor(drawn, -half, -half, half, half, most.z);
    if (kind == RESTING || kind == SUNK || kind == OVERLAPPING)
        scene_floor(drawn, -half, half, half, -half, bottom);
    if (kind == OVERLAPPING)
        scene_box(drawn, (vec3){half / 2, -1, 0}, (vec3){half + 2, 1, top + 1});
    drawn->reversed = true;
    if (kind == IN_A_ROOM)
        scene_box(drawn, (vec3){-ground, -ground, 0}, (vec3){ground, ground, 9});
    scene_bake(drawn);
    /* A point in a low solid may stand for its top. */
    nav_answer within = scene_path(drawn, (vec3){0, 0, 0}, (vec3){0, 0, 0});
    bool empty = within == NAV_OFF_MESH || drawn->path.items[0].z > 2;
    /* An agent that was pushed 10 cm into its side walks out. */
    for (int i = 0; i < 8; i++) {
        float x = scene_random(drawn, -half, half);
        empty &= leads(drawn, (vec3){x, 0.1f - half, x * tilt}, (vec3){0, half + 2, 0});
    }
    return empty && has_no_findings(drawn);
}

static void a_solid_has_no_floor_inside(void)
{
    check_scenes(2 * SOLID_KINDS, solid);
}

/* Of faces that point inward, of those within a solid, of slabs, or only a roof on posts over a pen. */
static bool room(scene *drawn)
{
    float half = scene_random(drawn, 1.2f, 4), outer = half + 0.2f, top = scene_random(drawn, 2, 4);
    uint64_t kind = drawn->seed % 4;
    scene_floor(drawn, -6, -6, 6, 6, 0);
    if (kind == 1)
        scene_box(drawn, (vec3){-outer, -outer, -0.2f}, (vec3){outer, outer, top + 0.2f});
    for (int side = 0; side < 2 && kind >= 2; side++) {
        float from = side ? half : -outer, height = kind == 2 ? top : 1;
        scene_box(drawn, (vec3){from, -outer, 0}, (vec3){from + 0.2f, outer, height});
        scene_box(drawn, (vec3){-outer, from, 0}, (vec3){outer, from + 0.2f, height});
    }
    if (kind == 2)
        scene_box(drawn, (vec3){-outer, -outer, top}, (vec3){outer, outer, top + 0.2f});
    if (kind == 3)
        scene_floor(drawn, -outer, -outer, outer, outer, top);
    drawn->reversed = true;
    if (kind < 2)
        scene_box(drawn, (vec3){-half, -half, 0}, (vec3){half, half, top});
    scene_bake(drawn);
    return leads(drawn, (vec3){-0.5f, 0, 0}, (vec3){0.5f, 0, 0}) && !leads(drawn, (vec3){0, 0, 0}, (vec3){5, 5, 0}) &&
           has_no_findings(drawn);
}

static void a_closed_room_keeps_its_floor(void)
{
    check_scenes(12, room);
}

static bool inside_out_room(scene *drawn)
{
    scene_floor(drawn, 0, 0, 6, 6, 0);
    scene_box(drawn, (vec3){0, 0, -1}, (vec3){6, 6, 4});
    scene_bake(drawn);
    return strstr(buffer_text(&drawn->findings), "flip their normals");
}

static void a_level_inside_a_solid_gets_a_warning(void)
{
    check_scenes(2, inside_out_room);
}

static float distance_to_block(const void *shape, vec3 point)
{
    const vec3 *half = shape;
    return hypotf(greater(fabsf(point.x) - half->x, 0), greater(fabsf(point.y) - half->y, 0));
}

/* Of a block, of a thin wall, or of a pit. */
static bool corner(scene *drawn)
{
    vec3 half = {.x = scene_random(drawn, 0.3f, 2), .z = 3};
    half.y = drawn->seed % 4 == 1 ? 0.005f : scene_random(drawn, 0.3f, 2);
    if (drawn->seed % 4 == 3) {
        scene_floor(drawn, -4, -4, 4, -half.y, 0);
        scene_floor(drawn, -4, half.y, 4, 4, 0);
        scene_floor(drawn, -4, -half.y, -half.x, half.y, 0);
        scene_floor(drawn, half.x, -half.y, 4, half.y, 0);
    } else {
        scene_floor(drawn, -4, -4, 4, 4, 0);
        scene_box(drawn, (vec3){-half.x, -half.y, 0}, half);
    }
    scene_bake(drawn);
    bool all = true;
    for (int i = 0; i < 8; i++) {
        float least = INFINITY, most = 0, turns = scene_random(drawn, 0, 1);
        all &= leads(drawn, on_spiral(3.4f, turns, 0), on_spiral(3.4f, turns + 0.5f, 0));
        scene_measure_path(drawn, distance_to_block, &half, &least, &most);
        all &= least > 0.28f && least < 0.56f;
    }
    return all;
}

static void a_path_passes_a_corner_at_about_the_radius(void)
{
    check_scenes(40, corner);
}

static bool jump(scene *drawn)
{
    float ceiling = scene_random(drawn, 1.9f, 5), thickness = drawn->seed % 2 ? scene_random(drawn, 0.02f, 0.4f) : 0;
    scene_floor(drawn, 0, 0, 8, 4, 0);
    scene_box(drawn, (vec3){4, 0, ceiling}, (vec3){8, 4, ceiling + thickness});
    scene_bake(drawn);
    bool all = true;
    for (int i = 0; i <= 10; i++) {
        vec3 centre = {scene_random(drawn, 4, 8), 2, (ceiling - AGENT_HEIGHT / 2) * (float)i / 10};
        all &= scene_path(drawn, (vec3){1, 2, 0}, centre) == NAV_YES;
    }
    /* Feet that have sunk a little into the upper floor are still on it. */
    return all && scene_path(drawn, (vec3){1, 2, 0}, (vec3){6, 2, ceiling + thickness - 0.3f}) == NAV_PARTIAL;
}

static void a_target_that_jumps_belongs_to_the_floor_below(void)
{
    check_scenes(20, jump);
}

/* In a wall of any thickness, or a plank between two floors. */
static bool door(scene *drawn)
{
    bool wide = drawn->seed % 4;
    float width = wide ? 0.9f : scene_random(drawn, 0.5f, 0.65f), from = scene_random(drawn, 0.5f, 2);
    float end = 2 + (drawn->seed % 2 ? 0.2f : scene_random(drawn, 0.01f, 3));
    scene_floor(drawn, 0, 0, 2, 4, 0);
    scene_floor(drawn, end, 0, 7, 4, 0);
    if (drawn->seed % 5 == 2 && wide) {
        scene_floor(drawn, 2, from, end, from + width, 0);
    } else {
        scene_floor(drawn, 2, 0, end, 4, 0);
        scene_box(drawn, (vec3){2, 0, 0}, (vec3){end, from, 3});
        scene_box(drawn, (vec3){2, from + width, 0}, (vec3){end, 4, 3});
        scene_box(drawn, (vec3){2, from, 2}, (vec3){end, from + width, 3});
    }
    scene_bake(drawn);
    return leads(drawn, (vec3){1, 2, 0}, (vec3){6, 2, 0}) == wide;
}

static void a_door_of_90_cm_is_open_and_a_gap_is_shut(void)
{
    check_scenes(80, door);
}

/* A floor, a slab, a tall block beside a landing, or a ramp. */
static bool mirrored(scene *drawn)
{
    scene_floor(drawn, 0, 0, 6, 4, 0);
    scene_box(drawn, (vec3){0, 0, 0}, (vec3){2, 4, 3});
    drawn->reversed = true;
    if (drawn->seed % 4 == 0)
        scene_floor(drawn, 7, 0, 10, 4, scene_random(drawn, -5, 5));
    else if (drawn->seed % 4 == 1)
        scene_box(drawn, (vec3){3, 0, 4}, (vec3){6, 4, 4.2f});
    else if (drawn->seed % 4 == 2)
        scene_box(drawn, (vec3){2, 0, 0}, (vec3){4, 4, 3});
    else
        scene_quad(drawn, (vec3){2, 0, 3}, (vec3){6, 0, 0}, (vec3){6, 2, 0}, (vec3){2, 2, 3});
    scene_bake(drawn);
    return strstr(buffer_text(&drawn->findings), "faces down and is left out");
}

/* Each step is an object of its own, and too small for an agent. */
static bool mirrored_flight(scene *drawn)
{
    float run = scene_random(drawn, 0.24f, 0.3f);
    scene_floor(drawn, -3, -2, 6, 4, 0);
    drawn->reversed = true;
    for (int i = 0; i < 10; i++) {
        REQUIRE(ARRAY_PUSH(drawn->level.parts, (level_part){.first_triangle = level_triangles(&drawn->level)}));
        scene_box(drawn, (vec3){(float)i * run, 0, 0}, (vec3){(float)(i + 1) * run, 1.2f, (float)(i + 1) * 0.18f});
    }
    scene_bake(drawn);
    return strstr(buffer_text(&drawn->findings), "faces down and is left out");
}

static void a_mirrored_piece_gets_a_warning(void)
{
    check_scenes(12, mirrored);
    check_scenes(4, mirrored_flight);
}

static float distance_to_centre(const void *shape, vec3 point)
{
    (void)shape;
    return hypotf(point.x, point.y);
}

static bool pond(scene *drawn)
{
    float radius = scene_random(drawn, 0, 3), least = INFINITY, most = 0, turns = scene_random(drawn, 0, 1);
    uint32_t area = scene_area(drawn, (vec3){0, 0, 0}, radius);
    scene_floor(drawn, -5, -5, 5, 5, 0);
    scene_bake(drawn);
    REQUIRE(nav_view_set_closed((nav_view *)drawn->query.view, UINT64_C(1) << area, NULL));
    bool around = leads(drawn, on_spiral(4.2f, turns, 0), on_spiral(4.2f, turns + 0.5f, 0));
    scene_measure_path(drawn, distance_to_centre, NULL, &least, &most);
    return around && fabsf(least - radius - AGENT_RADIUS) < 0.2f;
}

static void a_round_area_keeps_its_shape(void)
{
    check_scenes(12, pond);
}

/* Tilted planks, crates and areas make regions of every shape, and many polygons along the sides of tiles. */
static bool clutter(scene *drawn)
{
    drawn->settings.radius = drawn->seed % 3 ? scene_random(drawn, 0.05f, 0.4f) : AGENT_RADIUS;
    drawn->settings.tile_cells = drawn->seed % 2 ? BAKE_NOT_STATED : (int)scene_random(drawn, 16, 200);
    scene_floor(drawn, -3, -3, 10, 10, 0);
    for (int i = 0; i < 40; i++) {
        vec3 at = {.x = scene_random(drawn, 0, 9)};
        at.y = scene_random(drawn, 0, 9);
        at.z = scene_random(drawn, 0, i % 4 ? 0.8f : 5);
        float size = scene_random(drawn, 0.02f, i % 2 ? 0.5f : 4), z = at.z + size * scene_random(drawn, -0.9f, 0.9f);
        if (i % 4 == 2)
            scene_area(drawn, at, size / 2);
        if (i % 2)
            scene_box(drawn, (vec3){at.x, at.y, 0}, (vec3){at.x + size, at.y + size, at.z});
        else
            scene_quad(drawn, at, (vec3){at.x + size, at.y + 1, z}, (vec3){at.x + size, at.y + 3, z},
                       (vec3){at.x, at.y + 2, at.z});
    }
    scene_bake(drawn);
    return leads(drawn, (vec3){-1.5f, 9, 0}, (vec3){9, -1.5f, 0});
}

static void clutter_bakes_without_cracks(void)
{
    check_scenes(12, clutter);
}

TEST_MAIN(TEST(stairs_lead_to_their_landing), TEST(a_step_may_be_as_high_as_the_climb_and_no_higher),
          TEST(a_steep_bank_is_a_step_if_it_is_as_low_as_one), TEST(every_tread_of_a_spiral_leads_down),
          TEST(a_tower_may_have_over_63_storeys), TEST(a_ramp_is_walkable_up_to_the_slope),
          TEST(paths_keep_within_an_eighth_of_a_height_of_hills), TEST(a_solid_has_no_floor_inside),
          TEST(a_closed_room_keeps_its_floor), TEST(a_level_inside_a_solid_gets_a_warning),
          TEST(a_path_passes_a_corner_at_about_the_radius), TEST(a_target_that_jumps_belongs_to_the_floor_below),
          TEST(a_door_of_90_cm_is_open_and_a_gap_is_shut), TEST(a_mirrored_piece_gets_a_warning),
          TEST(a_round_area_keeps_its_shape), TEST(clutter_bakes_without_cracks))
