#include "core/run/state/program_cache.h"

#include "core/base/hash.h"
#include "core/run/program/builder.h"

bool bindings_add(const sim *world, binding_array *bindings, name_id tag, name_id tree, bool given)
{
    uint32_t at = 0;
    for (; at < bindings->count; at++) {
        subtree_binding *other = &bindings->items[at];
        if (other->tag == tag && other->tree == tree) {
            other->given |= given;
            return true;
        }
        if (other->tag > tag || (other->tag == tag && other->tree > tree))
            break;
    }
    if (!ARRAY_RESERVE(*bindings, (size_t)bindings->count + 1))
        return false;
    memmove(bindings->items + at + 1, bindings->items + at, (bindings->count++ - at) * sizeof(subtree_binding));
    bindings->items[at] = (subtree_binding){tag, tree, given, sim_text(world, tag), sim_text(world, tree)};
    return true;
}

static const tree_def *find_tree(const sim *world, name_id name, error *err)
{
    if (!sim_check_name(world, name, err))
        return NULL;
    const tree_def *tree = tree_set_find(world->def.trees, sim_text(world, name));
    if (!tree)
        error_set(err, ERROR_NOT_FOUND, "there is no tree %s in the world's revision", sim_text(world, name));
    return tree;
}

bool programs_check_subtree(const sim *world, name_id top, name_id subtree, error *err)
{
    const tree_def *outer = find_tree(world, top, err), *inner = outer ? find_tree(world, subtree, err) : NULL;
    return inner && tree_keys_fit(outer, inner, err);
}

/* Cached searches know their program by its address, which a new program may have taken over. */
static bool fit_workspaces(sim *world, const struct program *program)
{
    uint32_t bytes = world->workspace_state_bytes, attachments = world->workspace_attachments;
    bool grows = program->state_bytes > bytes || program->attachment_count > attachments;
    raise_peak(&bytes, program->state_bytes);
    raise_peak(&attachments, program->attachment_count);
    for (uint32_t i = 0; i < world->def.executor.workers; i++) {
        search_cache_clear(&world->workspaces[i].searches);
        if (grows && !workspace_reserve(&world->workspaces[i], bytes, attachments))
            return false;
    }
    world->workspace_state_bytes = bytes;
    world->workspace_attachments = attachments;
    return true;
}

uint32_t programs_get(sim *world, name_id tree, const binding_array *bindings, error *err)
{
    program_table *cache = &world->programs;
    compile_source def = {
        .trees = world->def.trees,
        .bindings = bindings ? bindings->items : NULL,
        .binding_count = bindings ? bindings->count : 0,
        .unit = world->def.unit,

    };
    uint64_t key = tree;
    for (uint32_t i = 0; i < def.binding_count; i++)
        key = hash_add(hash_add(hash_add(key, def.bindings[i].tag), def.bindings[i].tree), def.bindings[i].given);
    uint32_t number = map_get(&cache->by_key, key);
    if (number != MAP_MISSING)
        return number;

    def.top = find_tree(world, tree, err);
    state_sizes sizes = {sizeof(agent_state), sizeof(lane), sizeof(move_state)};
    struct program *compiled = def.top ? program_create(&def, sizes, &world->known, err) : NULL;
    if (!compiled)
        return 0;
    number = programs_free_number(cache);
    if (!number || !fit_workspaces(world, compiled) || !map_put(&cache->by_key, key, number)) {
        program_destroy(compiled);
        return FAIL_MEMORY(err);
    }
    ASSERT(!cache->entries.items[number].agents && !cache->entries.items[number].snapshots);
    cache->entries.items[number] = (program_entry){.compiled = compiled, .key = key};
    cache->made_since_sweep++;
    return number;
}

uint32_t programs_get_nearest(sim *world, name_id tree, binding_array *bindings, error *err)
{
    uint32_t kept = 0;
    ARRAY_EACH (binding, *bindings)
        if (programs_check_subtree(world, tree, binding->tree, NULL))
            bindings->items[kept++] = *binding;
    bindings->count = kept;
    error cause = {0};
    uint32_t number = programs_get(world, tree, bindings, &cause);
    if (number)
        return number;
    return cause.code == ERROR_MEMORY ? FAIL_MEMORY(err) : programs_get(world, tree, NULL, err);
}

uint32_t programs_successor(sim *world, uint32_t number)
{
    program_table *cache = &world->programs;
    const struct program *old = sim_program(world, number);
    binding_array bindings = {0};
    error err = {.code = ERROR_MEMORY};
    uint32_t successor = 0;
    if (ARRAY_RESERVE(bindings, old->tree.binding_count)) {
        for (; bindings.count < old->tree.binding_count; bindings.count++)
            bindings.items[bindings.count] = old->tree.bindings[bindings.count];
        successor = programs_get_nearest(world, old->tree.layout.tree, &bindings, &err);
    }
    ARRAY_FREE(bindings);
    world->broken |= !successor && err.code == ERROR_MEMORY;
    if (!successor || sim_program(world, successor)->tree.digest != old->tree.digest)
        return successor;
    map_put(&cache->by_key, cache->entries.items[number].key, number);
    return number;
}

uint32_t sim_tree_layout(sim *world, name_id tree, error *err)
{
    uint32_t number = programs_get(world, tree, NULL, err);
    return number ? sim_program(world, number)->tree.layout_number : 0;
}

void sim_each_program_in_use(const sim *world, program_visitor *visit, void *context)
{
    ARRAY_EACH (entry, world->programs.entries)
        if (entry->agents)
            visit(context, entry->compiled->tree.name, entry->compiled->tree.bindings,
                  entry->compiled->tree.binding_count);
}

uint32_t sim_coming_layout(sim *world, const tree_def *tree, error *err)
{
    return catalog_add_layout(&world->known, tree, err);
}
