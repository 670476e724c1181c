#include "cli/scenario/run/events.h"

#include "cli/scenario/run/agent.h"
#include "cli/scenario/run/shown_keys.h"
#include "cli/scenario/run/trace.h"
#include "core/base/text.h"
#include "core/tree/node_params.h"

#include <inttypes.h>

uint32_t events_wanted(const struct runner *runner)
{
    const struct scenario *scenario = runner->scenario;
    const uint32_t of_tasks = 1U << EVENT_START | 1U << EVENT_ABORT | 1U << EVENT_FINISH;
    const uint32_t traceable = (1U << EVENT_PATH) - 1, with_ai_form = traceable & ~((1U << EVENT_CHECK) - 1);
    uint32_t wanted = (traceable & ~scenario->ignored.forms[0]) | (with_ai_form & ~scenario->ignored.forms[1]);
    ARRAY_EACH (rule, scenario->reactions)
        wanted |= rule->event.forms[0] | rule->event.forms[1];
    if (scenario->has_immediate_service) /* Its events come only with those of checks. */
        wanted |= 1U << EVENT_CHECK;
    if (wanted & of_tasks)
        wanted |= COPSE_SUBSCRIBE_BUILT_IN_TASKS;
    if (scenario->nav)
        wanted |= 1U << EVENT_PATH | 1U << EVENT_LINK_ENTERED | 1U << EVENT_LINK_LEFT;
    /* Only scenarios with a mesh or restarts need to hear of runs that the daemon ended. */
    if (scenario->nav || runner->def.restarts)
        wanted |= 1U << EVENT_FINISH;
    return wanted | 1U << EVENT_START | 1U << EVENT_ABORT;
}

static void put_word(buffer *out, const char *word)
{
    buffer_put_u8(out, ' ');
    buffer_put(out, word, strlen(word));
}

/* Without its tick, which would only slow the comparison of copies. */
static void put_event(const game_agent *agent, const copse_event *event, const char *name, buffer *out)
{
    put_word(out, agent->def->name);
    put_word(out, event_kind_names[event->kind]);
    if (event->flags & COPSE_FLAG_AI)
        buffer_put(out, "_ai", strlen("_ai"));
    put_word(out, name);
    if (event->kind == EVENT_CHECK)
        put_word(out, event->result == RESULT_SUCCESS ? "true" : "false");
    else if (event->result)
        put_word(out, result_names[event->result]);
    buffer_put_u8(out, '\n');
}

static void print_lines(const struct runner *runner, int side, buffer *out)
{
    for (span rest = buffer_span(&runner->lines[side]); rest.size;) {
        span line = text_take_until(&rest, '\n');
        buffer_printf(out, "%" PRId64 "%.*s\n", runner->tick, (int)line.size, line.bytes);
    }
}

static void note_world_scope(const node_def *node, const node_def *parent, void *found)
{
    (void)parent;
    *(bool *)found |= node_find_param(node, "scope") && node_chose(node, "scope", "world");
}

/* Why copies of this scenario may rightly differ, or "". */
static const char *hint_for_copies(const struct scenario *scenario)
{
    bool shares_world = false;
    scenario_each_node(scenario, note_world_scope, &shares_world);
    ARRAY_EACH (tree, scenario->trees)
        for (uint32_t i = 0; i < (*tree)->key_count; i++)
            shares_world |= (*tree)->keys[i].shared == SCOPE_WORLD;
    return shares_world    ? "; what the whole world shares, its copies share too"
           : scenario->nav ? "; with many copies, paths and queries may come later for some (B65)"
                           : "";
}

static void fail_for_copy(struct runner *runner, uint32_t copy)
{
    buffer first = {0}, other = {0}, diff = {0};
    print_lines(runner, 0, &first);
    print_lines(runner, 1, &other);
    trace_diff(buffer_span(&first), buffer_span(&other), &diff);
    RUNNER_FAIL(runner, ERROR_CONFLICT, "copy %u (+) differs from the first (-)%s:\n%s", copy,
                hint_for_copies(runner->scenario), buffer_text(&diff));
    buffer_free(&first);
    buffer_free(&other);
    buffer_free(&diff);
}

/* Reads the events of one agent from `*next` on. */
static void read_agent(struct runner *runner, uint32_t index, copse_event_list events, size_t *next, buffer *lines)
{
    game_agent *agent = &runner->agents.items[index];
    for (; *next < events.count && events.items[*next].user == index; ++*next) {
        const copse_event *event = &events.items[*next];
        cached_node node = runner_node(runner, event->node, event->name);
        game_agent_handle_event(runner, agent, event, &node);
        bool ai = event->flags & COPSE_FLAG_AI;
        if (event->kind < EVENT_PATH && !(runner->scenario->ignored.forms[ai] >> event->kind & 1))
            put_event(agent, event, node.name, lines);
        else if ((event->kind == EVENT_LINK_ENTERED || event->kind == EVENT_LINK_LEFT) &&
                 !(runner->scenario->ignored.forms[0] >> event->kind & 1))
            put_event(agent, event, copse_name_text(runner->world, event->name), lines);
    }
    if (runner->scenario->shown_keys.count)
        shown_keys_put_changes(runner, agent, lines);
}

static void read_copy(struct runner *runner, uint32_t copy, copse_event_list events, size_t *next)
{
    uint32_t agents = runner->scenario->agents.count;
    buffer *lines = &runner->lines[copy > 0];
    buffer_clear(lines);
    for (uint32_t i = 0; i < agents; i++)
        read_agent(runner, copy * agents + i, events, next, lines);
    if (lines->failed)
        RUNNER_FAIL_MEMORY(runner);
}

void events_read(struct runner *runner, buffer *trace)
{
    copse_event_list events = copse_events(runner->world);
    size_t next = 0;
    read_copy(runner, 0, events, &next);
    print_lines(runner, 0, trace);
    for (uint32_t copy = 1; copy < runner->def.copies && !runner->failure.code; copy++) {
        read_copy(runner, copy, events, &next);
        if (!text_equal(buffer_span(&runner->lines[0]), buffer_span(&runner->lines[1])))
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
