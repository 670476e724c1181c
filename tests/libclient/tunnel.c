#include "tests/libclient/tunnel.h"

#include "tests/support/shell.h"
#include "tests/support/suite.h"

#include <arpa/inet.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* The last tunnel's relays are in the process group that it leads. */
static pid_t last_tunnel;

/* Copies one direction, and then shuts both down. */
static _Noreturn void relay(int from, int to, uint32_t bytes_per_second, size_t most_bytes)
{
    char bytes[16384];
    signal(SIGUSR1, SIG_DFL);
    ssize_t size;
    while (most_bytes && (size = read(from, bytes, most_bytes < sizeof bytes ? most_bytes : sizeof bytes)) > 0 &&
           send(to, bytes, (size_t)size, MSG_NOSIGNAL) == size) {
        most_bytes -= (size_t)size;
        if (bytes_per_second)
            usleep((useconds_t)(size * 1000000 / bytes_per_second));
    }
    shutdown(from, SHUT_RDWR);
    shutdown(to, SHUT_RDWR);
    _exit(0);
}

static _Noreturn void serve(int listener, struct sockaddr_in address, tunnel_def def)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGCHLD, SIG_IGN);
    signal(SIGUSR1, SIG_IGN);
    setpgid(0, 0);
    address.sin_port = htons((uint16_t)strtoul(strrchr(def.far_end, ':') + 1, NULL, 10));
    for (int near; (near = accept(listener, NULL, NULL)) >= 0;) {
        int far = socket(AF_INET, SOCK_STREAM, 0);
        if (connect(far, (struct sockaddr *)&address, sizeof address) == 0) {
            if (fork() == 0)
                relay(near, far, def.bytes_per_second, def.cut_after_sent ? def.cut_after_sent : SIZE_MAX);
            if (fork() == 0)
                relay(far, near, def.bytes_per_second, def.cut_after_bytes ? def.cut_after_bytes : SIZE_MAX);
        }
        close(near);
        close(far);
    }
    _exit(1);
}

static void close_tunnel(void *process)
{
    kill(*(pid_t *)process, SIGKILL);
    waitpid(*(pid_t *)process, NULL, 0);
    free(process);
}

const char *tunnel_open(tunnel_def def)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    REQUIRE(bind(listener, (struct sockaddr *)&address, sizeof address) == 0 && listen(listener, 16) == 0 &&
            getsockname(listener, (struct sockaddr *)&address, &(socklen_t){sizeof address}) == 0);
    pid_t child = fork();
    if (child == 0) {
        dup2(listener, STDIN_FILENO);
        closefrom(STDERR_FILENO + 1);
        serve(STDIN_FILENO, address, def);
    }
    close(listener);
    pid_t *process = malloc(sizeof *process);
    REQUIRE(child > 0 && process);
    *process = last_tunnel = child;
    suite_defer(close_tunnel, process);
    return formatted("tcp://127.0.0.1:%u", ntohs(address.sin_port));
}

void tunnel_cut(void)
{
    REQUIRE(last_tunnel && kill(-last_tunnel, SIGUSR1) == 0);
}
