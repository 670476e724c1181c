#include "core/run/work/work_queue.h"

#include <math.h>
#include <stdatomic.h>

enum {
    LEAST_DEFAULT_BUDGET = 15000,
    BUDGET_PER_ROOT_OF_AGENTS = 1000,
    WORK_OF_ASKING = 10, /* Starting the task, and the look-up that tells it whether to ask. */
    WORK_OF_ANY_JOB = 4, /* Taking its ticket, and telling the agent. */
    LEAST_JOBS = 2,      /* That a line which splits none serves in a tick. */
    LEAST_SLICE = 256,   /* Of a job that is split. */
    FIRST_WAVE = 16,
};

/* A larger crowd needs more to keep up, and a rush of it should not take a whole frame. The root serves both. */
uint64_t work_budget(const sim *world)
{
    if (world->def.path_budget)
        return world->def.path_budget;
    return (uint64_t)fmax(LEAST_DEFAULT_BUDGET, BUDGET_PER_ROOT_OF_AGENTS * sqrt(world->agent_count));
}

/* ---- The order of a line ---- */

static int by_turn(const void *left, const void *right)
{
    const work_ticket *a = left, *b = right;
    if (a->tick != b->tick)
        return a->tick < b->tick ? -1 : 1;
    return a->order != b->order ? (a->order < b->order ? -1 : 1) : (a->lane > b->lane) - (a->lane < b->lane);
}

static void push_ticket(sim *world, work_ticket ticket, bool order_is_fresh)
{
    ticket_line *line = &world->work->lines[ticket.line];
    uint32_t count = line->tickets.count;
    if (!order_is_fresh || (count > line->served && by_turn(&line->tickets.items[count - 1], &ticket) > 0)) {
        if (!line->disordered || ticket.tick < line->disordered_from)
            line->disordered_from = ticket.tick;
        line->disordered = true;
    }
    world->broken |= !ARRAY_PUSH(line->tickets, ticket);
}

void work_enqueue(sim *world, work_ticket ticket)
{
    push_ticket(world, ticket, false);
}

uint64_t work_collect(sim *world)
{
    uint64_t asked = 0;
    ARRAY_EACH (chunk, world->busy) {
        ARRAY_EACH (ticket, (*chunk)->output.tickets)
            push_ticket(world, *ticket, true);
        asked += (*chunk)->output.tickets.count;
        (*chunk)->output.tickets.count = 0;
    }
    return asked * WORK_OF_ASKING;
}

/* Chunks may have been merged since a ticket was made, so its order is looked up anew. */
static void sort_line(const sim *world, ticket_line *line)
{
    work_ticket *tickets = line->tickets.items;
    uint32_t first = line->tickets.count;
    for (; first > line->served && tickets[first - 1].tick >= line->disordered_from; first--) {
        agent_address at;
        if (sim_find_address(world, tickets[first - 1].actor, &at, NULL))
            tickets[first - 1].order = agent_order(at);
    }
    if (first < line->tickets.count)
        qsort(tickets + first, line->tickets.count - first, sizeof *tickets, by_turn);
    line->disordered = false;
}

static void drop_served(ticket_line *line)
{
    line->tickets.count -= line->served;
    memmove(line->tickets.items, line->tickets.items + line->served, line->tickets.count * sizeof(work_ticket));
    line->served = 0;
}

/* ---- Serving a line ---- */

typedef struct wave_job {
    work_job job;
    uint32_t place; /* Of its ticket. */
    bool skipped;   /* The wave had used up the budget before it began. */
} wave_job;

/* One line's share of a tick. */
typedef struct serving {
    sim *world;
    ticket_line *line;
    const work_kind *kind;
    uint64_t budget, spent;
    uint32_t concluded;
    bool over;
    _Atomic uint64_t worked; /* `spent`, plus the cost of this wave's jobs that have ended. */
    _Atomic uint32_t begun;  /* Of this wave's jobs. */
    wave_job wave[WORK_LARGEST_WAVE];
} serving;

static bool splits(const serving *turn)
{
    return !turn->kind->most_work;
}

static bool can_afford(const serving *turn, uint32_t jobs_before, uint64_t work_before)
{
    return work_before < turn->budget || (!splits(turn) && jobs_before < LEAST_JOBS);
}

static uint64_t cost_of(const work_job *job)
{
    return WORK_OF_ANY_JOB + (uint64_t)(job->work > job->paid ? job->work - job->paid : 0);
}

/* One request may have got two tickets, which then lie side by side. */
static bool same_request(work_ticket a, work_ticket b)
{
    return a.tick == b.tick && a.lane == b.lane && same_actor(a.actor, b.actor);
}

static uint32_t take_wave(serving *turn, uint32_t most)
{
    ticket_line *line = turn->line;
    uint32_t count = 0;
    for (; count < most && line->served < line->tickets.count; line->served++) {
        wave_job *next = &turn->wave[count];
        *next = (wave_job){{.ticket = line->tickets.items[line->served], .index = count}, .place = line->served};
        work_job *job = &next->job;
        if ((count && same_request(next[-1].job.ticket, job->ticket)) || !turn->kind->prepare(turn->world, job))
            continue;
        uint64_t most_work = splits(turn) ? job->paid + turn->budget - turn->spent : turn->kind->most_work;
        job->most_work = most_work < UINT32_MAX ? (uint32_t)most_work : UINT32_MAX;
        job->resumable = splits(turn) && !turn->concluded;
        count++;
    }
    return count;
}

/* The executor's calls come in any order, but jobs must begin in theirs, or the budget goes to some that are put back.
 */
static void run_next_job(void *data, uint32_t call, uint32_t worker)
{
    (void)call;
    serving *turn = data;
    uint32_t index = atomic_fetch_add_explicit(&turn->begun, 1, memory_order_relaxed);
    wave_job *next = &turn->wave[index];
    uint64_t worked = atomic_load_explicit(&turn->worked, memory_order_relaxed);
    next->skipped = index && !can_afford(turn, turn->concluded + index, worked);
    if (next->skipped)
        return;
    turn->kind->run(turn->world, &next->job, worker);
    atomic_fetch_add_explicit(&turn->worked, cost_of(&next->job), memory_order_relaxed);
}

/* False if the job keeps its ticket. */
static bool conclude(serving *turn, const wave_job *next)
{
    const work_job *job = &next->job;
    if (next->skipped || turn->world->broken || !can_afford(turn, turn->concluded, turn->spent))
        return false;
    turn->over = splits(turn) && !job->resumable && turn->spent + cost_of(job) > turn->budget;
    if (turn->over)
        return false;
    turn->kind->conclude(turn->world, job);
    turn->spent += cost_of(job);
    turn->concluded++;
    turn->over = job->resumable && !job->finished;
    return !turn->over;
}

static void run_wave(serving *turn, uint32_t count)
{
    atomic_store_explicit(&turn->worked, turn->spent, memory_order_relaxed);
    atomic_store_explicit(&turn->begun, 0, memory_order_relaxed);
    sim_for_each(turn->world, count, run_next_job, turn);
    uint32_t done = 0;
    while (done < count && conclude(turn, &turn->wave[done]))
        done++;
    if (done < count)
        turn->line->served = turn->wave[done].place;
}

/* A job's cost is known only afterwards. So the workers run ahead in waves, the jobs are then paid for in order, and
 * what proves too much goes back in line. The outcome is that of running them one by one. */
uint64_t work_serve_line(sim *world, work_line number, const work_kind *kind, uint64_t budget)
{
    ticket_line *line = &world->work->lines[number];
    if (line->disordered)
        sort_line(world, line);
    if (line->served == line->tickets.count)
        return 0;
    serving turn = {.world = world, .line = line, .kind = kind, .budget = budget};
    if (splits(&turn) && budget < LEAST_SLICE)
        turn.budget = LEAST_SLICE;
    uint32_t size = splits(&turn) ? 1 : FIRST_WAVE;
    for (uint32_t count; !turn.over && !world->broken && can_afford(&turn, turn.concluded, turn.spent) &&
                         (count = take_wave(&turn, size));) {
        run_wave(&turn, count);
        size = size * FIRST_WAVE < WORK_LARGEST_WAVE ? size * FIRST_WAVE : WORK_LARGEST_WAVE;
    }
    if (line->served >= line->tickets.count / 2)
        drop_served(line);
    return turn.spent;
}

void work_clear_line(sim *world, work_line line)
{
    world->work->lines[line].tickets.count = world->work->lines[line].served = 0;
}

uint32_t work_waiting(const sim *world, work_line line)
{
    return world->work->lines[line].tickets.count - world->work->lines[line].served;
}

void work_queue_destroy(work_queue *queue)
{
    for (int line = 0; queue && line < LINE_COUNT; line++)
        ARRAY_FREE(queue->lines[line].tickets);
    free(queue);
}
