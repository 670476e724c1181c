/* Runs conformance cases through `copse run`. */
#ifndef TESTS_CONFORMANCE_CASES_H
#define TESTS_CONFORMANCE_CASES_H

#define ALL_CASES "tests/conformance/[cp]*/*.yaml"

/* `command` is a shell line up to the files, such as "copse run --workers 4". */
void check_cases(const char *command, const char *pattern);

#endif
