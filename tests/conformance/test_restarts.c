#include "tests/conformance/cases.h"
#include "tests/support/suite.h"

static void cases_pass_with_a_crash_after_every_tick(void)
{
    check_cases("copse run --workers 1 --restart-every 1", ALL_CASES);
}

TEST_MAIN(TEST(cases_pass_with_a_crash_after_every_tick))
