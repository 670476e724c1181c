/* Two processes on one world. The driver moves the bodies and ticks; the senses, a writer, tell the agents what they
 * notice. `examples/perception/run BUILD` starts both, and a daemon. */
#include "shared.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

void wait_a_frame(void)
{
    nanosleep(&(struct timespec){.tv_nsec = FRAME_MS * 1000000L}, NULL);
}

int main(int argc, char **argv)
{
    bool drives = argc == 3 && strcmp(argv[1], "driver") == 0;
    if (argc != 3 || (!drives && strcmp(argv[1], "senses") != 0)) {
        fputs("usage: perception driver|senses ENDPOINT\n", stderr);
        return 2;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    copse_client *client;
    copse_client_def def = {.size = sizeof def, .name = argv[1], .endpoint = argv[2]};
    bool done = copse_connect(&def, &client) == COPSE_OK && (drives ? run_driver(client) : run_senses(client));
    if (!done)
        fprintf(stderr, "%s: %s\n", argv[1], copse_error_text(client));
    copse_disconnect(client);
    return !done;
}
