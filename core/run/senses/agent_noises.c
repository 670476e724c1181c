#include "core/run/senses/agent_noises.h"

#include "core/run/senses.h"
#include "core/run/senses/stimuli.h"

void agent_make_noise(agent_context *agent, float loudness)
{
    agent_noise noise = {agent_order((agent_address){agent->chunk, agent->row}), agent->state->actor, loudness};
    agent->chunk->failed |= !ARRAY_PUSH(agent->workspace->noises, noise);
}

void agent_take_back_noises(agent_context *agent)
{
    struct workspace *own = agent->workspace;
    while (own->noises.count && same_actor(own->noises.items[own->noises.count - 1].source, agent->state->actor))
        own->noises.count--;
}

static int by_maker(const void *left, const void *right)
{
    const agent_noise *a = left, *b = right;
    return a->order != b->order ? (a->order > b->order) - (a->order < b->order)
                                : (a->loudness > b->loudness) - (a->loudness < b->loudness);
}

/* The order of noises decides what a full memory keeps, so it must not depend on the workers. */
void agent_noises_deliver(sim *world)
{
    struct workspace *first = world->workspaces;
    for (struct workspace *other = first + 1; other < first + world->def.executor.workers; other++) {
        ARRAY_EACH (each, other->noises)
            world->broken |= !ARRAY_PUSH(first->noises, *each);
        other->noises.count = 0;
    }
    if (!first->noises.count)
        return;
    qsort(first->noises.items, first->noises.count, sizeof *first->noises.items, by_maker);
    ARRAY_EACH (each, first->noises)
        world->broken |= !sim_make_noise(world, each->source, NULL, each->loudness, NULL);
    first->noises.count = 0;
    stimuli_deliver(world);
}
