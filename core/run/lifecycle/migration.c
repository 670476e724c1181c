#include "core/run/lifecycle/migration.h"

#include "core/base/text.h"
#include "core/groups/contention.h"
#include "core/run/agent/attachments.h"
#include "core/run/agent/commit.h"
#include "core/run/state/tag_cooldowns.h"

attachment_index migration_find_attachment(const migration *change, uint32_t index)
{
    if (change->copy)
        return change->copy->attachments.items[index].index;
    uint64_t id = change->from->tree.attachment_labels.items[index].id;
    const node_match *now = tree_match_find(change->match, id);
    if (now && now->is_gone)
        return NO_ATTACHMENT;
    return (attachment_index)map_get(&change->to->tree.attachment_by_id, now ? now->id : id);
}

attachment_index migration_find_unedited(const migration *change, uint32_t index)
{
    attachment_index found = migration_find_attachment(change, index);
    return found != NO_ATTACHMENT && change->to->tree.attachment_labels.items[found].signature ==
                                         change->from->tree.attachment_labels.items[index].signature
               ? found
               : NO_ATTACHMENT;
}

decoded_as migration_recode(const migration *change, const agent_state *state, const buffer *pool, decoding how,
                            buffer *encoded, agent_state *next)
{
    buffer_clear(encoded);
    agent_encode(state, change->from, pool, NULL, encoded);
    how.keys = change->keys;
    how.program = change->to;
    how.match = change->match;
    how.actor = state->actor;
    reader in = reader_of(buffer_span(encoded));
    return encoded->failed ? DECODED_DAMAGED : agent_decode(&how, &in, next);
}

/* Whether the codec makes the same of the agent. A lack of memory proves nothing, so it counts as agreement. */
static bool codec_agrees(const migration *change, const agent_state *state, decoding how, decoded_as outcome,
                         const agent_state *copied)
{
    const buffer *own_pool = how.pool;
    buffer pool = {0}, expected = {0}, found = {0};
    agent_state *decoded = malloc(change->to->state_bytes);
    how.pool = &pool;
    decoded_as by_codec =
        decoded ? migration_recode(change, state, own_pool, how, &expected, decoded) : DECODED_DAMAGED;
    bool agrees = by_codec == outcome || by_codec == DECODED_DAMAGED;
    if (by_codec == outcome && (outcome == DECODED_RUNNING || how.afresh)) {
        buffer_clear(&expected);
        agent_encode(decoded, change->to, &pool, NULL, &expected);
        agent_encode(copied, change->to, own_pool, NULL, &found);
        agrees = text_equal(buffer_span(&expected), buffer_span(&found)) || expected.failed || found.failed ||
                 pool.failed || own_pool->failed;
    }
    free(decoded);
    buffer_free(&pool);
    buffer_free(&expected);
    buffer_free(&found);
    return agrees;
}

static decoded_as recode(const migration *change, const agent_context *agent, bool afresh, agent_state *next)
{
    buffer *pool = &agent->chunk->text_pool;
    decoding how = {.world = agent->world, .pool = pool, .scratch = &agent->workspace->bytes, .afresh = afresh};
    decoded_as outcome;
    if (!change->copy || !state_copy_apply(change->copy, &how, agent->state, next, &outcome))
        return migration_recode(change, agent->state, pool, how, &agent->workspace->encoded, next);
    ASSERT(codec_agrees(change, agent->state, how, outcome, next));
    return outcome;
}

static void deactivate_lost(const migration *change, agent_context *agent, const agent_state *next)
{
    BITS_EACH (index, word, agent->program->attachment_words, agent->active[word]) {
        attachment_index kept = migration_find_unedited(change, index);
        if (kept == NO_ATTACHMENT || !bits_has(state_active(next), kept))
            attachment_deactivate(agent, (attachment_index)index);
    }
}

static bool has_new_tag(const migration *change)
{
    for (uint32_t i = 0; i < change->to->tag_count; i++)
        if (!program_use(change->from, change->to->tags[i].name)->tag_offset)
            return true;
    return false;
}

decoded_as migration_leave(const migration *change, sim *world, agent_context *agent, bool restarts, agent_state *next)
{
    uint8_t flags = agent->state->flags;
    decoded_as outcome = restarts ? DECODED_AFRESH : recode(change, agent, false, next);
    if (outcome == DECODED_AFRESH) {
        if (!(flags & (AGENT_OVER | AGENT_UNSTARTED)))
            agent_stop(agent);
        if (agent->workspace->effects.count)
            contention_end_visit(agent);
        outcome = recode(change, agent, true, next);
        if (restarts || !(flags & AGENT_OVER))
            next->flags = (uint8_t)((next->flags & ~AGENT_OVER) | AGENT_UNSTARTED);
    }
    if (outcome == DECODED_DAMAGED)
        return outcome;
    deactivate_lost(change, agent, next);
    cooldowns_hand_over(world, agent->state, change->from, next, change->to);
    if (has_new_tag(change))
        cooldowns_take_up(world, next, change->to);
    return outcome;
}
