#include "cli/client/connect.h"

#include "cli/output/table.h"
#include "core/base/text.h"

#include <stdio.h>
#include <unistd.h>

enum { REQUEST_TIMEOUT_MS = 120000, LEAST_TRANSFER_BYTES = 1 << 20 };

int remote_connect(const invocation *call, copse_client **client)
{
    copse_client_def def = {.size = sizeof def, .endpoint = call->endpoint, .key_file = call->key_file};
    copse_status status = copse_connect(&def, client);
    if (status == COPSE_OK) {
        copse_set_timeout(*client, REQUEST_TIMEOUT_MS);
        return EXIT_DONE;
    }
    int outcome = remote_complain(*client);
    copse_disconnect(*client);
    *client = NULL;
    if (status == COPSE_ERR_TIMEOUT)
        return EXIT_NO_DAEMON;
    return status == COPSE_ERR_INVALID || status == COPSE_ERR_NOT_FOUND ? EXIT_USAGE : outcome;
}

void remote_print_findings(const char *text)
{
    buffer shown = {0};
    while (text && *text) {
        size_t length = strcspn(text, "\n");
        text_put_printable(&shown, (span){text, length});
        buffer_put_u8(&shown, '\n');
        text += length + (text[length] != '\0');
    }
    fputs(buffer_text(&shown), stderr);
    buffer_free(&shown);
}

int remote_complain(const copse_client *client)
{
    copse_status status = copse_error_status(client);
    if (status != COPSE_ERR_DOCUMENT)
        return complain(status == COPSE_ERR_NO_DAEMON ? EXIT_NO_DAEMON : EXIT_NO, "%s", copse_error_text(client));
    remote_print_findings(copse_error_text(client));
    return EXIT_USAGE;
}

int remote_exchange(copse_client *client, const char *operation, json_t *arguments, span sent, json_t **result,
                    span *received)
{
    if (result)
        *result = NULL;
    char *text = json_dumps(arguments, JSON_COMPACT);
    json_decref(arguments);
    if (!text)
        return complain(EXIT_USAGE, "an argument is not UTF-8");
    if (sent.size >= LEAST_TRANSFER_BYTES)
        copse_set_timeout(client, TRANSFER_TIMEOUT_MS);
    copse_reply reply;
    copse_status status = copse_request(client, operation, text, &(copse_bytes){sent.bytes, sent.size}, &reply);
    free(text);
    if (status)
        return remote_complain(client);
    if (received)
        *received = (span){reply.bytes.data, reply.bytes.size};
    if (result)
        *result = json_loads(reply.json, 0, NULL);
    return !result || *result ? EXIT_DONE : complain(EXIT_NO, "out of memory");
}

int remote_request(copse_client *client, const char *operation, json_t *arguments, json_t **result)
{
    return remote_exchange(client, operation, arguments, (span){0}, result, NULL);
}

void remote_print(const invocation *call, json_t *result, void (*print)(const json_t *result))
{
    if (result && option_text(call, "--json"))
        print_json(result);
    else if (result && print)
        print(result);
    json_decref(result);
}

int remote_show(const invocation *call, const char *operation, json_t *arguments, void (*print)(const json_t *result))
{
    copse_client *client;
    json_t *result = NULL;
    int status = remote_connect(call, &client);
    if (!status)
        status = remote_request(client, operation, json_incref(arguments), &result);
    json_decref(arguments);
    copse_disconnect(client);
    remote_print(call, result, print);
    return status;
}

static void print_bytes(span bytes)
{
    if (!isatty(STDOUT_FILENO)) {
        fwrite(bytes.bytes, 1, bytes.size, stdout);
        return;
    }
    while (bytes.size) {
        span line = text_take_until(&bytes, '\n');
        line.size -= line.size && line.bytes[line.size - 1] == '\r';
        print_line("%.*s", (int)line.size, line.bytes);
    }
}

int remote_show_bytes(const invocation *call, const char *operation, json_t *arguments)
{
    copse_client *client;
    span bytes = {0};
    int status = remote_connect(call, &client);
    if (!status)
        status = remote_exchange(client, operation, json_incref(arguments), (span){0}, NULL, &bytes);
    if (bytes.size)
        print_bytes(bytes);
    json_decref(arguments);
    copse_disconnect(client);
    return status;
}
