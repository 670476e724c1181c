#include "cli/scenario/run/actors.h"

#include "cli/scenario/run/agent.h"
#include "cli/scenario/run/poses.h"

#include <math.h>
#include <stdio.h>

enum { WALKERS_AT_ONCE = 1024, COPY_NAME_BYTES = LIMIT_NAME_BYTES + 16 };

static copse_vec3 public_vec3(vec3 value)
{
    return (copse_vec3){value.x, value.y, value.z};
}

/* Each copy but the first has its names in a folder of its own. */
static const char *name_in_copy(uint32_t copy, const char *name, char prefixed[COPY_NAME_BYTES])
{
    if (!copy || !name)
        return name;
    snprintf(prefixed, COPY_NAME_BYTES, "%u/%s", copy, name);
    return prefixed;
}

static void create_actor(struct runner *runner, uint32_t copy, uint32_t actor, game_actor *created)
{
    const char *name = runner->scenario->actors.texts.items[actor];
    char prefixed[COPY_NAME_BYTES];
    float centimetres = runner->scenario->unit == UNIT_M ? 100 : 1;
    *created = (game_actor){.radius = 34 / centimetres, .half_height = 88 / centimetres, .speed = 600 / centimetres};
    copse_actor_def def = {
        .size = sizeof def, .id = (uint64_t)(created - runner->actors) + 1, .name = name_in_copy(copy, name, prefixed)};
    runner_must(runner, copse_add_actor(runner->world, &def, &created->handle));
    /* Copies stand in the same places, and must not sense each other. */
    if (copy)
        runner_must(runner, copse_set_layer(runner->world, created->handle, copy));
}

static void set_tags(struct runner *runner, const game_actor *changed, text_list tags)
{
    copse_name names[LIMIT_ACTOR_TAGS];
    for (uint32_t i = 0; i < tags.count; i++)
        names[i] = runner_name(runner, tags.items[i]);
    runner_must(runner, copse_set_tags(runner->world, changed->handle, names, tags.count));
}

static void change_actor(struct runner *runner, uint32_t copy, game_actor *changed, const actor_change *change)
{
    copse_world *world = runner->world;
    const bool *given = change->given;
    if (given[ACTOR_POSITION]) {
        changed->position = public_vec3(change->position);
        runner_must(runner, copse_set_position(world, changed->handle, changed->position));
    }
    if (given[ACTOR_FORWARD])
        runner_must(runner, copse_set_forward(world, changed->handle, public_vec3(change->forward)));
    if (given[ACTOR_TAGS])
        set_tags(runner, changed, change->tags);
    if (given[ACTOR_CLASS])
        runner_must(runner, copse_set_actor_class(world, changed->handle, runner_name(runner, change->class_name)));
    if (given[ACTOR_RADIUS])
        changed->radius = change->radius;
    if (given[ACTOR_HALF_HEIGHT])
        changed->half_height = change->half_height;
    if (given[ACTOR_RADIUS] || given[ACTOR_HALF_HEIGHT])
        runner_must(runner, copse_set_size(world, changed->handle, changed->radius, changed->half_height));
    if (given[ACTOR_SPEED])
        changed->speed = change->speed;
    poses_change_motion(runner, changed, change);
    char prefixed[COPY_NAME_BYTES];
    if (given[ACTOR_GROUP])
        runner_must(runner, copse_set_group(world, changed->handle, name_in_copy(copy, change->group, prefixed)));
    if (given[ACTOR_PATROL])
        runner_must(runner, copse_set_patrol(world, changed->handle, (const copse_vec3 *)change->patrol.items,
                                             change->patrol.count));
    changed->is_there = !change->removes;
    if (change->removes)
        runner_must(runner, copse_remove_actor(world, changed->handle, false));
}

static game_actor *actors_of_copy(const struct runner *runner, uint32_t copy)
{
    return runner->actors + (size_t)copy * runner->scenario->actors.texts.count;
}

void game_actors_change(struct runner *runner, change_list changes)
{
    for (uint32_t copy = 0; changes.count && copy < runner->def.copies && !runner->failure.code; copy++)
        ARRAY_EACH (change, changes) {
            game_actor *changed = actors_of_copy(runner, copy) + change->actor;
            if (!changed->handle.generation)
                create_actor(runner, copy, change->actor, changed);
            change_actor(runner, copy, changed, change);
        }
}

static bool create_agent(struct runner *runner, uint32_t copy, const scenario_agent *agent)
{
    const struct scenario *scenario = runner->scenario;
    uint32_t index = runner->agents.count++, conditions = scenario->conditions.texts.count;
    game_agent *created = &runner->agents.items[index];
    *created = (game_agent){.def = agent,
                            .actors = actors_of_copy(runner, copy),
                            .self = actors_of_copy(runner, copy) + agent->actor,
                            .starts = arena_alloc(&runner->storage, scenario->actions.texts.count, sizeof(uint32_t)),
                            .conditions = arena_alloc(&runner->storage, conditions, sizeof(bool))};
    if (!created->starts || !created->conditions)
        return RUNNER_FAIL_MEMORY(runner);
    memset(created->conditions, true, conditions);
    ARRAY_EACH (each, scenario->first_conditions)
        created->conditions[each->condition - 1] = each->holds;

    copse_agent_def def = {.size = sizeof def,
                           .tree = runner_name(runner, scenario->trees.items[agent->tree]->name),
                           .user = index,
                           .seed = agent->seed,
                           .has_seed = true,
                           .no_controller = !agent->controller,
                           .once = agent->once};
    runner_must(runner, copse_add_agent(runner->world, created->self->handle, &def));
    game_agent_write(runner, created, agent->blackboard);
    return !runner->failure.code;
}

void game_actors_create(struct runner *runner)
{
    const struct scenario *scenario = runner->scenario;
    size_t copies = runner->def.copies;
    runner->actors = arena_alloc(&runner->storage, copies * scenario->actors.texts.count, sizeof(game_actor));
    runner->agents.items = arena_alloc(&runner->storage, copies * scenario->agents.count, sizeof(game_agent));
    if (!runner->actors || !runner->agents.items) {
        RUNNER_FAIL_MEMORY(runner);
        return;
    }
    ARRAY_EACH (each, scenario->classes)
        runner_must(runner, copse_define_class(runner->world, runner_name(runner, each->name),
                                               runner_name(runner, each->value)));
    if (scenario->positions_are_centres)
        runner_must(runner, copse_set_position_origin(runner->world, COPSE_ORIGIN_CENTRE));
    game_actors_change(runner, scenario->first_actors);
    for (uint32_t copy = 0; copy < copies; copy++)
        ARRAY_EACH (agent, scenario->agents)
            if (runner->failure.code || !create_agent(runner, copy, agent))
                return;
}

static void advance_along_path(const struct runner *runner, game_agent *walker)
{
    copse_vec3 *at = &walker->self->position;
    double stride = walker->self->speed * (double)runner->scenario->dt_micros / MICROS_PER_SECOND;
    for (; walker->next_waypoint < walker->path.count; walker->next_waypoint++) {
        copse_vec3 to = walker->path.items[walker->next_waypoint];
        double x = (double)to.x - at->x, y = (double)to.y - at->y, z = (double)to.z - at->z;
        double distance = sqrt(x * x + y * y + z * z);
        if (distance > stride) {
            double share = stride / distance;
            *at = (copse_vec3){(float)(at->x + x * share), (float)(at->y + y * share), (float)(at->z + z * share)};
            break;
        }
        *at = to;
        stride -= distance;
    }
}

/* Waypoints are a path's corners as seen from above, so on stairs the straight way between two leaves the floor. */
static void snap_to_mesh(struct runner *runner, game_actor *const *walkers, size_t count)
{
    copse_nav_query queries[WALKERS_AT_ONCE];
    copse_nav_answer answers[WALKERS_AT_ONCE];
    for (size_t i = 0; i < count; i++)
        queries[i] = (copse_nav_query){
            .from = walkers[i]->position, .radius = walkers[i]->radius, .half_height = walkers[i]->half_height};
    if (!count || !runner_must(runner, copse_nearest_points(runner->world, queries, count, answers)))
        return;
    for (size_t i = 0; i < count; i++) {
        copse_vec3 *at = &walkers[i]->position;
        if (answers[i].verdict == COPSE_NAV_YES && runner->scenario->up == UP_Y)
            at->y = answers[i].point.y;
        else if (answers[i].verdict == COPSE_NAV_YES)
            at->z = answers[i].point.z;
        runner_must(runner, copse_set_position(runner->world, walkers[i]->handle, *at));
    }
}

void game_actors_walk(struct runner *runner)
{
    game_actor *walkers[WALKERS_AT_ONCE];
    size_t count = 0;
    ARRAY_EACH (agent, runner->agents) {
        if (agent->next_waypoint >= agent->path.count || agent->self->motion.motion != COPSE_MOTION_GAME)
            continue;
        advance_along_path(runner, agent);
        walkers[count++] = agent->self;
        if (count == WALKERS_AT_ONCE) {
            snap_to_mesh(runner, walkers, count);
            count = 0;
        }
    }
    snap_to_mesh(runner, walkers, count);
}

void game_actors_free(struct runner *runner)
{
    ARRAY_EACH (each, runner->agents) {
        free(each->new_conditions.items);
        free(each->runs.items);
        free(each->reactions.items);
        free(each->path.items);
        buffer_free(&each->shown_values);
    }
}
