#include "core/groups/contention.h"

#include "core/groups/shared_cooldowns.h"
#include "core/run/program/behaviour.h"
#include "core/run/state/agent_table.h"

enum { MOST_HOLDERS_NAMED = 4, MOST_HOLDERS_COMPARED = 256 };

/* ---- The index follows the agents ---- */

static resource_id held_through(const agent_context *agent, uint32_t holder)
{
    const struct attachment *decorator = &agent->attachments[agent->program->holders[holder]];
    return decorator->behaviour->held(agent, decorator);
}

static bool state_holds(const agent_context *agent, resource_id resource)
{
    for (uint32_t i = 0; i < agent->program->holder_count; i++)
        if (held_through(agent, i) == resource)
            return true;
    return false;
}

static void add_missing(sim *world, const agent_context *agent)
{
    for (uint32_t i = 0; i < agent->program->holder_count; i++) {
        resource_id resource = held_through(agent, i);
        if (resource && !agent_holding(agent, resource))
            world->broken |= !holdings_add(&world->shared->holdings, agent->state->actor.slot, resource);
    }
}

/* False if the slot has no agent. */
static bool open_holder(const sim *world, uint32_t slot, agent_context *agent)
{
    agent_address at;
    if (bits_has(world->actors.empty, slot) || !sim_address_of(world, slot, &at))
        return false;
    agent_open(agent, world, at, 0);
    return true;
}

static void match_state(sim *world, uint32_t slot)
{
    holding_index *index = &world->shared->holdings;
    agent_context agent;
    bool has_agent = open_holder(world, slot, &agent);
    for (holding *each = holdings_first_of_holder(index, slot), *next; each; each = next) {
        next = holding_at(index, each->next_of_holder);
        each->granted_wave = 0;
        if (!has_agent || !state_holds(&agent, each->resource))
            world->broken |= !holdings_remove(index, each);
    }
    if (has_agent)
        add_missing(world, &agent);
}

void contention_follow(sim *world, uint32_t slot)
{
    agent_context agent;
    if (!world->in_tick) {
        match_state(world, slot);
        return;
    }
    if (open_holder(world, slot, &agent))
        add_missing(world, &agent);
    if (holdings_first_of_holder(&world->shared->holdings, slot))
        world->broken |= !ARRAY_PUSH(world->shared->outputs->changed_holders, slot);
}

void contention_import(sim *world, agent_address at)
{
    agent_context agent;
    agent_open(&agent, world, at, 0);
    for (uint32_t i = 0; i < agent.program->holder_count; i++) {
        const struct attachment *decorator = &agent.attachments[agent.program->holders[i]];
        if (decorator->behaviour->imported)
            decorator->behaviour->imported(&agent, decorator);
    }
}

/* ---- A visit ---- */

/* A winner must run as it did before, or it might not use what others were refused for. So what others have won in
 * the same wave is hidden from it. It took none of that, or it would not have won. */
uint32_t agent_count_holders(const agent_context *agent, resource_id resource)
{
    const holding_index *index = &agent->world->shared->holdings;
    const holding *first = holdings_first(index, resource);
    if (!first)
        return 0;
    const holding *latest = holdings_first_of_holder(index, agent->state->actor.slot);
    bool is_hidden = index->wave && first->granted_wave == index->wave && latest && latest->granted_wave == index->wave;
    return is_hidden ? first->count_before_wave : first->count;
}

/* Returns how many effects of that kind it has added. */
static uint32_t pass_on(agent_context *agent, effect_kind kind, effect_array *list)
{
    ordered_effect entry = {.order = agent_order((agent_address){agent->chunk, agent->row}),
                            .agent = {agent->chunk, agent->row}};
    ARRAY_EACH (effect, agent->workspace->effects) {
        if (effect->kind != kind)
            continue;
        entry.rank = kind == EFFECT_TAKE && !entry.sequence ? effect->time : entry.rank;
        entry.effect = *effect;
        agent->chunk->failed |= !ARRAY_PUSH(*list, entry);
        entry.sequence++;
    }
    return entry.sequence;
}

bool contention_end_visit(agent_context *agent)
{
    sharing_output *output = &agent->world->shared->outputs[agent->worker];
    bool contends = !agent->parked && pass_on(agent, EFFECT_TAKE, &output->takes);
    if (contends) {
        agent->chunk->checks.has_contenders = true;
        /* Another agent's round may send the driver this one's keys as they were before its inputs. */
        bits_add(agent->chunk->checks.rewound, agent->row);
        /* For its checks, the driver was sent keys that the agent may now never write. */
        if (agent->first_answer != NO_ANSWER)
            agents_resend_keys((agent_address){agent->chunk, agent->row});
    } else if (!agent->parked) {
        pass_on(agent, EFFECT_COOLDOWN, &output->cooldowns);
        agent->chunk->failed |= !ARRAY_PUSH(output->changed_holders, agent->state->actor.slot);
    }
    agent->workspace->effects.count = 0;
    return contends;
}

static int by_rank(const void *left, const void *right)
{
    const ordered_effect *a = left, *b = right;
    if (a->rank != b->rank)
        return a->rank > b->rank ? -1 : 1;
    if (a->order != b->order)
        return a->order < b->order ? -1 : 1;
    return (a->sequence > b->sequence) - (a->sequence < b->sequence);
}

void contention_start_cooldowns(sim *world)
{
    SHARING_GATHER(world, cooldowns, by_rank);
    effect_array *starts = &world->shared->outputs->cooldowns;
    ARRAY_EACH (each, *starts)
        world->broken |= !shared_cooldown_start(world, each->effect.group, each->effect.tag, each->effect.time,
                                                each->effect.add_to_existing);
    starts->count = 0;
}

/* ---- Phases ---- */

void contention_wake_waiters(sim *world)
{
    holding_index *index = &world->shared->holdings;
    if (!index->any_signal)
        return;
    ARRAY_EACH (each, world->ordered) {
        chunk_watches *watches = (*each)->watches;
        BITS_EACH (row, word, watches ? CHUNK_WORDS : 0, watches->waiting[word])
            if (bits_has(index->signals, watches->awaited[row]))
                chunk_wake_and_drop_polls(*each, row);
    }
    memset(index->signals, 0, bits_words(SIGNAL_COUNT) * sizeof *index->signals);
    index->any_signal = false;
}

/* An agent gets all that it asks for or nothing, so that nested claims cannot block each other. */
static void serve_contender(sim *world, const ordered_effect *first, const ordered_effect *end)
{
    holding_index *index = &world->shared->holdings;
    chunk_wake(first->agent.chunk, first->agent.row);
    for (const ordered_effect *take = first; take < end; take++)
        if (holdings_count(index, take->effect.resource) >= take->effect.limit)
            return;
    uint32_t slot = state_of(first->agent)->actor.slot;
    for (const ordered_effect *take = first; take < end; take++)
        if (!holdings_find(index, slot, take->effect.resource))
            world->broken |= !holdings_add(index, slot, take->effect.resource);
    world->broken |= !ARRAY_PUSH(world->shared->outputs->changed_holders, slot);
}

bool contention_decide(sim *world)
{
    SHARING_GATHER(world, takes, by_rank);
    effect_array *takes = &world->shared->outputs->takes;
    uint32_t count = takes->count;
    world->shared->holdings.wave += count > 0;
    for (uint32_t first = 0, end = 1; first < count; end++) {
        if (end < count && takes->items[end].order == takes->items[first].order)
            continue;
        serve_contender(world, takes->items + first, takes->items + end);
        first = end;
    }
    takes->count = 0;
    return count;
}

void contention_settle(sim *world)
{
    contention_start_cooldowns(world);
    world->shared->holdings.wave = 0;
    sharing_output *outputs = world->shared->outputs;
    for (sharing_output *output = outputs; output < outputs + world->def.executor.workers; output++) {
        ARRAY_EACH (slot, output->changed_holders)
            match_state(world, *slot);
        output->changed_holders.count = 0;
    }
}

/* ---- Looking ---- */

static int by_slot(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

/* Lists at most `most` in order of slot, and returns how many. */
static uint32_t list_holders(const sim *world, resource_id resource, uint32_t *slots, uint32_t most)
{
    const holding_index *index = &world->shared->holdings;
    uint32_t count = 0;
    for (const holding *each = holdings_first(index, resource); each && count < most;
         each = holding_at(index, each->next))
        slots[count++] = each->slot;
    qsort(slots, count, sizeof *slots, by_slot);
    return count;
}

void contention_describe_holders(const sim *world, resource_id resource, buffer *out)
{
    uint32_t slots[MOST_HOLDERS_COMPARED], listed = list_holders(world, resource, slots, MOST_HOLDERS_COMPARED);
    uint32_t count = holdings_count(&world->shared->holdings, resource);
    for (uint32_t i = 0; i < listed && i < MOST_HOLDERS_NAMED; i++) {
        buffer_printf(out, "%s", !i ? "" : i + 1 == count ? " and " : ", ");
        actors_describe(&world->actors, slots[i], out);
    }
    if (count > MOST_HOLDERS_NAMED)
        buffer_printf(out, " and %u more", count - MOST_HOLDERS_NAMED);
}

bool sim_each_claim_holder(const sim *world, span token, span group_name, actor_ref target, actor_visitor *visit,
                           void *context, error *err)
{
    const group_table *table = &world->shared->table;
    group_number number = group_name.size ? group_find_or_fail(table, group_name, err) : WORLD_GROUP;
    if (number == NO_GROUP)
        return false;
    const holding_index *index = &world->shared->holdings;
    resource_id resource =
        resource_of_claim(catalog_find_tag(&world->known, token), table->groups.items[number].id, target);
    for (const holding *each = holdings_first(index, resource); each; each = holding_at(index, each->next))
        visit(context, sim_actor_in_slot(world, each->slot));
    return true;
}
