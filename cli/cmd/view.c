#include "cli/client/connect.h"
#include "cli/command.h"
#include "cli/view/server.h"

#include <signal.h>
#include <stdio.h>

/* One thread serves every request, so a daemon that hangs must not hold it for long. */
enum { DEFAULT_PORT = 7420, REQUEST_TIMEOUT_MS = 5000 };

static int serve_until_signalled(view_server *view, uint16_t port)
{
    /* The signals are blocked before the server's thread starts, so that it inherits the mask. */
    sigset_t endings;
    sigemptyset(&endings);
    sigaddset(&endings, SIGINT);
    sigaddset(&endings, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &endings, NULL);

    error err;
    struct MHD_Daemon *server = view_start(view, &port, &err);
    if (server) {
        printf("http://127.0.0.1:%u/\n", port);
        fflush(stdout);
        sigwait(&endings, &(int){0});
        MHD_stop_daemon(server);
    }
    return server ? EXIT_DONE : complain(EXIT_NO, "%s", err.text);
}

static int run_view(const invocation *call)
{
    int64_t port = DEFAULT_PORT;
    if (!option_integer(call, "--port", 0, UINT16_MAX, &port))
        return EXIT_USAGE;
    view_server view = {.admission.public_metrics = option_text(call, "--public-metrics")};
    json_t *daemon = NULL;
    int status = remote_connect(call, &view.client);
    /* Without an endpoint the library has chosen a folder, and the daemon knows which. */
    if (!status && !call->endpoint)
        status = remote_request(view.client, "status", json_object(), &daemon);
    if (!status) {
        const char *endpoint = call->endpoint ? call->endpoint : member_text(daemon, "state");
        view.admission.state_folder = strstr(endpoint, "://") ? NULL : endpoint;
        copse_set_timeout(view.client, REQUEST_TIMEOUT_MS);
        status = serve_until_signalled(&view, (uint16_t)port);
    }
    json_decref(daemon);
    copse_disconnect(view.client);
    return status;
}

const command view_commands[] = {
    {.name = "view",
     .about = "serve a live map and each agent's tree to a browser on this machine, and /metrics",
     .example = "copse view --port 8080",
     .options = {{"--port", "N", "on 127.0.0.1; 7420 by default, 0 for any that is free"},
                 {"--public-metrics", NULL, "let every user of this machine read /metrics, as a scraper needs"}},
     .run = run_view},
    {0},
};
