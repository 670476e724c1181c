#include "core/groups/shared_keys.h"

#include "core/base/text.h"
#include "core/run/state/input_queue.h"

/* ---- A group's values ---- */

group_value *group_find_value(const group *own, name_id key, key_type type)
{
    ARRAY_EACH (value, own->values)
        if (value->key == key && value->type == type)
            return value;
    return NULL;
}

group_value *group_store_value(group_table *table, group_number number, name_id key, const key_value *value, span word)
{
    group *own = &table->groups.items[number];
    group_value *stored = group_find_value(own, key, value->type);
    if (!stored) {
        /* A world may have very many groups with a value or two each, so there is no room to spare. */
        group_value *values = reallocarray(own->values.items, (size_t)own->values.count + 1, sizeof *values);
        if (!values)
            return NULL;
        own->values.items = values;
        stored = &values[own->values.count];
        own->values.capacity = ++own->values.count;
        *stored = (group_value){.key = key, .type = (uint8_t)value->type};
    }
    buffer_clear(&stored->text_pool);
    raw_from_value(&stored->raw, value->type, value, &stored->text_pool);
    if (value->type == KEY_ENUM)
        stored->raw.words[ENUM_WORD] = text_pool_store(&stored->text_pool, word);
    group_note_change(table, number);
    return stored->text_pool.failed ? NULL : stored;
}

/* One shared key as one agent has it. */
typedef struct member_key {
    const catalog_key *declared;
    group_number group;
    group_value *value; /* NULL if the group has none, or if there is no group. */
} member_key;

static member_key member_key_of(const sim *world, uint32_t slot, const struct program *program, key_index key)
{
    const group_table *table = &world->shared->table;
    member_key found = {&program->tree.layout.keys[key], group_in_scope(table, slot, program->tree.key_scopes[key]),
                        NULL};
    if (found.group == NO_GROUP)
        return found;
    const group *own = &table->groups.items[found.group];
    __builtin_prefetch(own->members.items); /* A write goes on to them. */
    found.value = group_find_value(own, found.declared->name, found.declared->type);
    return found;
}

static span enum_word(const group_value *value)
{
    return text_pool_read(&value->text_pool, value->raw.words[ENUM_WORD]);
}

/* As B8 compares. */
static bool equals_value(const group_value *value, raw_value raw, const buffer *pool)
{
    key_type type = value->type;
    key_value own = raw_to_value(type, raw, pool), shared = raw_to_value(type, value->raw, &value->text_pool);
    if (own.cleared || shared.cleared)
        return own.cleared == shared.cleared;
    if (key_type_is_text(type))
        return text_equal(own.text, shared.text);
    if (type == KEY_VECTOR || type == KEY_ROTATOR)
        return own.vector.x == shared.vector.x && own.vector.y == shared.vector.y && own.vector.z == shared.vector.z;
    return type == KEY_FLOAT ? own.real == shared.real : memcmp(&raw, &value->raw, key_bytes(type)) == 0;
}

/* Makes a member's value the group's. NULL if memory runs out. */
static group_value *take_value(sim *world, member_key key, raw_value raw, const buffer *pool)
{
    key_value value = raw_to_value(key.declared->type, raw, pool);
    span word = span_of(value.type == KEY_ENUM ? key.declared->values.items[value.integer] : "");
    group_value *stored = group_store_value(&world->shared->table, key.group, key.declared->name, &value, word);
    world->broken |= !stored;
    return stored;
}

/* ---- Bringing a value to members ---- */

/* The value as an input carries it. */
static raw_value as_input(sim *world, const group_value *value)
{
    raw_value raw = value->raw;
    if (value->type == KEY_ENUM)
        raw.words[ENUM_WORD] = 0;
    else if (key_type_is_text(value->type))
        raw.words[0] = text_pool_store(&world->input_texts, text_pool_read(&value->text_pool, raw.words[0]));
    world->broken |= world->input_texts.failed;
    return raw;
}

static void queue_value(sim *world, agent_address at, const group_value *value, raw_value input)
{
    if (!queue_reserve(world)) {
        world->broken = true;
        return;
    }
    agent_input *write = queue_write(world, at, value->key, value->type, false, program_at(world, at));
    write->value = input;
    write->author = AUTHOR_GROUP;
}

/* To each member that shares the key, but for `writer`, which may be no agent. */
static void queue_for_members(sim *world, group_number number, const group_value *value, agent_address writer)
{
    raw_value input = as_input(world, value);
    for (agent_walk walk = {0}; group_next_agent(world, number, &walk);) {
        const struct program *program = program_at(world, walk.at);
        const name_use *use = program_use(program, value->key);
        if (use->written_type == value->type && program->tree.key_scopes[use->key] == scope_of_group(number) &&
            (walk.at.chunk != writer.chunk || walk.at.row != writer.row))
            queue_value(world, walk.at, value, input);
    }
}

static void deliver_later(sim *world, group_number number, group_value *value)
{
    if (!value->undelivered)
        world->broken |= !ARRAY_PUSH(world->shared->undelivered, number);
    value->undelivered = true;
}

void shared_keys_put(sim *world, group_number number, name_id key, const key_value *value)
{
    group_value *stored = group_store_value(&world->shared->table, number, key, value, span_of(""));
    world->broken |= !stored;
    if (stored)
        deliver_later(world, number, stored);
}

void shared_keys_deliver(sim *world)
{
    struct sharing *shared = world->shared;
    ARRAY_EACH (number, shared->undelivered)
        ARRAY_EACH (value, shared->table.groups.items[*number].values) {
            if (!value->undelivered)
                continue;
            value->undelivered = false;
            group_note_change(&shared->table, *number);
            queue_for_members(world, *number, value, (agent_address){0});
        }
    shared->undelivered.count = 0;
    shared->deliveries++;
}

/* A game that gave each of n members another value would cause n * n inputs. So only the first few changes in a tick
 * go to the other members at once. Of the rest, they get the last when all inputs are in. */
void shared_keys_pass_on(sim *world, agent_address at, uint32_t slot, key_index index, raw_value written)
{
    member_key key = member_key_of(world, slot, program_at(world, at), index);
    if (key.group == NO_GROUP || (key.value && equals_value(key.value, written, &world->input_texts)))
        return;
    group_value *value = take_value(world, key, written, &world->input_texts);
    if (!value)
        return;
    if (value->written_after != world->shared->deliveries)
        value->writes_passed_on = 0;
    value->written_after = world->shared->deliveries;
    if (value->writes_passed_on == LIMIT_SHARED_KEY_CHANGES) {
        deliver_later(world, key.group, value);
        return;
    }
    value->writes_passed_on++;
    queue_for_members(world, key.group, value, at);
}

void shared_keys_prefetch(const sim *world, const uint32_t slots[3])
{
    const group_table *table = &world->shared->table;
    group_number nearest = group_of_slot(table, slots[0]), middle = group_of_slot(table, slots[1]);
    if (nearest != NO_GROUP) {
        const group *own = &table->groups.items[nearest];
        __builtin_prefetch(own->members.items);
        prefetch_at(own->values.items, 0);
        prefetch_at(own->values.items, sizeof(group_value) - 1);
    }
    if (middle != NO_GROUP) {
        __builtin_prefetch(&table->groups.items[middle].members);
        __builtin_prefetch(&table->groups.items[middle].values.count);
    }
    prefetch_at(table->memberships.items, slots[2] * sizeof(membership));
}

/* ---- Joining ---- */

/* The agent's last queued write of the key, or NULL. */
static const agent_input *last_write(const sim *world, agent_address at, const catalog_key *key)
{
    QUEUED_EACH (index, world, at.chunk) {
        const agent_input *input = &world->inputs.items[index];
        if (input->row == at.row && input->kind == AGENT_INPUT_KEY && input->name == key->name &&
            input->detail == key->type)
            return input;
    }
    return NULL;
}

static void join_key(sim *world, agent_address at, key_index index)
{
    const struct program *program = program_at(world, at);
    member_key key = member_key_of(world, state_of(at)->actor.slot, program, index);
    if (key.group == NO_GROUP)
        return;
    const agent_input *written = last_write(world, at, key.declared);
    raw_value own = written ? written->value : raw_of_key(state_of(at), &program->keys[index]);
    const buffer *pool = written ? &world->input_texts : &at.chunk->text_pool;
    /* A change of trees may have moved an enum's word, or removed it. */
    if (!key.value || (key.declared->type == KEY_ENUM &&
                       !enum_find_word(key.declared->values, enum_word(key.value), &key.value->raw.words[0])))
        take_value(world, key, own, pool);
    else if (equals_value(key.value, own, pool))
        return;
    else if (world->in_tick)
        queue_value(world, at, key.value, as_input(world, key.value));
    else /* Queued inputs are in no checkpoint. */
        deliver_later(world, key.group, key.value);
    group_note_change(&world->shared->table, key.group);
}

void shared_keys_join(sim *world, agent_address at)
{
    const struct program *program = program_at(world, at);
    for (key_index key = 0; program->shares_keys && key < program->key_count; key++)
        join_key(world, at, key);
}

/* Gives the value in the terms of the sandbox. False for one that it cannot hold. */
static bool translate_value(sim *sandbox, const sim *world, const catalog_key *declared, const group_value *value,
                            raw_value *raw)
{
    *raw = value->raw;
    if (value->type == KEY_ENUM)
        return enum_find_word(declared->values, enum_word(value), &raw->words[0]);
    key_value held = raw_to_value(value->type, *raw, &value->text_pool);
    if (value->type != KEY_ACTOR || held.cleared)
        return true;
    uint64_t id;
    if (!actors_id_of(&world->actors, held.actor, &id))
        return false;
    actor_ref stand_in = actors_find_or_await(&sandbox->actors, id);
    memcpy(raw, &stand_in, sizeof stand_in);
    return true;
}

void shared_keys_copy(sim *sandbox, agent_address at, const sim *world, const group *original)
{
    const struct program *program = program_at(sandbox, at);
    actor_ref actor = state_of(at)->actor;
    for (key_index index = 0; index < program->key_count; index++) {
        if (program->tree.key_scopes[index] != SCOPE_GROUP)
            continue;
        member_key key = member_key_of(sandbox, actor.slot, program, index);
        name_id name = names_find(&world->known.names, span_of(program->keys[index].name));
        const group_value *value = group_find_value(original, name, key.declared->type);
        raw_value raw;
        if (!value || !translate_value(sandbox, world, key.declared, value, &raw) ||
            (key.value && equals_value(key.value, raw, &value->text_pool)))
            continue;
        key_value written = raw_to_value(value->type, raw, &value->text_pool);
        sandbox->broken |= !sim_write_key(sandbox, actor, key.declared->name, &written, false, NULL);
    }
}

bool shared_keys_recall(sim *world)
{
    if (!world->inputs.count)
        return false;
    ARRAY_EACH (each, world->ordered)
        (*each)->input_count = 0;
    world->inputs.count = 0;
    return true;
}

static uint64_t declaration_id(name_id key, key_type type, share_scope scope)
{
    return (uint64_t)key << 32 | (uint64_t)type << 8 | scope;
}

static bool list_declarations(const sim *world, map *declared)
{
    for (uint32_t i = 0; i < world->def.trees.count; i++) {
        const tree_def *tree = world->def.trees.trees[i];
        for (const key_def *key = tree->keys; key < tree->keys + tree->key_count; key++) {
            name_id name = key->shared == SCOPE_ACTOR ? 0 : names_find(&world->known.names, span_of(key->name));
            if (name && !map_put(declared, declaration_id(name, key->type, key->shared), 0))
                return false;
        }
    }
    return true;
}

void shared_keys_drop_undeclared(sim *world)
{
    group_table *table = &world->shared->table;
    map declared = {0};
    world->broken |= !list_declarations(world, &declared);
    for (group_number number = 0; number < table->groups.count && !world->broken; number++) {
        group *own = &table->groups.items[number];
        uint32_t kept = 0;
        ARRAY_EACH (value, own->values)
            if (map_get(&declared, declaration_id(value->key, value->type, scope_of_group(number))) != MAP_MISSING)
                own->values.items[kept++] = *value;
            else
                buffer_free(&value->text_pool);
        if (kept != own->values.count)
            group_note_change(table, number);
        own->values.count = kept;
    }
    map_free(&declared);
}

void shared_keys_clear_removed(sim *world)
{
    group_table *table = &world->shared->table;
    for (group_number number = 0; world->cleared_actors.count && number < table->groups.count; number++)
        ARRAY_EACH (value, table->groups.items[number].values) {
            actor_ref held = {value->raw.words[0], value->raw.words[1]};
            if (value->type != KEY_ACTOR || map_get(&world->cleared_actors, actor_ref_bits(held)) == MAP_MISSING)
                continue;
            value->raw = (raw_value){0};
            group_note_change(table, number);
        }
}

/* ---- What nodes write ---- */

/* A member's copy equals the group's value once it has taken its inputs, so any difference is a node's doing. */
void shared_keys_note_writes(agent_context *agent)
{
    if (agent->state->flags & AGENT_OVER) /* It has ignored its inputs. */
        return;
    ARRAY_EACH (index, agent->workspace->touched) {
        member_key key = member_key_of(agent->world, agent->state->actor.slot, agent->program, *index);
        raw_value raw = raw_of_key(agent->state, &agent->program->keys[*index]);
        if (key.group == NO_GROUP || (key.value && equals_value(key.value, raw, &agent->chunk->text_pool)))
            continue;
        node_write write = {agent_order((agent_address){agent->chunk, agent->row}), {agent->chunk, agent->row}, *index};
        agent->chunk->failed |= !ARRAY_PUSH(agent->world->shared->outputs[agent->worker].writes, write);
    }
}

static int by_creation(const void *left, const void *right)
{
    const node_write *a = left, *b = right;
    return a->order != b->order ? (a->order < b->order ? -1 : 1) : a->key - b->key;
}

void shared_keys_take_writes(sim *world)
{
    sharing_output *all = world->shared->outputs;
    SHARING_GATHER(world, writes, by_creation);
    ARRAY_EACH (write, all->writes) {
        const struct program *program = program_at(world, write->writer);
        const agent_state *state = state_of(write->writer);
        member_key key = member_key_of(world, state->actor.slot, program, write->key);
        group_value *value =
            take_value(world, key, raw_of_key(state, &program->keys[write->key]), &write->writer.chunk->text_pool);
        if (value)
            deliver_later(world, key.group, value);
    }
    all->writes.count = 0;
}
