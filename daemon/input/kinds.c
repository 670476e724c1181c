#include "daemon/input/kinds.h"

#include "core/base/invariant.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/run/agent_export.h"
#include "core/run/bulk_input.h"
#include "core/run/senses.h"

/* Points `tail` at an aligned copy that nobody else can change. */
static bool copy_tail(input_context *context, span *tail, error *err)
{
    buffer_clear(&context->tail);
    buffer_put(&context->tail, tail->bytes, tail->size);
    *tail = buffer_span(&context->tail);
    return !context->tail.failed || FAIL_MEMORY(err);
}

static bool fail_malformed(const char *what, error *err)
{
    return FAIL(err, ERROR_PROTOCOL, "the input for %s is malformed", what);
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
    key_value value = {.type = KEY_ENUM, .integer = values ? -1 : record->integer, .text = word};
    for (uint32_t i = 0; values && i < values->count && value.integer < 0; i++)
        value.integer = text_equal(span_of(values->items[i]), word) ? (int32_t)i : -1;
    /* Also if the word is gone: a refusal by the simulation corrects the driver's mirror. */
    bool written = sim_write_key(simulation, record->actor, record->name, &value, by_driver, err);
    if (values && value.integer < 0)
        return FAIL(err, ERROR_INVALID, "enum %s no longer has the value that was written",
                    names_text(&sim_catalog(simulation)->names, record->name));
    return written;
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

/* ---- A function for each row of INPUT_KINDS ---- */

static bool apply_key(input_context *context, const input_to_apply *input, error *err)
{
    const input_record *record = input->record;
    if (record->type >= KEY_TYPE_COUNT)
        return fail_malformed("a key", err);
    if (record->type == KEY_ENUM && input->tail.size)
        return write_enum(context->simulation, record, input->tail, input->by_driver, err);
    key_value value = input_key_value(record, input->tail);
    return sim_write_key(context->simulation, record->actor, record->name, &value, input->by_driver, err);
}

static bool apply_finish(input_context *context, const input_to_apply *input, error *err)
{
    const input_record *record = input->record;
    if (record->option >= RESULT_COUNT)
        return fail_malformed("a result", err);
    return sim_finish(context->simulation, record->actor, record->number, record->option, err);
}

static bool apply_vector(input_context *context, const input_to_apply *input, error *err)
{
    const input_record *record = input->record;
    if (record->option > COLUMN_FORWARD)
        return fail_malformed("a vector", err);
    return sim_set_vector(context->simulation, record->option, record->actor, record->vector, err);
}

static bool apply_vectors(input_context *context, const input_to_apply *input, error *err)
{
    const input_record *record = input->record;
    span tail = input->tail;
    if (record->option > COLUMN_FORWARD || tail.size % sizeof(vec3))
        return fail_malformed("vectors", err);
    sim_vectors given = {.column = (actor_column)record->option,
                         .first_slot = record->actor.slot,
                         .count = (uint32_t)(tail.size / sizeof(vec3)),
                         .values = (const vec3 *)tail.bytes,
                         .meanwhile = input->meanwhile,
                         .data = input->meanwhile_data};
    return sim_set_vectors(context->simulation, &given, err);
}

static bool apply_size(input_context *context, const input_to_apply *input, error *err)
{
    const input_record *record = input->record;
    if (!sim_set_size(context->simulation, record->actor, record->vector.x, record->vector.y, err))
        return false;
    sim_refit_motion(context->simulation, record->actor);
    return true;
}

static bool apply_tags(input_context *context, const input_to_apply *input, error *err)
{
    span tail = input->tail;
    if (tail.size % sizeof(name_id))
        return fail_malformed("tags", err);
    return sim_set_tags(context->simulation, input->record->actor, tail.size ? (const name_id *)tail.bytes : NULL,
                        (uint32_t)(tail.size / sizeof(name_id)), err);
}

static bool apply_class(input_context *context, const input_to_apply *input, error *err)
{
    return sim_set_class(context->simulation, input->record->actor, input->record->name, err);
}

static bool apply_define_class(input_context *context, const input_to_apply *input, error *err)
{
    return sim_define_class(context->simulation, input->record->name, input->record->other, err);
}

static bool apply_stop(input_context *context, const input_to_apply *input, error *err)
{
    return sim_stop(context->simulation, input->record->actor, err);
}

static bool apply_cooldown(input_context *context, const input_to_apply *input, error *err)
{
    const input_record *record = input->record;
    if (record->number > LIMIT_DURATION_MICROS)
        return fail_malformed("a cooldown", err);
    return sim_set_cooldown(context->simulation, record->actor, record->name, (int64_t)record->number, record->option,
                            err);
}

static bool apply_subtree(input_context *context, const input_to_apply *input, error *err)
{
    const input_record *record = input->record;
    context->trees_may_differ = true;
    return check_named_tree(context, record->other, err) &&
           sim_set_subtree(context->simulation, record->actor, record->name, record->other, err);
}

static bool apply_publish(input_context *context, const input_to_apply *input, error *err)
{
    const input_record *record = input->record;
    if (record->option > RESULT_FAILURE)
        return fail_malformed("an answer", err);
    return sim_publish(context->simulation, record->actor, record->name, record->option, err);
}

static bool apply_area(input_context *context, const input_to_apply *input, error *err)
{
    const char *area = names_text(&sim_catalog(context->simulation)->names, input->record->name);
    if (!*area || !world_nav_has_area(context->nav, span_of(area)))
        return FAIL(err, ERROR_NOT_FOUND, "none of the world's meshes has an area \"%s\"", area);
    return world_nav_set_area(context->nav, span_of(area), input->record->option) || FAIL_MEMORY(err);
}

static bool apply_user(input_context *context, const input_to_apply *input, error *err)
{
    return sim_set_user(context->simulation, input->record->actor, input->record->number, err);
}

static bool apply_add_actor(input_context *context, const input_to_apply *input, error *err)
{
    const input_record *record = input->record;
    reader in = reader_of(input->tail);
    input_body body;
    reader_copy(&in, &body, sizeof body);
    if (in.failed)
        return fail_malformed("a new actor", err);
    sim_actor actor = {.id = record->number,
                       .name = in.rest,
                       .position = body.position,
                       .forward = body.forward,
                       .radius = body.radius,
                       .half_height = body.half_height,
                       .class_name = record->name};
    return sim_add_actor(context->simulation, record->actor, &actor, err);
}

static bool apply_remove_actor(input_context *context, const input_to_apply *input, error *err)
{
    context->trees_may_differ = true;
    return sim_remove_actor(context->simulation, input->record->actor, input->record->option, err);
}

static bool apply_add_agent(input_context *context, const input_to_apply *input, error *err)
{
    const input_record *record = input->record;
    span seed = input->tail;
    sim_agent agent = {.tree = record->name,
                       .user = record->number,
                       .has_seed = seed.size,
                       .no_controller = record->option & AGENT_OPTION_NO_CONTROLLER,
                       .once = record->option & AGENT_OPTION_ONCE};
    if (seed.size && seed.size != sizeof agent.seed)
        return fail_malformed("a new agent", err);
    if (seed.size)
        memcpy(&agent.seed, seed.bytes, sizeof agent.seed);
    context->trees_may_differ = true;
    return check_named_tree(context, record->name, err) &&
           sim_add_agent(context->simulation, record->actor, &agent, err);
}

static bool apply_remove_agent(input_context *context, const input_to_apply *input, error *err)
{
    context->trees_may_differ = true;
    return sim_remove_agent(context->simulation, input->record->actor, err);
}

static bool apply_restart_agent(input_context *context, const input_to_apply *input, error *err)
{
    const input_record *record = input->record;
    context->trees_may_differ = true;
    return check_named_tree(context, record->name, err) &&
           sim_restart_agent(context->simulation, record->actor, record->name, err);
}

static bool apply_pause_agent(input_context *context, const input_to_apply *input, error *err)
{
    return sim_pause_agent(context->simulation, input->record->actor, input->record->option, err);
}

static bool apply_import_agent(input_context *context, const input_to_apply *input, error *err)
{
    name_table trees = {0};
    bool able = !context->declared->declared || sim_exported_trees(context->simulation, input->tail, &trees, err);
    ARRAY_EACH (tree, trees.texts)
        able = able && check_tree(context, *tree, err);
    names_free(&trees);
    context->trees_may_differ = true;
    return able && sim_import_agent(context->simulation, input->record->actor, input->tail, input->record->number, err);
}

static bool apply_group(input_context *context, const input_to_apply *input, error *err)
{
    return sim_set_group(context->simulation, input->record->actor, input->tail, err);
}

static bool apply_shared_cooldown(input_context *context, const input_to_apply *input, error *err)
{
    const input_record *record = input->record;
    return sim_set_shared_cooldown(context->simulation, input->tail, record->name, (int64_t)record->number,
                                   record->option, err);
}

static bool apply_position_origin(input_context *context, const input_to_apply *input, error *err)
{
    (void)err;
    sim_set_position_origin(context->simulation, input->record->option);
    return true;
}

static bool apply_layer(input_context *context, const input_to_apply *input, error *err)
{
    return sim_set_layer(context->simulation, input->record->actor, input->record->other, err);
}

static bool apply_patrol(input_context *context, const input_to_apply *input, error *err)
{
    span tail = input->tail;
    if (tail.size % sizeof(vec3))
        return fail_malformed("a patrol", err);
    return sim_set_patrol(context->simulation, input->record->actor, tail.size ? (const vec3 *)tail.bytes : NULL,
                          (uint32_t)(tail.size / sizeof(vec3)), err);
}

static bool apply_noise(input_context *context, const input_to_apply *input, error *err)
{
    span tail = input->tail;
    if (tail.size && tail.size != sizeof(vec3))
        return fail_malformed("a noise", err);
    return sim_make_noise(context->simulation, input->record->actor, tail.size ? (const vec3 *)tail.bytes : NULL,
                          input->record->real, err);
}

static bool apply_damage(input_context *context, const input_to_apply *input, error *err)
{
    if (input->tail.size != sizeof(float))
        return fail_malformed("damage", err);
    return sim_report_damage(context->simulation, input->record->actor, input->record->target,
                             *(const float *)input->tail.bytes, err);
}

static bool apply_forget(input_context *context, const input_to_apply *input, error *err)
{
    return sim_forget(context->simulation, input->record->actor, input->record->target, err);
}

static bool apply_motion(input_context *context, const input_to_apply *input, error *err)
{
    const input_record *record = input->record;
    sim_motion given = {record->option, record->vector.x, record->vector.y, record->vector.z, record->name};
    return sim_set_motion(context->simulation, record->actor, &given, err);
}

bool record_apply(input_context *context, input_to_apply input, error *err)
{
#define INPUT_KIND_FUNCTION(kind, senders, apply) [kind] = (apply),
    static bool (*const functions[INPUT_KIND_END])(input_context *, const input_to_apply *,
                                                   error *) = {INPUT_KINDS(INPUT_KIND_FUNCTION)};
    uint8_t kind = input.record->kind;
    ASSERT(kind > INPUT_NO_KIND && kind < INPUT_KIND_END);
    /* The batch was checked for its own sender, but shared memory may have changed since. */
    if (!input_may_be_sent(kind, input.by_driver ? SENDER_DRIVER : SENDER_WRITER | SENDER_OPERATOR))
        return FAIL(err, ERROR_DENIED, "only the driver may add or remove actors and agents");
    /* The simulation reads bulk vectors only once, so they need a copy only if they are not aligned. */
    bool stays = kind == INPUT_VECTORS && (uintptr_t)input.tail.bytes % _Alignof(vec3) == 0;
    return (!input.tail.size || stays || copy_tail(context, &input.tail, err)) && functions[kind](context, &input, err);
}

void input_context_free(input_context *context)
{
    buffer_free(&context->tail);
    ARRAY_FREE(context->needs_resync);
    *context = (input_context){0};
}
