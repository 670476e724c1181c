/* Custom observers are asked ahead of their agents' visits, and the driver's copy of the keys is rewound for a check.
 * Under seeded random inputs, a game must not be able to tell. */
#include "core/base/hash.h"
#include "core/run/explain.h"
#include "tests/core/run/sim_fixture.h"

enum { AGENTS = 300, TICKS = 120, KEYS = 4, TEXT_KEY = 3, MOST_INPUTS = 4 };

#define QUIET_EVENTS (ALL_EVENTS & ~(1U << EVENT_CHECK))
#define BLACKBOARD "blackboard: {A: int, B: int, C: int, Note: string}"

static const char *const key_names[KEYS] = {"A", "B", "C", "Note"};
static const char *const tree_names[] = {"flat", "nested"};

/* No key can deactivate a custom observer of the first. In the second, A and B can. */
static const char *const documents[] = {
    "{tree: flat, " BLACKBOARD ", root: {type: selector, children: ["
    "{type: action, action: One, decorators: [{type: custom, condition: P, aborts: both}]},"
    "{type: action, action: Two, latent_abort: true, decorators: ["
    "  {type: custom, condition: Q, keys: [A, Note], aborts: lower_priority}, {type: cooldown, duration: 1}]},"
    "{type: action, action: Three, decorators: [{type: blackboard, key: C, op: equal, value: 1, aborts: both},"
    "  {type: custom, condition: R, keys: [B], only_on_key_change: true, aborts: both}]},"
    "{type: sequence, decorators: [{type: custom, condition: S, invert: true, keys: [C], aborts: self}], children: ["
    "  {type: wait, duration: 0.7}, {type: set_key, key: A, from: B}, {type: action, action: Four}]}]}}",

    "{tree: nested, " BLACKBOARD ", root: {type: selector, children: ["
    "{type: action, action: One, decorators: [{type: custom, condition: P, keys: [B], aborts: lower_priority}]},"
    "{type: selector, decorators: [{type: blackboard, key: A, op: less, value: 2, aborts: both}], children: ["
    "  {type: action, action: Two, decorators: [{type: custom, condition: Q, aborts: both}]},"
    "  {type: selector, decorators: [{type: blackboard, key: B, op: less, value: 2, aborts: both}], children: ["
    "    {type: action, action: Three, decorators: [{type: custom, condition: R, keys: [C, A], aborts: both}]}]}]},"
    "{type: action, action: Four, decorators: [{type: composite, op: and, aborts: both, of: ["
    "  {type: blackboard, key: C, op: equal, value: 2}, {type: custom, condition: S}]}]},"
    "{type: sequence, children: [{type: action, action: Five}, {type: set_key, key: B, from: C}]}]}}",
    NULL};

/* A hash of each key's value. */
typedef struct board_copy {
    uint64_t keys[KEYS];
} board_copy;

typedef struct outcome {
    uint64_t events, last_answers;
    uint64_t seen; /* A sum over the questions with their keys, since the rounds that they come in may differ. */
    uint32_t questions, check_events, visits, wrong_copies;
} outcome;

typedef struct driver {
    stage *play;
    bool plain; /* Every agent is visited in every tick, and the copy holds only what the simulation sends. */
    board_copy copies[AGENTS];
    uint64_t runs[AGENTS];
    outcome found;
} driver;

static uint64_t hash_value(const key_value *value)
{
    return value->type == KEY_STRING ? hash_add_span(0, value->text) : (uint64_t)value->integer;
}

static void wipe_copy(void *context, actor_ref actor, uint32_t layout)
{
    (void)layout;
    memset(&((driver *)context)->copies[actor.slot], 0xFF, sizeof(board_copy));
}

static void copy_key(void *context, actor_ref actor, name_id key, const key_value *value)
{
    driver *self = context;
    for (int i = 0; i < KEYS; i++)
        if (key == name(self->play, key_names[i]))
            self->copies[actor.slot].keys[i] = hash_value(value);
}

/* Mostly false, and steady for some ticks unless a key changes. */
static bool answer(const stage *play, const tick_question *question)
{
    driver *self = play->listener.context;
    uint64_t tick = sim_get_info(play->world).tick, hash = hash_add(question->user, question->node);
    for (int i = 0; i < KEYS; i++)
        hash = hash_add(hash, self->copies[question->actor.slot].keys[i]);
    self->found.seen += hash_add(hash, tick);
    return hash_add(hash, (tick + question->user) / 5) % 5 == 0;
}

static void write_key(driver *self, actor_ref actor, uint64_t choice, bool by_driver)
{
    static const char *const notes[] = {"", "near", "far", "\xFF"};
    uint64_t key = choice % KEYS, pick = choice / KEYS % 4;
    key_value value = key == TEXT_KEY ? STRING_VALUE(notes[pick]) : INT_VALUE((int32_t)pick);
    bool refused = key == TEXT_KEY && pick == 3;
    name_id key_name = name(self->play, key_names[key]);
    by_driver &= !self->plain;
    if (by_driver)
        copy_key(self, actor, key_name, &value);
    REQUIRE(sim_write_key(self->play->world, actor, key_name, &value, by_driver, NULL) != refused);
}

static void send_input(driver *self, actor_ref actor, uint64_t random)
{
    sim *world = self->play->world;
    uint64_t kind = random % 64, value = random >> 8;
    if (kind < 40)
        write_key(self, actor, value, kind < 34);
    else if (kind < 60)
        REQUIRE(sim_finish(world, actor, self->runs[actor.slot], value % 3 ? RESULT_SUCCESS : RESULT_FAILURE, NULL));
    else if (kind == 60)
        REQUIRE(sim_publish(world, actor, name(self->play, "Q"), value % 4 ? RESULT_NONE : RESULT_FAILURE, NULL));
    else if (kind == 61)
        REQUIRE(sim_pause_agent(world, actor, value % 4 == 0, NULL));
    else if (kind == 62)
        REQUIRE(sim_restart_agent(world, actor, name(self->play, tree_names[value % 2]), NULL));
    else if (value % 4 == 0)
        REQUIRE(sim_stop(world, actor, NULL));
}

static void send_inputs(driver *self, uint64_t *random)
{
    for (uint32_t slot = 0; slot < AGENTS; slot++) {
        actor_ref actor = {slot, 1};
        for (uint64_t left = random_next(random) % 5 ? 0 : 1 + random_next(random) % MOST_INPUTS; left; left--)
            send_input(self, actor, random_next(random));
        if (self->plain) /* This takes its polls away. */
            REQUIRE(sim_set_user(self->play->world, actor, slot + 1, NULL));
    }
}

static void read_events(driver *self)
{
    outcome *found = &self->found;
    ARRAY_EACH (event, self->play->last) {
        if (event->kind == EVENT_CHECK)
            found->check_events++;
        else
            found->events = hash_add(hash_add(hash_add(found->events, event->user), event->node),
                                     (uint64_t)event->kind << 8 | event->result);
        if (event->kind == EVENT_START && event->run)
            self->runs[event->actor.slot] = event->run;
    }
    found->events = hash_mix(found->events);
    found->questions += self->play->questions;
    found->visits += sim_get_info(self->play->world).visited;
}

static void hash_verdict(void *hash, const outline_line *line)
{
    *(uint64_t *)hash = hash_add(*(uint64_t *)hash, line->verdict);
}

static void inspect_agents(driver *self)
{
    for (uint32_t slot = 0; slot < AGENTS; slot++) {
        board_copy kept = self->copies[slot];
        sim_read_blackboard(self->play->world, (actor_ref){slot, 1}, &self->play->listener);
        self->found.wrong_copies += memcmp(&kept, &self->copies[slot], sizeof kept) != 0;
        REQUIRE(sim_outline(self->play->world, (actor_ref){slot, 1}, hash_verdict, &self->found.last_answers, NULL));
    }
}

static outcome drive(uint64_t seed, uint32_t events, bool plain)
{
    driver *self = calloc(1, sizeof *self);
    REQUIRE(self);
    suite_defer(free, self);
    self->plain = plain;
    self->play = stage_create_with((sim_def){.trees = stage_trees(documents)}, events);
    self->play->answer = answer;
    self->play->listener = (blackboard_listener){self, wipe_copy, copy_key};
    for (int i = 0; i < AGENTS; i++)
        stage_spawn(self->play, tree_names[i % 2]);
    for (int tick = 0; tick < TICKS; tick++) {
        send_inputs(self, &seed);
        stage_run(self->play);
        read_events(self);
        inspect_agents(self);
        stage_begin(self->play);
    }
    return self->found;
}

static void check_alike(outcome found, outcome expected)
{
    CHECK_INT(found.wrong_copies, 0);
    CHECK_INT(found.questions, expected.check_events);
    CHECK(found.events == expected.events);
    CHECK(found.seen == expected.seen);
    CHECK(found.last_answers == expected.last_answers);
}

static void asking_ahead_changes_nothing_that_a_game_sees(void)
{
    for (uint64_t seed = 1; seed <= 2; seed++) {
        outcome plain = drive(seed, ALL_EVENTS, true), quiet = drive(seed, QUIET_EVENTS, false);
        CHECK_INT(plain.wrong_copies, 0);
        CHECK_INT(plain.questions, plain.check_events);
        CHECK(plain.questions > AGENTS * TICKS);
        CHECK(quiet.visits < plain.visits * 3 / 4);
        check_alike(quiet, plain);
        check_alike(drive(seed, ALL_EVENTS, false), plain);
    }
}

static buffer asked_slots;

static bool note_slot(const stage *play, const tick_question *question)
{
    (void)play;
    buffer_printf(&asked_slots, "%u ", question->actor.slot);
    return false;
}

/* A callback may draw random numbers or spend a budget, so a replay needs the same order. */
static void the_last_polls_take_the_places_of_those_that_go(void)
{
    stage *play =
        stage_create(TREES("{tree: t, root: {type: selector, children: [{type: action, action: A, decorators: "
                           "[{type: custom, condition: C, aborts: both}]}, {type: action, action: B}]}}"));
    for (int i = 0; i < 7; i++)
        stage_spawn(play, "t");
    stage_tick(play);
    for (uint32_t slot = 0; slot < 7; slot++)
        if (slot < 2 || slot == 5)
            REQUIRE(sim_remove_agent(play->world, (actor_ref){slot, 1}, NULL));
    play->answer = note_slot;
    stage_tick(play);
    CHECK_TEXT(buffer_text(&asked_slots), "6 4 2 3 ");
    buffer_free(&asked_slots);
}

TEST_MAIN(TEST(asking_ahead_changes_nothing_that_a_game_sees), TEST(the_last_polls_take_the_places_of_those_that_go))
