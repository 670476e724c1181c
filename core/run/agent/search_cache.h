/* Searches that a worker has run before, so that the next agent in the same position need not walk the tree.
 *
 * Where a search goes depends only on its start (the request, the running tasks, the active items) and on the verdicts
 * of the decorators that it meets. All else that it does to an agent goes through route_perform. So it can be kept as
 * a route: steps that branch on those verdicts, and where they end. No result depends on what is kept.
 *
 * In a cache's words, a route is its start, then steps up to a ROUTE_END, then a search_outcome, the position at the
 * end, and the outcome's items. A branch is the same without the start. */
#ifndef CORE_RUN_AGENT_SEARCH_CACHE_H
#define CORE_RUN_AGENT_SEARCH_CACHE_H

#include "core/base/hash.h"
#include "core/run/agent/search_steps.h"

/* ---- An agent's position: what a search reads and changes itself ---- */

static inline uint32_t position_words(extent size)
{
    return size.lanes + size.item_words;
}

static inline route_word position_word(const agent *self, extent size, uint32_t index)
{
    if (index >= size.lanes)
        return record_active(self->state)[index - size.lanes];
    route_word word;
    memcpy(&word, (const char *)&agent_lanes(self, size)[index] + offsetof(lane, task), sizeof word);
    return word;
}

static inline void take_position(agent *self, extent size, const route_word *from)
{
    record *state = self->state;
    lane *lanes = agent_lanes(self, size);
    for (uint32_t i = 0; i < size.item_words; i++)
        record_active(state)[i] = from[size.lanes + i];
    for (uint32_t i = 0; i < size.lanes; i++)
        memcpy((char *)&lanes[i] + offsetof(lane, task), &from[i], sizeof *from);
}

/* ---- Starts ---- */

/* The position follows these words. */
typedef struct route_start {
    route_word tree;
    route_word nodes; /* The record from `current` up to the request's result. */
    route_word rest;  /* The request's node, and the flags. */
} route_start;

enum {
    START_WORDS = sizeof(route_start) / sizeof(route_word),
    OUTCOME_WORDS = sizeof(search_outcome) / sizeof(route_word),
};

_Static_assert(sizeof(route_step) == sizeof(route_word) && sizeof(search_outcome) % sizeof(route_word) == 0 &&
                   sizeof(lane) - offsetof(lane, task) == sizeof(route_word) &&
                   offsetof(record, pending.node) - offsetof(record, current) == sizeof(route_word),
               "routes are made of whole words");

static inline route_start route_start_of(const agent *self)
{
    const record *state = self->state;
    route_word nodes;
    memcpy(&nodes, record_at(state, offsetof(record, current)), sizeof nodes);
    return (route_start){(uintptr_t)self->tree, nodes, (route_word)state->flags << 16 | state->pending.node};
}

/* The entry that holds the agent's start, or else a free one. */
static ALWAYS_INLINE route_place *route_find(const route_cache *cache, const agent *self, extent size)
{
    route_start start = route_start_of(self);
    /* The products do not wait for each other. */
    uint64_t factor = HASH_GOLDEN_GAMMA * HASH_GOLDEN_GAMMA,
             hash = (start.tree + start.nodes) * HASH_GOLDEN_GAMMA + start.rest * factor;
    for (uint32_t i = 0; i < position_words(size); i++) {
        factor *= HASH_GOLDEN_GAMMA;
        hash += position_word(self, size, i) * factor;
    }
    for (uint32_t at = (uint32_t)(hash >> cache->start_shift);; at++) {
        route_place *entry = &cache->starts[at & cache->start_mask];
        if (!*entry)
            return entry;
        const route_word *kept = cache->words + *entry;
        route_word differs = (kept[0] ^ start.tree) | (kept[1] ^ start.nodes) | (kept[2] ^ start.rest);
        for (uint32_t i = 0; !differs && i < position_words(size); i++)
            differs = kept[START_WORDS + i] ^ position_word(self, size, i);
        if (!differs)
            return entry;
    }
}

/* ---- routes.c: searches that walk the tree. They start from the record as it is. ---- */

const search_outcome *route_walk_unkept(agent *self);
const search_outcome *route_add(agent *self, route_place *entry);
/* For the other verdict of `fork`, which is step number `known_steps` of its route. */
const search_outcome *route_add_branch(agent *self, route_step *fork, uint32_t known_steps);
/* A step that is no test, and so may change the record. The first in a search, for which `*saved` is false, copies the
 * record to `before_search`. */
bool route_change(agent *self, const route_step *step, bool *saved);

static inline void route_undo(agent *self)
{
    memcpy(self->state, self->space->before_search, self->tree->search_bytes);
}

/* ---- Following ---- */

/* As search_run, by a known route if there is one. The record has changed only if the search is to be committed. The
 * outcome lasts until the worker's next search. */
static ALWAYS_INLINE const search_outcome *routes_search(agent *self, extent size)
{
    static const search_outcome interrupted = {.fate = SEARCH_DISCARDED};
    const route_cache *cache = &self->space->routes;
    self->space->held.count = 0;
    /* A traced agent notes its refusals, which must not happen twice. */
    if (self->traced || !cache->capacity)
        return route_walk_unkept(self);
    route_place *entry = route_find(cache, self, size);
    if (!*entry)
        return route_add(self, entry);

    uint32_t first_answer = self->answer_cursor, first_event = self->out->count;
    route_step *step = (route_step *)(cache->words + *entry + START_WORDS + position_words(size));
    bool saved = false;
    for (uint32_t taken = 1; step->action != ROUTE_END; taken++) {
        bool verdict = step->action == ROUTE_TEST ? route_perform(self, NULL, ROUTE_TEST, step->subject, 0)
                                                  : route_change(self, step, &saved);
        if (verdict == step->verdict && !self->parked) {
            step++;
        } else if (step->otherwise && !self->parked) {
            step = (route_step *)(cache->words + step->otherwise);
        } else {
            if (saved)
                route_undo(self);
            if (self->parked)
                return &interrupted;
            self->answer_cursor = first_answer;
            self->out->count = first_event;
            return route_add_branch(self, step, taken);
        }
    }
    const search_outcome *outcome = (const search_outcome *)(step + 1);
    if (outcome->fate == SEARCH_COMMITS)
        take_position(self, size, (const route_word *)outcome + OUTCOME_WORDS);
    else if (saved)
        route_undo(self);
    return outcome;
}

#endif
