/* Connecting and disconnecting: choosing a client's daemon, and starting ZeroMQ. */
#include "core/base/clock.h"
#include "core/base/text.h"
#include "libclient/channel.h"
#include "libclient/client_state.h"
#include "libclient/destinations.h"
#include "libclient/headroom.h"
#include "schema/wire/endpoint.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <zmq.h>

enum { MOST_SOCKETS = 8192 };

static const char *or_environment(const char *given, const char *variable)
{
    const char *value = given ? given : secure_getenv(variable);
    return value && *value ? value : NULL;
}

static bool choose_name(copse_client *client, const char *name, error *err)
{
    if (name && !text_check_name(span_of(name), "the client's name", err))
        return false;
    snprintf(client->name, sizeof client->name, "%s", name ? name : program_invocation_short_name);
    for (char *space = client->name; (space = strchr(space, ' '));)
        *space = '_';
    if (!text_check_name(span_of(client->name), "", NULL))
        snprintf(client->name, sizeof client->name, "game");
    return true;
}

static bool has_socket(const char *folder)
{
    struct sockaddr_un address;
    return endpoint_address(folder, ENDPOINT_REQUESTS, &address, NULL) &&
           (access(address.sun_path, F_OK) == 0 || errno == EACCES);
}

/* The user's own daemon; or the system's, if only that one is there. */
static void put_default_folder(buffer *folder)
{
    endpoint_default_folder(folder);
    if (!has_socket(buffer_text(folder)) && has_socket(ENDPOINT_SYSTEM_FOLDER)) {
        buffer_clear(folder);
        buffer_printf(folder, ENDPOINT_SYSTEM_FOLDER);
    }
}

/* Absolute where that is short enough, so that the game may change its working folder. */
static void put_folder(buffer *folder, const char *given)
{
    char here[PATH_MAX];
    struct sockaddr_un address;
    if (given[0] != '/' && getcwd(here, sizeof here)) {
        buffer_printf(folder, "%s/%s", here, given);
        if (endpoint_address(buffer_text(folder), ENDPOINT_REQUESTS, &address, NULL))
            return;
        buffer_clear(folder);
    }
    buffer_printf(folder, "%s", given);
}

static bool aim_at_folder(copse_client *client, const char *folder, error *err)
{
    struct sockaddr_un address;
    char text[sizeof address.sun_path + sizeof "ipc://"];
    if (!endpoint_address(folder, ENDPOINT_REQUESTS, &address, err))
        return false;
    snprintf(text, sizeof text, "ipc://%s", address.sun_path);
    destination only = {.endpoint = strdup(folder)};
    client->address = strdup(text);
    if (!only.endpoint || !client->address || !ARRAY_PUSH(client->destinations, only)) {
        free(only.endpoint);
        return FAIL_MEMORY(err);
    }
    client->to = client->destinations.items;
    return true;
}

static bool aim_at_tcp(copse_client *client, const char *endpoint, const char *key_path, error *err)
{
    if (key_path && !key_file_read(key_path, &client->keys, err))
        return false;
    if (key_path && !client->keys.has_daemon_key)
        return FAIL(err, ERROR_DOCUMENT, "%s: a client's key file needs \"daemon_key\"; see `copse keygen --help`",
                    key_path);
    return client_aim_at_hosts(client, endpoint, err);
}

static bool aim_at_private_daemon(copse_client *client, const copse_client_def *def, const char *folder, error *err)
{
    client->daemon = private_daemon_create(folder, def->daemon_path, def->workers, err);
    return client->daemon && aim_at_folder(client, private_daemon_folder(client->daemon), err) &&
           private_daemon_start(client->daemon, client_deadline(client), err);
}

static bool aim(copse_client *client, const copse_client_def *def, error *err)
{
    const char *endpoint = def->private_daemon ? def->endpoint : or_environment(def->endpoint, "COPSE_ENDPOINT");
    if (endpoint && endpoint_is_tcp(endpoint) && !def->private_daemon)
        return aim_at_tcp(client, endpoint, or_environment(def->key_file, "COPSE_KEY"), err);
    if (endpoint && (!*endpoint || strstr(endpoint, "://")))
        return FAIL(err, ERROR_INVALID, "the endpoint \"%s\" must be a state folder%s", endpoint,
                    def->private_daemon ? " for a private daemon" : " or tcp://HOST:PORT");
    buffer folder = {0};
    if (endpoint)
        put_folder(&folder, endpoint);
    else if (!def->private_daemon)
        put_default_folder(&folder);
    const char *path = buffer_text(&folder);
    bool aimed = folder.failed         ? FAIL_MEMORY(err)
                 : def->private_daemon ? aim_at_private_daemon(client, def, endpoint ? path : NULL, err)
                                       : aim_at_folder(client, path, err);
    buffer_free(&folder);
    return aimed;
}

static bool start_context(copse_client *client, error *err)
{
    if (!headroom_for_context(err))
        return false;
    client->context = zmq_ctx_new();
    if (!client->context)
        return FAIL(err, ERROR_SYSTEM, "cannot start ZeroMQ: %s", zmq_strerror(errno));
    zmq_ctx_set(client->context, ZMQ_BLOCKY, false); /* No socket lingers. */
    zmq_ctx_set(client->context, ZMQ_MAX_SOCKETS, MOST_SOCKETS);
    /* The first socket starts the threads. That must happen now, while there is known to be room for them. */
    void *first = zmq_socket(client->context, ZMQ_PAIR);
    if (!first)
        return FAIL(err, ERROR_SYSTEM, "cannot start ZeroMQ: %s", zmq_strerror(errno));
    zmq_close(first);
    return true;
}

copse_status copse_connect(const copse_client_def *def, copse_client **client)
{
    if (!client)
        return COPSE_ERR_INVALID;
    copse_client *made = *client = calloc(1, sizeof *made);
    if (!made)
        return COPSE_ERR_MEMORY;
    made->process = getpid();
    made->most_request_bytes = UINT64_MAX;
    copse_client_def chosen = {0};
    copse_status status = def ? client_read_def(made, "copse_client_def", def, &chosen, sizeof chosen) : COPSE_OK;
    copse_set_timeout(made, chosen.timeout_ms);
    if (status)
        return status;
    error err;
    if (!choose_name(made, chosen.name, &err) || !start_context(made, &err) || !aim(made, &chosen, &err))
        return client_fail_with(made, &err);
    made->aimed = true;
    return client_greet(made);
}

void copse_disconnect(copse_client *client)
{
    /* In a forked child the sessions and the daemon are still the parent's, and ZeroMQ would wait for lost threads. */
    if (!client || client_check_process(client))
        return;
    while (client->parts)
        client->parts->close(client->parts);
    ARRAY_EACH (each, client->destinations)
        channel_close(each->line);
    private_daemon_destroy(client->daemon, client_deadline(client));
    while (client->context && zmq_ctx_term(client->context) != 0 && errno == EINTR)
        continue;
    explicit_bzero(&client->keys, sizeof client->keys);
    free(client->long_text);
    buffer_free(&client->reply_text);
    client_free_destinations(client);
    free(client->address);
    free(client);
}

copse_status copse_restart_daemon(copse_client *client, bool crash)
{
    if (!client || client_check_process(client))
        return COPSE_ERR_INVALID;
    if (!client->daemon || !client->to)
        return client_fail(client, COPSE_ERR_INVALID, "only a private daemon can be restarted");
    channel_close(client->to->line);
    client->to->line = NULL;
    error stopping, starting;
    bool saved = private_daemon_stop(client->daemon, crash, client_deadline(client), &stopping);
    if (!private_daemon_start(client->daemon, client_deadline(client), &starting))
        return client_fail_with(client, &starting);
    return saved ? COPSE_OK : client_fail_with(client, &stopping);
}
