#include "daemon/input/group_inputs.h"

static coming_member member_of(const group_inputs *inputs, actor_ref actor)
{
    uint32_t index = map_get(&inputs->changed_by_handle, handle_of(actor));
    if (index < inputs->changed.count)
        return inputs->changed.items[index];
    sim_agent agent;
    return (coming_member){span_of(sim_group_of(inputs->world, actor)),
                           sim_get_agent(inputs->world, actor, &agent, NULL) ? agent.tree : 0};
}

static bool shares_key(const group_inputs *inputs, coming_member member, name_id name)
{
    const name_table *names = &sim_catalog(inputs->world)->names;
    const tree_def *tree = member.group.size ? tree_set_find(inputs->trees, names_text(names, member.tree)) : NULL;
    for (uint32_t i = 0; tree && i < tree->key_count; i++)
        if (tree->keys[i].shared == SCOPE_GROUP && strcmp(tree->keys[i].name, names_text(names, name)) == 0)
            return true;
    return false;
}

bool group_inputs_note(group_inputs *inputs, const input_record *record, span tail)
{
    if (record->kind == INPUT_SHARED_COOLDOWN)
        return !tail.size || ARRAY_PUSH(inputs->found, (group_input){tail, *record, tail});
    if (!input_concerns_group(record->kind))
        return true;
    coming_member member = member_of(inputs, record->actor);
    if (record->kind == INPUT_KEY)
        return !shares_key(inputs, member, record->name) ||
               ARRAY_PUSH(inputs->found, (group_input){member.group, *record, tail});
    if (record->kind == INPUT_GROUP)
        member.group = tail;
    else if (record->name)
        member.tree = record->name;
    return map_put(&inputs->changed_by_handle, handle_of(record->actor), inputs->changed.count) &&
           ARRAY_PUSH(inputs->changed, member);
}

void group_inputs_free(group_inputs *inputs)
{
    ARRAY_FREE(inputs->found);
    ARRAY_FREE(inputs->changed);
    map_free(&inputs->changed_by_handle);
}
