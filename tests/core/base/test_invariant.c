/* `make test` and the sanitizer steps set COPSE_EXPECT_ASSERTIONS, so they fail here if their build has none. */
#include "core/base/invariant.h"
#include "tests/support/suite.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static bool aborts_on(bool invariant)
{
    pid_t child = fork();
    REQUIRE(child >= 0);
    if (!child) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        close(STDERR_FILENO);
        ASSERT(invariant);
        _exit(0);
    }
    int status;
    REQUIRE(waitpid(child, &status, 0) == child);
    return WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT;
}

static void a_broken_invariant_stops_a_test_build(void)
{
#ifndef COPSE_ASSERTIONS
    if (!getenv("COPSE_EXPECT_ASSERTIONS")) {
        suite_skip("this build has no assertions; that of `make test` has them");
        return;
    }
#endif
    CHECK(aborts_on(false));
    CHECK(!aborts_on(true));
}

TEST_MAIN(TEST(a_broken_invariant_stops_a_test_build))
