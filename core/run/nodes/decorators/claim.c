/* `claim` (B85) admits only so many agents to the nodes that claim the same token on the same target. Its mark says
 * that the agent took the token as it entered the node, and has not left since. */
#include "core/run/agent/trace.h"
#include "core/run/nodes/contender.h"

typedef struct claim_params {
    name_id token;
    share_scope scope;
    key_index target; /* KEY_NONE for none. */
    number_param limit;
} claim_params;

/* The second word is the resource that it took at its last entry, or 0. */
enum { TAKEN = LAST_HELD + 1, WORD_COUNT };

static uint32_t limit_of(const agent_context *agent, const claim_params *params)
{
    return (uint32_t)number_within(agent, params->limit, 0, LIMIT_CLAIM_HOLDERS);
}

static bool lacks_target(const agent_context *agent, const claim_params *params)
{
    return params->target != KEY_NONE && blackboard_slot(agent, params->target) == NO_SLOT;
}

/* The removal of the target is no change (B9), so this does not ask whether that still exists. */
static resource_id wanted_resource(const agent_context *agent, const claim_params *params)
{
    const group_table *table = &agent->world->shared->table;
    actor_ref self = agent->state->actor;
    group_number number = group_in_scope(table, self.slot, params->scope);
    uint64_t owner = number == WORLD_GROUP ? 0
                     : number == NO_GROUP  ? hash_mix(actor_ref_bits(self))
                                           : table->groups.items[number].id;
    return resource_of_claim(params->token, owner,
                             params->target == KEY_NONE ? (actor_ref){0}
                                                        : *(const actor_ref *)blackboard_field(agent, params->target));
}

static bool is_inside_with(const agent_context *agent, const struct attachment *decorator, resource_id resource)
{
    uint32_t cursor = 0;
    for (const struct attachment *other; (other = contender_next_alike(agent, decorator, &cursor));)
        if (is_marked(agent, other) && (resource_id)state_words(agent, other)[TAKEN] == resource)
            return true;
    return false;
}

/* Whether the agent has the resource already and may go on with it. One that has left its node counts as any other
 * holder until the tick ends, unless it comes back for another pass or in the search that has aborted it. */
static bool keeps(const agent_context *agent, const struct attachment *decorator, resource_id resource,
                  trial_kind trial)
{
    const holding *own = agent_holding(agent, resource);
    if (!own)
        return false;
    if (trial == TRIAL_NEXT_PASS || (trial && agent->state->pending.kind == REQUEST_TAKEOVER))
        return true;
    return own->granted_wave || is_inside_with(agent, decorator, resource);
}

/* The resource, if the agent can have it; otherwise 0. */
static resource_id available(const agent_context *agent, const struct attachment *decorator, trial_kind trial)
{
    const claim_params *params = decorator->params;
    if (lacks_target(agent, params))
        return 0;
    resource_id resource = wanted_resource(agent, params);
    bool has_room =
        keeps(agent, decorator, resource, trial) || agent_count_holders(agent, resource) < limit_of(agent, params);
    return has_room ? resource : 0;
}

static bool holds(agent_context *agent, const struct attachment *decorator)
{
    return available(agent, decorator, agent->trial);
}

/* As an operand of `or` or `not`, it can be entered while it is false. It then takes nothing. */
static void enter(agent_context *agent, const struct attachment *decorator, bool repeat)
{
    resource_id resource = available(agent, decorator, repeat ? TRIAL_NEXT_PASS : TRIAL_FIRST);
    state_words(agent, decorator)[TAKEN] = (int64_t)resource;
    set_mark(agent, decorator, resource);
    if (resource)
        contender_take(agent, decorator, resource, limit_of(agent, decorator->params));
}

static bool leave(agent_context *agent, const struct attachment *decorator)
{
    if (is_marked(agent, decorator))
        contender_note_held(agent, decorator);
    set_mark(agent, decorator, false);
    agent_add_effect(agent, (shared_effect){.kind = EFFECT_HOLDINGS});
    return false;
}

static bool is_entered(const agent_context *agent, const struct attachment *decorator)
{
    return state_has_entered(agent->state, agent->program, decorator->node);
}

/* A main task keeps it while it waits for its next pass (B71). */
static uint64_t held(const agent_context *agent, const struct attachment *decorator)
{
    const program_node *node = &agent->nodes[decorator->node];
    bool between_passes = node->is_main && agent_is_in(agent, node->parent) && agent->lanes[node->lane].main_repeats;
    return is_entered(agent, decorator) || between_passes ? (uint64_t)state_words(agent, decorator)[TAKEN] : 0;
}

static void imported(agent_context *agent, const struct attachment *decorator)
{
    bool had_it = held(agent, decorator) || (is_marked(agent, decorator) && is_entered(agent, decorator));
    resource_id resource = had_it ? available(agent, decorator, TRIAL_NONE) : 0;
    state_words(agent, decorator)[TAKEN] = (int64_t)resource;
}

/* ---- Observing ---- */

/* Its target or its group has changed, or it was imported into a world that has no room. */
static bool has_wrong_resource(const agent_context *agent, const struct attachment *decorator)
{
    return is_marked(agent, decorator) &&
           (resource_id)state_words(agent, decorator)[TAKEN] != wanted_resource(agent, decorator->params);
}

/* A main task cannot be aborted alone, so its parallel is. */
static void abort_if_wrong(agent_context *agent, const struct attachment *decorator)
{
    if (!is_entered(agent, decorator) || !has_wrong_resource(agent, decorator))
        return;
    const program_node *node = &agent->nodes[decorator->node];
    node_index aborted = node->is_main ? node->parent : node->index;
    if (agent->traced)
        trace_request(agent, "asks to abort", aborted, decorator->index);
    request_make(agent, (search_request){REQUEST_SELF_ABORT, RESULT_NONE, aborted, decorator->outermost});
}

/* Whether another polled observer of the node is false. That one has the agent visited when it turns true, and until
 * then the claim need not ask. */
static bool waits_for_another(agent_context *agent, const struct attachment *decorator)
{
    const program_node *node = &agent->nodes[decorator->node];
    for (const struct attachment *other = agent->attachments + node->first_attachment;
         other < agent->attachments + node->first_service; other = agent->attachments + other->end)
        if (other->behaviour != decorator->behaviour && other->behaviour->update && !other->asked_offset &&
            bits_has(agent->active, other->index) && !attachment_holds(agent, other))
            return true;
    return false;
}

/* It asks in every update, so that the token does not stay free while the agent could use it (B86). */
static void update(agent_context *agent, const struct attachment *decorator, int64_t elapsed)
{
    (void)elapsed;
    if (is_entered(agent, decorator))
        abort_if_wrong(agent, decorator);
    else if (!waits_for_another(agent, decorator))
        observer_react(agent, decorator);
}

static void schedule(agent_context *agent, const struct attachment *decorator)
{
    const claim_params *params = decorator->params;
    if (is_entered(agent, decorator)) {
        if (has_wrong_resource(agent, decorator))
            wake_next_tick(agent);
    } else if (waits_for_another(agent, decorator)) {
        return;
    } else if (decorator->outermost != decorator->index || available(agent, decorator, TRIAL_NONE)) {
        wake_next_tick(agent);
    } else if (!lacks_target(agent, params)) {
        agent_await_resource(agent, wanted_resource(agent, params));
    }
}

static bool is_due(const agent_context *agent, const struct attachment *decorator)
{
    (void)agent, (void)decorator;
    return true;
}

static void describe(agent_context *agent, const struct attachment *decorator, buffer *out)
{
    const claim_params *params = decorator->params;
    if (params->target != KEY_NONE)
        blackboard_describe(agent, params->target, out);
    if (lacks_target(agent, params))
        return;
    resource_id resource = wanted_resource(agent, params);
    uint32_t count = holdings_count(&agent->world->shared->holdings, resource);
    buffer_printf(out, "%s%u of %u taken%s%s", params->target == KEY_NONE ? "" : "; ", count, limit_of(agent, params),
                  params->scope == SCOPE_GROUP ? " in its group" : "", count ? ", by " : "");
    contention_describe_holders(agent->world, resource, out);
}

static void prepare(node_setup *setup)
{
    const node_def *def = setup->def;
    claim_params params = {.token = setup_folded_name(setup, NAMES_TOKEN),
                           .scope = node_param(def, "scope")->choice,
                           .target = node_param(def, "target")->key,
                           .limit = node_param(def, "limit")->number};
    SETUP_PARAMS(setup, params);
    setup->attachment->aborts |= ABORTS_SELF; /* It observes while it is held, whatever its mode. */
    if (params.target != KEY_NONE)
        setup_observe_key(setup, params.target);
}

const decorator_behaviour claim_decorator = {.prepare = prepare,
                                             .holds = holds,
                                             .notices_trial = true,
                                             .enter = enter,
                                             .leave = leave,
                                             .held = held,
                                             .imported = imported,
                                             .key_changed = abort_if_wrong,
                                             .update = update,
                                             .schedule = schedule,
                                             .state_words = WORD_COUNT,
                                             .lifetime = STATE_SURVIVES,
                                             .describe = describe,
                                             .is_due = is_due};
