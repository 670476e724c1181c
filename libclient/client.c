#include "libclient/client.h"

#include "core/base/clock.h"
#include "core/base/version.h"
#include "libclient/client_state.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { DEFAULT_TIMEOUT_MS = 10000, MOST_DEF_BYTES = 4096 };

_Static_assert(COPSE_ERR_SYSTEM == (int)ERROR_SYSTEM, "statuses and error codes have the same numbers");
__extension__ _Static_assert(__builtin_strcmp(COPSE_VERSION, COPSE_RELEASE) == 0, "copse.h names this release");

const char *copse_version(void)
{
    return COPSE_VERSION;
}

uint32_t copse_version_number(void)
{
    return COPSE_VERSION_NUMBER;
}

const char *copse_status_name(copse_status status)
{
    return error_code_name((error_code)status);
}

copse_status client_fail(copse_client *client, copse_status status, const char *format, ...)
{
    char text[sizeof client->failure.text];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    error_set(&client->failure, (error_code)status, "%s", text);
    free(client->long_text);
    client->long_text = NULL;
    return status;
}

copse_status client_fail_with(copse_client *client, const error *err)
{
    return client_fail(client, (copse_status)err->code, "%s", err->text);
}

copse_status client_fail_at_length(copse_client *client, copse_status status, const char *text)
{
    client_fail(client, status, "%s", text);
    if (strlen(text) >= sizeof client->failure.text)
        client->long_text = strdup(text);
    return status;
}

const char *copse_error_text(const copse_client *client)
{
    if (!client)
        return "out of memory";
    return client->long_text ? client->long_text : client->failure.text;
}

copse_status copse_error_status(const copse_client *client)
{
    return client ? (copse_status)client->failure.code : COPSE_ERR_MEMORY;
}

void copse_clear_error(copse_client *client)
{
    if (client)
        client_fail(client, COPSE_OK, "%s", "");
}

copse_status client_check_process(copse_client *client)
{
    if (getpid() == client->process)
        return COPSE_OK;
    return client_fail(client, COPSE_ERR_INVALID, "a client does not work across fork; connect again in the child");
}

copse_status client_read_def(copse_client *client, const char *type_name, const void *def, void *to, size_t size)
{
    uint32_t given = 0;
    memset(to, 0, size);
    if (def)
        memcpy(&given, def, sizeof given);
    if (given < sizeof given || given > MOST_DEF_BYTES)
        return client_fail(client, COPSE_ERR_INVALID, "give a %s whose size is sizeof(%s)", type_name, type_name);
    for (size_t at = size; at < given; at++)
        if (((const char *)def)[at])
            return client_fail(client, COPSE_ERR_INVALID, "this %s sets a field that libcopse %s does not have",
                               type_name, COPSE_RELEASE);
    memcpy(to, def, given < size ? given : size);
    return COPSE_OK;
}

void copse_set_timeout(copse_client *client, uint32_t timeout_ms)
{
    if (client)
        client->timeout_ms = timeout_ms ? timeout_ms : DEFAULT_TIMEOUT_MS;
}

int64_t client_deadline(const copse_client *client)
{
    return clock_micros(CLOCK_MONOTONIC) + (int64_t)client->timeout_ms * 1000;
}

const char *client_folder(const copse_client *client)
{
    return client->to && !endpoint_is_tcp(client->to->endpoint) ? client->to->endpoint : NULL;
}

uint64_t client_most_request_bytes(const copse_client *client)
{
    return client->most_request_bytes;
}

void client_own(copse_client *client, client_part *part)
{
    part->next = client->parts;
    client->parts = part;
}

void client_disown(copse_client *client, client_part *part)
{
    client_part **link = &client->parts;
    while (*link && *link != part)
        link = &(*link)->next;
    if (*link)
        *link = part->next;
}
