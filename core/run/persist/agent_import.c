/* Reads the bytes that export_format.h describes, which are not trusted, and gives an actor what they hold. */
#include "core/base/hash.h"
#include "core/groups/contention.h"
#include "core/groups/group_export.h"
#include "core/groups/membership.h"
#include "core/motion/crowd_pages.h"
#include "core/run/agent/events.h"
#include "core/run/agent_export.h"
#include "core/run/nodes/tasks/move_to.h"
#include "core/run/paths/path_queue.h"
#include "core/run/persist/codec.h"
#include "core/run/persist/export_format.h"
#include "core/run/places/query_queue.h"
#include "core/run/state/agent_table.h"
#include "core/run/state/input_queue.h"

typedef struct importer {
    sim *world;
    uint32_t mark;
    reader in;
    span group;
    key_schema keys;
    tree_outline outline;
    tree_match match;
    decoding how;
} importer;

static bool fail_damaged(error *err)
{
    return FAIL(err, ERROR_DAMAGED, "the bytes are not a whole exported agent");
}

/* Leaves the reader after the head, and without the checksum. */
static bool open_export(const sim *world, span bytes, importer *run, error *err)
{
    reader whole = reader_of(bytes), *in = &run->in;
    *in = reader_of(reader_take(&whole, bytes.size - sizeof(uint64_t)));
    if (reader_u64(&whole) != hash_add_span(0, in->rest))
        return fail_damaged(err);
    run->mark = reader_u32(in);
    if (run->mark != EXPORT_MARK_AGENT && run->mark != EXPORT_MARK_COOLDOWNS && run->mark != EXPORT_MARK_FIRST &&
        run->mark != EXPORT_MARK_WALKER)
        return fail_damaged(err);
    if (reader_varint(in) > CODEC_VERSION)
        return FAIL(err, ERROR_INVALID, "the agent was exported by a newer release of Copse");
    uint8_t up = reader_u8(in), unit = reader_u8(in);
    int64_t then = reader_signed(in);
    run->group = run->mark == EXPORT_MARK_FIRST ? span_of("") : reader_span(in);
    if (in->failed || then < 0 || then > LIMIT_CLOCK_MICROS)
        return fail_damaged(err);
    run->how.clock_shift = sim_settled_time(world) - then;
    if (run->mark == EXPORT_MARK_COOLDOWNS)
        return true;
    if (up != world->def.up || unit != world->def.unit)
        return FAIL(err, ERROR_INVALID, "the agent comes from a world with another up axis or unit");
    return key_schema_decode(in, &run->keys, err);
}

bool sim_exported_trees(const sim *world, span state, name_table *trees, error *err)
{
    importer run = {0};
    bool listed = open_export(world, state, &run, err) &&
                  (run.mark == EXPORT_MARK_COOLDOWNS || names_intern(trees, run.keys.tree) || FAIL_MEMORY(err));
    for (reader in = reader_of(run.keys.bindings); listed && in.rest.size; reader_u8(&in)) {
        reader_span(&in); /* The tag. */
        listed = names_intern(trees, reader_span(&in)) || FAIL_MEMORY(err);
    }
    key_schema_free(&run.keys);
    return listed;
}

/* ---- Cooldowns and inputs. Each is read twice: first only to check it, so that a refused import has no effect. ----
 */

/* They replace all that the id has here, which may be left from an earlier stay. */
static bool take_cooldowns(const importer *run, bool applies, error *err)
{
    sim *world = run->world;
    uint32_t slot = run->how.actor.slot;
    sim_cooldown cooldown = {.actor_id = world->actors.bodies[slot].id,
                             .actor_name = actors_name(&world->actors, slot)};
    if (applies)
        sim_clear_cooldowns(world, cooldown.actor_id, NULL);
    for (reader in = run->in; in.rest.size;) {
        span tag = reader_span(&in);
        int64_t end = reader_signed(&in);
        if (in.failed || end < 0 || end > LIMIT_CLOCK_MICROS)
            return fail_damaged(err);
        name_id name = catalog_name(&world->known, tag, err);
        if (!name)
            return false;
        cooldown.tag = sim_text(world, name);
        cooldown.end = end + run->how.clock_shift;
        if (applies && !sim_put_cooldown(world, &cooldown, err))
            world->broken = true;
    }
    return true;
}

/* Keeps a token from another world apart from those made here. A sandbox stands for the agent's own world. */
static uint64_t imported_token(const sim *world, uint64_t token)
{
    return world->is_sandbox ? token : token | UINT64_C(1) << 63;
}

/* A write for a key that this world's tree lacks is dropped, as the key's value is. */
static void take_write(const importer *run, reader *in, bool applies, error *refusal)
{
    uint64_t position = reader_varint(in);
    in->failed |= position >= run->keys.keys.count;
    if (in->failed)
        return;
    const schema_key *key = &run->keys.keys.items[position];
    key_value value;
    if (key_decode(&run->how, key, in, &value) && applies)
        sim_write_key(run->world, run->how.actor, run->how.program->tree.layout.keys[key->target].name, &value, false,
                      refusal);
}

static bool take_name(const importer *run, reader *in, name_id *name, error *err)
{
    span text = reader_span(in);
    *name = text.size ? catalog_name(&run->world->known, text, err) : 0;
    return *name || !text.size;
}

static bool take_other_input(const importer *run, reader *in, uint8_t kind, bool applies, error *refusal)
{
    sim *world = run->world;
    actor_ref actor = run->how.actor;
    name_id name, tree = 0;
    if (!take_name(run, in, &name, refusal))
        return false;
    uint8_t detail = reader_u8(in);
    uint64_t number = kind == AGENT_INPUT_SUBTREE ? 0 : reader_varint(in);
    if (kind == AGENT_INPUT_SUBTREE && !take_name(run, in, &tree, refusal))
        return false;
    in->failed |= kind > AGENT_INPUT_PUBLISH || detail >= RESULT_COUNT;
    if (!applies)
        return true;
    if (kind == AGENT_INPUT_FINISH)
        sim_finish(world, actor, imported_token(world, number), detail, refusal);
    else if (kind == AGENT_INPUT_STOP)
        sim_stop(world, actor, refusal);
    else if (kind == AGENT_INPUT_COOLDOWN)
        sim_set_cooldown(world, actor, name, (int64_t)number, detail, refusal);
    else if (kind == AGENT_INPUT_SUBTREE)
        sim_set_subtree(world, actor, name, tree, refusal);
    else
        sim_publish(world, actor, name, detail, refusal);
    return true;
}

/* They are queued as if the game had written them straight after the import, so observers react as usual. */
static bool take_inputs(const importer *run, span inputs, bool applies, error *err)
{
    reader in = reader_of(inputs);
    while (in.rest.size && !in.failed) {
        uint8_t kind = reader_u8(&in);
        error refusal = {0};
        in.failed |= kind == AGENT_INPUT_CANCELLED;
        if (kind == AGENT_INPUT_KEY)
            take_write(run, &in, applies, &refusal);
        else if (!take_other_input(run, &in, kind, applies, &refusal))
            return FAIL(err, refusal.code, "%s", refusal.text);
        run->world->broken |= refusal.code == ERROR_MEMORY;
    }
    return !in.failed || fail_damaged(err);
}

/* ---- The agent ---- */

static void announce(sim *world, agent_address at)
{
    agent_context agent;
    agent_open(&agent, world, at, 0);
    for (uint32_t i = 0; i < agent.program->lane_count; i++) {
        lane *each = &agent.lanes[i];
        if (each->state != LANE_IDLE && agent.nodes[each->task].by_game)
            each->value = (int64_t)(imported_token(world, (uint64_t)each->value));
        move_state *move = state_guided_move(agent.state, agent.program, i);
        if (move) {
            move->flags = 0;
            move_ask(world, agent.state->actor.slot, move, move->goal, world->tick);
        }
    }
    paths_enqueue(world, at.chunk, at.row);
    queries_enqueue(world, at);
    agent_send_activities(&agent);
    agents_resend_keys(at);
}

/* The first format does not tell a removed actor from none, so the observers that let the agent run look again. */
static void doubt_unset_actors(sim *world, agent_address at)
{
    const struct program *program = program_at(world, at);
    const agent_state *state = state_of(at);
    for (const program_key *key = program->keys; key < program->keys + program->key_count; key++) {
        if (key->type != KEY_ACTOR || ((const actor_ref *)state_at(state, key->offset))->generation)
            continue;
        for (uint32_t i = key->first_observer; i < key->end_observer; i++) {
            attachment_index observer = program->key_observers[i];
            if (bits_has(state_active(state), observer) &&
                program_contains(program, program->attachments[observer].node, state->current))
                world->broken |= !queue_number(world, at, AGENT_INPUT_REACT, 0, 0,
                                               program->tree.attachment_labels.items[observer].id);
        }
    }
}

/* This world may have another version of the tree. */
static bool match_trees(importer *run, error *err)
{
    const tree_outline *own = &run->how.program->tree.outline;
    if (!outline_decode(&run->in, &run->outline))
        return FAIL_MEMORY(err);
    if (run->in.failed)
        return fail_damaged(err);
    run->how.match = &run->match;
    return outlines_equal(&run->outline, own) || tree_match_add(&run->match, &run->outline, own) || FAIL_MEMORY(err);
}

/* This is the last step that can refuse an import, and the first that has an effect. */
static bool take_group(const importer *run, error *err)
{
    return group_import(run->world, run->how.actor, run->group, run->how.clock_shift, err);
}

static bool import_without_agent(const importer *run, error *err)
{
    return take_cooldowns(run, false, err) && take_group(run, err) && take_cooldowns(run, true, err);
}

static bool import_agent(importer *run, uint64_t user, error *err)
{
    sim *world = run->world;
    bool is_first_format = run->mark == EXPORT_MARK_FIRST;
    uint32_t number = key_schema_find_program(world, &run->keys, err);
    if (!number || !sim_check_walls(world, sim_program(world, number), run->how.actor.slot, err))
        return false;
    run->how.program = sim_program(world, number);
    if (!is_first_format && !match_trees(run, err))
        return false;
    struct chunk *chunk = agents_open_chunk(world);
    if (!chunk || !ARRAY_RESERVE(world->arrivals, (size_t)world->arrivals.count + 1))
        return FAIL_MEMORY(err);
    agent_state *state = world->workspaces[0].before_visit;
    run->how.pool = &chunk->text_pool;
    bool is_whole = agent_decode(&run->how, &run->in, state) != DECODED_DAMAGED;
    span inputs = is_first_format ? span_of("") : reader_span(&run->in);
    reader walker_bytes = run->in;
    if (run->mark == EXPORT_MARK_WALKER)
        crowd_skip_export(&run->in);
    if (!is_whole || run->in.failed)
        return fail_damaged(err);
    state->user = user;
    agent_address at;
    if (!take_cooldowns(run, false, err) || !take_inputs(run, inputs, false, err) || !take_group(run, err))
        return false;
    if (!agents_place(world, chunk, number, state, &at))
        return FAIL_MEMORY(err);
    world->arrivals.items[world->arrivals.count++] = run->how.actor;
    take_cooldowns(run, true, err);
    contention_import(world, at);
    sharing_agent_changed(world, at);
    if (run->mark == EXPORT_MARK_WALKER)
        crowd_import_walker(world, run->how.actor.slot, walker_bytes, imported_token(world, 0));
    announce(world, at);
    take_inputs(run, inputs, true, err);
    if (is_first_format)
        doubt_unset_actors(world, at);
    return true;
}

bool sim_import_agent(sim *world, actor_ref actor, span state, uint64_t user, error *err)
{
    if (!agents_check_vacant(world, actor, err))
        return false;
    importer run = {.world = world};
    run.how = (decoding){.world = world,
                         .keys = &run.keys,
                         .scratch = &world->workspaces[0].bytes,
                         .actor = actor,
                         .by_id = &world->actors};
    bool imported =
        open_export(world, state, &run, err) &&
        (run.mark == EXPORT_MARK_COOLDOWNS ? import_without_agent(&run, err) : import_agent(&run, user, err));
    key_schema_free(&run.keys);
    ARRAY_FREE(run.outline);
    tree_match_free(&run.match);
    return imported;
}
