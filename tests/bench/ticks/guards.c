/* The guard workload as a client of libcopse. */
#include "tests/bench/ticks/guards.h"

#include "core/base/buffer.h"
#include "tests/bench/ticks/rig.h"

#define GUARD_TREE(name, flee_decorator, distance) GUARD_TREE_WITH(name, flee_decorator, distance, "actor", "")
#define GUARD_TREE_WITH(name, flee_decorator, distance, enemy, attack_decorator)                                       \
    "tree: " name "\n"                                                                                                 \
    "blackboard:\n"                                                                                                    \
    "  Health: {type: int, default: 100}\n"                                                                            \
    "  Enemy: " enemy "\n"                                                                                             \
    "root:\n"                                                                                                          \
    "  type: selector\n"                                                                                               \
    "  children:\n"                                                                                                    \
    "    - {type: action, action: Flee, decorators: [" flee_decorator "]}\n"                                           \
    "    - type: selector\n"                                                                                           \
    "      name: Fight\n"                                                                                              \
    "      decorators: [{type: blackboard, key: Enemy, op: is_set, aborts: both}]\n"                                   \
    "      children:\n"                                                                                                \
    "        - type: action\n"                                                                                         \
    "          action: Attack\n"                                                                                       \
    "          decorators:\n"                                                                                          \
    "            - {type: tag_cooldown, tag: Ability.Attack, duration: 1.5, aborts: lower_priority}\n"                 \
    "            - {type: is_at_location, key: Enemy, radius: 200, path_based: false, distance: " distance "}\n"       \
    "            - {type: cone_check, origin: SelfActor, observed: Enemy, half_angle: 45, aborts: "                    \
    "lower_priority}\n" attack_decorator                                                                               \
    "        - {type: action, action: Chase, decorators: [{type: time_limit, limit: 1.5}]}\n"                          \
    "    - type: sequence\n"                                                                                           \
    "      name: Patrol\n"                                                                                             \
    "      children: [{type: action, action: Walk}, {type: wait, duration: 2}]\n"

#define HURT "{type: blackboard, key: Health, op: less, value: 25, aborts: both}"

void guards_push(copse_client *client)
{
    static const char *const trees[] = {
        GUARD_TREE("guard", HURT, "2d"),
        GUARD_TREE("guard_wide", HURT, "3d") "    - {type: simple_parallel, children: [{type: wait}, {type: wait}]}\n",
        GUARD_TREE("guard_asking", "{type: custom, condition: Hurt, aborts: both}", "2d"),
        GUARD_TREE_WITH("guard_grouped", HURT, "2d", "{type: actor, shared: group}",
                        "            - {type: claim, token: Melee, target: Enemy, limit: 2, aborts: lower_priority}\n"),
    };
    rig_check(client, copse_push_tree_texts(client, trees, COUNT_OF(trees)));
}

void guards_push_edited(copse_client *client, guard_edits edits, bool dry_run)
{
    static const char plain[] = GUARD_TREE("guard", HURT, "2d");
    const char *root = strstr(plain, "root:");
    buffer text = {0};
    buffer_put(&text, plain, (size_t)(root - plain));
    for (int i = 0; i < edits.keys; i++)
        buffer_printf(&text, "  Place%d: vector\n", i);
    buffer_printf(&text, "%s", root);
    for (int i = 0; i <= edits.branches; i++)
        buffer_printf(&text, "    - {type: action, action: Walk, decorators: [{type: cooldown, duration: %d}]}\n",
                      edits.numbers + 1);
    if (edits.roots)
        buffer_printf(&text, "  services: [{type: custom, service: Look, interval: %d}]\n", 100 + edits.roots);
    buffer arguments = {0};
    buffer_printf(&arguments, "{\"files\": [{\"file\": \"guard\", \"size\": %zu}], \"dry_run\": %s}", text.size,
                  dry_run ? "true" : "false");
    rig_check(client,
              copse_request(client, "tree.push", buffer_text(&arguments), &(copse_bytes){text.bytes, text.size}, NULL));
    buffer_free(&arguments);
    buffer_free(&text);
}

static void answer_hurt(void *context, copse_world *world, const copse_question *questions, size_t count, bool *answers)
{
    (void)world;
    const uint8_t *healths = ((const guard_game *)context)->healths;
    for (size_t i = 0; i < count; i++)
        answers[i] = healths[questions[i].user] < HURT_BELOW;
}

void guards_attach(guard_world *guards, copse_client *client, guard_game *game, const char *name,
                   copse_transport transport)
{
    static const char *const action_names[ACTION_COUNT] = {"Flee", "Attack", "Chase", "Walk"};
    copse_world_def def = {
        .size = sizeof def,
        .name = name,
        .transport = transport,
        .persist = guards->persist,
        .events = 1 << COPSE_EVENT_START | 1 << COPSE_EVENT_ABORT,
        .check = answer_hurt,
        .check_context = game,
    };
    rig_check(client, copse_attach(client, &def, &guards->world));
    guards->enemy = copse_name_of(guards->world, "Enemy");
    guards->health = copse_name_of(guards->world, "Health");
    for (int i = 0; i < ACTION_COUNT; i++)
        guards->actions[i] = copse_name_of(guards->world, action_names[i]);
}

void guards_spawn(guard_world *guards, const guard_game *game, const char *tree)
{
    for (uint32_t i = 0; i < game->count; i++)
        rig_require(rig_spawn(guards->world, i, tree, game->positions[i], game->forwards[i]).slot == i,
                    "slots do not count up from 0");
}

/* No actor of this game is ever removed. */
static inline copse_actor actor_of(uint32_t agent)
{
    return (copse_actor){agent, 1};
}

void guards_send(const guard_world *guards, const guard_game *game)
{
    copse_world *world = guards->world;
    unsigned failed = copse_set_positions(world, 0, game->count, &game->positions->x, sizeof(copse_vec3));
    ARRAY_EACH (agent, game->turned)
        failed |= copse_set_forward(world, actor_of(*agent), game->forwards[*agent]);
    ARRAY_EACH (write, game->enemy_writes)
        failed |= write->value == NO_ENEMY
                      ? copse_clear_key(world, actor_of(write->agent), guards->enemy)
                      : copse_set_actor(world, actor_of(write->agent), guards->enemy, actor_of(write->value));
    ARRAY_EACH (write, game->health_writes)
        failed |= copse_set_int(world, actor_of(write->agent), guards->health, (int32_t)write->value);
    ARRAY_EACH (run, game->finished)
        failed |= copse_finish(world, actor_of(run->agent), run->token, COPSE_SUCCESS);
    rig_require(!failed, copse_error_text(copse_world_client(world)));
}

void guards_read(const guard_world *guards, guard_game *game)
{
    copse_event_list events = copse_events(guards->world);
    const copse_name *names = guards->actions;
    for (const copse_event *event = events.items; event < events.items + events.count; event++) {
        if (event->kind != COPSE_EVENT_START)
            continue;
        uint32_t action = (uint32_t)((event->name == names[ATTACK]) * ATTACK + (event->name == names[CHASE]) * CHASE +
                                     (event->name == names[WALK]) * WALK);
        game->started.items[game->started.count++] =
            (action_run){.agent = (uint32_t)event->user, .action = action, .token = event->run};
    }
}
