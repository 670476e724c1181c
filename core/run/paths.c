#include "core/run/paths.h"

#include "core/run/nodes/nodes.h"

enum {
    DEFAULT_BUDGET = 15000,
    WORK_OF_ANY_SEARCH = 16, /* Finding its ends and its corners, in expanded polygons. */
    FIRST_WAVE = 2,
    LARGEST_WAVE = 256,
};

void paths_enqueue(sim *world, chunk *home, uint32_t place)
{
    seat at = {home, place};
    const program *tree = seat_program(world, at);
    for (uint32_t i = 0; i < tree->lane_count; i++) {
        const move *way = record_guided_move(seat_record(at), tree, i);
        if (!way || !(way->flags & MOVE_WAITING))
            continue;
        world->broken |= !ARRAY_PUSH(world->paths.tickets, path_ticket_for(at, way, i));
        world->paths.disordered = true;
    }
}

void paths_replan(sim *world)
{
    /* They are asked for in the tick that is under way or next, as if the agents had done it. */
    uint64_t tick = world->tick + !world->in_tick;
    for (agent_walk walk = {0}; world_next_agent(world, &walk);) {
        const program *tree = seat_program(world, walk.at);
        for (uint32_t i = 0; i < tree->lane_count; i++) {
            move *way = record_guided_move(seat_record(walk.at), tree, i);
            if (way && way->flags & MOVE_HAS_PATH) {
                move_ask_again(way, tick);
                walk.at.home->changed = true;
                paths_enqueue(world, walk.at.home, walk.at.place);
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
    path_queue *queue = &world->paths;
    for (path_ticket *ticket = queue->tickets.items + queue->served;
         ticket < queue->tickets.items + queue->tickets.count; ticket++) {
        seat at;
        if (world_find_agent(world, ticket->actor, &at, NULL))
            ticket->order = at.home->serial * CHUNK_AGENTS + at.place;
    }
    qsort(queue->tickets.items + queue->served, queue->tickets.count - queue->served, sizeof(path_ticket), by_turn);
    queue->disordered = false;
}

static void collect_tickets(sim *world)
{
    path_queue *queue = &world->paths;
    if (queue->served && queue->served >= queue->tickets.count / 2) {
        queue->tickets.count -= queue->served;
        memmove(queue->tickets.items, queue->tickets.items + queue->served, queue->tickets.count * sizeof(path_ticket));
        queue->served = 0;
    }
    ARRAY_EACH (each, world->busy) {
        chunk *home = *each;
        uint32_t first = queue->tickets.count;
        ARRAY_EACH (ticket, home->tickets) {
            world->broken |= !ARRAY_PUSH(queue->tickets, *ticket);
            /* Only agents that were parked come out of turn. */
            path_ticket *all = queue->tickets.items;
            for (uint32_t at = queue->tickets.count; at > first + 1 && by_turn(&all[at - 2], &all[at - 1]) > 0; at--) {
                all[at - 1] = all[at - 2];
                all[at - 2] = *ticket;
            }
        }
        home->tickets.count = 0;
    }
    if (queue->disordered)
        sort_queue(world);
}

static bool add_search(sim *world, uint32_t index, path_ticket ticket, seat at)
{
    path_queue *queue = &world->paths;
    if (index == queue->searches.count && !ARRAY_PUSH(queue->searches, (path_search){0})) {
        world->broken = true;
        return false;
    }
    const program *tree = seat_program(world, at);
    const record *state = seat_record(at);
    const char *filter = tree->nodes[record_lanes(state, tree)[ticket.lane].task].params->filter;
    uint32_t slot = ticket.actor.slot;
    queue->searches.items[index].ticket = ticket;
    queue->searches.items[index].request = path_request_for(world, slot, world->actors.positions[slot],
                                                            record_move(state, tree, ticket.lane)->goal, filter);
    return true;
}

/* Takes up to `most` tickets whose moves still wait, as the searches after those found. */
static uint32_t take_wave(sim *world, uint32_t most)
{
    path_queue *queue = &world->paths;
    uint32_t count = 0;
    while (count < most && queue->served < queue->tickets.count) {
        path_ticket ticket = queue->tickets.items[queue->served++];
        seat at;
        move *way = world_find_agent(world, ticket.actor, &at, NULL)
                        ? record_guided_move(seat_record(at), seat_program(world, at), ticket.lane)
                        : NULL;
        if (!way || !(way->flags & MOVE_WAITING) || way->asked_tick != ticket.tick)
            continue;
        way->flags &= ~(uint32_t)MOVE_WAITING;
        count += add_search(world, queue->found + count, ticket, at);
    }
    return count;
}

static void search_job(void *data, uint32_t index, uint32_t worker)
{
    const sim *world = data;
    path_search *search = &world->paths.searches.items[world->paths.found + index];
    search->points.count = search->work = 0;
    search->outcome = world->has_navigation ? world->navigation.find(world->navigation.context, worker,
                                                                     &search->request, &search->points, &search->work)
                                            : PATH_NONE;
    if (!search->points.count)
        search->outcome = PATH_NONE;
}

static void tell_path(agent *self, const path_search *search, uint32_t number, uint16_t flags)
{
    world_adopt_events(self->world, self->home, (lent_events){0});
    uint32_t first = self->home->events.count;
    tick_event *event =
        agent_tell_task(self, self->out, self->lanes[search->ticket.lane].task, EVENT_PATH, RESULT_NONE);
    if (event) {
        event->path = number;
        event->flags = (uint16_t)(flags | (search->outcome == PATH_PARTIAL ? EVENT_FLAG_PARTIAL : 0));
    }
    chunk_claim_events(self->home, self->place, first);
}

static void deliver(sim *world, uint32_t number, bool resumed)
{
    const path_search *search = &world->paths.searches.items[number];
    seat at;
    if (!world_seat(world, search->ticket.actor.slot, &at))
        return;
    agent self;
    agent_open(&self, world, at, 0);
    const node_params *params = self.nodes[self.lanes[search->ticket.lane].task].params;
    bool usable = path_will_do(search->outcome, params);
    if (usable)
        tell_path(&self, search, number, resumed ? EVENT_FLAG_RESUMED : 0);
    if (resumed)
        return;
    move *way = record_move(self.state, self.tree, search->ticket.lane);
    at.home->changed = true;
    world_mark_busy(world, at.home);
    way->flags = MOVE_GUIDED | (usable ? MOVE_HAS_PATH : MOVE_FAILED);
    if (!usable)
        return;
    way->end = search->points.items[search->points.count - 1];
    if (search->outcome == PATH_PARTIAL || !move_arrives(&self, params, way))
        way->flags |= MOVE_PARTIAL;
}

/* Returns the work of the costliest search, and adds that of all to `*spent`. */
static uint64_t run_wave(sim *world, uint32_t count, bool resumed, uint64_t *spent)
{
    path_queue *queue = &world->paths;
    world_for_each(world, count, search_job, world);
    uint64_t costliest = WORK_OF_ANY_SEARCH;
    for (uint32_t i = 0; i < count; i++, queue->found++) {
        uint64_t work = (uint64_t)queue->searches.items[queue->found].work + WORK_OF_ANY_SEARCH;
        *spent += work;
        costliest = work > costliest ? work : costliest;
        deliver(world, queue->found, resumed);
    }
    return costliest;
}

/* A search's cost is known only afterwards, so they go in waves, each sized by the last. The sizes do not depend on
 * the number of workers, and so neither does the tick in which a path comes. */
void paths_serve(sim *world)
{
    collect_tickets(world);
    uint64_t budget = world->def.path_budget ? world->def.path_budget : DEFAULT_BUDGET, spent = 0, wave = FIRST_WAVE;
    while (spent < budget && !world->broken) {
        uint32_t count = take_wave(world, (uint32_t)wave);
        if (!count)
            return;
        uint64_t costliest = run_wave(world, count, false, &spent);
        uint64_t affordable = spent < budget ? (budget - spent) / costliest + 1 : 0;
        wave = 2 * wave < LARGEST_WAVE ? 2 * wave : LARGEST_WAVE;
        wave = affordable < wave ? affordable : wave;
    }
}

void paths_report(sim *world)
{
    uint32_t count = 0;
    for (agent_walk walk = {0}; world_next_agent(world, &walk);) {
        const program *tree = seat_program(world, walk.at);
        for (uint32_t i = 0; i < tree->lane_count; i++) {
            const move *way = record_guided_move(seat_record(walk.at), tree, i);
            if (way && way->flags & MOVE_HAS_PATH)
                count += add_search(world, count, path_ticket_for(walk.at, way, i), walk.at);
        }
    }
    uint64_t spent = 0;
    run_wave(world, count, true, &spent);
}

void paths_free(path_queue *queue)
{
    ARRAY_EACH (search, queue->searches)
        ARRAY_FREE(search->points);
    ARRAY_FREE(queue->searches);
    ARRAY_FREE(queue->tickets);
}

uint32_t sim_path_count(const sim *world)
{
    return world->paths.found;
}

const point_array *sim_path(const sim *world, uint32_t path)
{
    return &world->paths.searches.items[path].points;
}
