/* Most of a large tick is waiting for memory. So a job plans its visits some way ahead, and between visits
 * fetches a little of what the later ones and the next scan will need. */
#include "core/run/tick/pass.h"

#include "core/groups/sharing.h"
#include "core/run/paths/walker_orders.h"
#include "core/run/tick/prefetch.h"
#include "core/run/tick/visit.h"
#include "core/run/tick/wake_scan.h"

enum {
    MOST_JOBS_PER_STRETCH = 6,
    ENOUGH_INPUTS = 4096, /* Of the chunks in hand, whose copies should fit the cache. */
};

static bool is_asking(const struct chunk *chunk)
{
    return chunk->checks.asked_polls || chunk->checks.parked.count || chunk->checks.has_contenders;
}

static void visit_chunk(const pass *run, struct chunk *chunk, uint32_t worker, uint32_t first, uint32_t end,
                        prefetch_list *ahead)
{
    const sim *world = run->world;
    struct workspace *workspace = &world->workspaces[worker];
    agent_context agent;
    agent_open_chunk(&agent, world, chunk, worker);
    /* Events of several rounds must be sorted, so the chunk keeps those itself. */
    bool in_worker = run->first && !is_asking(chunk) && !chunk->output.events.count;
    if (in_worker)
        agent.out = &workspace->events;
    uint32_t first_event = workspace->events.count;
    for (uint32_t i = first; world->crowd && i < end; i++)
        orders_prefetch(world, workspace->planned.items[i].state->actor.slot);
    /* A claim first looks up what its agent holds. */
    const uint32_t *first_holdings = world->shared ? world->shared->holdings.by_slot.items : NULL;
    for (uint32_t i = first; first_holdings && i < end; i++)
        prefetch_at(first_holdings, workspace->planned.items[i].state->actor.slot * sizeof *first_holdings);
    agents_visit(&agent, first, end, ahead);
    for (uint32_t i = first; world->crowd && i < end; i++)
        orders_read(world, (agent_address){chunk, workspace->planned.items[i].row}, worker);

    chunk->output.worker_events = (event_range){worker, first_event, workspace->events.count - first_event};
    if (in_worker && is_asking(chunk)) {
        output_adopt_events(world, chunk);
        workspace->events.count = first_event;
    }
}

static void close_chunk(struct chunk *chunk)
{
    chunk->watches_places = cones_any(&chunk->cones) || (chunk->watches && chunk->watches->distances.count);
    chunk->failed |= chunk->text_pool.failed;
    if (is_asking(chunk))
        return;
    raise_peak(&chunk->checks.most_answers, chunk->checks.answers.count);
    chunk->input_count = chunk->checks.answers.count = 0;
}

/* A job under way. Its chunks are planned ahead of their visits. */
typedef struct job_state {
    const pass *run;
    struct workspace *workspace;
    struct chunk *taken[PASS_MOST_CHUNKS];
    uint32_t plan_ends[PASS_MOST_CHUNKS]; /* In the workspace's plan. */
    uint32_t count, planned;
    prefetch_list ahead; /* For the next chunk to be planned. */
} job_state;

static void plan_next_chunk(job_state *job)
{
    const pass *run = job->run;
    uint32_t index = job->planned++;
    struct chunk *chunk = job->taken[index];
    prefetch_rest(run->world, &job->ahead);
    if (index + 3 < job->count)
        prefetch_bytes(job->taken[index + 3], offsetof(struct chunk, wakes));
    if (index + 1 < job->count)
        prefetch_for_plan(job->taken[index + 1], run);
    chunk->checks.has_contenders &= !run->reruns_contenders;
    plan_chunk(run, chunk, job->workspace);
    job->plan_ends[index] = job->workspace->planned.count;
    if (job->planned == job->count)
        plan_pad(job->workspace);
    if (run->first && index + 1 < job->count)
        job->ahead =
            prefetch_list_for(run->world, job->taken[index + 1], index + 2 < job->count ? job->taken[index + 2] : NULL);
}

/* So that the states of the visits after the chunk's can be fetched in time. */
static void plan_past(job_state *job, uint32_t index)
{
    while (job->planned < job->count &&
           (job->planned <= index || job->workspace->planned.count < job->plan_ends[index] + RECORD_LEAD))
        plan_next_chunk(job);
}

/* The visits that are done make room, so that the plan stays small and in the cache. */
static void drop_done_visits(job_state *job, uint32_t last_done)
{
    uint32_t done = job->plan_ends[last_done];
    if (done < CHUNK_AGENTS)
        return;
    plan_drop(job->workspace, done);
    for (uint32_t i = last_done; i < job->planned; i++)
        job->plan_ends[i] -= done;
}

static void run_taken_chunks(job_state *job, uint32_t worker)
{
    struct workspace *workspace = job->workspace;
    job->planned = 0;
    job->ahead = (prefetch_list){0};
    if (!plan_begin(workspace)) {
        job->taken[0]->failed = true;
        return;
    }
    plan_past(job, 0);
    for (uint32_t i = 0; i < RECORD_LEAD && i < workspace->planned.count; i++)
        prefetch_state(&workspace->planned.items[i]);
    for (uint32_t i = 0, first = 0; i < job->count; first = job->plan_ends[i++]) {
        plan_past(job, i);
        if (first != job->plan_ends[i])
            visit_chunk(job->run, job->taken[i], worker, first, job->plan_ends[i], &job->ahead);
        close_chunk(job->taken[i]);
        drop_done_visits(job, i);
    }
}

/* The place among the busy chunks at which a job begins, and the one before it ends. */
static uint32_t job_start(const pass *run, uint32_t number)
{
    uint64_t chunks = run->world->busy.count, stretch = number / run->jobs_per_stretch;
    uint64_t first = chunks * stretch / run->stretches, end = chunks * (stretch + 1) / run->stretches;
    return (uint32_t)(end - ((end - first) >> number % run->jobs_per_stretch));
}

static void run_job(void *data, uint32_t number, uint32_t worker)
{
    const pass *run = data;
    job_state job;
    job.run = run;
    job.workspace = &run->world->workspaces[worker];
    struct chunk *const *busy = run->world->busy.items;
    for (uint32_t next = job_start(run, number), end = job_start(run, number + 1); next < end;) {
        job.count = 0;
        for (size_t inputs = 0; next < end && job.count < PASS_MOST_CHUNKS && inputs < ENOUGH_INPUTS; next++) {
            if (!run->first && !is_asking(busy[next]))
                continue;
            job.taken[job.count++] = busy[next];
            inputs += busy[next]->input_count;
        }
        if (job.count)
            run_taken_chunks(&job, worker);
    }
}

static void run_pass(sim *world, pass run)
{
    uint32_t chunks = world->busy.count, workers = world->def.executor.workers;
    if (!chunks)
        return;
    run.stretches = workers < chunks ? workers : chunks;
    run.jobs_per_stretch = 1;
    while (workers > 1 && run.jobs_per_stretch < MOST_JOBS_PER_STRETCH &&
           chunks / run.stretches >> run.jobs_per_stretch)
        run.jobs_per_stretch++;
    sim_for_each(world, run.stretches * run.jobs_per_stretch, run_job, &run);
}

void pass_run(sim *world, const uint8_t *answers, bool first)
{
    run_pass(world, (pass){.world = world, .answers = answers, .first = first});
}

void pass_rerun_contenders(sim *world)
{
    run_pass(world, (pass){.world = world, .reruns_contenders = true});
}
