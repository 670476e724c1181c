/* The cooldown of a tag (B53, B84), as the two decorators and the task that use one see it. An actor in no group is a
 * group of its own, so with the scope `group` it uses its own cooldown. */
#ifndef CORE_RUN_NODES_TAG_TIMER_H
#define CORE_RUN_NODES_TAG_TIMER_H

#include "core/groups/contention.h"
#include "core/groups/shared_cooldowns.h"
#include "core/run/nodes/cooldown_observer.h"

typedef struct tag_timer {
    name_id tag;
    uint32_t offset; /* Of the actor's own cooldown_end, in an agent's state. */
    uint8_t scope;   /* share_scope */
    bool add_to_existing;
    time_param duration;
} tag_timer;

static inline tag_timer tag_timer_of(node_setup *setup)
{
    tag_timer timer = {.tag = setup_folded_name(setup, NAMES_COOLDOWN_TAG),
                       .offset = setup_cooldown_offset(setup),
                       .scope = node_param(setup->def, "scope")->choice,
                       .add_to_existing = node_flag(setup->def, "add_to_existing"),
                       .duration = node_param(setup->def, "duration")->time};
    setup->program->is_elaborate |= timer.scope != SCOPE_ACTOR;
    return timer;
}

/* ---- The actor's own ---- */

static inline void tag_timer_start_own(agent_context *agent, const tag_timer *timer)
{
    cooldown_start(state_at(agent->state, timer->offset), agent->world->now, time_of(agent, timer->duration),
                   timer->add_to_existing);
}

static inline int64_t tag_timer_own_left(const agent_context *agent, const tag_timer *timer)
{
    return cooldown_time(*(const cooldown_end *)state_at(agent->state, timer->offset)) - agent->world->now;
}

/* ---- In any scope ---- */

static inline group_number tag_timer_group(const agent_context *agent, const tag_timer *timer)
{
    return group_in_scope(&agent->world->shared->table, agent->state->actor.slot, timer->scope);
}

/* The right to start it; 0 if the agent shares it with nobody. */
static inline resource_id tag_timer_resource(const agent_context *agent, const tag_timer *timer)
{
    group_number number = tag_timer_group(agent, timer);
    return number == NO_GROUP ? 0
                              : resource_of_cooldown(timer->tag, agent->world->shared->table.groups.items[number].id);
}

static inline void tag_timer_start(agent_context *agent, const tag_timer *timer)
{
    group_number number = tag_timer_group(agent, timer);
    if (number == NO_GROUP)
        tag_timer_start_own(agent, timer);
    else
        agent_add_effect(agent, (shared_effect){.kind = EFFECT_COOLDOWN,
                                                .time = time_of(agent, timer->duration),
                                                .group = number,
                                                .tag = timer->tag,
                                                .add_to_existing = timer->add_to_existing});
}

/* The agent sees at once what it has set itself. */
static inline int64_t tag_timer_left(const agent_context *agent, const tag_timer *timer)
{
    const sim *world = agent->world;
    group_number number = tag_timer_group(agent, timer);
    if (number == NO_GROUP)
        return tag_timer_own_left(agent, timer);
    cooldown_end end = shared_cooldown_end(&world->shared->table.groups.items[number], timer->tag);
    ARRAY_EACH (effect, agent->workspace->effects)
        if (effect->kind == EFFECT_COOLDOWN && effect->group == number && effect->tag == timer->tag)
            cooldown_start(&end, world->now, effect->time, effect->add_to_existing);
    return cooldown_time(end) - world->now;
}

/* For a decorator that will start the cooldown when its node is left. */
static inline resource_id tag_timer_held(const agent_context *agent, const struct attachment *decorator,
                                         const tag_timer *timer)
{
    return state_has_entered(agent->state, agent->program, decorator->node) ? tag_timer_resource(agent, timer) : 0;
}

/* Such as "0.8 s left for group pack". */
static inline void tag_timer_describe(const agent_context *agent, const tag_timer *timer, buffer *out)
{
    const struct sharing *shared = agent->world->shared;
    group_number number = tag_timer_group(agent, timer);
    cooldown_describe(tag_timer_left(agent, timer), out);
    if (number == NO_GROUP)
        return;
    if (number == WORLD_GROUP)
        buffer_printf(out, " for the world");
    else
        buffer_printf(out, " for group %s", shared->table.groups.items[number].name);
    if (!holdings_count(&shared->holdings, tag_timer_resource(agent, timer)))
        return;
    buffer_printf(out, "; held by ");
    contention_describe_holders(agent->world, tag_timer_resource(agent, timer), out);
}

#endif
