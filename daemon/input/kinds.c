#include "daemon/input/kinds.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/run/agent_export.h"

bool record_copy_tail(input_context *context, span *tail, error *err)
{
    buffer_clear(&context->tail);
    buffer_put(&context->tail, tail->bytes, tail->size);
    *tail = buffer_span(&context->tail);
    return !context->tail.failed || FAIL_MEMORY(err);
}

/* NULL if the actor's agent has no such enum. */
static const text_list *enum_values(sim *simulation, actor_ref actor, name_id name)
{
    sim_agent agent;
    uint32_t number =
        sim_get_agent(simulation, actor, &agent, NULL) ? sim_tree_layout(simulation, agent.tree, NULL) : 0;
    const catalog_layout *layout = number ? &sim_catalog(simulation)->layouts.items[number - 1] : NULL;
    for (uint32_t i = 0; layout && i < layout->key_count; i++)
        if (layout->keys[i].name == name && layout->keys[i].type == KEY_ENUM)
            return &layout->keys[i].values;
    return NULL;
}

/* The word counts, since the sender may have taken the position from an earlier revision. */
static bool write_enum(sim *simulation, const input_record *record, span word, bool by_driver, error *err)
{
    const text_list *values = enum_values(simulation, record->actor, record->name);
    key_value value = {.type = KEY_ENUM, .integer = -1};
    for (uint32_t i = 0; values && i < values->count && value.integer < 0; i++)
        value.integer = text_equal(span_of(values->items[i]), word) ? (int32_t)i : -1;
    /* Also if the word is gone: a refusal by the simulation corrects the driver's mirror. */
    bool written = sim_write_key(simulation, record->actor, record->name, &value, by_driver, err);
    if (values && value.integer < 0)
        return FAIL(err, ERROR_INVALID, "enum %s no longer has the value that was written",
                    names_text(&sim_catalog(simulation)->names, record->name));
    return written;
}

static bool write_key(sim *simulation, const input_record *record, span tail, bool by_driver, error *err)
{
    if (record->type >= KEY_TYPE_COUNT)
        return record_fail_malformed("a key", err);
    if (record->type == KEY_ENUM && tail.size)
        return write_enum(simulation, record, tail, by_driver, err);
    key_value value = input_key_value(record, tail);
    return sim_write_key(simulation, record->actor, record->name, &value, by_driver, err);
}

static bool set_tags(const input_context *context, const input_record *record, span tail, error *err)
{
    if (tail.size % sizeof(name_id))
        return record_fail_malformed("tags", err);
    return sim_set_tags(context->simulation, record->actor, tail.size ? (const name_id *)tail.bytes : NULL,
                        (uint32_t)(tail.size / sizeof(name_id)), err);
}

static bool set_area(const input_context *context, const input_record *record, error *err)
{
    const char *area = names_text(&sim_catalog(context->simulation)->names, record->name);
    if (!*area || !world_nav_has_area(context->nav, span_of(area)))
        return FAIL(err, ERROR_NOT_FOUND, "none of the world's meshes has an area \"%s\"", area);
    return world_nav_set_area(context->nav, span_of(area), record->option) || FAIL_MEMORY(err);
}

static bool add_actor(const input_context *context, const input_record *record, span tail, error *err)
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
    return sim_add_actor(context->simulation, record->actor, &actor, err);
}

/* The library has asked already, but a push may have come since. A tree that is missing is the simulation's to refuse.
 */
static bool check_tree(input_context *context, const char *tree, error *err)
{
    if (names_find(&context->checked_trees, span_of(tree)) || !tree_set_find(context->trees, tree))
        return true;
    return handlers_can_run(context->declared, context->trees, tree, context->world_name, err) &&
           (names_intern(&context->checked_trees, span_of(tree)) || FAIL_MEMORY(err));
}

static bool check_named_tree(input_context *context, name_id tree, error *err)
{
    return !context->declared->declared ||
           check_tree(context, names_text(&sim_catalog(context->simulation)->names, tree), err);
}

static bool import_agent(input_context *context, const input_record *record, span state, error *err)
{
    name_table trees = {0};
    bool able = !context->declared->declared || sim_exported_trees(context->simulation, state, &trees, err);
    ARRAY_EACH (tree, trees.texts)
        able = able && check_tree(context, *tree, err);
    names_free(&trees);
    return able && sim_import_agent(context->simulation, record->actor, state, record->number, err);
}

static bool add_agent(const input_context *context, const input_record *record, span tail, error *err)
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
    return sim_add_agent(context->simulation, record->actor, &agent, err);
}

static bool apply_drivers_record(input_context *context, const input_record *record, span tail, error *err)
{
    sim *simulation = context->simulation;
    context->trees_may_differ |= record->kind != INPUT_ADD_ACTOR;
    switch (record->kind) {
    case INPUT_ADD_ACTOR:
        return add_actor(context, record, tail, err);
    case INPUT_REMOVE_ACTOR:
        return sim_remove_actor(simulation, record->actor, record->option, err);
    case INPUT_ADD_AGENT:
        return check_named_tree(context, record->name, err) && add_agent(context, record, tail, err);
    case INPUT_REMOVE_AGENT:
        return sim_remove_agent(simulation, record->actor, err);
    default:
        return import_agent(context, record, tail, err);
    }
}

bool record_apply(input_context *context, const input_record *record, span tail, bool by_driver, error *err)
{
    sim *simulation = context->simulation;
    if (tail.size && !record_copy_tail(context, &tail, err))
        return false;
    switch (record->kind) {
    case INPUT_KEY:
        return write_key(simulation, record, tail, by_driver, err);
    case INPUT_FINISH:
        return record->option < RESULT_COUNT
                   ? sim_finish(simulation, record->actor, record->number, record->option, err)
                   : record_fail_malformed("a result", err);
    case INPUT_VECTOR:
        return record->option <= COLUMN_FORWARD
                   ? sim_set_vector(simulation, record->option, record->actor, record->vector, err)
                   : record_fail_malformed("a vector", err);
    case INPUT_SIZE:
        return sim_set_size(simulation, record->actor, record->vector.x, record->vector.y, err);
    case INPUT_TAGS:
        return set_tags(context, record, tail, err);
    case INPUT_CLASS:
        return sim_set_class(simulation, record->actor, record->name, err);
    case INPUT_DEFINE_CLASS:
        return sim_define_class(simulation, record->name, record->other, err);
    case INPUT_STOP:
        return sim_stop(simulation, record->actor, err);
    case INPUT_COOLDOWN:
        return record->number <= LIMIT_DURATION_MICROS ? sim_set_cooldown(simulation, record->actor, record->name,
                                                                          (int64_t)record->number, record->option, err)
                                                       : record_fail_malformed("a cooldown", err);
    case INPUT_SUBTREE:
        context->trees_may_differ = true;
        return check_named_tree(context, record->other, err) &&
               sim_set_subtree(simulation, record->actor, record->name, record->other, err);
    case INPUT_PUBLISH:
        return record->option <= RESULT_FAILURE
                   ? sim_publish(simulation, record->actor, record->name, record->option, err)
                   : record_fail_malformed("an answer", err);
    case INPUT_AREA:
        return set_area(context, record, err);
    case INPUT_USER:
        return sim_set_user(simulation, record->actor, record->number, err);
    /* inputs_check has kept these two from writers. */
    case INPUT_RESTART_AGENT:
        context->trees_may_differ = true;
        return check_named_tree(context, record->name, err) &&
               sim_restart_agent(simulation, record->actor, record->name, err);
    case INPUT_PAUSE_AGENT:
        return sim_pause_agent(simulation, record->actor, record->option, err);
    default:
        return by_driver ? apply_drivers_record(context, record, tail, err)
                         : FAIL(err, ERROR_DENIED, "only the driver may add or remove actors and agents");
    }
}
