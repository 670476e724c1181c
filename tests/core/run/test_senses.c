/* The spatial index and `sense`, against plain versions of B92 to B95. */
#include "core/run/agent_export.h"
#include "core/run/senses.h"
#include "core/run/spatial/point_tree.h"
#include "tests/core/run/level_stage.h"

#define WATCHER(params)                                                                                                \
    "{tree: t, unit: m, blackboard: {Prey: actor, Seen: bool, Last: vector}, root: {type: selector, services: "        \
    "[{type: sense, "                                                                                                  \
    "target: Prey, visible: Seen, last_known: Last, interval: 0, deviation: 0, " params                                \
    "}], children: [{type: action, action: Idle}]}}"
#define HUNTER(choice)                                                                                                 \
    WATCHER(                                                                                                           \
        "tags: [Player], range: 14, lose_range: 18, half_angle: 70, hearing: 9, forget_after: 0.35, choose: " choice)

enum { WATCHERS = 8, PLAYERS = 7, NOBODY = -1 };

typedef struct plain_memory {
    bool known, seen;
    int tick;
    vec3 place;
    float threat;
} plain_memory;

typedef struct plain_body {
    actor_ref actor;
    vec3 feet, forward;
    bool is_player;
    plain_memory of[PLAYERS];
    int choice;
} plain_body;

static bool by_threat;

static double gap(const plain_body *a, const plain_body *b)
{
    return sqrt(distance_squared(a->feet, b->feet));
}

static bool plainly_sees(const level_stage *on, const plain_body *self, const plain_body *other, bool saw)
{
    vec3 line = point_minus(other->feet, self->feet), ahead = self->forward;
    double cosine = (line.x * ahead.x + line.y * ahead.y + line.z * ahead.z) / gap(self, other) /
                    sqrt(distance_squared(ahead, (vec3){0}));
    return gap(self, other) <= (saw ? 18 : 14) && cosine > cos(70 * M_PI / 180) &&
           plainly_visible(on, self->feet, other->feet);
}

/* B95's `nearest`, among those with that threat, or with NaN among all. */
static int plain_nearest(const plain_body *self, const plain_body *players, float threat)
{
    int nearest = NOBODY, latest = NOBODY, present = NOBODY;
    for (int i = 0; i < PLAYERS; i++) {
        if (!self->of[i].known || self->of[i].threat < threat)
            continue;
        if (i == self->choice)
            present = i;
        if (self->of[i].seen && (nearest == NOBODY || gap(self, &players[i]) < gap(self, &players[nearest])))
            nearest = i;
        if (latest == NOBODY || self->of[i].tick > self->of[latest].tick)
            latest = i;
    }
    if (nearest == NOBODY)
        return present != NOBODY ? present : latest;
    bool stays = present != NOBODY && self->of[present].seen &&
                 gap(self, &players[nearest]) >= 0.8 * gap(self, &players[present]);
    return stays ? present : nearest;
}

static int plain_choice(const plain_body *self, const plain_body *players)
{
    float top = NAN;
    for (int i = 0; i < PLAYERS && by_threat; i++)
        top = self->of[i].known ? fmaxf(top, self->of[i].threat) : top;
    const plain_memory *present =
        self->choice != NOBODY && self->of[self->choice].known ? &self->of[self->choice] : NULL;
    if (present && top > present->threat && top - present->threat <= 0.1 * fabsf(present->threat))
        return self->choice;
    return plain_nearest(self, players, top);
}

static void plain_notice(plain_memory *memory, int tick, vec3 place, float damage)
{
    bool lapsed = !memory->known || (!memory->seen && tick - memory->tick >= 4);
    *memory = (plain_memory){true, memory->seen, tick, place, (lapsed ? 0 : memory->threat) + damage};
}

static void plain_look(const level_stage *on, plain_body *self, const plain_body *players, int tick)
{
    for (int i = 0; i < PLAYERS; i++) {
        plain_memory *memory = &self->of[i];
        if (tick - memory->tick >= 4)
            *memory = (plain_memory){0};
        memory->seen = plainly_sees(on, self, &players[i], memory->seen);
        if (memory->seen)
            plain_notice(memory, tick, players[i].feet, 0);
        if (!players[i].is_player)
            *memory = (plain_memory){0};
    }
    self->choice = plain_choice(self, players);
}

static void stir(level_stage *on, plain_body *body, bool always)
{
    if (always || random_next(&on->random) % 5 == 0) {
        body->feet = level_point(on, 16);
        body->forward = (vec3){random_between(&on->random, -1, 1), random_between(&on->random, -0.3f, 0.3f),
                               random_between(&on->random, -1, 1)};
    }
    CHECK(sim_set_vector(on->play->world, COLUMN_POSITION, body->actor, body->feet, NULL) &&
          sim_set_vector(on->play->world, COLUMN_FORWARD, body->actor, body->forward, NULL));
}

static void play_player(level_stage *on, plain_body *players, int index, plain_body *watchers, int tick)
{
    sim *world = on->play->world;
    plain_body *player = &players[index], *victim = &watchers[random_next(&on->random) % WATCHERS];
    uint64_t draw = random_next(&on->random) % 12;
    stir(on, player, tick == 1);
    if (tick == 1 || draw == 0 || !player->is_player) {
        player->is_player = !player->is_player;
        CHECK(sim_set_tags(world, player->actor,
                           &(name_id){name(on->play, player->is_player ? "player.Mage" : "Playerish")}, 1, NULL));
    } else if (draw < 3) {
        float loudness = random_between(&on->random, 0, 2);
        CHECK(sim_make_noise(world, player->actor, NULL, loudness, NULL));
        for (plain_body *each = watchers; each < watchers + WATCHERS; each++)
            if (gap(each, player) <= 9 * loudness)
                plain_notice(&each->of[index], tick, player->feet, 0);
    } else if (draw < 9) {
        float amount = (float)(random_next(&on->random) % 14) - 2;
        CHECK(sim_report_damage(world, victim->actor, player->actor, amount, NULL));
        plain_notice(&victim->of[index], tick, player->feet, amount);
    }
}

static void compare_with_plain_senses(level_stage *on)
{
    plain_body watchers[WATCHERS], players[PLAYERS];
    for (int i = 0; i < WATCHERS; i++)
        watchers[i] = (plain_body){.actor = level_spawn(on, "t", on->hub), .choice = NOBODY};
    for (int i = 0; i < PLAYERS; i++)
        players[i] = (plain_body){.actor = level_spawn(on, NULL, on->hub)};
    int wrong = 0, seen = 0, remembered = 0;
    for (int tick = 1; tick <= 60; tick++) {
        for (int i = 0; i < WATCHERS; i++)
            stir(on, &watchers[i], tick == 1);
        for (int i = 0; i < PLAYERS; i++)
            play_player(on, players, i, watchers, tick);
        stage_run(on->play);
        for (plain_body *self = watchers; self < watchers + WATCHERS; self++) {
            plain_look(on, self, players, tick);
            const plain_memory *chosen = self->choice == NOBODY ? NULL : &self->of[self->choice];
            key_value prey = stage_get(on->play, self->actor, "Prey");
            wrong += chosen ? prey.cleared || prey.actor.slot != players[self->choice].actor.slot : !prey.cleared;
            wrong += stage_get(on->play, self->actor, "Seen").integer != (chosen && chosen->seen);
            wrong += chosen && distance_squared(stage_get(on->play, self->actor, "Last").vector, chosen->place) > 0;
            seen += chosen && chosen->seen;
            remembered += chosen && !chosen->seen;
        }
        if (tick % 7 == 0)
            level_restore(on);
        stage_begin(on->play);
    }
    CHECK_INT(wrong, 0);
    CHECK(seen > 10 && remembered > 10);
}

static void the_nearest_is_chosen_as_a_plain_version_says(void)
{
    by_threat = false;
    check_levels(HUNTER("nearest"), compare_with_plain_senses);
}

static void threat_chooses_as_a_plain_version_says(void)
{
    by_threat = true;
    check_levels(HUNTER("threat"), compare_with_plain_senses);
}

static void count_point(point_search *search, uint32_t id, double squared)
{
    (void)squared;
    *(uint64_t *)search->context += hash_mix(id + 1);
}

static void the_point_tree_finds_what_a_scan_finds(void)
{
    static const float sides[] = {0, 1, 300, 1e5f, 1e38f};
    uint64_t random = 1;
    point_tree tree = {0};
    for (int round = 0; round < 60; round++) {
        float side = sides[round % 5];
        tree.points.count = 0;
        for (uint32_t id = 0; id < (uint32_t)(round * round); id++) {
            vec3 place = {random_between(&random, -side, side), random_between(&random, -side, side),
                          (float)(id % 3) * side / 50};
            REQUIRE(ARRAY_PUSH(tree.points, (tree_point){place, id, round % 2 ? id % 3 * 70000 : 0, 0}));
        }
        REQUIRE(point_tree_build(&tree, UP_Z, UNIT_M));
        for (int i = 0; i < 20; i++) {
            uint64_t found = 0, expected = 0;
            double reach = i ? random_between(&random, 0, side) : INFINITY;
            point_search search = {{random_between(&random, -side, side), 0, 0},
                                   i % 2 ? 70000 : 0,
                                   reach * reach,
                                   100,
                                   count_point,
                                   &found};
            point_tree_search(&tree, &search);
            ARRAY_EACH (point, tree.points)
                if (point->layer == search.layer &&
                    point_search_covers(&search, distance_squared(point->place, search.centre), point->id))
                    expected += hash_mix(point->id + 1);
            CHECK_INT(found, expected);
        }
    }
    point_tree_free(&tree);
}

static void ten_thousand_on_one_spot_each_choose_the_first_other(void)
{
    stage *play =
        stage_create_with((sim_def){.most_actors = 10000, .trees = stage_trees(TREES(WATCHER("range: 1e20")))}, 0);
    for (int i = 0; i < 10000; i++)
        sim_make_noise(play->world, stage_spawn(play, "t"), NULL, 1, NULL);
    stage_run(play);
    CHECK_INT(stage_get(play, sim_actor_in_slot(play->world, 0), "Prey").actor.slot, 1);
    CHECK_INT(stage_get(play, sim_actor_in_slot(play->world, 9999), "Prey").actor.slot, 0);
}

static void note_remembered(void *slots, const sim_sense *sense)
{
    for (uint32_t i = 0; i < sense->remembered; i++)
        *(uint64_t *)slots |= UINT64_C(1) << sense->memory[i].actor.slot;
}

static void a_full_memory_holds_its_choice_and_the_nearest_others(void)
{
    enum { OTHERS = 40 };
    stage *play = stage_create(TREES(WATCHER("range: 100, half_angle: 180")));
    actor_ref self = stage_spawn(play, "t");
    float away[OTHERS + 1] = {0};
    uint64_t random = 1;
    uint32_t former = 0;
    for (int tick = 0; tick < 200; tick++) {
        for (uint32_t slot = 1; slot <= OTHERS; slot++) {
            actor_ref other = tick ? sim_actor_in_slot(play->world, slot) : stage_spawn(play, NULL);
            if (!tick || random_next(&random) % 8 == 0)
                away[slot] = (float)(3000 + random_next(&random) % 20 * 50 + slot);
            REQUIRE(sim_set_vector(play->world, COLUMN_POSITION, other, (vec3){away[slot], 0, 0}, NULL));
        }
        stage_tick(play);
        uint64_t expected = former ? UINT64_C(1) << former : 0, remembered = 0;
        while (__builtin_popcountll(expected) < LIMIT_REMEMBERED_ACTORS) {
            uint32_t nearest = 0;
            for (uint32_t slot = 1; slot <= OTHERS; slot++)
                if (!(expected >> slot & 1) && (!nearest || away[slot] < away[nearest]))
                    nearest = slot;
            expected |= UINT64_C(1) << nearest;
        }
        REQUIRE(sim_each_sense(play->world, self, (actor_ref){0}, note_remembered, &remembered));
        CHECK_INT(remembered, expected);
        former = stage_get(play, self, "Prey").actor.slot;
    }
}

static void agents_that_start_together_spread_their_looks(void)
{
    stage *play =
        stage_create(TREES("{tree: t, blackboard: {Prey: actor}, root: {type: selector, services: [{type: sense, "
                           "target: Prey, tags: [Player], interval: 1}], children: [{type: action, action: Idle}]}}"));
    for (int i = 0; i < 500; i++)
        stage_spawn(play, "t");
    stage_run(play);
    for (int tick = 0; tick < 10; tick++) {
        stage_begin(play);
        stage_run(play);
        CHECK(sim_get_info(play->world).visited < 100);
    }
}

/* Watchers have 5,000 players close by but outside their cone, and one far ahead. Gives how many have found that one
 * after each tick. */
static const char *find_one_beyond_a_crowd(uint32_t watchers, bool restores)
{
    enum { CROWD = 5000 };
    stage *play = stage_create_with(
        (sim_def){.most_actors = CROWD + 1 + watchers,
                  .trees =
                      stage_trees(TREES("{tree: t, blackboard: {Prey: actor}, root: {type: selector, services: "
                                        "[{type: sense, target: Prey, tags: [Player], interval: 1, half_angle: 30}], "
                                        "children: [{type: action, action: Idle}]}}"))},
        0);
    for (uint32_t i = 0; i <= CROWD; i++) {
        actor_ref player = stage_spawn(play, NULL);
        REQUIRE(sim_set_tags(play->world, player, (name_id[]){name(play, "Player")}, 1, NULL) &&
                sim_set_vector(play->world, COLUMN_POSITION, player, (vec3){i < CROWD ? 100 : 2000, 100, 0}, NULL));
    }
    for (uint32_t i = 0; i < watchers; i++)
        REQUIRE(sim_set_vector(play->world, COLUMN_FORWARD, stage_spawn(play, "t"), (vec3){1, 0, 0}, NULL));
    const char *counts = "";
    for (uint32_t tick = 0, found = 0; found < watchers; tick++) {
        REQUIRE(tick < 20);
        stage_run(play);
        uint32_t before = found;
        found = 0;
        for (uint32_t i = 0; i < watchers; i++)
            found += stage_get(play, sim_actor_in_slot(play->world, CROWD + 1 + i), "Prey").actor.slot == CROWD;
        CHECK(found - before < 100);
        counts = formatted("%s%u ", counts, found);
        if (restores)
            stage_restore(play);
        stage_begin(play);
    }
    return counts;
}

static void costly_first_looks_of_a_crowd_are_spread_and_those_of_a_few_are_not(void)
{
    CHECK_TEXT(find_one_beyond_a_crowd(50, false), "50 ");
    CHECK_TEXT(find_one_beyond_a_crowd(500, false), find_one_beyond_a_crowd(500, true));
}

static void the_origin_of_positions_and_layers_are_kept(void)
{
    stage *play = stage_create(TREES(WATCHER("range: 1, half_angle: 180, forget_after: 0")));
    actor_ref self = stage_spawn(play, "t"), giant = stage_spawn(play, NULL);
    CHECK(sim_set_size(play->world, giant, 50, 500, NULL));
    for (int step = 0; step < 4; step++) {
        if (step == 1)
            sim_set_position_origin(play->world, true);
        if (step >= 2)
            CHECK(sim_set_layer(play->world, step == 2 ? giant : self, 7, NULL));
        stage_run(play);
        stage_restore(play);
        stage_begin(play);
        stage_tick(play);
        CHECK_INT(stage_get(play, self, "Seen").integer, step % 2);
    }
}

static void a_memory_travels_with_its_agent(void)
{
    stage *from = stage_create(TREES(WATCHER("range: 0, choose: threat"))),
          *to = stage_create(TREES(WATCHER("range: 0, choose: threat")));
    actor_ref self = stage_spawn(from, "t"), weak = stage_spawn(from, NULL), strong = stage_spawn(from, NULL);
    CHECK(sim_set_vector(from->world, COLUMN_POSITION, self, (vec3){5, 0, 0}, NULL));
    CHECK(sim_report_damage(from->world, self, weak, 5, NULL) && sim_report_damage(from->world, self, strong, 9, NULL));
    stage_run(from);
    buffer state = {0};
    CHECK(sim_export_id(from->world, self.slot + 1, &state, NULL));
    CHECK(sim_import_agent(to->world, stage_spawn(to, NULL), buffer_span(&state), 0, NULL));
    buffer_free(&state);
    stage_spawn(to, NULL);
    stage_spawn(to, NULL);
    CHECK(sim_set_vector(to->world, COLUMN_POSITION, self, (vec3){5, 0, 0}, NULL) &&
          sim_report_damage(to->world, self, weak, 3, NULL));
    stage_tick(to);
    CHECK_INT(stage_get(to, self, "Prey").actor.slot, strong.slot);
    sim_reload(to->world, stage_trees(TREES(WATCHER("range: 0.01, choose: threat"))));
    CHECK(sim_report_damage(to->world, self, weak, 3, NULL));
    stage_tick(to);
    CHECK_INT(stage_get(to, self, "Prey").actor.slot, weak.slot);
}

TEST_MAIN(TEST(the_nearest_is_chosen_as_a_plain_version_says), TEST(threat_chooses_as_a_plain_version_says),
          TEST(the_point_tree_finds_what_a_scan_finds), TEST(ten_thousand_on_one_spot_each_choose_the_first_other),
          TEST(a_full_memory_holds_its_choice_and_the_nearest_others),
          TEST(agents_that_start_together_spread_their_looks), TEST(the_origin_of_positions_and_layers_are_kept),
          TEST(costly_first_looks_of_a_crowd_are_spread_and_those_of_a_few_are_not),
          TEST(a_memory_travels_with_its_agent))
