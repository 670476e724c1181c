/* When a side of a link spins. No test here depends on how long anything takes. */
#include "core/base/quota.h"
#include "schema/wire/link.h"
#include "tests/support/suite.h"

#include <sys/socket.h>

enum { MOST_BYTES = 4096, WAITS = 600 };

typedef struct link_pair {
    shm_link game, daemon;
} link_pair;

static void send_message(link_pair *links)
{
    REQUIRE(link_reserve(&links->game, 1, 0, NULL) && link_send(&links->game, 1, NULL));
    REQUIRE(link_drain(&links->daemon, NULL));
}

static void take_message(link_pair *links)
{
    span message;
    REQUIRE(link_receive(&links->daemon, &message, NULL) && message.bytes);
}

/* Returns whether it spun, rather than skip. */
static bool wait_in_vain(link_pair *links, spin_habit *habit)
{
    bool spins = !habit->to_skip;
    REQUIRE(!link_spin(&links->daemon, habit, INT64_MAX, NULL));
    return spins;
}

static void a_wait_that_is_always_in_vain_seldom_spins_while_a_quick_one_still_does(void)
{
    int sockets[2];
    REQUIRE(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, sockets) == 0);
    link_pair links = {link_open(sockets[0], MOST_BYTES, MOST_BYTES), link_open(sockets[1], MOST_BYTES, MOST_BYTES)};
    links.daemon.may_spin = true; /* Whatever CPU quota the test runs under. */
    spin_habit frames = {0}, rounds = {0};
    int vain = 0;
    for (int i = 0; i < WAITS; i++) {
        vain += wait_in_vain(&links, &frames);
        send_message(&links);
        REQUIRE(link_spin(&links.daemon, &rounds, 0, NULL));
        take_message(&links);
    }
    CHECK(vain > WAITS / 128 && vain < WAITS / 40);

    send_message(&links);
    int skipped = 0;
    while (skipped < WAITS && !link_spin(&links.daemon, &frames, 0, NULL))
        skipped++;
    CHECK(skipped < 128);
    CHECK(link_spin(&links.daemon, &frames, 0, NULL));
    link_close(&links.game, NULL);
    link_close(&links.daemon, NULL);
}

static void under_a_small_cpu_quota_nobody_spins(void)
{
    int sockets[2];
    REQUIRE(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, sockets) == 0);
    link_pair links = {link_open(sockets[0], MOST_BYTES, MOST_BYTES), link_open(sockets[1], MOST_BYTES, MOST_BYTES)};
    CHECK_INT(links.daemon.may_spin, quota_cores() >= 2);
    links.daemon.may_spin = false;
    send_message(&links);
    CHECK(!link_spin(&links.daemon, &(spin_habit){0}, INT64_MAX, NULL));
    take_message(&links);
    link_close(&links.game, NULL);
    link_close(&links.daemon, NULL);
}

TEST_MAIN(TEST(under_a_small_cpu_quota_nobody_spins),
          TEST(a_wait_that_is_always_in_vain_seldom_spins_while_a_quick_one_still_does))
