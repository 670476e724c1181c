/* How commands reach a daemon. Each function says what went wrong on standard error, and returns an exit_status. */
#ifndef CLI_CLIENT_CONNECT_H
#define CLI_CLIENT_CONNECT_H

#include "cli/command.h"
#include "cli/output/json.h"
#include "libclient/copse.h"

/* For a request that carries many bytes, perhaps over a slow link. A daemon that dies, or falls silent over TCP, is
 * noticed long before. */
enum { TRANSFER_TIMEOUT_MS = 3600 * 1000 };

/* `*client` is NULL after a failure. */
int remote_connect(const invocation *call, copse_client **client);
/* Prints the client's last failure. */
int remote_complain(const copse_client *client);

/* Takes over `arguments`; NULL stands for a json_pack that met text which is not UTF-8. The caller releases `*result`,
 * which is NULL after a failure. `result` may be NULL. */
int remote_request(copse_client *client, const char *operation, json_t *arguments, json_t **result);
/* Like remote_request, but also sends and receives bulk bytes. The client owns `*received`, which may be NULL, until
 * its next request. */
int remote_exchange(copse_client *client, const char *operation, json_t *arguments, span sent, json_t **result,
                    span *received);
/* Connects, asks, and prints the result: as JSON with --json, otherwise through `print`, which may be NULL. */
int remote_show(const invocation *call, const char *operation, json_t *arguments, void (*print)(const json_t *result));

/* Prints a result as remote_show does. It releases `result`, which may be NULL. */
void remote_print(const invocation *call, json_t *result, void (*print)(const json_t *result));

/* Prints the reply's bytes as they are, but to a terminal with control characters escaped. */
int remote_show_bytes(const invocation *call, const char *operation, json_t *arguments);
/* "file:line:column: cause" lines, to standard error. */
void remote_print_findings(const char *text);

#endif
