/* Every format that release 0.2.0 stores opens whole, and its worlds go on. worlds.py says what is in them.
 *
 * What was stored must come back exactly. What follows from it is checked only as far as the manual's rules go: a
 * walker must arrive, but in no given tick, and no state hash is compared. */
#include "tests/compat/stored/archive.h"
#include "tests/support/postgres.h"

#include <math.h>

#define RELEASE "0.2.0"

enum { DEER = 1, ASH, BIRCH, JUMPER, KEEPER, BOSS = 1 };

/* `copse` is a shell line that a command can follow. */
static void check_answer(const char *copse, const char *command, const char *answer)
{
    shell_result ran = shell("%s %s --json", copse, command);
    CHECK_TEXT(ran.err, "");
    check_same_answer(ran.out, formatted("answers/%s.json", answer));
}

static const char *cli_of(const test_daemon *daemon)
{
    return formatted("copse --endpoint %s", daemon->folder);
}

static void check_forest_as_stored(const char *copse)
{
    static const char *const agents[] = {"ash", "birch", "jumper", "keeper"};
    for (size_t i = 0; i < sizeof agents / sizeof *agents; i++)
        check_answer(copse, formatted("agent show forest %s", agents[i]), agents[i]);
    check_answer(copse, "cooldown list forest", "cooldowns");
}

static bool is_near(copse_world *world, uint64_t id, float x, float y)
{
    copse_actor_info body = copse_default_actor_info();
    MUST(world, copse_get_actor_info(world, copse_find_actor(world, id), &body));
    return hypotf(body.position.x - x, body.position.y - y) < 1;
}

static void check_forest_goes_on(const test_daemon *daemon)
{
    copse_world *world =
        attach(daemon_connect(daemon, "game"), (copse_world_def){.name = "forest", .events = COPSE_SUBSCRIBE_ALL});
    copse_actor deer = copse_find_actor(world, DEER), keeper = copse_find_actor(world, KEEPER), found;
    CHECK_CONTAINS(events(world), "2 start Bite resumed");
    CHECK_CONTAINS(events(world), "3 start move_to resumed");
    MUST(world, copse_finish(world, keeper, run_of(world, keeper), COPSE_SUCCESS));

    size_t holders;
    MUST(world, copse_get_holders(world, name(world, "Melee"), deer, "north", &found, 1, &holders));
    CHECK(holders == 1 && found.slot == copse_find_actor(world, ASH).slot);
    uint32_t in_layer;
    MUST(world, copse_actors_near(world, name(world, "Deer"), 0, &(copse_near_query){{6, 4, 0}, 1, 7}, 1, 1, &found,
                                  &in_layer));
    CHECK_INT(in_layer, 1);
    copse_nav_answer through_the_door;
    MUST(world,
         copse_paths_exist(world, &(copse_nav_query){.from = {10, 2, 0}, .to = {18, 2, 0}}, 1, &through_the_door));
    CHECK_INT(through_the_door.verdict, COPSE_NAV_NO);

    const char *all = "";
    for (int i = 0; i < 100; i++) {
        const char *latest = tick(world);
        all = *latest ? formatted("%s; %s", all, latest) : all;
    }
    CHECK_CONTAINS(all, "3 finish move_to success; 3 start Snarl");
    CHECK_CONTAINS(all, "4 link_left jump");
    CHECK(!strstr(all, "link_entered") && !strstr(all, "abort") && !strstr(all, "failure"));
    CHECK(is_near(world, BIRCH, 8, 4));
    CHECK(is_near(world, JUMPER, 28, 2));
    CHECK(is_near(world, KEEPER, 31, 6));
    MUST(world, copse_detach(world));
}

static void check_forest(const test_daemon *daemon)
{
    check_forest_as_stored(cli_of(daemon));
    check_forest_goes_on(daemon);
    CHECK_INT(daemon_cli(daemon, "status").status, 0);
}

static copse_world *attach_to_vault(const test_daemon *daemon, uint64_t last_tick, int health)
{
    copse_world *world = attach(daemon_connect(daemon, "game"), (copse_world_def){.name = "vault"});
    CHECK_INT(info(world).tick, last_tick);
    CHECK_INT(key(world, copse_find_actor(world, BOSS), "Health").integer, health);
    CHECK_INT(daemon_cli(daemon, "status").status, 0);
    return world;
}

static void a_state_folder_opens_after_a_kill(void)
{
    unpack(RELEASE);
    test_daemon *daemon = start_on("state/*", "");
    check_forest(daemon);
    copse_world *vault = attach_to_vault(daemon, 8, 40);
    CHECK_CONTAINS(events(vault), "start Roar resumed");
    CHECK_TEXT(key(vault, copse_find_actor(vault, BOSS), "Motto").text, "¡no pasarán!");

    check_answer(cli_of(daemon), "agent show vault boss --at 6", "boss");
    CHECK_CONTAINS(daemon_cli(daemon, "agent history vault boss --to 2").out, "Health is 90");
    CHECK_CONTAINS(daemon_cli(daemon, "tree history").out, "added tree wolf");
    CHECK_CONTAINS(daemon_cli(daemon, "log").out, "nav.push");
}

/* A power cut may leave nothing of a stage. */
static void the_log_files_alone_reach_the_durable_tick(void)
{
    unpack(RELEASE);
    REQUIRE(shell("rm %s", unpacked("state/*.stage")).status == 0);
    test_daemon *daemon = start_on("state/*", "");
    check_answer(cli_of(daemon), "agent show vault boss", "boss");
    CHECK_CONTAINS(events(attach_to_vault(daemon, 6, 60)), "start PayLoot resumed");
}

static void a_backup_opens(void)
{
    unpack(RELEASE);
    test_daemon *daemon = start_on("backup.db", "copse.db");
    check_forest(daemon);
    attach_to_vault(daemon, 3, 80);
}

static void an_exported_world_is_imported(void)
{
    unpack(RELEASE);
    test_daemon *daemon = daemon_start(NULL);
    CHECK_INT(daemon_cli(daemon, "world import forest %s", unpacked("forest.world")).status, 0);
    check_forest(daemon);
}

static void an_exported_agent_is_imported(void)
{
    unpack(RELEASE);
    copse_client *client = daemon_connect(start_on("backup.db", "copse.db"), "game");
    copse_world *world =
        attach(client, (copse_world_def){.unit = COPSE_UNIT_M, .navs = {(const char *[]){"field"}, 1}});
    copse_actor deer = spawn(world, DEER, NULL, NULL), ash = spawn(world, ASH, NULL, NULL);
    MUST(world, copse_set_tags(world, deer, &(copse_name){name(world, "Deer")}, 1));
    span state = file_contents(unpacked("ash.agent"));
    MUST(world, copse_import_agent(world, ash, (copse_bytes){state.bytes, state.size}, ASH));
    CHECK_TEXT(tick(world), "2 start Bite resumed");
    CHECK_INT(key(world, ash, "Prey").actor.slot, deer.slot);
    CHECK(fabs(cooldown(world, ash, "Pounce") - 8.5) < 2 * TICK);

    double seconds;
    MUST(world, copse_get_group_cooldown(world, "north", name(world, "Howl"), &seconds));
    CHECK(fabs(seconds - 28.5) < 2 * TICK);
    copse_memory memory;
    uint32_t remembered;
    MUST(world, copse_get_memories(world, &ash, 1, 1, &memory, &remembered));
    CHECK(remembered == 1 && memory.threat == 4 && memory.chosen);
}

/* The end of a recording is stored. Earlier ticks are run again, so only the vault's are asked for. */
static void recordings_open(void)
{
    unpack(RELEASE);
    check_forest_as_stored(formatted("copse replay %s", unpacked("forest.rec")));
    CHECK_CONTAINS(shell("copse replay %s agent history vault boss --to 2", unpacked("vault.rec")).out, "Health is 90");
}

static copse_nav_verdict sight(copse_world *world, copse_vec3 from, copse_vec3 to)
{
    copse_nav_answer answer;
    MUST(world, copse_sight_rays(world, &(copse_nav_query){.from = from, .to = to}, 1, &answer));
    return answer.verdict;
}

static copse_world *attach_on_mesh(copse_client *client, const char *file, copse_up up)
{
    REQUIRE(copse_push_nav_file(client, file, unpacked(file)) == COPSE_OK);
    return attach(client, (copse_world_def){.name = file, .up = up, .unit = COPSE_UNIT_M, .navs = {&file, 1}});
}

static void a_baked_mesh_keeps_its_link_areas_and_walls(void)
{
    unpack(RELEASE);
    copse_world *world = attach_on_mesh(daemon_connect(daemon_start(NULL), "game"), "field.nav", COPSE_UP_Z);
    const copse_nav_query across = {.from = {2, 2, 0}, .to = {30, 2, 0}};
    copse_nav_answer path;
    MUST(world, copse_find_paths(world, &across, 1, &path));
    REQUIRE(path.verdict == COPSE_NAV_YES && copse_answer_links(world, 0).count == 1);
    CHECK_TEXT(copse_answer_links(world, 0).items[0].area, "jump");
    CHECK_INT(sight(world, (copse_vec3){11, 7, 1}, (copse_vec3){13, 7, 1}), COPSE_NAV_NO);
    CHECK_INT(sight(world, (copse_vec3){13, 2, 1}, (copse_vec3){17, 2, 1}), COPSE_NAV_YES);

    MUST(world, copse_set_area_open(world, name(world, "door"), false));
    tick(world);
    MUST(world, copse_find_paths(world, &across, 1, &path));
    CHECK_INT(path.verdict, COPSE_NAV_PARTIAL);
    CHECK_INT(sight(world, (copse_vec3){13, 2, 1}, (copse_vec3){17, 2, 1}), COPSE_NAV_NO);
}

static void check_path_round_the_wall(copse_world *yard)
{
    copse_nav_answer path;
    MUST(yard, copse_find_paths(yard, &(copse_nav_query){.from = {2, 0, 1}, .to = {6, 0, 1}}, 1, &path));
    REQUIRE(path.verdict == COPSE_NAV_YES && path.waypoints.count > 2);
    CHECK(path.waypoints.items[1].z > 3.5F);
}

static void a_tile_set_opens_with_its_level_and_without(void)
{
    unpack(RELEASE);
    copse_client *client = daemon_connect(daemon_start(NULL), "game");
    check_path_round_the_wall(attach_on_mesh(client, "yard.tiles", COPSE_UP_Y));
    copse_world *yard = attach_on_mesh(client, "yard.nav", COPSE_UP_Y);
    check_path_round_the_wall(yard);
    CHECK_INT(sight(yard, (copse_vec3){2, 1, 1}, (copse_vec3){6, 1, 1}), COPSE_NAV_NO);
    CHECK_INT(sight(yard, (copse_vec3){2, 4, 1}, (copse_vec3){6, 4, 1}), COPSE_NAV_YES);
}

static void destroy_server(void *server)
{
    postgres_destroy(server);
}

static const char *run_sql(const postgres *server, const char *statements)
{
    buffer rows = {0};
    postgres_ask(server, statements, &rows);
    const char *text = formatted("%s", buffer_text(&rows));
    buffer_free(&rows);
    return text;
}

static void a_new_host_takes_over_a_fleets_tables(void)
{
    if (!postgres_is_installed()) {
        suite_skip_without("postgresql");
        return;
    }
    unpack(RELEASE);
    static postgres server;
    REQUIRE(postgres_create(&server));
    suite_defer(destroy_server, &server);
    REQUIRE(postgres_fill(&server, NULL) && postgres_start(&server, false));
    CHECK_TEXT(run_sql(&server, file_contents(unpacked("fleet.sql")).bytes), "");
    /* The old host's lease must have run out, whatever this machine's clock says. */
    CHECK_TEXT(run_sql(&server, "UPDATE copse.hosts SET renewed_at = now() - lease RETURNING name"), "recorder");

    buffer uri = {0};
    postgres_put_uri(&server, NULL, &uri);
    const char *settings = formatted("fleet: '%s'", buffer_text(&uri));
    buffer_free(&uri);
    test_daemon *daemon = daemon_start(settings);
    CHECK_TEXT(run_sql(&server, "SELECT group_name, seconds_left FROM copse.tag_cooldowns WHERE tag = 'Howl'"),
               "north|28.5");
    attach_to_vault(daemon, 6, 60);
    check_answer(cli_of(daemon), "agent show vault boss", "boss");
    /* Only a driver takes a world from a dead host. */
    copse_world *forest = attach(daemon_connect(daemon, "game"), (copse_world_def){.name = "forest"});
    MUST(forest, copse_detach(forest));
    check_forest(daemon);
}

TEST_MAIN(TEST(a_state_folder_opens_after_a_kill), TEST(the_log_files_alone_reach_the_durable_tick),
          TEST(a_backup_opens), TEST(an_exported_world_is_imported), TEST(an_exported_agent_is_imported),
          TEST(recordings_open), TEST(a_baked_mesh_keeps_its_link_areas_and_walls),
          TEST(a_tile_set_opens_with_its_level_and_without), TEST(a_new_host_takes_over_a_fleets_tables))
