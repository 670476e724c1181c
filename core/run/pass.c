/* Most of a large tick is waiting for memory. So a job lists each chunk's visits one chunk ahead, and between visits
 * fetches a little of what the later ones and the next scan will need. */
#include "core/run/pass.h"

#include "core/run/agent.h"
#include "core/run/fetch.h"
#include "core/run/roster.h"
#include "core/run/rounds.h"

/* How many visits ahead a record is fetched, and the actors that it names. */
enum { RECORD_LEAD = 8, TARGET_LEAD = 3 };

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
        rounds_choose_polls(home);
}

/* The caller fills in the rest. */
static inline agent_input *put_first(workspace *space, uint8_t place)
{
    agent_input *input = &space->inputs.items[space->inputs.count];
    input->link = space->first_inputs[place];
    space->first_inputs[place] = space->inputs.count++;
    return input;
}

/* Each woken agent gets a chain of its inputs, in order, and then of its answers. */
static void list_visits(const sim *world, chunk *home, workspace *space)
{
    if (!ARRAY_RESERVE(space->inputs, (size_t)space->inputs.count + home->input_count + home->answers.count) ||
        !ARRAY_RESERVE(space->planned, (size_t)space->planned.count + CHUNK_AGENTS)) {
        home->failed = true;
        return;
    }
    BITS_EACH (place, word, CHUNK_WORDS, home->woken[word])
        space->first_inputs[place] = NO_INPUT;
    for (uint32_t i = home->answers.count; i--;) {
        const given_answer *given = &home->answers.items[i];
        if (!bits_has(home->woken, given->agent))
            continue;
        agent_input *input = put_first(space, given->agent);
        input->kind = given->kind;
        input->detail = given->answer ? RESULT_SUCCESS : RESULT_FAILURE;
        input->item = given->item;
        input->value.words[0] = given->poll;
    }
    for (uint32_t at = home->last_input, left = home->input_count; left--; at = world->inputs.items[at].link) {
        const agent_input *queued = &world->inputs.items[at];
        if (!bits_has(home->woken, queued->agent))
            continue;
        agent_input *input = put_first(space, queued->agent);
        uint32_t link = input->link;
        *input = *queued;
        input->link = link;
    }
    BITS_EACH (place, word, CHUNK_WORDS, home->woken[word] & home->present[word]) {
        seat at = {home, place};
        space->planned.items[space->planned.count++] =
            (planned_visit){home, seat_record(at), seat_program(world, at), place, space->first_inputs[place]};
    }
    memset(home->woken, 0, sizeof home->woken);
}

static bool is_asking(const chunk *home)
{
    return home->asked_polls || home->parked.count;
}

/* Runs the planned visits from `next` on that are in this chunk, and returns the first that is not. */
static uint32_t visit_chunk(const sim *world, chunk *home, uint32_t worker, uint32_t next, fetch_list *ahead)
{
    workspace *space = &world->workspaces[worker];
    const planned_visit *planned = space->planned.items;
    uint32_t count = space->planned.count, first = next, first_event = space->events.count;
    bool lends = !home->events.count && !home->lent.count;
    agent self;
    agent_open_home(&self, world, home, worker);
    self.out = &space->events;
    for (; next < count && planned[next].home == home; next++) {
        if (next + RECORD_LEAD < count)
            prefetch_record(&planned[next + RECORD_LEAD]);
        if (next + TARGET_LEAD < count)
            prefetch_targets(world, space, &planned[next + TARGET_LEAD]);
        agent_take_place(&self, planned[next].place, planned[next].tree, planned[next].state);
        self.first_input = self.answer_cursor = planned[next].first_input;
        agent_visit(&self);
        space->visits += !self.parked;
        fetch_some(world, ahead);
    }
    home->changed |= next != first;
    lent_events sent = {worker, first_event, space->events.count - first_event};
    if (lends && !is_asking(home)) {
        home->lent = sent;
    } else {
        world_adopt_events(world, home, sent);
        space->events.count = first_event;
    }
    return next;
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

/* The job's chunks that take part in this pass. */
static uint32_t take_chunks(const pass *run, uint32_t job, chunk **taken)
{
    uint32_t count = 0, first = job * run->chunks_per_job;
    for (uint32_t i = first; i < first + run->chunks_per_job && i < run->world->busy.count; i++)
        if (run->first || is_asking(run->world->busy.items[i]))
            taken[count++] = run->world->busy.items[i];
    return count;
}

static void prefetch_round(const chunk *home)
{
    prefetch_bytes(home->polls.items,
                   (home->asked_polls || !is_asking(home) ? home->polls.count : 0) * sizeof(poll_watch));
    prefetch_bytes(home->answers.items, home->answers.capacity * sizeof(given_answer));
    prefetch_bytes(home->parked.items, home->parked.count * sizeof(parked_agent));
}

static void plan_chunk(const pass *run, chunk *home, workspace *space)
{
    if (run->first)
        find_woken(run->world, home, space);
    else
        rounds_take_answers(home, run->answers);

    list_visits(run->world, home, space);
}

void pass_job(void *data, uint32_t job, uint32_t worker)
{
    const pass *run = data;
    workspace *space = &run->world->workspaces[worker];
    chunk *taken[PASS_MOST_CHUNKS];
    uint32_t count = take_chunks(run, job, taken);
    space->planned.count = space->inputs.count = 0;
    if (!count)
        return;
    /* Element 0 stands in for the first input of an agent that has none. */
    if (!ARRAY_PUSH(space->inputs, (agent_input){0})) {
        taken[0]->failed = true;
        return;
    }
    plan_chunk(run, taken[0], space);
    for (uint32_t i = 0; i < RECORD_LEAD && i < space->planned.count; i++)
        prefetch_record(&space->planned.items[i]);
    for (uint32_t i = 0, next = 0; i < count; i++) {
        uint32_t visits = space->planned.count - next;
        if (i + 4 < count)
            prefetch_bytes(taken[i + 4], offsetof(chunk, wakes));
        if (i + 2 < count && (taken[i + 2]->polls.count || !run->first))
            prefetch_round(taken[i + 2]);
        if (i + 1 < count)
            plan_chunk(run, taken[i + 1], space);
        fetch_list ahead = {0};
        if (run->first && i + 2 < count && visits)
            list_fetches(run->world, taken[i + 2], i + 3 < count ? taken[i + 3] : NULL, visits, &ahead);
        next = visit_chunk(run->world, taken[i], worker, next, &ahead);
        close_chunk(taken[i]);
    }
}
