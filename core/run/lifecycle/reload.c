/* A reload moves every agent to the program that follows its own in the new trees. All that agents of one program have
 * in common is worked out once, and workers then move whole chunks. */
#include "core/groups/membership.h"
#include "core/groups/shared_keys.h"
#include "core/run/lifecycle/agents.h"
#include "core/run/lifecycle/reload_observers.h"
#include "core/run/sandbox.h"
#include "core/run/state/agent_table.h"
#include "core/run/state/input_queue.h"
#include "core/run/state/program_cache.h"

/* So few that the memory of one batch's old states is still in the cache when the next batch takes it. */
enum { CHUNKS_PER_BATCH = 32 };

/* What happens to the agents of one program. */
typedef struct program_plan {
    uint32_t successor;     /* 0 if its tree is gone; its own number if nothing changes. */
    bool has_dormant_state; /* Some agent has. */
    migration change;       /* Zeroed unless its agents move. */
    key_schema_cache keys;
    tree_match match;
    state_copy copy;
    observer_plan observers;
} program_plan;

typedef struct chunk_move {
    struct chunk *chunk;
    char *states; /* A new block; NULL if the new states fit the old one. */
    size_t size;
    uint64_t moving[CHUNK_WORDS]; /* The rows whose program changes. */
    reaction_array reactions;
} chunk_move;

typedef struct reload {
    sim *world;
    program_plan *plans; /* By number. */
    uint32_t plan_count;
    sim *old_sandbox, *new_sandbox; /* With the trees before and after. Made when they are needed. */
    tree_set old_trees;
    bool tags_differ; /* Cooldowns then move between agents and the world, which workers may not change. */
    buffer *scratch;  /* For each worker: the new states of a chunk that keeps its block. */
    chunk_move batch[CHUNKS_PER_BATCH];
    uint32_t batch_count;
} reload;

/* ---- Planning ---- */

static bool has_dynamic_task(const struct program *program)
{
    ARRAY_EACH (label, program->tree.node_labels)
        if (label->tag)
            return true;
    return false;
}

/* The program's top tree with `subtree` below each of its dynamic tasks. NULL if that cannot be compiled. */
static const struct program *with_subtree(sim *world, sim *sandbox, const struct program *program, const char *subtree)
{
    error err = {.code = ERROR_MEMORY};
    binding_array bindings = {0};
    name_id top = sim_name(sandbox, span_of(program->tree.name), &err),
            below = sim_name(sandbox, span_of(subtree), &err);
    bool listed = top && below && programs_check_subtree(sandbox, top, below, &err);
    ARRAY_EACH (label, program->tree.node_labels) {
        if (!listed || !label->tag)
            continue;
        name_id tag = catalog_tag(&sandbox->known, sim_name(sandbox, span_of(sim_text(world, label->tag)), &err));
        listed = tag && bindings_add(sandbox, &bindings, tag, below, false);
    }
    uint32_t number = listed ? programs_get(sandbox, top, &bindings, &err) : 0;
    ARRAY_FREE(bindings);
    world->broken |= !number && err.code == ERROR_MEMORY;
    return number ? sim_program(sandbox, number) : NULL;
}

/* An agent keeps the cooldowns of dynamic subtrees that it has had, under ids that do not say which tree they are from.
 * So every tree that could have been there is matched. */
static bool match_absent_subtrees(reload *run, const struct program *program, tree_match *match)
{
    if (!run->old_sandbox)
        run->old_sandbox = sandbox_create(run->world, run->old_trees);
    if (!run->new_sandbox)
        run->new_sandbox = sandbox_create(run->world, run->world->def.trees);
    bool matched = run->old_sandbox && run->new_sandbox;
    for (uint32_t i = 0; matched && i < run->old_trees.count; i++) {
        const char *subtree = run->old_trees.trees[i]->name;
        const struct program *from = with_subtree(run->world, run->old_sandbox, program, subtree);
        const struct program *to = from ? with_subtree(run->world, run->new_sandbox, program, subtree) : NULL;
        matched = !to || tree_match_add(match, &from->tree.outline, &to->tree.outline);
    }
    return matched;
}

static bool have_same_tags(const struct program *from, const struct program *to)
{
    bool same = from->tag_count == to->tag_count;
    for (uint32_t i = 0; same && i < from->tag_count; i++)
        same = program_use(to, from->tags[i].name)->tag_offset;
    return same;
}

static bool plan_migration(reload *run, uint32_t number)
{
    program_plan *plan = &run->plans[number];
    const struct program *from = sim_program(run->world, number), *to = sim_program(run->world, plan->successor);
    if (plan->has_dormant_state && !(tree_match_add(&plan->match, &from->tree.outline, &to->tree.outline) &&
                                     match_absent_subtrees(run, from, &plan->match)))
        return false;
    if (plan->successor == number && !plan->match.moves_an_id)
        return true;
    plan->change = (migration){from, to, key_schema_between(&plan->keys, from, to), &plan->match, &plan->copy};
    run->tags_differ |= !have_same_tags(from, to);
    return plan->change.keys && tree_match_add(&plan->match, &from->tree.outline, &to->tree.outline) &&
           state_copy_plan(&plan->copy, from, to, plan->change.keys, &plan->match) &&
           observer_plan_make(&plan->observers, &plan->change);
}

static program_plan *plan_at(const reload *run, const struct chunk *chunk, uint32_t row)
{
    return &run->plans[chunk->members[row].program_number];
}

/* Returns whether any agent has to move. */
static bool make_plans(reload *run)
{
    sim *world = run->world;
    const program_table *cache = &world->programs;
    bool any_dynamic = false, any_gone = false, any_moves = false;
    /* A new program may take a free number below `plan_count`, but it has no agents yet. */
    for (uint32_t number = 1; number < run->plan_count; number++) {
        if (!cache->entries.items[number].agents)
            continue;
        run->plans[number].successor = programs_successor(world, number);
        any_gone |= !run->plans[number].successor;
        any_dynamic |= has_dynamic_task(sim_program(world, number));
    }
    for (agent_walk walk = {0}; (any_dynamic || any_gone) && !world->broken && sim_next_agent(world, &walk);) {
        program_plan *plan = plan_at(run, walk.at.chunk, walk.at.row);
        plan->has_dormant_state |= state_of(walk.at)->dormant != 0;
        if (!plan->successor)
            agents_remove(world, walk.at);
    }
    for (uint32_t number = 1; number < run->plan_count && !world->broken; number++) {
        program_plan *plan = &run->plans[number];
        if (!plan->successor)
            continue;
        plan->has_dormant_state &= has_dynamic_task(sim_program(world, number));
        if (!plan_migration(run, number))
            world->broken = true;
        any_moves |= plan->change.to != NULL;
    }
    return any_moves;
}

/* ---- Moving chunks ---- */

static void move_agent(const reload *run, chunk_move *move, uint32_t row, uint32_t worker, agent_state *next)
{
    const program_plan *plan = plan_at(run, move->chunk, row);
    const migration *change = &plan->change;
    agent_address at = {move->chunk, row};
    uint32_t first = at.chunk->output.events.count;
    agent_context before;
    agent_open(&before, run->world, at, worker);
    /* Only an agent that is stopped searches, and then this copy is not needed. */
    agent_state *former = memcpy(before.workspace->before_search, before.state, change->from->state_bytes);
    decoded_as outcome = migration_leave(change, run->world, &before, false, next);
    at.chunk->failed |= outcome == DECODED_DAMAGED;
    if (outcome == DECODED_RUNNING) {
        agent_context after;
        agent_open(&after, run->world, at, worker);
        agent_use_program(&after, change->to);
        agent_use_state(&after, next);
        agent_use_state(&before, former);
        observers_follow_reload(&plan->observers, change, &before, &after, &move->reactions);
    }
    chunk_claim_events(at.chunk, row, first);
    chunk_wake_and_drop_polls(at.chunk, row);
    if (change->from->tree.layout_number != change->to->tree.layout_number)
        agents_resend_keys(at);
}

static uint32_t new_bytes(const reload *run, uint32_t old_number)
{
    return sim_program(run->world, run->plans[old_number].successor)->state_bytes;
}

static void move_chunk(void *data, uint32_t index, uint32_t worker)
{
    reload *run = data;
    chunk_move *move = &run->batch[index];
    struct chunk *chunk = move->chunk;
    buffer *scratch = &run->scratch[worker];
    char *states = move->states ? move->states : buffer_reserve(scratch, move->size) ? scratch->bytes : NULL;
    chunk->failed |= !states;
    if (!states)
        return;
    uint32_t used = 0;
    BITS_EACH (row, word, CHUNK_WORDS, chunk->present[word]) {
        member *own = &chunk->members[row];
        uint32_t bytes = new_bytes(run, own->program_number), offset = chunk->uniform_program ? row * bytes : used;
        agent_state *next = (agent_state *)(states + offset);
        if (bits_has(move->moving, row))
            move_agent(run, move, row, worker, next);
        else
            memcpy(next, chunk_state(chunk, row), bytes);
        *own = (member){offset, run->plans[own->program_number].successor};
        used += bytes;
    }
    if (!move->states)
        memcpy(chunk->states, states, move->size);
    chunk->states_unused = move->size - used;
}

static void finish_batch(reload *run)
{
    sim *world = run->world;
    if (run->tags_differ)
        for (uint32_t index = 0; index < run->batch_count; index++)
            move_chunk(run, index, 0);
    else
        sim_for_each(world, run->batch_count, move_chunk, run);
    for (chunk_move *move = run->batch; move < run->batch + run->batch_count; move++) {
        struct chunk *chunk = move->chunk;
        if (move->states) {
            dense_give_back(chunk->pool, chunk->states, chunk->states_capacity);
            chunk->states = move->states;
            chunk->states_capacity = move->size;
        }
        chunk->states_size = move->size;
        if (chunk->uniform_program) {
            chunk->uniform_bytes = new_bytes(run, chunk->uniform_program);
            chunk->uniform_program = run->plans[chunk->uniform_program].successor;
        }
        chunk->changed = true;
        ARRAY_EACH (due, move->reactions)
            chunk->failed |=
                !queue_number(world, (agent_address){chunk, due->row}, AGENT_INPUT_REACT, 0, 0, due->observer_id);
        ARRAY_FREE(move->reactions);
        world->broken |= chunk->failed;
        BITS_EACH (row, word, CHUNK_WORDS, world->broken ? 0 : move->moving[word])
            sharing_agent_changed(world, (agent_address){chunk, row});
    }
    run->batch_count = 0;
}

static void add_to_batch(reload *run, struct chunk *chunk)
{
    chunk_move move = {.chunk = chunk};
    bool any = false;
    BITS_EACH (row, word, CHUNK_WORDS, chunk->present[word]) {
        bool moves = plan_at(run, chunk, row)->change.to;
        bits_put(move.moving, row, moves);
        any |= moves;
        move.size += new_bytes(run, chunk->members[row].program_number);
    }
    if (!any)
        return;
    if (chunk->uniform_program)
        move.size = (size_t)chunk->count * new_bytes(run, chunk->uniform_program);
    /* Fresh memory costs more than all the copying. */
    bool fits = move.size <= chunk->states_capacity && move.size > chunk->states_capacity / 2;
    move.states = fits ? NULL : dense_take(chunk->pool, move.size);
    if (fits || move.states)
        run->batch[run->batch_count++] = move;
    else
        run->world->broken = true;
}

static void move_agents(reload *run)
{
    sim *world = run->world;
    run->scratch = calloc(world->def.executor.workers, sizeof *run->scratch);
    world->broken |= !run->scratch;
    for (uint32_t i = 0; i < world->ordered.count && !world->broken; i++) {
        add_to_batch(run, world->ordered.items[i]);
        if (run->batch_count == CHUNKS_PER_BATCH)
            finish_batch(run);
    }
    finish_batch(run);
    for (uint32_t i = 0; run->scratch && i < world->def.executor.workers; i++)
        buffer_free(&run->scratch[i]);
    free(run->scratch);
    program_entry *entries = world->programs.entries.items;
    for (uint32_t number = 1; number < run->plan_count && !world->broken; number++) {
        uint32_t successor = run->plans[number].successor;
        if (successor && successor != number) {
            entries[successor].agents += entries[number].agents;
            entries[number].agents = 0;
        }
    }
}

void sim_reload(sim *world, tree_set trees)
{
    bool recalled = shared_keys_recall(world);
    reload run = {.world = world, .plan_count = world->programs.entries.count, .old_trees = world->def.trees};
    run.plans = calloc((size_t)run.plan_count + 1, sizeof *run.plans);
    world->def.trees = trees;
    world->broken |= !run.plans;
    if (!run.plans)
        return;
    shared_keys_drop_undeclared(world);
    map_clear(&world->programs.by_key);
    if (make_plans(&run))
        move_agents(&run);
    for (program_plan *plan = run.plans; plan < run.plans + run.plan_count; plan++) {
        key_schema_cache_free(&plan->keys);
        tree_match_free(&plan->match);
        state_copy_free(&plan->copy);
        observer_plan_free(&plan->observers);
    }
    for (agent_walk walk = {0}; recalled && !world->broken && sim_next_agent(world, &walk);)
        shared_keys_join(world, walk.at);
    free(run.plans);
    sim_destroy(run.old_sandbox);
    sim_destroy(run.new_sandbox);
    if (!world->broken)
        programs_sweep(&world->programs);
}
