/* A real copsed on a folder in the test's scratch folder. It is killed when the test ends, as are its clients. */
#ifndef TESTS_SUPPORT_DAEMON_H
#define TESTS_SUPPORT_DAEMON_H

#include "libclient/copse.h"
#include "tests/support/shell.h"

#include <jansson.h>
#include <sys/types.h>

typedef struct test_daemon {
    const char *folder, *settings_file, *log_file;
    pid_t pid; /* 0 while it is stopped. */
    int lifeline;
} test_daemon;

/* Returns once it is ready. `settings` is the text of a settings file, or NULL. */
test_daemon *daemon_start(const char *settings);
/* Sends the signal and returns the exit status, or -1 if the signal killed it. */
int daemon_stop(test_daemon *daemon, int signal_number);
void daemon_start_again(test_daemon *daemon);
/* From now on its writes to files fail, or work again. */
void daemon_break_disk(const test_daemon *daemon, bool broken);

/* Do not disconnect it. `name` may be NULL. */
copse_client *daemon_connect(const test_daemon *daemon, const char *name);
/* Likewise with any def, whose size it fills in. */
copse_status try_connect(copse_client_def def, copse_client **client);
/* Runs `copse --endpoint FOLDER ...` in the shell. */
shell_result daemon_cli(const test_daemon *daemon, const char *format, ...) PRINTF_LIKE(2, 3);

/* Where it listens on TCP, with the port that it got. */
const char *daemon_tcp_endpoint(const test_daemon *daemon);
/* A plain TCP connection to the port at the end of `endpoint`, on 127.0.0.1. The caller closes it. */
int loopback_connect(const char *endpoint);
/* Makes NAME.key in the scratch folder and returns its public key. A client's file needs `daemon_key`. */
const char *key_make(const char *name, const char *daemon_key);
const char *key_path(const char *name);

/* These end the test if they fail. The result lasts until the test ends. */
json_t *must_parse(const char *json);
json_t *must_request(copse_client *client, const char *operation, const char *arguments);
void must_push(copse_client *client, const char *document);

#endif
