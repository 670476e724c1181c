#include "core/run/lifecycle/reload.h"

#include "core/groups/membership.h"
#include "core/groups/shared_keys.h"
#include "core/run/agent/attachments.h"
#include "core/run/lifecycle/agents.h"
#include "core/run/persist/codec.h"
#include "core/run/persist/validate.h"
#include "core/run/state/agent_table.h"

static bool compact_states(const sim *world, struct chunk *chunk)
{
    size_t size = chunk->states_size - chunk->states_unused;
    char *packed = dense_take(chunk->pool, size);
    if (!packed)
        return false;
    uint32_t offset = 0;
    BITS_EACH (row, word, CHUNK_WORDS, chunk->present[word]) {
        member *each = &chunk->members[row];
        uint32_t bytes = sim_program(world, each->program_number)->state_bytes;
        memcpy(packed + offset, chunk->states + each->offset, bytes);
        each->offset = offset;
        offset += bytes;
    }
    dense_give_back(chunk->pool, chunk->states, chunk->states_capacity);
    chunk->states = packed;
    chunk->states_size = chunk->states_capacity = size;
    chunk->states_unused = chunk->uniform_program = 0;
    return true;
}

static bool install(sim *world, agent_address at, uint32_t number, const agent_state *state)
{
    struct chunk *chunk = at.chunk;
    member *own = &chunk->members[at.row];
    uint32_t old_bytes = program_at(world, at)->state_bytes, bytes = sim_program(world, number)->state_bytes;
    if (bytes > old_bytes && !chunk_allocate(chunk, bytes, &own->offset))
        return false;
    chunk->states_unused += bytes > old_bytes ? old_bytes : old_bytes - bytes;
    world->programs.entries.items[own->program_number].agents--;
    world->programs.entries.items[number].agents++;
    if (own->program_number != number)
        chunk->uniform_program = 0;
    own->program_number = number;
    memcpy(state_of(at), state, bytes);
    chunk->changed = true;
    chunk_wake_and_drop_polls(chunk, at.row);
    return chunk->states_unused < chunk->states_size / 3 || compact_states(world, chunk);
}

static decoded_as recode(sim *world, agent_address at, const struct program *to, bool afresh, agent_state *state)
{
    const struct program *from = program_at(world, at);
    buffer *bytes = &world->recoded;
    buffer_clear(bytes);
    agent_encode(state_of(at), from, &at.chunk->text_pool, NULL, bytes);
    decoding how = {
        .world = world,
        .keys = key_schema_between(world->schema_cache, from, to),
        .program = to,
        .pool = &at.chunk->text_pool,
        .scratch = &world->workspaces[0].bytes,
        .actor = state_of(at)->actor,
        .afresh = afresh,
    };
    reader in = reader_of(buffer_span(bytes));
    return how.keys && !bytes->failed ? agent_decode(&how, &in, state) : DECODED_DAMAGED;
}

/* The attachment's place in the other program, if it is the same there. */
static attachment_index counterpart(const struct program *program, uint32_t index, const struct program *other)
{
    uint32_t found = map_get(&other->tree.attachment_by_id, program->tree.attachment_labels.items[index].id);
    return found != MAP_MISSING && other->tree.attachment_labels.items[found].signature ==
                                       program->tree.attachment_labels.items[index].signature
               ? (attachment_index)found
               : NO_ATTACHMENT;
}

static void deactivate_lost(agent_context *agent, const struct program *to, const agent_state *next)
{
    BITS_EACH (index, word, agent->program->attachment_words, agent->active[word]) {
        attachment_index kept = counterpart(agent->program, index, to);
        if (kept == NO_ATTACHMENT || !bits_has(state_active(next), kept))
            attachment_deactivate(agent, (attachment_index)index);
    }
}

static bool was_passed(const struct program *program, uint32_t index, const struct program *from,
                       node_index former_task)
{
    attachment_index former = counterpart(program, index, from);
    return former != NO_ATTACHMENT && from->attachments[former].node < former_task;
}

/* An observer of a higher-priority branch that is new, edited or moved up watches at once, as if the search had passed
 * it. Otherwise an agent in a long task would never notice the edit. */
static void activate_new(agent_context *agent, const struct program *from, node_index former_task)
{
    for (uint32_t index = 0; index < agent->program->attachment_count; index++) {
        const struct attachment *attachment = &agent->attachments[index];
        if (attachment->aborts & ABORTS_LOWER_PRIORITY && !agent_is_in(agent, attachment->node) &&
            agent_is_in(agent, agent->nodes[attachment->node].parent) &&
            state_allows_takeover(agent->state, agent->program, attachment->node) && !bits_has(agent->active, index) &&
            !was_passed(agent->program, index, from, former_task))
            attachment_activate(agent, (attachment_index)index);
    }
}

/* A queued write holds a position among the old values. */
static void carry_enum_writes(sim *world, agent_address at, const struct program *from, const struct program *to)
{
    for (uint32_t index = at.chunk->last_input, left = at.chunk->input_count; left--;
         index = world->inputs.items[index].link) {
        agent_input *input = &world->inputs.items[index];
        if (input->row != at.row || input->kind != AGENT_INPUT_KEY || input->detail != KEY_ENUM)
            continue;
        uint32_t *position = &input->value.words[0];
        span word = span_of(from->tree.layout.keys[program_use(from, input->name)->key].values.items[*position]);
        key_index key = program_use(to, input->name)->key;
        if (key == KEY_NONE || !key_schema_find_enum(to, key, word, position))
            input->kind = AGENT_INPUT_CANCELLED;
    }
}

typedef enum migration {
    MIGRATE_QUIETLY, /* To other bindings of the same trees. */
    MIGRATE_RELOAD,
    MIGRATE_RESTART,
} migration;

static void agents_migrate(sim *world, agent_address at, uint32_t number, migration why)
{
    const struct program *from = program_at(world, at), *to = sim_program(world, number);
    agent_state *next = world->workspaces[0].before_visit;
    node_index former_task = state_of(at)->current;
    bool was_over = state_of(at)->flags & AGENT_OVER;
    agents_settle_inputs(world, at, to, why == MIGRATE_RESTART);
    decoded_as outcome = why == MIGRATE_RESTART ? DECODED_AFRESH : recode(world, at, to, false, next);
    if (outcome == DECODED_AFRESH) {
        agents_stop(world, at);
        outcome = recode(world, at, to, true, next);
        if (why == MIGRATE_RESTART || !was_over)
            next->flags = (uint8_t)((next->flags & ~AGENT_OVER) | AGENT_UNSTARTED);
    }
    if (outcome == DECODED_DAMAGED) {
        world->broken = true;
        return;
    }

    agent_context agent;
    uint32_t first = at.chunk->output.events.count;
    agent_open(&agent, world, at, 0);
    deactivate_lost(&agent, to, next);
    cooldowns_hand_over(world, agent.state, from, next, to);
    cooldowns_take_up(world, next, to);
    world->broken |= !install(world, at, number, next);
    agent_open(&agent, world, at, 0);
    if (why == MIGRATE_RELOAD && !world->broken)
        activate_new(&agent, from, former_task);
    chunk_claim_events(at.chunk, at.row, first);
    if (from->tree.layout_number != to->tree.layout_number) {
        carry_enum_writes(world, at, from, to);
        agents_resend_keys(at);
    }
    if (!world->broken)
        sharing_agent_changed(world, at);
}

/* The bindings of the agent's program that it still needs: those given, but for `replaced`, and those that it runs. */
static bool needed_bindings(const sim *world, agent_address at, name_id replaced, bool keeps_running,
                            binding_array *bindings)
{
    const struct program *program = program_at(world, at);
    const agent_state *state = state_of(at);
    for (const subtree_binding *each = program->tree.bindings;
         each < program->tree.bindings + program->tree.binding_count; each++)
        if (each->given && each->tag != replaced && !bindings_add(world, bindings, each->tag, each->tree, true))
            return false;
    node_index root = state->subtree_root != NO_NODE ? state->subtree_root : state->current;
    for (; keeps_running && root != NO_NODE && root != ROOT_NODE; root = program->nodes[root].parent) {
        name_id tag = program->tree.node_labels.items[program->nodes[root].parent].tag;
        if (tag && !bindings_add(world, bindings, tag, program->tree.node_labels.items[root].tree, false))
            return false;
    }
    return true;
}

bool agents_give_subtree(sim *world, agent_address at, name_id tag, name_id tree, error *err)
{
    name_id top = program_at(world, at)->tree.layout.tree;
    if (tree && !programs_check_subtree(world, top, tree, err))
        return false;
    binding_array bindings = {0};
    bool listed =
        needed_bindings(world, at, tag, true, &bindings) && (!tree || bindings_add(world, &bindings, tag, tree, true));
    uint32_t number = listed ? programs_get(world, top, &bindings, err) : FAIL_MEMORY(err);
    ARRAY_FREE(bindings);
    if (number && number != at.chunk->members[at.row].program_number)
        agents_migrate(world, at, number, MIGRATE_QUIETLY);
    return number;
}

static bool restart(sim *world, agent_address at, name_id tree, error *err)
{
    binding_array bindings = {0};
    error own;
    err = err ? err : &own;
    uint32_t number =
        needed_bindings(world, at, 0, false, &bindings)
            ? programs_get_nearest(world, tree ? tree : program_at(world, at)->tree.layout.tree, &bindings, err)
            : FAIL_MEMORY(err);
    ARRAY_FREE(bindings);
    if (number)
        agents_migrate(world, at, number, MIGRATE_RESTART);
    return number;
}

bool sim_restart_agent(sim *world, actor_ref actor, name_id tree, error *err)
{
    agent_address at;
    if (!sim_find_address(world, actor, &at, err) || !restart(world, at, tree, err))
        return false;
    /* A driver that asked for a tree during the last tick may have set that tick's key updates aside. */
    if (tree)
        agents_resend_keys(at);
    return true;
}

void sim_restart_all(sim *world)
{
    uint32_t subscription = world->subscription;
    world->subscription = 0;
    for (agent_walk walk = {0}; !world->broken && sim_next_agent(world, &walk);)
        world->broken |= !restart(world, walk.at, 0, NULL);
    world->subscription = subscription;
}

void sim_reload(sim *world, tree_set trees)
{
    program_cache *cache = &world->programs;
    uint32_t count = cache->entries.count, *successors = calloc(count + 1, sizeof *successors);
    world->def.trees = trees;
    world->broken |= !successors;
    if (!successors)
        return;
    shared_keys_drop_undeclared(world);
    map_clear(&cache->by_key);
    bool any_changed = false;
    /* A new program may take a free number below `count`, but it has no agents yet. */
    for (uint32_t number = 1; number < count; number++) {
        successors[number] = cache->entries.items[number].agents ? programs_successor(world, number) : number;
        any_changed |= successors[number] != number;
    }
    for (agent_walk walk = {0}; any_changed && !world->broken && sim_next_agent(world, &walk);) {
        uint32_t number = walk.at.chunk->members[walk.at.row].program_number;
        if (!successors[number])
            agents_remove(world, walk.at);
        else if (successors[number] != number)
            agents_migrate(world, walk.at, successors[number], MIGRATE_RELOAD);
    }
    free(successors);
    programs_sweep(cache);
}
