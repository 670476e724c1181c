/* A workspace is the scratch memory of one worker, large enough for any of the simulation's programs. Nothing in it
 * outlasts a tick but the search cache. The simulation's own thread uses the first one outside a pass. */
#ifndef CORE_RUN_STATE_WORKSPACE_H
#define CORE_RUN_STATE_WORKSPACE_H

#include "core/run/state/chunk.h"
#include "core/run/state/search_cache_memory.h"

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

typedef struct agent_noise {
    uint64_t order; /* The maker's. */
    actor_ref source;
    float loudness;
} agent_noise;

/* A key that the search under way has changed (B81). */
typedef struct search_write {
    key_index key;
    uint32_t node; /* The writer's handle. */
} search_write;

typedef enum effect_kind {
    EFFECT_TAKE,     /* It has entered a node for which it needs a resource that it did not hold. */
    EFFECT_HOLDINGS, /* What it holds may have changed in another way. */
    EFFECT_COOLDOWN, /* It has started a shared cooldown. */
} effect_kind;

/* Something that the visit under way has done to what agents share. It is tentative until the visit ends. */
typedef struct shared_effect {
    effect_kind kind;
    uint32_t limit;    /* Of a take: how many may hold the resource. */
    uint64_t resource; /* Of a take. */
    int64_t time;      /* Of a take: how long the agent has gone without. Of a cooldown: its duration. */
    uint32_t group;    /* These three are of a cooldown. */
    name_id tag;
    bool add_to_existing;
} shared_effect;

struct workspace {
    /* The savepoints: copies of the agent's state from before its visit, and from before its search. */
    alignas(64) agent_state *before_visit;
    agent_state *before_search;
    uint64_t *unended;        /* Noticed attachments that were active before the search, and that it has not ended. */
    attachment_index *netted; /* The attachments of `outcome`, with room for each twice. */
    node_index chosen_child;  /* By the composite that the search has asked last. */
    uint32_t effects_before_search;
    search_outcome outcome;
    search_cache searches;
    event_array search_events;         /* Held back until the search is committed (B16). */
    ARRAY(search_write) search_writes; /* Empty outside a search and its commit. */
    ARRAY(shared_effect) effects;      /* Empty outside a visit. */
    ARRAY(uint32_t) releasing;         /* The slots of agents that have let go of a shared target in this tick (B95). */
    ARRAY(agent_noise) noises;         /* Those that agents have made in this tick. */
    buffer query_items, near_actors;
    ARRAY(key_index) touched;   /* Keys that changed without the driver's knowledge. */
    uint32_t touched_by_inputs; /* So many of those were not written by nodes. */
    buffer bytes;
    buffer encoded;     /* An agent on its way to another program. */
    event_array events; /* Of this tick's visits. */
    uint32_t visits, most_events;

    /* These three are for the job under way. */
    ARRAY(planned_visit) planned;
    ARRAY(agent_input) inputs;
    uint32_t chains[CHUNK_AGENTS]; /* Each agent's first input or answer. All 0 between two uses. */
};

/* Makes room for states of so many bytes with so many attachments. A failure leaves the workspace as it was. */
bool workspace_reserve(struct workspace *workspace, uint32_t state_bytes, uint32_t attachments);
void workspace_free(struct workspace *workspace);

#endif
