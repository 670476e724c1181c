#include "libclient/destinations.h"

#include "libclient/client_state.h"

#include <stdlib.h>

bool client_aim_at_hosts(copse_client *client, const char *endpoints, error *err)
{
    for (const char *rest = endpoints; rest; rest = strchr(rest, ',') ? strchr(rest, ',') + 1 : NULL) {
        rest += strspn(rest, " ");
        destination added = {.endpoint = strndup(rest, strcspn(rest, ","))};
        if (!added.endpoint || !ARRAY_PUSH(client->destinations, added)) {
            free(added.endpoint);
            return FAIL_MEMORY(err);
        }
        tcp_endpoint *tcp = &client->destinations.items[client->destinations.count - 1].tcp;
        if (!endpoint_is_tcp(added.endpoint) || !endpoint_split_tcp(added.endpoint, tcp, NULL) ||
            strcmp(tcp->port, "0") == 0)
            return FAIL(err, ERROR_INVALID, "%s is not tcp://HOST:PORT", added.endpoint);
    }
    client->to = client->destinations.items;
    return true;
}

uint32_t client_host_count(const copse_client *client)
{
    return client->to ? client->destinations.count : 0;
}

uint32_t client_host(const copse_client *client)
{
    return client->to ? (uint32_t)(client->to - client->destinations.items) : 0;
}

void client_turn_to(copse_client *client, uint32_t host)
{
    if (client->to)
        client->to = &client->destinations.items[host % client->destinations.count];
}

copse_status client_call_in_session(copse_client *client, const char *operation, json_t *arguments, span bytes,
                                    client_reply *reply)
{
    client_reply unwanted;
    reply = reply ? reply : &unwanted;
    *reply = (client_reply){0};
    /* It is closed only after the send, because the request may point into its last reply. */
    channel *dead = NULL;
    int64_t deadline = client_deadline(client);
    copse_status status = client_check_process(client);
    if (!status && !client->aimed)
        status = client_fail(client, COPSE_ERR_INVALID, CLIENT_NOT_AIMED);
    if (!status && (!client->to->line || channel_is_dead(client->to->line))) {
        dead = client->to->line;
        status = channel_open(client, deadline, &client->to->line);
    }
    if (status)
        json_decref(arguments);
    else
        status = channel_send(client->to->line, operation, arguments, bytes);
    channel_close(dead);
    return status ? status : channel_wait(client->to->line, deadline, reply);
}

copse_status client_greet(copse_client *client)
{
    uint32_t whole_timeout = client->timeout_ms, count = client_host_count(client);
    error before = client->failure;
    /* A host that is silent must leave time for the others. */
    client->timeout_ms = whole_timeout / count + (whole_timeout < count);
    client_reply reply;
    copse_status status = client_call_in_session(client, "hello", json_object(), (span){0}, &reply);
    for (uint32_t tried = 1; tried < count && (status == COPSE_ERR_NO_DAEMON || status == COPSE_ERR_TIMEOUT); tried++) {
        channel_close(client->to->line);
        client->to->line = NULL;
        client_turn_to(client, client_host(client) + 1);
        status = client_call_in_session(client, "hello", json_object(), (span){0}, &reply);
    }
    client->timeout_ms = whole_timeout;
    if (status != COPSE_OK)
        return status;
    client->failure = before;
    client->most_request_bytes = (uint64_t)json_integer_value(json_object_get(reply.result, "most_request_bytes"));
    return COPSE_OK;
}

copse_status client_find_host(copse_client *client)
{
    if (client_host_count(client) < 2)
        return COPSE_OK;
    if (client_check_process(client))
        return COPSE_ERR_INVALID;
    return client->to->line && !channel_is_dead(client->to->line) ? COPSE_OK : client_greet(client);
}

void client_free_destinations(copse_client *client)
{
    ARRAY_EACH (each, client->destinations) {
        host_lookup_abandon(each->lookup);
        free(each->endpoint);
    }
    ARRAY_FREE(client->destinations);
}
