#include "core/run/plan.h"

#include "core/run/fetch.h"
#include "core/run/roster.h"
#include "core/run/rounds.h"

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
        fetch_actor(&world->actors, queue[at].value.words[0] * (queue[at].detail == KEY_ACTOR));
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

void plan_chunk(const pass *run, chunk *home, workspace *space)
{
    if (run->first)
        find_woken(run->world, home, space);
    else
        rounds_take_answers(home, run->world->kernels, run->answers);
    list_visits(run->world, home, space);
}

void plan_drop(workspace *space, uint32_t done)
{
    space->planned.count -= done;
    memmove(space->planned.items, space->planned.items + done,
            (space->planned.count + RECORD_LEAD) * sizeof(planned_visit));
}
