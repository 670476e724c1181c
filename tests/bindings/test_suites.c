/* Runs each binding's own suite against this build, where its toolchain is installed. */
#include "tests/support/shell.h"
#include "tests/support/suite.h"

#include <stdio.h>

static void run_suite(const char *language, const char *toolchain, const char *probe)
{
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    (void)language, (void)probe;
    suite_skip("%s cannot load a library that has a sanitizer", toolchain);
#else
    if (shell("%s", probe).status != 0) {
        suite_skip_without(toolchain);
        return;
    }
    shell_result ran = shell("tests/bindings/suite %s \"$COPSE_BUILD\" 2>&1", language);
    if (ran.status != 0)
        fputs(ran.out, stderr);
    CHECK_INT(ran.status, 0);
#endif
}

static void python_suite(void)
{
    run_suite("python", "Python with NumPy", "\"${PYTHON:-/usr/bin/python3}\" -c 'import numpy'");
}

static void csharp_suite_under_mono(void)
{
    run_suite("mono", "Mono", "mcs --version");
}

TEST_MAIN(TEST(python_suite), TEST(csharp_suite_under_mono))
