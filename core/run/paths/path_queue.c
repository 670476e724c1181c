#include "core/run/paths/path_queue.h"

#include "core/run/nodes/tasks/move_to.h"
#include "core/run/paths/walker_orders.h"

enum {
    MOST_NEAR_WORK = 256,
    REPORT_BUDGET = 2000000, /* A driver that attaches waits for this: about a fifth of a second of one core. */
};

static bool waits_in_a_line(const move_state *move)
{
    return move && move->flags & (MOVE_WAITING | MOVE_UNREPORTED);
}

void paths_enqueue(sim *world, struct chunk *chunk, uint32_t row)
{
    agent_address at = {chunk, row};
    const struct program *program = program_at(world, at);
    for (uint32_t i = 0; i < program->lane_count; i++) {
        const move_state *move = state_guided_move(state_of(at), program, i);
        if (waits_in_a_line(move))
            work_enqueue(world, move_ticket(at, move, i));
    }
}

/* ---- Before a search, and the search ---- */

static bool prepare(sim *world, work_job *job)
{
    agent_address at;
    if (!sim_find_address(world, job->ticket.actor, &at, NULL))
        return false;
    const struct program *program = program_at(world, at);
    move_state *move = state_guided_move(state_of(at), program, job->ticket.lane);
    if (!waits_in_a_line(move))
        return false;
    work_ticket due = move_ticket(at, move, job->ticket.lane);
    if (due.line != job->ticket.line || due.tick != job->ticket.tick)
        return false;
    if (job->index == world->paths->jobs.count && !ARRAY_PUSH(world->paths->jobs, (path_job){0})) {
        world->broken = true;
        return false;
    }
    path_job *own = &world->paths->jobs.items[job->index];
    own->at = at;
    own->move = move;
    own->request = move_request(world, at, job->ticket.lane);
    if (move->flags & MOVE_SPLIT) {
        own->request.from = move->search_start;
        job->paid = move->paid_work;
    }
    return true;
}

static bool is_direct(const sim *world, const work_job *job)
{
    agent_address at = world->paths->jobs.items[job->index].at;
    const struct program *program = program_at(world, at);
    const move_to_params *params = program->nodes[state_lanes(state_of(at), program)[job->ticket.lane].task].params;
    return params->direct;
}

static path_outcome draw_straight_line(const path_request *request, found_path *path)
{
    path->areas = 0;
    path->detour = 0;
    path->work = 1;
    return ARRAY_PUSH(path->points, request->from) && ARRAY_PUSH(path->points, request->to) ? PATH_COMPLETE
                                                                                            : PATH_NO_MEMORY;
}

static void search(const sim *world, work_job *job, uint32_t worker, uint64_t avoided_areas)
{
    path_job *own = &world->paths->jobs.items[job->index];
    path_limits limits = {job->most_work, job->resumable, avoided_areas};
    own->path.points.count = own->path.links.count = own->path.work = 0;
    own->outcome = is_direct(world, job) ? draw_straight_line(&own->request, &own->path)
                   : world->has_navigation
                       ? world->navigation.find(world->navigation.context, worker, &own->request, limits, &own->path)
                       : PATH_NONE;
    job->work += own->path.work;
    job->finished = own->outcome != PATH_UNFINISHED;
}

static void search_new_path(const sim *world, work_job *job, uint32_t worker)
{
    search(world, job, worker, 0);
}

/* The path keeps to the areas of the one that it stands for, so the same doors concern the agent as before, and what
 * follows does not depend on whether a driver came. Only an agent that has strayed from its path may need others. */
static void search_resumed_path(const sim *world, work_job *job, uint32_t worker)
{
    const path_job *own = &world->paths->jobs.items[job->index];
    uint64_t avoided = own->move->flags & MOVE_KNOWS_AREAS ? ~own->move->areas : 0;
    search(world, job, worker, avoided);
    if (own->outcome == PATH_NONE && avoided)
        search(world, job, worker, 0);
    else if (avoided)
        world->paths->jobs.items[job->index].path.areas &= ~avoided;
}

/* ---- After it ---- */

static void open_agent(sim *world, const work_job *job, agent_context *agent)
{
    agent_address at = world->paths->jobs.items[job->index].at;
    agent_open(agent, world, at, 0);
    at.chunk->changed = true;
}

/* Makes the job's path one of this tick's, and sends its event if the task takes it. Returns it if so. */
static const found_path *publish(agent_context *agent, sim *world, const work_job *job, uint16_t flags)
{
    path_queue *queue = world->paths;
    path_job *own = &queue->jobs.items[job->index];
    world->broken |= own->outcome == PATH_NO_MEMORY ||
                     (queue->found == queue->paths.count && !ARRAY_PUSH(queue->paths, (found_path){0}));
    if (world->broken)
        return NULL;
    found_path *path = &queue->paths.items[queue->found++], spare = *path;
    *path = own->path;
    own->path = spare;
    output_mark_busy(world, agent->chunk);
    node_index task = agent->lanes[job->ticket.lane].task;
    if (!path_will_do(own->outcome, agent->nodes[task].params))
        return NULL;
    output_adopt_events(world, agent->chunk);
    uint32_t first = agent->chunk->output.events.count;
    tick_event *event = agent_send_task_event(agent, agent->out, task, EVENT_PATH, RESULT_NONE);
    if (event) {
        event->path = queue->found - 1;
        event->flags = (uint16_t)(flags | (own->outcome == PATH_PARTIAL ? EVENT_FLAG_PARTIAL : 0));
    }
    chunk_claim_events(agent->chunk, agent->row, first);
    return path;
}

static const found_path *deliver(agent_context *agent, sim *world, const work_job *job)
{
    const path_job *own = &world->paths->jobs.items[job->index];
    const found_path *path = publish(agent, world, job, 0);
    move_state *move = own->move;
    move->flags = MOVE_GUIDED | (path ? MOVE_HAS_PATH | MOVE_KNOWS_AREAS : MOVE_FAILED);
    if (!path)
        return NULL;
    move->end = path->points.items[path->points.count - 1];
    move->areas = path->areas;
    move->detour = path->detour;
    if (own->outcome == PATH_PARTIAL ||
        !move_arrives(agent, agent->nodes[agent->lanes[job->ticket.lane].task].params, move))
        move->flags |= MOVE_PARTIAL;
    return path;
}

static void conclude_new_path(sim *world, const work_job *job)
{
    const path_job *own = &world->paths->jobs.items[job->index];
    move_state *move = own->move;
    agent_context agent;
    open_agent(world, job, &agent);
    if (job->finished) {
        orders_give_path(world, own->at, job->ticket.lane, deliver(&agent, world, job));
    } else if (job->resumable) {
        move->flags |= MOVE_SPLIT;
        move->search_start = own->request.from;
        move->paid_work = job->most_work;
    } else {
        move->flags |= MOVE_FAR;
        move->asked_tick = world->tick;
        work_enqueue(world, move_ticket(own->at, move, job->ticket.lane));
    }
}

static void conclude_resumed_path(sim *world, const work_job *job)
{
    move_state *move = world->paths->jobs.items[job->index].move;
    agent_context agent;
    open_agent(world, job, &agent);
    const found_path *path = publish(&agent, world, job, EVENT_FLAG_RESUMED);
    move->flags &= ~(uint32_t)MOVE_UNREPORTED;
    if (path)
        move->areas |= path->areas;
}

const work_kind near_path_work = {MOST_NEAR_WORK, prepare, search_new_path, conclude_new_path};
const work_kind far_path_work = {0, prepare, search_new_path, conclude_new_path};
const work_kind resumed_path_work = {UINT32_MAX, prepare, search_resumed_path, conclude_resumed_path};

void paths_report(sim *world)
{
    work_clear_line(world, LINE_RESUMED_PATHS);
    for (agent_walk walk = {0}; sim_next_agent(world, &walk);) {
        const struct program *program = program_at(world, walk.at);
        for (uint32_t i = 0; i < program->lane_count; i++) {
            move_state *move = state_guided_move(state_of(walk.at), program, i);
            if (!move || !(move->flags & MOVE_HAS_PATH))
                continue;
            move->flags |= MOVE_UNREPORTED;
            walk.at.chunk->changed = true;
            work_enqueue(world, move_ticket(walk.at, move, i));
        }
    }
    work_serve_line(world, LINE_RESUMED_PATHS, &resumed_path_work, REPORT_BUDGET);
}

static void free_path(found_path *path)
{
    ARRAY_FREE(path->points);
    ARRAY_FREE(path->links);
}

void paths_destroy(path_queue *queue)
{
    if (!queue)
        return;
    ARRAY_EACH (job, queue->jobs)
        free_path(&job->path);
    ARRAY_EACH (path, queue->paths)
        free_path(path);
    ARRAY_FREE(queue->jobs);
    ARRAY_FREE(queue->paths);
    free(queue);
}

uint32_t sim_path_count(const sim *world)
{
    return world->paths->found;
}

const found_path *sim_path(const sim *world, uint32_t path)
{
    return &world->paths->paths.items[path];
}
