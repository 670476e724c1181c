#include "core/run/places/query_queue.h"

#include "core/groups/contention.h"
#include "core/groups/shared_keys.h"
#include "core/run/agent/commit.h"
#include "core/run/agent/custom_checks.h"
#include "core/run/places/solve.h"

/* A service keeps to B80 and writes in the upkeep, unless it would take more work than this for all the other agents
 * with a query service to run its query in one tick. */
enum { MOST_WORK_AT_ONCE = 1 << 19 };

/* In place of a lane, in the ticket of a service. */
#define SERVICE_LANE UINT32_MAX

struct query_job {
    agent_address at;
    const place_query *query;
    query_result found;
};

static bool change_asks_game(const agent_context *agent, key_index index)
{
    const program_key *key = &agent->program->keys[index];
    for (uint32_t i = key->first_observer; agent->program->has_checks && i < key->end_observer; i++) {
        const struct attachment *whole =
            &agent->attachments[agent->attachments[agent->program->key_observers[i]].outermost];
        for (attachment_index operand = whole->index; operand < whole->end; operand++)
            if (agent->attachments[operand].asked_offset)
                return true;
    }
    return false;
}

/* At the end of a tick the game can no longer be asked, and a main task cannot be left. */
bool query_runs_at_once(const agent_context *agent, const place_query *query)
{
    uint32_t others = agent->world->querying_agents - 1;
    return (query->task != NO_NODE ? agent->nodes[query->task].is_main
                                   : others * query_estimate_work(agent, query) <= MOST_WORK_AT_ONCE) ||
           change_asks_game(agent, query->key);
}

/* 0 unless it waits. */
static uint64_t asked_tick(const agent_state *state, const struct program *program, const place_query *query)
{
    if (query->task != NO_NODE) {
        const lane *own = &state_lanes(state, program)[program->nodes[query->task].lane];
        return own->state == LANE_RUNNING && own->task == query->task ? (uint64_t)own->value : 0;
    }
    const int64_t *words = state_at(state, program->attachments[query->service].state.offset);
    return bits_has(state_active(state), query->service) ? (uint64_t)words[QUERY_ASKED_TICK] : 0;
}

const place_query *query_waiting_service(const agent_state *state, const struct program *program)
{
    const place_query *query = program->queries;
    while (query && (query->task != NO_NODE || !asked_tick(state, program, query)))
        query = query->next;
    return query;
}

static work_ticket ticket_of(const sim *world, agent_address at, const place_query *query)
{
    const struct program *program = program_at(world, at);
    return (work_ticket){asked_tick(state_of(at), program, query), agent_order(at), state_of(at)->actor,
                         query->task != NO_NODE ? program->nodes[query->task].lane : SERVICE_LANE, LINE_QUERIES};
}

void query_schedule(agent_context *agent, const place_query *query)
{
    work_ticket ticket = ticket_of(agent->world, (agent_address){agent->chunk, agent->row}, query);
    if (ticket.tick == agent->world->tick)
        agent->chunk->failed |= !ARRAY_PUSH(agent->chunk->output.tickets, ticket);
}

void queries_enqueue(sim *world, agent_address at)
{
    for (const place_query *query = program_at(world, at)->queries; query; query = query->next)
        if (ticket_of(world, at, query).tick)
            work_enqueue(world, ticket_of(world, at, query));
}

bool queries_in_use(const sim *world)
{
    ARRAY_EACH (entry, world->programs.entries)
        if (entry->agents && entry->compiled->queries)
            return true;
    return false;
}

/* ---- The work ---- */

static bool prepare(sim *world, work_job *job)
{
    agent_address at;
    if (!sim_find_address(world, job->ticket.actor, &at, NULL))
        return false;
    for (const place_query *query = program_at(world, at)->queries; query; query = query->next) {
        work_ticket due = ticket_of(world, at, query);
        if (due.tick != job->ticket.tick || due.lane != job->ticket.lane)
            continue;
        world->broken |=
            !world->query_jobs && !(world->query_jobs = calloc(WORK_LARGEST_WAVE, sizeof *world->query_jobs));
        if (world->query_jobs)
            world->query_jobs[job->index] = (struct query_job){.at = at, .query = query};
        return world->query_jobs;
    }
    return false;
}

static void run(const sim *world, work_job *job, uint32_t worker)
{
    struct query_job *own = &world->query_jobs[job->index];
    agent_context agent;
    agent_open(&agent, world, own->at, worker);
    own->found = query_solve(&agent, own->query);
    job->work = own->found.work;
    job->finished = true;
}

/* Does what the end of a visit would: the events, the driver's keys, the group's keys and the next visit. */
static void conclude(sim *world, const work_job *job)
{
    const struct query_job *own = &world->query_jobs[job->index];
    const place_query *query = own->query;
    struct chunk *chunk = own->at.chunk;
    agent_context agent;
    agent_open(&agent, world, own->at, 0);
    output_mark_busy(world, chunk);
    output_adopt_events(world, chunk);
    uint32_t first = chunk->output.events.count;
    agent.workspace->touched.count = 0;
    agent.uses_last_answers = true;
    result outcome = query_write(&agent, query, &own->found);
    if (query->task != NO_NODE)
        agent_end_task(&agent, &agent.lanes[job->ticket.lane], outcome);
    else
        state_words(&agent, &agent.attachments[query->service])[QUERY_ASKED_TICK] = 0;
    if (agent.workspace->effects.count)
        contention_end_visit(&agent);
    agent_report_keys(&agent);
    if (agent.program->shares_keys)
        shared_keys_note_writes(&agent);
    agent.workspace->touched.count = 0;
    chunk_claim_events(chunk, agent.row, first);
    chunk_wake_and_drop_polls(chunk, agent.row);
    chunk->changed = true;
    world->broken |= chunk->failed;
}

const work_kind query_work = {UINT32_MAX, prepare, run, conclude};
