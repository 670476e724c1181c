/* The course of a tick, as a list of phases. It comes in four parts, since the game has its turn between them:
 *
 *   sim_begin_tick   frees the last tick's output, compacts, and advances the clock
 *   (inputs)         change actors at once, and queue whatever is for an agent
 *   sim_run          runs the phases before the agents, and then the agents, twice if they contend for a claim
 *   sim_answer       runs the agents that waited for custom checks, once for each round
 *
 * Whichever of the last two leaves no question open also runs the phases after the agents. */
#include "core/base/invariant.h"
#include "core/groups/contention.h"
#include "core/groups/shared_keys.h"
#include "core/motion/motion.h"
#include "core/run/lifecycle/arrivals.h"
#include "core/run/lifecycle/compact.h"
#include "core/run/replay.h"
#include "core/run/senses/agent_noises.h"
#include "core/run/senses/shared_target.h"
#include "core/run/senses/stimuli.h"
#include "core/run/spatial/actor_index.h"
#include "core/run/tick/budgeted_work.h"
#include "core/run/tick/output.h"
#include "core/run/tick/pass.h"
#include "core/run/tick/phase_clock.h"

#include <inttypes.h>

enum { TOKEN_TICK_BITS = 40, TOKEN_EPOCH_MASK = (1 << 23) - 1 };

#define LAST_TICK ((UINT64_C(1) << TOKEN_TICK_BITS) - 1)

/* ---- The phases ---- */

static void advance_clock(sim *world, int64_t dt)
{
    world->tick++;
    world->now += dt;
    world->dt = dt;
    world->in_tick = true;
    /* An actor starts at most one task in a tick (B4), and a tick that is lost and run anew has a new epoch. */
    world->run_token = (int64_t)((uint64_t)(world->def.epoch & TOKEN_EPOCH_MASK) << TOKEN_TICK_BITS | world->tick);
}

static void find_busy_chunks(sim *world)
{
    bool moved = world->actors.moved, clears_keys = world->cleared_actors.count;
    world->busy.count = 0;
    ARRAY_EACH (each, world->ordered) {
        struct chunk *chunk = *each;
        if (chunk->next_wake <= world->now || chunk->checks.polls.count || (moved && chunk->watches_places) ||
            clears_keys) {
            chunk->busy = true;
            world->busy.items[world->busy.count++] = chunk;
        }
    }
}

static void collect_questions(sim *world)
{
    size_t questions = 0;
    ARRAY_EACH (each, world->busy) {
        (*each)->checks.first_answer = questions;
        questions += (*each)->checks.asked_polls + (*each)->checks.parked.count;
        world->broken |= (*each)->failed;
    }
    world->open_questions = world->broken ? 0 : questions;
    world->question_cursor = (output_cursor){0};
}

static void count_visits(sim *world)
{
    world->visited = 0;
    for (uint32_t i = 0; i < world->def.executor.workers; i++)
        world->visited += world->workspaces[i].visits;
}

static void release_inputs(sim *world)
{
    raise_peak(&world->most_inputs, world->inputs.count);
    world->inputs.count = 0;
    world->input_texts.size = 0;
    map_clear(&world->cleared_actors);
    map_clear(&world->freed_slots);
    world->in_tick = false;
}

/* ---- Their order ---- */

static void before_inputs(sim *world, int64_t dt)
{
    memset(world->phase_nanos, 0, sizeof world->phase_nanos);
    phase_begin(world);
    output_clear(world);
    motion_clear_changes(world);
    compact_step(world);
    advance_clock(world, dt);
    groups_expire(&world->shared->table, world->now);
    shared_keys_deliver(world);
}

/* A phase that wakes agents must come before find_busy_chunks. */
static void before_agents(sim *world)
{
    arrivals_settle(world);
    motion_notice_inputs(world);
    shared_keys_deliver(world);
    shared_keys_clear_removed(world);
    contention_wake_waiters(world);
    count_budget_sharers(world);
    phase_end(world, PHASE_INPUTS);
    actor_index_refresh(world);
    stimuli_deliver(world);
    phase_end(world, PHASE_STIMULI);
    find_busy_chunks(world);
}

/* A phase that sends events must come before output_publish_events. */
static void after_agents(sim *world)
{
    world->actors.moved = false; /* The agents have seen that. What motion moves counts for the next tick. */
    if (!world->in_flush) {
        serve_budgeted_work(world);
        motion_advance(world);
        phase_end(world, PHASE_MOTION);
    }
    shared_keys_take_writes(world);
    shared_targets_settle(world);
    agent_noises_deliver(world);
    contention_settle(world);
    count_visits(world);
    output_publish_events(world);
    release_inputs(world);
    phase_end(world, PHASE_OUTPUT);
}

/* Returns the number of questions in the next round. */
static size_t run_agents(sim *world, const uint8_t *answers, bool first)
{
    ASSERT(world->in_tick);
    if (!world->broken)
        pass_run(world, answers, first);
    collect_questions(world);
    /* Only when the game has no more to answer is it known who asks for a resource together (B86). */
    while (!world->open_questions && !world->broken && contention_decide(world)) {
        pass_rerun_contenders(world);
        collect_questions(world);
    }
    phase_end(world, PHASE_TREES);
    if (!world->open_questions)
        after_agents(world);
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
    before_inputs(world, dt);
    return true;
}

size_t sim_run(sim *world)
{
    if (!world->in_tick || world->open_questions)
        return world->open_questions;
    before_agents(world);
    return run_agents(world, NULL, true);
}

size_t sim_answer(sim *world, const uint8_t *answers)
{
    phase_begin(world);
    return world->open_questions ? run_agents(world, answers, false) : 0;
}

int64_t sim_phase_nanos(const sim *world, tick_phase phase)
{
    return world->phase_nanos[phase];
}

static void wake_all(sim *world)
{
    for (agent_walk walk = {0}; sim_next_agent(world, &walk);)
        chunk_wake_and_drop_polls(walk.at.chunk, walk.at.row);
}

void sim_begin_flush(sim *world)
{
    ASSERT(!world->in_tick);
    output_clear(world);
    world->dt = 0;
    world->in_tick = world->in_flush = true;
    shared_keys_deliver(world);
}

void sim_end_flush(sim *world)
{
    wake_all(world); /* That drops the polls. */
    before_agents(world);
    run_agents(world, NULL, true);
    sim_answer_from_log(world, (span){0}, false);
    world->in_flush = false;
    wake_all(world); /* They have yet to decide. */
}
