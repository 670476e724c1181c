#include "tests/core/run/level_stage.h"

#include "daemon/nav/agent_queries.h"

enum { TOWNS = 2 };

static void connect_level(level_stage *on)
{
    sim_navigation hooks = agent_queries_of(&on->nav);
    sim_set_navigation(on->play->world, &hooks, false);
}

static void check_level(span baked, uint64_t seed, const char *tree, void (*check)(level_stage *on))
{
    level_stage on = {.level = mesh_pair_open(baked, &(error){0}), .random = seed, .is_town = seed <= TOWNS};
    REQUIRE(on.level);
    suite_defer(mesh_pair_close, on.level);
    on.nav = (world_nav){.views = {&on.level->view, 1, 1}, .scratches = {&on.level->scratch, 1, 1}};
    uint32_t polygon;
    do
        polygon = (uint32_t)(random_next(&on.random) % nav_mesh_info(on.level->mesh)->polygons);
    while (nav_view_polygon(on.level->view, polygon).island);
    on.hub = point_in_polygon(on.level->view, polygon, &on.random);
    on.play = stage_create_with(
        (sim_def){
            .up = UP_Y, .unit = UNIT_M, .most_actors = 100000, .scalar = seed % 2, .trees = stage_trees(TREES(tree))},
        ALL_EVENTS);
    connect_level(&on);
    check(&on);
}

void check_levels(const char *tree, void (*check)(level_stage *on))
{
    static const char *const samples[] = {"dungeon", "nav_test"};
    for (uint64_t seed = 1; seed <= TOWNS; seed++) {
        buffer baked = {0};
        REQUIRE(town_bake(80, seed, &baked));
        check_level(buffer_span(&baked), seed, tree, check);
        buffer_free(&baked);
    }
    for (size_t i = 0; i < COUNT_OF(samples) && sample_path(formatted("recast/%s.obj", samples[i])); i++) {
        const char *out = formatted("%s/level.nav", scratch_folder());
        REQUIRE(
            !shell("copse nav bake %s -o %s --up y --unit m", sample_path(formatted("recast/%s.obj", samples[i])), out)
                 .status);
        check_level(file_contents(out), TOWNS + 1 + i, tree, check);
    }
}

vec3 level_point(level_stage *on, float radius)
{
    vec3 point = on->hub;
    nav_random_point((nav_query){on->level->view, on->level->scratch, NAV_DEFAULT_FILTER}, on->hub, radius, &on->random,
                     &point);
    return point;
}

void level_restore(level_stage *on)
{
    stage_restore(on->play);
    connect_level(on);
}

bool plainly_visible(const level_stage *on, vec3 feet, vec3 other_feet)
{
    vec3 eye = {feet.x, feet.y + 1.62f, feet.z};
    return plain_first_hit(&on->level->file.walls, eye, (vec3){other_feet.x, other_feet.y + 0.9f, other_feet.z}) == 1 ||
           plain_first_hit(&on->level->file.walls, eye, (vec3){other_feet.x, other_feet.y + 1.62f, other_feet.z}) == 1;
}

actor_ref level_spawn(level_stage *on, const char *tree, vec3 feet)
{
    actor_ref actor = stage_spawn(on->play, tree);
    REQUIRE(sim_set_size(on->play->world, actor, 0.34f, 0.9f, NULL) &&
            sim_set_vector(on->play->world, COLUMN_POSITION, actor, feet, NULL));
    return actor;
}
