#include "tests/support/game.h"

#include "core/base/terms.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

const char GUARD[] = "tree: guard\n"
                     "blackboard:\n"
                     "  Enemy: actor\n"
                     "  Health: {type: int, default: 100}\n"
                     "  Alert: bool\n"
                     "  Speed: {type: float, default: 1.5}\n"
                     "  Mood: {type: enum, values: [calm, angry]}\n"
                     "  Title: {type: name, default: Sir}\n"
                     "  Note: string\n"
                     "  Post: vector\n"
                     "  Facing: rotator\n"
                     "  Prey: class\n"
                     "root:\n"
                     "  type: selector\n"
                     "  children:\n"
                     "    - type: action\n"
                     "      action: Chase\n"
                     "      params: {speed: 2.5, laps: 3, loud: true, cry: Halt, to: [1, 2, 3], who: {key: Enemy},\n"
                     "               gear: {hands: [sword, shield]}}\n"
                     "      decorators:\n"
                     "        - {type: blackboard, name: Sees, key: Enemy, op: is_set, aborts: both}\n"
                     "        - {type: tag_cooldown, tag: Hunt, duration: 60, aborts: lower_priority}\n"
                     "    - {type: action, action: Idle}\n";

const char SENTRY[] = "tree: sentry\n"
                      "blackboard: {Ammo: int, Health: int}\n"
                      "root:\n"
                      "  type: selector\n"
                      "  children:\n"
                      "    - type: action\n"
                      "      action: Shoot\n"
                      "      decorators: [{type: custom, condition: Awake}, {type: custom, condition: Armed}]\n"
                      "    - {type: action, action: Rest}\n";

void must_succeed(const copse_world *world, copse_status status, const char *call, const char *file, unsigned line)
{
    if (status == COPSE_OK)
        return;
    printf("%s: %s\n", copse_status_name(status), copse_error_text(copse_world_client(world)));
    suite_abandon(call, file, line);
}

copse_status try_attach(copse_client *client, copse_world_def def, copse_world **world)
{
    def.size = sizeof def;
    def.name = def.name ? def.name : "w";
    return copse_attach(client, &def, world);
}

copse_world *attach(copse_client *client, copse_world_def def)
{
    copse_world *world;
    if (try_attach(client, def, &world) != COPSE_OK)
        printf("%s\n", copse_error_text(client));
    REQUIRE(world);
    return world;
}

game game_start(const char *settings, copse_world_def def)
{
    game playing = {.daemon = daemon_start(settings)};
    playing.client = daemon_connect(playing.daemon, "game");
    REQUIRE(copse_push_tree_texts(playing.client, (const char *[]){GUARD, SENTRY}, 2) == COPSE_OK);
    playing.world = attach(playing.client, def);
    return playing;
}

static void start_again(game *playing, copse_world_def def)
{
    copse_detach(playing->world);
    daemon_start_again(playing->daemon);
    playing->world = attach(playing->client, def);
}

void game_restart(game *playing, int signal_number, copse_world_def def)
{
    daemon_stop(playing->daemon, signal_number);
    start_again(playing, def);
}

void game_restart_at_checkpoint(game *playing, copse_world_def def)
{
    daemon_stop(playing->daemon, SIGKILL);
    shell("rm -f %s/journal-*", playing->daemon->folder);
    start_again(playing, def);
}

void daemon_freeze(const test_daemon *daemon)
{
    REQUIRE(kill(daemon->pid, SIGSTOP) == 0 && waitpid(daemon->pid, NULL, WUNTRACED) == daemon->pid);
}

copse_name name(copse_world *world, const char *text)
{
    copse_name found = copse_name_of(world, text);
    REQUIRE(found);
    return found;
}

copse_actor spawn(copse_world *world, uint64_t id, const char *tree, const char *actor_name)
{
    copse_actor actor;
    copse_actor_def body = {.size = sizeof body, .id = id, .name = actor_name};
    copse_agent_def mind = {.size = sizeof mind, .tree = tree ? name(world, tree) : 0, .user = id};
    copse_status status = copse_add_actor(world, &body, &actor);
    if (status == COPSE_OK && tree)
        status = copse_add_agent(world, actor, &mind);
    if (status != COPSE_OK)
        MUST(world, status);
    return actor;
}

copse_value key(copse_world *world, copse_actor actor, const char *key_name)
{
    copse_value value;
    MUST(world, copse_get_key(world, actor, name(world, key_name), &value));
    return value;
}

copse_world_info info(copse_world *world)
{
    copse_world_info known = {.size = sizeof known};
    MUST(world, copse_get_world_info(world, &known));
    return known;
}

double cooldown(copse_world *world, copse_actor actor, const char *tag)
{
    double seconds;
    MUST(world, copse_get_cooldown(world, actor, name(world, tag), &seconds));
    return seconds;
}

const char *events(copse_world *world)
{
    copse_event_list list = copse_events(world);
    buffer text = {0};
    for (const copse_event *each = list.items; list.count && each < list.items + list.count; each++)
        buffer_printf(&text, "%s%" PRIu64 " %s %s%s%s%s", text.size ? "; " : "", each->user,
                      event_kind_names[each->kind], copse_name_text(world, each->name), each->result ? " " : "",
                      each->result ? result_names[each->result] : "",
                      each->flags & COPSE_FLAG_RESUMED ? " resumed" : "");
    const char *kept = formatted("%s", buffer_text(&text));
    buffer_free(&text);
    return kept;
}

const char *tick(copse_world *world)
{
    const char *cause;
    MUST(world, copse_tick(world, TICK));
    copse_refused_inputs(world, &cause);
    CHECK_TEXT(cause, "");
    return events(world);
}

uint64_t run_of(copse_world *world, copse_actor actor)
{
    copse_event_list list = copse_events(world);
    uint64_t run = 0;
    for (size_t i = 0; i < list.count; i++)
        if (list.items[i].kind == COPSE_EVENT_START && list.items[i].actor.slot == actor.slot)
            run = list.items[i].run;
    REQUIRE(run);
    return run;
}

const char *ask(copse_client *client, const char *operation, const char *arguments)
{
    copse_reply reply;
    if (copse_request(client, operation, arguments, NULL, &reply) == COPSE_OK)
        return formatted("%s", reply.json);
    printf("%s: %s\n", operation, copse_error_text(client));
    suite_abandon("the request succeeds", __FILE__, __LINE__);
}

void await_reply(copse_client *client, const char *operation, const char *arguments, const char *part)
{
    for (int tries = 0; tries < 2000 && !strstr(ask(client, operation, arguments), part); tries++)
        usleep(5000);
    CHECK_CONTAINS(ask(client, operation, arguments), part);
}

const char *tick_once_back(copse_world *world)
{
    copse_status status;
    ONCE_BACK(status, copse_tick(world, TICK));
    MUST(world, status);
    const char *cause;
    copse_refused_inputs(world, &cause);
    CHECK_TEXT(cause, "");
    return events(world);
}
