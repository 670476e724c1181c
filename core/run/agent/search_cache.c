/* A cache's memory, and new routes. */
#include "core/run/agent/search_cache.h"

enum {
    LEAST_WORDS = 1 << 9,
    MOST_WORDS = UINT16_MAX + 1,
    WORDS_PER_AGENT = 8,
    WORDS_PER_START = 4, /* A route is over twice as long, so the table stays half empty. */
};

void route_cache_clear(route_cache *cache)
{
    if (cache->used > 1)
        memset(cache->starts, 0, (cache->start_mask + 1) * sizeof *cache->starts);
    cache->used = cache->capacity ? 1 : 0;
    cache->unkept = 0;
}

void route_cache_fit(route_cache *cache, uint32_t agents)
{
    uint32_t capacity = LEAST_WORDS;
    while (capacity < MOST_WORDS && capacity / WORDS_PER_AGENT < agents)
        capacity *= 2;
    if (capacity <= cache->capacity)
        return;
    route_cache larger = {.words = malloc(capacity * sizeof(route_word)),
                          .starts = calloc(capacity / WORDS_PER_START, sizeof(route_place)),
                          .start_mask = capacity / WORDS_PER_START - 1,
                          .start_shift = (uint32_t)__builtin_clzll(capacity / WORDS_PER_START - 1),
                          .capacity = capacity,
                          .used = 1};
    bool made = larger.words && larger.starts;
    route_cache_free(made ? cache : &larger);
    if (made)
        *cache = larger;
}

void route_cache_free(route_cache *cache)
{
    free(cache->words);
    free(cache->starts);
}

static void save_record(agent *self)
{
    memcpy(self->space->before_search, self->state, self->tree->search_bytes);
}

bool route_change(agent *self, const route_step *step, bool *saved)
{
    if (!*saved)
        save_record(self);
    *saved = true;
    return route_perform(self, &self->space->held, step->action, step->subject, step->detail);
}

/* ---- New routes ---- */

static const search_outcome *walk(agent *self, route_draft *draft)
{
    workspace *space = self->space;
    save_record(self);
    space->held.count = 0;
    space->outcome = search_run(self, draft);
    if (space->outcome.fate != SEARCH_COMMITS)
        route_undo(self);
    return &space->outcome;
}

const search_outcome *route_walk_unkept(agent *self)
{
    return walk(self, &(route_draft){0});
}

static route_word *write_position(const agent *self, route_word *to)
{
    for (uint32_t i = 0; i < position_words(extent_of(self->tree)); i++)
        *to++ = position_word(self, extent_of(self->tree), i);
    return to;
}

/* Recording costs time too, so a cache that is too small is emptied only after many searches. */
static void count_unkept(route_cache *cache)
{
    if (++cache->unkept > cache->capacity)
        route_cache_clear(cache);
}

/* Runs the search and writes what is new in it. If all of that fits, points `*link` at the cache's first free word. */
static const search_outcome *walk_and_keep(agent *self, route_draft draft, route_place *link)
{
    route_cache *cache = &self->space->routes;
    const search_outcome *found = walk(self, &draft);
    if (self->parked)
        return found;
    size_t item_bytes = ((size_t)found->ended + found->begun + found->polled) * sizeof(item_index);
    size_t item_words = (item_bytes + sizeof(route_word) - 1) / sizeof(route_word);
    if ((size_t)(draft.end - draft.next) < 1 + OUTCOME_WORDS + position_words(extent_of(self->tree)) + item_words) {
        count_unkept(cache);
        return found;
    }
    route_note(&draft, (route_step){.action = ROUTE_END});
    route_word *items = write_position(self, draft.next + OUTCOME_WORDS);
    search_outcome kept = *found;
    kept.items = memcpy(items, found->items, item_bytes);
    memcpy(draft.next, &kept, sizeof kept);
    *link = (route_place)cache->used;
    cache->used = (uint32_t)(items + item_words - cache->words);
    return found;
}

static route_draft free_words(const route_cache *cache, uint32_t known_steps)
{
    return (route_draft){known_steps, cache->words + cache->used, cache->words + cache->capacity};
}

const search_outcome *route_add(agent *self, route_place *entry)
{
    route_cache *cache = &self->space->routes;
    route_draft draft = free_words(cache, 0);
    if (cache->capacity - cache->used < START_WORDS + position_words(extent_of(self->tree))) {
        count_unkept(cache);
        return route_walk_unkept(self);
    }
    route_start start = route_start_of(self);
    memcpy(draft.next, &start, sizeof start);
    draft.next = write_position(self, draft.next + START_WORDS);
    return walk_and_keep(self, draft, entry);
}

const search_outcome *route_add_branch(agent *self, route_step *fork, uint32_t known_steps)
{
    return walk_and_keep(self, free_words(&self->space->routes, known_steps), &fork->otherwise);
}
