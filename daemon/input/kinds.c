#include "daemon/input/kinds.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/run/agent_export.h"

bool record_copy_tail(input_desk *desk, span *tail, error *err)
{
    buffer_clear(&desk->tail);
    buffer_put(&desk->tail, tail->bytes, tail->size);
    *tail = buffer_span(&desk->tail);
    return !desk->tail.failed || FAIL_MEMORY(err);
}

/* NULL if the actor's agent has no such enum. */
static const text_list *enum_values(sim *world, actor_ref actor, name_id name)
{
    sim_agent agent;
    uint32_t number = sim_get_agent(world, actor, &agent, NULL) ? sim_tree_layout(world, agent.tree, NULL) : 0;
    const catalog_layout *layout = number ? &sim_catalog(world)->layouts.items[number - 1] : NULL;
    for (uint32_t i = 0; layout && i < layout->key_count; i++)
        if (layout->keys[i].name == name && layout->keys[i].type == KEY_ENUM)
            return &layout->keys[i].values;
    return NULL;
}

/* The word counts, since the sender may have taken the position from an earlier revision. */
static bool write_enum(sim *world, const input_record *record, span word, bool by_driver, error *err)
{
    const text_list *values = enum_values(world, record->actor, record->name);
    key_value value = {.type = KEY_ENUM, .integer = -1};
    for (uint32_t i = 0; values && i < values->count && value.integer < 0; i++)
        value.integer = text_equal(span_of(values->items[i]), word) ? (int32_t)i : -1;
    /* Also if the word is gone: a refusal by the simulation corrects the driver's copy. */
    bool written = sim_write_key(world, record->actor, record->name, &value, by_driver, err);
    if (values && value.integer < 0)
        return FAIL(err, ERROR_INVALID, "enum %s no longer has the value that was written",
                    names_text(&sim_catalog(world)->names, record->name));
    return written;
}

static bool write_key(sim *world, const input_record *record, span tail, bool by_driver, error *err)
{
    if (record->type >= KEY_TYPE_COUNT)
        return record_fail_malformed("a key", err);
    if (record->type == KEY_ENUM && tail.size)
        return write_enum(world, record, tail, by_driver, err);
    key_value value = input_key_value(record, tail);
    return sim_write_key(world, record->actor, record->name, &value, by_driver, err);
}

static bool set_tags(const input_desk *desk, const input_record *record, span tail, error *err)
{
    if (tail.size % sizeof(name_id))
        return record_fail_malformed("tags", err);
    return sim_set_tags(desk->world, record->actor, tail.size ? (const name_id *)tail.bytes : NULL,
                        (uint32_t)(tail.size / sizeof(name_id)), err);
}

static bool set_area(const input_desk *desk, const input_record *record, error *err)
{
    const char *area = names_text(&sim_catalog(desk->world)->names, record->name);
    if (!*area || !terrain_has_area(desk->land, span_of(area)))
        return FAIL(err, ERROR_NOT_FOUND, "none of the world's meshes has an area \"%s\"", area);
    return terrain_set_area(desk->land, span_of(area), record->option) || FAIL_MEMORY(err);
}

static bool add_actor(const input_desk *desk, const input_record *record, span tail, error *err)
{
    reader in = reader_of(tail);
    input_body body;
    reader_copy(&in, &body, sizeof body);
    if (in.failed)
        return record_fail_malformed("a new actor", err);
    sim_actor actor = {.id = record->number,
                       .name = in.rest,
                       .position = body.position,
                       .forward = body.forward,
                       .radius = body.radius,
                       .half_height = body.half_height,
                       .class_name = record->name};
    return sim_add_actor(desk->world, record->actor, &actor, err);
}

/* The library has asked already, but a push may have come since. A tree that is missing is the simulation's to refuse.
 */
static bool vet_tree(input_desk *desk, const char *tree, error *err)
{
    if (names_find(&desk->vetted, span_of(tree)) || !tree_set_find(desk->trees, tree))
        return true;
    return handlers_can_run(desk->declared, desk->trees, tree, desk->world_name, err) &&
           (names_intern(&desk->vetted, span_of(tree)) || FAIL_MEMORY(err));
}

static bool vet_named_tree(input_desk *desk, name_id tree, error *err)
{
    return !desk->declared->declared || vet_tree(desk, names_text(&sim_catalog(desk->world)->names, tree), err);
}

static bool import_agent(input_desk *desk, const input_record *record, span state, error *err)
{
    name_table trees = {0};
    bool able = !desk->declared->declared || sim_exported_trees(desk->world, state, &trees, err);
    ARRAY_EACH (tree, trees.texts)
        able = able && vet_tree(desk, *tree, err);
    names_free(&trees);
    return able && sim_import_agent(desk->world, record->actor, state, record->number, err);
}

static bool add_agent(const input_desk *desk, const input_record *record, span tail, error *err)
{
    sim_agent agent = {.tree = record->name,
                       .user = record->number,
                       .has_seed = tail.size,
                       .no_controller = record->option & AGENT_OPTION_NO_CONTROLLER,
                       .once = record->option & AGENT_OPTION_ONCE};
    if (tail.size && tail.size != sizeof agent.seed)
        return record_fail_malformed("a new agent", err);
    if (tail.size)
        memcpy(&agent.seed, tail.bytes, sizeof agent.seed);
    return sim_add_agent(desk->world, record->actor, &agent, err);
}

static bool apply_drivers_record(input_desk *desk, const input_record *record, span tail, error *err)
{
    sim *world = desk->world;
    desk->trees_may_differ |= record->kind != INPUT_ADD_ACTOR;
    switch (record->kind) {
    case INPUT_ADD_ACTOR:
        return add_actor(desk, record, tail, err);
    case INPUT_REMOVE_ACTOR:
        return sim_remove_actor(world, record->actor, record->option, err);
    case INPUT_ADD_AGENT:
        return vet_named_tree(desk, record->name, err) && add_agent(desk, record, tail, err);
    case INPUT_REMOVE_AGENT:
        return sim_remove_agent(world, record->actor, err);
    default:
        return import_agent(desk, record, tail, err);
    }
}

bool record_apply(input_desk *desk, const input_record *record, span tail, bool by_driver, error *err)
{
    sim *world = desk->world;
    if (tail.size && !record_copy_tail(desk, &tail, err))
        return false;
    switch (record->kind) {
    case INPUT_KEY:
        return write_key(world, record, tail, by_driver, err);
    case INPUT_FINISH:
        return record->option < RESULT_COUNT ? sim_finish(world, record->actor, record->number, record->option, err)
                                             : record_fail_malformed("a result", err);
    case INPUT_VECTOR:
        return record->option <= COLUMN_FORWARD
                   ? sim_set_vector(world, record->option, record->actor, record->vector, err)
                   : record_fail_malformed("a vector", err);
    case INPUT_SIZE:
        return sim_set_size(world, record->actor, record->vector.x, record->vector.y, err);
    case INPUT_TAGS:
        return set_tags(desk, record, tail, err);
    case INPUT_CLASS:
        return sim_set_class(world, record->actor, record->name, err);
    case INPUT_DEFINE_CLASS:
        return sim_define_class(world, record->name, record->other, err);
    case INPUT_STOP:
        return sim_stop(world, record->actor, err);
    case INPUT_COOLDOWN:
        return record->number <= LIMIT_DURATION_MICROS
                   ? sim_set_cooldown(world, record->actor, record->name, (int64_t)record->number, record->option, err)
                   : record_fail_malformed("a cooldown", err);
    case INPUT_SUBTREE:
        desk->trees_may_differ = true;
        return vet_named_tree(desk, record->other, err) &&
               sim_set_subtree(world, record->actor, record->name, record->other, err);
    case INPUT_PUBLISH:
        return record->option <= RESULT_FAILURE ? sim_publish(world, record->actor, record->name, record->option, err)
                                                : record_fail_malformed("an answer", err);
    case INPUT_AREA:
        return set_area(desk, record, err);
    case INPUT_USER:
        return sim_set_user(world, record->actor, record->number, err);
    /* inputs_check has kept these two from writers. */
    case INPUT_RESTART_AGENT:
        desk->trees_may_differ = true;
        return vet_named_tree(desk, record->name, err) && sim_restart_agent(world, record->actor, record->name, err);
    case INPUT_PAUSE_AGENT:
        return sim_pause_agent(world, record->actor, record->option, err);
    default:
        return by_driver ? apply_drivers_record(desk, record, tail, err)
                         : FAIL(err, ERROR_DENIED, "only the driver may add or remove actors and agents");
    }
}
