#include "tests/system/soak/clients.h"

#include "core/base/hash.h"
#include "libclient/copse.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <time.h>
#include <unistd.h>

enum { TOWN_AGENTS = 2000, OTHER_AGENTS = 200, FRAME_MICROS = 50000, PATIENCE_MS = 60000, CHANGES_A_FRAME = 20 };
/* One newcomer in so many joins a hunt, which is one player and the pack that is after him. */
enum { NEWCOMERS_PER_HUNTER = 8, HUNT_SIZE = 6 };

static volatile sig_atomic_t leaving;
static copse_client *client;
static copse_world *world;
static uint64_t random_state;
static uint32_t bites, places_found;

static void must(copse_status status)
{
    if (!status)
        return;
    fprintf(stderr, "a client failed: %s: %s\n", copse_status_name(status), copse_error_text(client));
    exit(1);
}

static uint32_t below(uint32_t bound)
{
    return (uint32_t)(random_next(&random_state) % bound);
}

static copse_world_info world_info(void)
{
    copse_world_info info = {.size = sizeof info};
    must(copse_get_world_info(world, &info));
    return info;
}

static copse_vec3 any_room(void)
{
    return (copse_vec3){1.5F + 2 * (float)below(4), 0, 1.5F + 2 * (float)below(4)};
}

/* It may be the zero handle. */
static copse_actor any_actor(void)
{
    return copse_actor_in_slot(world, below(world_info().actors + 1));
}

/* Each hunt has a group and a layer of its own, which end as its members are removed. Returns the actor's tree. */
static const char *join_hunt(copse_actor actor)
{
    static uint32_t hunt, joined;
    bool is_player = joined++ % HUNT_SIZE == 0;
    if (is_player)
        hunt = 1 + below(INT32_MAX);
    must(copse_set_layer(world, actor, hunt));
    copse_motion_def motion = {.size = sizeof motion, .motion = COPSE_MOTION_COPSE};
    must(copse_set_motion(world, actor, &motion));
    if (is_player) {
        must(copse_set_tags(world, actor, (copse_name[]){copse_name_of(world, "Player")}, 1));
        return "stroll";
    }
    char pack[32];
    snprintf(pack, sizeof pack, "pack%" PRIx32, hunt);
    must(copse_set_group(world, actor, pack));
    return "wolf";
}

/* No id or name is ever used twice, so whatever is kept for each of them adds up. */
static void add_newcomer(bool is_veteran)
{
    char name[32];
    uint64_t id = random_next(&random_state);
    snprintf(name, sizeof name, "npc%" PRIx64, id);
    copse_actor_def body = {.size = sizeof body, .id = id, .name = is_veteran ? VETERAN : name, .position = any_room()};
    copse_actor actor;
    must(copse_add_actor(world, &body, &actor));
    const char *tree = below(NEWCOMERS_PER_HUNTER) == 0 ? join_hunt(actor) : below(8) ? "busy" : "stroll";
    copse_agent_def mind = {.size = sizeof mind, .tree = copse_name_of(world, tree)};
    must(copse_add_agent(world, actor, &mind));
    must(copse_set_cooldown(world, actor, copse_name_of(world, "Spawn"), 5, false));
}

static void write_keys(void)
{
    for (int i = 0; i < CHANGES_A_FRAME; i++) {
        char note[256];
        copse_actor actor = any_actor();
        if (!actor.generation)
            continue;
        snprintf(note, sizeof note, "%0*u", (int)below(200), below(UINT32_MAX));
        must(copse_set_text(world, actor, copse_name_of(world, "Note"), note));
        must(copse_set_int(world, actor, copse_name_of(world, "Health"), (int32_t)below(100)));
        must(copse_set_vector(world, actor, copse_name_of(world, "Home"), any_room()));
        must(copse_set_actor(world, actor, copse_name_of(world, "Enemy"), any_actor()));
        must(copse_set_position(world, actor, any_room()));
        must(copse_make_noise(world, actor, NULL, 1));
    }
}

static void answer_at_random(void *context, copse_world *asker, const copse_question *questions, size_t count,
                             bool *answers)
{
    (void)context, (void)asker, (void)questions;
    for (size_t i = 0; i < count; i++)
        answers[i] = below(50) == 0;
}

/* Some runs are left for the trees to abort. */
static void finish_runs(void)
{
    copse_event_list events = copse_events(world);
    for (size_t i = 0; i < events.count; i++) {
        const copse_event *event = &events.items[i];
        bool ends = event->kind == COPSE_EVENT_START ? below(4) : event->flags & COPSE_FLAG_LATENT;
        if (ends && event->run && copse_actor_in_slot(world, event->actor.slot).generation == event->actor.generation)
            must(copse_finish(world, event->actor, event->run, COPSE_SUCCESS));
    }
}

/* A bite takes a sense, a claim and a walk, and only a place query makes a tree write Home. */
static void count_hunting(void)
{
    copse_name bite = copse_name_of(world, "Bite"), home = copse_name_of(world, "Home");
    copse_event_list events = copse_events(world);
    for (size_t i = 0; i < events.count; i++) {
        bites += events.items[i].kind == COPSE_EVENT_START && events.items[i].name == bite;
        places_found += events.items[i].kind == COPSE_EVENT_KEY_CHANGED && events.items[i].name == home;
    }
}

static void drive_frame(uint32_t population)
{
    count_hunting();
    finish_runs();
    write_keys();
    for (uint32_t count = world_info().actors; count < population; count++)
        add_newcomer(count == 0);
    for (int i = 0; i < 2; i++) {
        copse_actor actor = any_actor();
        if (actor.generation && actor.slot)
            must(copse_remove_actor(world, actor, true));
    }
    must(copse_tick(world, FRAME_MICROS / 1e6));
    if (below(100) == 0)
        must(copse_sync(world, below(2)));
}

static bool keep_watching(void *context, const char *json)
{
    (void)context, (void)json;
    return !leaving;
}

static void play(const char *part, const char *world_name)
{
    copse_world_def def = {.size = sizeof def,
                           .name = world_name,
                           .role = strcmp(part, "writer") == 0   ? COPSE_WRITER
                                   : strcmp(part, "reader") == 0 ? COPSE_READER
                                                                 : COPSE_DRIVER,
                           .transport = strcmp(part, "socket") == 0 ? COPSE_TRANSPORT_SOCKET : COPSE_TRANSPORT_BEST,
                           .up = COPSE_UP_Y,
                           .unit = COPSE_UNIT_M,
                           .navs = {(const char *[]){MESH}, 1},
                           .take_over = true,
                           .answer_timeout_ms = PATIENCE_MS,
                           .check = answer_at_random};
    must(copse_attach(client, &def, &world));
    do {
        if (def.role == COPSE_DRIVER)
            drive_frame(strcmp(world_name, TOWN) == 0 ? TOWN_AGENTS : OTHER_AGENTS);
        else
            must(copse_refresh(world));
        if (def.role == COPSE_WRITER) {
            write_keys();
            must(copse_submit(world));
        }
        usleep(def.role == COPSE_DRIVER ? FRAME_MICROS : 10 * FRAME_MICROS);
    } while (!leaving);
    must(copse_detach(world));
}

static void leave(int signal_number)
{
    (void)signal_number;
    leaving = 1;
}

int client_run(const char *part, const char *endpoint, const char *world_name)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGTERM, leave);
    random_state = (uint64_t)getpid() << 32 ^ (uint64_t)time(NULL);
    copse_client_def def = {.size = sizeof def, .endpoint = endpoint, .name = part, .timeout_ms = PATIENCE_MS};
    must(copse_connect(&def, &client));
    if (strcmp(part, "watcher") == 0)
        must(copse_stream(client, "agent.watch", "{\"world\": \"" TOWN "\", \"actor\": \"" VETERAN "\"}", keep_watching,
                          NULL));
    else
        play(part, world_name);
    copse_disconnect(client);
    if (strcmp(part, "shm") != 0 || strcmp(world_name, TOWN) != 0)
        return 0;
    printf("the packs bit %" PRIu32 " times and found %" PRIu32 " places\n", bites, places_found);
    return bites && places_found ? 0 : 1;
}
