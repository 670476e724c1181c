/* The inside of a simulation. */
#ifndef CORE_RUN_STATE_SIM_STATE_H
#define CORE_RUN_STATE_SIM_STATE_H

#include "core/base/hints.h"
#include "core/run/paths/path_queue.h"
#include "core/run/persist/codec.h"
#include "core/run/state/actors.h"
#include "core/run/state/chunk.h"
#include "core/run/state/program_cache.h"
#include "core/run/state/search_cache_memory.h"
#include "core/run/state/tag_cooldowns.h"

#include <stdalign.h>

typedef struct planned_visit {
    agent_state *state;
    const struct program *program;
    uint32_t row, first_input, first_answer;
} planned_visit;

typedef enum search_disposition {
    SEARCH_COMMITS,
    SEARCH_DISCARDED, /* B32 */
    SEARCH_IGNORED,   /* B35 */
    SEARCH_AWAITS,    /* B33 */
} search_disposition;

typedef struct search_outcome {
    node_index task; /* NO_NODE: the tree is done. */
    uint8_t tree_result, disposition;
    bool rests;
    /* How many of `attachments` are to be deactivated (B23), then activated, then updated (B17). */
    uint16_t ended, begun, polled;
    const attachment_index *attachments;
    uint64_t left_lanes; /* Of the running tasks that it left. */
} search_outcome;

/* One worker's memory, large enough for any of the world's programs. */
struct workspace {
    alignas(64) agent_state *before_visit; /* The savepoints. */
    agent_state *before_search;
    uint64_t *unended; /* Noticed attachments that were active before the search, and that it has not ended yet. */
    attachment_index *netted; /* The attachments of `outcome`, with room for each twice. */
    search_outcome outcome;
    search_cache searches;
    event_array search_events; /* The search's events. */
    ARRAY(key_index) touched;  /* Keys that changed without the driver's knowledge. */
    buffer bytes;
    event_array events; /* Of this tick's visits. */
    uint32_t visits, most_events;
    ARRAY(planned_visit) planned; /* These three are for the job under way. */
    ARRAY(agent_input) inputs;
    uint32_t chains[CHUNK_AGENTS]; /* Each agent's first input or answer. All 0 between two uses. */
};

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
    bool in_tick; /* From sim_begin_tick until the last round is answered. */
    sim_navigation navigation;
    const kernel_set *kernels;

    catalog known;
    program_cache programs;
    actor_table actors;
    loose_cooldowns loose;
    path_queue paths;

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
    map cleared_actors;           /* Removed in this tick, with the keys that hold them. */
    ARRAY(actor_ref) lost_agents; /* For the driver's copy of the blackboards. */
    map freed_slots;              /* In this tick. Cone watches must see them empty once. */
    size_t open_questions, unread_events;
    output_cursor question_cursor, event_cursor;

    struct workspace *workspaces;
    uint32_t workspace_state_bytes, workspace_attachments;
    key_schema_cache moving; /* These two serve moves between programs. */
    buffer recoded;
    map traced; /* The actors whose decisions are noted with their values. */
    bool traces_all;
};

static inline const char *sim_text(const sim *world, name_id name)
{
    return names_text(&world->known.names, name);
}

static inline bool sim_check_name(const sim *world, name_id name, error *err)
{
    return (name && name <= world->known.names.texts.count) ||
           FAIL(err, ERROR_INVALID, "%u is not the handle of a name", name);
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
    const actor_ref *search_events = state_at(state, key->offset);
    return key->type == KEY_ACTOR && search_events->generation && !actor_is_live(&world->actors, *search_events) &&
           map_get(&world->cleared_actors, actor_ref_bits(*search_events)) != MAP_MISSING;
}

/* Where an agent is. */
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

static inline path_ticket path_ticket_for(agent_address at, const move_state *move, uint32_t lane_number)
{
    return (path_ticket){move->asked_tick, at.chunk->serial * CHUNK_AGENTS + at.row, state_of(at)->actor, lane_number};
}

/* Steps through the agents in order. Start with a zeroed walk. */
typedef struct agent_walk {
    uint32_t chunk_index, next_row;
    agent_address at;
} agent_walk;

bool sim_next_agent(const sim *world, agent_walk *walk);
void output_clear(sim *world);
/* Adds the events that a worker holds for the chunk to the chunk's own. */
void output_adopt_events(const sim *world, struct chunk *chunk);
/* Puts the busy chunks' events in order, for sim_read_events. */
void output_publish_events(sim *world);
/* Makes sure that the chunk's output is read in this tick. */
void output_mark_busy(sim *world, struct chunk *chunk);
/* On the executor's workers, or on this thread if there is one job. */
void sim_for_each(sim *world, uint32_t count, sim_job *job, void *data);
/* For a new program. */
bool workspaces_fit_program(sim *world, const struct program *program);
/* For the number of agents. */
void workspaces_fit_caches(sim *world);

#endif
