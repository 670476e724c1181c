#include "core/run/sandbox.h"
#include "core/groups/shared_cooldowns.h"
#include "core/groups/shared_keys.h"
#include "core/run/state/input_queue.h"

sim *sandbox_create(const sim *world, tree_set trees)
{
    sim *sandbox =
        sim_create(&(sim_def){.up = world->def.up, .unit = world->def.unit, .most_actors = UINT32_MAX, .trees = trees});
    if (sandbox) {
        sandbox->now = world->now;
        sandbox->in_tick = sandbox->is_sandbox = true;
    }
    return sandbox;
}

actor_ref sandbox_refer_to(sim *sandbox, uint64_t id)
{
    return actors_find_or_await(&sandbox->actors, id);
}

static bool add_named_actor(sim *sandbox, const sim *world, span name, error *err)
{
    sim_actor found;
    return !sim_get_actor(world, sim_find_named_actor(world, name), &found, NULL) ||
           sim_find_actor(sandbox, found.id).generation || sim_find_named_actor(sandbox, name).generation ||
           sim_add_actor(sandbox, (actor_ref){sandbox->actors.slots, 1}, &(sim_actor){.id = found.id, .name = name},
                         err);
}

bool sandbox_add_default_actors(sim *sandbox, const sim *world, const tree_def *tree, error *err)
{
    /* A name means the actor of the agent's own "group/" if there is one, so both candidates are needed. */
    const char *own = actors_name(&sandbox->actors, SANDBOX_ACTOR.slot), *slash = strrchr(own, '/');
    buffer in_group = {0};
    bool added = true;
    for (const key_def *key = tree->keys + 1; added && key < tree->keys + tree->key_count; key++) {
        if (key->type != KEY_ACTOR || key->initial.cleared)
            continue;
        buffer_clear(&in_group);
        buffer_put(&in_group, own, slash ? (size_t)(slash - own) + 1 : 0);
        buffer_put(&in_group, key->initial.text.bytes, key->initial.text.size);
        added = in_group.failed ? FAIL_MEMORY(err)
                                : add_named_actor(sandbox, world, buffer_span(&in_group), err) &&
                                      add_named_actor(sandbox, world, key->initial.text, err);
    }
    buffer_free(&in_group);
    return added;
}

static void copy_cooldown(void *context, const sim_cooldown *cooldown)
{
    sim *sandbox = context;
    sandbox->broken |= !sim_put_shared_cooldown(sandbox, cooldown, NULL);
}

void sandbox_copy_group(sim *sandbox, const sim *world)
{
    const group_table *table = &world->shared->table;
    group_number number = group_find(table, span_of(sim_group_of(sandbox, SANDBOX_ACTOR)));
    if (number == NO_GROUP)
        return;
    sim_clear_shared_cooldowns(sandbox, table->groups.items[number].name, NULL);
    shared_cooldowns_each(world, number, copy_cooldown, sandbox);
    agent_address at;
    if (sim_address_of(sandbox, SANDBOX_ACTOR.slot, &at))
        shared_keys_copy(sandbox, at, world, &table->groups.items[number]);
}

static void visit_key(const sim *sandbox, const catalog_key *key, key_value value, sandbox_key_visitor *visit,
                      void *context)
{
    uint64_t id = 0;
    if (key->type == KEY_ACTOR)
        value.cleared = !actors_id_of(&sandbox->actors, value.actor, &id);
    else if (key->type == KEY_ENUM)
        value.text = span_of(key->values.items[value.integer]);
    visit(context, sim_text(sandbox, key->name), &value, id);
}

bool sandbox_each_key(const sim *sandbox, sandbox_key_visitor *visit, void *context, error *err)
{
    agent_address at;
    input_list queued = {0};
    if (!sim_find_address(sandbox, SANDBOX_ACTOR, &at, err))
        return false;
    const struct program *program = program_at(sandbox, at);
    const catalog_key *keys = program->tree.layout.keys;
    for (key_index key = KEY_SELF + 1; key < program->key_count; key++)
        visit_key(sandbox, &keys[key],
                  raw_to_value(keys[key].type, raw_of_key(state_of(at), &program->keys[key]), &at.chunk->text_pool),
                  visit, context);
    bool listed = queue_list(sandbox, at, &queued) || FAIL_MEMORY(err);
    ARRAY_EACH (input, queued)
        if (input->kind == AGENT_INPUT_KEY && !(state_of(at)->flags & AGENT_OVER))
            visit_key(sandbox, &keys[program_use(program, input->name)->key],
                      raw_to_value(input->detail, input->value, &sandbox->input_texts), visit, context);
    ARRAY_FREE(queued);
    return listed;
}
