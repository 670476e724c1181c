#include "daemon/base/access.h"

#include "core/base/local_user.h"

#include <errno.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

bool access_guard_socket(const struct settings *settings, const char *path, error *err)
{
    if (settings->has_group && chown(path, (uid_t)-1, settings->group) != 0)
        return FAIL(err, ERROR_SYSTEM, "%s: cannot give it to group %u: %m; is the daemon's user a member?", path,
                    settings->group);
    return chmod(path, settings->has_group ? 0660 : 0600) == 0 || FAIL(err, ERROR_SYSTEM, "%s: %m", path);
}

static bool peer_has_group(int socket, gid_t wanted)
{
    socklen_t size = 0;
    if (getsockopt(socket, SOL_SOCKET, SO_PEERGROUPS, NULL, &size) == 0 || errno != ERANGE)
        return false;
    gid_t *groups = malloc(size);
    bool member = false;
    if (groups && getsockopt(socket, SOL_SOCKET, SO_PEERGROUPS, groups, &size) == 0)
        for (size_t i = 0; i < size / sizeof *groups; i++)
            member |= groups[i] == wanted;
    free(groups);
    return member;
}

bool access_admit_peer(const struct settings *settings, int socket)
{
    struct ucred peer;
    socklen_t size = sizeof peer;
    if (getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0)
        return false;
    return peer.uid == geteuid() || peer.uid == 0 ||
           (settings->has_group && (peer.gid == settings->group || peer_has_group(socket, settings->group)));
}

bool access_admit_tcp_peer(const struct settings *settings, int socket, error *err)
{
    uid_t user;
    if (!local_user_of_connection(socket, &user, err))
        return false;
    return user == geteuid() || user == 0 || (settings->has_group && local_user_is_in_group(user, settings->group)) ||
           FAIL(err, ERROR_DENIED, "user %u is neither the daemon's user nor in its group", user);
}
