/* The task `run_query` (B98) runs until the queue of budgeted work has served its query, and ends with that. */
#include "core/run/nodes/node.h"
#include "core/run/places/query_queue.h"
#include "core/run/places/solve.h"

static result start(agent_context *agent, const program_node *task, lane *running)
{
    running->value = (int64_t)agent->world->tick;
    if (!query_runs_at_once(agent, task->params))
        return RESULT_NONE;
    query_result found = query_solve(agent, task->params);
    return query_write(agent, task->params, &found);
}

/* It is the queue that ends it. */
static result progress(agent_context *agent, const program_node *task, lane *running)
{
    (void)agent;
    (void)task;
    (void)running;
    return RESULT_NONE;
}

static void schedule(agent_context *agent, const program_node *task, const lane *running)
{
    (void)running;
    query_schedule(agent, task->params);
}

static void describe(const agent_context *agent, const program_node *task, buffer *out)
{
    (void)agent;
    (void)task;
    buffer_printf(out, "waits for its turn in the budget");
}

static void describe_obstacle(const agent_context *agent, const program_node *task, buffer *out)
{
    query_describe_obstacle(agent, task->params, out);
}

static void prepare(node_setup *setup)
{
    setup->node->params = place_query_prepare(setup);
}

const task_behaviour run_query_task = {.prepare = prepare,
                                       .start = start,
                                       .progress = progress,
                                       .schedule = schedule,
                                       .describe = describe,
                                       .describe_obstacle = describe_obstacle};
