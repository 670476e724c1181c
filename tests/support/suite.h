/* Each test_*.c is a program: TEST_MAIN(TEST(a), TEST(b)). Given names as arguments, it runs only those tests. */
#ifndef TESTS_SUPPORT_SUITE_H
#define TESTS_SUPPORT_SUITE_H

#include <CUnit/CUnit.h>
#include <stdbool.h>
#include <stdint.h>

#define TEST(function)                                                                                                 \
    {                                                                                                                  \
#function, function                                                                                            \
    }
#define TEST_MAIN(...)                                                                                                 \
    int main(int argc, char **argv)                                                                                    \
    {                                                                                                                  \
        static const CU_TestInfo tests[] = {__VA_ARGS__, CU_TEST_INFO_NULL};                                           \
        return suite_run(__FILE__, tests, argc, argv);                                                                 \
    }

/* These print both sides of a mismatch. REQUIRE ends the test. */
#define CHECK(condition) CU_assertImplementation(!!(condition), __LINE__, #condition, __FILE__, "", CU_FALSE)
#define REQUIRE(condition) ((condition) ? (void)CHECK(true) : suite_abandon(#condition, __FILE__, __LINE__))
#define CHECK_INT(actual, expected) suite_check_int((int64_t)(actual), (int64_t)(expected), #actual, __FILE__, __LINE__)
#define CHECK_TEXT(actual, expected) suite_check_text(actual, expected, true, __FILE__, __LINE__)
#define CHECK_CONTAINS(actual, part) suite_check_text(actual, part, false, __FILE__, __LINE__)

/* Counts the running test as skipped, unless it fails, and prints the reason. The caller then leaves out whatever it
 * cannot check. */
__attribute__((format(printf, 1, 2))) void suite_skip(const char *format, ...);
/* Skips for want of a tool that `scripts/packages ci` installs. Where CI is "true", the test fails instead. */
void suite_skip_without(const char *tool);

/* The number in an environment variable, such as the seed or the size of a long run. */
uint64_t suite_number_from(const char *variable, uint64_t otherwise);

/* Calls `release` when the running test ends, however it ends; the last one first. */
void suite_defer(void (*release)(void *), void *resource);

int suite_run(const char *name, const CU_TestInfo *tests, int argc, char **argv);
_Noreturn void suite_abandon(const char *condition, const char *file, unsigned line);
void suite_check_int(int64_t actual, int64_t expected, const char *what, const char *file, unsigned line);
void suite_check_text(const char *actual, const char *expected, bool whole, const char *file, unsigned line);

#endif
