#include "core/run/lifecycle/change_tree.h"

#include "core/groups/membership.h"
#include "core/run/lifecycle/agents.h"
#include "core/run/lifecycle/migration.h"
#include "core/run/state/agent_table.h"
#include "core/run/state/input_queue.h"
#include "core/run/state/program_cache.h"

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

/* A queued write holds a position among the old values. */
static void carry_enum_writes(sim *world, agent_address at, const struct program *from, const struct program *to)
{
    QUEUED_EACH (index, world, at.chunk) {
        agent_input *input = &world->inputs.items[index];
        if (input->row != at.row || input->kind != AGENT_INPUT_KEY || input->detail != KEY_ENUM)
            continue;
        uint32_t *position = &input->value.words[0];
        span word = span_of(from->tree.layout.keys[program_use(from, input->name)->key].values.items[*position]);
        key_index key = program_use(to, input->name)->key;
        if (key == KEY_NONE || !enum_find_word(to->tree.layout.keys[key].values, word, position))
            input->kind = AGENT_INPUT_CANCELLED;
    }
}

static void migrate(sim *world, agent_address at, uint32_t number, bool restarts)
{
    migration change = {.from = program_at(world, at), .to = sim_program(world, number)};
    change.keys = key_schema_between(world->schema_cache, change.from, change.to);
    agent_state *next = world->workspaces[0].before_visit;
    agents_settle_inputs(world, at, change.to, restarts);
    agent_context agent;
    agent_open(&agent, world, at, 0);
    uint32_t first = at.chunk->output.events.count;
    if (!change.keys || migration_leave(&change, world, &agent, restarts, next) == DECODED_DAMAGED ||
        !install(world, at, number, next))
        world->broken = true;
    chunk_claim_events(at.chunk, at.row, first);
    if (!world->broken && change.from->tree.layout_number != change.to->tree.layout_number) {
        carry_enum_writes(world, at, change.from, change.to);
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
    if (number && !sim_check_walls(world, sim_program(world, number), state_of(at)->actor.slot, err))
        return false;
    if (number && number != at.chunk->members[at.row].program_number)
        migrate(world, at, number, false);
    return number;
}

static bool restart(sim *world, agent_address at, name_id tree, error *err)
{
    binding_array bindings = {0};
    uint32_t number =
        needed_bindings(world, at, 0, false, &bindings)
            ? programs_get_nearest(world, tree ? tree : program_at(world, at)->tree.layout.tree, &bindings, err)
            : FAIL_MEMORY(err);
    ARRAY_FREE(bindings);
    if (number && tree && !sim_check_walls(world, sim_program(world, number), state_of(at)->actor.slot, err))
        return false;
    if (number)
        migrate(world, at, number, true);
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
