#include "schema/wire/endpoint.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

bool endpoint_is_tcp(const char *endpoint)
{
    return strncmp(endpoint, "tcp://", strlen("tcp://")) == 0;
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

void endpoint_remove_folder(const char *folder)
{
    static const char *const files[] = {ENDPOINT_REQUESTS,
                                        ENDPOINT_SESSIONS,
                                        ENDPOINT_DATABASE,
                                        ENDPOINT_DATABASE "-wal",
                                        ENDPOINT_DATABASE "-shm",
                                        ENDPOINT_DATABASE "-journal",
                                        ENDPOINT_LOCK,
                                        NULL};
    int inside = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (inside < 0)
        return;
    for (const char *const *file = files; *file; file++)
        unlinkat(inside, *file, 0);
    close(inside);
    rmdir(folder);
}
