#include "daemon/base/process_watch.h"

#include "core/base/array.h"
#include "daemon/base/hang_up.h"

#include <errno.h>
#include <sys/epoll.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifndef SO_PEERPIDFD
#define SO_PEERPIDFD 77 /* Since Linux 6.5. */
#endif

enum { LEAST_ADDS_BETWEEN_SWEEPS = 16 };

typedef struct watched_process {
    struct watched_process *next;
    pid_t pid; /* 0 for one in another PID namespace, as in another container. */
    int pidfd;
    ARRAY(borrowed_socket) sockets;
} watched_process;

struct process_watch {
    int deaths; /* An epoll set of the pidfds. */
    watched_process *processes;
    uint32_t adds_until_sweep;
};

process_watch *process_watch_open(void)
{
    process_watch *watch = calloc(1, sizeof *watch);
    if (watch && (watch->deaths = epoll_create1(EPOLL_CLOEXEC)) >= 0)
        return watch;
    free(watch);
    return NULL;
}

/* Takes it out of the list. */
static void forget_process(watched_process **place)
{
    watched_process *process = *place;
    *place = process->next;
    close(process->pidfd);
    ARRAY_FREE(process->sockets);
    free(process);
}

void process_watch_close(process_watch *watch)
{
    if (!watch)
        return;
    while (watch->processes)
        forget_process(&watch->processes);
    close(watch->deaths);
    free(watch);
}

/* Forgets the sockets that were closed, and the processes that have none left. The more there are, the longer it is
 * until the next sweep, so that adding stays cheap. */
static void sweep(process_watch *watch)
{
    watch->adds_until_sweep = LEAST_ADDS_BETWEEN_SWEEPS;
    for (watched_process **place = &watch->processes; *place;) {
        watched_process *process = *place;
        uint32_t kept = 0;
        ARRAY_EACH (socket, process->sockets)
            if (socket_is_open(*socket))
                process->sockets.items[kept++] = *socket;
        process->sockets.count = kept;
        watch->adds_until_sweep += kept;
        if (kept)
            place = &process->next;
        else
            forget_process(place);
    }
}

/* NULL, with errno set, after a failure. */
static watched_process *find_or_add_process(process_watch *watch, int socket, pid_t pid)
{
    for (watched_process *process = watch->processes; process; process = process->next)
        if (pid && process->pid == pid)
            return process;
    int pidfd = -1;
    if (pid)
        pidfd = (int)syscall(SYS_pidfd_open, pid, 0);
    else
        getsockopt(socket, SOL_SOCKET, SO_PEERPIDFD, &pidfd, &(socklen_t){sizeof pidfd});
    if (pidfd < 0)
        return NULL;
    watched_process *added = malloc(sizeof *added);
    if (added && epoll_ctl(watch->deaths, EPOLL_CTL_ADD, pidfd, &(struct epoll_event){EPOLLIN, {.fd = pidfd}}) == 0) {
        *added = (watched_process){.next = watch->processes, .pid = pid, .pidfd = pidfd};
        return watch->processes = added;
    }
    free(added);
    close(pidfd);
    return NULL;
}

void process_watch_add(process_watch *watch, int socket)
{
    /* First, so that a pid that is in use again is not taken for the dead process's. */
    process_watch_serve(watch);
    if (!watch->adds_until_sweep--)
        sweep(watch);
    borrowed_socket borrowed = borrow_socket(socket);
    struct ucred peer;
    if (getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) != 0)
        return;
    watched_process *process = find_or_add_process(watch, socket, peer.pid);
    if (process)
        (void)ARRAY_PUSH(process->sockets, borrowed);
    else if (errno == ESRCH)
        hang_up(borrowed);
}

int process_watch_descriptor(const process_watch *watch)
{
    return watch->deaths;
}

void process_watch_serve(process_watch *watch)
{
    struct epoll_event death;
    while (epoll_wait(watch->deaths, &death, 1, 0) == 1) {
        watched_process **dead = &watch->processes;
        while (*dead && (*dead)->pidfd != death.data.fd)
            dead = &(*dead)->next;
        if (!*dead)
            return;
        ARRAY_EACH (socket, (*dead)->sockets)
            hang_up(*socket);
        forget_process(dead);
    }
}
