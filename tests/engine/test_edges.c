/* The quick forms of tests and writes, at the edges of what they cover. */
#include "core/run/actors.h"
#include "tests/engine/stage.h"

#include <math.h>

static stage *stage_with_test(const char *blackboard, const char *test)
{
    return stage_create(TREES(formatted("{tree: t, blackboard: {%s}, root: {type: selector, children: ["
                                        "{type: action, action: Yes, decorators: [{type: blackboard, %s}]}, "
                                        "{type: action, action: No}]}}",
                                        blackboard, test)));
}

/* Whether a new agent with this value passes the tree's test. */
static bool passes(stage *play, key_value value)
{
    stage_set(play, stage_spawn(play, "t"), "Key", value);
    stage_tick(play);
    REQUIRE(play->last.count == 1);
    return play->last.items[0].name == name(play, "Yes");
}

static void whole_numbers_compare_up_to_their_limits(void)
{
    static const int32_t numbers[] = {INT32_MIN, INT32_MIN + 1, -1, 0, 1, INT32_MAX - 1, INT32_MAX};
    static const char *const ops[] = {"equal", "not_equal", "less", "less_or_equal", "greater", "greater_or_equal"};
    for (size_t op = 0; op < COUNT_OF(ops); op++) {
        for (const int32_t *wanted = numbers; wanted < numbers + COUNT_OF(numbers); wanted++) {
            stage *play = stage_with_test("Key: int", formatted("key: Key, op: %s, value: %d", ops[op], *wanted));
            for (const int32_t *held = numbers; held < numbers + COUNT_OF(numbers); held++) {
                bool truths[] = {*held == *wanted, *held != *wanted, (*held < *wanted),
                                 *held <= *wanted, *held > *wanted,  *held >= *wanted};
                if (passes(play, INT_VALUE(*held)) != truths[op])
                    suite_abandon(formatted("%d %s %d", *held, ops[op], *wanted), __FILE__, __LINE__);
            }
        }
    }
}

static void a_key_holds_only_the_living_actor_of_an_old_slot(void)
{
    static const uint32_t generations[] = {1,
                                           GENERATION_NOT_SHORT - 1,
                                           GENERATION_NOT_SHORT,
                                           GENERATION_NOT_SHORT + 1,
                                           GENERATION_NOT_SHORT + 2,
                                           GENERATION_EMPTY - 1};
    stage *play = stage_with_test("Key: actor", "key: Key, op: is_set");
    for (size_t living = 0; living < COUNT_OF(generations); living++) {
        actor_ref target = {0, generations[living]};
        REQUIRE(sim_add_actor(play->world, target, &(sim_actor){.id = UINT64_MAX}, NULL));
        for (size_t held = 0; held < COUNT_OF(generations); held++)
            CHECK_INT(passes(play, ACTOR_VALUE(((actor_ref){0, generations[held]}))), held == living);
        REQUIRE(sim_remove_actor(play->world, target, false, NULL));
        for (size_t held = 0; held < COUNT_OF(generations); held++)
            CHECK(!passes(play, ACTOR_VALUE(((actor_ref){0, generations[held]}))));
        CHECK(!passes(play, ACTOR_VALUE(((actor_ref){0, target.generation | GENERATION_EMPTY}))));
    }
}

static uint64_t bits_of(float number)
{
    uint32_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

static bool takes_plainly(sim *world, plain_input input)
{
    return sim_take_plain(world, &input, 1, true, NO_COLUMN);
}

static bool writes_plainly(sim *world, actor_ref actor, name_id key, key_type type, uint64_t bits)
{
    return takes_plainly(world, (plain_input){.kind = PLAIN_KEY,
                                              .type = (uint8_t)type,
                                              .actor = actor,
                                              .name = key,
                                              .words = {(uint32_t)bits, (uint32_t)(bits >> 32)}});
}

static void a_plain_write_takes_only_what_needs_no_check(void)
{
    stage *play = stage_create(TREES("{tree: t, blackboard: {Flag: bool, Count: int, Real: float, Foe: actor, "
                                     "Home: vector}, root: {type: sequence, children: [{type: action, action: A}]}}"));
    sim *world = play->world;
    actor_ref npc = stage_spawn(play, "t"), prop = stage_spawn(play, NULL);
    const uint64_t junk = UINT64_C(0xABCD) << 32, own_bits = UINT64_C(1) << 32;
    stage_set(play, npc, "Foe", ACTOR_VALUE(prop));
    CHECK(writes_plainly(world, npc, name(play, "Foe"), KEY_ACTOR, 77));
    CHECK(writes_plainly(world, npc, name(play, "Count"), KEY_INT, junk | (uint32_t)-5));
    CHECK(writes_plainly(world, npc, name(play, "Real"), KEY_FLOAT, junk | bits_of(3e38F)));

    CHECK(!writes_plainly(world, npc, name(play, "Real"), KEY_FLOAT, bits_of(-INFINITY)));
    CHECK(!writes_plainly(world, npc, name(play, "Real"), KEY_FLOAT, bits_of(NAN)));
    CHECK(!writes_plainly(world, npc, name(play, "Flag"), KEY_BOOL, 2));
    CHECK(!writes_plainly(world, npc, name(play, "Flag"), KEY_INT, 1));
    CHECK(!writes_plainly(world, npc, name(play, "Home"), KEY_VECTOR, 0));
    CHECK(!writes_plainly(world, npc, name(play, "SelfActor"), KEY_ACTOR, own_bits));
    CHECK(!writes_plainly(world, npc, name(play, "Unknown"), KEY_TYPE_COUNT, 0));
    CHECK(!writes_plainly(world, npc, 0, KEY_BOOL, 1));
    CHECK(!writes_plainly(world, prop, name(play, "Count"), KEY_INT, 1));
    CHECK(!writes_plainly(world, (actor_ref){npc.slot, 2}, name(play, "Count"), KEY_INT, 1));
    CHECK(!writes_plainly(world, (actor_ref){2, 1}, name(play, "Count"), KEY_INT, 1));
    stage_tick(play);
    key_value foe = stage_get(play, npc, "Foe");
    CHECK(foe.cleared && !foe.actor.slot);
    CHECK_INT(stage_get(play, npc, "Count").integer, -5);
    CHECK(stage_get(play, npc, "Real").real == 3e38F);
    CHECK_INT(stage_get(play, npc, "Flag").integer, 0);
}

static void plain_inputs_stop_at_the_first_that_needs_a_check(void)
{
    stage *play = stage_create(
        TREES("{tree: t, blackboard: {Count: int}, root: {type: sequence, children: [{type: action, action: A}]}}"));
    sim *world = play->world;
    actor_ref npc = stage_spawn(play, "t"), prop = stage_spawn(play, NULL), stale = {npc.slot, 2};
    stage_set(play, npc, "Count", INT_VALUE(1));
    const plain_input refused[] = {
        {.kind = PLAIN_KEY, .type = KEY_INT, .tail = 8, .actor = npc, .name = name(play, "Count")},
        {.kind = PLAIN_FINISH, .option = RESULT_COUNT, .actor = npc},
        {.kind = PLAIN_FINISH, .option = RESULT_SUCCESS, .actor = prop},
        {.kind = PLAIN_VECTOR, .option = COLUMN_FORWARD + 1, .actor = npc},
        {.kind = PLAIN_VECTOR, .option = COLUMN_POSITION, .actor = npc},
        {.kind = PLAIN_VECTOR, .option = COLUMN_FORWARD, .actor = npc, .vector = {0, INFINITY, 0}},
        {.kind = PLAIN_VECTOR, .option = COLUMN_FORWARD, .actor = stale},
        {.kind = PLAIN_VECTOR + 1, .actor = npc},
        {.actor = npc},
    };
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        const plain_input inputs[] = {
            {.kind = PLAIN_KEY,
             .option = true,
             .type = KEY_INT,
             .actor = npc,
             .name = name(play, "Count"),
             .words = {7}},
            {.kind = PLAIN_VECTOR, .option = COLUMN_FORWARD, .actor = npc, .vector = {0, 1, 2}},
            refused[i],
            {.kind = PLAIN_KEY, .type = KEY_INT, .actor = npc, .name = name(play, "Count"), .words = {9}},
        };
        CHECK_INT(sim_take_plain(world, inputs, COUNT_OF(inputs), true, COLUMN_POSITION), 2);
    }
    stage_tick(play);
    sim_actor found;
    REQUIRE(sim_get_actor(world, npc, &found, NULL));
    CHECK(found.forward.x == 0 && found.forward.y == 1 && found.forward.z == 2);
    CHECK_INT(stage_get(play, npc, "Count").integer, 0);
}

/* The chunks take turns, so each one's inputs lie in many runs of the queue. */
static void an_agents_writes_keep_their_order_across_runs(void)
{
    enum { AGENTS = 600, STRIDE = 97, WRITES = 5 * AGENTS };
    stage *play = stage_create(
        TREES("{tree: t, blackboard: {Count: int}, root: {type: sequence, children: [{type: action, action: A}]}}"));
    actor_ref npcs[AGENTS];
    int32_t last[AGENTS];
    for (int i = 0; i < AGENTS; i++)
        npcs[i] = stage_spawn(play, "t");
    for (int32_t writes = WRITES; writes > AGENTS; writes -= 411) {
        for (int32_t i = 0; i < writes; i++) {
            last[i * STRIDE % AGENTS] = writes + i;
            stage_set(play, npcs[i * STRIDE % AGENTS], "Count", INT_VALUE(writes + i));
        }
        stage_tick(play);
        for (int i = 0; i < AGENTS; i++)
            REQUIRE(stage_get(play, npcs[i], "Count").integer == last[i]);
    }
}

TEST_MAIN(TEST(whole_numbers_compare_up_to_their_limits), TEST(a_key_holds_only_the_living_actor_of_an_old_slot),
          TEST(a_plain_write_takes_only_what_needs_no_check), TEST(plain_inputs_stop_at_the_first_that_needs_a_check),
          TEST(an_agents_writes_keep_their_order_across_runs))
