#include "daemon/server/process.h"

#include "core/base/array.h"
#include "daemon/base/log.h"
#include "schema/wire/endpoint.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

static bool stop_on(const process *self, int descriptor)
{
    return epoll_ctl(self->stop_descriptor, EPOLL_CTL_ADD, descriptor, &(struct epoll_event){.events = EPOLLIN}) == 0;
}

/* The socket's end would be enough, but for children that the game has forked, which keep it open. */
static bool follow_parent(process *self)
{
    struct ucred parent;
    socklen_t size = sizeof parent;
    if (getsockopt(ENDPOINT_PARENT_DESCRIPTOR, SOL_SOCKET, SO_PEERCRED, &parent, &size) != 0)
        return false;
    self->parent = (int)syscall(SYS_pidfd_open, parent.pid, 0);
    return stop_on(self, ENDPOINT_PARENT_DESCRIPTOR) && (self->parent < 0 || stop_on(self, self->parent));
}

/* The signals that would otherwise kill the daemon without a checkpoint. One that it was started to
 * ignore, as by nohup, stays ignored; but a shell ignores SIGINT for every command in the background. */
static sigset_t stopping_signals(void)
{
    static const int others[] = {SIGHUP, SIGUSR1, SIGUSR2, SIGALRM, SIGPWR, SIGXCPU};
    sigset_t stopping;
    sigemptyset(&stopping);
    sigaddset(&stopping, SIGTERM);
    sigaddset(&stopping, SIGINT);
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        struct sigaction inherited;
        if (sigaction(others[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            sigaddset(&stopping, others[i]);
    }
    return stopping;
}

bool process_prepare(process *self, bool is_private, error *err)
{
    /* A game's listening sockets must not live on in its daemon. */
    if (is_private)
        closefrom(ENDPOINT_PARENT_DESCRIPTOR + 1);
    umask(077);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});

    sigset_t stopping = stopping_signals();
    sigprocmask(SIG_SETMASK, &stopping, NULL);
    *self = (process){is_private, epoll_create1(EPOLL_CLOEXEC), -1};
    if (!stop_on(self, signalfd(-1, &stopping, SFD_CLOEXEC)))
        return FAIL(err, ERROR_SYSTEM, "cannot wait for signals: %m");
    return !is_private || follow_parent(self) || FAIL(err, ERROR_INVALID, "--private is for libcopse alone");
}

bool process_is_orphan(const process *self)
{
    struct pollfd ends[] = {{ENDPOINT_PARENT_DESCRIPTOR, POLLIN, 0}, {self->parent, POLLIN, 0}};
    return self->is_private && poll(ends, 2, 0) > 0;
}

static bool tell_game(const process *self, error_code code, const char *text)
{
    char message[sizeof(error)];
    int size = snprintf(message, sizeof message, "%c%s", (char)code, text);
    return self->is_private && send(ENDPOINT_PARENT_DESCRIPTOR, message, (size_t)size, MSG_NOSIGNAL) > 0;
}

void process_announce_ready(const process *self)
{
    /* A private daemon's NOTIFY_SOCKET is its game's. */
    if (self->is_private)
        tell_game(self, ERROR_NONE, "");
    else
        sd_notify(0, "READY=1");
}

void process_announce_stopping(const process *self)
{
    if (!self->is_private)
        sd_notify(0, "STOPPING=1");
}

void process_announce_failure(const process *self, const error *err)
{
    if (!tell_game(self, err->code, err->text))
        log_error("%s", err->text);
}
