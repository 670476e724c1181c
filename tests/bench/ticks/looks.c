/* What administration costs a large world that ticks back to back: the longest tick while another client looks. */
#include "tests/bench/ticks/race.h"

#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { AGENTS = 200000, ABSENT_OWNERS = 50000, ROUNDS = 3, USUAL_TICKS = 300, WARM_UP_CHECKPOINTS = 8 };

#define IN_WORLD(rest) "{\"world\": \"looked_at\"" rest "}"

typedef struct look {
    const char *name, *operation, *arguments;
} look;

static const look looks[] = {{"cooldown_list", "cooldown.list", IN_WORLD("")},
                             {"cooldown_of_one", "cooldown.list", IN_WORLD(", \"actor\": \"7\"")},
                             {"agent_list", "agent.list", IN_WORLD(", \"limit\": 100000")},
                             {"agent_filter", "agent.list", IN_WORLD(", \"longer_than\": 1000")},
                             {"agent_census", "agent.census", IN_WORLD("")},
                             {"agent_map", "agent.map", IN_WORLD(", \"limit\": 1000000")},
                             {"agent_why", "agent.why", IN_WORLD(", \"actor\": \"7\"")},
                             {"world_show", "world.show", IN_WORLD("")},
                             {"agent_show", "agent.show", IN_WORLD(", \"actor\": \"7\"")},
                             {"world_export", "world.export", IN_WORLD("")},
                             {"metrics", "metrics", NULL},
                             {"status", "status", NULL}};

/* This number asks for a reader's attach, which is no request and copies the whole world at one tick. */
enum { READER_ATTACH = COUNT_OF(looks) };

static copse_status make_look(copse_client *client, uint8_t number)
{
    if (number != READER_ATTACH)
        return copse_request(client, looks[number].operation, looks[number].arguments, NULL, NULL);
    copse_world *world;
    copse_world_def def = {.size = sizeof def, .name = "looked_at", .role = COPSE_READER};
    copse_status status = copse_attach(client, &def, &world);
    return status ? status : copse_detach(world);
}

/* Makes each look whose number it is sent, and sends that back. It stands for a client on another machine, so it takes
 * no core from the game in order to read a reply. */
static _Noreturn void be_onlooker(const char *folder, int game)
{
    sched_setscheduler(0, SCHED_IDLE, &(struct sched_param){0});
    copse_client *client;
    copse_status status = copse_connect(
        &(copse_client_def){.size = sizeof(copse_client_def), .timeout_ms = 120000, .endpoint = folder}, &client);
    for (uint8_t number; !status && read(game, &number, 1) == 1;)
        if (!(status = make_look(client, number)))
            send(game, &number, 1, MSG_NOSIGNAL);
    rig_check(client, status);
    _exit(0);
}

/* Returns a socket to it. It ends when that is closed. */
static int start_onlooker(const rig *bench, pid_t *process)
{
    int ends[2];
    rig_require(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0 && (*process = fork()) >= 0, "cannot start a process");
    close(ends[*process != 0]);
    if (!*process)
        be_onlooker(bench->folder, ends[1]);
    return ends[0];
}

static double worst_tick_during(runner *guards, int onlooker, uint8_t number)
{
    double worst = 0;
    ssize_t answered = send(onlooker, &number, 1, MSG_NOSIGNAL);
    do
        worst = fmax(worst, runner_tick(guards));
    while (answered && (answered = recv(onlooker, &number, 1, MSG_DONTWAIT)) < 0);
    rig_require(answered, "the onlooker has failed");
    return worst;
}

/* What the machine alone does to so many ticks. */
static double worst_tick_undisturbed(runner *guards, uint32_t ticks)
{
    double worst = 0;
    while (ticks--)
        worst = fmax(worst, runner_tick(guards));
    return worst;
}

/* Every agent gets one, and so do some actors that then leave. */
static void set_cooldowns(runner *guards)
{
    copse_world *world = guards->guards.world;
    const copse_client *client = copse_world_client(world);
    copse_name tag = copse_name_of(world, "Ability.Shout");
    for (uint32_t i = 0; i < ABSENT_OWNERS; i++)
        rig_check(client,
                  copse_add_actor(world, &(copse_actor_def){.size = sizeof(copse_actor_def), .id = AGENTS + 1 + i},
                                  &(copse_actor){0}));
    for (uint32_t slot = 0; slot < AGENTS + ABSENT_OWNERS; slot++)
        rig_check(client, copse_set_cooldown(world, copse_actor_in_slot(world, slot), tag, 86400, false));
    for (uint32_t slot = AGENTS; slot < AGENTS + ABSENT_OWNERS; slot++)
        rig_check(client, copse_remove_actor(world, copse_actor_in_slot(world, slot), false));
}

void bench_looks(void)
{
    rig bench;
    runner guards;
    rig_start(&bench, 1);
    pid_t child = 0;
    int onlooker = start_onlooker(&bench, &child);
    runner_create(&guards, "looked_at", AGENTS);
    runner_use_copse(&guards, &bench, "guard", COPSE_TRANSPORT_BEST);
    set_cooldowns(&guards);
    /* The journal's files grow to their full size during the first checkpoints. The first look would be blamed. */
    for (int checkpoint = 0; checkpoint < WARM_UP_CHECKPOINTS; checkpoint++) {
        rig_check(bench.client, copse_sync(guards.guards.world, false));
        for (int i = 0; i < 2 * WARM_UP_TICKS; i++)
            runner_tick(&guards);
    }
    rig_check(bench.client, copse_sync(guards.guards.world, true));

    for (int i = 0; i < USUAL_TICKS; i++)
        sample(&guards.ticks, runner_tick(&guards));
    double usual = measure_ticks("look_usual", &guards.ticks), worst = 0;
    uint32_t most_ticks = 0;
    for (const look *each = looks; each < looks + COUNT_OF(looks); each++) {
        samples rounds = {0};
        for (int round = 0; round < ROUNDS; round++) {
            /* The next periodic checkpoint is then seconds away. */
            rig_check(bench.client, copse_sync(guards.guards.world, true));
            uint32_t began = guards.game.tick;
            sample(&rounds, worst_tick_during(&guards, onlooker, (uint8_t)(each - looks)));
            most_ticks = guards.game.tick - began > most_ticks ? guards.game.tick - began : most_ticks;
        }
        printf("look_%s", each->name);
        measure("_worst_tick_us", percentile(&rounds, 0.5));
        worst = fmax(worst, percentile(&rounds, 0.5));
        ARRAY_FREE(rounds);
    }
    measure("look_none_worst_tick_us", worst_tick_undisturbed(&guards, most_ticks));
    measure("look_ratio", worst / usual);
    measure("reader_attach_worst_tick_us", worst_tick_during(&guards, onlooker, READER_ATTACH));
    close(onlooker);
    waitpid(child, NULL, 0);
    rig_stop(&bench);
    runner_destroy(&guards);
}
