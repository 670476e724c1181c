/* What the stand-in makes of events: the trace, the comparison of copies, and the check after a restart. */
#include "cli/scenario/run/internal.h"

#include "cli/scenario/run/trace.h"

#include <inttypes.h>

uint32_t events_wanted(const stage *game)
{
    const scenario *play = game->play;
    const uint32_t of_tasks = 1U << EVENT_START | 1U << EVENT_ABORT | 1U << EVENT_FINISH;
    const uint32_t traceable = (1U << EVENT_PATH) - 1, with_ai_form = traceable & ~((1U << EVENT_CHECK) - 1);
    uint32_t wanted = (traceable & ~play->ignored.forms[0]) | (with_ai_form & ~play->ignored.forms[1]);
    ARRAY_EACH (rule, play->reactions)
        wanted |= rule->event.forms[0] | rule->event.forms[1];
    if (wanted & of_tasks)
        wanted |= COPSE_SUBSCRIBE_BUILT_IN_TASKS;
    if (play->nav)
        wanted |= 1U << EVENT_PATH;
    /* Only these need to know of a run that the stand-in did not end itself. */
    if (play->nav || game->def.restarts)
        wanted |= 1U << EVENT_FINISH;
    return wanted | 1U << EVENT_START | 1U << EVENT_ABORT;
}

static void print_lines(const stage *game, int side, buffer *out)
{
    ARRAY_EACH (line, game->lines[side]) {
        const char *detail = line->kind == EVENT_CHECK ? (line->result == RESULT_SUCCESS ? "true" : "false")
                             : line->result            ? result_names[line->result]
                                                       : "";
        buffer_printf(out, "%" PRId64 " %s %s%s %s%s%s\n", game->tick, game->play->agents.items[line->agent].name,
                      event_kind_names[line->kind], line->ai ? "_ai" : "", line->name, *detail ? " " : "", detail);
    }
}

static bool copies_agree(const stage *game)
{
    if (game->lines[0].count != game->lines[1].count)
        return false;
    for (uint32_t i = 0; i < game->lines[0].count; i++) {
        const trace_line *a = &game->lines[0].items[i], *b = &game->lines[1].items[i];
        if (a->agent != b->agent || a->kind != b->kind || a->result != b->result || a->ai != b->ai ||
            (a->name != b->name && strcmp(a->name, b->name) != 0))
            return false;
    }
    return true;
}

static void fail_for_copy(stage *game, uint32_t copy)
{
    buffer first = {0}, other = {0}, diff = {0};
    print_lines(game, 0, &first);
    print_lines(game, 1, &other);
    trace_diff(buffer_span(&first), buffer_span(&other), &diff);
    const char *hint = game->play->nav ? "; with many copies, paths may come later for some (B65)" : "";
    STAGE_FAIL(game, ERROR_CONFLICT, "copy %u (+) differs from the first (-)%s:\n%s", copy, hint, buffer_text(&diff));
    buffer_free(&first);
    buffer_free(&other);
    buffer_free(&diff);
}

/* Reads the events of one copy from `*next` on. */
static void read_copy(stage *game, uint32_t copy, copse_event_list events, size_t *next)
{
    uint32_t agents = game->play->agents.count, first = copy * agents;
    int side = copy > 0;
    game->lines[side].count = 0;
    for (; *next < events.count && events.items[*next].user - first < agents; ++*next) {
        const copse_event *event = &events.items[*next];
        node_facts node = stage_node(game, event->node, event->name);
        player_notice(game, &game->players.items[event->user], event, &node);
        trace_line line = {(uint32_t)event->user - first, event->kind, event->result, event->flags & COPSE_FLAG_AI,
                           node.name};
        bool shown = event->kind < EVENT_PATH && !(game->play->ignored.forms[line.ai] >> event->kind & 1);
        if (shown && !ARRAY_PUSH(game->lines[side], line))
            STAGE_FAIL_MEMORY(game);
    }
}

void events_read(stage *game, buffer *trace)
{
    copse_event_list events = copse_events(game->world);
    size_t next = 0;
    read_copy(game, 0, events, &next);
    print_lines(game, 0, trace);
    for (uint32_t copy = 1; copy < game->def.copies && !game->failure.code; copy++) {
        read_copy(game, copy, events, &next);
        if (!copies_agree(game))
            fail_for_copy(game, copy);
    }
    if (next < events.count)
        STAGE_FAIL(game, ERROR_PROTOCOL, "events did not come in the order in which the agents were added");
    if (trace->failed)
        STAGE_FAIL_MEMORY(game);
}

static void mark_resumed(stage *game, const copse_event *event)
{
    node_facts node = stage_node(game, event->node, event->name);
    if (event->user >= game->players.count || !(event->flags & COPSE_FLAG_RESUMED)) {
        STAGE_FAIL(game, ERROR_PROTOCOL, "the restart gave a stray event of %s", node.name);
        return;
    }
    if ((!node.is_action && !node.is_move) || (event->kind != COPSE_EVENT_START && event->kind != COPSE_EVENT_ABORT))
        return;
    const player *agent = &game->players.items[event->user];
    run *found = player_find_run(agent, event->run);
    if (!found) {
        STAGE_FAIL(game, ERROR_CONFLICT, "the restart resumed %s of %s, which was not under way", node.name,
                   agent->agent->name);
        return;
    }
    found->resumed = true;
    found->resumed_abort |= event->kind == COPSE_EVENT_ABORT;
}

void events_check_resumed(stage *game)
{
    copse_event_list events = copse_events(game->world);
    for (size_t i = 0; i < events.count; i++)
        mark_resumed(game, &events.items[i]);
    ARRAY_EACH (agent, game->players)
        ARRAY_EACH (each, agent->runs) {
            if (!each->resumed || each->resumed_abort != each->aborted)
                STAGE_FAIL(game, ERROR_CONFLICT, "the restart did not resume %s of %s as it was",
                           each->aborted ? "a latent abort" : "a run", agent->agent->name);
            each->resumed = each->resumed_abort = false;
        }
}
