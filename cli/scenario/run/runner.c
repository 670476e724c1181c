/* The stand-in's session and its ticks. */
#include "cli/scenario/run/runner.h"

#include "cli/scenario/run/actors.h"
#include "cli/scenario/run/agent.h"
#include "cli/scenario/run/events.h"
#include "cli/scenario/run/internal.h"
#include "cli/scenario/run/ownership.h"
#include "cli/scenario/run/poses.h"
#include "cli/scenario/run/push.h"

#include <inttypes.h>

static bool crashes_in_this_tick(const struct runner *runner)
{
    return runner->def.crash_every && runner->tick % runner->def.crash_every == 0;
}

static void crash_daemon(struct runner *runner)
{
    runner_must(runner, copse_restart_daemon(runner->def.client, true));
}

/* The library remembers answers, but calls an immediate service again. So a tick would never end if every round that
 * has nothing else were cut short. */
static bool crashes_in_this_round(struct runner *runner, const copse_question *questions, size_t count)
{
    if (!crashes_in_this_tick(runner))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!(questions[i].flags & COPSE_FLAG_IMMEDIATE))
            return true;
    bool is_first = runner->service_crash_tick != runner->tick;
    runner->service_crash_tick = runner->tick;
    return is_first;
}

static void answer_checks(void *context, copse_world *world, const copse_question *questions, size_t count,
                          bool *answers)
{
    (void)world;
    struct runner *runner = context;
    if (crashes_in_this_round(runner, questions, count))
        crash_daemon(runner);
    for (size_t i = 0; i < count; i++) {
        const copse_question *asked = &questions[i];
        cached_node node = runner_node(runner, asked->node, asked->condition);
        name_id condition = node.condition;
        if (asked->flags & COPSE_FLAG_IMMEDIATE && asked->user < runner->agents.count)
            game_agent_run_service(runner, &runner->agents.items[asked->user], asked, node.name);
        answers[i] = asked->user < runner->agents.count &&
                     game_agent_answer(runner, &runner->agents.items[asked->user], condition);
    }
}

static bool attach(struct runner *runner, copse_start start, bool with_mesh)
{
    const struct scenario *scenario = runner->scenario;
    copse_world_def def = {.size = sizeof def,
                           .name = runner->def.world,
                           .transport = runner->def.transport,
                           .start = start,
                           .up = scenario->up == UP_Y ? COPSE_UP_Y : COPSE_UP_Z,
                           .unit = scenario->unit == UNIT_M ? COPSE_UNIT_M : COPSE_UNIT_CM,
                           .persist = runner->def.persist,
                           .offline = COPSE_OFFLINE_FREEZE,
                           .navs = {&runner->def.world, with_mesh},
                           .events = events_wanted(runner),
                           .check = answer_checks,
                           .check_context = runner};
    runner->nodes.count = 0;
    return runner_must(runner, copse_attach(runner->def.client, &def, &runner->world));
}

/* Leaves the world empty, and pinned to a revision of the scenario's own. Only a world that exists can be pinned, and
 * its mesh can be chosen only after that. */
static bool pin_shared_world(struct runner *runner)
{
    bool exists;
    json_int_t revision = runner_check_ownership(runner, &exists) ? runner_push(runner) : 0;
    /* A fresh start would empty a world that someone has made since the check. */
    copse_world_info info = {.size = sizeof info};
    if (!revision || !attach(runner, exists ? COPSE_START_FRESH : COPSE_RESUME, false) ||
        !runner_must(runner, copse_get_world_info(runner->world, &info)) ||
        (!info.created && !runner_refuse_world(runner)))
        return false;
    json_decref(runner_must_request(runner, "world.pin",
                                    json_pack("{ss sI}", "world", runner->def.world, "revision", revision), (span){0}));
    if (runner->failure.code || !runner->scenario->nav)
        return !runner->failure.code;
    copse_status left = copse_detach(runner->world);
    runner->world = NULL;
    return runner_must(runner, left) && attach(runner, COPSE_START_FRESH, true);
}

static bool prepare_world(struct runner *runner)
{
    if (runner->def.shares_daemon ? !pin_shared_world(runner)
                                  : !runner_push(runner) || !attach(runner, COPSE_START_FRESH, runner->scenario->nav))
        return false;
    runner->serial_key = runner_name(runner, runner->has_serial_key ? SERIAL_KEY : NULL);
    return !runner->failure.code;
}

static bool outcome(const struct runner *runner, error *err)
{
    const error *failure = &runner->failure;
    if (!failure->code)
        return true;
    if (!runner->tick || failure->code == ERROR_DOCUMENT)
        return FAIL(err, failure->code, "%s", failure->text);
    return FAIL(err, failure->code, "tick %" PRId64 ": %s", runner->tick, failure->text);
}

struct runner *runner_open(const struct scenario *scenario, const runner_def *def, error *err)
{
    struct runner *runner = calloc(1, sizeof *runner);
    if (!runner) {
        FAIL_MEMORY(err);
        return NULL;
    }
    runner->scenario = scenario;
    runner->def = *def;
    if (prepare_world(runner))
        game_actors_create(runner);
    if (outcome(runner, err))
        return runner;
    runner_close(runner, NULL);
    return NULL;
}

static void send_inputs(struct runner *runner)
{
    const struct scenario *scenario = runner->scenario;
    const script_entry *first = scenario->script.items + runner->next_entry, *end = first;
    for (; runner->next_entry < scenario->script.count && end->tick == runner->tick; runner->next_entry++)
        end++;
    poses_obey(runner);
    if (scenario->nav)
        game_actors_walk(runner);
    for (const script_entry *entry = first; entry < end; entry++)
        game_actors_change(runner, entry->changes);
    ARRAY_EACH (agent, runner->agents) {
        game_agent_commit_conditions(agent);
        for (const script_entry *entry = first; entry < end; entry++)
            if (entry->agent == EVERY_AGENT || &scenario->agents.items[entry->agent] == agent->def)
                game_agent_send(runner, agent, &entry->inputs);
        for (const script_entry *entry = first; entry < end && agent->def == scenario->agents.items; entry++)
            game_agent_make_noise(runner, agent, &entry->inputs.noise);
        game_agent_send_due(runner, agent);
    }
}

/* The first kill falls before, in or after the daemon's work, as it happens. Each round of checks adds another. */
static copse_status tick_through_crashes(struct runner *runner, double dt)
{
    copse_status status = copse_tick_begin(runner->world, dt);
    for (bool has_killed = false; !runner->failure.code; status = copse_tick_begin(runner->world, dt)) {
        if (status == COPSE_OK && !has_killed && crashes_in_this_tick(runner))
            crash_daemon(runner);
        has_killed |= status == COPSE_OK;
        status = status == COPSE_OK ? copse_tick_end(runner->world) : status;
        if (status != COPSE_ERR_NO_DAEMON || !runner->def.crash_every)
            break;
    }
    return status;
}

/* The next tick's inputs may need new names, so the session is resumed first. */
static void resume_session(struct runner *runner)
{
    copse_status status = COPSE_ERR_NO_DAEMON;
    while (status == COPSE_ERR_NO_DAEMON && !runner->failure.code)
        status = copse_refresh(runner->world);
    runner_must(runner, status);
}

bool runner_tick(struct runner *runner, buffer *trace, error *err)
{
    runner->tick++;
    send_inputs(runner);
    if (runner->failure.code ||
        !runner_must(runner, tick_through_crashes(runner, (double)runner->scenario->dt_micros / MICROS_PER_SECOND)))
        return outcome(runner, err);
    const char *cause;
    if (copse_refused_inputs(runner->world, &cause))
        RUNNER_FAIL(runner, ERROR_INVALID, "the daemon refused an input: %s", cause);
    if (crashes_in_this_tick(runner))
        resume_session(runner);
    poses_read(runner);
    events_read(runner, trace);
    if (crashes_in_this_tick(runner)) {
        crash_daemon(runner);
        resume_session(runner);
    }
    return outcome(runner, err);
}

/* As RFC 4180 has it. */
static void put_csv_text(buffer *out, const char *text)
{
    const char *quote = strpbrk(text, ",\"") ? "\"" : "";
    buffer_printf(out, "%s", quote);
    for (; *text; text++)
        buffer_printf(out, "%s%c", *text == '"' ? "\"" : "", *text);
    buffer_printf(out, "%s", quote);
}

void runner_put_positions(const struct runner *runner, buffer *out)
{
    for (uint32_t i = 0; i < runner->scenario->actors.texts.count; i++) {
        const game_actor *each = &runner->actors[i];
        if (!each->is_there)
            continue;
        buffer_printf(out, "%lld,", (long long)runner->tick);
        put_csv_text(out, runner->scenario->actors.texts.items[i]);
        buffer_printf(out, ",%.9g,%.9g,%.9g\n", (double)each->position.x, (double)each->position.y,
                      (double)each->position.z);
    }
}

bool runner_restart(struct runner *runner, error *err)
{
    if (!runner_must(runner, copse_sync(runner->world, true)) ||
        !runner_must(runner, copse_restart_daemon(runner->def.client, true)))
        return outcome(runner, err);
    copse_detach(runner->world); /* Its daemon is gone, so this only frees it. */
    runner->world = NULL;
    copse_world_info info = {.size = sizeof info};
    if (!attach(runner, COPSE_RESUME, runner->scenario->nav) ||
        !runner_must(runner, copse_get_world_info(runner->world, &info)))
        return outcome(runner, err);
    if (info.tick != (uint64_t)runner->tick)
        RUNNER_FAIL(runner, ERROR_CONFLICT, "the world came back at tick %" PRIu64, info.tick);
    events_check_resumed(runner);
    return outcome(runner, err);
}

bool runner_close(struct runner *runner, error *err)
{
    if (runner->world)
        runner_must(runner, copse_detach(runner->world));
    bool closed = outcome(runner, err);
    game_actors_free(runner);
    free(runner->nodes.items);
    buffer_free(&runner->lines[0]);
    buffer_free(&runner->lines[1]);
    buffer_free(&runner->values);
    arena_free(&runner->storage);
    free(runner);
    return closed;
}
