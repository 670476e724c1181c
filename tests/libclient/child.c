#include "tests/libclient/child.h"

#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_SECONDS = 60 };

int in_child(int (*body)(const char *argument), const char *argument)
{
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        alarm(MOST_SECONDS);
        _exit(body(argument));
    }
    int status = 0;
    REQUIRE(child > 0 && waitpid(child, &status, 0) == child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

int play_once(copse_client_def def, copse_transport transport, const char *cause)
{
    copse_client *client;
    copse_world *world;
    copse_actor actor;
    copse_world_def world_def = {sizeof world_def,           .name = "w",
                                 .transport = transport,     .take_over = true,
                                 .start = COPSE_START_FRESH, .persist = COPSE_PERSIST_NONE};
    def.size = sizeof def;
    bool played = !copse_connect(&def, &client) && !copse_attach(client, &world_def, &world) &&
                  !copse_add_actor(world, &(copse_actor_def){sizeof(copse_actor_def), .id = 1}, &actor) &&
                  !copse_tick(world, TICK);
    int outcome = played ? 0 : strstr(copse_error_text(client), cause) ? (int)copse_error_status(client) : 100;
    if (outcome == 100)
        dprintf(STDOUT_FILENO, "%s\n", copse_error_text(client));
    copse_disconnect(client);
    return outcome;
}
