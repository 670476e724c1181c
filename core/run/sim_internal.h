/* The inside of a simulation. */
#ifndef CORE_RUN_SIM_INTERNAL_H
#define CORE_RUN_SIM_INTERNAL_H

#include "core/base/hints.h"
#include "core/run/agent/search_cache_memory.h"
#include "core/run/persist/codec.h"
#include "core/run/state/actors.h"
#include "core/run/state/chunk.h"
#include "core/run/state/program_cache.h"
#include "core/run/state/tag_cooldowns.h"
#include "core/run/tick/path_queue.h"

#include <stdalign.h>

typedef struct planned_visit {
    record *state;
    const program *tree;
    uint32_t place, first_input, first_answer;
} planned_visit;

typedef enum search_fate {
    SEARCH_COMMITS,
    SEARCH_DISCARDED, /* B32 */
    SEARCH_IGNORED,   /* B35 */
    SEARCH_AWAITS,    /* B33 */
} search_fate;

typedef struct search_outcome {
    node_index task; /* NO_NODE: the tree is done. */
    uint8_t tree_result, fate;
    bool rests;
    /* How many of `items` are to be deactivated (B23), then activated, then updated (B17). */
    uint16_t ended, begun, polled;
    const item_index *items;
    uint64_t left_lanes; /* Of the running tasks that it left. */
} search_outcome;

/* One worker's memory, large enough for any of the world's programs. */
typedef struct workspace {
    alignas(64) record *before_visit; /* The savepoints. */
    record *before_search;
    uint64_t *unended;  /* Noticed items that were active before the search, and that it has not ended yet. */
    item_index *netted; /* The items of `outcome`, with room for each twice. */
    search_outcome outcome;
    route_cache routes;
    event_array held;         /* The search's events. */
    ARRAY(key_index) touched; /* Keys that changed without the driver's knowledge. */
    buffer bytes;
    event_array events; /* Of this tick's visits. */
    uint32_t visits, most_events;
    ARRAY(planned_visit) planned; /* These three are for the job under way. */
    ARRAY(agent_input) inputs;
    uint32_t chains[CHUNK_AGENTS]; /* Each agent's first input or answer. All 0 between two uses. */
} workspace;

/* Where a reader of the output is. */
typedef struct output_cursor {
    uint32_t chunk, offset;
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

    ARRAY(chunk *) chunks;  /* By number; NULL for a free number. */
    ARRAY(chunk *) ordered; /* In order of creation. */
    ARRAY(chunk *) busy;    /* Those that this tick ran, in that order. */
    dense_pool chunk_memory;
    uint64_t next_serial;
    uint32_t agent_count, tidy_cursor, visited;

    ARRAY(agent_input) inputs;
    uint32_t most_inputs; /* In one tick, since the last trim. */
    trim_plan trims;
    buffer input_texts;
    map cleared_actors;           /* Removed in this tick, with the keys that hold them. */
    ARRAY(actor_ref) lost_agents; /* For the driver's copy of the blackboards. */
    map freed_slots;              /* In this tick. Cone watches must see them empty once. */
    size_t open_questions, unread_events;
    output_cursor question_cursor, event_cursor;

    workspace *workspaces;
    uint32_t workspace_record_bytes, workspace_items;
    shape_cache moving; /* These two serve moves between programs. */
    buffer recoded;
    map traced; /* The actors whose decisions are noted with their values. */
    bool traces_all;
};

static inline const char *world_text(const sim *world, name_id name)
{
    return names_text(&world->known.names, name);
}

static inline bool world_check_name(const sim *world, name_id name, error *err)
{
    return (name && name <= world->known.names.texts.count) ||
           FAIL(err, ERROR_INVALID, "%u is not the handle of a name", name);
}

/* The time up to which agents have run. */
static inline int64_t world_settled_time(const sim *world)
{
    return world->in_tick ? world->now - world->dt : world->now;
}

static inline pose_columns world_poses(const sim *world)
{
    return (pose_columns){world->actors.positions.flat, world->actors.forwards.flat};
}

static inline const program *world_program(const sim *world, uint32_t number)
{
    return world->programs.entries.items[number].compiled;
}

/* Whether the key holds an actor that was removed in this tick with its keys. */
static inline bool world_clears_key(const sim *world, const record *state, const flat_key *key)
{
    const actor_ref *held = record_at(state, key->offset);
    return key->type == KEY_ACTOR && held->generation && !actor_is_live(&world->actors, *held) &&
           map_get(&world->cleared_actors, actor_ref_bits(*held)) != MAP_MISSING;
}

/* Where an agent is. */
typedef struct seat {
    chunk *home;
    uint32_t place;
} seat;

/* False if the actor, which is live, has no agent. */
static inline bool world_seat(const sim *world, uint32_t slot, seat *found)
{
    uint32_t agent = world->actors.rows[slot].agent;
    if (agent == NO_AGENT)
        return false;
    *found = (seat){world->chunks.items[agent / CHUNK_AGENTS], agent % CHUNK_AGENTS};
    return true;
}

void world_explain_no_agent(const sim *world, actor_ref actor, error *err);

static inline bool world_find_agent(const sim *world, actor_ref actor, seat *found, error *err)
{
    if (actor_is_live(&world->actors, actor) && world_seat(world, actor.slot, found))
        return true;
    world_explain_no_agent(world, actor, err);
    return false;
}

static inline const program *seat_program(const sim *world, seat at)
{
    return world_program(world, at.home->sole_program ? at.home->sole_program : at.home->members[at.place].program);
}

static inline record *seat_record(seat at)
{
    return chunk_record(at.home, at.place);
}

static inline path_ticket path_ticket_for(seat at, const move *way, uint32_t lane_number)
{
    return (path_ticket){way->asked_tick, at.home->serial * CHUNK_AGENTS + at.place, seat_record(at)->actor,
                         lane_number};
}

/* Steps through the agents in order. Start with a zeroed walk. */
typedef struct agent_walk {
    uint32_t chunk, next_place;
    seat at;
} agent_walk;

bool world_next_agent(const sim *world, agent_walk *walk);
void world_clear_output(sim *world);
/* Adds the events that a worker holds for the chunk to the chunk's own. */
void world_adopt_events(const sim *world, chunk *home);
/* Puts the busy chunks' events in order, for sim_read_events. */
void world_publish_events(sim *world);
/* Makes sure that the chunk's output is read in this tick. */
void world_mark_busy(sim *world, chunk *home);
/* On the executor's workers, or on this thread if there is one job. */
void world_for_each(sim *world, uint32_t count, sim_job *job, void *data);
/* For a new program. */
bool world_fit_workspaces(sim *world, const program *tree);
/* For the number of agents. */
void world_fit_routes(sim *world);

#endif
