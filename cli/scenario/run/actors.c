/* The stand-in's actors and agents: creating, changing and moving them. */
#include "cli/scenario/run/internal.h"

#include <math.h>
#include <stdio.h>

enum { WALKERS_AT_ONCE = 1024 };

static copse_vec3 public_vec3(vec3 value)
{
    return (copse_vec3){value.x, value.y, value.z};
}

static void create_body(stage *game, uint32_t copy, uint32_t actor, body *created)
{
    const char *name = game->play->actors.texts.items[actor];
    char prefixed[LIMIT_NAME_BYTES + 16];
    snprintf(prefixed, sizeof prefixed, "%u/%s", copy, name);
    float centimetres = game->play->unit == UNIT_M ? 100 : 1;
    *created = (body){.radius = 34 / centimetres, .half_height = 88 / centimetres, .speed = 600 / centimetres};
    copse_actor_def def = {
        .size = sizeof def, .id = (uint64_t)(created - game->bodies) + 1, .name = copy ? prefixed : name};
    stage_must(game, copse_add_actor(game->world, &def, &created->handle));
}

static void set_tags(stage *game, const body *changed, text_list tags)
{
    copse_name names[LIMIT_ACTOR_TAGS];
    for (uint32_t i = 0; i < tags.count; i++)
        names[i] = stage_name(game, tags.items[i]);
    stage_must(game, copse_set_tags(game->world, changed->handle, names, tags.count));
}

static void change_body(stage *game, body *changed, const actor_change *change)
{
    copse_world *world = game->world;
    const bool *given = change->given;
    if (given[ACTOR_POSITION]) {
        changed->position = public_vec3(change->position);
        stage_must(game, copse_set_position(world, changed->handle, changed->position));
    }
    if (given[ACTOR_FORWARD])
        stage_must(game, copse_set_forward(world, changed->handle, public_vec3(change->forward)));
    if (given[ACTOR_TAGS])
        set_tags(game, changed, change->tags);
    if (given[ACTOR_CLASS])
        stage_must(game, copse_set_actor_class(world, changed->handle, stage_name(game, change->class_name)));
    if (given[ACTOR_RADIUS])
        changed->radius = change->radius;
    if (given[ACTOR_HALF_HEIGHT])
        changed->half_height = change->half_height;
    if (given[ACTOR_RADIUS] || given[ACTOR_HALF_HEIGHT])
        stage_must(game, copse_set_size(world, changed->handle, changed->radius, changed->half_height));
    if (given[ACTOR_SPEED])
        changed->speed = change->speed;
    if (change->removes)
        stage_must(game, copse_remove_actor(world, changed->handle, false));
}

static body *cast_of(const stage *game, uint32_t copy)
{
    return game->bodies + (size_t)copy * game->play->actors.texts.count;
}

void cast_change(stage *game, change_list changes)
{
    for (uint32_t copy = 0; changes.count && copy < game->def.copies && !game->failure.code; copy++)
        ARRAY_EACH (change, changes) {
            body *changed = cast_of(game, copy) + change->actor;
            if (!changed->handle.generation)
                create_body(game, copy, change->actor, changed);
            change_body(game, changed, change);
        }
}

static bool create_player(stage *game, uint32_t copy, const scenario_agent *agent)
{
    const scenario *play = game->play;
    uint32_t index = game->players.count++, conditions = play->conditions.texts.count;
    player *created = &game->players.items[index];
    *created = (player){.agent = agent,
                        .cast = cast_of(game, copy),
                        .self = cast_of(game, copy) + agent->actor,
                        .starts = arena_alloc(&game->storage, play->actions.texts.count, sizeof(uint32_t)),
                        .conditions = arena_alloc(&game->storage, conditions, sizeof(bool))};
    if (!created->starts || !created->conditions)
        return STAGE_FAIL_MEMORY(game);
    memset(created->conditions, true, conditions);
    ARRAY_EACH (each, play->first_conditions)
        created->conditions[each->condition - 1] = each->holds;

    copse_agent_def def = {.size = sizeof def,
                           .tree = stage_name(game, play->trees.items[agent->tree]->name),
                           .user = index,
                           .seed = agent->seed,
                           .has_seed = true,
                           .no_controller = !agent->controller,
                           .once = agent->once};
    stage_must(game, copse_add_agent(game->world, created->self->handle, &def));
    player_write(game, created, agent->blackboard);
    return !game->failure.code;
}

void cast_create(stage *game)
{
    const scenario *play = game->play;
    size_t copies = game->def.copies;
    game->bodies = arena_alloc(&game->storage, copies * play->actors.texts.count, sizeof(body));
    game->players.items = arena_alloc(&game->storage, copies * play->agents.count, sizeof(player));
    if (!game->bodies || !game->players.items) {
        STAGE_FAIL_MEMORY(game);
        return;
    }
    ARRAY_EACH (each, play->classes)
        stage_must(game, copse_define_class(game->world, stage_name(game, each->name), stage_name(game, each->value)));
    cast_change(game, play->first_actors);
    for (uint32_t copy = 0; copy < copies; copy++)
        ARRAY_EACH (agent, play->agents)
            if (game->failure.code || !create_player(game, copy, agent))
                return;
}

static void stride_along_path(const stage *game, player *walker)
{
    copse_vec3 *at = &walker->self->position;
    double stride = walker->self->speed * (double)game->play->dt_micros / MICROS_PER_SECOND;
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
static void land(stage *game, body *const *walkers, size_t count)
{
    copse_nav_query queries[WALKERS_AT_ONCE];
    copse_nav_answer answers[WALKERS_AT_ONCE];
    for (size_t i = 0; i < count; i++)
        queries[i] = (copse_nav_query){
            .from = walkers[i]->position, .radius = walkers[i]->radius, .half_height = walkers[i]->half_height};
    if (!count || !stage_must(game, copse_nearest_points(game->world, queries, count, answers)))
        return;
    for (size_t i = 0; i < count; i++) {
        copse_vec3 *at = &walkers[i]->position;
        if (answers[i].verdict == COPSE_NAV_YES && game->play->up == UP_Y)
            at->y = answers[i].point.y;
        else if (answers[i].verdict == COPSE_NAV_YES)
            at->z = answers[i].point.z;
        stage_must(game, copse_set_position(game->world, walkers[i]->handle, *at));
    }
}

void cast_walk(stage *game)
{
    body *walkers[WALKERS_AT_ONCE];
    size_t count = 0;
    ARRAY_EACH (agent, game->players) {
        if (agent->next_waypoint >= agent->path.count)
            continue;
        stride_along_path(game, agent);
        walkers[count++] = agent->self;
        if (count == WALKERS_AT_ONCE) {
            land(game, walkers, count);
            count = 0;
        }
    }
    land(game, walkers, count);
}

void cast_free(stage *game)
{
    ARRAY_EACH (each, game->players) {
        free(each->new_conditions.items);
        free(each->runs.items);
        free(each->reactions.items);
        free(each->path.items);
    }
}
