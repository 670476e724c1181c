/* A TCP port without keys admits the same users as the daemon's own socket. Only root can act as other users. */
#include "tests/libclient/child.h"

#include <grp.h>
#include <pwd.h>
#include <unistd.h>

static const struct passwd *find_nobody(void)
{
    const struct passwd *nobody = geteuid() == 0 ? getpwnam("nobody") : NULL;
    if (!nobody)
        suite_skip("it takes root to connect as the user nobody");
    return nobody;
}

static int play_as_nobody(const char *endpoint)
{
    const struct passwd *nobody = getpwnam("nobody");
    if (setgroups(0, NULL) != 0 || setgid(nobody->pw_gid) != 0 || setuid(nobody->pw_uid) != 0)
        return 99;
    return play_once((copse_client_def){.endpoint = endpoint}, COPSE_TRANSPORT_BEST, "admits only the daemon's user");
}

static void close_connection(void *descriptor)
{
    close(*(int *)descriptor);
}

static void another_user_is_denied(void)
{
    if (!find_nobody())
        return;
    test_daemon *daemon = daemon_start("listen: tcp://127.0.0.1:0");
    const char *endpoint = daemon_tcp_endpoint(daemon);
    CHECK_INT(in_child(play_as_nobody, endpoint), COPSE_ERR_DENIED);

    /* While a connection of an admitted user has not spoken, the daemon cannot tell whose a handshake is. */
    static int unspoken;
    unspoken = loopback_connect(endpoint);
    suite_defer(close_connection, &unspoken);
    CHECK_INT(in_child(play_as_nobody, endpoint), COPSE_ERR_DENIED);
    CHECK_TEXT(ask(daemon_connect(daemon, NULL), "world.list", NULL), "{\"worlds\":[]}");
    CHECK_INT(play_once((copse_client_def){.endpoint = endpoint}, COPSE_TRANSPORT_BEST, ""), COPSE_OK);
}

static void a_member_of_the_group_is_admitted(void)
{
    const struct passwd *nobody = find_nobody();
    if (!nobody)
        return;
    test_daemon *daemon = daemon_start(formatted("listen: tcp://127.0.0.1:0\ngroup: %u", nobody->pw_gid));
    CHECK_INT(in_child(play_as_nobody, daemon_tcp_endpoint(daemon)), COPSE_OK);
}

TEST_MAIN(TEST(another_user_is_denied), TEST(a_member_of_the_group_is_admitted))
