/* A tick: finds the agents that have something to do, and visits them, chunk by chunk, on the workers. */
#include "core/run/agent.h"
#include "core/run/roster.h"

#include <inttypes.h>

enum { JOBS_PER_WORKER = 8, MOST_CHUNKS_PER_JOB = 16 };

#define LAST_TICK ((UINT64_C(1) << 40) - 1) /* It must fit a run's token. */

typedef struct pass {
    sim *world;
    const uint8_t *answers;
    uint32_t chunks_per_job;
    bool first;
} pass;

static void wake_holders_of_removed(const sim *world, chunk *home)
{
    for (uint32_t place = 0; place < home->count; place++) {
        uint32_t number = home->members[place].program;
        const program *tree = number ? world_program(world, number) : NULL;
        for (uint32_t key = 0; tree && key < tree->key_count; key++)
            if (world_clears_key(world, chunk_record(home, place), &tree->keys[key]))
                bits_add(home->woken, place);
    }
}

/* The polls of agents that will be visited go; the visit asks for itself, and schedules them anew. */
static void choose_polls(chunk *home)
{
    poll_watch *polls = home->polls.items;
    for (uint32_t i = 0; i < home->polls.count;)
        if (polls[i].item == NO_ITEM || bits_has(home->woken, polls[i].agent))
            polls[i] = polls[--home->polls.count];
        else
            i++;
    home->asked_polls = home->polls.count;
}

static void find_woken(const sim *world, chunk *home, workspace *space)
{
    roster_collect_overflow(world, home, &space->bytes);
    chunk_take_due(home, world->now);
    ARRAY_EACH (input, home->inputs)
        bits_add(home->woken, input->agent);

    pose_columns poses = world_poses(world);
    cones_scan(&home->cones, world->kernels, &poses, home->woken);
    if (world->cleared_actors.count)
        wake_holders_of_removed(world, home);
    choose_polls(home);
    home->visits = 0;
}

static void add_answer(chunk *home, input_kind kind, uint32_t place, item_index item, bool answer)
{
    agent_input input = {.kind = (uint8_t)kind,
                         .agent = (uint8_t)place,
                         .detail = answer ? RESULT_SUCCESS : RESULT_FAILURE,
                         .item = item};
    home->failed |= !ARRAY_PUSH(home->inputs, input);
    bits_add(home->woken, place);
}

static bool read_answer(const uint8_t *answers, size_t index)
{
    return answers && ((const volatile uint8_t *)answers)[index];
}

static void take_answers(chunk *home, const uint8_t *answers)
{
    poll_watch *polls = home->polls.items;
    bool any_woken = false;
    for (uint32_t i = 0; i < home->asked_polls; i++) {
        polls[i].answer = read_answer(answers, home->first_answer + i);
        if (polls[i].answer != polls[i].quiet_answer) {
            bits_add(home->woken, polls[i].agent);
            any_woken = true;
        }
    }
    for (uint32_t i = 0; any_woken && i < home->asked_polls; i++) {
        if (!bits_has(home->woken, polls[i].agent))
            continue;
        add_answer(home, INPUT_POLLED_ANSWER, polls[i].agent, polls[i].item, polls[i].answer);
        polls[i].item = NO_ITEM;
    }
    for (uint32_t i = 0; i < home->parked.count; i++)
        add_answer(home, INPUT_ANSWER, home->parked.items[i].agent, NO_ITEM,
                   read_answer(answers, home->first_answer + home->asked_polls + i));
    home->asked_polls = home->parked.count = 0;
}

static void prefetch_woken(const chunk *home)
{
    BITS_EACH (place, word, CHUNK_WORDS, home->woken[word]) {
        const char *state = (const char *)chunk_record(home, place);
        __builtin_prefetch(state, 1);
        __builtin_prefetch(state + 64, 1);
        __builtin_prefetch(state + 128, 1);
        __builtin_prefetch(&home->wakes[place], 1);
    }
}

static bool is_asking(const chunk *home)
{
    return home->asked_polls || home->parked.count;
}

static void visit_woken(const sim *world, chunk *home, uint32_t worker)
{
    workspace *space = &world->workspaces[worker];
    BITS_EACH (place, word, CHUNK_WORDS, home->woken[word])
        space->first_inputs[place] = NO_INPUT;
    for (uint32_t i = home->inputs.count; i--;) {
        agent_input *input = &home->inputs.items[i];
        input->next = space->first_inputs[input->agent];
        space->first_inputs[input->agent] = i;
    }
    BITS_EACH (place, word, CHUNK_WORDS, home->woken[word]) {
        if (!home->members[place].program)
            continue;
        agent self;
        agent_open(&self, world, (seat){home, place}, worker);
        self.first_input = self.answer_cursor = space->first_inputs[place];
        agent_visit(&self);
        home->visits += !self.parked;
        home->changed = true;
    }
    memset(home->woken, 0, sizeof home->woken);
    home->watches_cones = cones_any(&home->cones);
    home->failed |= home->overflow.failed;
    if (is_asking(home))
        return;
    if (home->inputs.count > home->most_inputs)
        home->most_inputs = home->inputs.count;
    home->inputs.count = 0;
    chunk_sort_events(home, &space->held);
}

/* Each chunk's records are fetched while the one before it is visited. */
static void run_job(void *data, uint32_t job, uint32_t worker)
{
    const pass *run = data;
    const sim *world = run->world;
    uint32_t first = job * run->chunks_per_job, end = first + run->chunks_per_job;
    chunk *fetched = NULL;
    for (uint32_t i = first; i < end && i < world->busy.count; i++) {
        chunk *home = world->busy.items[i];
        if (run->first)
            find_woken(world, home, &world->workspaces[worker]);
        else if (is_asking(home))
            take_answers(home, run->answers);
        else
            continue;
        prefetch_woken(home);
        if (fetched)
            visit_woken(world, fetched, worker);
        fetched = home;
    }
    if (fetched)
        visit_woken(world, fetched, worker);
}

static void finish_tick(sim *world)
{
    paths_serve(world);
    world->visited = 0;
    ARRAY_EACH (each, world->busy)
        world->visited += (*each)->visits;
    world_publish_events(world);
    world->in_tick = world->actors.moved = false;
    world->input_texts.size = 0;
    map_clear(&world->cleared_actors);
    map_clear(&world->freed_slots);
}

static size_t run_pass(sim *world, const uint8_t *answers, bool first)
{
    uint32_t per_job = world->busy.count / (world->def.executor.workers * JOBS_PER_WORKER) + 1;
    pass run = {world, answers, per_job < MOST_CHUNKS_PER_JOB ? per_job : MOST_CHUNKS_PER_JOB, first};
    if (!world->broken)
        world_for_each(world, (world->busy.count + run.chunks_per_job - 1) / run.chunks_per_job, run_job, &run);
    size_t questions = 0;
    ARRAY_EACH (each, world->busy) {
        (*each)->first_answer = questions;
        questions += (*each)->asked_polls + (*each)->parked.count;
        world->broken |= (*each)->failed;
    }
    world->open_questions = world->broken ? 0 : questions;
    world->question_cursor = (output_cursor){0};
    if (!world->open_questions)
        finish_tick(world);
    return world->open_questions;
}

bool sim_begin_tick(sim *world, int64_t dt, error *err)
{
    if (world->broken)
        return FAIL(err, ERROR_MEMORY, "the world ran out of memory");
    if (world->in_tick)
        return FAIL(err, ERROR_INVALID, "a tick is under way");
    if (dt < 0 || dt > LIMIT_DURATION_MICROS)
        return FAIL(err, ERROR_INVALID, "dt must be from 0 to %" PRId64 " s",
                    LIMIT_DURATION_MICROS / MICROS_PER_SECOND);
    if (dt > LIMIT_CLOCK_MICROS - world->now || world->tick >= LAST_TICK)
        return FAIL(err, ERROR_LIMIT, "the world's clock is at its limit");
    world_clear_output(world);
    roster_tidy(world);
    world->tick++;
    world->now += dt;
    world->dt = dt;
    world->in_tick = true;
    return true;
}

size_t sim_run(sim *world)
{
    if (!world->in_tick || world->open_questions)
        return world->open_questions;
    bool moved = world->actors.moved, clears = world->cleared_actors.count;
    world->busy.count = 0;
    ARRAY_EACH (each, world->ordered) {
        chunk *home = *each;
        if (home->next_wake <= world->now || home->polls.count || (moved && home->watches_cones) || clears) {
            home->busy = true;
            world->busy.items[world->busy.count++] = home;
        }
    }
    return run_pass(world, NULL, true);
}

size_t sim_answer(sim *world, const uint8_t *answers)
{
    return world->open_questions ? run_pass(world, answers, false) : 0;
}
