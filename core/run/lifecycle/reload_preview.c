#include "core/run/reload_preview.h"

#include "core/base/text.h"
#include "core/run/lifecycle/migration.h"
#include "core/run/sandbox.h"

static bool has_word(const key_def *key, const char *word)
{
    for (uint32_t i = 0; i < key->values.count; i++)
        if (strcmp(key->values.items[i], word) == 0)
            return true;
    return false;
}

static bool key_may_lose_values(const tree_def *from, const tree_def *to, span name)
{
    key_index old_index = tree_find_key(from, name), new_index = tree_find_key(to, name);
    if (old_index == KEY_NONE || new_index == KEY_NONE)
        return false;
    const key_def *old = &from->keys[old_index], *edited = &to->keys[new_index];
    bool may = old->type != edited->type;
    for (uint32_t i = 0; !may && i < old->values.count; i++)
        may = !has_word(edited, old->values.items[i]);
    return may;
}

bool tree_may_lose_values(const tree_def *from, const tree_def *to)
{
    for (uint32_t i = 0; from != to && i < from->key_count; i++)
        if (key_may_lose_values(from, to, span_of(from->keys[i].name)))
            return true;
    return false;
}

/* What is the same for the agents of one program. */
typedef struct program_preview {
    migration change; /* To a program of the sandbox. Zeroed if there is nothing to count. */
    buffer schema_bytes;
    key_schema keys;
    tree_match match;
    ARRAY(key_index) keys_at_risk;
} program_preview;

typedef struct census {
    const sim *world;
    sim *sandbox;
    tree_set accepted, next;
    bool counts_afresh;
    buffer encoded, pool, scratch, state; /* For decoding on trial. */
    reload_preview *preview;
} census;

static bool prepare(const census *run, const struct program *from, program_preview *plan, error *err)
{
    const tree_def *accepted = tree_set_find(run->accepted, from->tree.name),
                   *next = tree_set_find(run->next, from->tree.name);
    for (key_index key = 0; accepted && next && key < from->key_count; key++)
        if (key_may_lose_values(accepted, next, span_of(from->keys[key].name)) && !ARRAY_PUSH(plan->keys_at_risk, key))
            return FAIL_MEMORY(err);
    if (!next || (!run->counts_afresh && !plan->keys_at_risk.count))
        return true;
    key_schema_encode(from, &plan->schema_bytes);
    reader in = reader_of(buffer_span(&plan->schema_bytes));
    if (plan->schema_bytes.failed || !key_schema_decode(&in, &plan->keys, err))
        return FAIL_MEMORY(err);
    uint32_t number = key_schema_find_program(run->sandbox, &plan->keys, err);
    if (!number)
        return err->code != ERROR_MEMORY; /* A tree that does not compile is for other checks to refuse. */
    plan->change = (migration){from, sim_program(run->sandbox, number), &plan->keys, &plan->match, NULL};
    return tree_match_add(&plan->match, &from->tree.outline, &plan->change.to->tree.outline) || FAIL_MEMORY(err);
}

/* Whether the agent has a value of its own in the key. */
static bool is_held(const sim *world, const catalog_key *key, const key_value *value, raw_value raw)
{
    if (value->cleared || (key->type == KEY_ACTOR && !actor_is_live(&world->actors, value->actor)))
        return false;
    if (key_holds_text(key->type))
        return value->text.size && (key->initial.cleared || !text_equal(value->text, key->initial.text));
    if (key->type == KEY_ACTOR)
        return true;
    raw_value initial;
    raw_from_value(&initial, key->type, &key->initial, NULL);
    return memcmp(&raw, &initial, sizeof raw) != 0;
}

static bool loses_value(const census *run, const program_preview *plan, agent_address at, key_index index)
{
    const struct program *from = plan->change.from, *to = plan->change.to;
    const catalog_key *key = &from->tree.layout.keys[index];
    key_index target = plan->keys.keys.items[index].target;
    raw_value raw = raw_of_key(state_of(at), &from->keys[index]);
    key_value value = raw_to_value(key->type, raw, &at.chunk->text_pool);
    if (key->type == KEY_ENUM)
        value.text = span_of(key->values.items[value.integer]);
    if (target == KEY_NONE || !is_held(run->world, key, &value, raw) || program_convert_value(to, target, &value))
        return false;
    if (run->preview->losing)
        return true;
    if (key->type == to->keys[target].type)
        error_set(&run->preview->first_loss, ERROR_CONFLICT, "key \"%s\" of tree \"%s\" loses its value \"%s\"",
                  from->keys[index].name, from->tree.name, key->values.items[value.integer]);
    else
        error_set(&run->preview->first_loss, ERROR_CONFLICT, "key \"%s\" of tree \"%s\" changes from %s to %s",
                  from->keys[index].name, from->tree.name, key_type_names[key->type],
                  key_type_names[to->keys[target].type]);
    return true;
}

/* DECODED_DAMAGED when memory runs out. */
static decoded_as foresee(census *run, const program_preview *plan, agent_address at)
{
    const agent_state *state = state_of(at);
    if (state->flags & (AGENT_OVER | AGENT_UNSTARTED))
        return DECODED_RUNNING;
    /* Without a pending request, the branch alone decides. */
    if (state->pending.kind == REQUEST_NONE) {
        const node_label *anchor = &plan->change.from->tree.node_labels.items[state_anchor(state)];
        return tree_match_find(&plan->match, anchor->id)->same_branch ? DECODED_RUNNING : DECODED_AFRESH;
    }
    buffer_clear(&run->pool);
    if (!buffer_reserve(&run->state, plan->change.to->state_bytes))
        return DECODED_DAMAGED;
    decoding how = {.world = run->world, .pool = &run->pool, .scratch = &run->scratch};
    return migration_recode(&plan->change, state, &at.chunk->text_pool, how, &run->encoded,
                            (agent_state *)run->state.bytes);
}

static bool count_agents(census *run, const program_preview *plans, error *err)
{
    for (agent_walk walk = {0}; sim_next_agent(run->world, &walk);) {
        const program_preview *plan = &plans[walk.at.chunk->members[walk.at.row].program_number];
        if (!plan->change.to)
            continue;
        bool loses = false;
        ARRAY_EACH (key, plan->keys_at_risk)
            loses = loses || loses_value(run, plan, walk.at, *key);
        run->preview->losing += loses;
        decoded_as outcome = run->counts_afresh ? foresee(run, plan, walk.at) : DECODED_RUNNING;
        if (outcome == DECODED_DAMAGED)
            return FAIL_MEMORY(err);
        run->preview->afresh += outcome == DECODED_AFRESH;
    }
    return true;
}

bool sim_preview_reload(const sim *world, tree_set accepted, tree_set next, bool counts_afresh, reload_preview *preview,
                        error *err)
{
    *preview = (reload_preview){0};
    uint32_t count = world->programs.entries.count;
    census run = {world, sandbox_create(world, next), accepted, next, counts_afresh, .preview = preview};
    program_preview *plans = calloc((size_t)count + 1, sizeof *plans);
    bool counted = (run.sandbox && plans) || FAIL_MEMORY(err), any = false;
    for (uint32_t number = 1; counted && number < count; number++) {
        if (world->programs.entries.items[number].agents)
            counted = prepare(&run, sim_program(world, number), &plans[number], err);
        any |= plans[number].change.to != NULL;
    }
    counted = counted && (!any || count_agents(&run, plans, err));
    for (uint32_t number = 1; plans && number < count; number++) {
        buffer_free(&plans[number].schema_bytes);
        key_schema_free(&plans[number].keys);
        tree_match_free(&plans[number].match);
        ARRAY_FREE(plans[number].keys_at_risk);
    }
    free(plans);
    buffer_free(&run.encoded);
    buffer_free(&run.pool);
    buffer_free(&run.scratch);
    buffer_free(&run.state);
    sim_destroy(run.sandbox);
    return counted;
}
