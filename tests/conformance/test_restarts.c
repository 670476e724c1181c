#include "tests/conformance/cases.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

/* CI runs both kinds of crash at every tick of random scenarios too. */

static void cases_pass_with_a_new_attach_after_a_sync_and_a_crash(void)
{
    check_cases("copse run --workers 1 --restart-every 2", ALL_CASES);
}

static void cases_pass_with_crashes_inside_and_after_ticks(void)
{
    check_cases("copse run --workers 1 --crash-every 5", ALL_CASES);
}

static void a_tick_with_immediate_services_ends_in_spite_of_crashes(void)
{
    CHECK_INT(shell("timeout 300 copse run --workers 1 --crash-every 1 tests/conformance/cases/service-immediate.yaml")
                  .status,
              0);
}

TEST_MAIN(TEST(a_tick_with_immediate_services_ends_in_spite_of_crashes),
          TEST(cases_pass_with_a_new_attach_after_a_sync_and_a_crash),
          TEST(cases_pass_with_crashes_inside_and_after_ticks))
