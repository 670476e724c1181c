#include "core/run/state/tag_cooldowns.h"

/* The sweep visits several owners for each new one, so ended ones are a bounded share however fast actors leave. */
enum { LEAST_VISITS_PER_SWEEP = 16, VISITS_PER_NEW_OWNER = 4 };

void cooldowns_hand_over(sim *world, const agent_state *from, const struct program *from_tree, agent_state *to,
                         const struct program *to_tree)
{
    uint32_t slot = from->actor.slot;
    for (const named_field *tag = from_tree->tags; tag < from_tree->tags + from_tree->tag_count; tag++) {
        cooldown_end end = *(const cooldown_end *)state_at(from, tag->offset);
        if (!end)
            continue;
        uint32_t offset = to ? program_use(to_tree, tag->name)->tag_offset : 0;
        cooldown_end *target = offset ? state_at(to, offset)
                                      : loose_find_or_add(&world->loose, world->actors.bodies[slot].id,
                                                          actors_name(&world->actors, slot), tag->name);
        if (target)
            *target = end;
        else
            world->broken = true;
    }
}

void cooldowns_take_up(sim *world, agent_state *to, const struct program *program)
{
    loose_owner *owner = loose_find_owner(&world->loose, world->actors.bodies[to->actor.slot].id);
    if (!owner)
        return;
    ARRAY_EACH (each, owner->tags) {
        uint32_t offset = program_use(program, each->tag)->tag_offset;
        if (offset && each->end) {
            *(cooldown_end *)state_at(to, offset) = each->end;
            each->end = 0;
        }
    }
    loose_prune(&world->loose, owner);
}

static bool has_ended(const sim *world, cooldown_end end)
{
    return cooldown_time(end) <= world->now;
}

void cooldowns_drop_ended(sim *world, uint64_t actor_id)
{
    loose_owner *owner = loose_find_owner(&world->loose, actor_id);
    if (!owner || sim_find_actor(world, actor_id).generation)
        return;
    ARRAY_EACH (each, owner->tags)
        if (has_ended(world, each->end))
            each->end = 0;
    loose_prune(&world->loose, owner);
}

void cooldowns_sweep(sim *world)
{
    loose_cooldowns *loose = &world->loose;
    uint64_t visits = LEAST_VISITS_PER_SWEEP + VISITS_PER_NEW_OWNER * loose->new_owners;
    loose->new_owners = 0;
    /* Downwards, because the last owner takes the place of one that is dropped. */
    for (visits = visits < loose->owners.count ? visits : loose->owners.count; visits; visits--) {
        if (!loose->sweep_cursor || loose->sweep_cursor > loose->owners.count)
            loose->sweep_cursor = loose->owners.count;
        cooldowns_drop_ended(world, loose->owners.items[--loose->sweep_cursor].actor_id);
    }
}

static void visit_owner(const sim *world, const loose_owner *owner, cooldown_visitor *visit, void *context)
{
    actor_ref actor = sim_find_actor(world, owner->actor_id);
    const char *name = actor.generation ? actors_name(&world->actors, actor.slot) : owner->name ? owner->name : "";
    ARRAY_EACH (each, owner->tags)
        if (each->end && (actor.generation || !has_ended(world, each->end)))
            visit(context, &(sim_cooldown){owner->actor_id, name, sim_text(world, each->tag), cooldown_time(each->end),
                                           SCOPE_ACTOR});
}

void cooldowns_each_loose(const sim *world, cooldown_visitor *visit, void *context)
{
    ARRAY_EACH (owner, world->loose.owners)
        visit_owner(world, owner, visit, context);
}

void cooldowns_each_in_state(const agent_state *state, const struct program *program, sim_cooldown owner,
                             cooldown_visitor *visit, void *context)
{
    for (const named_field *tag = program->tags; tag < program->tags + program->tag_count; tag++) {
        cooldown_end end = *(const cooldown_end *)state_at(state, tag->offset);
        if (end)
            visit(context,
                  &(sim_cooldown){owner.actor_id, owner.actor_name, tag->text, cooldown_time(end), SCOPE_ACTOR});
    }
}

static void visit_agent_cooldowns(const sim *world, agent_address at, cooldown_visitor *visit, void *context)
{
    uint32_t slot = state_of(at)->actor.slot;
    sim_cooldown owner = {.actor_id = world->actors.bodies[slot].id, .actor_name = actors_name(&world->actors, slot)};
    cooldowns_each_in_state(state_of(at), program_at(world, at), owner, visit, context);
}

static bool address_of_id(const sim *world, uint64_t actor_id, agent_address *found)
{
    actor_ref actor = sim_find_actor(world, actor_id);
    return actor.generation && sim_address_of(world, actor.slot, found);
}

void sim_each_cooldown(const sim *world, const uint64_t *actor_id, cooldown_visitor *visit, void *context)
{
    if (!actor_id) {
        for (agent_walk walk = {0}; sim_next_agent(world, &walk);)
            visit_agent_cooldowns(world, walk.at, visit, context);
        cooldowns_each_loose(world, visit, context);
        return;
    }
    agent_address at;
    if (address_of_id(world, *actor_id, &at))
        visit_agent_cooldowns(world, at, visit, context);
    const loose_owner *owner = loose_find_owner(&world->loose, *actor_id);
    if (owner)
        visit_owner(world, owner, visit, context);
}

uint32_t sim_cooldown_owners(const sim *world)
{
    return world->loose.owners.count;
}

void sim_each_absent_cooldown(const sim *world, uint32_t owner, cooldown_visitor *visit, void *context)
{
    const loose_owner *found = owner < world->loose.owners.count ? &world->loose.owners.items[owner] : NULL;
    if (found && !sim_find_actor(world, found->actor_id).generation)
        visit_owner(world, found, visit, context);
}

static void note_any(void *any, const sim_cooldown *cooldown)
{
    (void)cooldown;
    *(bool *)any = true;
}

bool sim_find_absent_owner(const sim *world, const char *name, uint64_t *actor_id)
{
    uint32_t hash = loose_name_hash(name);
    bool found = false;
    for (uint32_t i = 0; i < world->loose.owners.count; i++) {
        const loose_owner *owner = &world->loose.owners.items[i];
        if (owner->name_hash != hash || !owner->name || strcmp(owner->name, name) != 0 ||
            (found && owner->actor_id > *actor_id))
            continue;
        bool running = false;
        sim_each_absent_cooldown(world, i, note_any, &running);
        *actor_id = running ? owner->actor_id : *actor_id;
        found |= running;
    }
    return found;
}

static cooldown_end *change_in_state(agent_address at, uint32_t offset)
{
    at.chunk->changed = true;
    chunk_wake_and_drop_polls(at.chunk, at.row);
    return state_at(state_of(at), offset);
}

bool sim_put_cooldown(sim *world, const sim_cooldown *cooldown, error *err)
{
    name_id tag = catalog_tag(&world->known, catalog_name(&world->known, span_of(cooldown->tag), err));
    if (!tag)
        return false;
    cooldowns_drop_ended(world, cooldown->actor_id);
    agent_address at;
    uint32_t offset =
        address_of_id(world, cooldown->actor_id, &at) ? program_use(program_at(world, at), tag)->tag_offset : 0;
    cooldown_end *end = offset ? change_in_state(at, offset)
                               : loose_find_or_add(&world->loose, cooldown->actor_id,
                                                   cooldown->actor_name ? cooldown->actor_name : "", tag);
    if (!end)
        return FAIL_MEMORY(err);
    *end = cooldown_ending(cooldown->end);
    return true;
}

uint32_t sim_clear_cooldowns(sim *world, uint64_t actor_id, const char *tag)
{
    name_id only = tag ? catalog_find_tag(&world->known, span_of(tag)) : 0;
    uint32_t cleared = 0;
    cooldowns_drop_ended(world, actor_id);
    agent_address at;
    const struct program *program = address_of_id(world, actor_id, &at) ? program_at(world, at) : NULL;
    for (uint32_t i = 0; program && i < program->tag_count; i++) {
        if (tag && program->tags[i].name != only)
            continue;
        cooldown_end *end = change_in_state(at, program->tags[i].offset);
        cleared += *end != 0;
        *end = 0;
    }
    loose_owner *owner = loose_find_owner(&world->loose, actor_id);
    if (!owner)
        return cleared;
    ARRAY_EACH (each, owner->tags) {
        if (tag && each->tag != only)
            continue;
        cleared += each->end != 0;
        each->end = 0;
    }
    loose_prune(&world->loose, owner);
    return cleared;
}

static void shorten(cooldown_end *end, int64_t micros)
{
    if (*end)
        *end = cooldown_ending(cooldown_time(*end) - micros);
}

void cooldowns_elapse(sim *world, int64_t micros)
{
    for (agent_walk walk = {0}; sim_next_agent(world, &walk);) {
        const struct program *program = program_at(world, walk.at);
        for (uint32_t i = 0; i < program->tag_count; i++)
            shorten(change_in_state(walk.at, program->tags[i].offset), micros);
    }
    ARRAY_EACH (owner, world->loose.owners)
        ARRAY_EACH (each, owner->tags)
            shorten(&each->end, micros);
    world->loose.changed = true;
}
