/* In a cache's words, a route is its start, then steps up to a ROUTE_END, then a search_outcome, the position at the
 * end, and the outcome's items. A branch is the same without the start. */
#include "core/run/routes.h"

enum {
    LEAST_WORDS = 1 << 9,
    MOST_WORDS = UINT16_MAX + 1,
    WORDS_PER_AGENT = 8,
    WORDS_PER_START = 4, /* A route is over twice as long, so the table stays half empty. */
    OUTCOME_WORDS = sizeof(search_outcome) / sizeof(route_word),
};

#define HASH_FACTOR UINT64_C(0x9E3779B97F4A7C15)

_Static_assert(sizeof(route_step) == sizeof(route_word) && sizeof(search_outcome) % sizeof(route_word) == 0 &&
                   sizeof(lane) - offsetof(lane, task) == sizeof(route_word),
               "routes are made of whole words");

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

/* ---- An agent's position: what a search reads and changes itself ---- */

static inline uint32_t position_words(extent size)
{
    return size.lanes + size.item_words;
}

static inline route_word lane_position(const lane *each)
{
    route_word word;
    memcpy(&word, (const char *)each + offsetof(lane, task), sizeof word);
    return word;
}

static inline route_word position_word(const agent *self, extent size, uint32_t index)
{
    return index < size.lanes ? lane_position(&self->lanes[index]) : self->active[index - size.lanes];
}

static route_word *write_position(const agent *self, route_word *to)
{
    for (uint32_t i = 0; i < position_words(extent_of(self->tree)); i++)
        *to++ = position_word(self, extent_of(self->tree), i);
    return to;
}

static inline void take_position(agent *self, extent size, const route_word *from)
{
    for (uint32_t i = 0; i < size.item_words; i++)
        self->active[i] = from[size.lanes + i];
    for (uint32_t i = 0; i < size.lanes; i++)
        memcpy((char *)&self->lanes[i] + offsetof(lane, task), &from[i], sizeof *from);
}

static inline bool is_at(const agent *self, extent size, const route_word *position)
{
    for (uint32_t i = 0; i < position_words(size); i++)
        if (position[i] != position_word(self, size, i))
            return false;
    return true;
}

/* ---- Starts ---- */

/* The position follows these words. */
typedef struct route_start {
    route_word tree, request;
} route_start;

enum { START_WORDS = sizeof(route_start) / sizeof(route_word) };

static inline route_start start_of(const agent *self, search_request request, node_index limit)
{
    const record *state = self->state;
    route_word traits = (state->flags & (AGENT_NO_CONTROLLER | AGENT_ONCE)) * 2U + (state->subtree_root != NO_NODE);
    route_word nodes = (route_word)request.node << 16 | (route_word)limit << 32 | (route_word)state->current << 48;
    return (route_start){(uintptr_t)self->tree, nodes | traits << 12 | (route_word)request.result << 8 | request.kind};
}

/* The entry that holds this start, or else a free one. */
static ALWAYS_INLINE route_place *find_start(const route_cache *cache, const agent *self, extent size,
                                             route_start start)
{
    uint64_t hash = (start.tree ^ start.request) * HASH_FACTOR;
    for (uint32_t i = 0; i < position_words(size); i++)
        hash = (hash + position_word(self, size, i)) * HASH_FACTOR;
    for (uint32_t at = (uint32_t)(hash >> 48);; at++) {
        route_place *entry = &cache->starts[at & cache->start_mask];
        const route_word *kept = cache->words + *entry;
        if (!*entry || (kept[0] == start.tree && kept[1] == start.request && is_at(self, size, kept + START_WORDS)))
            return entry;
    }
}

/* ---- New routes ---- */

static const search_outcome *search_unkept(agent *self, search_request request, node_index limit)
{
    self->space->outcome = search_run(self, request, limit, &(route_draft){0});
    return &self->space->outcome;
}

/* Recording costs time too, so a cache that is too small is emptied only after many searches. */
static void count_unkept(route_cache *cache)
{
    if (++cache->unkept > cache->capacity)
        route_cache_clear(cache);
}

/* Runs the search and writes what is new in it. If all of that fits, points `*link` at the cache's first free word. */
static const search_outcome *search_and_keep(agent *self, search_request request, node_index limit, route_draft draft,
                                             route_place *link)
{
    route_cache *cache = &self->space->routes;
    search_outcome *found = &self->space->outcome;
    *found = search_run(self, request, limit, &draft);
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

static const search_outcome *add_route(agent *self, search_request request, node_index limit, route_place *entry)
{
    route_cache *cache = &self->space->routes;
    route_draft draft = free_words(cache, 0);
    if (cache->capacity - cache->used < START_WORDS + position_words(extent_of(self->tree))) {
        count_unkept(cache);
        return search_unkept(self, request, limit);
    }
    route_start start = start_of(self, request, limit);
    memcpy(draft.next, &start, sizeof start);
    draft.next = write_position(self, draft.next + START_WORDS);
    return search_and_keep(self, request, limit, draft, entry);
}

/* ---- Known routes ---- */

static ALWAYS_INLINE const search_outcome *follow(agent *self, extent size, search_request request, node_index limit)
{
    static const search_outcome interrupted = {.discarded = true};
    workspace *space = self->space;
    const route_cache *cache = &space->routes;
    route_place *entry = find_start(cache, self, size, start_of(self, request, limit));
    if (!*entry)
        return add_route(self, request, limit, entry);

    uint32_t first_answer = self->answer_cursor, first_event = self->out->count;
    route_step *step = (route_step *)(cache->words + *entry + START_WORDS + position_words(size));
    for (uint32_t taken = 1; step->action != ROUTE_END; taken++) {
        bool verdict = route_perform(self, &space->held, step->action, step->subject, step->detail);
        if (self->parked)
            return &interrupted;
        if (verdict == step->verdict) {
            step++;
        } else if (step->otherwise) {
            step = (route_step *)(cache->words + step->otherwise);
        } else {
            memcpy(self->state, space->before_search, self->tree->search_bytes);
            self->answer_cursor = first_answer;
            self->out->count = first_event;
            space->held.count = 0;
            return search_and_keep(self, request, limit, free_words(cache, taken), &step->otherwise);
        }
    }
    take_position(self, size, (const route_word *)(step + 1) + OUTCOME_WORDS);
    return (const search_outcome *)(step + 1);
}

const search_outcome *routes_search(agent *self, search_request request, node_index limit)
{
    self->space->held.count = 0;
    /* A traced agent notes its refusals, which must not happen twice. */
    if (self->traced || !self->space->routes.capacity)
        return search_unkept(self, request, limit);
    return is_narrow(self->tree) ? follow(self, NARROW, request, limit)
                                 : follow(self, extent_of(self->tree), request, limit);
}
