/* Most of a large tick is waiting for memory. So a job lists each chunk's visits one chunk ahead, and between visits
 * fetches a little of what the later ones and the next scan will need. */
#include "core/run/pass.h"

#include "core/run/agent.h"
#include "core/run/fetch.h"
#include "core/run/roster.h"
#include "core/run/rounds.h"

enum { MOST_JOBS_PER_STRETCH = 6 };

static void wake_holders_of_removed(const sim *world, chunk *home)
{
    BITS_EACH (place, word, CHUNK_WORDS, home->present[word]) {
        const program *tree = seat_program(world, (seat){home, place});
        for (uint32_t key = 0; key < tree->key_count; key++)
            if (world_clears_key(world, chunk_record(home, place), &tree->keys[key]))
                chunk_rouse(home, place);
    }
}

static void find_woken(const sim *world, chunk *home, workspace *space)
{
    if (home->overflow.size > home->overflow_limit)
        roster_collect_overflow(world, home, &space->bytes);
    chunk_take_due(home, world->kernels, world->now);
    pose_columns poses = world_poses(world);
    cones_scan(&home->cones, world->kernels, &poses, home->woken);
    if (world->cleared_actors.count)
        wake_holders_of_removed(world, home);
    if (home->polls.count)
        rounds_choose_polls(home, world->kernels);
}

/* Each woken agent gets a chain of its inputs, in order, and then of its answers. */
static void chain_inputs(const sim *world, const chunk *home, const uint64_t *woken, workspace *space)
{
    agent_input *inputs = space->inputs.items;
    uint32_t *firsts = space->first_inputs, count = space->inputs.count;
    for (uint32_t i = home->answers.count; i--;) {
        const given_answer *given = &home->answers.items[i];
        if (!bits_has(woken, given->agent))
            continue;
        inputs[count] = (agent_input){.kind = given->kind,
                                      .detail = given->answer ? RESULT_SUCCESS : RESULT_FAILURE,
                                      .item = given->item,
                                      .link = firsts[given->agent],
                                      .value = {{given->poll}}};
        firsts[given->agent] = count++;
    }
    const agent_input *queue = world->inputs.items;
    for (uint32_t at = home->last_input, left = home->input_count; left--; at = queue[at].link) {
        uint8_t place = queue[at].agent;
        if (!bits_has(woken, place))
            continue;
        prefetch_actor(&world->actors, queue[at].value.words[0] * (queue[at].detail == KEY_ACTOR));
        inputs[count] = queue[at];
        inputs[count].link = firsts[place];
        firsts[place] = count++;
    }
    space->inputs.count = count;
}

static void list_visits(const sim *world, chunk *home, workspace *space)
{
    if (!ARRAY_RESERVE(space->inputs, (size_t)space->inputs.count + home->input_count + home->answers.count) ||
        !ARRAY_RESERVE(space->planned, (size_t)space->planned.count + CHUNK_AGENTS + RECORD_LEAD)) {
        home->failed = true;
        return;
    }
    uint64_t woken[CHUNK_WORDS];
    for (uint32_t word = 0; word < CHUNK_WORDS; word++)
        woken[word] = home->woken[word] & home->present[word];
    memset(home->woken, 0, sizeof home->woken);
    chain_inputs(world, home, woken, space);
    planned_visit *first = space->planned.items, *next = first + space->planned.count;
    uint32_t *firsts = space->first_inputs;
    if (home->sole_program) {
        const program *tree = world_program(world, home->sole_program);
        char *records = home->records;
        size_t bytes = home->sole_bytes;
        BITS_EACH (place, word, CHUNK_WORDS, woken[word]) {
            *next++ = (planned_visit){(record *)(records + place * bytes), tree, place, firsts[place]};
            firsts[place] = NO_INPUT;
        }
    } else {
        BITS_EACH (place, word, CHUNK_WORDS, woken[word]) {
            seat at = {home, place};
            *next++ = (planned_visit){seat_record(at), seat_program(world, at), place, firsts[place]};
            firsts[place] = NO_INPUT;
        }
    }
    space->planned.count = (uint32_t)(next - first);
    for (uint32_t i = 0; next != first && i < RECORD_LEAD; i++)
        next[i] = next[-1];
}

static bool is_asking(const chunk *home)
{
    return home->asked_polls || home->parked.count;
}

static void visit_chunk(const pass *run, chunk *home, uint32_t worker, uint32_t first, uint32_t end, fetch_list *ahead)
{
    const sim *world = run->world;
    workspace *space = &world->workspaces[worker];
    agent self;
    agent_open_home(&self, world, home, worker);
    /* Events of several rounds must be sorted, so the chunk keeps those itself. */
    bool lends = run->first && !is_asking(home) && !home->events.count;
    if (lends)
        self.out = &space->events;
    uint32_t first_event = space->events.count;
    agents_visit(&self, first, end, ahead);
    home->changed = true;
    home->lent = (lent_events){worker, first_event, space->events.count - first_event};
    if (lends && is_asking(home)) {
        world_adopt_events(world, home);
        space->events.count = first_event;
    }
}

static void close_chunk(chunk *home)
{
    home->watches_cones = cones_any(&home->cones);
    home->failed |= home->overflow.failed;
    if (is_asking(home))
        return;
    peak_note(&home->most_answers, home->answers.count);
    home->input_count = home->answers.count = 0;
}

/* A job under way. Its chunks are planned ahead of their visits. */
typedef struct job_state {
    const pass *run;
    workspace *space;
    chunk *taken[PASS_MOST_CHUNKS];
    uint32_t plan_ends[PASS_MOST_CHUNKS]; /* In the workspace's plan. */
    uint32_t count, planned;
    fetch_list ahead; /* For the next chunk to be planned. */
} job_state;

static void plan_next_chunk(job_state *job)
{
    const pass *run = job->run;
    uint32_t index = job->planned++;
    chunk *home = job->taken[index];
    fetch_rest(run->world, &job->ahead);
    if (index + 3 < job->count)
        prefetch_bytes(job->taken[index + 3], offsetof(chunk, wakes));
    if (index + 1 < job->count)
        fetch_for_round(job->taken[index + 1], run->first, run->answers);
    if (run->first)
        find_woken(run->world, home, job->space);
    else
        rounds_take_answers(home, run->world->kernels, run->answers);
    list_visits(run->world, home, job->space);
    job->plan_ends[index] = job->space->planned.count;
    if (run->first && index + 1 < job->count)
        job->ahead =
            list_fetches(run->world, job->taken[index + 1], job->taken[index + 2 < job->count ? index + 2 : index + 1]);
}

/* So that the records of the visits after the chunk's can be fetched in time. */
static void plan_past(job_state *job, uint32_t index)
{
    while (job->planned < job->count &&
           (job->planned <= index || job->space->planned.count < job->plan_ends[index] + RECORD_LEAD))
        plan_next_chunk(job);
}

/* The visits that are done make room, so that the plan stays small and in the cache. */
static void drop_done_visits(job_state *job, uint32_t last_done)
{
    workspace *space = job->space;
    uint32_t done = job->plan_ends[last_done];
    if (done < CHUNK_AGENTS)
        return;
    space->planned.count -= done;
    memmove(space->planned.items, space->planned.items + done,
            (space->planned.count + RECORD_LEAD) * sizeof(planned_visit));
    for (uint32_t i = last_done; i < job->planned; i++)
        job->plan_ends[i] -= done;
}

static void run_taken_chunks(job_state *job, uint32_t worker)
{
    workspace *space = job->space;
    job->planned = space->planned.count = space->inputs.count = 0;
    job->ahead = (fetch_list){.step = FETCH_STEPS};
    if (!ARRAY_PUSH(space->inputs, (agent_input){0})) { /* NO_INPUT */
        job->taken[0]->failed = true;
        return;
    }
    if (job->count > 1)
        fetch_inputs(job->run->world, job->taken, job->count);
    plan_past(job, 0);
    for (uint32_t i = 0; i < RECORD_LEAD && i < space->planned.count; i++)
        prefetch_record(&space->planned.items[i]);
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
    job.space = &run->world->workspaces[worker];
    chunk *const *busy = run->world->busy.items;
    for (uint32_t next = job_start(run, number), end = job_start(run, number + 1); next < end;) {
        for (job.count = 0; next < end && job.count < PASS_MOST_CHUNKS; next++)
            if (run->first || is_asking(busy[next]))
                job.taken[job.count++] = busy[next];
        if (job.count)
            run_taken_chunks(&job, worker);
    }
}

void pass_run(sim *world, const uint8_t *answers, bool first)
{
    uint32_t chunks = world->busy.count, workers = world->def.executor.workers;
    if (!chunks)
        return;
    pass run = {world, answers, first, workers < chunks ? workers : chunks, 1};
    while (workers > 1 && run.jobs_per_stretch < MOST_JOBS_PER_STRETCH && chunks / run.stretches >> run.jobs_per_stretch)
        run.jobs_per_stretch++;
    world_for_each(world, run.stretches * run.jobs_per_stretch, run_job, &run);
}
