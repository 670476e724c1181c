/* Three hosts run thirty worlds, while hosts are destroyed and frozen, and the database is restarted and replaced by
 * its standby. COPSE_FLEET_ROUNDS and COPSE_FLEET_SEED choose another run. */
#include "core/base/array.h"
#include "core/base/hash.h"
#include "tests/daemon/fleet/hosts.h"
#include "tests/daemon/fleet/zone.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>

/* The first worlds' games share a host with their daemon, and die with it. The others know all hosts, over TCP. */
enum { HOSTS = 3, WORLDS = 30, LOCAL_WORLDS = 12, MOST_TRIES = 20000 };

typedef struct watched_world {
    zone played, undisturbed;
    ARRAY(uint64_t) expected; /* The hash of each tick's events. */
    uint64_t synced_tick;
    uint32_t host; /* Of a local game. */
} watched_world;

static struct {
    host hosts[HOSTS];
    watched_world worlds[WORLDS];
    uint64_t random;
} run;

static uint32_t pick(uint32_t count)
{
    run.random = hash_add(run.random, 1);
    return (uint32_t)(run.random % count);
}

static void require_ok(const watched_world *world, copse_status status)
{
    if (status != COPSE_OK)
        printf("zone %u: %s\n", world->played.number, copse_error_text(copse_world_client(world->played.world)));
    REQUIRE(status == COPSE_OK);
}

static copse_status play(watched_world *world)
{
    uint64_t hash, expected;
    copse_status status = zone_tick(&world->played, &hash);
    if (status != COPSE_OK)
        return status;
    while (world->expected.count < world->played.tick)
        REQUIRE(zone_tick(&world->undisturbed, &expected) == COPSE_OK && ARRAY_PUSH(world->expected, expected));
    if (hash != world->expected.items[world->played.tick - 1])
        printf("zone %u differs in tick %" PRIu64 "\n", world->played.number, world->played.tick);
    REQUIRE(hash == world->expected.items[world->played.tick - 1]);
    return COPSE_OK;
}

static copse_status sync_world(watched_world *world)
{
    copse_status status = copse_sync(world->played.world, true);
    if (status == COPSE_OK)
        world->synced_tick = world->played.tick;
    return status;
}

/* Every world gets that many ticks. One whose session is moving does not hold up the others. */
static void play_frames(uint32_t frames)
{
    uint64_t goals[WORLDS];
    for (size_t i = 0; i < WORLDS; i++)
        goals[i] = run.worlds[i].played.tick + frames;
    for (int tries = 0, behind = WORLDS; behind; tries++) {
        behind = 0;
        for (size_t i = 0; i < WORLDS; i++) {
            watched_world *world = &run.worlds[i];
            if (world->played.tick == goals[i])
                continue;
            behind++;
            copse_status status = play(world);
            if (status == COPSE_OK && pick(20) == 0 && (status = sync_world(world)) == COPSE_ERR_STORAGE)
                continue;
            if (status == COPSE_ERR_NO_DAEMON && i >= LOCAL_WORLDS && tries < MOST_TRIES)
                usleep(1000);
            else
                require_ok(world, status);
        }
    }
}

static void sync_once_back(watched_world *world)
{
    copse_status status;
    for (int tries = 0; (status = sync_world(world)) == COPSE_ERR_STORAGE && tries < MOST_TRIES; tries++)
        usleep(5000);
    require_ok(world, status);
}

static void start_game_elsewhere(watched_world *world)
{
    world->host = (world->host + 1 + pick(HOSTS - 1)) % HOSTS;
    copse_client *client = run.hosts[world->host].client;
    copse_status status;
    for (int tries = 0; (status = zone_attach(&world->played, client)) == COPSE_ERR_STORAGE && tries < MOST_TRIES;
         tries++)
        usleep(5000);
    if (status != COPSE_OK)
        puts(copse_error_text(client));
    REQUIRE(status == COPSE_OK && world->played.tick >= world->synced_tick);
}

/* ---- The failures ---- */

static void destroy_a_host(void)
{
    uint32_t doomed = pick(HOSTS);
    host_destroy(&run.hosts[doomed]);
    for (watched_world *world = run.worlds; world < run.worlds + LOCAL_WORLDS; world++) {
        if (world->host != doomed)
            continue;
        copse_detach(world->played.world);
        start_game_elsewhere(world);
    }
    play_frames(1);
    daemon_start_again(run.hosts[doomed].daemon);
}

/* Its local games are started again elsewhere, so for a while each has two drivers. */
static void freeze_a_host(void)
{
    uint32_t frozen = run.worlds[pick(LOCAL_WORLDS)].host;
    ARRAY(copse_world *) deposed = {0};
    daemon_freeze(run.hosts[frozen].daemon);
    for (watched_world *world = run.worlds; world < run.worlds + LOCAL_WORLDS; world++) {
        if (world->host != frozen)
            continue;
        REQUIRE(ARRAY_PUSH(deposed, world->played.world));
        start_game_elsewhere(world);
        require_ok(world, play(world));
    }
    kill(run.hosts[frozen].daemon->pid, SIGCONT);
    ARRAY_EACH (old, deposed) {
        copse_tick(*old, TICK);
        CHECK(copse_sync(*old, true) != COPSE_OK);
        copse_detach(*old);
    }
    ARRAY_FREE(deposed);
}

static void restart_the_database(void)
{
    postgres_stop(primary, pick(2) ? SIGQUIT : SIGINT);
    play_frames(1 + pick(5));
    REQUIRE(postgres_start(primary, false));
}

static void add_standby(void)
{
    REQUIRE(postgres_fill(standby, primary) && postgres_start(standby, false));
    await_sql("SELECT sync_state FROM pg_stat_replication", "sync");
}

static void promote_the_standby(void)
{
    postgres *lost = primary;
    postgres_stop(lost, SIGQUIT);
    play_frames(1 + pick(5));
    primary = standby;
    standby = lost;
    CHECK_TEXT(fleet_sql("SELECT pg_promote()"), "t");
    add_standby();
}

/* ---- The run ---- */

/* The database itself notes every write to a world that does not come from the world's owner. */
static void watch_for_second_writers(void)
{
    fleet_sql(
        "CREATE TABLE copse.trespasses (world bigint); CREATE FUNCTION copse.watch() RETURNS trigger AS $$ BEGIN "
        "INSERT INTO copse.trespasses SELECT id FROM copse.worlds WHERE id = (to_jsonb(NEW)->>TG_ARGV[0])::bigint "
        "AND 'copsed ' || coalesce(owner, 0) != current_setting('application_name'); RETURN NULL; END $$ "
        "LANGUAGE plpgsql");
    fleet_sql("CREATE TRIGGER watch AFTER INSERT ON copse.journal FOR EACH ROW EXECUTE FUNCTION copse.watch('world'); "
              "CREATE TRIGGER watch AFTER UPDATE OF header ON copse.worlds FOR EACH ROW "
              "EXECUTE FUNCTION copse.watch('id')");
}

static void free_expectations(void *unused)
{
    (void)unused;
    for (size_t i = 0; i < WORLDS; i++)
        ARRAY_FREE(run.worlds[i].expected);
}

static void start_games(void)
{
    copse_client *lone = daemon_connect(daemon_start("{workers: 1, history_mib: 0}"), "game"), *roaming[HOSTS];
    zones_push_trees(lone);
    zones_push_trees(run.hosts[0].client);
    for (size_t i = 0; i < HOSTS; i++) {
        const char *endpoints = formatted("%s,%s,%s", run.hosts[i].endpoint, run.hosts[(i + 1) % HOSTS].endpoint,
                                          run.hosts[(i + 2) % HOSTS].endpoint);
        REQUIRE(try_connect((copse_client_def){.endpoint = endpoints, .timeout_ms = 60000}, &roaming[i]) == COPSE_OK);
        copse_set_timeout(run.hosts[i].client, 60000);
    }
    suite_defer(free_expectations, NULL);
    for (uint32_t i = 0; i < WORLDS; i++) {
        watched_world *world = &run.worlds[i];
        *world = (watched_world){.played.number = i, .undisturbed.number = i, .host = i % HOSTS};
        REQUIRE(zone_attach(&world->undisturbed, lone) == COPSE_OK);
        REQUIRE(zone_attach(&world->played, i < LOCAL_WORLDS ? run.hosts[i % HOSTS].client : roaming[i % HOSTS]) ==
                COPSE_OK);
    }
}

static void no_failure_loses_a_synced_tick_or_lets_two_hosts_write(void)
{
    static void (*const failures[])(void) = {destroy_a_host, freeze_a_host, restart_the_database, promote_the_standby};
    if (!fleet_begin())
        return;
    run.random = suite_number_from("COPSE_FLEET_SEED", 1);
    fleet_sql("ALTER SYSTEM SET synchronous_standby_names = '*'");
    fleet_sql("SELECT pg_reload_conf()");
    add_standby();
    for (int i = 0; i < HOSTS; i++)
        run.hosts[i] = host_start(formatted("host%d", i), "lease_seconds: 1\ncheckpoint_seconds: 2");
    watch_for_second_writers();
    start_games();
    for (uint64_t round = 0, rounds = suite_number_from("COPSE_FLEET_ROUNDS", 5); round < rounds; round++) {
        play_frames(1 + pick(12));
        failures[round < COUNT_OF(failures) ? round : pick(COUNT_OF(failures))]();
        play_frames(1 + pick(4));
        sync_once_back(&run.worlds[pick(WORLDS)]);
        REQUIRE(strcmp(fleet_sql("SELECT count(*) FROM copse.trespasses"), "0") == 0);
    }
    for (size_t i = 0; i < WORLDS; i++)
        sync_once_back(&run.worlds[i]);
    CHECK_TEXT(fleet_sql("SELECT count(*), bool_and(driven), max(fence) > 1 FROM copse.worlds"), "30|t|t");
}

TEST_MAIN(TEST(no_failure_loses_a_synced_tick_or_lets_two_hosts_write))
