#include "core/run/senses/look.h"

#include "core/run/agent/describe.h"
#include "core/run/agent/node_writes.h"
#include "core/run/senses.h"
#include "core/run/senses/memory.h"
#include "core/run/senses/shared_target.h"
#include "core/run/senses/sight.h"

enum { WORK_OUTSIDE_CONE = 1, WORK_BEHIND_WALL = 8, MOST_DESCRIBED = 3 };

/* A search for the nearest few actors that the agent does not remember. */
typedef struct newcomers {
    const viewer *self;
    sense_memory *memory;
    bool seen_only;
    uint64_t work, most_work;
    nearest_few nearest;
} newcomers;

static void consider(point_search *search, uint32_t slot, double squared)
{
    newcomers *found = search->context;
    if (slot == found->self->slot ||
        memory_find(found->memory, (actor_ref){slot, found->self->world->actors.rows[slot].generation}))
        return;
    sight_verdict verdict = found->seen_only ? sight_of(found->self, slot, false) : SIGHT_SEEN;
    if (verdict != SIGHT_SEEN) {
        found->work += verdict == SIGHT_BLOCKED ? WORK_BEHIND_WALL : WORK_OUTSIDE_CONE;
        if (found->work > found->most_work)
            point_search_stop(search);
        return;
    }
    nearest_few_add(&found->nearest, search, (near_point){squared, slot});
}

/* A newcomer gets no room in the memory if it is farther than enough of those that are remembered and seen. So these
 * count among the nearest, which tightens the search. A negative threat ranks below any newcomer. */
static void count_those_seen(newcomers *found, const sense_def *sense, point_search *search)
{
    const sense_memory *memory = found->memory;
    for (const remembered_actor *each = memory->actors; each < memory->actors + memory->count; each++) {
        near_point known = {distance_squared(actor_centre(found->self->world, each->actor.slot), search->centre),
                            each->actor.slot};
        if (each->is_seen && !(sense->by_threat && each->threat < 0) &&
            point_search_covers(search, known.distance_squared, known.id))
            nearest_few_add(&found->nearest, search, known);
    }
}

/* Leaves only the newcomers among the nearest. */
static void drop_remembered(newcomers *found)
{
    nearest_few *few = &found->nearest;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < few->count; i++)
        if (!memory_find(found->memory, sim_actor_in_slot(found->self->world, few->points[i].id)))
            few->points[kept++] = few->points[i];
    few->count = kept;
}

static void find_newcomers(newcomers *found, const sense_def *sense, double reach)
{
    const sim *world = found->self->world;
    point_search search = {
        found->self->centre, actor_layer(world, found->self->slot), reach * reach, UINT32_MAX, consider, found};
    if (found->seen_only)
        count_those_seen(found, sense, &search);
    actors_search(world, actor_index_find(world, sense->filter), sense->filter, &search);
    drop_remembered(found);
}

static uint64_t see(const agent_context *agent, const sense_def *sense, uint64_t most_work)
{
    const actor_table *actors = &agent->world->actors;
    sense_memory *memory = state_memory(agent->state, sense);
    viewer self = viewer_of(agent, sense);
    memory_expire(agent, sense);
    bool has_lost_sight = false;
    for (remembered_actor *each = memory->actors; each < memory->actors + memory->count; each++) {
        bool is_seen = sight_of(&self, each->actor.slot, each->is_seen) == SIGHT_SEEN;
        has_lost_sight |= each->is_seen && !is_seen;
        each->is_seen = is_seen;
        if (is_seen) {
            each->time = agent->clock;
            each->place = column_get(&actors->positions, each->actor.slot);
        }
    }
    near_point nearest[LIMIT_REMEMBERED_ACTORS + 1];
    newcomers found = {&self, memory, .seen_only = true, .most_work = most_work,
                       .nearest = {nearest, LIMIT_REMEMBERED_ACTORS, 0}};
    find_newcomers(&found, sense, self.range);
    if (has_lost_sight)
        memory_expire(agent, sense);
    for (const near_point *each = nearest; each < nearest + found.nearest.count; each++)
        memory_add(agent, sense,
                   (remembered_actor){.actor = sim_actor_in_slot(agent->world, each->id),
                                      .time = agent->clock,
                                      .place = column_get(&actors->positions, each->id),
                                      .is_seen = true});
    if (found.work <= most_work)
        return found.work;
    const actor_set *set = actor_index_find(agent->world, sense->filter);
    return (uint64_t)(set ? set->centres.points.count : actors->slots) *
           (sense->walls && agent->world->has_navigation ? WORK_BEHIND_WALL : WORK_OUTSIDE_CONE);
}

static void write_target(agent_context *agent, const sense_def *sense, actor_ref choice, uint32_t node)
{
    sense_memory *memory = state_memory(agent->state, sense);
    bool is_news = !same_actor(choice, memory->choice) || memory->target_name != sense->target_name;
    if (is_news)
        memory->released = choice.generation ? (actor_ref){0} : memory->choice;
    memory->choice = choice;
    memory->target_name = sense->target_name;
    if (is_news && choice.generation)
        agent_write_key(agent, sense->target, &(key_value){.type = KEY_ACTOR, .actor = choice}, node);
    if (!memory->released.generation)
        return;
    bool is_held = !memcmp(blackboard_field(agent, sense->target), &memory->released, sizeof(actor_ref));
    if (is_held && shared_target_release(agent, sense))
        return;
    memory->released = (actor_ref){0};
    if (is_held)
        agent_write_key(agent, sense->target, &(key_value){.type = KEY_ACTOR, .cleared = true}, node);
}

uint64_t sense_look(agent_context *agent, const sense_def *sense, uint64_t most_work)
{
    uint64_t work = see(agent, sense, most_work);
    uint32_t node = agent->attachments[sense->attachment].handle;
    const remembered_actor *choice = memory_choose(agent, sense);
    if (choice && sense->last_known != KEY_NONE)
        agent_write_key(agent, sense->last_known, &(key_value){.type = KEY_VECTOR, .vector = choice->place}, node);
    if (sense->visible != KEY_NONE)
        agent_write_key(agent, sense->visible, &(key_value){.type = KEY_BOOL, .integer = choice && choice->is_seen},
                        node);
    write_target(agent, sense, choice ? choice->actor : (actor_ref){0}, node);
    return work;
}

/* ---- Explaining ---- */

void sense_describe(const agent_context *agent, const sense_def *sense, buffer *out)
{
    sense_memory *memory = state_memory(agent->state, sense);
    viewer self = viewer_of(agent, sense);
    for (const remembered_actor *each = memory->actors; each < memory->actors + memory->count; each++) {
        if (!actor_is_live(&agent->world->actors, each->actor))
            continue;
        sight_describe(&self, each->actor.slot, each->is_seen, out);
        buffer_printf(out, " (%ssensed ", same_actor(each->actor, memory->choice) ? "chosen, " : "");
        describe_seconds(agent->clock - each->time, out);
        buffer_printf(out, each->threat != 0 ? " ago, threat %g); " : " ago); ", each->threat);
    }
    near_point nearest[MOST_DESCRIBED + 1];
    newcomers found = {&self, memory, .nearest = {nearest, MOST_DESCRIBED, 0}};
    find_newcomers(&found, sense, INFINITY);
    for (const near_point *each = nearest; each < nearest + found.nearest.count; each++) {
        sight_describe(&self, each->id, false, out);
        buffer_printf(out, "; ");
    }
    if (!memory->count && !found.nearest.count)
        buffer_printf(out, "no other actor has its tags and class; ");
}

static void give_verdict(const viewer *self, const sense_def *sense, actor_ref other, const remembered_actor *known,
                         buffer *out)
{
    const sim *world = self->world;
    const char *obstacle = other.slot == self->slot                          ? "is the agent itself"
                           : !actor_passes(world, other.slot, sense->filter) ? "lacks the tags or the class"
                           : actor_layer(world, other.slot) != actor_layer(world, self->slot) ? "is in another layer"
                                                                                              : NULL;
    if (obstacle) {
        actors_describe(&world->actors, other.slot, out);
        buffer_printf(out, " %s", obstacle);
    } else {
        sight_describe(self, other.slot, known && known->is_seen, out);
    }
}

bool sim_each_sense(const sim *world, actor_ref actor, actor_ref other,
                    void (*visit)(void *context, const sim_sense *sense), void *context)
{
    agent_address at;
    if (!sim_find_address(world, actor, &at, NULL))
        return true;
    agent_context agent;
    agent_open(&agent, world, at, 0);
    buffer verdict = {0};
    for (const sense_def *sense = agent.program->senses; sense; sense = sense->next) {
        sense_memory *memory = state_memory(agent.state, sense);
        viewer self = viewer_of(&agent, sense);
        sim_remembered known[LIMIT_REMEMBERED_ACTORS];
        uint32_t count = 0;
        for (const remembered_actor *each = memory->actors; each < memory->actors + memory->count; each++)
            if (actor_is_live(&world->actors, each->actor))
                known[count++] = (sim_remembered){each->actor,   each->place,
                                                  each->threat,  agent.clock - each->time,
                                                  each->is_seen, same_actor(each->actor, memory->choice)};
        verdict.size = 0;
        if (actor_is_live(&world->actors, other))
            give_verdict(&self, sense, other, memory_find(memory, other), &verdict);
        const node_label *label = &agent.program->tree.attachment_labels.items[sense->attachment];
        visit(context, &(sim_sense){label->handle, label->name, bits_has(agent.active, sense->attachment), self.range,
                                    self.lose_range, self.half_angle, length_of(&agent, sense->hearing), known, count,
                                    *buffer_text(&verdict) ? verdict.bytes : ""});
    }
    bool whole = !verdict.failed;
    buffer_free(&verdict);
    return whole;
}
