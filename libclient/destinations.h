/* A client over TCP may be given the endpoints of several hosts of one fleet. It speaks to one at a time. */
#ifndef LIBCLIENT_DESTINATIONS_H
#define LIBCLIENT_DESTINATIONS_H

#include "libclient/channel.h"

/* `endpoints` is tcp://HOST:PORT, or several of those with commas between. */
bool client_aim_at_hosts(copse_client *client, const char *endpoints, error *err);
/* Says hello to each host in turn, until one answers. */
copse_status client_greet(copse_client *client);
/* Their channels are closed. */
void client_free_destinations(copse_client *client);

/* The hosts have numbers. Calls and new channels go to the one that it has turned to. */
uint32_t client_host_count(const copse_client *client);
uint32_t client_host(const copse_client *client);
/* The number wraps around. */
void client_turn_to(copse_client *client, uint32_t host);
/* Turns to a host that answers, if there are several and this one's connection is gone. */
copse_status client_find_host(copse_client *client);

/* One request to the present host on the client's own channel, which connects again if the daemon has been away. It
 * takes `arguments` as channel_send does. `reply` may be NULL. */
copse_status client_call_in_session(copse_client *client, const char *operation, json_t *arguments, span bytes,
                                    client_reply *reply);

#endif
