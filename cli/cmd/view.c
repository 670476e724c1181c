#include "cli/client/connect.h"
#include "cli/command.h"
#include "cli/view/server.h"

#include <signal.h>
#include <stdio.h>

/* One thread serves every request, so a daemon that hangs must not hold it for long. */
enum { DEFAULT_PORT = 7420, REQUEST_TIMEOUT_MS = 5000 };

static int run_view(const invocation *call)
{
    int64_t chosen_port = DEFAULT_PORT;
    if (!option_integer(call, "--port", 0, UINT16_MAX, &chosen_port))
        return EXIT_USAGE;
    copse_client *client;
    int status = remote_connect(call, &client);
    if (status)
        return status;
    copse_set_timeout(client, REQUEST_TIMEOUT_MS);

    /* The signals are blocked before the server's thread starts, so that it inherits the mask. */
    sigset_t endings;
    sigemptyset(&endings);
    sigaddset(&endings, SIGINT);
    sigaddset(&endings, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &endings, NULL);

    uint16_t port = (uint16_t)chosen_port;
    error err;
    struct MHD_Daemon *server = view_start(client, &port, &err);
    if (server) {
        printf("http://127.0.0.1:%u/\n", port);
        fflush(stdout);
        sigwait(&endings, &(int){0});
        MHD_stop_daemon(server);
    }
    copse_disconnect(client);
    return server ? EXIT_DONE : complain(EXIT_NO, "%s", err.text);
}

const command view_commands[] = {
    {.name = "view",
     .about = "serve a live map and each agent's tree to a browser on this machine, and /metrics",
     .example = "copse view --port 8080",
     .options = {{"--port", "N", "on 127.0.0.1; 7420 by default, 0 for any that is free"}},
     .run = run_view},
    {0},
};
