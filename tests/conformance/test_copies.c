#include "tests/conformance/cases.h"
#include "tests/support/suite.h"

static void a_thousand_copies_give_one_trace(void)
{
    check_cases("copse run --copies 1000 --workers 4", ALL_CASES);
}

static void so_do_the_scalar_kernels(void)
{
    check_cases("COPSE_SIMD=scalar copse run --copies 100 --workers 1", ALL_CASES);
}

static void so_do_copies_over_the_socket(void)
{
    check_cases("copse run --copies 100 --transport socket", ALL_CASES);
}

TEST_MAIN(TEST(a_thousand_copies_give_one_trace), TEST(so_do_the_scalar_kernels), TEST(so_do_copies_over_the_socket))
