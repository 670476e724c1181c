#include "cli/scenario/run/agent.h"

static copse_status write_value(struct runner *runner, const game_agent *agent, copse_name key,
                                const typed_value *typed)
{
    copse_world *world = runner->world;
    copse_actor self = agent->self->handle;
    const key_value *value = &typed->value;
    /* An actor that does not exist yet clears the key. */
    if (value->cleared || (value->type == KEY_ACTOR && !agent->actors[typed->actor].handle.generation))
        return copse_clear_key(world, self, key);
    switch (value->type) {
    case KEY_BOOL:
        return copse_set_bool(world, self, key, value->integer);
    case KEY_INT:
    case KEY_ENUM:
        return copse_set_int(world, self, key, value->integer);
    case KEY_FLOAT:
        return copse_set_float(world, self, key, value->real);
    case KEY_VECTOR:
    case KEY_ROTATOR:
        return copse_set_vector(world, self, key, (copse_vec3){value->vector.x, value->vector.y, value->vector.z});
    case KEY_ACTOR:
        return copse_set_actor(world, self, key, agent->actors[typed->actor].handle);
    default: /* A document's texts end with NUL. */
        return copse_set_text(world, self, key, value->text.size ? value->text.bytes : "");
    }
}

void game_agent_write(struct runner *runner, const game_agent *agent, write_list writes)
{
    ARRAY_EACH (write, writes) {
        const typed_value *typed = &write->by_tree[agent->def->tree];
        if (typed->declared)
            runner_must(runner, write_value(runner, agent, runner_name(runner, write->key), typed));
        else
            RUNNER_FAIL(runner, ERROR_DOCUMENT, "%s:%u:%u: this reaches agent '%s', whose tree has no key '%s'",
                        write->place.file, write->place.line, write->place.column, agent->def->name, write->key);
    }
}

static void change_conditions(struct runner *runner, game_agent *agent, const condition_list *answers)
{
    if (!ARRAY_PUSH(agent->new_conditions, answers))
        RUNNER_FAIL_MEMORY(runner);
    int32_t serial = agent->first_serial + (int32_t)agent->new_conditions.count;
    if (runner->has_serial_key)
        runner_must(runner, copse_set_int(runner->world, agent->self->handle, runner->serial_key, serial));
}

bool game_agent_answer(struct runner *runner, const game_agent *agent, name_id condition)
{
    if (!condition)
        return true;
    int64_t reached = agent->new_conditions.count;
    copse_value serial;
    if (reached && runner->has_serial_key &&
        runner_must(runner, copse_get_key(runner->world, agent->self->handle, runner->serial_key, &serial)))
        reached = (int64_t)serial.integer - agent->first_serial;
    bool holds = agent->conditions[condition - 1];
    for (uint32_t i = 0; i < reached && i < agent->new_conditions.count; i++)
        ARRAY_EACH (each, *agent->new_conditions.items[i])
            if (each->condition == condition)
                holds = each->holds;
    return holds;
}

void game_agent_commit_conditions(game_agent *agent)
{
    ARRAY_EACH (answers, agent->new_conditions)
        ARRAY_EACH (each, **answers)
            agent->conditions[each->condition - 1] = each->holds;
    agent->first_serial += (int32_t)agent->new_conditions.count;
    agent->new_conditions.count = 0;
}

void game_agent_send(struct runner *runner, game_agent *agent, const agent_inputs *inputs)
{
    copse_world *world = runner->world;
    copse_actor self = agent->self->handle;
    if (inputs->conditions.count)
        change_conditions(runner, agent, &inputs->conditions);
    game_agent_write(runner, agent, inputs->writes);
    if (inputs->cooldown_tag)
        runner_must(runner,
                    copse_set_cooldown(world, self, runner_name(runner, inputs->cooldown_tag),
                                       (double)inputs->cooldown_micros / MICROS_PER_SECOND, inputs->cooldown_adds));
    ARRAY_EACH (each, inputs->subtrees)
        runner_must(runner,
                    copse_set_subtree(world, self, runner_name(runner, each->name), runner_name(runner, each->value)));
    if (inputs->damage.given)
        runner_must(runner, copse_report_damage(world, self, agent->actors[inputs->damage.source].handle,
                                                inputs->damage.amount));
    if (inputs->forgets)
        runner_must(runner, copse_forget(world, self, (copse_actor){0}));
    if (inputs->stop)
        runner_must(runner, copse_stop_agent(world, self));
}

/* The agent keeps a pointer to the conditions, so those are not sent from the copy. */
static void send_reaction(struct runner *runner, game_agent *agent, const pending_reaction *due)
{
    if (due->inputs->conditions.count)
        change_conditions(runner, agent, &due->inputs->conditions);
    agent_inputs rest = *due->inputs;
    rest.conditions.count = 0;
    rest.writes.count = due->has_written ? 0 : rest.writes.count;
    game_agent_send(runner, agent, &rest);
}

void game_agent_run_service(struct runner *runner, const game_agent *agent, const copse_question *call,
                            const char *name)
{
    for (int step = 0; step < 2; step++) {
        event_kind kind = step ? EVENT_TICK : EVENT_SEARCH_START;
        if (!(call->flags & (step ? COPSE_FLAG_TICK : COPSE_FLAG_SEARCH_START)))
            continue;
        ARRAY_EACH (rule, runner->scenario->reactions)
            if (rule->at_once && rule->event.forms[call->flags & COPSE_FLAG_AI] >> kind & 1 &&
                strcmp(rule->name, name) == 0)
                game_agent_write(runner, agent, rule->inputs.writes);
    }
}

static void end_run(struct runner *runner, const game_agent *agent, const task_run *ended)
{
    if (!ended->aborted)
        game_agent_write(runner, agent, ended->answer->writes);
    copse_result outcome = ended->aborted ? COPSE_ABORTED : (copse_result)ended->answer->outcome;
    runner_must(runner, copse_finish(runner->world, agent->self->handle, ended->token, outcome));
}

void game_agent_make_noise(struct runner *runner, const game_agent *agent, const scenario_noise *noise)
{
    copse_vec3 place = {noise->place.x, noise->place.y, noise->place.z};
    if (noise->given)
        runner_must(runner, copse_make_noise(runner->world, agent->actors[noise->source].handle,
                                             noise->has_place ? &place : NULL, noise->loudness));
}

void game_agent_send_due(struct runner *runner, game_agent *agent)
{
    uint32_t kept = 0;
    ARRAY_EACH (each, agent->reactions)
        if (each->due == runner->tick) {
            send_reaction(runner, agent, each);
            game_agent_make_noise(runner, agent, &each->inputs->noise);
        } else {
            agent->reactions.items[kept++] = *each;
        }
    agent->reactions.count = kept;
    kept = 0;
    ARRAY_EACH (each, agent->runs)
        if (each->due == runner->tick)
            end_run(runner, agent, each);
        else
            agent->runs.items[kept++] = *each;
    agent->runs.count = kept;
}

task_run *game_agent_find_run(const game_agent *agent, uint64_t token)
{
    ARRAY_EACH (each, agent->runs)
        if (each->token == token)
            return each;
    return NULL;
}

static void start_run(struct runner *runner, game_agent *agent, uint64_t token, const cached_node *node)
{
    static const action_answer unlisted = {.ticks = 1, .abort_ticks = 1, .outcome = RESULT_SUCCESS};
    task_run started = {.token = token, .answer = node->is_action ? &unlisted : NULL};
    if (node->action) {
        answer_list answers = runner->scenario->answers[node->action - 1];
        uint32_t *starts = &agent->starts[node->action - 1];
        started.answer = &answers.items[*starts];
        *starts += *starts + 1 < answers.count;
    }
    if (started.answer && started.answer->ticks)
        started.due = runner->tick + started.answer->ticks;
    if (!ARRAY_PUSH(agent->runs, started))
        RUNNER_FAIL_MEMORY(runner);
}

/* A run whose abort is latent is not removed, but moved to the end of the list. */
static void drop_run(struct runner *runner, game_agent *agent, uint64_t token, bool latent)
{
    if (agent->path_run == token)
        agent->path.count = 0;
    task_run *found = game_agent_find_run(agent, token);
    if (!found)
        return;
    task_run dropped = *found, *last = &agent->runs.items[agent->runs.count - 1];
    memmove(found, found + 1, (size_t)(last - found) * sizeof *found);
    if (latent && dropped.answer)
        *last = (task_run){token, dropped.answer, runner->tick + dropped.answer->abort_ticks, .aborted = true};
    else
        agent->runs.count--;
}

static void take_path(struct runner *runner, game_agent *agent, const copse_event *event)
{
    copse_point_list points = copse_waypoints(runner->world, event);
    if (!ARRAY_RESERVE(agent->path, points.count)) {
        RUNNER_FAIL_MEMORY(runner);
        return;
    }
    for (agent->path.count = 0; agent->path.count < points.count; agent->path.count++)
        agent->path.items[agent->path.count] = points.items[agent->path.count];
    agent->next_waypoint = 1; /* The first waypoint is where the agent already stands. */
    agent->path_run = event->run;
}

void game_agent_handle_event(struct runner *runner, game_agent *agent, const copse_event *event,
                             const cached_node *node)
{
    bool ai = event->flags & COPSE_FLAG_AI;
    ARRAY_EACH (rule, runner->scenario->reactions)
        if ((rule->event.forms[ai] >> event->kind & 1) && strcmp(rule->name, node->name) == 0 &&
            !ARRAY_PUSH(agent->reactions, (pending_reaction){runner->tick + rule->after, &rule->inputs,
                                                             rule->at_once && event->flags & COPSE_FLAG_IMMEDIATE}))
            RUNNER_FAIL_MEMORY(runner);
    if (!node->is_action && !node->is_move)
        return;
    if (event->kind == COPSE_EVENT_START)
        start_run(runner, agent, event->run, node);
    else if (event->kind == COPSE_EVENT_PATH)
        take_path(runner, agent, event);
    else if (event->kind == COPSE_EVENT_ABORT || event->kind == COPSE_EVENT_FINISH)
        drop_run(runner, agent, event->run, event->kind == COPSE_EVENT_ABORT && (event->flags & COPSE_FLAG_LATENT));
}
