/* A disk that takes writes and then fails to sync them. The store runs in this process, where SQLite's calls reach the
 * fdatasync below. A crash is a copy of its files, on which a real daemon then starts. */
#include "daemon/store/draft.h"
#include "daemon/store/store.h"
#include "daemon/store/stored_revision.h"
#include "tests/support/daemon.h"
#include "tests/support/suite.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>

/* How many more syncs succeed before all fail. */
static atomic_int syncs_left = INT32_MAX;

int unreliable_sync(int descriptor) __asm__("fdatasync") __attribute__((visibility("default")));

int unreliable_sync(int descriptor)
{
    (void)descriptor;
    errno = EIO;
    return atomic_fetch_sub(&syncs_left, 1) > 0 ? 0 : -1;
}

static bool push(struct store *store, const char *summary)
{
    revision *draft = draft_create(NULL);
    bool pushed = store_publish(store, draft, "tree.push", (revision_note){.client = "test", .summary = summary}, NULL);
    revision_release(draft);
    return pushed;
}

static const char *history_after_crash(test_daemon *next, const char *folder)
{
    daemon_stop(next, SIGKILL);
    REQUIRE(shell("rm %s/* && cp %s/copse.db* %s", next->folder, folder, next->folder).status == 0);
    daemon_start_again(next);
    return daemon_cli(next, "tree history").out;
}

static void a_refused_write_is_not_there_after_a_crash(void)
{
    test_daemon *next = daemon_start(NULL);
    struct settings settings = settings_default();
    /* Each sync of the first write to a log fails in turn, and last of all only that of the write after it. */
    for (int good_syncs = 0, first = false; !first; good_syncs++) {
        REQUIRE(good_syncs < 10);
        settings.state = formatted("%s/%d", scratch_folder(), good_syncs);
        REQUIRE(shell("mkdir %s", settings.state).status == 0);
        struct store *store = store_open(&settings, NULL);
        REQUIRE(store);
        syncs_left = good_syncs;
        first = push(store, "first");
        CHECK(!push(store, "refused"));
        const char *history = history_after_crash(next, settings.state);
        CHECK(!strstr(history, "refused") && !strstr(history, "first") == !first);
        syncs_left = INT32_MAX;
        CHECK(push(store, "accepted"));
        history = history_after_crash(next, settings.state);
        CHECK(!strstr(history, "refused") && strstr(history, "accepted"));
        store_close(store);
    }
}

TEST_MAIN(TEST(a_refused_write_is_not_there_after_a_crash))
