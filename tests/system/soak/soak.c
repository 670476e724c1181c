/* usage: soak MINUTES
 * One daemon, with clients that come, leave and are killed, while trees and meshes are pushed and worlds are saved. */
#include "core/base/clock.h"
#include "core/base/hash.h"
#include "tests/support/busy_trees.h"
#include "tests/support/game.h"
#include "tests/support/levels.h"
#include "tests/system/soak/clients.h"
#include "tests/system/soak/gauges.h"

#include <inttypes.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { BEAT_MICROS = 500000, PAST_SECONDS = 20 };

/* The revisions and the log are bounded, and short enough here to fill up while the run warms up. */
static const char SETTINGS[] = "{workers: 2, checkpoint_seconds: 2, keep_revisions: 20, log: {entries: 200}}";
static const char STROLL[] =
    "{tree: stroll, blackboard: {Enemy: actor, Home: vector, Health: int, Note: string}, root: "
    "{type: sequence, children: [{type: move_to, key: Home, observe_key: true, decorators: "
    "[{type: time_limit, limit: 3}, {type: force_success}]}, {type: wait, duration: 1}]}}";
/* The clients write the same four keys in every tree. */
static const char WOLF[] =
    "tree: wolf\n"
    "unit: m\n"
    "blackboard: {Enemy: actor, Home: vector, Health: int, Note: {type: string, shared: group},\n"
    "             Prey: {type: actor, shared: group}}\n"
    "root:\n"
    "  type: selector\n"
    "  services: [{type: sense, tags: [Player], range: 8, half_angle: 70, hearing: 12, target: Prey}]\n"
    "  children:\n"
    "    - type: selector\n"
    "      decorators: [{type: blackboard, key: Prey, aborts: both}]\n"
    "      children:\n"
    "        - type: action\n"
    "          action: Howl\n"
    "          decorators: [{type: tag_cooldown, tag: Howl, duration: 5, scope: group}, {type: time_limit, limit: 1}]\n"
    "        - type: sequence\n"
    "          decorators: [{type: claim, token: Melee, target: Prey, limit: 1}, {type: time_limit, limit: 4}]\n"
    "          children: [{type: move_to, key: Prey, radius: 1}, {type: action, action: Bite}]\n"
    "        - type: sequence\n"
    "          children:\n"
    "            - type: run_query\n"
    "              key: Home\n"
    "              generate: {type: circle, around: Prey, radius: 2, count: 8}\n"
    "              tests: [{type: visible, from: Prey}, {type: path}, {type: distance, to: SelfActor, weight: -1}]\n"
    "            - {type: move_to, key: Home, decorators: [{type: time_limit, limit: 3}]}\n"
    "            - {type: wait, duration: 1}\n"
    "    - {type: wait, duration: 1}\n";

typedef struct visitor {
    const char *part, *world; /* Without a world, each gets a new one, which is removed after it. */
    const char *world_now;
    pid_t pid;
} visitor;

static double minutes;
static test_daemon *copsed;
static copse_client *admin;
static uint64_t random_state = 1;
static uint32_t arrivals, kills, revisions;
static visitor resident = {.part = "shm", .world = TOWN};
static visitor visitors[] = {
    {.part = "shm", .world = "north"}, {.part = "socket", .world = "south"}, {.part = "shm"},
    {.part = "writer", .world = TOWN}, {.part = "reader", .world = TOWN},    {.part = "watcher", .world = TOWN}};

static void arrive(visitor *who)
{
    who->world_now = who->world ? who->world : formatted("match%u", arrivals);
    const char *words[] = {"soak", who->part, copsed->folder, who->world_now, NULL};
    REQUIRE(posix_spawn(&who->pid, "/proc/self/exe", NULL, NULL, (char **)words, environ) == 0);
    arrivals++;
}

static void depart(const visitor *who, int signal_number)
{
    int status;
    REQUIRE(kill(who->pid, signal_number) == 0 && waitpid(who->pid, &status, 0) == who->pid);
    REQUIRE(WIFSIGNALED(status) ? WTERMSIG(status) == signal_number : WEXITSTATUS(status) == 0);
    kills += signal_number == SIGKILL;
}

/* The daemon may not yet know that the driver has died, which may have been before it attached. */
static void remove_world(const char *world)
{
    const char *arguments = formatted("{\"world\": \"%s\"}", world);
    copse_status status;
    for (int tries = 0; (status = copse_request(admin, "world.remove", arguments, NULL, NULL)) == COPSE_ERR_CONFLICT;) {
        REQUIRE(++tries < 1000);
        usleep(20000);
    }
    REQUIRE(status == COPSE_OK || status == COPSE_ERR_NOT_FOUND);
}

static void replace_a_visitor(void)
{
    visitor *who = &visitors[random_next(&random_state) % COUNT_OF(visitors)];
    depart(who, random_next(&random_state) % 3 ? SIGKILL : SIGTERM);
    if (!who->world)
        remove_world(who->world_now);
    arrive(who);
}

/* No document or mesh is pushed twice. */
static void push_tree(void)
{
    must_push(admin, formatted(BUSY_TREE_WITH("0.6%05u"), ++revisions));
}

static void push_mesh(void)
{
    buffer letters = {0}, baked = {0};
    REQUIRE(grid_bake(grid_maze(4, 0, ++revisions, &letters), 0.25F, &baked));
    REQUIRE(copse_request(admin, "nav.push", "{\"name\": \"" MESH "\"}", &(copse_bytes){baked.bytes, baked.size},
                          NULL) == COPSE_OK);
    buffer_free(&letters);
    buffer_free(&baked);
}

static void copy_town(void)
{
    copse_reply exported;
    REQUIRE(copse_request(admin, "world.export", "{\"world\": \"" TOWN "\"}", NULL, &exported) == COPSE_OK);
    buffer file = {0};
    buffer_put(&file, exported.bytes.data, exported.bytes.size);
    push_tree(); /* So that the copy brings a revision of its own. */
    REQUIRE(copse_request(admin, "world.import", "{\"world\": \"copy\", \"replace\": true}",
                          &(copse_bytes){file.bytes, file.size}, NULL) == COPSE_OK);
    buffer_free(&file);
}

static void look_around(void)
{
    static const char *const operations[] = {"status",       "metrics",       "log",          "world.list",
                                             "agent.why",    "agent.history", "agent.census", "cooldown.list",
                                             "cooldown.set", "tree.rollback"};
    for (size_t i = 0; i < COUNT_OF(operations); i++)
        ask(admin, operations[i],
            "{\"world\": \"" TOWN "\", \"actor\": \"" VETERAN "\", \"tag\": \"Attack\", \"seconds\": 3}");
    revisions++;
}

static void look_back(void)
{
    static const char *const operations[] = {"agent.why", "agent.census", "world.hash"};
    for (size_t i = 0; i < COUNT_OF(operations); i++)
        must_request(admin, operations[i],
                     formatted("{\"world\": \"" TOWN "\", \"actor\": \"" VETERAN "\", \"ago\": %d}",
                               1 + (int)(random_next(&random_state) % (PAST_SECONDS / 2))));
}

/* A world keeps the revisions that its past needs, so the default of ten minutes would fill up too late. */
static void shorten_past(const char *world)
{
    must_request(admin, "world.history", formatted("{\"world\": \"%s\", \"seconds\": %d}", world, PAST_SECONDS));
}

static void do_chores(uint32_t beat)
{
    replace_a_visitor();
    if (beat % 4 == 0)
        push_tree();
    if (beat % 20 == 1)
        push_mesh();
    if (beat % 20 == 11)
        look_around();
    if (beat % 60 == 3)
        copy_town();
    if (beat % 20 == 16 && beat > PAST_SECONDS * MICROS_PER_SECOND / BEAT_MICROS)
        look_back();
}

static void open_town(void)
{
    copsed = daemon_start(SETTINGS);
    admin = daemon_connect(copsed, "admin");
    copse_set_timeout(admin, 60000);
    REQUIRE(copse_push_tree_texts(admin, (const char *[]){BUSY_TREE, BUSY_SUBTREES, STROLL, WOLF}, 5) == COPSE_OK);
    push_mesh();
    arrive(&resident);
    await_reply(admin, "world.list", NULL, "\"name\":\"" TOWN "\"");
    await_reply(admin, "agent.list", "{\"world\": \"" TOWN "\", \"limit\": 1}", VETERAN);
    for (size_t i = 0; i < COUNT_OF(visitors); i++) {
        arrive(&visitors[i]);
        if (!visitors[i].world)
            continue;
        await_reply(admin, "world.list", NULL, formatted("\"name\":\"%s\"", visitors[i].world));
        shorten_past(visitors[i].world);
    }
}

static void close_town(void)
{
    for (size_t i = 0; i < COUNT_OF(visitors); i++)
        depart(&visitors[i], SIGTERM);
    json_t *town = must_request(admin, "world.show", "{\"world\": \"" TOWN "\"}");
    json_t *status = must_request(admin, "status", NULL);
    json_int_t ticks = json_integer_value(json_object_get(town, "tick"));
    json_int_t checkpoints = json_integer_value(json_object_get(status, "checkpoints"));
    printf("%g minutes: %u clients, %u of them killed; %u revisions; %lld checkpoints; %lld ticks of one world\n",
           minutes, arrivals, kills, revisions, checkpoints, ticks);
    CHECK(ticks > arrivals && checkpoints > 0 && json_is_true(json_object_get(status, "healthy")));
    depart(&resident, SIGTERM);
    CHECK_INT(daemon_stop(copsed, SIGTERM), 0);
    CHECK_TEXT(shell("sqlite3 %s/copse.db 'PRAGMA integrity_check; PRAGMA foreign_key_check'", copsed->folder).out,
               "ok\n");
}

static void nothing_grows(void)
{
    static reading_list readings;
    open_town();
    int64_t end = clock_micros(CLOCK_MONOTONIC) + (int64_t)(minutes * 60e6);
    for (uint32_t beat = 0; clock_micros(CLOCK_MONOTONIC) < end; beat++) {
        do_chores(beat);
        usleep(BEAT_MICROS);
        REQUIRE(ARRAY_PUSH(readings, gauges_read(copsed, resident.pid)));
    }
    close_town();
    CHECK(gauges_judge(&readings));
}

int main(int argc, char **argv)
{
    static const CU_TestInfo tests[] = {TEST(nothing_grows), CU_TEST_INFO_NULL};
    if (argc == 4)
        return client_run(argv[1], argv[2], argv[3]);
    if (argc == 2 && (minutes = strtod(argv[1], NULL)) > 0)
        return suite_run(__FILE__, tests, 1, argv);
    fputs("usage: soak MINUTES\n", stderr);
    return 2;
}
