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
    bool failed =
        copse_connect(&(copse_client_def){.size = sizeof(copse_client_def), .private_daemon = true}, &client) ||
        copse_push_tree_texts(client, &tree, 1) ||
        copse_attach(client, &(copse_world_def){.size = sizeof(copse_world_def), .name = "castle"}, &world) ||
        copse_add_actor(world, &(copse_actor_def){.size = sizeof(copse_actor_def), .id = 1}, &guard) ||
        copse_add_agent(world, guard,
                        &(copse_agent_def){.size = sizeof(copse_agent_def), .tree = copse_name_of(world, "guard")});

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
