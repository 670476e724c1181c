/* Properties of many agents under seeded random inputs. */
#include "core/base/hash.h"
#include "core/base/text.h"
#include "core/run/explain.h"
#include "core/run/snapshot.h"
#include "tests/core/run/sim_fixture.h"
#include "tests/support/allocation.h"
#include "tests/support/busy_trees.h"

#include <stdio.h>

enum { AGENTS = 700, TICKS = 150 };

#define QUIET_EVENTS (ALL_EVENTS & ~(1U << EVENT_CHECK))

typedef struct crowd {
    stage *play;
    uint64_t runs[AGENTS][2]; /* The last two that each agent started. */
    uint64_t checksum;
    bool churns;
} crowd;

static uint64_t draw(const stage *play, uint64_t agent, uint64_t purpose)
{
    return hash_add(hash_add(sim_get_info(play->world).tick, agent), purpose);
}

static bool hears(const stage *play, const tick_question *question)
{
    return draw(play, question->user, 0) % 40 == 0;
}

static crowd *crowd_create(sim_def def, uint32_t events, bool churns)
{
    crowd *self = calloc(1, sizeof *self);
    REQUIRE(self);
    suite_defer(free, self);
    def.trees = stage_trees(TREES(BUSY_TREE, BUSY_SUBTREES));
    self->play = stage_create_with(def, events);
    self->play->answer = hears;
    self->churns = churns;
    for (int i = 0; i < AGENTS; i++)
        stage_spawn(self->play, "busy");
    return self;
}

/* Failures are allowed: the agent may be gone, or memory may be short. */
static void send_inputs(crowd *self, actor_ref actor)
{
    stage *play = self->play;
    sim *world = play->world;
    uint64_t choice = draw(play, actor.slot, 1), value = choice >> 8;
    vec3 point = {(float)(value % 9) - 4, (float)(value / 9 % 9) - 4, 0};
    char note[16];
    snprintf(note, sizeof note, "note %d", (int)(value % 30));
    switch (choice % (self->churns ? 65 : 59)) {
    case 0:
        sim_write_key(world, actor, name(play, "Enemy"), &ACTOR_VALUE(((actor_ref){(uint32_t)(value % AGENTS), 1})),
                      true, NULL);
        break;
    case 1:
        sim_write_key(world, actor, name(play, "Health"), &INT_VALUE((int32_t)(value % 40)), true, NULL);
        break;
    case 2:
        sim_write_key(world, actor, name(play, "Note"), &STRING_VALUE(note), false, NULL);
        break;
    case 3:
        sim_write_key(world, actor, name(play, "Home"), &(key_value){.type = KEY_VECTOR, .vector = point}, true, NULL);
        break;
    case 59:
        sim_set_subtree(world, actor, name(play, "Job"), name(play, value % 2 ? "dig" : "sow"), NULL);
        break;
    case 60:
    case 61:
        sim_remove_agent(world, actor, NULL);
        break;
    case 64:
        sim_restart_agent(world, actor, 0, NULL);
        break;
    case 62:
        sim_add_agent(world, actor, &(sim_agent){.tree = name(play, "busy"), .user = actor.slot + 1}, NULL);
        break;
    case 63:
        sim_pause_agent(world, actor, value % 3 == 0, NULL);
        break;
    default:
        if (value % 3 == 0)
            sim_set_vector(world, COLUMN_POSITION, actor, point, NULL);
        if (value % 4 == 0)
            sim_finish(world, actor, self->runs[actor.slot][value / 4 % 2], value % 5 ? RESULT_SUCCESS : RESULT_FAILURE,
                       NULL);
    }
}

/* Leaves the simulation between ticks. */
static void crowd_run(crowd *self)
{
    for (uint32_t slot = 0; slot < AGENTS; slot++)
        send_inputs(self, (actor_ref){slot, 1});
    stage_run(self->play);
    ARRAY_EACH (event, self->play->last) {
        if (event->kind == EVENT_CHECK)
            continue;
        self->checksum = hash_add(hash_add(hash_add(self->checksum, event->user), event->name),
                                  (uint64_t)event->kind << 8 | event->result);
        uint64_t *runs = self->runs[event->actor.slot];
        if (event->kind == EVENT_START && event->run) {
            runs[1] = runs[0];
            runs[0] = event->run;
        }
    }
    self->checksum = hash_add(self->checksum, self->play->questions);
}

static uint64_t checksum_of(crowd *self, int restore_every)
{
    for (int tick = 1; tick <= TICKS; tick++) {
        crowd_run(self);
        if (restore_every && tick % restore_every == 0)
            stage_restore(self->play);
        stage_begin(self->play);
    }
    return self->checksum;
}

static void backwards(void *context, uint32_t count, sim_job *job, void *data)
{
    (void)context;
    while (count--)
        job(data, count, count % 3);
}

static void the_events_depend_on_nothing_but_the_inputs(void)
{
    uint64_t expected = checksum_of(crowd_create((sim_def){0}, QUIET_EVENTS, true), 0);
    /* With check events, every agent with a custom observer is visited in every tick. */
    CHECK(checksum_of(crowd_create((sim_def){0}, ALL_EVENTS, true), 0) == expected);
    CHECK(checksum_of(crowd_create((sim_def){.scalar = true}, QUIET_EVENTS, true), 0) == expected);
    CHECK(checksum_of(crowd_create((sim_def){.executor = {NULL, 3, backwards}}, QUIET_EVENTS, true), 0) == expected);
    CHECK(checksum_of(crowd_create((sim_def){0}, QUIET_EVENTS, true), 1) == expected);
    CHECK(checksum_of(crowd_create((sim_def){0}, QUIET_EVENTS, false), 0) != expected);
}

/* A traced agent always walks its tree, and never follows a kept route. */
static void kept_routes_change_nothing(void)
{
    crowd *traced = crowd_create((sim_def){0}, ALL_EVENTS, true);
    sim_trace_all(traced->play->world, true);
    CHECK(checksum_of(traced, 0) == checksum_of(crowd_create((sim_def){0}, ALL_EVENTS, true), 0));
}

static void a_steady_tick_allocates_nothing(void)
{
    crowd *self = crowd_create((sim_def){0}, QUIET_EVENTS, false);
    for (int i = 0; i < 4; i++)
        checksum_of(self, 0);
    uint64_t before = allocation_count();
    checksum_of(self, 0);
    CHECK_INT(allocation_count() - before, 0);
}

static uint32_t changed_pages(sim_snapshot *snapshot, sim *world)
{
    REQUIRE(snapshot_take(snapshot, world, false));
    uint32_t changed = 0;
    for (uint32_t i = 0; i < snapshot_page_count(snapshot); i++)
        changed += snapshot_page_at(snapshot, i).changed;
    return changed;
}

static void free_snapshot(void *snapshot)
{
    snapshot_destroy(snapshot);
}

static void idle_agents_are_neither_visited_nor_saved_again(void)
{
    stage *play = stage_create(TREES(
        "{tree: t, blackboard: {Foe: actor}, root: {type: selector, children: [{type: action, action: A, decorators: ["
        "{type: cone_check, origin: SelfActor, observed: Foe, aborts: both}, {type: custom, condition: X, aborts: "
        "both}]},"
        "{type: wait, duration: 99, decorators: [{type: time_limit, limit: 50}]}]}}"));
    sim_snapshot *snapshot = snapshot_create();
    suite_defer(free_snapshot, snapshot);
    actor_ref foe = stage_spawn(play, NULL), last = foe;
    for (int i = 0; i < AGENTS; i++) {
        last = stage_spawn(play, "t");
        stage_set(play, last, "Foe", ACTOR_VALUE(foe));
    }
    stage_run(play);
    CHECK_INT(changed_pages(snapshot, play->world), 9);
    stage_begin(play);
    REQUIRE(sim_set_vector(play->world, COLUMN_POSITION, last, (vec3){-5, 0, 0}, NULL));
    stage_run(play);
    CHECK_INT(play->questions, AGENTS + 1);
    CHECK_INT(sim_get_info(play->world).visited, 1);
    CHECK_INT(changed_pages(snapshot, play->world), 3); /* The clock, the positions and that agent's chunk. */
}

static void check_changed_pages_equal_a_whole_take(sim_snapshot *snapshot, sim *world)
{
    sim_snapshot *whole = snapshot_create();
    suite_defer(free_snapshot, whole);
    REQUIRE(snapshot_take(whole, world, true) && snapshot_page_count(whole) == snapshot_page_count(snapshot));
    for (uint32_t i = 0; i < snapshot_page_count(snapshot); i++) {
        if (!snapshot_page_at(snapshot, i).changed)
            continue;
        buffer actual = {0}, expected = {0};
        snapshot_encode(snapshot, i, &actual);
        snapshot_encode(whole, i, &expected);
        CHECK(text_equal(buffer_span(&actual), buffer_span(&expected)));
        buffer_free(&actual);
        buffer_free(&expected);
    }
}

static void shrinking_and_copying_ahead_change_no_page(void)
{
    stage *play = stage_create(TREES("{tree: t, root: {type: sequence, children: [{type: wait, duration: 99}]}}"));
    sim_snapshot *snapshot = snapshot_create();
    suite_defer(free_snapshot, snapshot);
    actor_ref first = stage_spawn(play, "t"), last = first;
    for (int i = 0; i < 5000; i++) /* They fill more than one page of actors. */
        last = stage_spawn(play, "t");
    stage_run(play);
    changed_pages(snapshot, play->world);
    snapshot_shrink(snapshot);
    stage_begin(play);
    REQUIRE(sim_set_vector(play->world, COLUMN_POSITION, first, (vec3){1, 2, 3}, NULL));
    REQUIRE(sim_set_vector(play->world, COLUMN_FORWARD, first, (vec3){0, 1, 0}, NULL));
    stage_run(play);
    while (snapshot_copy_ahead(snapshot, play->world))
        continue;
    stage_begin(play);
    REQUIRE(sim_set_vector(play->world, COLUMN_POSITION, last, (vec3){4, 5, 6}, NULL));
    stage_run(play);
    CHECK_INT(changed_pages(snapshot, play->world), 4); /* The clock, and three pages of vectors. */
    check_changed_pages_equal_a_whole_take(snapshot, play->world);
}

static void new_agents_are_copied_ahead_like_the_rest(void)
{
    stage *play = stage_create(TREES("{tree: t, root: {type: sequence, children: [{type: wait, duration: 0.1}]}}"));
    sim_snapshot *snapshot = snapshot_create();
    suite_defer(free_snapshot, snapshot);
    for (int take = 0; take < 2; take++) {
        for (int i = 0; i < 3000; i++)
            stage_spawn(play, "t");
        stage_run(play);
        for (int step = 0; snapshot_copy_ahead(snapshot, play->world); step++) {
            stage_begin(play);
            REQUIRE(sim_remove_agent(play->world, (actor_ref){(uint32_t)(take * 3000 + step), 1}, NULL));
            stage_run(play);
        }
        CHECK(changed_pages(snapshot, play->world) > 12);
        check_changed_pages_equal_a_whole_take(snapshot, play->world);
        stage_begin(play);
    }
}

static void events_keep_the_order_of_creation_as_chunks_merge(void)
{
    stage *play = stage_create(TREES("{tree: t, root: {type: sequence, children: [{type: finish_with_result}]}}"));
    for (int i = 0; i < 3000; i++)
        stage_spawn(play, "t");
    for (uint32_t slot = 0; slot < 3000; slot++)
        if (slot % 20)
            REQUIRE(sim_remove_agent(play->world, (actor_ref){slot, 1}, NULL));
    stage_wait(play, 1);
    for (int tick = 0; tick < 61; tick++) {
        stage_tick(play);
        REQUIRE(play->last.count == (tick % 2 ? 300 : 150));
        for (uint32_t i = 1; i < play->last.count; i++)
            REQUIRE(play->last.items[i - 1].user <= play->last.items[i].user);
    }
    stage_run(play);
    sim_snapshot *snapshot = snapshot_create();
    suite_defer(free_snapshot, snapshot);
    CHECK_INT(changed_pages(snapshot, play->world), 7); /* One chunk is left of twelve. */
}

/* Whatever fails, the simulation refuses the change or says that it is broken. The sanitizers see to the rest. */
static void every_allocation_may_fail(void)
{
    tree_set trees = stage_trees(TREES(BUSY_TREE, BUSY_SUBTREES)),
             edited = stage_trees(TREES(BUSY_TREE_WITH("0.7"), BUSY_SUBTREES));
    uint64_t nth = 1;
    for (bool failed = true; failed; nth++) {
        allocation_fail(nth);
        sim *world = sim_create(&(sim_def){.trees = trees, .most_actors = 9});
        sim_snapshot *snapshot = snapshot_create();
        actor_ref npc = {0, 1};
        bool whole = world && snapshot;
        for (int tick = 0; whole && tick < 6; tick++) {
            sim_subscribe(world, ALL_EVENTS);
            whole = sim_begin_tick(world, STAGE_DT, NULL);
            if (tick == 0)
                whole = whole && sim_add_actor(world, npc, &(sim_actor){.name = span_of("npc")}, NULL) &&
                        sim_add_agent(world, npc, &(sim_agent){.tree = sim_name(world, span_of("busy"), NULL)}, NULL) &&
                        sim_write_key(world, npc, sim_name(world, span_of("Note"), NULL), &STRING_VALUE("text"), false,
                                      NULL);
            if (tick == 2)
                whole = whole && sim_set_subtree(world, npc, sim_name(world, span_of("Job"), NULL),
                                                 sim_name(world, span_of("sow"), NULL), NULL);
            if (tick == 4 && whole)
                sim_reload(world, edited);
            for (size_t questions = sim_run(world); questions;)
                questions = sim_answer(world, NULL);
            whole = whole && snapshot_take(snapshot, world, false);
        }
        failed = allocation_failed();
        CHECK(whole || failed);
        CHECK(!whole || sim_get_info(world).agents == 1);
        snapshot_destroy(snapshot);
        sim_destroy(world);
    }
    CHECK(nth > 100);
}

TEST_MAIN(TEST(the_events_depend_on_nothing_but_the_inputs), TEST(kept_routes_change_nothing),
          TEST(a_steady_tick_allocates_nothing), TEST(idle_agents_are_neither_visited_nor_saved_again),
          TEST(shrinking_and_copying_ahead_change_no_page), TEST(new_agents_are_copied_ahead_like_the_rest),
          TEST(events_keep_the_order_of_creation_as_chunks_merge), TEST(every_allocation_may_fail))
