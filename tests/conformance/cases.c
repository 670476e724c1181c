#include "tests/conformance/cases.h"

#include "tests/support/shell.h"
#include "tests/support/suite.h"

#include <glob.h>

void check_cases(const char *command, const char *pattern)
{
    glob_t files;
    REQUIRE(glob(pattern, 0, NULL, &files) == 0);
    size_t count = files.gl_pathc;
    globfree(&files);
    /* A case without an expectation could not fail. */
    CHECK_TEXT(shell("grep -L '^expect:' %s", pattern).out, "");
    shell_result ran = shell("%s %s", command, pattern);
    CHECK_TEXT(ran.err, formatted("copse: %zu of %zu scenarios passed\n", count, count));
    CHECK_INT(ran.status, 0);
}
