/* The stand-in's session and its ticks. */
#include "cli/scenario/run/internal.h"

#include <inttypes.h>

bool stage_must(stage *game, copse_status status)
{
    return status == COPSE_OK || STAGE_FAIL(game, (error_code)status, "%s", copse_error_text(game->def.client));
}

copse_name stage_name(stage *game, const char *text)
{
    if (!text || game->failure.code)
        return 0;
    copse_name name = copse_name_of(game->world, text);
    if (!name)
        stage_must(game, copse_error_status(game->def.client));
    return name;
}

node_facts stage_node(stage *game, copse_node node, copse_name name)
{
    if (node < game->nodes.count && game->nodes.items[node].name)
        return game->nodes.items[node];
    const char *type = copse_node_type(game->world, node);
    span handler = span_of(copse_name_text(game->world, name));
    node_facts facts = {.name = copse_node_name(game->world, node),
                        .is_action = strcmp(type, "action") == 0,
                        .is_move = strcmp(type, "move_to") == 0,
                        .condition = names_find(&game->play->conditions, handler)};
    facts.action = facts.is_action ? names_find(&game->play->actions, handler) : 0;
    if (ARRAY_RESERVE(game->nodes, (size_t)node + 1)) {
        while (game->nodes.count <= node)
            game->nodes.items[game->nodes.count++] = (node_facts){0};
        game->nodes.items[node] = facts;
    }
    return facts;
}

static void answer_checks(void *context, copse_world *world, const copse_question *questions, size_t count,
                          bool *answers)
{
    (void)world;
    stage *game = context;
    for (size_t i = 0; i < count; i++) {
        const copse_question *asked = &questions[i];
        name_id condition = stage_node(game, asked->node, asked->condition).condition;
        answers[i] =
            asked->user < game->players.count && player_answer(game, &game->players.items[asked->user], condition);
    }
}

static bool attach(stage *game, copse_start start, bool with_mesh)
{
    const scenario *play = game->play;
    copse_world_def def = {.size = sizeof def,
                           .name = game->def.world,
                           .transport = game->def.transport,
                           .start = start,
                           .up = play->up == UP_Y ? COPSE_UP_Y : COPSE_UP_Z,
                           .unit = play->unit == UNIT_M ? COPSE_UNIT_M : COPSE_UNIT_CM,
                           .persist = game->def.persist,
                           .offline = COPSE_OFFLINE_FREEZE,
                           .navs = {&game->def.world, with_mesh},
                           .events = events_wanted(game),
                           .check = answer_checks,
                           .check_context = game};
    game->nodes.count = 0;
    return stage_must(game, copse_attach(game->def.client, &def, &game->world));
}

/* The world is emptied before the push, so that the agents of an earlier run have no say in it. A mesh can be chosen
 * only after it. */
static bool prepare_world(stage *game)
{
    if (!attach(game, COPSE_START_FRESH, false) || !stage_push(game))
        return false;
    if (game->play->nav) {
        copse_status left = copse_detach(game->world);
        game->world = NULL;
        if (!stage_must(game, left) || !attach(game, COPSE_START_FRESH, true))
            return false;
    }
    game->serial_key = stage_name(game, game->has_serial_key ? SERIAL_KEY : NULL);
    return !game->failure.code;
}

static bool outcome(const stage *game, error *err)
{
    const error *failure = &game->failure;
    if (!failure->code)
        return true;
    if (!game->tick || failure->code == ERROR_DOCUMENT)
        return FAIL(err, failure->code, "%s", failure->text);
    return FAIL(err, failure->code, "tick %" PRId64 ": %s", game->tick, failure->text);
}

stage *stage_open(const scenario *play, const stage_def *def, error *err)
{
    stage *game = calloc(1, sizeof *game);
    if (!game) {
        FAIL_MEMORY(err);
        return NULL;
    }
    game->play = play;
    game->def = *def;
    if (prepare_world(game))
        cast_create(game);
    if (outcome(game, err))
        return game;
    stage_close(game, NULL);
    return NULL;
}

static void send_inputs(stage *game)
{
    const scenario *play = game->play;
    const script_entry *first = play->script.items + game->next_entry, *end = first;
    for (; game->next_entry < play->script.count && end->tick == game->tick; game->next_entry++)
        end++;
    if (play->nav)
        cast_walk(game);
    for (const script_entry *entry = first; entry < end; entry++)
        cast_change(game, entry->changes);
    ARRAY_EACH (agent, game->players) {
        player_settle_conditions(agent);
        for (const script_entry *entry = first; entry < end; entry++)
            if (entry->agent == EVERY_AGENT || &play->agents.items[entry->agent] == agent->agent)
                player_send(game, agent, &entry->inputs);
        player_send_due(game, agent);
    }
}

bool stage_tick(stage *game, buffer *trace, error *err)
{
    game->tick++;
    send_inputs(game);
    if (game->failure.code ||
        !stage_must(game, copse_tick(game->world, (double)game->play->dt_micros / MICROS_PER_SECOND)))
        return outcome(game, err);
    const char *cause;
    if (copse_refused_inputs(game->world, &cause))
        STAGE_FAIL(game, ERROR_INVALID, "the daemon refused an input: %s", cause);
    events_read(game, trace);
    return outcome(game, err);
}

bool stage_restart(stage *game, error *err)
{
    if (!stage_must(game, copse_sync(game->world, true)) ||
        !stage_must(game, copse_restart_daemon(game->def.client, true)))
        return outcome(game, err);
    copse_detach(game->world); /* Its daemon is gone, so this only frees it. */
    game->world = NULL;
    copse_world_info info = {.size = sizeof info};
    if (!attach(game, COPSE_RESUME, game->play->nav) || !stage_must(game, copse_get_world_info(game->world, &info)))
        return outcome(game, err);
    if (info.tick != (uint64_t)game->tick)
        STAGE_FAIL(game, ERROR_CONFLICT, "the world came back at tick %" PRIu64, info.tick);
    events_check_resumed(game);
    return outcome(game, err);
}

bool stage_close(stage *game, error *err)
{
    if (game->world)
        stage_must(game, copse_detach(game->world));
    bool closed = outcome(game, err);
    cast_free(game);
    free(game->nodes.items);
    free(game->lines[0].items);
    free(game->lines[1].items);
    arena_free(&game->storage);
    free(game);
    return closed;
}
