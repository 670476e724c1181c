#include "tests/conformance/cases.h"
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

TEST_MAIN(TEST(cases_pass_with_a_new_attach_after_a_sync_and_a_crash),
          TEST(cases_pass_with_crashes_inside_and_after_ticks))
