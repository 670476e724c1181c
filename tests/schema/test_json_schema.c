/* The JSON Schema, judged by python3-jsonschema. */
#include "tests/support/shell.h"
#include "tests/support/suite.h"

#include <stdio.h>
#include <stdlib.h>

static void validate(const char *which, long least_trees)
{
    /* Debian's modules belong to Debian's interpreter, which need not be the first on PATH. */
    shell_result found = shell("for python in /usr/bin/python3 python3; do\n"
                               "    $python -c 'import jsonschema, yaml' && printf %%s $python && break\n"
                               "done");
    if (!*found.out) {
        suite_skip_without("python3 with jsonschema and yaml");
        return;
    }
    shell_result judged = shell("%s tests/schema/validate_trees.py %s", found.out, which);
    CHECK_TEXT(judged.err, "");
    CHECK(strtol(judged.out, NULL, 10) >= least_trees);
}

static void it_accepts_the_trees_of_the_examples_the_cases_and_the_manual(void)
{
    validate("project", 140);
}

static void it_rejects_wrong_trees_as_copse_does(void)
{
    validate("wrong", 25);
}

static void it_rejects_no_value_that_copse_takes(void)
{
    validate("values", 500);
}

TEST_MAIN(TEST(it_accepts_the_trees_of_the_examples_the_cases_and_the_manual),
          TEST(it_rejects_wrong_trees_as_copse_does), TEST(it_rejects_no_value_that_copse_takes))
