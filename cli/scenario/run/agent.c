/* The game's side of one agent: what it sends, when, and how it answers checks. */
#include "cli/scenario/run/internal.h"

static copse_status write_value(stage *game, const player *agent, copse_name key, const typed_value *typed)
{
    copse_world *world = game->world;
    copse_actor self = agent->self->handle;
    const key_value *value = &typed->value;
    /* An actor that does not exist yet clears the key. */
    if (value->cleared || (value->type == KEY_ACTOR && !agent->cast[typed->actor].handle.generation))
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
        return copse_set_actor(world, self, key, agent->cast[typed->actor].handle);
    default: /* A document's texts end with NUL. */
        return copse_set_text(world, self, key, value->text.size ? value->text.bytes : "");
    }
}

void player_write(stage *game, const player *agent, write_list writes)
{
    ARRAY_EACH (write, writes) {
        const typed_value *typed = &write->by_tree[agent->agent->tree];
        if (typed->declared)
            stage_must(game, write_value(game, agent, stage_name(game, write->key), typed));
        else
            STAGE_FAIL(game, ERROR_DOCUMENT, "%s:%u:%u: this reaches agent '%s', whose tree has no key '%s'",
                       write->place.file, write->place.line, write->place.column, agent->agent->name, write->key);
    }
}

static void change_conditions(stage *game, player *agent, const condition_list *answers)
{
    if (!ARRAY_PUSH(agent->new_conditions, answers))
        STAGE_FAIL_MEMORY(game);
    int32_t serial = agent->first_serial + (int32_t)agent->new_conditions.count;
    if (game->has_serial_key)
        stage_must(game, copse_set_int(game->world, agent->self->handle, game->serial_key, serial));
}

bool player_answer(stage *game, const player *agent, name_id condition)
{
    if (!condition)
        return true;
    int64_t reached = agent->new_conditions.count;
    copse_value serial;
    if (reached && game->has_serial_key &&
        stage_must(game, copse_get_key(game->world, agent->self->handle, game->serial_key, &serial)))
        reached = (int64_t)serial.integer - agent->first_serial;
    bool holds = agent->conditions[condition - 1];
    for (uint32_t i = 0; i < reached && i < agent->new_conditions.count; i++)
        ARRAY_EACH (each, *agent->new_conditions.items[i])
            if (each->condition == condition)
                holds = each->holds;
    return holds;
}

void player_settle_conditions(player *agent)
{
    ARRAY_EACH (answers, agent->new_conditions)
        ARRAY_EACH (each, **answers)
            agent->conditions[each->condition - 1] = each->holds;
    agent->first_serial += (int32_t)agent->new_conditions.count;
    agent->new_conditions.count = 0;
}

void player_send(stage *game, player *agent, const agent_inputs *inputs)
{
    copse_world *world = game->world;
    copse_actor self = agent->self->handle;
    if (inputs->conditions.count)
        change_conditions(game, agent, &inputs->conditions);
    player_write(game, agent, inputs->writes);
    if (inputs->cooldown_tag)
        stage_must(game,
                   copse_set_cooldown(world, self, stage_name(game, inputs->cooldown_tag),
                                      (double)inputs->cooldown_micros / MICROS_PER_SECOND, inputs->cooldown_adds));
    ARRAY_EACH (each, inputs->subtrees)
        stage_must(game, copse_set_subtree(world, self, stage_name(game, each->name), stage_name(game, each->value)));
    if (inputs->stop)
        stage_must(game, copse_stop_agent(world, self));
}

static void end_run(stage *game, const player *agent, const run *ended)
{
    if (!ended->aborted)
        player_write(game, agent, ended->answer->writes);
    copse_result outcome = ended->aborted ? COPSE_ABORTED : (copse_result)ended->answer->outcome;
    stage_must(game, copse_finish(game->world, agent->self->handle, ended->token, outcome));
}

void player_send_due(stage *game, player *agent)
{
    uint32_t kept = 0;
    ARRAY_EACH (each, agent->reactions)
        if (each->due == game->tick)
            player_send(game, agent, each->inputs);
        else
            agent->reactions.items[kept++] = *each;
    agent->reactions.count = kept;
    kept = 0;
    ARRAY_EACH (each, agent->runs)
        if (each->due == game->tick)
            end_run(game, agent, each);
        else
            agent->runs.items[kept++] = *each;
    agent->runs.count = kept;
}

run *player_find_run(const player *agent, uint64_t token)
{
    ARRAY_EACH (each, agent->runs)
        if (each->token == token)
            return each;
    return NULL;
}

static void start_run(stage *game, player *agent, uint64_t token, const node_facts *node)
{
    static const action_answer unlisted = {.ticks = 1, .abort_ticks = 1, .outcome = RESULT_SUCCESS};
    run started = {.token = token, .answer = node->is_action ? &unlisted : NULL};
    if (node->action) {
        answer_list answers = game->play->answers[node->action - 1];
        uint32_t *starts = &agent->starts[node->action - 1];
        started.answer = &answers.items[*starts];
        *starts += *starts + 1 < answers.count;
    }
    if (started.answer && started.answer->ticks)
        started.due = game->tick + started.answer->ticks;
    if (!ARRAY_PUSH(agent->runs, started))
        STAGE_FAIL_MEMORY(game);
}

/* A run whose abort is latent stays, as the last in order. */
static void drop_run(stage *game, player *agent, uint64_t token, bool latent)
{
    if (agent->path_run == token)
        agent->path.count = 0;
    run *found = player_find_run(agent, token);
    if (!found)
        return;
    run dropped = *found, *last = &agent->runs.items[agent->runs.count - 1];
    memmove(found, found + 1, (size_t)(last - found) * sizeof *found);
    if (latent && dropped.answer)
        *last = (run){token, dropped.answer, game->tick + dropped.answer->abort_ticks, .aborted = true};
    else
        agent->runs.count--;
}

static void take_path(stage *game, player *agent, const copse_event *event)
{
    copse_point_list points = copse_waypoints(game->world, event);
    if (!ARRAY_RESERVE(agent->path, points.count)) {
        STAGE_FAIL_MEMORY(game);
        return;
    }
    for (agent->path.count = 0; agent->path.count < points.count; agent->path.count++)
        agent->path.items[agent->path.count] = points.items[agent->path.count];
    agent->next_waypoint = 1; /* The first is where it stands. */
    agent->path_run = event->run;
}

void player_notice(stage *game, player *agent, const copse_event *event, const node_facts *node)
{
    bool ai = event->flags & COPSE_FLAG_AI;
    ARRAY_EACH (rule, game->play->reactions)
        if ((rule->event.forms[ai] >> event->kind & 1) && strcmp(rule->name, node->name) == 0 &&
            !ARRAY_PUSH(agent->reactions, (pending_reaction){game->tick + rule->after, &rule->inputs}))
            STAGE_FAIL_MEMORY(game);
    if (!node->is_action && !node->is_move)
        return;
    if (event->kind == COPSE_EVENT_START)
        start_run(game, agent, event->run, node);
    else if (event->kind == COPSE_EVENT_PATH)
        take_path(game, agent, event);
    else if (event->kind == COPSE_EVENT_ABORT || event->kind == COPSE_EVENT_FINISH)
        drop_run(game, agent, event->run, event->kind == COPSE_EVENT_ABORT && (event->flags & COPSE_FLAG_LATENT));
}
