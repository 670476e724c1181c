/* Most of a large tick is waiting for memory. So a job lists each chunk's visits one chunk ahead, and between visits
 * fetches a little of what the later ones and the next scan will need. */
#include "core/run/pass.h"

#include "core/run/agent.h"
#include "core/run/fetch.h"
#include "core/run/roster.h"
#include "core/run/rounds.h"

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

static void visit_chunk(const sim *world, chunk *home, uint32_t worker, uint32_t first, uint32_t end, fetch_list *ahead)
{
    workspace *space = &world->workspaces[worker];
    uint32_t first_event = space->events.count;
    bool lends = !home->events.count && !home->lent.count;
    agent self;
    agent_open_home(&self, world, home, worker);
    self.out = &space->events;
    agents_visit(&self, first, end, ahead);
    home->changed = true;
    lent_events sent = {worker, first_event, space->events.count - first_event};
    if (lends && !is_asking(home)) {
        home->lent = sent;
    } else {
        world_adopt_events(world, home, sent);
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
    for (uint32_t i = 0, first = 0; i < count; i++) {
        uint32_t end = space->planned.count;
        if (i + 4 < count)
            prefetch_bytes(taken[i + 4], offsetof(chunk, wakes));
        if (i + 2 < count && (taken[i + 2]->polls.count || !run->first))
            prefetch_round(taken[i + 2]);
        if (i + 1 < count)
            plan_chunk(run, taken[i + 1], space);
        fetch_list ahead = {.step = FETCH_STEPS};
        if (run->first && i + 2 < count)
            ahead = list_fetches(run->world, taken[i + 2], taken[i + 3 < count ? i + 3 : i + 2]);
        if (first != end)
            visit_chunk(run->world, taken[i], worker, first, end, &ahead);
        else if (is_asking(taken[i]))
            world_adopt_events(run->world, taken[i], (lent_events){0});
        close_chunk(taken[i]);
        first = end;
    }
}
