/* The course of a tick: a pass over the chunks that have something to do, and another after each round of checks. */
#include "core/run/lifecycle/agents.h"
#include "core/run/tick/pass.h"

#include <inttypes.h>

enum { TOKEN_TICK_BITS = 40, TOKEN_EPOCH_MASK = (1 << 23) - 1 };

#define LAST_TICK ((UINT64_C(1) << TOKEN_TICK_BITS) - 1)

static void finish_tick(sim *world)
{
    paths_serve(world);
    world->visited = 0;
    for (uint32_t i = 0; i < world->def.executor.workers; i++)
        world->visited += world->workspaces[i].visits;
    output_publish_events(world);
    world->in_tick = world->actors.moved = false;
    raise_peak(&world->most_inputs, world->inputs.count);
    world->inputs.count = 0;
    world->input_texts.size = 0;
    map_clear(&world->cleared_actors);
    map_clear(&world->freed_slots);
}

static size_t run_pass(sim *world, const uint8_t *answers, bool first)
{
    if (!world->broken)
        pass_run(world, answers, first);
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
    output_clear(world);
    compact_step(world);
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
    /* An actor starts at most one task in a tick (B4), and a tick that is repeated after a crash has a new epoch. */
    world->run_token = (int64_t)((uint64_t)(world->def.epoch & TOKEN_EPOCH_MASK) << TOKEN_TICK_BITS | world->tick);
    bool moved = world->actors.moved, clears = world->cleared_actors.count;
    world->busy.count = 0;
    ARRAY_EACH (each, world->ordered) {
        struct chunk *chunk = *each;
        if (chunk->next_wake <= world->now || chunk->polls.count || (moved && chunk->watches_cones) || clears) {
            chunk->busy = true;
            world->busy.items[world->busy.count++] = chunk;
        }
    }
    return run_pass(world, NULL, true);
}

size_t sim_answer(sim *world, const uint8_t *answers)
{
    return world->open_questions ? run_pass(world, answers, false) : 0;
}
