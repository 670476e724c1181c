#include "core/run/reload_preview.h"

#include "core/base/text.h"
#include "core/run/lifecycle/migration.h"
#include "core/run/sandbox.h"

static bool key_may_lose_values(const tree_def *from, const tree_def *to, span name)
{
    key_index old_index = tree_find_key(from, name), new_index = tree_find_key(to, name);
    if (old_index == KEY_NONE || new_index == KEY_NONE)
        return false;
    const key_def *old = &from->keys[old_index], *edited = &to->keys[new_index];
    bool may = old->type != edited->type;
    for (uint32_t i = 0; !may && i < old->values.count; i++)
        may = !enum_find_word(edited->values, span_of(old->values.items[i]), &(uint32_t){0});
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

/* What one worker has counted. */
typedef struct tally {
    alignas(LINE_BYTES) reload_preview found;
    buffer encoded, pool, scratch, state; /* For decoding on trial. */
    bool failed;                          /* Memory ran out. */
} tally;

typedef struct census {
    const sim *world;
    sim *sandbox;
    tree_set accepted, next;
    bool counts_afresh;
    program_preview *plans; /* By number. */
    tally *tallies;         /* By worker. */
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
    error cause;
    uint32_t number = key_schema_find_program(run->sandbox, &plan->keys, &cause);
    if (!number) /* A tree that does not compile is for other checks to refuse. */
        return cause.code != ERROR_MEMORY || FAIL_MEMORY(err);
    plan->change = (migration){from, sim_program(run->sandbox, number), &plan->keys, &plan->match, NULL};
    return tree_match_add(&plan->match, &from->tree.outline, &plan->change.to->tree.outline) || FAIL_MEMORY(err);
}

/* Whether the agent has a value of its own in the key. */
static bool is_held(const sim *world, const catalog_key *key, const key_value *value, raw_value raw)
{
    if (value->cleared || (key->type == KEY_ACTOR && !actor_is_live(&world->actors, value->actor)))
        return false;
    if (key_type_is_text(key->type))
        return value->text.size && (key->initial.cleared || !text_equal(value->text, key->initial.text));
    if (key->type == KEY_ACTOR)
        return true;
    raw_value initial;
    raw_from_value(&initial, key->type, &key->initial, NULL);
    return memcmp(&raw, &initial, sizeof raw) != 0;
}

static bool loses_value(const census *run, const program_preview *plan, agent_address at, key_index index,
                        reload_preview *found)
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
    if (found->losing)
        return true;
    if (key->type == to->keys[target].type)
        error_set(&found->first_loss, ERROR_CONFLICT, "key \"%s\" of tree \"%s\" loses its value \"%s\"",
                  from->keys[index].name, from->tree.name, key->values.items[value.integer]);
    else
        error_set(&found->first_loss, ERROR_CONFLICT, "key \"%s\" of tree \"%s\" changes from %s to %s",
                  from->keys[index].name, from->tree.name, key_type_names[key->type],
                  key_type_names[to->keys[target].type]);
    return true;
}

/* DECODED_DAMAGED when memory runs out. */
static decoded_as foresee(const census *run, tally *own, const program_preview *plan, agent_address at)
{
    const agent_state *state = state_of(at);
    if (state->flags & (AGENT_OVER | AGENT_UNSTARTED))
        return DECODED_RUNNING;
    /* Without a pending request, the branch alone decides. */
    if (state->pending.kind == REQUEST_NONE) {
        const node_label *anchor = &plan->change.from->tree.node_labels.items[state_anchor(state)];
        return tree_match_find(&plan->match, anchor->id)->same_branch ? DECODED_RUNNING : DECODED_AFRESH;
    }
    buffer_clear(&own->pool);
    if (!buffer_reserve(&own->state, plan->change.to->state_bytes))
        return DECODED_DAMAGED;
    decoding how = {.world = run->world, .pool = &own->pool, .scratch = &own->scratch};
    return migration_recode(&plan->change, state, &at.chunk->text_pool, how, &own->encoded,
                            (agent_state *)own->state.bytes);
}

static void count_chunk(void *data, uint32_t index, uint32_t worker)
{
    const census *run = data;
    tally *own = &run->tallies[worker];
    struct chunk *chunk = run->world->ordered.items[index];
    BITS_EACH (row, word, CHUNK_WORDS, chunk->present[word])
        prefetch_at(chunk_state(chunk, row), 0);
    BITS_EACH (row, word, CHUNK_WORDS, chunk->present[word]) {
        agent_address at = {chunk, row};
        const program_preview *plan = &run->plans[chunk->members[row].program_number];
        if (!plan->change.to)
            continue;
        bool loses = false;
        ARRAY_EACH (key, plan->keys_at_risk)
            loses = loses || loses_value(run, plan, at, *key, &own->found);
        own->found.losing += loses;
        decoded_as outcome = run->counts_afresh ? foresee(run, own, plan, at) : DECODED_RUNNING;
        own->failed |= outcome == DECODED_DAMAGED;
        own->found.afresh += outcome == DECODED_AFRESH;
    }
}

static bool count_agents(sim *world, census *run, reload_preview *total, error *err)
{
    uint32_t workers = world->def.executor.workers;
    run->tallies = aligned_alloc(alignof(tally), workers * sizeof(tally));
    if (!run->tallies)
        return FAIL_MEMORY(err);
    memset(run->tallies, 0, workers * sizeof(tally));
    sim_for_each(world, world->ordered.count, count_chunk, run);
    bool failed = false;
    for (tally *each = run->tallies; each < run->tallies + workers; each++) {
        reload_preview_add(total, &each->found);
        failed |= each->failed;
        buffer_free(&each->encoded);
        buffer_free(&each->pool);
        buffer_free(&each->scratch);
        buffer_free(&each->state);
    }
    free(run->tallies);
    return !failed || FAIL_MEMORY(err);
}

bool sim_preview_reload(sim *world, tree_set accepted, tree_set next, bool counts_afresh, reload_preview *preview,
                        error *err)
{
    *preview = (reload_preview){0};
    uint32_t count = world->programs.entries.count;
    program_preview *plans = calloc((size_t)count + 1, sizeof *plans);
    census run = {world, sandbox_create(world, next), accepted, next, counts_afresh, plans, NULL};
    bool counted = (run.sandbox && plans) || FAIL_MEMORY(err), any = false;
    for (uint32_t number = 1; counted && number < count; number++) {
        if (world->programs.entries.items[number].agents)
            counted = prepare(&run, sim_program(world, number), &plans[number], err);
        any |= plans[number].change.to != NULL;
    }
    counted = counted && (!any || count_agents(world, &run, preview, err));
    for (uint32_t number = 1; plans && number < count; number++) {
        buffer_free(&plans[number].schema_bytes);
        key_schema_free(&plans[number].keys);
        tree_match_free(&plans[number].match);
        ARRAY_FREE(plans[number].keys_at_risk);
    }
    free(plans);
    sim_destroy(run.sandbox);
    return counted;
}
