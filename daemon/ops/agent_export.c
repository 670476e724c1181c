#include "daemon/ops/agent_export.h"

#include "core/base/text.h"
#include "core/run/agent_export.h"
#include "core/run/sandbox.h"
#include "daemon/base/json.h"
#include "daemon/input/group_inputs.h"
#include "daemon/input/kinds.h"
#include "daemon/session/session.h"
#include "daemon/world/revisions.h"
#include "schema/wire/updates.h"

/* An export under way. */
typedef struct departure {
    live_world *world;
    actor_ref actor;
    actor_ref predecessor; /* The actor that has its id in the world: itself, unless it is new. */
    sim_actor body;        /* Only its id and name. */
    ARRAY(uint64_t) told_ids;
    map told_by_handle;
    group_inputs of_groups;
    input_context inputs; /* Those of the sandbox, which is made for the first record that counts. */
} departure;

static bool read_ids(departure *run, span records, error *err)
{
    input_record record;
    span tail;
    bool known = sim_get_actor(run->world->sim, run->actor, &run->body, err);
    while (input_next(&records, &record, &tail)) {
        if (record.kind != INPUT_ADD_ACTOR)
            continue;
        if (!map_put(&run->told_by_handle, handle_of(record.actor), run->told_ids.count) ||
            !ARRAY_PUSH(run->told_ids, record.number))
            return FAIL_MEMORY(err);
        if (!known && handle_of(record.actor) == handle_of(run->actor)) {
            run->body = (sim_actor){.id = record.number, .name = tail};
            known = true;
        }
    }
    run->predecessor = sim_find_actor(run->world->sim, run->body.id);
    return records.size ? FAIL(err, ERROR_PROTOCOL, "the inputs that come with the export are malformed") : known;
}

/* It has the trees of the world's next tick, for which the inputs were written. */
static bool open_sandbox(live_world *world, const sim_actor *body, input_context *inputs, error *err)
{
    *inputs = (input_context){
        .world_name = world->name, .declared = &world->declared, .trees = revision_trees(world_coming_revision(world))};
    inputs->simulation = sandbox_create(world->sim, inputs->trees);
    return inputs->simulation
               ? sim_add_actor(inputs->simulation, SANDBOX_ACTOR, &(sim_actor){.id = body->id, .name = body->name}, err)
               : FAIL_MEMORY(err);
}

static void close_sandbox(input_context *inputs)
{
    sim_destroy(inputs->simulation);
    names_free(&inputs->checked_trees);
    input_context_free(inputs);
}

static bool copy_into_sandbox(departure *run, error *err)
{
    buffer state = {0};
    bool copied = open_sandbox(run->world, &run->body, &run->inputs, err) &&
                  sim_export_id(run->world->sim, run->body.id, &state, err) &&
                  sim_import_agent(run->inputs.simulation, SANDBOX_ACTOR, buffer_span(&state), 0, err);
    buffer_free(&state);
    /* The id was removed and added again, which keeps only its cooldowns. */
    if (copied && handle_of(run->predecessor) != handle_of(run->actor)) {
        sim_remove_agent(run->inputs.simulation, SANDBOX_ACTOR, NULL);
        sim_set_group(run->inputs.simulation, SANDBOX_ACTOR, span_of(""), NULL);
    }
    if (copied)
        sandbox_copy_group(run->inputs.simulation, run->world->sim);
    return copied;
}

/* Leaves 0 as it is, and gives 0 for a handle that is no name. */
static bool translate_name(const departure *run, uint32_t *name, error *err)
{
    const char *text = names_text(&sim_catalog(run->world->sim)->names, *name);
    *name = *text ? sim_name(run->inputs.simulation, span_of(text), err) : 0;
    return *name || !*text;
}

static actor_ref translate_actor(const departure *run, actor_ref actor)
{
    uint32_t told = map_get(&run->told_by_handle, handle_of(actor));
    sim_actor body;
    if (told < run->told_ids.count)
        return sandbox_refer_to(run->inputs.simulation, run->told_ids.items[told]);
    return sim_get_actor(run->world->sim, actor, &body, NULL) ? sandbox_refer_to(run->inputs.simulation, body.id)
                                                              : (actor_ref){0};
}

/* Turns the world's handles into the sandbox's. */
static bool translate(const departure *run, input_record *record, error *err)
{
    bool starts_tree = record->kind == INPUT_ADD_AGENT || record->kind == INPUT_RESTART_AGENT;
    const tree_def *tree =
        starts_tree ? tree_set_find(run->inputs.trees, names_text(&sim_catalog(run->world->sim)->names, record->name))
                    : NULL;
    record->actor = SANDBOX_ACTOR;
    if (record->kind == INPUT_KEY && record->type == KEY_ACTOR && !record->option)
        record->target = translate_actor(run, record->target);
    return translate_name(run, &record->name, err) &&
           (record->kind != INPUT_SUBTREE || translate_name(run, &record->other, err)) &&
           (!tree || sandbox_add_default_actors(run->inputs.simulation, run->world->sim, tree, err));
}

static bool concerns_actor(const departure *run, const input_record *record)
{
    return input_travels_with_agent(record->kind) &&
           (handle_of(record->actor) == handle_of(run->actor) ||
            (record->kind == INPUT_COOLDOWN && handle_of(record->actor) == handle_of(run->predecessor)));
}

/* A record that the next tick will refuse is left out here too. So is a write to a group whose key the agent does not
 * share. */
static bool try_record(departure *run, input_record record, span tail, bool is_for_group, error *err)
{
    if (!translate(run, &record, err))
        return false;
    if (is_for_group && record.kind == INPUT_KEY &&
        sim_key_scope(run->inputs.simulation, SANDBOX_ACTOR, record.name) != SCOPE_GROUP)
        return true;
    return record_apply(&run->inputs, (input_to_apply){.record = &record, .tail = tail, .by_driver = true}, err) ||
           err->code != ERROR_MEMORY;
}

/* Tries the records that reach the actor's group, from the one at `first` among those of all groups. */
static bool try_group_inputs(departure *run, uint32_t first, error *err)
{
    for (uint32_t i = first; run->inputs.simulation && i < run->of_groups.found.count; i++) {
        const group_input *input = &run->of_groups.found.items[i];
        if (text_equal(input->group, span_of(sim_group_of(run->inputs.simulation, SANDBOX_ACTOR))) &&
            !try_record(run, input->record, input->tail, true, err))
            return false;
    }
    return true;
}

static bool try_own_record(departure *run, const input_record *record, span tail, error *err)
{
    if ((!run->inputs.simulation && !copy_into_sandbox(run, err)) || !try_record(run, *record, tail, false, err))
        return false;
    if (record->kind != INPUT_GROUP && record->kind != INPUT_ADD_AGENT && record->kind != INPUT_RESTART_AGENT)
        return true;
    /* An agent that joins takes what its group has by then (B83). */
    sandbox_copy_group(run->inputs.simulation, run->world->sim);
    return try_group_inputs(run, 0, err);
}

static bool try_batch(departure *run, span batch, error *err)
{
    input_record record;
    span tail;
    while (input_next(&batch, &record, &tail)) {
        uint32_t earlier = run->of_groups.found.count;
        if (!group_inputs_note(&run->of_groups, &record, tail))
            return FAIL_MEMORY(err);
        if (concerns_actor(run, &record) ? !try_own_record(run, &record, tail, err)
                                         : !try_group_inputs(run, earlier, err))
            return false;
    }
    return true;
}

/* In the order of the next tick: the driver's, the writers' by name, and the operators'. */
static bool try_batches(departure *run, const struct session *session, span unsent, error *err)
{
    const input_queue *queue = &run->world->queue;
    uint32_t own_place = session == run->world->driver ? 0 : input_queue_place(queue, session->client);
    for (uint32_t i = 0; i <= queue->batches.count; i++)
        if ((i == own_place && !try_batch(run, unsent, err)) ||
            (i < queue->batches.count && !try_batch(run, buffer_span(&queue->batches.items[i].records), err)))
            return false;
    return true;
}

static bool write_export(departure *run, buffer *state, error *err)
{
    /* A new actor needs the sandbox even without records, if the one that had its id has an agent. */
    if (!run->inputs.simulation && handle_of(run->predecessor) != handle_of(run->actor) && !copy_into_sandbox(run, err))
        return false;
    const sim *source = run->inputs.simulation ? run->inputs.simulation : run->world->sim;
    return sim_get_info(source).broken ? FAIL_MEMORY(err)
                                       : sim_export_copy(source, run->world->sim, run->body.id, state, err);
}

typedef struct key_names {
    const sim *sandbox;
    json_t *names;
} key_names;

static void add_if_shared(void *context, const char *key, const key_value *value, uint64_t id)
{
    (void)value, (void)id;
    key_names *list = context;
    name_id name = names_find(&sim_catalog(list->sandbox)->names, span_of(key));
    if (sim_key_scope(list->sandbox, SANDBOX_ACTOR, name) == SCOPE_GROUP)
        list_add(&list->names, json_string(key));
}

/* The caller cannot know what a member shares. This tells it which of its other inputs it must send as well. */
static json_t *describe_sharing(const departure *run)
{
    key_names list = {.sandbox = run->inputs.simulation};
    if (!list.sandbox || (!*sim_group_of(list.sandbox, SANDBOX_ACTOR) && !*sim_group_of(run->world->sim, run->actor)))
        return json_object();
    list.names = json_array();
    sandbox_each_key(list.sandbox, add_if_shared, &list, NULL);
    return json_pack("{so}", "shared_keys", list.names);
}

bool session_export_agent(live_world *world, struct session *session, struct request *request, error *err)
{
    departure run = {.world = world,
                     .of_groups = {.world = world->sim, .trees = revision_trees(world_coming_revision(world))}};
    reader in = reader_of(request->bytes);
    reader_copy(&in, &run.actor, sizeof run.actor);
    if (in.failed)
        return FAIL(err, ERROR_PROTOCOL, "%zu bytes are not an actor's handle", request->bytes.size);
    buffer state = {0};
    /* A member always needs the sandbox, since its group may have values that it has yet to get. */
    bool exported = read_ids(&run, in.rest, err) &&
                    (!*sim_group_of(world->sim, run.actor) || copy_into_sandbox(&run, err)) &&
                    try_batches(&run, session, in.rest, err) && write_export(&run, &state, err);
    if (exported)
        request_reply_bytes(request, describe_sharing(&run), &state);
    close_sandbox(&run.inputs);
    group_inputs_free(&run.of_groups);
    ARRAY_FREE(run.told_ids);
    map_free(&run.told_by_handle);
    buffer_free(&state);
    return exported;
}

static void put_key(void *out, const char *key, const key_value *value, uint64_t id)
{
    buffer_put_span(out, span_of(key));
    update_put_value(out, value);
    if (value->type == KEY_ACTOR)
        buffer_put_varint(out, id);
    else if (value->type == KEY_ENUM)
        buffer_put_span(out, value->text);
}

bool session_read_export(live_world *world, struct session *session, struct request *request, error *err)
{
    (void)session;
    reader in = reader_of(request->bytes);
    sim_actor body = {.id = reader_u64(&in)};
    input_record record = {.kind = INPUT_IMPORT_AGENT, .actor = SANDBOX_ACTOR};
    input_context inputs;
    sim_agent agent;
    buffer keys = {0};
    bool read = open_sandbox(world, &body, &inputs, err) &&
                record_apply(&inputs, (input_to_apply){.record = &record, .tail = in.rest, .by_driver = true}, err) &&
                sim_get_agent(inputs.simulation, SANDBOX_ACTOR, &agent, err) &&
                sandbox_each_key(inputs.simulation, put_key, &keys, err);
    if (read)
        request_reply_bytes(
            request, json_pack("{ss}", "tree", names_text(&sim_catalog(inputs.simulation)->names, agent.tree)), &keys);
    buffer_free(&keys);
    close_sandbox(&inputs);
    return read;
}
