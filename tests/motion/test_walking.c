/* Single walkers and the awkward cases (B99 to B101), as a game sees them. */
#include "tests/motion/scene.h"
#include "tests/support/overlap.h"

#include <math.h>
#include <signal.h>

#define WALK "{type: move_to, key: Goal}"

static float flat_distance(copse_vec3 a, copse_vec3 b)
{
    return hypotf(a.x - b.x, a.y - b.y);
}

static bool is_at(const body *self, copse_vec3 place)
{
    return flat_distance(self->position, place) < 0.5F && fabsf(self->position.z - place.z) < 0.3F;
}

static uint32_t count_results(const scene *play, copse_result outcome)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < play->count; i++)
        count += play->bodies[i].result == outcome;
    return count;
}

static uint32_t overlapping(const scene *play)
{
    vec3 points[MOST_ACTORS];
    for (uint32_t i = 0; i < play->count; i++)
        points[i] = (vec3){play->bodies[i].position.x, play->bodies[i].position.z, play->bodies[i].position.y};
    return count_overlapping(points, play->count, 0.34F);
}

/* ---- Walking ---- */

static void a_walker_takes_the_tasks_speed_faces_its_way_and_then_costs_nothing(void)
{
    scene play;
    begin(&play, "{type: move_to, key: Goal, speed: 2}");
    const body *self = add_walker(&play, (copse_vec3){10, -8, 0}, (copse_vec3){10, 0, 0});
    play_for(&play, 2);
    CHECK(fabsf(self->velocity.y - 2) < 0.01F && fabsf(self->position.y + 4) < 0.2F && self->facing.y > 0.99F);
    CHECK_INT(copse_changed_slots(play.world).count, 1);
    play_for(&play, 3);
    CHECK(self->result == COPSE_SUCCESS && is_at(self, (copse_vec3){10, 0, 0}) && self->velocity.y == 0);
    CHECK_INT(copse_changed_slots(play.world).count, 0);
}

static void a_ramp_leads_to_a_floor_where_those_below_do_not_count(void)
{
    scene play;
    begin(&play, WALK);
    const body *climber = add_walker(&play, (copse_vec3){-18, 8, 0}, (copse_vec3){-2, 8, 4});
    const body *below = add_body(&play, (copse_vec3){-4, 8, 0}, COPSE_MOTION_COPSE);
    for (int i = 0; i < 140; i++) {
        step(&play, DT);
        float floor = fminf(fmaxf((climber->position.x + 16) / 2, 0), 4);
        CHECK(fabsf(climber->position.z - floor) < 0.4F && fabsf(climber->position.y - 8) < 0.01F);
    }
    CHECK(climber->result == COPSE_SUCCESS && is_at(climber, (copse_vec3){-2, 8, 4}));
    CHECK(below->position.x == -4 && below->position.y == 8);
}

static void a_link_is_crossed_in_a_straight_line_even_if_the_move_ends(void)
{
    scene play;
    begin(&play, WALK);
    const body *self = add_walker(&play, (copse_vec3){12, 0, 0}, (copse_vec3){24, 0, 1});
    play_for(&play, 1.8);
    CHECK(self->links_entered == 1 && self->links_left == 0 && self->position.x > 16.5F);
    CHECK(fabsf(self->position.z - (self->position.x - 15) / 5) < 0.15F);
    MUST(play.world, copse_stop_agent(play.world, self->actor));
    play_for(&play, 2);
    CHECK(self->links_entered == 1 && self->links_left == 1 && is_at(self, (copse_vec3){20, 0, 1}));
}

static void a_steered_actor_moves_only_if_the_game_obeys(void)
{
    scene play;
    begin(&play, "{type: move_to, key: Goal, stuck_after: 2}");
    body *obeying =
        send_to(&play, add_body(&play, (copse_vec3){-3, -8, 0}, COPSE_MOTION_STEER), (copse_vec3){8, -8, 0});
    const body *held =
        send_to(&play, add_body(&play, (copse_vec3){10, 5, 0}, COPSE_MOTION_STEER), (copse_vec3){14, 5, 0});
    for (int i = 0; i < 160; i++) {
        step(&play, DT);
        CHECK(i != 20 || (held->velocity.x > SPEED - 0.01F && !held->result));
        obeying->position.x += obeying->velocity.x * (float)DT;
        obeying->position.y += obeying->velocity.y * (float)DT;
        MUST(play.world, copse_set_position(play.world, obeying->actor, obeying->position));
    }
    CHECK(obeying->result == COPSE_SUCCESS && is_at(obeying, (copse_vec3){8, -8, 0}));
    CHECK_TEXT(copse_move_failure_name(held->failure), "stuck");
    CHECK(held->position.x == 10 && held->velocity.x == 0);
}

static void a_direct_move_stops_at_a_wall_and_is_stuck(void)
{
    scene play;
    begin(&play, "{type: move_to, key: Goal, direct: true, stuck_after: 1}");
    const body *self = add_walker(&play, (copse_vec3){-3, -8, 0}, (copse_vec3){8, -8, 0});
    play_for(&play, 3);
    CHECK_INT(self->failure, COPSE_MOVE_STUCK);
    CHECK(self->position.x > -1 && self->position.x < 0);
}

static void a_long_tick_is_as_safe_as_many_short_ones(void)
{
    scene play;
    begin(&play, WALK);
    const body *east = add_walker(&play, (copse_vec3){-3, -8, 0}, (copse_vec3){8, -8, 0});
    const body *west = add_walker(&play, (copse_vec3){8, -8, 0}, (copse_vec3){-3, -8, 0});
    step(&play, 2.5);
    CHECK(fabsf(east->position.x - 3) < 3 && east->position.y > -5 && !overlapping(&play));
    step(&play, 0);
    step(&play, 3600);
    step(&play, DT);
    CHECK(is_at(east, (copse_vec3){8, -8, 0}) && is_at(west, (copse_vec3){-3, -8, 0}));
    CHECK_INT(count_results(&play, COPSE_SUCCESS), 2);
}

/* ---- Others ---- */

static void a_standing_actor_makes_room_unless_the_game_moves_it(void)
{
    scene play;
    begin(&play, WALK);
    const body *polite = add_body(&play, (copse_vec3){8.45F, 14, 0}, COPSE_MOTION_COPSE);
    const body *through = add_walker(&play, (copse_vec3){8.45F, 9, 0}, (copse_vec3){8.45F, 19, 0});
    const body *rock = add_body(&play, (copse_vec3){-10, -5, 0}, COPSE_MOTION_GAME);
    const body *round = add_walker(&play, (copse_vec3){-15, -5, 0}, (copse_vec3){-5, -5, 0});
    for (int i = 0; i < 300; i++) {
        step(&play, DT);
        CHECK(flat_distance(round->position, rock->position) > 0.66F);
    }
    CHECK(through->result == COPSE_SUCCESS && round->result == COPSE_SUCCESS && polite->position.y > 16);
}

static void a_standing_actor_makes_room_for_one_that_the_game_spawns_teleports_or_enlarges(void)
{
    scene play;
    begin(&play, WALK);
    const copse_vec3 spawn = {10, 5, 0}, far_off = {-10, -5, 0};
    const body *first = add_body(&play, (copse_vec3){10.2F, 5, 0}, COPSE_MOTION_COPSE);
    const body *second = add_body(&play, (copse_vec3){-10.2F, -5, 0}, COPSE_MOTION_COPSE);
    play_for(&play, 1);
    copse_actor player;
    MUST(play.world,
         copse_add_actor(play.world, &(copse_actor_def){sizeof(copse_actor_def), .id = 9, .position = spawn}, &player));
    play_for(&play, 1);
    CHECK(flat_distance(first->position, spawn) > 0.6F);
    MUST(play.world, copse_set_position(play.world, player, far_off));
    play_for(&play, 1);
    CHECK(flat_distance(second->position, far_off) > 0.6F);
    MUST(play.world, copse_set_size(play.world, player, 1.5F, 1));
    play_for(&play, 2);
    CHECK(flat_distance(second->position, far_off) > 1.7F);
}

static void obey_for(scene *play, double seconds, double dt)
{
    for (long i = lround(seconds / dt); i > 0; i--) {
        step(play, dt);
        for (body *self = play->bodies; self < play->bodies + play->count; self++) {
            self->position.x += self->velocity.x * (float)dt;
            self->position.y += self->velocity.y * (float)dt;
        }
        MUST(play->world, copse_set_positions(play->world, 0, play->count, &play->bodies->position.x, sizeof(body)));
    }
}

static void steered_actors_spread_out_and_bear_teleports_and_long_ticks(void)
{
    enum { ACTORS = 30 };
    scene play;
    begin(&play, WALK);
    for (int i = 0; i < ACTORS; i++)
        add_body(&play, (copse_vec3){11, 5, 0}, COPSE_MOTION_STEER);
    obey_for(&play, 6, DT);
    uint32_t close_pairs = 0;
    for (int i = 0; i < ACTORS; i++)
        for (int j = 0; j < i; j++)
            close_pairs += flat_distance(play.bodies[i].position, play.bodies[j].position) < 0.6F;
    CHECK_INT(close_pairs, 0);
    const copse_vec3 goal = {-10, -8, 0};
    body *moved = send_to(&play, &play.bodies[0], goal), *lost = send_to(&play, &play.bodies[1], goal);
    obey_for(&play, 0.5, DT);
    moved->position = (copse_vec3){10, -8, 0};
    lost->position = (copse_vec3){500, 500, 0};
    obey_for(&play, 15, 0.5);
    CHECK(moved->result == COPSE_SUCCESS && is_at(moved, goal));
    CHECK_TEXT(copse_move_failure_name(lost->failure), "off_mesh");
    CHECK(lost->velocity.x == 0 && lost->velocity.y == 0);
}

static void of_two_on_a_plank_one_backs_off(void)
{
    scene play;
    begin(&play, WALK);
    add_walker(&play, (copse_vec3){8.45F, 8, 0}, (copse_vec3){8.45F, 19, 0});
    add_walker(&play, (copse_vec3){8.45F, 18, 0}, (copse_vec3){8.45F, 7, 0});
    for (int i = 0; i < 300; i++) {
        step(&play, DT);
        CHECK_INT(overlapping(&play), 0);
    }
    CHECK_INT(count_results(&play, COPSE_SUCCESS), 2);
}

static void a_hundred_on_one_point_spread_out_and_come_to_rest(void)
{
    scene play;
    begin(&play, WALK);
    for (int i = 0; i < 100; i++)
        add_body(&play, (copse_vec3){-10, -3, 0}, COPSE_MOTION_COPSE);
    play_for(&play, 5);
    CHECK_INT(overlapping(&play), 0);
    for (uint32_t i = 0; i < play.count; i++)
        CHECK(flat_distance(play.bodies[i].position, (copse_vec3){-10, -3, 0}) < 7);
    play_for(&play, 10);
    CHECK_INT(copse_changed_slots(play.world).count, 0);
}

static void all_who_share_a_goal_succeed_as_near_as_they_can(void)
{
    scene play;
    begin(&play, WALK);
    for (int row = 0; row < 5; row++)
        for (int column = 0; column < 6; column++)
            add_walker(&play, (copse_vec3){(float)(column - 18), (float)(row - 8), 0}, (copse_vec3){-5, -5, 0});
    play_for(&play, 12);
    CHECK_INT(count_results(&play, COPSE_SUCCESS), 30);
    CHECK_INT(overlapping(&play), 0);
    for (uint32_t i = 0; i < play.count; i++)
        CHECK(flat_distance(play.bodies[i].position, (copse_vec3){-5, -5, 0}) < 6); /* A line would be 20 m long. */
}

/* ---- What the game may do meanwhile ---- */

static void a_gate_that_closes_on_a_crowd_lets_nobody_in_and_traps_nobody(void)
{
    scene play;
    begin(&play, WALK);
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 12; column++)
            add_walker(&play, (copse_vec3){(float)(-2 - column), (float)(row - 4), 0},
                       (copse_vec3){(float)(8 + row * 2), (float)(column - 6), 0});
    play_for(&play, 3);
    MUST(play.world, copse_set_area_open(play.world, name(play.world, "gate"), false));
    scene at_closing = play;
    play_for(&play, 15);
    uint32_t inside = 0, outside = 0;
    for (uint32_t i = 0; i < play.count; i++) {
        float then = at_closing.bodies[i].position.x, now = play.bodies[i].position.x;
        inside += then > 0.5F && then < 5.5F;
        outside += then < -0.5F;
        CHECK(then > -0.5F || now < 0.5F);
        CHECK(now < 0.5F || now > 5.5F);
        CHECK(play.bodies[i].result);
    }
    CHECK(inside > 5 && outside > 5);
}

static void a_teleport_gets_a_new_path_or_a_failure_that_says_why(void)
{
    scene play;
    begin(&play, WALK);
    const body *moved = add_walker(&play, (copse_vec3){8, 0, 0}, (copse_vec3){14, -8, 0});
    const body *lost = add_walker(&play, (copse_vec3){8, 5, 0}, (copse_vec3){14, 5, 0});
    play_for(&play, 0.5);
    MUST(play.world, copse_set_position(play.world, moved->actor, (copse_vec3){-3, -8, 0}));
    MUST(play.world, copse_set_position(play.world, lost->actor, (copse_vec3){50, 50, 7}));
    play_for(&play, 8);
    CHECK(moved->result == COPSE_SUCCESS && is_at(moved, (copse_vec3){14, -8, 0}));
    CHECK(lost->failure == COPSE_MOVE_OFF_MESH && is_at(lost, (copse_vec3){50, 50, 7}));
}

static void walkers_go_on_over_a_mesh_that_replaces_theirs(void)
{
    scene play;
    begin(&play, WALK);
    const body *going = add_walker(&play, (copse_vec3){-10, -5, 0}, (copse_vec3){10, -5, 0});
    const body *stranded = add_walker(&play, (copse_vec3){6, 18, 0}, (copse_vec3){11, 18, 0});
    play_for(&play, 1);
    push_level(&play, LEVELS "door.obj --up z --unit m");
    for (int i = 0; i < 200; i++) {
        step(&play, DT);
        CHECK(fabsf(going->position.x) > 0.25F || fabsf(going->position.y) < 0.75F);
    }
    CHECK(going->result == COPSE_SUCCESS && is_at(going, (copse_vec3){10, -5, 0}));
    CHECK_INT(stranded->failure, COPSE_MOVE_OFF_MESH);
}

static void a_pause_holds_a_walker_and_a_slow_pace_does_not(void)
{
    scene play;
    begin(&play, "{type: move_to, key: Goal, stuck_after: 1}");
    const body *paused = add_walker(&play, (copse_vec3){8, 5, 0}, (copse_vec3){14, 5, 0});
    const body *distant = add_walker(&play, (copse_vec3){8, -5, 0}, (copse_vec3){14, -5, 0});
    set_motion(&play, distant, COPSE_MOTION_COPSE, 50);
    play_for(&play, 0.5);
    float reached = paused->position.x;
    MUST(play.world, copse_pause_agent(play.world, paused->actor, true));
    play_for(&play, 2);
    CHECK(paused->position.x == reached && !paused->result && distant->result == COPSE_SUCCESS);
    MUST(play.world, copse_pause_agent(play.world, paused->actor, false));
    play_for(&play, 2);
    CHECK_INT(paused->result, COPSE_SUCCESS);
}

static void a_slow_pace_makes_an_agent_look_less_often(void)
{
    scene play;
    begin(&play, "{type: wait, duration: 99, services: [{type: sense, tags: [Prey], walls: false, target: Other}]}");
    const body *keen = add_walker(&play, (copse_vec3){8, 1, 0}, (copse_vec3){0});
    const body *dull = add_walker(&play, (copse_vec3){8, -1, 0}, (copse_vec3){0});
    const body *prey = add_body(&play, (copse_vec3){14, 0, 0}, COPSE_MOTION_GAME);
    set_motion(&play, dull, COPSE_MOTION_COPSE, 20);
    play_for(&play, 0.5);
    MUST(play.world, copse_set_tags(play.world, prey->actor, &(copse_name){name(play.world, "Prey")}, 1));
    play_for(&play, 0.5);
    CHECK(key(play.world, keen->actor, "Other").is_set && !key(play.world, dull->actor, "Other").is_set);
    play_for(&play, 6);
    CHECK(key(play.world, dull->actor, "Other").is_set);
}

static void an_exported_walker_keeps_its_stride(void)
{
    scene play;
    begin(&play, WALK);
    const body *first = add_walker(&play, (copse_vec3){-10, -8, 0}, (copse_vec3){8, -8, 0});
    play_for(&play, 1);
    copse_bytes state;
    MUST(play.world, copse_export_agent(play.world, first->actor, &state));
    const body *second = add_body(&play, first->position, COPSE_MOTION_COPSE);
    MUST(play.world, copse_set_layer(play.world, second->actor, 1));
    MUST(play.world, copse_import_agent(play.world, second->actor, state, 0));
    step(&play, DT);
    CHECK(second->velocity.x > 2 && flat_distance(first->position, second->position) < 0.001F);
    play_for(&play, 8);
    CHECK_INT(count_results(&play, COPSE_SUCCESS), 2);
}

static void an_actors_info_has_its_last_pose(void)
{
    scene play;
    begin(&play, WALK);
    const body *self = add_walker(&play, (copse_vec3){8, 5, 0}, (copse_vec3){8, 7, 0});
    play_for(&play, 2);
    copse_actor_info info = copse_default_actor_info();
    MUST(play.world, copse_get_actor_info(play.world, self->actor, &info));
    CHECK(flat_distance(info.position, self->position) == 0 && info.position.y > 6 && info.forward.y > 0.9F);
}

static void a_new_driver_reads_every_pose(void)
{
    scene play;
    begin(&play, WALK);
    body *self = add_walker(&play, (copse_vec3){8, 5, 0}, (copse_vec3){10, 5, 0});
    play_for(&play, 2);
    game_restart(&play.playing, SIGKILL, WORLD);
    copse_vec3 position = {0};
    copse_pose_arrays poses = {.size = sizeof poses, .count = 1, .positions = {&position.x, sizeof position}};
    MUST(play.playing.world, copse_get_poses(play.playing.world, &poses));
    CHECK(position.x == self->position.x && position.x > 9);
}

static void disconnect(void *client)
{
    copse_disconnect(client);
}

static void begin_over_tcp(scene *play, const char *task)
{
    const char *client_key = key_make("game", key_make("copsed", NULL));
    game remote = {.daemon = daemon_start(formatted("listen: tcp://127.0.0.1:*\nkey_file: copsed.key\n"
                                                    "clients: [{name: game, key: %s, access: full}]",
                                                    client_key))};
    copse_client_def def = {
        .size = sizeof def, .endpoint = daemon_tcp_endpoint(remote.daemon), .key_file = key_path("game")};
    REQUIRE(copse_connect(&def, &remote.client) == COPSE_OK);
    suite_defer(disconnect, remote.client);
    begin_with(play, remote, task);
}

static bool is_same(copse_vec3 a, copse_vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static bool has_same_pose(const body *a, const body *b)
{
    return is_same(a->position, b->position) && is_same(a->velocity, b->velocity) && is_same(a->facing, b->facing);
}

static void poses_over_tcp_are_the_local_ones_whether_read_whole_or_as_changes(void)
{
    enum { WALKERS = 6, TELEPORT_TICK = 10 };
    scene both[2], *local = both, *remote = both + 1;
    begin(local, WALK);
    begin_over_tcp(remote, WALK);
    for (scene *play = both; play < both + 2; play++) {
        for (int i = 0; i < WALKERS; i++)
            add_walker(play, (copse_vec3){8, 2 + (float)i, 0}, (copse_vec3){13, 7 - (float)i, 0});
        send_to(play, add_body(play, (copse_vec3){13, -5, 0}, COPSE_MOTION_STEER), (copse_vec3){8, -5, 0});
    }
    uint32_t wrong = 0;
    for (int tick = 0; tick < 120; tick++) {
        for (scene *play = both; play < both + 2; play++) {
            if (tick == TELEPORT_TICK)
                MUST(play->world, copse_set_positions(play->world, 0, 1, (float[]){8, 0, 0}, sizeof(copse_vec3)));
            step(play, DT);
        }
        body whole[WALKERS + 1] = {[WALKERS].position = {13, -5, 0}}; /* The game keeps that one. */
        copse_pose_arrays poses = {.size = sizeof poses,
                                   .count = WALKERS + 1,
                                   .positions = {&whole->position.x, sizeof(body)},
                                   .velocities = {&whole->velocity.x, sizeof(body)},
                                   .facings = {&whole->facing.x, sizeof(body)}};
        MUST(remote->world, copse_get_poses(remote->world, &poses));
        for (int i = 0; i <= WALKERS; i++)
            wrong +=
                !has_same_pose(&remote->bodies[i], &local->bodies[i]) || !has_same_pose(&whole[i], &local->bodies[i]);
    }
    CHECK_INT(wrong, 0);
    CHECK_INT(count_results(remote, COPSE_SUCCESS), WALKERS);
    CHECK(remote->bodies[WALKERS].velocity.x < -1); /* The game has not obeyed, so it is still told to go. */
    CHECK_INT(copse_changed_slots(remote->world).count, 0);
}

/* ---- Refusals and tools ---- */

static void bad_settings_and_strides_are_refused(void)
{
    scene play;
    begin(&play, WALK);
    copse_actor actor = add_body(&play, (copse_vec3){10, 0, 0}, COPSE_MOTION_COPSE)->actor;
    copse_client *client = play.playing.client;
    copse_motion_def def = {.size = sizeof def, .speed = NAN};
    CHECK_FAILS(client, copse_set_motion(play.world, actor, &def), COPSE_ERR_INVALID, "speed: it must be from 0");
    def = (copse_motion_def){.size = sizeof def, .pace = 1001};
    CHECK_FAILS(client, copse_set_motion(play.world, actor, &def), COPSE_ERR_INVALID, "pace: it must be at most 1000");
    copse_pose_arrays poses = {.size = sizeof poses, .count = 1, .positions = {&play.bodies->position.x, 3}};
    CHECK_FAILS(client, copse_get_poses(play.world, &poses), COPSE_ERR_INVALID, "stride: it is in bytes");
}

static void show_top_and_the_metrics_know_of_motion(void)
{
    scene play;
    begin(&play, WALK);
    add_walker(&play, (copse_vec3){8, 5, 0}, (copse_vec3){14, 5, 0});
    play_for(&play, 1);
    const char *metrics = daemon_cli(play.playing.daemon, "metrics").out;
    const char *series = "copse_world_phase_seconds_total{world=\"w\",phase=\"motion\"} ",
               *found = strstr(metrics, series);
    CHECK(found && strtod(found + strlen(series), NULL) > 0);
    CHECK_CONTAINS(daemon_cli(play.playing.daemon, "top --interval 0.1").out, "MOTION");
    CHECK_CONTAINS(daemon_cli(play.playing.daemon, "agent show w 1").out, ", motion copse, speed 3\n");
}

TEST_MAIN(TEST(a_walker_takes_the_tasks_speed_faces_its_way_and_then_costs_nothing),
          TEST(a_ramp_leads_to_a_floor_where_those_below_do_not_count),
          TEST(a_link_is_crossed_in_a_straight_line_even_if_the_move_ends),
          TEST(a_steered_actor_moves_only_if_the_game_obeys), TEST(a_direct_move_stops_at_a_wall_and_is_stuck),
          TEST(a_long_tick_is_as_safe_as_many_short_ones), TEST(a_standing_actor_makes_room_unless_the_game_moves_it),
          TEST(a_standing_actor_makes_room_for_one_that_the_game_spawns_teleports_or_enlarges),
          TEST(steered_actors_spread_out_and_bear_teleports_and_long_ticks), TEST(of_two_on_a_plank_one_backs_off),
          TEST(a_hundred_on_one_point_spread_out_and_come_to_rest),
          TEST(all_who_share_a_goal_succeed_as_near_as_they_can),
          TEST(a_gate_that_closes_on_a_crowd_lets_nobody_in_and_traps_nobody),
          TEST(a_teleport_gets_a_new_path_or_a_failure_that_says_why),
          TEST(walkers_go_on_over_a_mesh_that_replaces_theirs), TEST(a_pause_holds_a_walker_and_a_slow_pace_does_not),
          TEST(a_slow_pace_makes_an_agent_look_less_often), TEST(an_exported_walker_keeps_its_stride),
          TEST(an_actors_info_has_its_last_pose), TEST(a_new_driver_reads_every_pose),
          TEST(poses_over_tcp_are_the_local_ones_whether_read_whole_or_as_changes),

          TEST(bad_settings_and_strides_are_refused), TEST(show_top_and_the_metrics_know_of_motion))
