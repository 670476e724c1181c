/* A first game loop: a guard patrols until the game raises the alarm. */
#include <copse.h>
#include <stdio.h>

static const char *const tree = "tree: guard\n"
                                "blackboard: {Alarm: bool}\n"
                                "root:\n"
                                "  type: selector\n"
                                "  children:\n"
                                "    - type: action\n"
                                "      action: Fight\n"
                                "      decorators: [{type: blackboard, key: Alarm, aborts: both}]\n"
                                "    - {type: action, action: Patrol}\n";

int main(void)
{
    copse_client *client;
    copse_world *world;
    copse_actor guard;
    copse_client_def service = copse_default_client_def();
    service.private_daemon = true;
    copse_world_def castle = copse_default_world_def();
    castle.name = "castle";
    copse_actor_def body = copse_default_actor_def();
    body.id = 1;
    copse_agent_def mind = copse_default_agent_def();

    bool failed = copse_connect(&service, &client) || copse_push_tree_texts(client, &tree, 1) ||
                  copse_attach(client, &castle, &world) || copse_add_actor(world, &body, &guard);
    if (!failed) {
        mind.tree = copse_name_of(world, "guard");
        failed = copse_add_agent(world, guard, &mind);
    }

    for (int tick = 1; tick <= 6 && !failed; tick++) {
        failed = copse_set_bool(world, guard, copse_name_of(world, "Alarm"), tick >= 4) || copse_tick(world, 0.1);
        copse_event_list events = copse_events(world);
        for (size_t i = 0; i < events.count && !failed; i++) {
            const copse_event *event = &events.items[i];
            if (event->kind != COPSE_EVENT_START)
                continue;
            printf("tick %d: %s\n", tick, copse_name_text(world, event->name));
            failed = copse_finish(world, event->actor, event->run, COPSE_SUCCESS); /* A real action takes longer. */
        }
    }
    if (failed)
        fprintf(stderr, "%s\n", copse_error_text(client));
    copse_disconnect(client);
    return failed;
}
