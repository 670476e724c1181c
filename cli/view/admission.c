#include "cli/view/admission.h"

#include "core/base/local_user.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* After `sudo -u copse copse view`, the browser still runs as the user who typed that. */
static bool is_starter(uid_t user)
{
    char digits[16];
    snprintf(digits, sizeof digits, "%u", user);
    const char *before_sudo = getenv("SUDO_UID");
    return user == geteuid() || (before_sudo && strcmp(before_sudo, digits) == 0);
}

/* The socket is looked at each time, because the daemon may have been restarted with another group. */
static bool socket_admits(const char *state_folder, uid_t user)
{
    char path[PATH_MAX];
    struct stat socket;
    snprintf(path, sizeof path, "%s/requests.sock", state_folder);
    return stat(path, &socket) == 0 &&
           (user == socket.st_uid || ((socket.st_mode & S_IWGRP) && local_user_is_in_group(user, socket.st_gid)));
}

bool view_admit(const view_admission *admission, int connection, error *err)
{
    uid_t user;
    if (!local_user_of_connection(connection, &user, err))
        return false;
    return user == 0 || is_starter(user) || (admission->state_folder && socket_admits(admission->state_folder, user)) ||
           FAIL(err, ERROR_DENIED,
                "user %u is not admitted: this is for the user who started `copse view`, and for those whom the "
                "daemon admits",
                user);
}
