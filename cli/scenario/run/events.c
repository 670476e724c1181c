#include "cli/scenario/run/events.h"

#include "cli/scenario/run/agent.h"
#include "cli/scenario/run/trace.h"

#include <inttypes.h>

uint32_t events_wanted(const struct runner *runner)
{
    const struct scenario *scenario = runner->scenario;
    const uint32_t of_tasks = 1U << EVENT_START | 1U << EVENT_ABORT | 1U << EVENT_FINISH;
    const uint32_t traceable = (1U << EVENT_PATH) - 1, with_ai_form = traceable & ~((1U << EVENT_CHECK) - 1);
    uint32_t wanted = (traceable & ~scenario->ignored.forms[0]) | (with_ai_form & ~scenario->ignored.forms[1]);
    ARRAY_EACH (rule, scenario->reactions)
        wanted |= rule->event.forms[0] | rule->event.forms[1];
    if (wanted & of_tasks)
        wanted |= COPSE_SUBSCRIBE_BUILT_IN_TASKS;
    if (scenario->nav)
        wanted |= 1U << EVENT_PATH;
    /* Only scenarios with a mesh or restarts need to hear of runs that the daemon ended. */
    if (scenario->nav || runner->def.restarts)
        wanted |= 1U << EVENT_FINISH;
    return wanted | 1U << EVENT_START | 1U << EVENT_ABORT;
}

static void print_lines(const struct runner *runner, int side, buffer *out)
{
    ARRAY_EACH (line, runner->lines[side]) {
        const char *detail = line->kind == EVENT_CHECK ? (line->result == RESULT_SUCCESS ? "true" : "false")
                             : line->result            ? result_names[line->result]
                                                       : "";
        buffer_printf(out, "%" PRId64 " %s %s%s %s%s%s\n", runner->tick,
                      runner->scenario->agents.items[line->agent].name, event_kind_names[line->kind],
                      line->ai ? "_ai" : "", line->name, *detail ? " " : "", detail);
    }
}

static bool copies_agree(const struct runner *runner)
{
    if (runner->lines[0].count != runner->lines[1].count)
        return false;
    for (uint32_t i = 0; i < runner->lines[0].count; i++) {
        const trace_line *a = &runner->lines[0].items[i], *b = &runner->lines[1].items[i];
        if (a->agent != b->agent || a->kind != b->kind || a->result != b->result || a->ai != b->ai ||
            (a->name != b->name && strcmp(a->name, b->name) != 0))
            return false;
    }
    return true;
}

static void fail_for_copy(struct runner *runner, uint32_t copy)
{
    buffer first = {0}, other = {0}, diff = {0};
    print_lines(runner, 0, &first);
    print_lines(runner, 1, &other);
    trace_diff(buffer_span(&first), buffer_span(&other), &diff);
    const char *hint = runner->scenario->nav ? "; with many copies, paths may come later for some (B65)" : "";
    RUNNER_FAIL(runner, ERROR_CONFLICT, "copy %u (+) differs from the first (-)%s:\n%s", copy, hint,
                buffer_text(&diff));
    buffer_free(&first);
    buffer_free(&other);
    buffer_free(&diff);
}

/* Reads the events of one copy from `*next` on. */
static void read_copy(struct runner *runner, uint32_t copy, copse_event_list events, size_t *next)
{
    uint32_t agents = runner->scenario->agents.count, first = copy * agents;
    int side = copy > 0;
    runner->lines[side].count = 0;
    for (; *next < events.count && events.items[*next].user - first < agents; ++*next) {
        const copse_event *event = &events.items[*next];
        cached_node node = runner_node(runner, event->node, event->name);
        game_agent_handle_event(runner, &runner->agents.items[event->user], event, &node);
        trace_line line = {(uint32_t)event->user - first, event->kind, event->result, event->flags & COPSE_FLAG_AI,
                           node.name};
        bool shown = event->kind < EVENT_PATH && !(runner->scenario->ignored.forms[line.ai] >> event->kind & 1);
        if (shown && !ARRAY_PUSH(runner->lines[side], line))
            RUNNER_FAIL_MEMORY(runner);
    }
}

void events_read(struct runner *runner, buffer *trace)
{
    copse_event_list events = copse_events(runner->world);
    size_t next = 0;
    read_copy(runner, 0, events, &next);
    print_lines(runner, 0, trace);
    for (uint32_t copy = 1; copy < runner->def.copies && !runner->failure.code; copy++) {
        read_copy(runner, copy, events, &next);
        if (!copies_agree(runner))
            fail_for_copy(runner, copy);
    }
    if (next < events.count)
        RUNNER_FAIL(runner, ERROR_PROTOCOL, "events did not come in the order in which the agents were added");
    if (trace->failed)
        RUNNER_FAIL_MEMORY(runner);
}

static void mark_resumed(struct runner *runner, const copse_event *event)
{
    cached_node node = runner_node(runner, event->node, event->name);
    if (event->user >= runner->agents.count || !(event->flags & COPSE_FLAG_RESUMED)) {
        RUNNER_FAIL(runner, ERROR_PROTOCOL, "the restart gave a stray event of %s", node.name);
        return;
    }
    if ((!node.is_action && !node.is_move) || (event->kind != COPSE_EVENT_START && event->kind != COPSE_EVENT_ABORT))
        return;
    const game_agent *agent = &runner->agents.items[event->user];
    task_run *found = game_agent_find_run(agent, event->run);
    if (!found) {
        RUNNER_FAIL(runner, ERROR_CONFLICT, "the restart resumed %s of %s, which was not under way", node.name,
                    agent->def->name);
        return;
    }
    found->resumed = true;
    found->resumed_abort |= event->kind == COPSE_EVENT_ABORT;
}

void events_check_resumed(struct runner *runner)
{
    copse_event_list events = copse_events(runner->world);
    for (size_t i = 0; i < events.count; i++)
        mark_resumed(runner, &events.items[i]);
    ARRAY_EACH (agent, runner->agents)
        ARRAY_EACH (each, agent->runs) {
            if (!each->resumed || each->resumed_abort != each->aborted)
                RUNNER_FAIL(runner, ERROR_CONFLICT, "the restart did not resume %s of %s as it was",
                            each->aborted ? "a latent abort" : "a run", agent->def->name);
            each->resumed = each->resumed_abort = false;
        }
}
