#include "core/run/agent/search_cache.h"

static void save_state(agent_context *agent)
{
    memcpy(agent->workspace->before_search, agent->state, agent->program->search_bytes);
    agent->workspace->effects_before_search = agent->workspace->effects.count;
}

bool search_replay_change(agent_context *agent, const search_step *step, bool *saved)
{
    if (!*saved)
        save_state(agent);
    *saved = true;
    return step_perform(agent, &agent->workspace->search_events, step->action, step->subject, step->detail);
}

/* ---- New routes ---- */

static const search_outcome *walk(agent_context *agent, step_recorder *recorder)
{
    struct workspace *workspace = agent->workspace;
    save_state(agent);
    workspace->search_events.count = 0;
    workspace->outcome = search_run(agent, recorder);
    if (workspace->outcome.disposition != SEARCH_COMMITS)
        search_undo(agent);
    return &workspace->outcome;
}

const search_outcome *search_uncached(agent_context *agent)
{
    return walk(agent, &(step_recorder){0});
}

static cache_word *write_position(const agent_context *agent, cache_word *to)
{
    for (uint32_t i = 0; i < position_words(bounds_of(agent->program)); i++)
        *to++ = position_word(agent, bounds_of(agent->program), i);
    return to;
}

/* Recording costs time too, so a cache that is too small is emptied only after many searches. */
static void count_uncached(search_cache *cache)
{
    if (++cache->uncached > cache->capacity)
        search_cache_clear(cache);
}

/* Runs the search and writes what is new in it. If all of that fits, points `*link` at the cache's first free word. */
static const search_outcome *walk_and_cache(agent_context *agent, step_recorder recorder, cache_offset *link)
{
    search_cache *cache = &agent->workspace->searches;
    const search_outcome *found = walk(agent, &recorder);
    if (agent->parked)
        return found;
    size_t attachment_bytes = ((size_t)found->ended + found->begun + found->polled) * sizeof(attachment_index);
    size_t attachment_words = (attachment_bytes + sizeof(cache_word) - 1) / sizeof(cache_word);
    if ((size_t)(recorder.end - recorder.next) <
        1 + OUTCOME_WORDS + position_words(bounds_of(agent->program)) + attachment_words) {
        count_uncached(cache);
        return found;
    }
    step_record(&recorder, (search_step){.action = STEP_END});
    cache_word *attachments = write_position(agent, recorder.next + OUTCOME_WORDS);
    search_outcome kept = *found;
    kept.attachments = memcpy(attachments, found->attachments, attachment_bytes);
    memcpy(recorder.next, &kept, sizeof kept);
    *link = (cache_offset)cache->used;
    cache->used = (uint32_t)(attachments + attachment_words - cache->words);
    return found;
}

static step_recorder free_words(const search_cache *cache, uint32_t known_steps)
{
    return (step_recorder){known_steps, cache->words + cache->used, cache->words + cache->capacity};
}

const search_outcome *search_cache_add(agent_context *agent, cache_offset *entry)
{
    search_cache *cache = &agent->workspace->searches;
    step_recorder recorder = free_words(cache, 0);
    if (cache->capacity - cache->used < START_WORDS + position_words(bounds_of(agent->program))) {
        count_uncached(cache);
        return search_uncached(agent);
    }
    search_start start = search_start_of(agent);
    memcpy(recorder.next, &start, sizeof start);
    recorder.next = write_position(agent, recorder.next + START_WORDS);
    return walk_and_cache(agent, recorder, entry);
}

const search_outcome *search_cache_add_branch(agent_context *agent, search_step *fork, uint32_t known_steps)
{
    return walk_and_cache(agent, free_words(&agent->workspace->searches, known_steps), &fork->otherwise);
}
