/* Requests, streams and pushes. */
#include "libclient/requests.h"

#include "core/base/file.h"
#include "core/base/text.h"
#include "libclient/client_state.h"
#include "libclient/destinations.h"
#include "schema/wire/json_text.h"

#include <stdio.h>
#include <stdlib.h>

copse_status client_revive_daemon(copse_client *client, int64_t deadline)
{
    error err;
    if (!client->daemon || !client->aimed)
        return COPSE_OK;
    if (client_check_process(client))
        return COPSE_ERR_INVALID;
    return private_daemon_revive(client->daemon, deadline, &err) ? COPSE_OK : client_fail_with(client, &err);
}

/* As client_call_in_session, but it first starts a private daemon that has ended, or turns to another host. */
static copse_status client_call(copse_client *client, const char *operation, json_t *arguments, span bytes,
                                client_reply *reply)
{
    copse_status status = client_revive_daemon(client, client_deadline(client));
    if (status == COPSE_OK)
        status = client_find_host(client);
    if (status == COPSE_OK)
        return client_call_in_session(client, operation, arguments, bytes, reply);
    json_decref(arguments);
    if (reply)
        *reply = (client_reply){0};
    return status;
}

static json_t *parse_arguments(copse_client *client, const char *operation, const char *text)
{
    if (!operation) {
        client_fail(client, COPSE_ERR_INVALID, "the operation is NULL");
        return NULL;
    }
    json_error_t problem;
    json_t *arguments = json_text_read(span_of(text ? text : "{}"), &problem);
    if (json_is_object(arguments))
        return arguments;
    if (!arguments && json_text_lacked_memory(&problem)) {
        client_fail(client, COPSE_ERR_MEMORY, "out of memory");
        return NULL;
    }
    client_fail(client, COPSE_ERR_INVALID, "the arguments of %s must be a JSON object%s%s", operation,
                arguments ? "" : ": ", arguments ? "" : problem.text);
    json_decref(arguments);
    return NULL;
}

copse_status copse_request(copse_client *client, const char *operation, const char *arguments, const copse_bytes *bytes,
                           copse_reply *reply)
{
    if (!client)
        return COPSE_ERR_INVALID;
    span sent = bytes ? (span){bytes->data, bytes->size} : (span){0};
    if (reply)
        *reply = (copse_reply){.json = "{}"};
    if (sent.size && !sent.bytes)
        return client_fail(client, COPSE_ERR_INVALID, "the bytes have a size but no data");
    json_t *parsed = parse_arguments(client, operation, arguments);
    if (!parsed)
        return copse_error_status(client);
    client_reply answer;
    copse_status status = client_call(client, operation, parsed, sent, &answer);
    if (status || !reply)
        return status;
    buffer_free(&client->reply_text);
    json_text_write(&client->reply_text, answer.result);
    const char *text = buffer_text(&client->reply_text);
    if (client->reply_text.failed)
        return client_fail(client, COPSE_ERR_MEMORY, "out of memory");
    *reply = (copse_reply){text, {answer.bytes.bytes, answer.bytes.size}};
    return COPSE_OK;
}

/* Clears `*going` when the stream is over or the receiver has had enough. */
static copse_status deliver(copse_client *client, const json_t *page, copse_receive_fn *receive, void *context,
                            bool *going)
{
    const json_t *items = json_object_get(page, "items");
    if (!json_is_array(items))
        return client_fail(client, COPSE_ERR_INVALID, "this operation is not a stream; use copse_request");
    bool ended = json_is_true(json_object_get(page, "ended"));
    if (!json_array_size(items) && !ended)
        *going = receive(context, NULL);
    for (size_t i = 0; *going && i < json_array_size(items); i++) {
        buffer item = {0};
        json_text_write(&item, json_array_get(items, i));
        const char *text = buffer_text(&item);
        bool written = !item.failed;
        *going = written && receive(context, text);
        buffer_free(&item);
        if (!written)
            return client_fail(client, COPSE_ERR_MEMORY, "out of memory");
    }
    *going &= !ended;
    return COPSE_OK;
}

copse_status copse_stream(copse_client *client, const char *operation, const char *arguments, copse_receive_fn *receive,
                          void *context)
{
    if (!client)
        return COPSE_ERR_INVALID;
    if (!receive)
        return client_fail(client, COPSE_ERR_INVALID, "a stream needs a function to receive it");
    json_t *parsed = parse_arguments(client, operation, arguments);
    copse_status status = parsed ? COPSE_OK : copse_error_status(client);
    for (bool going = true; going && !status;) {
        client_reply reply;
        status = client_call(client, operation, json_incref(parsed), (span){0}, &reply);
        if (status)
            break;
        /* The receiver may make requests of its own. */
        json_t *page = json_incref(reply.result), *cursor = json_object_get(page, "cursor");
        if (cursor && json_object_set(parsed, "cursor", cursor) != 0)
            status = client_fail(client, COPSE_ERR_MEMORY, "out of memory");
        else
            status = deliver(client, page, receive, context, &going);
        json_decref(page);
    }
    json_decref(parsed);
    return status;
}

/* A path may hold any byte, but JSON carries only UTF-8. */
static json_t *file_label(const char *path)
{
    buffer label = {0};
    text_put_printable(&label, span_of(path));
    json_t *text = json_string(buffer_text(&label));
    buffer_free(&label);
    return text;
}

static bool add_document(json_t *files, buffer *bytes, const char *source, size_t index, bool is_path, error *err)
{
    if (!source)
        return FAIL(err, ERROR_INVALID, "document %zu is NULL", index + 1);
    char label[32];
    snprintf(label, sizeof label, "document %zu", index + 1);
    size_t start = bytes->size;
    if (!is_path)
        buffer_put(bytes, source, strlen(source));
    else if (!file_read(source, LIMIT_DOCUMENT_BYTES, bytes, err))
        return false;
    json_t *file =
        json_pack("{so sI}", "file", file_label(is_path ? source : label), "size", (json_int_t)(bytes->size - start));
    return (json_array_append_new(files, file) == 0 && !bytes->failed) || FAIL_MEMORY(err);
}

static copse_status push_trees(copse_client *client, const char *const *sources, size_t count, bool are_paths)
{
    if (!client)
        return COPSE_ERR_INVALID;
    error err;
    buffer bytes = {0};
    json_t *files = json_array();
    bool packed = true;
    for (size_t i = 0; packed && i < count; i++)
        packed = add_document(files, &bytes, sources ? sources[i] : NULL, i, are_paths, &err);
    copse_status status =
        packed ? client_call(client, "tree.push", json_pack("{sO}", "files", files), buffer_span(&bytes), NULL)
               : client_fail_with(client, &err);
    json_decref(files);
    buffer_free(&bytes);
    return status;
}

copse_status copse_push_tree_files(copse_client *client, const char *const *paths, size_t count)
{
    return push_trees(client, paths, count, true);
}

copse_status copse_push_tree_texts(copse_client *client, const char *const *documents, size_t count)
{
    return push_trees(client, documents, count, false);
}

copse_status copse_push_nav_file(copse_client *client, const char *name, const char *path)
{
    if (!client)
        return COPSE_ERR_INVALID;
    if (!name || !path)
        return client_fail(client, COPSE_ERR_INVALID, "a navigation mesh needs a name and a path");
    error err;
    buffer bytes = {0};
    bool read = text_check_name(span_of(name), "the mesh's name", &err) &&
                file_read(path, client->most_request_bytes, &bytes, &err);
    copse_status status =
        read ? client_call(client, "nav.push", json_pack("{ss so}", "name", name, "file", file_label(path)),
                           buffer_span(&bytes), NULL)
             : client_fail_with(client, &err);
    buffer_free(&bytes);
    return status;
}
