#include "core/run/program/node_setup.h"

#include "core/base/hash.h"

#include <stdalign.h>

void setup_keep_params(node_setup *setup, const void *params, size_t size)
{
    const void *kept = arena_text(&setup->program->tree.storage, params, size);
    setup->failed |= !kept;
    *(setup->node ? &setup->node->params : &setup->attachment->params) = kept;
}

void setup_observe_key(node_setup *setup, key_index key)
{
    if (setup->attachment->aborts != ABORTS_NONE)
        setup->failed |= !ARRAY_PUSH(setup->observations, (key_observation){key, setup->attachment->index});
}

uint32_t setup_ask_game(node_setup *setup)
{
    name_id condition = setup->attachment->name;
    name_use *use = setup_use_of(setup, condition);
    if (!use->published_offset) {
        use->published_offset = setup_take_bytes(setup, 1);
        setup->conditions[setup->program->condition_count++] =
            (named_field){condition, names_text(&setup->known->names, condition), use->published_offset};
    }
    setup->attachment->asked_offset = setup_take_bytes(setup, 1);
    setup->program->has_checks = true;
    return use->published_offset;
}

void setup_write_in_search(node_setup *setup)
{
    setup->program->search_bytes = setup->program->keys_end;
}

uint32_t setup_cooldown_offset(const node_setup *setup)
{
    name_id tag = catalog_find_tag(setup->known, span_of(node_name_of(setup->def, NAMES_COOLDOWN_TAG)));
    return program_use(setup->program, tag)->tag_offset;
}

name_id setup_folded_name(node_setup *setup, name_target target)
{
    span text = span_of(node_name_of(setup->def, target));
    name_id name = catalog_tag(setup->known, catalog_name(setup->known, text, NULL));
    setup->failed |= !name;
    return name;
}

uint32_t setup_take_bytes(node_setup *setup, size_t bytes)
{
    uint32_t offset = setup->program->state_bytes;
    setup->program->state_bytes += (uint32_t)bytes;
    return offset;
}

name_use *setup_use_of(node_setup *setup, name_id name)
{
    name_use *use = &setup->uses[program_use(setup->program, name) - setup->uses];
    use->name = name;
    return use;
}

void *setup_allocate(node_setup *setup, size_t count, size_t size)
{
    void *memory = arena_alloc(&setup->program->tree.storage, count, size);
    setup->failed |= !memory;
    return memory;
}

const actor_filter *setup_index_actors(node_setup *setup, const node_def *def)
{
    actor_filter *filter = setup_allocate(setup, 1, sizeof *filter);
    if (!filter)
        return NULL;
    const param_value *tags = node_find_param(def, "tags");
    const char *class_name = node_name_of(def, NAMES_CLASS);
    if (class_name)
        setup->failed |= !(filter->class_name = catalog_name(setup->known, span_of(class_name), NULL));
    filter->tags = tags ? tags->tags : (text_list){0};
    filter->id = filter->class_name;
    for (uint32_t i = 0; i < filter->tags.count; i++)
        filter->id = hash_add_span(filter->id, span_of(filter->tags.items[i]));
    filter->next = setup->program->filters;
    return setup->program->filters = filter;
}

const sense_def *setup_add_sense(node_setup *setup, sense_def def)
{
    sense_def *kept = setup_allocate(setup, 1, sizeof *kept);
    if (!kept)
        return NULL;
    setup_take_bytes(setup, -(size_t)setup->program->state_bytes % alignof(sense_memory));
    def.memory_offset = setup_take_bytes(setup, sizeof(sense_memory));
    def.attachment = setup->attachment->index;
    def.next = setup->program->senses;
    *kept = def;
    return setup->program->senses = kept;
}
