/* Whose message it is, when a descriptor has passed from one connection to another. */
#include "daemon/server/tcp_peers.h"
#include "tests/support/suite.h"

static void a_closed_connections_message_does_not_pass_for_its_successors(void)
{
    /* With a key file every connection counts as admitted, so no real sockets are needed. */
    struct settings settings = settings_default();
    settings.key_file = "any";
    tcp_peers peers;
    REQUIRE(tcp_peers_open(&peers, &settings, NULL));
    CHECK_INT(tcp_peers_stamp(&peers), 0);
    tcp_peers_add(&peers, 900);
    uint64_t first = tcp_peers_stamp(&peers);
    CHECK(tcp_peers_admit_message(&peers, 900, first, NULL));
    CHECK_INT(tcp_peers_stamp(&peers), 0);

    tcp_peers_remove(&peers, 900);
    CHECK(!tcp_peers_admit_message(&peers, 900, first, NULL));
    tcp_peers_add(&peers, 900);
    uint64_t second = tcp_peers_stamp(&peers);
    CHECK(!tcp_peers_admit_message(&peers, 900, first, NULL));
    CHECK(!tcp_peers_admit_message(&peers, 900, 0, NULL));
    CHECK(tcp_peers_admit_message(&peers, 900, second, NULL));
    tcp_peers_close(&peers);
}

TEST_MAIN(TEST(a_closed_connections_message_does_not_pass_for_its_successors))
