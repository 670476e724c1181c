/* tests/compat/run, in a folder that is no git checkout. */
#include "tests/support/shell.h"
#include "tests/support/suite.h"

static void a_released_record_is_never_overwritten(void)
{
    const char *root = scratch_folder();
    shell("install -D tests/compat/run %s/tests/compat/run && cd %s && mkdir -p core/base tests/compat/releases/7.8.9",
          root, root);
    scratch_file("core/base/version.h", "#define COPSE_RELEASE \"7.8.9\"\n");
    scratch_file("CHANGELOG.md", "## 7.9.0 (unreleased)\n\n## 7.8.9\n");
    const char *record = scratch_file("tests/compat/releases/7.8.9/constants.txt", "kept\n");
    shell_result recorded = shell("%s/tests/compat/run record", root);
    CHECK_TEXT(recorded.err, "7.8.9 is released, so its record is never overwritten; raise the version first\n");
    CHECK_INT(recorded.status, 1);
    CHECK_TEXT(file_contents(record).bytes, "kept\n");
}

TEST_MAIN(TEST(a_released_record_is_never_overwritten))
