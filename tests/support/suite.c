#include "tests/support/suite.h"

#include "core/base/array.h"

#include <CUnit/Basic.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

typedef struct deferred {
    void (*release)(void *);
    void *resource;
} deferred;

static ARRAY(deferred) pending;
static char skip_reason[512]; /* Empty unless the running test has skipped. */
static unsigned skipped, earlier_failures;

void suite_defer(void (*release)(void *), void *resource)
{
    if (!ARRAY_PUSH(pending, (deferred){release, resource}))
        abort();
}

void suite_skip(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(skip_reason, sizeof skip_reason, format, arguments);
    va_end(arguments);
}

void suite_skip_without(const char *tool)
{
    const char *in_ci = getenv("CI");
    suite_skip("there is no %s", tool);
    CU_assertImplementation(!in_ci || strcmp(in_ci, "true") != 0, __LINE__, skip_reason, __FILE__, "", CU_FALSE);
}

static void end_test(void)
{
    while (pending.count) {
        deferred last = pending.items[--pending.count];
        last.release(last.resource);
    }
    ARRAY_FREE(pending);
    if (*skip_reason && CU_get_number_of_failure_records() == earlier_failures) {
        printf("\nskipped %s: %s\n", CU_get_current_test()->pName, skip_reason);
        skipped++;
    }
    *skip_reason = '\0';
    earlier_failures = CU_get_number_of_failure_records();
}

void suite_abandon(const char *condition, const char *file, unsigned line)
{
    CU_assertImplementation(CU_FALSE, line, condition, file, "", CU_TRUE);
    abort();
}

void suite_check_int(int64_t actual, int64_t expected, const char *what, const char *file, unsigned line)
{
    char message[512];
    snprintf(message, sizeof message, "%s is %" PRId64 ", not %" PRId64, what, actual, expected);
    CU_assertImplementation(actual == expected, line, message, file, "", CU_FALSE);
}

void suite_check_text(const char *actual, const char *expected, bool whole, const char *file, unsigned line)
{
    bool passed = actual && (whole ? strcmp(actual, expected) == 0 : strstr(actual, expected) != NULL);
    char message[8192] = "";
    if (!passed)
        snprintf(message, sizeof message, "got\n%.4000s\nwhich should %s\n%.4000s", actual ? actual : "NULL",
                 whole ? "be" : "contain", expected);
    CU_assertImplementation(passed, line, message, file, "", CU_FALSE);
}

int suite_run(const char *name, const CU_TestInfo *tests, int argc, char **argv)
{
    if (CU_initialize_registry() != CUE_SUCCESS)
        return 1;
    CU_pSuite suite = CU_add_suite_with_setup_and_teardown(name, NULL, NULL, NULL, end_test);
    for (; tests->pName; tests++) {
        bool wanted = argc < 2;
        for (int i = 1; i < argc; i++)
            wanted |= strcmp(argv[i], tests->pName) == 0;
        if (wanted)
            CU_add_test(suite, tests->pName, tests->pTestFunc);
    }
    CU_basic_set_mode(CU_BRM_NORMAL);
    CU_basic_run_tests();
    unsigned run = CU_get_number_of_tests_run(), failed = CU_get_number_of_tests_failed();
    bool passed = run > 0 && CU_get_number_of_failure_records() == 0;
    printf("%u passed, %u failed, %u skipped\n", run - failed - skipped, failed, skipped);
    CU_cleanup_registry();
    return !passed;
}

uint64_t suite_number_from(const char *variable, uint64_t otherwise)
{
    const char *text = getenv(variable);
    return text ? strtoull(text, NULL, 10) : otherwise;
}
