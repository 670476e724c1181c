/* The world's queue of inputs. A chunk's inputs lie in runs of its own, and each is linked to the one before it. */
#ifndef CORE_RUN_STATE_INPUT_QUEUE_H
#define CORE_RUN_STATE_INPUT_QUEUE_H

#include "core/run/state/sim_state.h"

enum { INPUTS_PER_RUN = 32, RUNS_FETCHED_AHEAD = 4 };

/* Runs its body with `index` at the place of each queued input of the chunk, the newest first. */
#define QUEUED_EACH(index, world, chunk)                                                                               \
    for (uint32_t index = (chunk)->last_input, left_##index = (chunk)->input_count; left_##index--;                    \
         (index) = (world)->inputs.items[index].link)

static inline bool queue_reserve(sim *world)
{
    return ARRAY_RESERVE(world->inputs, (size_t)world->inputs.count + INPUTS_PER_RUN);
}

/* How many of a chunk's first `count` inputs, at least one, lie in the same run as the last of them. */
static inline uint32_t queue_last_run(uint32_t count)
{
    return (count - 1) % INPUTS_PER_RUN + 1;
}

/* After queue_reserve. The caller fills in the value, and wakes the agent. */
static ALWAYS_INLINE agent_input *queue_append(sim *world, agent_address at, agent_input_kind kind, name_id name,
                                               uint8_t detail)
{
    struct chunk *chunk = at.chunk;
    agent_input *queue = world->inputs.items;
    uint32_t link = chunk->last_input, index = link + 1;
    if (chunk->input_count++ % INPUTS_PER_RUN == 0) {
        index = world->inputs.count;
        world->inputs.count += INPUTS_PER_RUN;
        prefetch_at(&queue[index], sizeof *queue * INPUTS_PER_RUN * RUNS_FETCHED_AHEAD);
    }
    chunk->last_input = index;
    agent_input *input = &queue[index];
    prefetch_at(input, LINE_BYTES + sizeof *input);
    *input = (agent_input){.kind = (uint8_t)kind, .row = (uint8_t)at.row, .detail = detail, .name = name, .link = link};
    return input;
}

static ALWAYS_INLINE agent_input *queue_write(sim *world, agent_address at, name_id key, key_type type, bool by_driver,
                                              const struct program *program)
{
    if (by_driver && !program->keys_end_polls)
        chunk_wake(at.chunk, at.row);
    else
        chunk_wake_and_drop_polls(at.chunk, at.row);
    agent_input *input = queue_append(world, at, AGENT_INPUT_KEY, key, (uint8_t)type);
    input->author = by_driver ? AUTHOR_DRIVER : AUTHOR_UNNAMED + world->author;
    return input;
}

/* Any input whose value is one number. False when memory runs out. */
static inline bool queue_number(sim *world, agent_address at, agent_input_kind kind, name_id name, uint8_t detail,
                                uint64_t number)
{
    if (!queue_reserve(world))
        return false;
    chunk_wake_and_drop_polls(at.chunk, at.row);
    memcpy(&queue_append(world, at, kind, name, detail)->value, &number, sizeof number);
    return true;
}

typedef ARRAY(agent_input) input_list;

/* Copies the agent's inputs to an empty list, oldest first. It leaves out those that a change of its tree has made
 * void. False when memory runs out. */
bool queue_list(const sim *world, agent_address at, input_list *list);

static ALWAYS_INLINE void queue_finish(sim *world, agent_address at, uint64_t run, result outcome)
{
    chunk_wake(at.chunk, at.row);
    uint8_t detail = outcome == RESULT_SUCCESS ? RESULT_SUCCESS : RESULT_FAILURE;
    memcpy(&queue_append(world, at, AGENT_INPUT_FINISH, 0, detail)->value, &run, sizeof run);
}

#endif
