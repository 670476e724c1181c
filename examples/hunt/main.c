/* The demo: packs of wolves hunt players through a town. The gates close, and then the daemon crashes.
 * `examples/hunt/run` bakes the level and starts this program. */
#include "game.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { SECONDS_PER_ROW = 4 };

/* What `copse nav info` says of the baked level. */
typedef struct level {
    copse_up up;
    copse_unit unit;
    copse_vec3 least, most;
} level;

void must(const game *demo, copse_status status)
{
    if (status == COPSE_OK)
        return;
    fprintf(stderr, "hunt: %s\n", copse_error_text(demo->client));
    copse_disconnect(demo->client);
    exit(1);
}

static void attach(game *demo, const level *ground)
{
    static const char *const meshes[] = {"level"};
    copse_world_def def = {
        .size = sizeof def,
        .name = "demo",
        .up = ground->up,
        .unit = ground->unit,
        .navs = {meshes, 1},
        .events = 1 << COPSE_EVENT_START | 1 << COPSE_EVENT_FINISH | COPSE_SUBSCRIBE_BUILT_IN_TASKS,
    };
    must(demo, copse_attach(demo->client, &def, &demo->world));
}

bool answered(const game *demo, copse_status status)
{
    if (status != COPSE_ERR_NO_DAEMON)
        must(demo, status);
    return status == COPSE_OK;
}

static double now_ms(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

/* One frame of the game. Returns the milliseconds that it waited for Copse. */
static double play_frame(game *demo)
{
    const float dt = 1.0F / TICKS_PER_SECOND;
    demo->frames++;
    finish_actions(demo, dt);
    move_players(demo, dt);
    double began = now_ms();
    bool ticked = answered(demo, copse_tick(demo->world, dt));
    double waited = now_ms() - began;
    if (ticked)
        follow_wolves(demo);
    demo->idle_frames += !ticked;
    return waited;
}

static double world_time(const game *demo)
{
    copse_world_info info = {.size = sizeof info};
    must(demo, copse_get_world_info(demo->world, &info));
    return info.time;
}

static void print_row(const game *demo, double ms_per_tick)
{
    unsigned doing[ACTIVITY_COUNT] = {0};
    for (uint32_t i = 0; i < demo->wolf_count; i++)
        doing[demo->wolves[i].doing]++;
    printf("%5.0f s", world_time(demo));
    for (int i = 0; i < ACTIVITY_COUNT; i++)
        printf("%8u", doing[i]);
    printf("%8u%8u%10.2f\n", demo->bites, demo->catches, ms_per_tick);
    fflush(stdout);
}

static void play(game *demo, int rows)
{
    const int frames = SECONDS_PER_ROW * TICKS_PER_SECOND;
    printf("   time    roam    rest    howl  circle   chase    bite   bites  caught   ms/tick\n");
    for (int row = 0; row < rows; row++) {
        double waited = 0;
        for (int frame = 0; frame < frames; frame++)
            waited += play_frame(demo);
        print_row(demo, waited / frames);
    }
}

static void set_gates(game *demo, bool open)
{
    must(demo, copse_set_area_open(demo->world, copse_name_of(demo->world, "gate"), open));
    stop_players(demo); /* The daemon finds new paths for its agents, but theirs are the game's own. */
}

static double time_to_next_howl(game *demo, uint32_t pack)
{
    char name[32];
    snprintf(name, sizeof name, PACK_NAME, pack);
    double seconds;
    must(demo, copse_get_group_cooldown(demo->world, name, copse_name_of(demo->world, "Howl"), &seconds));
    return seconds;
}

/* A game has no need of this: it stands in for a crash. */
static void kill_the_daemon(game *demo)
{
    copse_reply status;
    if (!answered(demo, copse_request(demo->client, "status", NULL, NULL, &status)))
        return;
    const char *field = strstr(status.json, "\"pid\":");
    long process = field ? strtol(field + strlen("\"pid\":"), NULL, 10) : 0;
    if (process > 0)
        kill((pid_t)process, SIGKILL);
}

/* The game does nothing about it. Its frames go on, and the library starts a new daemon. */
static void show_a_crash(game *demo)
{
    uint32_t pack = 0;
    while ((pack + 1) * PACK_SIZE < demo->wolf_count && time_to_next_howl(demo, pack) < 1)
        pack++;
    printf("\nPack %u may howl again at %.2f s. Killing the daemon, with nothing synced.\n", pack,
           world_time(demo) + time_to_next_howl(demo, pack));
    double began = now_ms();
    kill_the_daemon(demo);
    for (unsigned before = 0; !demo->idle_frames || demo->idle_frames != before;) {
        before = demo->idle_frames;
        play_frame(demo);
    }
    printf("A new daemon had taken over after %.0f ms. Pack %u may still howl again at %.2f s.\n\n", now_ms() - began,
           pack, world_time(demo) + time_to_next_howl(demo, pack));
}

static void tell_the_story(game *demo)
{
    printf("%u wolves in packs of %d hunt %d players, at %d ticks to the game's second. What they are doing:\n\n",
           demo->wolf_count, PACK_SIZE, PLAYERS, TICKS_PER_SECOND);
    play(demo, 3);

    printf("\nThe gates close. Packs give up the players who are beyond them.\n\n");
    set_gates(demo, false);
    play(demo, 2);

    show_a_crash(demo);
    play(demo, 2);
}

static volatile sig_atomic_t interrupted;

static void interrupt(int signal_number)
{
    interrupted = signal_number;
}

/* Plays in real time, for people to look at with the command line. */
static void play_for_viewers(game *demo, const char *folder)
{
    enum { GATE_SECONDS = 20, GATE_FRAMES = GATE_SECONDS * TICKS_PER_SECOND, FRAMES_BETWEEN_KILLS = 3 * GATE_FRAMES };
    signal(SIGINT, interrupt);
    signal(SIGTERM, interrupt);
    printf("Playing until Ctrl-C. The gates open or close every %d s, and the daemon is killed once a minute.\n"
           "In another terminal, try:\n\n"
           "    export COPSE_ENDPOINT=%s\n    copse view\n    copse top\n    copse agent why demo 0\n",
           GATE_SECONDS, folder);
    fflush(stdout);
    for (long frame = 0; !interrupted; frame++) {
        double began = now_ms();
        if (frame % GATE_FRAMES == 0)
            set_gates(demo, frame / GATE_FRAMES % 2 == 0);
        if (frame % FRAMES_BETWEEN_KILLS == GATE_FRAMES / 2) {
            puts("Killing the daemon, with nothing synced.");
            fflush(stdout);
            kill_the_daemon(demo);
        }
        play_frame(demo);
        double spare_ms = 1e3 / TICKS_PER_SECOND - (now_ms() - began);
        if (spare_ms > 0)
            nanosleep(&(struct timespec){.tv_nsec = (long)(spare_ms * 1e6)}, NULL);
    }
}

static copse_vec3 read_point(char **words)
{
    return (copse_vec3){strtof(words[0], NULL), strtof(words[1], NULL), strtof(words[2], NULL)};
}

int main(int argc, char **argv)
{
    long count = argc == 12 || argc == 13 ? strtol(argv[1], NULL, 10) : 0;
    if (count < 1 || count > 1000000) {
        fputs("usage: hunt COUNT TREE MESH y|z cm|m LEAST_X LEAST_Y LEAST_Z MOST_X MOST_Y MOST_Z [FOLDER]\n", stderr);
        return 2;
    }
    const char *tree = argv[2], *mesh = argv[3], *watched_folder = argv[12];
    level ground = {.up = strcmp(argv[4], "y") == 0 ? COPSE_UP_Y : COPSE_UP_Z,
                    .unit = strcmp(argv[5], "m") == 0 ? COPSE_UNIT_M : COPSE_UNIT_CM,
                    .least = read_point(argv + 6),
                    .most = read_point(argv + 9)};
    static game demo;
    demo.metre = ground.unit == COPSE_UNIT_M ? 1 : 100;
    demo.wolf_count = (uint32_t)count;
    demo.wolves = calloc(demo.wolf_count, sizeof(wolf));
    if (!demo.wolves) {
        fputs("hunt: out of memory\n", stderr);
        return 1;
    }

    copse_client_def def = {.size = sizeof def, .private_daemon = true, .endpoint = watched_folder};
    must(&demo, copse_connect(&def, &demo.client));
    must(&demo, copse_push_nav_file(demo.client, "level", mesh));
    must(&demo, copse_push_tree_files(demo.client, &tree, 1));
    attach(&demo, &ground);
    find_hub(&demo, ground.least, ground.most);
    add_wolves(&demo);
    add_players(&demo);

    if (watched_folder)
        play_for_viewers(&demo, watched_folder);
    else
        tell_the_story(&demo);

    copse_disconnect(demo.client);
    free(demo.wolves);
    return 0;
}
