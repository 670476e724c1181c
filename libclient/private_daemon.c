#include "libclient/private_daemon.h"

#include "libclient/wait.h"
#include "schema/wire/endpoint.h"

#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LONGEST_TMPDIR = 64 };

struct private_daemon {
    char folder[PATH_MAX], program[PATH_MAX];
    bool temporary;
    uint32_t workers;
    pid_t pid;
    int lifeline; /* -1 while it is stopped. */
    bool is_starting;
    int64_t may_start_at; /* After a start has failed. */
    error start_failure;
};

static const char installed_daemon[] =
#include "installed_daemon.inc"
    ;

static bool find_beside_game(char *path, size_t size)
{
    ssize_t length = readlink("/proc/self/exe", path, size - sizeof "copsed");
    char *slash = length > 0 ? memrchr(path, '/', (size_t)length) : NULL;
    if (slash)
        memcpy(slash + 1, "copsed", sizeof "copsed");
    return slash && access(path, X_OK) == 0;
}

static bool find_on_path(char *path, size_t size)
{
    for (const char *folder = secure_getenv("PATH"); folder && *folder; folder += strspn(folder, ":")) {
        int length = (int)strcspn(folder, ":");
        if (length && snprintf(path, size, "%.*s/copsed", length, folder) < (int)size && access(path, X_OK) == 0)
            return true;
        folder += length;
    }
    return false;
}

static void find_program(char *path, size_t size)
{
    const char *named = secure_getenv("COPSE_DAEMON");
    if (named && *named)
        snprintf(path, size, "%s", named);
    else if (!find_beside_game(path, size) && !find_on_path(path, size))
        snprintf(path, size, "%s", installed_daemon);
}

static bool make_temporary_folder(char *path, size_t size, error *err)
{
    const char *parent = secure_getenv("TMPDIR");
    if (!parent || parent[0] != '/' || strlen(parent) > LONGEST_TMPDIR)
        parent = "/tmp";
    snprintf(path, size, "%s/copse-XXXXXX", parent);
    return mkdtemp(path) || FAIL(err, ERROR_SYSTEM, "cannot make a folder in %s: %m", parent);
}

private_daemon *private_daemon_create(const char *folder, const char *program, uint32_t workers, error *err)
{
    private_daemon *daemon = malloc(sizeof *daemon);
    if (!daemon) {
        error_set(err, ERROR_MEMORY, "out of memory");
        return NULL;
    }
    *daemon = (private_daemon){.temporary = !folder, .workers = workers, .lifeline = -1};
    if (program)
        snprintf(daemon->program, sizeof daemon->program, "%s", program);
    else
        find_program(daemon->program, sizeof daemon->program);
    if (folder)
        snprintf(daemon->folder, sizeof daemon->folder, "%s", folder);
    if (folder || make_temporary_folder(daemon->folder, sizeof daemon->folder, err))
        return daemon;
    free(daemon);
    return NULL;
}

const char *private_daemon_folder(const private_daemon *daemon)
{
    return daemon->folder;
}

/* Returns an errno. With a session of its own, a Ctrl-C reaches only the game, which can still save. */
static int spawn(private_daemon *daemon, int lifeline)
{
    char workers[32];
    snprintf(workers, sizeof workers, "%u", daemon->workers);
    char *arguments[] = {
        daemon->program, "--private", daemon->temporary ? "temporary" : "kept", "--state", daemon->folder, "--workers",
        workers,         NULL};
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&files);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
    bool prepared = posix_spawn_file_actions_adddup2(&files, lifeline, ENDPOINT_PARENT_DESCRIPTOR) == 0 &&
                    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDWR, 0) == 0 &&
                    posix_spawn_file_actions_adddup2(&files, STDIN_FILENO, STDOUT_FILENO) == 0;
    int failure =
        prepared ? posix_spawnp(&daemon->pid, daemon->program, &files, &attributes, arguments, environ) : ENOMEM;
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return failure;
}

/* The cores that the process was given, as by taskset, before the game could pin any thread. It is written only once,
 * when the library is loaded. */
static cpu_set_t cores_at_load;

__attribute__((constructor)) static void remember_cores(void)
{
    sched_getaffinity(getpid(), sizeof cores_at_load, &cores_at_load);
}

/* A child inherits the affinity of the thread that starts it, and a daemon on the one core of a game's pinned thread
 * would take turns with that thread. */
static int spawn_unpinned(private_daemon *daemon, int lifeline)
{
    cpu_set_t own, wide;
    if (sched_getaffinity(0, sizeof own, &own) != 0)
        return spawn(daemon, lifeline);
    CPU_OR(&wide, &own, &cores_at_load);
    bool widened = !CPU_EQUAL(&wide, &own) && sched_setaffinity(0, sizeof wide, &wide) == 0;
    int failure = spawn(daemon, lifeline);
    if (widened)
        sched_setaffinity(0, sizeof own, &own);
    return failure;
}

typedef enum daemon_news { NEWS_NONE, NEWS_READY, NEWS_FAILURE, NEWS_ENDED } daemon_news;

static daemon_news hear(const private_daemon *daemon, int64_t deadline, error *err)
{
    if (!wait_readable(daemon->lifeline, deadline))
        return NEWS_NONE;
    char message[sizeof err->text + 1] = {0};
    if (recv(daemon->lifeline, message, sizeof message - 1, MSG_DONTWAIT) <= 0)
        return NEWS_ENDED;
    if (message[0] == ERROR_NONE)
        return NEWS_READY;
    error_set(err, (error_code)message[0], "%s", message + 1);
    return NEWS_FAILURE;
}

/* The game may have collected a daemon that ended, and then its id may be another process's. */
static void send_signal(const private_daemon *daemon, int number)
{
    if (!wait_for(daemon->lifeline, POLLHUP, 0))
        kill(daemon->pid, number);
}

static bool await_end(private_daemon *daemon, int64_t deadline, error *err)
{
    bool clean = true;
    daemon_news news;
    while ((news = hear(daemon, deadline, err)) == NEWS_READY || news == NEWS_FAILURE)
        clean &= news != NEWS_FAILURE;
    if (news == NEWS_NONE) {
        send_signal(daemon, SIGKILL);
        clean = FAIL(err, ERROR_TIMEOUT, "the private daemon did not stop in time, and was killed");
    }
    while (waitpid(daemon->pid, NULL, 0) < 0 && errno == EINTR)
        continue;
    close(daemon->lifeline);
    daemon->lifeline = -1;
    daemon->is_starting = false;
    return clean;
}

static bool launch(private_daemon *daemon, error *err)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return FAIL(err, ERROR_SYSTEM, "cannot start a private daemon: %m");
    int failure = spawn_unpinned(daemon, ends[1]);
    close(ends[1]);
    if (failure) {
        close(ends[0]);
        if (failure == EMFILE || failure == EAGAIN)
            return FAIL(err, ERROR_SYSTEM, "cannot start a private daemon: %s", strerror(failure));
        return FAIL(err, ERROR_NO_DAEMON, "cannot start %s: %s; give the daemon's path in daemon_path or COPSE_DAEMON",
                    daemon->program, strerror(failure));
    }
    daemon->lifeline = ends[0];
    daemon->is_starting = true;
    return true;
}

/* Without `gives_up`, a daemon that is not ready by the deadline is left to go on starting. */
static bool await_ready(private_daemon *daemon, int64_t deadline, bool gives_up, error *err)
{
    daemon_news news = hear(daemon, deadline, err);
    daemon->is_starting = news == NEWS_NONE;
    if (news == NEWS_READY)
        return true;
    if (news == NEWS_NONE && !gives_up)
        return FAIL(err, ERROR_NO_DAEMON, "the private daemon is starting again");
    if (news == NEWS_NONE)
        error_set(err, ERROR_TIMEOUT, "%s did not get ready in time", daemon->program);
    if (news == NEWS_ENDED)
        error_set(err, ERROR_NO_DAEMON, "%s ended before it was ready", daemon->program);
    await_end(daemon, deadline, NULL);
    return false;
}

bool private_daemon_start(private_daemon *daemon, int64_t deadline, error *err)
{
    return launch(daemon, err) && await_ready(daemon, deadline, true, err);
}

bool private_daemon_revive(private_daemon *daemon, int64_t deadline, error *err)
{
    if (daemon->lifeline >= 0 && !daemon->is_starting) {
        if (!wait_for(daemon->lifeline, POLLHUP, 0))
            return true;
        await_end(daemon, deadline, NULL);
    }
    error *why = &daemon->start_failure;
    bool may_start = daemon->is_starting || clock_micros(CLOCK_MONOTONIC) >= daemon->may_start_at;
    if (may_start && (daemon->is_starting || launch(daemon, why)) && await_ready(daemon, deadline, false, why))
        return true;
    if (may_start && !daemon->is_starting)
        daemon->may_start_at = clock_micros(CLOCK_MONOTONIC) + MICROS_PER_SECOND;
    return FAIL(err, ERROR_NO_DAEMON, "%s", why->text);
}

bool private_daemon_stop(private_daemon *daemon, bool crash, int64_t deadline, error *err)
{
    if (daemon->lifeline < 0)
        return true;
    send_signal(daemon, crash ? SIGKILL : SIGTERM);
    return await_end(daemon, deadline, err);
}

void private_daemon_destroy(private_daemon *daemon, int64_t deadline)
{
    if (!daemon)
        return;
    private_daemon_stop(daemon, false, deadline, NULL);
    if (daemon->temporary)
        endpoint_remove_folder(daemon->folder);
    free(daemon);
}
