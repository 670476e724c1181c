#include "tests/support/postgres.h"

#include <fcntl.h>
#include <glob.h>
#include <grp.h>
#include <limits.h>
#include <postgresql/libpq-fe.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NOBODY = 65534, MOST_PINGS = 6000, PING_MICROS = 10000 };

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
/* A socket's name has a port in it too, which the environment must not change. */
#define PORT "5432"

/* Debian keeps the server's programs off the PATH. */
static bool find_program(const char *name, char path[PATH_MAX])
{
    glob_t found;
    snprintf(path, PATH_MAX, "/usr/lib/postgresql/*/bin/%s", name);
    if (glob(path, 0, NULL, &found) != 0)
        return false;
    snprintf(path, PATH_MAX, "%s", found.gl_pathv[found.gl_pathc - 1]);
    globfree(&found);
    return true;
}

bool postgres_is_installed(void)
{
    char path[PATH_MAX];
    return find_program("initdb", path);
}

/* In the server's folder, with its output in the file `log` there. */
static pid_t spawn_program(const postgres *server, const char *program, const char *const *words)
{
    char path[PATH_MAX];
    if (!find_program(program, path))
        snprintf(path, sizeof path, "/bin/%s", program);
    pid_t pid = fork();
    if (pid != 0)
        return pid;
    bool may_run = getuid() != 0 || (setgroups(0, NULL) == 0 && setgid(NOBODY) == 0 && setuid(NOBODY) == 0);
    int log = may_run && chdir(server->folder) == 0 ? open("log", O_WRONLY | O_CREAT | O_APPEND, 0600) : -1;
    const char *arguments[24] = {path};
    for (size_t i = 0; words[i]; i++)
        arguments[i + 1] = words[i];
    if (log >= 0 && dup2(log, STDOUT_FILENO) >= 0 && dup2(log, STDERR_FILENO) >= 0) {
        prctl(PR_SET_PDEATHSIG, SIGQUIT);
        execve(path, (char *const *)arguments, (char *[]){NULL});
    }
    _exit(127);
}

static bool run_program(const postgres *server, const char *program, const char *const *words)
{
    int status = -1;
    pid_t pid = spawn_program(server, program, words);
    return pid > 0 && waitpid(pid, &status, 0) == pid && status == 0;
}

bool postgres_create(postgres *server)
{
    *server = (postgres){.folder = "/tmp/copse-pg-XXXXXX"};
    return mkdtemp(server->folder) && (getuid() != 0 || chown(server->folder, NOBODY, NOBODY) == 0);
}

bool postgres_fill(postgres *server, const postgres *primary)
{
    if (!run_program(server, "rm", WORDS("-rf", "data")))
        return false;
    if (primary)
        return run_program(server, "pg_basebackup",
                           WORDS("--pgdata=data", "--no-sync", "--checkpoint=fast", "--write-recovery-conf",
                                 "--username=copse", "--host", primary->folder));
    return run_program(server, "initdb",
                       WORDS("--pgdata=data", "--no-sync", "--auth=trust", "--username=copse", "--encoding=UTF8",
                             "--no-locale", "--wal-segsize=1"));
}

bool postgres_start(postgres *server, bool syncs)
{
    server->pid =
        spawn_program(server, "postgres",
                      WORDS("-D", "data", "-k", server->folder, "--listen_addresses=", "--shared_buffers=32MB",
                            "--wal_keep_size=64MB", syncs ? "--fsync=on" : "--fsync=off"));
    buffer uri = {0};
    postgres_put_uri(server, NULL, &uri);
    bool is_up = false;
    for (int i = 0; server->pid > 0 && i < MOST_PINGS && !(is_up = PQping(buffer_text(&uri)) == PQPING_OK); i++)
        usleep(PING_MICROS);
    buffer_free(&uri);
    return is_up;
}

void postgres_stop(postgres *server, int signal_number)
{
    if (server->pid > 0 && kill(server->pid, signal_number) == 0)
        waitpid(server->pid, NULL, 0);
    server->pid = 0;
}

void postgres_destroy(postgres *server)
{
    postgres_stop(server, SIGQUIT);
    run_program(server, "rm", WORDS("-rf", server->folder));
}

void postgres_put_uri(const postgres *server, const postgres *other, buffer *out)
{
    buffer_printf(out, "postgresql:///postgres?user=copse&port=" PORT "&host=%s%s%s", server->folder, other ? "," : "",
                  other ? other->folder : "");
}

bool postgres_ask(const postgres *server, const char *statements, buffer *out)
{
    buffer uri = {0};
    postgres_put_uri(server, NULL, &uri);
    PGconn *connection = PQconnectdb(buffer_text(&uri));
    PQclear(PQexec(connection, "SET client_min_messages = error"));
    PGresult *rows = PQexec(connection, statements);
    bool went_well = PQresultStatus(rows) == PGRES_COMMAND_OK || PQresultStatus(rows) == PGRES_TUPLES_OK;
    for (int row = 0; row < PQntuples(rows); row++)
        for (int column = 0; column < PQnfields(rows); column++)
            buffer_printf(out, "%s%s", column ? "|" : row ? ";" : "", PQgetvalue(rows, row, column));
    if (!went_well)
        buffer_printf(out, "%s", PQerrorMessage(connection));
    PQclear(rows);
    PQfinish(connection);
    buffer_free(&uri);
    return went_well;
}
