/* All that a simulation consists of. During a pass the workers only read this struct: what they change lies in the
 * chunks that they have taken and in their own workspaces. */
#ifndef CORE_RUN_STATE_SIM_STATE_H
#define CORE_RUN_STATE_SIM_STATE_H

#include "core/base/hints.h"
#include "core/run/state/actors.h"
#include "core/run/state/loose_cooldowns.h"
#include "core/run/state/program_table.h"
#include "core/run/state/service_writes.h"
#include "core/run/state/workspace.h"

/* Where a reader of the output is. */
typedef struct output_cursor {
    uint32_t chunk_index, offset;
} output_cursor;

struct sim {
    sim_def def;
    uint64_t tick;
    int64_t now, dt;
    int64_t run_token; /* Of any task that starts in this tick. */
    uint32_t subscription;
    bool move_to_as_action, has_navigation, broken;
    bool in_tick;    /* From sim_begin_tick until the last round is answered. */
    bool in_flush;   /* The open tick is a flush. */
    bool is_sandbox; /* See sandbox.h. */
    sim_navigation navigation;
    const kernel_set *kernels;
    int64_t phase_began, phase_nanos[PHASE_COUNT];

    catalog known;
    program_table programs;
    actor_table actors;
    loose_cooldowns loose;
    struct work_queue *work;
    struct path_queue *paths;
    struct sharing *shared;
    /* These are NULL until they are needed. */
    struct actor_index *index;
    struct stimuli *stimuli;
    struct query_job *query_jobs;
    struct crowd *crowd;
    /* The agents whose trees have a `sense`, and a `run_query` service, counted before the agents of a tick run. */
    uint32_t sensing_agents, querying_agents;

    ARRAY(struct chunk *) chunks;  /* By number; NULL for a free number. */
    ARRAY(struct chunk *) ordered; /* In order of creation. */
    ARRAY(struct chunk *) busy;    /* Those that this tick ran, in that order. */
    dense_pool chunk_memory;
    uint64_t next_serial;
    uint32_t agent_count, compact_cursor, visited;

    ARRAY(agent_input) inputs;
    uint32_t most_inputs; /* In one tick, since the last trim. */
    trim_plan trims;
    buffer input_texts;
    service_writes service_writes;
    map cleared_actors;           /* Removed in this tick, with the keys that hold them. */
    ARRAY(actor_ref) lost_agents; /* For the driver's copy of the blackboards. */
    ARRAY(actor_ref) arrivals;    /* Agents imported in this tick. */
    map freed_slots;              /* In this tick. Cone watches must see them empty once. */
    size_t open_questions, unread_events;
    output_cursor question_cursor, event_cursor;

    struct workspace *workspaces;
    uint32_t workspace_state_bytes, workspace_attachments;
    struct key_schema_cache *schema_cache; /* For the move of one agent to another program. */
    map traced;                            /* The actors whose decisions are noted with their values. */
    bool traces_all;
    name_table authors; /* Of writes, for their notes. */
    uint8_t author;     /* Of those that come now, counted from AUTHOR_UNNAMED. */
};

static inline const char *sim_text(const sim *world, name_id name)
{
    return names_text(&world->known.names, name);
}

static inline bool sim_check_name(const sim *world, name_id name, error *err)
{
    return names_check(&world->known.names, name, err);
}

/* The time up to which agents have run. */
static inline int64_t sim_settled_time(const sim *world)
{
    return world->in_tick ? world->now - world->dt : world->now;
}

static inline pose_columns sim_poses(const sim *world)
{
    return (pose_columns){world->actors.positions.horizontal, world->actors.forwards.horizontal};
}

static inline const struct program *sim_program(const sim *world, uint32_t number)
{
    return world->programs.entries.items[number].compiled;
}

/* Whether the key holds an actor that was removed in this tick with its keys. */
static inline bool sim_clears_key(const sim *world, const agent_state *state, const program_key *key)
{
    const actor_ref *held = state_at(state, key->offset);
    return key->type == KEY_ACTOR && held->generation && !actor_is_live(&world->actors, *held) &&
           map_get(&world->cleared_actors, actor_ref_bits(*held)) != MAP_MISSING;
}

/* Where an agent is stored. It holds until the next tick begins, when chunks may be merged. */
typedef struct agent_address {
    struct chunk *chunk;
    uint32_t row;
} agent_address;

/* False if the actor, which is live, has no agent. */
static inline bool sim_address_of(const sim *world, uint32_t slot, agent_address *found)
{
    uint32_t packed = world->actors.rows[slot].address;
    if (packed == NO_AGENT)
        return false;
    *found = (agent_address){world->chunks.items[packed / CHUNK_AGENTS], packed % CHUNK_AGENTS};
    ASSERT(bits_has(found->chunk->present, found->row) && chunk_state(found->chunk, found->row)->actor.slot == slot);
    return true;
}

void sim_fail_no_agent(const sim *world, actor_ref actor, error *err);

static inline bool sim_find_address(const sim *world, actor_ref actor, agent_address *found, error *err)
{
    if (actor_is_live(&world->actors, actor) && sim_address_of(world, actor.slot, found))
        return true;
    sim_fail_no_agent(world, actor, err);
    return false;
}

static inline const struct program *program_at(const sim *world, agent_address at)
{
    return sim_program(world, at.chunk->uniform_program ? at.chunk->uniform_program
                                                        : at.chunk->members[at.row].program_number);
}

static inline agent_state *state_of(agent_address at)
{
    return chunk_state(at.chunk, at.row);
}

/* Rises with the order of the agents. Like the address, it holds until the next tick begins. */
static inline uint64_t agent_order(agent_address at)
{
    return at.chunk->serial * CHUNK_AGENTS + at.row;
}

static inline path_request path_request_for(const sim *world, uint32_t slot, vec3 from, vec3 to, const char *filter)
{
    const actor_body *body = &world->actors.bodies[slot];
    return (path_request){from, to, body->radius, body->half_height, filter};
}

/* B92: fails if an agent in that slot would need walls that its mesh does not have. */
bool sim_check_walls(const sim *world, const struct program *program, uint32_t slot, error *err);

/* Steps through the agents in order. Start with a zeroed walk. */
typedef struct agent_walk {
    uint32_t chunk_index, next_row;
    agent_address at;
} agent_walk;

bool sim_next_agent(const sim *world, agent_walk *walk);
/* Runs the jobs on the executor's workers, or on this thread if there is only one job. */
void sim_for_each(sim *world, uint32_t count, sim_job *job, void *data);

static inline const tick_event *worker_events_at(const sim *world, event_range worker_events)
{
    return world->workspaces[worker_events.worker].events.items + worker_events.first;
}

/* Adds the events that a worker holds for the chunk to the chunk's own, so that more can follow them. */
void output_adopt_events(const sim *world, struct chunk *chunk);
/* Makes sure that the chunk's output is read in this tick. */
void output_mark_busy(sim *world, struct chunk *chunk);

#endif
