/* Checks an agent's inputs and queues them in its chunk. */
#include "core/base/text.h"
#include "core/run/board.h"
#include "core/run/roster.h"

enum { QUEUE_LEAD = 32 }; /* Inputs. */

/* The queue has room. The caller fills in the rest. */
static inline agent_input *append(sim *world, seat at, input_kind kind, name_id name, uint8_t detail)
{
    chunk *home = at.home;
    uint32_t index = world->inputs.count++, link = home->last_input;
    agent_input *input = &world->inputs.items[index];
    home->last_input = index;
    home->input_count++;
    if (kind == INPUT_FINISH || kind == INPUT_KEY)
        chunk_nudge(home, at.place);
    else
        chunk_rouse(home, at.place);
    prefetch_at(input, QUEUE_LEAD * sizeof *input);
    *input =
        (agent_input){.kind = (uint8_t)kind, .agent = (uint8_t)at.place, .detail = detail, .name = name, .link = link};
    return input;
}

/* NULL if memory runs out. */
static inline agent_input *enqueue(sim *world, seat at, input_kind kind, name_id name, uint8_t detail)
{
    return ARRAY_RESERVE(world->inputs, (size_t)world->inputs.count + 1) ? append(world, at, kind, name, detail) : NULL;
}

static inline bool enqueue_number(sim *world, seat at, input_kind kind, name_id name, uint8_t detail, uint64_t number,
                                  error *err)
{
    agent_input *input = enqueue(world, at, kind, name, detail);
    if (!input)
        return FAIL_MEMORY(err);
    memcpy(&input->value, &number, sizeof number);
    return true;
}

static bool check_value(const program *tree, key_index key, const key_value *value, error *err)
{
    const flat_key *info = &tree->keys[key];
    key_type type = info->type;
    if (key == KEY_SELF)
        return FAIL(err, ERROR_INVALID, "SelfActor always holds the agent's own actor");
    if (value->cleared)
        return true;
    if (value->type != type)
        return FAIL(err, ERROR_INVALID, "key %s is of type %s, not %s", info->name, key_type_names[type],
                    value->type < KEY_TYPE_COUNT ? key_type_names[value->type] : "that of the value");
    if ((type == KEY_FLOAT && !isfinite(value->real)) ||
        ((type == KEY_VECTOR || type == KEY_ROTATOR) && !vec3_is_finite(value->vector)))
        return FAIL(err, ERROR_INVALID, "the value for key %s is not finite", info->name);
    if (type == KEY_ENUM && (uint32_t)value->integer >= tree->layout.keys[key].values.count)
        return FAIL(err, ERROR_INVALID, "key %s has no value at position %d", info->name, value->integer);
    int most = type == KEY_STRING ? LIMIT_STRING_BYTES : LIMIT_NAME_BYTES;
    if (key_holds_text(type) && value->text.size > (size_t)most)
        return FAIL(err, ERROR_LIMIT, "the text for key %s has %zu bytes, over the limit of %d", info->name,
                    value->text.size, most);
    return true;
}

/* The copy is what is checked, since the original may lie in shared memory. */
static bool check_stored_text(sim *world, const agent_input *input, error *err)
{
    span text = overflow_read(&world->input_texts, input->value.words[0]);
    if (world->input_texts.failed) {
        world->input_texts.failed = false;
        return FAIL_MEMORY(err);
    }
    return text_valid_length(text.bytes, text.size) == text.size ||
           FAIL(err, ERROR_INVALID, "the text for key %s is not UTF-8", world_text(world, input->name));
}

void sim_expect_input(const sim *world, uint32_t slot)
{
    if (slot < world->actors.slots)
        prefetch(&world->actors.rows[slot]);
}

/* The driver's copy of the blackboard holds the refused value, so it is sent the whole board again. */
static COLD bool refuse_write(seat at, bool by_driver)
{
    if (by_driver) {
        roster_new_board(at);
        chunk_rouse(at.home, at.place);
    }
    return false;
}

static ALWAYS_INLINE agent_input *append_write(sim *world, seat at, name_id key, key_type type, bool by_driver,
                                               const program *tree)
{
    if (!by_driver || tree->keys_end_polls)
        chunk_rouse(at.home, at.place);
    agent_input *input = append(world, at, INPUT_KEY, key, (uint8_t)type);
    input->from_other = !by_driver;
    return input;
}

bool sim_write_key(sim *world, actor_ref actor, name_id key, const key_value *value, bool by_driver, error *err)
{
    seat at;
    if (!world_find_agent(world, actor, &at, err))
        return false;
    const program *tree = seat_program(world, at);
    key_index index = program_use(tree, key)->key;
    if (index == KEY_NONE)
        FAIL(err, ERROR_NOT_FOUND, "tree %s has no key %s", tree->tree_text, world_text(world, key));
    if (index == KEY_NONE || !check_value(tree, index, value, err))
        return refuse_write(at, by_driver);
    key_type type = tree->keys[index].type;
    if (!ARRAY_RESERVE(world->inputs, (size_t)world->inputs.count + 1)) {
        FAIL_MEMORY(err);
        return refuse_write(at, by_driver);
    }
    agent_input *input = append_write(world, at, key, type, by_driver, tree);
    raw_from_value(&input->value, type, value, &world->input_texts);
    if (!key_holds_text(type) || check_stored_text(world, input, err))
        return true;
    input->kind = INPUT_CANCELLED;
    return refuse_write(at, by_driver);
}

/* Puts `*bits` as a record holds them. False for a value that takes more work, or is not valid. */
static inline bool is_plain(key_type type, uint64_t *bits)
{
    const uint32_t exponent = 0x7F800000;
    if (type == KEY_ACTOR) {
        *bits &= -(uint64_t)(*bits > UINT32_MAX);
        return true;
    }
    *bits &= UINT32_MAX;
    return type == KEY_INT || (type == KEY_FLOAT && (*bits & exponent) != exponent) || (type == KEY_BOOL && *bits < 2);
}

bool sim_write_plainly(sim *world, actor_ref actor, name_id key, key_type type, uint64_t bits)
{
    seat at;
    if (!is_plain(type, &bits) || world->inputs.count == world->inputs.capacity ||
        !actor_has_row(&world->actors, actor) || !world_seat(world, actor.slot, &at))
        return false;
    const program *tree = seat_program(world, at);
    if (program_use(tree, key)->written_type != type)
        return false;
    memcpy(&append_write(world, at, key, type, true, tree)->value, &bits, sizeof bits);
    return true;
}

bool sim_finish(sim *world, actor_ref actor, uint64_t run, result outcome, error *err)
{
    seat at;
    /* A result may come after its agent has gone, which is as harmless as any other late one. */
    if (!actor_has_row(&world->actors, actor) || !world_seat(world, actor.slot, &at))
        return true;
    uint8_t detail = outcome == RESULT_SUCCESS ? RESULT_SUCCESS : RESULT_FAILURE;
    return enqueue_number(world, at, INPUT_FINISH, 0, detail, run, err);
}

bool sim_stop(sim *world, actor_ref actor, error *err)
{
    seat at;
    return world_find_agent(world, actor, &at, err) && enqueue_number(world, at, INPUT_STOP, 0, 0, 0, err);
}

bool sim_set_cooldown(sim *world, actor_ref actor, name_id tag, int64_t duration, bool add_to_existing, error *err)
{
    if (!actors_check(&world->actors, actor, err) || !world_check_name(world, tag, err))
        return false;
    if (duration < 0 || duration > LIMIT_DURATION_MICROS)
        return FAIL(err, ERROR_INVALID, "the duration of cooldown %s is negative or too long", world_text(world, tag));
    tag = catalog_tag(&world->known, tag);
    seat at;
    if (world_seat(world, actor.slot, &at) && program_use(seat_program(world, at), tag)->tag_offset)
        return enqueue_number(world, at, INPUT_COOLDOWN, tag, add_to_existing, (uint64_t)duration, err);
    /* Nothing tests it, so its place among the inputs cannot matter. */
    cooldown_end *end =
        cooldowns_loose(world, world->actors.bodies[actor.slot].id, actors_name(&world->actors, actor.slot), tag);
    if (!end)
        return FAIL_MEMORY(err);
    cooldown_start(end, world->now, duration, add_to_existing);
    return true;
}

bool sim_set_subtree(sim *world, actor_ref actor, name_id tag, name_id tree, error *err)
{
    seat at;
    if (!world_find_agent(world, actor, &at, err) || !world_check_name(world, tag, err))
        return false;
    if (!ARRAY_RESERVE(world->inputs, (size_t)world->inputs.count + 1))
        return FAIL_MEMORY(err);
    tag = catalog_tag(&world->known, tag);
    return roster_give_subtree(world, at, tag, tree, err) &&
           enqueue_number(world, at, INPUT_SUBTREE, tag, 0, tree, err);
}

bool sim_publish(sim *world, actor_ref actor, name_id condition, result answer, error *err)
{
    seat at;
    if (!world_find_agent(world, actor, &at, err) || !world_check_name(world, condition, err))
        return false;
    if ((unsigned)answer > RESULT_FAILURE)
        return FAIL(err, ERROR_INVALID, "the answer for %s is neither true nor false", world_text(world, condition));
    return enqueue_number(world, at, INPUT_PUBLISH, condition, (uint8_t)answer, 0, err);
}
