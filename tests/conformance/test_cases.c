#include "tests/conformance/cases.h"
#include "tests/support/suite.h"

static void cases_pass_with_one_worker(void)
{
    check_cases("copse run --workers 1 --transport shm", ALL_CASES);
}

static void cases_pass_with_four_workers(void)
{
    check_cases("copse run --workers 4 --transport shm", ALL_CASES);
}

static void cases_pass_over_the_socket(void)
{
    check_cases("copse run --transport socket", ALL_CASES);
}

TEST_MAIN(TEST(cases_pass_with_one_worker), TEST(cases_pass_with_four_workers), TEST(cases_pass_over_the_socket))
