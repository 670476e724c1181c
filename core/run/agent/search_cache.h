/* Searches that a worker has run before, so that the next agent in the same position need not walk the tree.
 *
 * Where a search goes depends only on its start (the request, the running tasks, the active attachments) and on the
 * verdicts of the decorators that it meets. All else that it does to an agent goes through step_perform. So it can be
 * kept as a route: steps that branch on those verdicts, and where they end. No result depends on what is kept.
 *
 * In a cache's words, a route is its start, then steps up to a STEP_END, then a search_outcome, the position at the
 * end, and the outcome's attachments. A branch is the same without the start. */
#ifndef CORE_RUN_AGENT_SEARCH_CACHE_H
#define CORE_RUN_AGENT_SEARCH_CACHE_H

#include "core/base/hash.h"
#include "core/run/agent/search.h"

/* ---- An agent's position: what a search reads and changes itself ---- */

static inline uint32_t position_words(loop_bounds size)
{
    return size.lanes + size.attachment_words;
}

static inline cache_word position_word(const agent_context *agent, loop_bounds size, uint32_t index)
{
    if (index >= size.lanes)
        return state_active(agent->state)[index - size.lanes];
    cache_word word;
    memcpy(&word, (const char *)&agent_lanes(agent, size)[index] + offsetof(lane, task), sizeof word);
    return word;
}

static inline void take_position(agent_context *agent, loop_bounds size, const cache_word *from)
{
    agent_state *state = agent->state;
    lane *lanes = agent_lanes(agent, size);
    for (uint32_t i = 0; i < size.attachment_words; i++)
        state_active(state)[i] = from[size.lanes + i];
    for (uint32_t i = 0; i < size.lanes; i++)
        memcpy((char *)&lanes[i] + offsetof(lane, task), &from[i], sizeof *from);
}

/* ---- Starts ---- */

/* The position follows these words. */
typedef struct search_start {
    cache_word program;
    cache_word nodes; /* The state from `current` up to the request's result. */
    cache_word rest;  /* The request's node, and the flags. */
} search_start;

enum {
    START_WORDS = sizeof(search_start) / sizeof(cache_word),
    OUTCOME_WORDS = sizeof(search_outcome) / sizeof(cache_word),
};

_Static_assert(sizeof(search_step) == sizeof(cache_word) && sizeof(search_outcome) % sizeof(cache_word) == 0 &&
                   sizeof(lane) - offsetof(lane, task) == sizeof(cache_word) &&
                   offsetof(agent_state, pending.node) - offsetof(agent_state, current) == sizeof(cache_word),
               "routes are made of whole words");

static inline search_start search_start_of(const agent_context *agent)
{
    const agent_state *state = agent->state;
    cache_word nodes;
    memcpy(&nodes, state_at(state, offsetof(agent_state, current)), sizeof nodes);
    return (search_start){(uintptr_t)agent->program, nodes, (cache_word)state->flags << 16 | state->pending.node};
}

/* The entry that holds the agent's start, or else a free one. */
static ALWAYS_INLINE cache_offset *search_cache_find(const search_cache *cache, const agent_context *agent,
                                                     loop_bounds size)
{
    search_start start = search_start_of(agent);
    /* The products do not wait for each other. */
    uint64_t factor = HASH_GOLDEN_GAMMA * HASH_GOLDEN_GAMMA,
             hash = (start.program + start.nodes) * HASH_GOLDEN_GAMMA + start.rest * factor;
    for (uint32_t i = 0; i < position_words(size); i++) {
        factor *= HASH_GOLDEN_GAMMA;
        hash += position_word(agent, size, i) * factor;
    }
    for (uint32_t at = (uint32_t)(hash >> cache->start_shift);; at++) {
        cache_offset *entry = &cache->starts[at & cache->start_mask];
        if (!*entry)
            return entry;
        const cache_word *kept = cache->words + *entry;
        cache_word differs = (kept[0] ^ start.program) | (kept[1] ^ start.nodes) | (kept[2] ^ start.rest);
        for (uint32_t i = 0; !differs && i < position_words(size); i++)
            differs = kept[START_WORDS + i] ^ position_word(agent, size, i);
        if (!differs)
            return entry;
    }
}

/* ---- search_cache.c: searches that walk the tree. They start from the state as it is. ---- */

const search_outcome *search_uncached(agent_context *agent);
const search_outcome *search_cache_add(agent_context *agent, cache_offset *entry);
/* For the other verdict of `fork`, which is step number `known_steps` of its route. */
const search_outcome *search_cache_add_branch(agent_context *agent, search_step *fork, uint32_t known_steps);
/* A step that is no test, and so may change the state. The first in a search, for which `*saved` is false, copies the
 * state to `before_search`. */
bool search_replay_change(agent_context *agent, const search_step *step, bool *saved);

static inline void search_undo(agent_context *agent)
{
    memcpy(agent->state, agent->workspace->before_search, agent->program->search_bytes);
    agent->workspace->search_writes.count = 0;
    agent->workspace->effects.count = agent->workspace->effects_before_search;
}

/* ---- Following ---- */

/* As search_run, by a known route if there is one. The state has changed only if the search is to be committed. The
 * outcome lasts until the worker's next search. */
static ALWAYS_INLINE const search_outcome *search_cached(agent_context *agent, loop_bounds size)
{
    static const search_outcome interrupted = {.disposition = SEARCH_DISCARDED};
    const search_cache *cache = &agent->workspace->searches;
    agent->workspace->search_events.count = 0;
    /* A traced agent notes its refusals, which must not happen twice. */
    if (agent->traced || !cache->capacity)
        return search_uncached(agent);
    cache_offset *entry = search_cache_find(cache, agent, size);
    if (!*entry)
        return search_cache_add(agent, entry);

    uint32_t first_answer = agent->answer_cursor, first_event = agent->out->count;
    search_step *step = (search_step *)(cache->words + *entry + START_WORDS + position_words(size));
    bool saved = false;
    for (uint32_t taken = 1; step->action != STEP_END; taken++) {
        bool verdict = step->action == STEP_TEST ? step_perform(agent, NULL, STEP_TEST, step->subject, 0)
                                                 : search_replay_change(agent, step, &saved);
        if (verdict == step->verdict && !agent->parked) {
            step++;
        } else if (step->otherwise && !agent->parked) {
            step = (search_step *)(cache->words + step->otherwise);
        } else {
            if (saved)
                search_undo(agent);
            if (agent->parked)
                return &interrupted;
            agent->answer_cursor = first_answer;
            agent->out->count = first_event;
            return search_cache_add_branch(agent, step, taken);
        }
    }
    const search_outcome *outcome = (const search_outcome *)(step + 1);
    if (outcome->disposition == SEARCH_COMMITS)
        take_position(agent, size, (const cache_word *)outcome + OUTCOME_WORDS);
    else if (saved)
        search_undo(agent);
    return outcome;
}

#endif
