#include "core/run/tick/wake_scan.h"

#include "core/run/lifecycle/compact.h"
#include "core/run/tick/check_rounds.h"
#include "core/run/tick/prefetch.h"

bool plan_begin(struct workspace *workspace)
{
    workspace->planned.count = workspace->inputs.count = 0;
    return ARRAY_PUSH(workspace->inputs, (agent_input){0}); /* NO_INPUT */
}

static void wake_holders_of_removed(const sim *world, struct chunk *chunk)
{
    BITS_EACH (row, word, CHUNK_WORDS, chunk->present[word]) {
        const struct program *program = program_at(world, (agent_address){chunk, row});
        for (uint32_t key = 0; key < program->key_count; key++)
            if (sim_clears_key(world, chunk_state(chunk, row), &program->keys[key]))
                chunk_wake_and_drop_polls(chunk, row);
    }
}

static void find_woken(const sim *world, struct chunk *chunk, struct workspace *workspace)
{
    if (chunk->text_pool.size > chunk->text_pool_limit)
        compact_text_pool(world, chunk, &workspace->bytes);
    chunk_take_due(chunk, world->kernels, world->now);
    pose_columns poses = sim_poses(world);
    cones_scan(&chunk->cones, world->kernels, &poses, chunk->woken);
    if (chunk->watches)
        watches_scan_distances(chunk->watches, &world->actors.positions, chunk->woken);
    if (world->cleared_actors.count)
        wake_holders_of_removed(world, chunk);
    if (chunk->checks.polls.count)
        rounds_choose_polls(chunk, world->kernels);
}

/* Each woken agent gets a chain of its inputs, in order. */
static void chain_inputs(const sim *world, const struct chunk *chunk, const uint64_t *woken,
                         struct workspace *workspace)
{
    agent_input *inputs = workspace->inputs.items;
    uint32_t *firsts = workspace->chains, count = workspace->inputs.count;
    const agent_input *queue = world->inputs.items;
    for (uint32_t last = chunk->last_input, left = chunk->input_count; left;) {
        const agent_input *input = &queue[last] + 1, *run = input - queue_last_run(left);
        left -= queue_last_run(left);
        last = run->link;
        if (left)
            prefetch_run(world, last, left);
        while (input > run) {
            uint8_t row = (--input)->row;
            if (!bits_has(woken, row))
                continue;
            prefetch_actor(&world->actors, input->value.words[0] * (input->detail == KEY_ACTOR));
            inputs[count] = *input;
            inputs[count].link = firsts[row];
            firsts[row] = count++;
        }
    }
    workspace->inputs.count = count;
}

/* Likewise of its answers, which stay where they are. */
static void chain_answers(struct chunk *chunk, const uint64_t *woken, uint32_t *firsts, planned_visit *visit,
                          const planned_visit *end)
{
    given_answer *answers = chunk->checks.answers.items;
    for (uint32_t number = chunk->checks.answers.count; number; number--) {
        given_answer *given = &answers[number - 1];
        given->link = firsts[given->row];
        firsts[given->row] = number & -(uint32_t)bits_has(woken, given->row);
    }
    for (; visit < end; visit++) {
        visit->first_answer = firsts[visit->row];
        firsts[visit->row] = NO_ANSWER;
    }
}

static void list_visits(const sim *world, struct chunk *chunk, struct workspace *workspace)
{
    if (!ARRAY_RESERVE(workspace->inputs, (size_t)workspace->inputs.count + chunk->input_count) ||
        !ARRAY_RESERVE(workspace->planned, (size_t)workspace->planned.count + CHUNK_AGENTS + RECORD_LEAD)) {
        chunk->failed = true;
        return;
    }
    uint64_t woken[CHUNK_WORDS];
    for (uint32_t word = 0; word < CHUNK_WORDS; word++) {
        woken[word] = chunk->woken[word] & chunk->present[word];
        chunk->visited[word] |= woken[word];
    }
    memset(chunk->woken, 0, sizeof chunk->woken);
    chain_inputs(world, chunk, woken, workspace);
    planned_visit *first = workspace->planned.items, *next = first + workspace->planned.count;
    uint32_t *firsts = workspace->chains;
    if (chunk->uniform_program) {
        const struct program *program = sim_program(world, chunk->uniform_program);
        char *states = chunk->states;
        size_t bytes = chunk->uniform_bytes;
        BITS_EACH (row, word, CHUNK_WORDS, woken[word]) {
            *next++ = (planned_visit){(agent_state *)(states + row * bytes), program, row, firsts[row], NO_ANSWER};
            firsts[row] = NO_INPUT;
        }
    } else {
        BITS_EACH (row, word, CHUNK_WORDS, woken[word]) {
            agent_address at = {chunk, row};
            *next++ = (planned_visit){state_of(at), program_at(world, at), row, firsts[row], NO_ANSWER};
            firsts[row] = NO_INPUT;
        }
    }
    if (chunk->checks.answers.count)
        chain_answers(chunk, woken, firsts, first + workspace->planned.count, next);
    workspace->planned.count = (uint32_t)(next - first);
}

void plan_chunk(const pass *run, struct chunk *chunk, struct workspace *workspace)
{
    if (run->first)
        find_woken(run->world, chunk, workspace);
    else
        rounds_take_answers(chunk, run->world->kernels, run->answers);
    list_visits(run->world, chunk, workspace);
}

void plan_pad(struct workspace *workspace)
{
    planned_visit *end = workspace->planned.items + workspace->planned.count;
    for (uint32_t i = 0; workspace->planned.count && i < RECORD_LEAD; i++)
        end[i] = end[-1];
}

void plan_drop(struct workspace *workspace, uint32_t done)
{
    workspace->planned.count -= done;
    memmove(workspace->planned.items, workspace->planned.items + done,
            (workspace->planned.count + RECORD_LEAD) * sizeof(planned_visit));
}
