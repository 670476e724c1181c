/* Checks an agent's inputs and queues them in its chunk. */
#include "core/base/text.h"
#include "core/groups/shared_keys.h"
#include "core/run/lifecycle/change_tree.h"
#include "core/run/state/agent_table.h"
#include "core/run/state/input_queue.h"

static bool enqueue_number(sim *world, agent_address at, agent_input_kind kind, name_id name, uint8_t detail,
                           uint64_t number, error *err)
{
    return queue_number(world, at, kind, name, detail, number) || FAIL_MEMORY(err);
}

static bool check_value(const struct program *program, key_index key, const key_value *value, error *err)
{
    const program_key *info = &program->keys[key];
    key_type type = info->type;
    if (key == KEY_SELF)
        return FAIL(err, ERROR_INVALID, "SelfActor always holds the agent's own actor");
    if (value->cleared)
        return true;
    if (value->type != type)
        return FAIL(err, ERROR_INVALID, "key %s is of type %s, not %s", info->name, key_type_names[type],
                    value->type < KEY_TYPE_COUNT ? key_type_names[value->type] : "that of the value");
    if (!key_value_is_finite(value))
        return FAIL(err, ERROR_INVALID, "the value for key %s is not finite", info->name);
    if (type == KEY_ENUM && (uint32_t)value->integer >= program->tree.layout.keys[key].values.count)
        return FAIL(err, ERROR_INVALID, "key %s has no value at position %d", info->name, value->integer);
    int most = type == KEY_STRING ? LIMIT_STRING_BYTES : LIMIT_NAME_BYTES;
    if (key_type_is_text(type) && value->text.size > (size_t)most)
        return FAIL(err, ERROR_LIMIT, "the text for key %s has %zu bytes, over the limit of %d", info->name,
                    value->text.size, most);
    return true;
}

/* The copy is what is checked, since the original may lie in shared memory. */
static bool check_stored_text(sim *world, const agent_input *input, error *err)
{
    span text = text_pool_read(&world->input_texts, input->value.words[0]);
    if (world->input_texts.failed) {
        world->input_texts.failed = false;
        return FAIL_MEMORY(err);
    }
    return text_valid_length(text.bytes, text.size) == text.size ||
           FAIL(err, ERROR_INVALID, "the text for key %s is not UTF-8", sim_text(world, input->name));
}

/* The driver's copy of the blackboard holds the refused value, so it is sent the whole board again. */
static COLD bool refuse_write(agent_address at, bool by_driver)
{
    if (by_driver) {
        agents_resend_keys(at);
        chunk_wake_and_drop_polls(at.chunk, at.row);
    }
    return false;
}

/* False if the agent is not waiting for an immediate service. */
static bool find_open_call(agent_address at, service_call *call)
{
    *call = (service_call){.slot = state_of(at)->actor.slot};
    ARRAY_EACH (parked, at.chunk->checks.parked)
        if (parked->row == at.row && parked->question.flags & EVENT_FLAG_IMMEDIATE)
            call->node = parked->question.node;
    ARRAY_EACH (given, at.chunk->checks.answers)
        call->earlier_calls += given->row == at.row && given->attachment == NO_ATTACHMENT && given->poll == call->node;
    return call->node;
}

/* B81 */
static bool write_in_round(sim *world, agent_address at, key_index key, const key_value *value, error *err)
{
    const catalog_key *declared = &program_at(world, at)->tree.layout.keys[key];
    service_call call;
    if (!find_open_call(at, &call))
        return FAIL(err, ERROR_PROTOCOL, "key %s was written in a round, but for no immediate service",
                    sim_text(world, declared->name));
    key_value typed = *value;
    typed.type = declared->type;
    if (key_type_is_text(typed.type) && text_valid_length(typed.text.bytes, typed.text.size) != typed.text.size)
        return FAIL(err, ERROR_INVALID, "the text for key %s is not UTF-8", sim_text(world, declared->name));
    world->broken |= !service_writes_add(&world->service_writes, call, declared->name, &typed);
    return true;
}

bool sim_write_key(sim *world, actor_ref actor, name_id key, const key_value *value, bool by_driver, error *err)
{
    agent_address at;
    if (!sim_find_address(world, actor, &at, err))
        return false;
    const struct program *program = program_at(world, at);
    key_index index = program_use(program, key)->key;
    if (index == KEY_NONE)
        FAIL(err, ERROR_NOT_FOUND, "tree %s has no key %s", program->tree.name, sim_text(world, key));
    /* The sender may know the key from before a push that changed its type. */
    key_value converted = *value;
    if (index != KEY_NONE && value->type != program->keys[index].type &&
        program_convert_value(program, index, &converted))
        value = &converted;
    if (index == KEY_NONE || !check_value(program, index, value, err))
        return refuse_write(at, by_driver && !world->open_questions);
    if (world->open_questions)
        return write_in_round(world, at, index, value, err);
    key_type type = program->keys[index].type;
    if (!queue_reserve(world)) {
        FAIL_MEMORY(err);
        return refuse_write(at, by_driver);
    }
    agent_input *input = queue_write(world, at, key, type, by_driver, program);
    raw_from_value(&input->value, type, value, &world->input_texts);
    if (key_type_is_text(type) && !check_stored_text(world, input, err)) {
        input->kind = AGENT_INPUT_CANCELLED;
        return refuse_write(at, by_driver);
    }
    if (program->shares_keys)
        shared_keys_pass_on(world, at, actor.slot, index, input->value);
    return true;
}

bool sim_finish(sim *world, actor_ref actor, uint64_t run, result outcome, error *err)
{
    agent_address at;
    /* A result may come after its agent has gone, which is as harmless as any other late one. */
    if (!actor_has_row(&world->actors, actor) || !sim_address_of(world, actor.slot, &at))
        return true;
    if (!queue_reserve(world))
        return FAIL_MEMORY(err);
    queue_finish(world, at, run, outcome);
    return true;
}

bool sim_stop(sim *world, actor_ref actor, error *err)
{
    agent_address at;
    return sim_find_address(world, actor, &at, err) && enqueue_number(world, at, AGENT_INPUT_STOP, 0, 0, 0, err);
}

bool sim_set_cooldown(sim *world, actor_ref actor, name_id tag, int64_t duration, bool add_to_existing, error *err)
{
    if (!actors_check(&world->actors, actor, err) || !sim_check_name(world, tag, err))
        return false;
    if (duration < 0 || duration > LIMIT_DURATION_MICROS)
        return FAIL(err, ERROR_INVALID, "the duration of cooldown %s is negative or too long", sim_text(world, tag));
    tag = catalog_tag(&world->known, tag);
    agent_address at;
    if (sim_address_of(world, actor.slot, &at) && program_use(program_at(world, at), tag)->tag_offset)
        return enqueue_number(world, at, AGENT_INPUT_COOLDOWN, tag, add_to_existing, (uint64_t)duration, err);
    /* Nothing tests it, so its place among the inputs cannot matter. */
    cooldown_end *end = loose_find_or_add(&world->loose, world->actors.bodies[actor.slot].id,
                                          actors_name(&world->actors, actor.slot), tag);
    if (!end)
        return FAIL_MEMORY(err);
    cooldown_start(end, world->now, duration, add_to_existing);
    return true;
}

bool sim_set_subtree(sim *world, actor_ref actor, name_id tag, name_id tree, error *err)
{
    agent_address at;
    if (!sim_find_address(world, actor, &at, err) || !sim_check_name(world, tag, err))
        return false;
    if (!queue_reserve(world))
        return FAIL_MEMORY(err);
    tag = catalog_tag(&world->known, tag);
    return agents_give_subtree(world, at, tag, tree, err) &&
           enqueue_number(world, at, AGENT_INPUT_SUBTREE, tag, 0, tree, err);
}

bool sim_publish(sim *world, actor_ref actor, name_id condition, result answer, error *err)
{
    agent_address at;
    if (!sim_find_address(world, actor, &at, err) || !sim_check_name(world, condition, err))
        return false;
    if ((unsigned)answer > RESULT_FAILURE)
        return FAIL(err, ERROR_INVALID, "the answer for %s is neither true nor false", sim_text(world, condition));
    return enqueue_number(world, at, AGENT_INPUT_PUBLISH, condition, (uint8_t)answer, 0, err);
}
