#include "core/run/tick/wake_scan.h"

#include "core/run/state/agents.h"
#include "core/run/tick/check_rounds.h"
#include "core/run/tick/prefetch.h"

bool plan_begin(workspace *space)
{
    space->planned.count = space->inputs.count = 0;
    return ARRAY_PUSH(space->inputs, (agent_input){0}); /* NO_INPUT */
}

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

/* Each woken agent gets a chain of its inputs, in order. */
static void chain_inputs(const sim *world, const chunk *home, const uint64_t *woken, workspace *space)
{
    agent_input *inputs = space->inputs.items;
    uint32_t *firsts = space->chains, count = space->inputs.count;
    const agent_input *queue = world->inputs.items;
    for (uint32_t last = home->last_input, left = home->input_count; left;) {
        const agent_input *input = &queue[last] + 1, *run = input - queue_last_run(left);
        left -= queue_last_run(left);
        last = run->link;
        if (left)
            fetch_run(world, last, left);
        while (input > run) {
            uint8_t place = (--input)->agent;
            if (!bits_has(woken, place))
                continue;
            fetch_actor(&world->actors, input->value.words[0] * (input->detail == KEY_ACTOR));
            inputs[count] = *input;
            inputs[count].link = firsts[place];
            firsts[place] = count++;
        }
    }
    space->inputs.count = count;
}

/* Likewise of its answers, which stay where they are. */
static void chain_answers(chunk *home, const uint64_t *woken, uint32_t *firsts, planned_visit *visit,
                          const planned_visit *end)
{
    given_answer *answers = home->answers.items;
    for (uint32_t number = home->answers.count; number; number--) {
        given_answer *given = &answers[number - 1];
        given->link = firsts[given->agent];
        firsts[given->agent] = number & -(uint32_t)bits_has(woken, given->agent);
    }
    for (; visit < end; visit++) {
        visit->first_answer = firsts[visit->place];
        firsts[visit->place] = NO_ANSWER;
    }
}

static void list_visits(const sim *world, chunk *home, workspace *space)
{
    if (!ARRAY_RESERVE(space->inputs, (size_t)space->inputs.count + home->input_count) ||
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
    uint32_t *firsts = space->chains;
    if (home->sole_program) {
        const program *tree = world_program(world, home->sole_program);
        char *records = home->records;
        size_t bytes = home->sole_bytes;
        BITS_EACH (place, word, CHUNK_WORDS, woken[word]) {
            *next++ = (planned_visit){(record *)(records + place * bytes), tree, place, firsts[place], NO_ANSWER};
            firsts[place] = NO_INPUT;
        }
    } else {
        BITS_EACH (place, word, CHUNK_WORDS, woken[word]) {
            seat at = {home, place};
            *next++ = (planned_visit){seat_record(at), seat_program(world, at), place, firsts[place], NO_ANSWER};
            firsts[place] = NO_INPUT;
        }
    }
    if (home->answers.count)
        chain_answers(home, woken, firsts, first + space->planned.count, next);
    space->planned.count = (uint32_t)(next - first);
}

void plan_chunk(const pass *run, chunk *home, workspace *space)
{
    if (run->first)
        find_woken(run->world, home, space);
    else
        rounds_take_answers(home, run->world->kernels, run->answers);
    list_visits(run->world, home, space);
}

void plan_pad(workspace *space)
{
    planned_visit *end = space->planned.items + space->planned.count;
    for (uint32_t i = 0; space->planned.count && i < RECORD_LEAD; i++)
        end[i] = end[-1];
}

void plan_drop(workspace *space, uint32_t done)
{
    space->planned.count -= done;
    memmove(space->planned.items, space->planned.items + done,
            (space->planned.count + RECORD_LEAD) * sizeof(planned_visit));
}
