#include "core/groups/sharing.h"

struct sharing *sharing_create(uint32_t workers)
{
    size_t bytes = sizeof(struct sharing) + workers * sizeof(sharing_output);
    struct sharing *shared = aligned_alloc(alignof(struct sharing), bytes);
    if (!shared)
        return NULL;
    memset(shared, 0, bytes);
    if (group_table_init(&shared->table))
        return shared;
    sharing_destroy(shared, workers);
    return NULL;
}

void sharing_destroy(struct sharing *shared, uint32_t workers)
{
    if (!shared)
        return;
    for (sharing_output *output = shared->outputs; output < shared->outputs + workers; output++) {
        ARRAY_FREE(output->writes);
        ARRAY_FREE(output->takes);
        ARRAY_FREE(output->cooldowns);
        ARRAY_FREE(output->changed_holders);
    }
    holdings_free(&shared->holdings);
    group_table_free(&shared->table);
    ARRAY_FREE(shared->undelivered);
    free(shared);
}

bool group_next_agent(const sim *world, group_number number, agent_walk *walk)
{
    if (number == WORLD_GROUP)
        return sim_next_agent(world, walk);
    const group *own = &world->shared->table.groups.items[number];
    while (walk->next_row < own->members.count)
        if (sim_address_of(world, own->members.items[walk->next_row++], &walk->at))
            return true;
    return false;
}
