#include "tests/support/daemon.h"

#include "schema/wire/endpoint.h"
#include "tests/support/suite.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static void discard_daemon(void *resource)
{
    test_daemon *daemon = resource;
    if (daemon->pid)
        daemon_stop(daemon, SIGKILL);
    free(daemon);
}

test_daemon *daemon_start(const char *settings)
{
    static int started;
    const char *name = formatted("daemon%d", ++started), *folder = formatted("%s/%s", scratch_folder(), name);
    const char *settings_file = scratch_file(formatted("%s.yaml", name), settings ? settings : "{}\n");
    const char *log_file = formatted("%s.log", folder);
    test_daemon *daemon = malloc(sizeof *daemon);
    REQUIRE(daemon);
    *daemon = (test_daemon){.folder = folder, .settings_file = settings_file, .log_file = log_file};
    suite_defer(discard_daemon, daemon);
    daemon_start_again(daemon);
    return daemon;
}

/* As a private daemon, it says when it is ready and does not outlive a suite that crashes. */
static _Noreturn void become_daemon(const test_daemon *daemon, int lifeline)
{
    int log = open(daemon->log_file, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    dup2(log, STDERR_FILENO);
    dup2(lifeline, ENDPOINT_PARENT_DESCRIPTOR);
    execlp("copsed", "copsed", "--private", "kept", "--state", daemon->folder, "--config", daemon->settings_file, NULL);
    _exit(127);
}

void daemon_start_again(test_daemon *daemon)
{
    int ends[2];
    REQUIRE(!daemon->pid && socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0);
    pid_t pid = fork();
    if (pid == 0)
        become_daemon(daemon, ends[1]);
    close(ends[1]);
    REQUIRE(pid > 0);
    daemon->pid = pid;
    daemon->lifeline = ends[0];
    char message[1024] = {0};
    bool ready = recv(daemon->lifeline, message, sizeof message - 1, 0) > 0 && message[0] == ERROR_NONE;
    if (!ready)
        printf("copsed did not start: %s\n%s", message + 1, file_contents(daemon->log_file).bytes);
    REQUIRE(ready);
}

int daemon_stop(test_daemon *daemon, int signal_number)
{
    int status = 0;
    REQUIRE(daemon->pid > 0);
    kill(daemon->pid, signal_number);
    waitpid(daemon->pid, &status, 0);
    close(daemon->lifeline);
    daemon->pid = 0;
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

void daemon_break_disk(const test_daemon *daemon, bool broken)
{
    struct rlimit limit;
    REQUIRE(prlimit(daemon->pid, RLIMIT_FSIZE, NULL, &limit) == 0);
    limit.rlim_cur = broken ? 0 : limit.rlim_max;
    REQUIRE(prlimit(daemon->pid, RLIMIT_FSIZE, &limit, NULL) == 0);
}

static void disconnect(void *client)
{
    copse_disconnect(client);
}

static void require_success(const copse_client *client, copse_status status)
{
    if (status)
        printf("%s: %s\n", copse_status_name(status), copse_error_text(client));
    REQUIRE(status == COPSE_OK);
}

copse_status try_connect(copse_client_def def, copse_client **client)
{
    def.size = sizeof def;
    copse_status status = copse_connect(&def, client);
    suite_defer(disconnect, *client);
    return status;
}

copse_client *daemon_connect(const test_daemon *daemon, const char *name)
{
    copse_client *client;
    copse_status status = try_connect((copse_client_def){.endpoint = daemon->folder, .name = name}, &client);
    require_success(client, status);
    return client;
}

shell_result daemon_cli(const test_daemon *daemon, const char *format, ...)
{
    char words[8192];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(words, sizeof words, format, arguments);
    va_end(arguments);
    REQUIRE(length >= 0 && (size_t)length < sizeof words);
    return shell("copse --endpoint %s %s", daemon->folder, words);
}

const char *daemon_tcp_endpoint(const test_daemon *daemon)
{
    return json_string_value(json_object_get(must_parse(daemon_cli(daemon, "status --json").out), "listen"));
}

int loopback_connect(const char *endpoint)
{
    uint16_t port = (uint16_t)strtoul(strrchr(endpoint, ':') + 1, NULL, 10);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int connection = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    REQUIRE(connection >= 0 && connect(connection, (struct sockaddr *)&address, sizeof address) == 0);
    return connection;
}

const char *key_path(const char *name)
{
    return formatted("%s/%s.key", scratch_folder(), name);
}

const char *key_make(const char *name, const char *daemon_key)
{
    shell_result made =
        shell("copse keygen %s %s%s", key_path(name), daemon_key ? "--daemon-key " : "", daemon_key ? daemon_key : "");
    REQUIRE(made.status == 0);
    return formatted("%.64s", made.out);
}

static void release_json(void *value)
{
    json_decref(value);
}

json_t *must_parse(const char *json)
{
    json_t *value = json_loads(json, 0, NULL);
    suite_defer(release_json, value);
    REQUIRE(value);
    return value;
}

json_t *must_request(copse_client *client, const char *operation, const char *arguments)
{
    copse_reply reply;
    require_success(client, copse_request(client, operation, arguments, NULL, &reply));
    return must_parse(reply.json);
}

void must_push(copse_client *client, const char *document)
{
    require_success(client, copse_push_tree_texts(client, &document, 1));
}
