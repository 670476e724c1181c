/* Moving an agent to another program: at a reload, a restart, or a change of dynamic subtree. */
#include "core/run/nodes/nodes.h"
#include "core/run/state/agents.h"

static bool compact_records(const sim *world, chunk *home)
{
    size_t size = home->records_size - home->records_unused;
    char *packed = dense_take(home->pool, size);
    if (!packed)
        return false;
    uint32_t offset = 0;
    BITS_EACH (place, word, CHUNK_WORDS, home->present[word]) {
        member *each = &home->members[place];
        uint32_t bytes = world_program(world, each->program)->record_bytes;
        memcpy(packed + offset, home->records + each->offset, bytes);
        each->offset = offset;
        offset += bytes;
    }
    dense_give_back(home->pool, home->records, home->records_capacity);
    home->records = packed;
    home->records_size = home->records_capacity = size;
    home->records_unused = home->sole_program = 0;
    return true;
}

static bool install(sim *world, seat at, uint32_t number, const record *state)
{
    chunk *home = at.home;
    member *own = &home->members[at.place];
    uint32_t old_bytes = seat_program(world, at)->record_bytes, bytes = world_program(world, number)->record_bytes;
    if (bytes > old_bytes && !chunk_allocate(home, bytes, &own->offset))
        return false;
    home->records_unused += bytes > old_bytes ? old_bytes : old_bytes - bytes;
    world->programs.entries.items[own->program].agents--;
    world->programs.entries.items[number].agents++;
    if (own->program != number)
        home->sole_program = 0;
    own->program = number;
    memcpy(seat_record(at), state, bytes);
    home->changed = true;
    chunk_rouse(home, at.place);
    return home->records_unused < home->records_size / 3 || compact_records(world, home);
}

static decoded_as recode(sim *world, seat at, const program *to, bool afresh, record *state)
{
    const program *from = seat_program(world, at);
    buffer *bytes = &world->recoded;
    buffer_clear(bytes);
    agent_encode(seat_record(at), from, &at.home->overflow, NULL, bytes);
    decoding how = {
        .world = world,
        .keys = shape_between(&world->moving, from, to),
        .tree = to,
        .pool = &at.home->overflow,
        .scratch = &world->workspaces[0].bytes,
        .actor = seat_record(at)->actor,
        .afresh = afresh,
    };
    reader in = reader_of(buffer_span(bytes));
    return how.keys && !bytes->failed ? agent_decode(&how, &in, state) : DECODED_DAMAGED;
}

/* The item's place in the other program, if it is the same there. */
static item_index counterpart(const program *tree, uint32_t index, const program *other)
{
    uint32_t found = map_get(&other->item_by_id, tree->item_labels[index].id);
    return found != MAP_MISSING && other->item_labels[found].signature == tree->item_labels[index].signature
               ? (item_index)found
               : NO_ITEM;
}

static void deactivate_lost(agent *self, const program *to, const record *next)
{
    BITS_EACH (index, word, self->tree->item_words, self->active[word]) {
        item_index kept = counterpart(self->tree, index, to);
        if (kept == NO_ITEM || !bits_has(record_active(next), kept))
            item_deactivate(self, (item_index)index);
    }
}

static bool was_passed(const program *tree, uint32_t index, const program *from, node_index former_task)
{
    item_index former = counterpart(tree, index, from);
    return former != NO_ITEM && from->items[former].node < former_task;
}

/* An observer of a higher-priority branch that is new, edited or moved up watches at once, as if the search had passed
 * it. Otherwise an agent in a long task would never notice the edit. */
static void activate_new(agent *self, const program *from, node_index former_task)
{
    for (uint32_t index = 0; index < self->tree->item_count; index++) {
        const flat_item *item = &self->items[index];
        if (item->aborts & ABORTS_LOWER_PRIORITY && !agent_is_in(self, item->node) &&
            agent_is_in(self, self->nodes[item->node].parent) &&
            record_allows_takeover(self->state, self->tree, item->node) && !bits_has(self->active, index) &&
            !was_passed(self->tree, index, from, former_task))
            item_activate(self, (item_index)index);
    }
}

/* A queued write holds a position among the old values. */
static void carry_enum_writes(sim *world, seat at, const program *from, const program *to)
{
    for (uint32_t index = at.home->last_input, left = at.home->input_count; left--;
         index = world->inputs.items[index].link) {
        agent_input *input = &world->inputs.items[index];
        if (input->agent != at.place || input->kind != INPUT_KEY || input->detail != KEY_ENUM)
            continue;
        uint32_t *position = &input->value.words[0];
        span word = span_of(from->layout.keys[program_use(from, input->name)->key].values.items[*position]);
        key_index key = program_use(to, input->name)->key;
        if (key == KEY_NONE || !shape_find_enum(to, key, word, position))
            input->kind = INPUT_CANCELLED;
    }
}

typedef enum migration {
    MIGRATE_QUIETLY, /* To other bindings of the same trees. */
    MIGRATE_RELOAD,
    MIGRATE_RESTART,
} migration;

static void roster_migrate(sim *world, seat at, uint32_t number, migration why)
{
    const program *from = seat_program(world, at), *to = world_program(world, number);
    record *next = world->workspaces[0].before_visit;
    node_index former_task = seat_record(at)->current;
    bool was_over = seat_record(at)->flags & AGENT_OVER;
    roster_settle_inputs(world, at, to, why == MIGRATE_RESTART);
    decoded_as outcome = why == MIGRATE_RESTART ? DECODED_AFRESH : recode(world, at, to, false, next);
    if (outcome == DECODED_AFRESH) {
        roster_stop(world, at);
        outcome = recode(world, at, to, true, next);
        if (why == MIGRATE_RESTART || !was_over)
            next->flags = (uint8_t)((next->flags & ~AGENT_OVER) | AGENT_UNSTARTED);
    }
    if (outcome == DECODED_DAMAGED) {
        world->broken = true;
        return;
    }

    agent self;
    uint32_t first = at.home->events.count;
    agent_open(&self, world, at, 0);
    deactivate_lost(&self, to, next);
    cooldowns_hand_over(world, self.state, from, next, to);
    cooldowns_take_up(world, next, to);
    world->broken |= !install(world, at, number, next);
    agent_open(&self, world, at, 0);
    if (why == MIGRATE_RELOAD && !world->broken)
        activate_new(&self, from, former_task);
    chunk_claim_events(at.home, at.place, first);
    if (from->layout_number != to->layout_number) {
        carry_enum_writes(world, at, from, to);
        roster_new_board(at);
    }
}

/* The bindings of the agent's program that it still needs: those given, but for `replaced`, and those that it runs. */
static bool needed_bindings(const sim *world, seat at, name_id replaced, bool keeps_running, binding_array *bindings)
{
    const program *tree = seat_program(world, at);
    const record *state = seat_record(at);
    for (const subtree_binding *each = tree->bindings; each < tree->bindings + tree->binding_count; each++)
        if (each->given && each->tag != replaced && !bindings_add(world, bindings, each->tag, each->tree, true))
            return false;
    node_index root = state->subtree_root != NO_NODE ? state->subtree_root : state->current;
    for (; keeps_running && root != NO_NODE && root != ROOT_NODE; root = tree->nodes[root].parent) {
        name_id tag = tree->node_labels[tree->nodes[root].parent].tag;
        if (tag && !bindings_add(world, bindings, tag, tree->node_labels[root].tree, false))
            return false;
    }
    return true;
}

bool roster_give_subtree(sim *world, seat at, name_id tag, name_id tree, error *err)
{
    name_id top = seat_program(world, at)->layout.tree;
    if (tree && !programs_check_subtree(world, top, tree, err))
        return false;
    binding_array bindings = {0};
    bool listed =
        needed_bindings(world, at, tag, true, &bindings) && (!tree || bindings_add(world, &bindings, tag, tree, true));
    uint32_t number = listed ? programs_get(world, top, &bindings, err) : FAIL_MEMORY(err);
    ARRAY_FREE(bindings);
    if (number && number != at.home->members[at.place].program)
        roster_migrate(world, at, number, MIGRATE_QUIETLY);
    return number;
}

static bool restart(sim *world, seat at, name_id tree, error *err)
{
    binding_array bindings = {0};
    error own;
    err = err ? err : &own;
    uint32_t number =
        needed_bindings(world, at, 0, false, &bindings)
            ? programs_get_nearest(world, tree ? tree : seat_program(world, at)->layout.tree, &bindings, err)
            : FAIL_MEMORY(err);
    ARRAY_FREE(bindings);
    if (number)
        roster_migrate(world, at, number, MIGRATE_RESTART);
    return number;
}

bool sim_restart_agent(sim *world, actor_ref actor, name_id tree, error *err)
{
    seat at;
    if (!world_find_agent(world, actor, &at, err) || !restart(world, at, tree, err))
        return false;
    /* A driver that asked for a tree during the last tick may have set that tick's key updates aside. */
    if (tree)
        roster_new_board(at);
    return true;
}

void sim_restart_all(sim *world)
{
    uint32_t subscription = world->subscription;
    world->subscription = 0;
    for (agent_walk walk = {0}; !world->broken && world_next_agent(world, &walk);)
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
    map_clear(&cache->by_key);
    bool any_changed = false;
    /* A new program may take a free number below `count`, but it has no agents yet. */
    for (uint32_t number = 1; number < count; number++) {
        successors[number] = cache->entries.items[number].agents ? programs_successor(world, number) : number;
        any_changed |= successors[number] != number;
    }
    for (agent_walk walk = {0}; any_changed && !world->broken && world_next_agent(world, &walk);) {
        uint32_t number = walk.at.home->members[walk.at.place].program;
        if (!successors[number])
            roster_remove(world, walk.at);
        else if (successors[number] != number)
            roster_migrate(world, walk.at, successors[number], MIGRATE_RELOAD);
    }
    free(successors);
    programs_sweep(cache);
}
