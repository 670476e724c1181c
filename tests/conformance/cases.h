/* Runs every conformance case through `copse run`. */
#ifndef TESTS_CONFORMANCE_CASES_H
#define TESTS_CONFORMANCE_CASES_H

/* `command` is a shell line up to the files, such as "copse run --workers 4". */
void check_all_cases(const char *command);

#endif
