#include "schema/wire/endpoint.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

bool endpoint_is_tcp(const char *endpoint)
{
    return strncmp(endpoint, "tcp://", strlen("tcp://")) == 0;
}

bool endpoint_split_tcp(const char *endpoint, tcp_endpoint *parts, error *err)
{
    const char *start = endpoint_is_tcp(endpoint) ? endpoint + strlen("tcp://") : "", *colon = strrchr(start, ':');
    span host = {start, colon ? (size_t)(colon - start) : 0};
    if (host.size >= 2 && start[0] == '[' && start[host.size - 1] == ']')
        host = (span){start + 1, host.size - 2};
    const char *digits = !colon ? "" : strcmp(colon + 1, "*") == 0 ? "0" : colon + 1;
    unsigned long port = strtoul(digits, NULL, 10);
    if (!host.size || host.size >= sizeof parts->host || !*digits || digits[strspn(digits, "0123456789")] ||
        port > UINT16_MAX)
        return FAIL(err, ERROR_INVALID, "%s is not tcp://HOST:PORT", endpoint);
    snprintf(parts->host, sizeof parts->host, "%.*s", (int)host.size, host.bytes);
    snprintf(parts->port, sizeof parts->port, "%u", (uint16_t)port);
    return true;
}

void endpoint_of_address(const struct sockaddr *address, socklen_t size, char endpoint[ENDPOINT_TCP_BYTES])
{
    char host[80] = "", port[8] = "";
    getnameinfo(address, size, host, sizeof host, port, sizeof port, NI_NUMERICHOST | NI_NUMERICSERV);
    snprintf(endpoint, ENDPOINT_TCP_BYTES, address->sa_family == AF_INET6 ? "tcp://[%s]:%s" : "tcp://%s:%s", host,
             port);
}

void endpoint_default_folder(buffer *out)
{
    const char *state = getenv("XDG_STATE_HOME"), *home = getenv("HOME");
    if (state && state[0] == '/')
        buffer_printf(out, "%s/copse", state);
    else if (home && home[0] == '/')
        buffer_printf(out, "%s/.local/state/copse", home);
    else
        buffer_printf(out, ENDPOINT_SYSTEM_FOLDER);
}

bool endpoint_address(const char *folder, const char *socket_name, struct sockaddr_un *address, error *err)
{
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    /* ZeroMQ would take a leading @ for an abstract socket, which has no permissions. */
    const char *prefix = folder[0] == '@' ? "./" : "";
    int length = snprintf(address->sun_path, sizeof address->sun_path, "%s%s/%s", prefix, folder, socket_name);
    if (length < 0 || (size_t)length >= sizeof address->sun_path)
        return FAIL(err, ERROR_LIMIT, "%s: a state folder's path is limited to %zu bytes, because it holds sockets",
                    folder, sizeof address->sun_path - strlen(socket_name) - 2);
    return true;
}

/* By its start, which also covers SQLite's side files and drafts that a crash has left. */
static bool is_daemons_file(const char *name)
{
    static const char *const starts[] = {ENDPOINT_REQUESTS,
                                         ENDPOINT_SESSIONS,
                                         ENDPOINT_DATABASE,
                                         ENDPOINT_LOCK,
                                         ENDPOINT_HISTORY_PREFIX,
                                         ENDPOINT_JOURNAL_PREFIX,
                                         NULL};
    for (const char *const *start = starts; *start; start++)
        if (strncmp(name, *start, strlen(*start)) == 0)
            return true;
    return false;
}

void endpoint_remove_folder(const char *folder)
{
    DIR *inside = opendir(folder);
    if (!inside)
        return;
    for (const struct dirent *entry; (entry = readdir(inside));)
        if (is_daemons_file(entry->d_name))
            unlinkat(dirfd(inside), entry->d_name, 0);
    closedir(inside);
    rmdir(folder);
}
