#include "tests/conformance/cases.h"

#include "tests/support/shell.h"
#include "tests/support/suite.h"

#include <glob.h>

#define CASES "tests/conformance/cases/*.yaml"

void check_all_cases(const char *command)
{
    glob_t files;
    REQUIRE(glob(CASES, 0, NULL, &files) == 0);
    size_t count = files.gl_pathc;
    globfree(&files);
    /* A case without an expectation could not fail. */
    CHECK_TEXT(shell("grep -L '^expect:' " CASES).out, "");
    shell_result ran = shell("%s " CASES, command);
    CHECK_TEXT(ran.err, formatted("copse: %zu of %zu scenarios passed\n", count, count));
    CHECK_INT(ran.status, 0);
}
