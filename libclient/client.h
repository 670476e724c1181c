/* What the rest of libcopse needs of a client: its last failure, its deadline and the worlds that it owns. */
#ifndef LIBCLIENT_CLIENT_H
#define LIBCLIENT_CLIENT_H

#include "core/base/buffer.h"
#include "libclient/copse.h"

#include <jansson.h>

/* These record a failure for copse_error_text and return its status. */
copse_status client_fail(copse_client *client, copse_status status, const char *format, ...) PRINTF_LIKE(3, 4);
copse_status client_fail_with(copse_client *client, const error *err);
/* Keeps all of a text that may be longer than an error can hold. */
copse_status client_fail_at_length(copse_client *client, copse_status status, const char *text);
/* Fails in a forked child, where the client's sockets do not work. It makes a system call. */
copse_status client_check_process(copse_client *client);

/* Copies a caller's def, which starts with its size and may be older or newer, into `to`; the rest is zeroed. */
copse_status client_read_def(copse_client *client, const char *type_name, const void *def, void *to, size_t size);

/* When a wait that starts now must end, in microseconds of CLOCK_MONOTONIC. */
int64_t client_deadline(const copse_client *client);
/* The daemon's state folder; NULL over TCP. */
const char *client_folder(const copse_client *client);
uint64_t client_most_request_bytes(const copse_client *client);

/* Something that copse_disconnect must end first: a world. `close` has to call client_disown. */
typedef struct client_part {
    struct client_part *next;
    void (*close)(struct client_part *part);
} client_part;

void client_own(copse_client *client, client_part *part);
void client_disown(copse_client *client, client_part *part);

#endif
