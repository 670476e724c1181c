#include "core/run/paths/path_queue.h"

#include "core/run/nodes/tasks/move_to.h"

#include <stdatomic.h>

enum {
    DEFAULT_BUDGET = 15000,
    REPORT_BUDGET = 2000000, /* A driver that attaches waits for this: about half a second of one core. */
    WORK_OF_ANY_SEARCH = 16, /* Finding its ends and its corners, in expanded polygons. */
    LEAST_SEARCHES = 2,      /* In a tick, whatever they cost. */
    LARGEST_WAVE = 256,
};

void paths_enqueue(sim *world, struct chunk *chunk, uint32_t row)
{
    agent_address at = {chunk, row};
    const struct program *program = program_at(world, at);
    for (uint32_t i = 0; i < program->lane_count; i++) {
        const move_state *move = state_guided_move(state_of(at), program, i);
        if (!move || !(move->flags & MOVE_WAITING))
            continue;
        world->broken |= !ARRAY_PUSH(world->paths->tickets, path_ticket_for(at, move, i));
        world->paths->disordered = true;
    }
}

void paths_replan(sim *world)
{
    /* They are asked for in the tick that is under way or next, as if the agents had done it. */
    uint64_t tick = world->tick + !world->in_tick;
    for (agent_walk walk = {0}; sim_next_agent(world, &walk);) {
        const struct program *program = program_at(world, walk.at);
        for (uint32_t i = 0; i < program->lane_count; i++) {
            move_state *move = state_guided_move(state_of(walk.at), program, i);
            if (move && move->flags & MOVE_HAS_PATH) {
                move_ask_again(move, tick);
                walk.at.chunk->changed = true;
                paths_enqueue(world, walk.at.chunk, walk.at.row);
            }
        }
    }
}

static int by_turn(const void *left, const void *right)
{
    const path_ticket *a = left, *b = right;
    if (a->tick != b->tick)
        return a->tick < b->tick ? -1 : 1;
    return a->order != b->order ? (a->order < b->order ? -1 : 1) : (a->lane > b->lane) - (a->lane < b->lane);
}

/* Chunks may have been merged since, so an old ticket's order is looked up anew. */
static void sort_queue(sim *world)
{
    path_queue *queue = world->paths;
    for (path_ticket *ticket = queue->tickets.items + queue->served;
         ticket < queue->tickets.items + queue->tickets.count; ticket++) {
        agent_address at;
        if (sim_find_address(world, ticket->actor, &at, NULL))
            ticket->order = at.chunk->serial * CHUNK_AGENTS + at.row;
    }
    qsort(queue->tickets.items + queue->served, queue->tickets.count - queue->served, sizeof(path_ticket), by_turn);
    queue->disordered = false;
}

static void collect_tickets(sim *world)
{
    path_queue *queue = world->paths;
    if (queue->served && queue->served >= queue->tickets.count / 2) {
        queue->tickets.count -= queue->served;
        memmove(queue->tickets.items, queue->tickets.items + queue->served, queue->tickets.count * sizeof(path_ticket));
        queue->served = 0;
    }
    ARRAY_EACH (each, world->busy) {
        struct chunk *chunk = *each;
        uint32_t first = queue->tickets.count;
        ARRAY_EACH (ticket, chunk->output.tickets) {
            world->broken |= !ARRAY_PUSH(queue->tickets, *ticket);
            /* Only agents that were parked come out of turn. */
            path_ticket *all = queue->tickets.items;
            for (uint32_t at = queue->tickets.count; at > first + 1 && by_turn(&all[at - 2], &all[at - 1]) > 0; at--) {
                all[at - 1] = all[at - 2];
                all[at - 2] = *ticket;
            }
        }
        chunk->output.tickets.count = 0;
    }
    if (queue->disordered)
        sort_queue(world);
}

/* One line's share of a tick. */
typedef struct serving {
    sim *world;
    const ticket_queue *line;
    uint32_t *next; /* In the line. */
    bool resumed;
    uint64_t budget, spent;
    uint32_t delivered;
    _Atomic uint64_t searched; /* `spent`, plus the work of this wave's finished searches. */
    _Atomic uint32_t begun;    /* Of this wave's searches. */
} serving;

static bool add_search(const serving *turn, uint32_t index, agent_address at, move_state *move)
{
    sim *world = turn->world;
    if (index == world->paths->searches.count && !ARRAY_PUSH(world->paths->searches, (path_search){0})) {
        world->broken = true;
        return false;
    }
    path_search *search = &world->paths->searches.items[index];
    search->turn = *turn->next;
    search->ticket = turn->line->items[search->turn];
    search->move = move;
    const struct program *program = program_at(world, at);
    const move_to_params *params = program->nodes[state_lanes(state_of(at), program)[search->ticket.lane].task].params;
    uint32_t slot = search->ticket.actor.slot;
    search->request =
        path_request_for(world, slot, column_get(&world->actors.positions, slot), move->goal, params->filter);
    return true;
}

/* Takes up to `most` tickets that still hold, as the searches after those found. */
static uint32_t take_wave(const serving *turn, uint32_t most)
{
    sim *world = turn->world;
    uint32_t count = 0;
    for (; count < most && *turn->next < turn->line->count; ++*turn->next) {
        path_ticket ticket = turn->line->items[*turn->next];
        agent_address at;
        move_state *move = sim_find_address(world, ticket.actor, &at, NULL)
                               ? state_guided_move(state_of(at), program_at(world, at), ticket.lane)
                               : NULL;
        if (!move || !(move->flags & (turn->resumed ? MOVE_HAS_PATH : MOVE_WAITING)) || move->asked_tick != ticket.tick)
            continue;
        move->flags &= ~(uint32_t)MOVE_WAITING; /* A move may hold two tickets. */
        count += add_search(turn, world->paths->found + count, at, move);
    }
    return count;
}

static void put_back(const serving *turn, uint32_t count)
{
    const path_search *first = &turn->world->paths->searches.items[turn->world->paths->found];
    *turn->next = first->turn;
    for (uint32_t i = 0; i < count && !turn->resumed; i++)
        first[i].move->flags |= MOVE_WAITING;
}

static bool can_afford(const serving *turn, uint32_t searches_before, uint64_t work_before)
{
    return searches_before < LEAST_SEARCHES || work_before < turn->budget;
}

/* Jobs come in any order, but searches must begin in theirs, or the budget goes to some that are put back. */
static void search_job(void *data, uint32_t job, uint32_t worker)
{
    (void)job;
    serving *turn = data;
    uint32_t index = atomic_fetch_add_explicit(&turn->begun, 1, memory_order_relaxed);
    const sim *world = turn->world;
    path_search *search = &world->paths->searches.items[world->paths->found + index];
    uint64_t searched = atomic_load_explicit(&turn->searched, memory_order_relaxed);
    search->skipped = index && !can_afford(turn, turn->delivered + index, searched);
    if (search->skipped)
        return;
    search->points.count = search->work = 0;
    search->outcome = world->has_navigation ? world->navigation.find(world->navigation.context, worker,
                                                                     &search->request, &search->points, &search->work)
                                            : PATH_NONE;
    if (!search->points.count && search->outcome != PATH_NO_MEMORY)
        search->outcome = PATH_NONE;
    search->work += WORK_OF_ANY_SEARCH;
    atomic_fetch_add_explicit(&turn->searched, search->work, memory_order_relaxed);
}

static void send_path(agent_context *agent, const path_search *search, uint32_t number, uint16_t flags)
{
    output_adopt_events(agent->world, agent->chunk);
    uint32_t first = agent->chunk->output.events.count;
    tick_event *event =
        agent_send_task_event(agent, agent->out, agent->lanes[search->ticket.lane].task, EVENT_PATH, RESULT_NONE);
    if (event) {
        event->path = number;
        event->flags = (uint16_t)(flags | (search->outcome == PATH_PARTIAL ? EVENT_FLAG_PARTIAL : 0));
    }
    chunk_claim_events(agent->chunk, agent->row, first);
}

static void deliver(sim *world, uint32_t number, bool resumed)
{
    const path_search *search = &world->paths->searches.items[number];
    agent_address at;
    if (!sim_address_of(world, search->ticket.actor.slot, &at))
        return;
    agent_context agent;
    agent_open(&agent, world, at, 0);
    const move_to_params *params = agent.nodes[agent.lanes[search->ticket.lane].task].params;
    bool usable = path_will_do(search->outcome, params);
    if (usable)
        send_path(&agent, search, number, resumed ? EVENT_FLAG_RESUMED : 0);
    output_mark_busy(world, at.chunk);
    if (resumed)
        return;
    move_state *move = search->move;
    at.chunk->changed = true;
    move->flags = MOVE_GUIDED | (usable ? MOVE_HAS_PATH : MOVE_FAILED);
    if (!usable)
        return;
    move->end = search->points.items[search->points.count - 1];
    if (search->outcome == PATH_PARTIAL || !move_arrives(&agent, params, move))
        move->flags |= MOVE_PARTIAL;
}

/* Delivers what the budget covers, and returns the work of the costliest search. */
static uint64_t run_wave(serving *turn, uint32_t count)
{
    path_queue *queue = turn->world->paths;
    atomic_store_explicit(&turn->searched, turn->spent, memory_order_relaxed);
    atomic_store_explicit(&turn->begun, 0, memory_order_relaxed);
    sim_for_each(turn->world, count, search_job, turn);
    uint64_t costliest = WORK_OF_ANY_SEARCH;
    for (; count; count--, queue->found++, turn->delivered++) {
        const path_search *search = &queue->searches.items[queue->found];
        turn->world->broken |= !search->skipped && search->outcome == PATH_NO_MEMORY;
        if (search->skipped || turn->world->broken || !can_afford(turn, turn->delivered, turn->spent)) {
            put_back(turn, count);
            break;
        }
        turn->spent += search->work;
        costliest = search->work > costliest ? search->work : costliest;
        deliver(turn->world, queue->found, turn->resumed);
    }
    return costliest;
}

/* A search is served if those before it have left any budget. Its cost is known only afterwards, so the workers search
 * ahead in waves, each sized by the last, and what proves too much goes back in line. The tick in which a path comes
 * thus depends on neither the waves nor the workers. */
static void serve_line(sim *world, bool resumed, uint64_t budget)
{
    path_queue *queue = world->paths;
    serving turn = {.world = world,
                    .line = resumed ? &queue->unreported : &queue->tickets,
                    .next = resumed ? &queue->reported : &queue->served,
                    .resumed = resumed,
                    .budget = budget};
    for (uint64_t wave = LEAST_SEARCHES; can_afford(&turn, turn.delivered, turn.spent) && !world->broken;) {
        uint32_t count = take_wave(&turn, (uint32_t)wave);
        if (!count)
            return;
        uint64_t costliest = run_wave(&turn, count);
        uint64_t affordable = (turn.spent < budget ? (budget - turn.spent) / costliest : 0) + 1;
        wave = 2 * wave < LARGEST_WAVE ? 2 * wave : LARGEST_WAVE;
        wave = affordable < wave ? affordable : wave;
    }
}

/* Each line has the whole budget, so that a new driver does not change when agents get their paths. */
void paths_serve(sim *world)
{
    uint64_t budget = world->def.path_budget ? world->def.path_budget : DEFAULT_BUDGET;
    collect_tickets(world);
    serve_line(world, false, budget);
    serve_line(world, true, budget);
}

void paths_report(sim *world)
{
    world->paths->unreported.count = world->paths->reported = 0;
    for (agent_walk walk = {0}; sim_next_agent(world, &walk);) {
        const struct program *program = program_at(world, walk.at);
        for (uint32_t i = 0; i < program->lane_count; i++) {
            const move_state *move = state_guided_move(state_of(walk.at), program, i);
            if (move && move->flags & MOVE_HAS_PATH)
                world->broken |= !ARRAY_PUSH(world->paths->unreported, path_ticket_for(walk.at, move, i));
        }
    }
    serve_line(world, true, REPORT_BUDGET);
}

void paths_destroy(path_queue *queue)
{
    if (!queue)
        return;
    ARRAY_EACH (search, queue->searches)
        ARRAY_FREE(search->points);
    ARRAY_FREE(queue->searches);
    ARRAY_FREE(queue->tickets);
    ARRAY_FREE(queue->unreported);
    free(queue);
}

uint32_t sim_path_count(const sim *world)
{
    return world->paths->found;
}

const point_array *sim_path(const sim *world, uint32_t path)
{
    return &world->paths->searches.items[path].points;
}
