/* The quick forms of tests and writes, at the edges of what they cover. */
#include "core/run/bulk_input.h"
#include "core/run/state/actors.h"
#include "tests/core/run/sim_fixture.h"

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

/* It lies where the quick forms do not look for an actor key. */
static void self_actor_is_set_and_at_right_angles(void)
{
    static const struct {
        const char *decorator, *starts;
    } cases[] = {{"blackboard, key: SelfActor, op: is_set", "start Yes"},
                 {"blackboard, key: SelfActor, op: is_not_set", "start No"},
                 {"cone_check, origin: SelfActor, observed: SelfActor, half_angle: 100", "start Yes"},
                 {"cone_check, origin: SelfActor, observed: SelfActor, half_angle: 80", "start No"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        stage *play =
            stage_create(TREES(formatted("{tree: t, root: {type: selector, children: [{type: action, action: Yes, "
                                         "decorators: [{type: %s}]}, {type: action, action: No}]}}",
                                         cases[i].decorator)));
        stage_spawn(play, "t");
        CHECK(strcmp(stage_tick(play), cases[i].starts) == 0);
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

static void note_count(void *last, actor_ref actor, name_id key, const key_value *value)
{
    (void)actor, (void)key;
    if (value->type == KEY_INT)
        *(int32_t *)last = value->integer;
}

static void ignore_layout(void *context, actor_ref actor, uint32_t layout)
{
    (void)context, (void)actor, (void)layout;
}

static void only_anothers_plain_write_comes_back_to_the_driver(void)
{
    stage *play = stage_with_test("Key: int", "key: Key, op: greater, value: 0");
    actor_ref npc = stage_spawn(play, "t");
    int32_t told = 0;
    play->listener = (blackboard_listener){&told, ignore_layout, note_count};
    stage_tick(play);
    plain_input write = {.kind = PLAIN_KEY, .type = KEY_INT, .actor = npc, .name = name(play, "Key"), .words = {5}};
    CHECK_INT(sim_take_plain(play->world, &write, 1, true, NO_COLUMN), 1);
    stage_tick(play);
    CHECK_INT(told, 0);
    write.words[0] = 6;
    CHECK_INT(sim_take_plain(play->world, &write, 1, false, NO_COLUMN), 1);
    stage_tick(play);
    CHECK_INT(told, 6);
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
          TEST(self_actor_is_set_and_at_right_angles), TEST(a_plain_write_takes_only_what_needs_no_check),
          TEST(only_anothers_plain_write_comes_back_to_the_driver),
          TEST(plain_inputs_stop_at_the_first_that_needs_a_check), TEST(an_agents_writes_keep_their_order_across_runs))
