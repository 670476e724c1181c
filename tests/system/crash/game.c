#include "tests/system/crash/game.h"

#include "core/base/array.h"
#include "core/base/hash.h"
#include "tests/support/busy_trees.h"

#include <copse.h>
#include <stdio.h>
#include <unistd.h>

enum { ACTORS = 600, MOST_RUNS = 2, TICKS_PER_EDITION = 23 };

typedef struct open_run {
    uint64_t token;
    copse_name action;
} open_run;

typedef struct game {
    game_log *log;
    copse_client *client;
    copse_world *world, *writer;
    uint32_t tick, edition;
    open_run runs[ACTORS][MOST_RUNS]; /* In order of their starts. */
} game;

/* Whether to make the call again. */
static bool awaits_daemon(const game *self, copse_status status)
{
    if (status != COPSE_ERR_NO_DAEMON || !self->log->outlives_daemons)
        return false;
    self->log->outages++;
    usleep(1000);
    return true;
}

#define PERSIST(self, status, call)                                                                                    \
    while (awaits_daemon(self, (status) = (call)))                                                                     \
    continue

static copse_name name_in(const game *self, copse_world *world, const char *text)
{
    copse_name found;
    while (!(found = copse_name_of(world, text)) && awaits_daemon(self, copse_error_status(self->client)))
        continue;
    return found;
}

static copse_name name(const game *self, const char *text)
{
    return name_in(self, self->world, text);
}

static uint64_t draw(const game *self, uint64_t id, const char *purpose)
{
    return hash_add_span(hash_add(self->tick, id), span_of(purpose));
}

static void answer(void *context, copse_world *world, const copse_question *questions, size_t count, bool *answers)
{
    (void)world;
    const game *self = context;
    for (size_t i = 0; i < count; i++)
        answers[i] = !self->log->answers_false && draw(self, questions[i].user, "hears") % 50 == 0;
}

static copse_status spawn(const game *self, uint64_t id)
{
    char text[24];
    snprintf(text, sizeof text, "npc%d", (int)id);
    copse_actor_def body = {.size = sizeof body, .id = id, .name = text};
    copse_agent_def mind = {.size = sizeof mind, .tree = name(self, "busy"), .user = id};
    copse_actor actor;
    copse_status status = copse_add_actor(self->world, &body, &actor);
    if (!status)
        PERSIST(self, status, copse_add_agent(self->world, actor, &mind));
    return status;
}

static copse_status change_something(const game *self, copse_actor actor, uint64_t choice)
{
    copse_world *world = self->world;
    uint64_t value = choice >> 8;
    copse_vec3 point = {(float)(value % 9) - 4, (float)(value / 9 % 9) - 4, 0};
    char note[16];
    snprintf(note, sizeof note, "note %d", (int)(value % 30));
    switch (choice % 100) {
    case 0:
    case 1:
        return copse_set_actor(world, actor, name(self, "Enemy"), copse_find_actor(world, value % ACTORS));
    case 2:
        return copse_set_int(world, actor, name(self, "Health"), (int32_t)(value % 40));
    case 3:
        return copse_set_text(world, actor, name(self, "Note"), note);
    case 4:
        return copse_set_vector(world, actor, name(self, "Home"), point);
    case 5:
        return copse_set_subtree(world, actor, name(self, "Job"), name(self, value % 2 ? "dig" : "sow"));
    case 6:
        return copse_pause_agent(world, actor, value % 4 == 0);
    case 7:
        return copse_set_cooldown(world, actor, name(self, value % 2 ? "Attack" : "Unused"), 2, value % 3 == 0);
    case 8:
        return value % 3 ? copse_unpublish(world, actor, name(self, "Hears"))
                         : copse_publish(world, actor, name(self, "Hears"), value % 2);
    case 9:
        return value % 2 ? copse_remove_actor(world, actor, value % 4 == 1) : copse_restart_agent(world, actor, 0);
    default:
        return value % 3 ? COPSE_OK : copse_set_position(world, actor, point);
    }
}

static copse_status send_inputs(const game *self, uint64_t id)
{
    copse_actor actor = copse_find_actor(self->world, id);
    if (!actor.generation)
        return self->tick == 1 || draw(self, id, "spawn") % 8 == 0 ? spawn(self, id) : COPSE_OK;
    for (const open_run *run = self->runs[id]; run < self->runs[id] + MOST_RUNS && run->token; run++) {
        uint64_t choice = draw(self, id, copse_name_text(self->world, run->action));
        copse_status status =
            choice % 5 ? COPSE_OK
                       : copse_finish(self->world, actor, run->token, choice % 7 ? COPSE_SUCCESS : COPSE_FAILURE);
        if (status)
            return status;
    }
    copse_status status;
    PERSIST(self, status, change_something(self, actor, draw(self, id, "change")));
    return status;
}

static void track_run(open_run *runs, const copse_event *event)
{
    if (event->kind == COPSE_EVENT_START)
        runs[runs[0].token != 0] = (open_run){event->run, event->name};
    if (event->kind != COPSE_EVENT_FINISH)
        return;
    if (runs[0].token == event->run)
        runs[0] = runs[1];
    runs[1] = (open_run){0};
}

/* Handles and tokens differ from run to run, so the hash takes ids and names. */
static uint64_t read_events(game *self)
{
    copse_event_list events = copse_events(self->world);
    uint64_t hash = 0;
    for (size_t i = 0; i < events.count; i++) {
        const copse_event *event = &events.items[i];
        hash = hash_add(hash_add(hash, event->user),
                        (uint64_t)event->kind << 24 | (uint64_t)event->result << 16 | event->flags);
        if (event->flags & COPSE_FLAG_DURABLE)
            self->log->synced_tick = self->tick;
        hash = hash_add_span(hash, span_of(copse_name_text(self->world, event->name)));
        hash = hash_add(hash, event->kind == COPSE_EVENT_TICK ? (uint64_t)(event->elapsed * 1000) : 0);
        if (event->run)
            track_run(self->runs[event->user], event);
    }
    return hash;
}

/* The tree changes every so many ticks. In every other edition, a rare action is durable. */
static copse_status push_edition(game *self)
{
    static const char *const editions[] = {BUSY_TREE_WITH("0.6"),
                                           "{tree: sow, blackboard: {Memo: string}, root: {type: sequence, children: "
                                           "[{type: action, action: Sow, durable: true}]}}",
                                           BUSY_TREE_WITH("0.9")};
    static const char *const subtrees[] = {BUSY_SUBTREES};
    uint32_t edition = 1 + self->tick / TICKS_PER_EDITION;
    const char *trees[] = {editions[edition / 2 % 2 ? 2 : 0], subtrees[0], edition % 2 ? subtrees[1] : editions[1]};
    copse_status status = COPSE_OK;
    if (edition != self->edition)
        PERSIST(self, status, copse_push_tree_texts(self->client, trees, COUNT_OF(trees)));
    self->edition = edition;
    return status;
}

/* A game that is killed sends this tick's again, so only one that outlives its daemons adds to cooldowns. */
static copse_status send_writers_inputs(const game *self)
{
    copse_status status;
    PERSIST(self, status, copse_refresh(self->writer));
    for (uint64_t id = draw(self, 0, "writer") % 40; !status && id < ACTORS; id += 40) {
        copse_actor actor = copse_find_actor(self->writer, id), own = copse_find_actor(self->world, id);
        if (actor.generation && actor.generation == own.generation && actor.slot == own.slot)
            status = copse_set_cooldown(self->writer, actor, name_in(self, self->writer, "Attack"), 0.3,
                                        self->log->outlives_daemons);
    }
    if (!status)
        PERSIST(self, status, copse_submit(self->writer));
    return status;
}

/* Each does the same if it is sent twice. It comes before the tick's other inputs, which may remove its actor. */
static copse_status command_as_operator(const game *self)
{
    uint64_t choice = draw(self, 0, "operator");
    char arguments[120];
    snprintf(arguments, sizeof arguments, "{\"world\": \"arena\", \"actor\": %d, \"tag\": \"Attack\", \"seconds\": 5}",
             (int)(choice / 100 % ACTORS));
    copse_status status = COPSE_OK;
    if (choice % 25 < 2)
        PERSIST(self, status,
                copse_request(self->client, choice % 25 ? "cooldown.set" : "cooldown.clear", arguments, NULL, NULL));
    return status;
}

static copse_status play_tick(game *self)
{
    game_log *log = self->log;
    self->tick++;
    copse_status status = push_edition(self);
    status = status ? status : command_as_operator(self);
    for (uint64_t id = 0; !status && id < ACTORS; id++)
        status = send_inputs(self, id);
    if (!status && self->tick % 3 == 0)
        status = send_writers_inputs(self);
    if (!status)
        PERSIST(self, status, copse_tick(self->world, 0.1));
    if (status)
        return status;
    uint64_t hash = read_events(self);
    const char *cause;
    if (log->recording)
        log->expected[self->tick] = hash;
    if (hash != log->expected[self->tick])
        snprintf(log->fault, sizeof log->fault, "tick %u differs, in a world that opened at %u", self->tick,
                 log->opened_tick);
    if (copse_refused_inputs(self->world, &cause))
        snprintf(log->fault, sizeof log->fault, "tick %u refused an input: %s", self->tick, cause);
    log->tick = log->safe_tick = self->tick;
    if (draw(self, 0, "sync") % 40)
        return COPSE_OK;
    PERSIST(self, status, copse_sync(self->world, true));
    if (!status)
        log->synced_tick = self->tick;
    return status;
}

static copse_status attach(game *self, copse_client *client)
{
    self->client = client;
    game_log *log = self->log;
    copse_world_def def = {
        .size = sizeof def,
        .name = "arena",
        .transport = log->uses_socket ? COPSE_TRANSPORT_SOCKET : COPSE_TRANSPORT_SHM,
        .start = log->starts_fresh ? COPSE_START_FRESH : COPSE_RESUME,
        .events = COPSE_SUBSCRIBE_ALL & ~(1 << COPSE_EVENT_CHECK),
        .check = answer,
        .check_context = self,
    };
    copse_world_info info = {.size = sizeof info};
    copse_status status;
    PERSIST(self, status, copse_attach(client, &def, &self->world));
    if (!status)
        PERSIST(
            self, status,
            copse_attach(client, &(copse_world_def){sizeof def, .name = "arena", .role = COPSE_WRITER}, &self->writer));
    status = status ? status : copse_get_world_info(self->world, &info);
    if (status)
        return status;
    log->opened_tick = self->tick = (uint32_t)info.tick;
    log->starts_fresh = false;
    if (self->tick < log->safe_tick)
        snprintf(log->fault, sizeof log->fault, "the world opened at tick %u, and not at %u or later", self->tick,
                 log->safe_tick);
    read_events(self);
    return COPSE_OK;
}

game_ending game_play(const char *endpoint, game_log *log)
{
    static game self;
    self = (game){.log = log};
    copse_client *client;
    copse_status status = copse_connect(
        &(copse_client_def){.size = sizeof(copse_client_def), .endpoint = endpoint, .timeout_ms = 60000}, &client);
    status = status && !awaits_daemon(&self, status) ? status : attach(&self, client);
    while (!status && !*log->fault && self.tick < GAME_TICKS)
        status = play_tick(&self);
    if (status && status != COPSE_ERR_NO_DAEMON)
        snprintf(log->fault, sizeof log->fault, "%s: %s", copse_status_name(status), copse_error_text(client));
    copse_disconnect(client);
    return *log->fault ? GAME_FAULT : status ? GAME_LOST_DAEMON : GAME_COMPLETE;
}
