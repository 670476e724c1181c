/* All that the agents of a world share, and what their workers have for it in the tick under way. */
#ifndef CORE_GROUPS_SHARING_H
#define CORE_GROUPS_SHARING_H

#include "core/groups/group_table.h"
#include "core/groups/holdings.h"

/* A shared key that an agent's nodes have changed in this tick. */
typedef struct node_write {
    uint64_t order;
    agent_address writer;
    key_index key;
} node_write;

/* An effect of a visit, with its place among all those of the tick. */
typedef struct ordered_effect {
    int64_t rank;      /* Of a take: how long its agent has gone without the first resource that it asks for. */
    uint64_t order;    /* Its agent's. */
    uint32_t sequence; /* Among those of its agent. */
    agent_address agent;
    shared_effect effect;
} ordered_effect;

typedef ARRAY(ordered_effect) effect_array;

/* One worker's lists. */
typedef struct sharing_output {
    alignas(64) ARRAY(node_write) writes;
    effect_array takes, cooldowns;
    ARRAY(uint32_t) changed_holders; /* Slots. */
} sharing_output;

struct sharing {
    group_table table;
    holding_index holdings;
    ARRAY(group_number) undelivered; /* The groups that have such a value. One may be listed twice. */
    uint32_t deliveries; /* How often those were delivered. It tells the inputs of one tick or flush from the next. */
    sharing_output outputs[]; /* By worker. */
};

/* Moves the items of one list of every worker to that of the first, and sorts them. The order must be total, so that
 * nothing depends on which worker ran which agent. */
#define SHARING_GATHER(world, list, compare)                                                                           \
    do {                                                                                                               \
        sharing_output *into = (world)->shared->outputs;                                                               \
        for (sharing_output *from = into + 1; from < into + (world)->def.executor.workers; from++) {                   \
            ARRAY_EACH (item, from->list)                                                                              \
                (world)->broken |= !ARRAY_PUSH(into->list, *item);                                                     \
            from->list.count = 0;                                                                                      \
        }                                                                                                              \
        if (into->list.count > 1)                                                                                      \
            qsort(into->list.items, into->list.count, sizeof *into->list.items, compare);                              \
    } while (0)

/* NULL if memory runs out. */
struct sharing *sharing_create(uint32_t workers);
/* Accepts NULL. */
void sharing_destroy(struct sharing *shared, uint32_t workers);

/* Steps through the agents of a group's members. Start with a zeroed walk; `walk->at` is the agent. */
bool group_next_agent(const sim *world, group_number number, agent_walk *walk);

#endif
