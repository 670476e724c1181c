/* More generations and layouts than the library's quick table (briefs.h) has codes for. */
#include "libclient/world/session.h"
#include "tests/support/game.h"
#include "tests/support/shell.h"

/* Spares the test all the removals that would bring the vacant slot so far. */
static void age_slot(copse_world *world, uint32_t slot, uint32_t generation)
{
    REQUIRE(!world->mirror.slots.items[slot].generation);
    world->mirror.slots.items[slot].last_generation = generation;
}

/* Spawns a guard, uses it and removes it. `stale` must not pass for it. */
static copse_actor live_once(const game *playing, copse_actor stale)
{
    copse_world *world = playing->world;
    copse_name health = name(world, "Health");
    copse_actor guard = spawn(world, 1, "guard", NULL);
    MUST(world, copse_set_int(world, guard, health, 7));
    CHECK_INT(copse_set_int(world, stale, health, 8), COPSE_ERR_STALE);
    CHECK_TEXT(tick(world), "1 start Idle");
    CHECK_INT(key(world, guard, "Health").integer, 7);
    MUST(world, copse_finish(world, guard, run_of(world, guard), COPSE_SUCCESS));
    CHECK_CONTAINS(tick(world), "1 finish Idle success");
    MUST(world, copse_remove_actor(world, guard, false));
    CHECK_INT(copse_set_int(world, guard, health, 9), COPSE_ERR_STALE);
    tick(world);
    return guard;
}

static void a_slot_works_up_to_its_last_generation_and_then_retires(void)
{
    game playing = game_start(NULL, (copse_world_def){0});
    copse_actor first = spawn(playing.world, 1, "guard", NULL);
    MUST(playing.world, copse_remove_actor(playing.world, first, false));
    tick(playing.world);
    for (uint32_t generation = 2; generation < LAYOUT_CODES + 3; generation++)
        CHECK_INT(live_once(&playing, first).generation, generation);
    CHECK_INT(playing.world->mirror.layout_cache.last_code, 1);

    uint32_t large = 1U << 20;
    age_slot(playing.world, first.slot, large - 2);
    for (uint32_t generation = large - 1; generation <= large + 1; generation++)
        CHECK_INT(live_once(&playing, first).generation, generation);

    age_slot(playing.world, first.slot, INT32_MAX - 1);
    CHECK_INT(live_once(&playing, first).generation, INT32_MAX);
    CHECK_INT(live_once(&playing, first).slot, first.slot + 1);
}

static void agents_of_thousands_of_layouts_keep_their_own_keys(void)
{
    enum { TREES = 4099 };
    static const char *documents[TREES];
    static copse_actor actors[TREES];
    game playing = game_start(NULL, (copse_world_def){0});
    copse_world *world = playing.world;
    for (int i = 0; i < TREES; i++)
        documents[i] = formatted("{tree: t%d, blackboard: {%sOwn: {type: int, default: %d}}, root: {type: sequence, "
                                 "children: [{type: wait}]}}",
                                 i, i % 3 ? "" : "Spare: actor, ", i);
    REQUIRE(copse_push_tree_texts(playing.client, documents, TREES) == COPSE_OK);
    tick(world);
    copse_name own = name(world, "Own");
    for (int i = 0; i < TREES; i++) {
        actors[i] = spawn(world, (uint64_t)i + 1, formatted("t%d", i), NULL);
        MUST(world, copse_set_int(world, actors[i], own, key(world, actors[i], "Own").integer + 10));
    }
    tick(world);
    REQUIRE(world->mirror.layouts.count >= TREES);
    for (int i = 0; i < TREES; i++)
        CHECK_INT(key(world, actors[i], "Own").integer, i + 10);

    /* The code of a removed agent goes to another pair, for which the old handle must not pass. */
    MUST(world, copse_remove_actor(world, actors[0], false));
    tick(world);
    copse_actor heir = spawn(world, 1, "t1", NULL);
    REQUIRE(heir.slot == actors[0].slot && world->mirror.layout_cache.codes.items[heir.slot]);
    CHECK_INT(copse_set_int(world, actors[0], own, 0), COPSE_ERR_STALE);
    CHECK_INT(key(world, heir, "Own").integer, 1);
}

TEST_MAIN(TEST(a_slot_works_up_to_its_last_generation_and_then_retires),
          TEST(agents_of_thousands_of_layouts_keep_their_own_keys))
