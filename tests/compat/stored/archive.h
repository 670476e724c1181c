/* An archive holds all that one release has stored, with that release's answers about it. It is unpacked into the
 * test's scratch folder. */
#ifndef TESTS_COMPAT_STORED_ARCHIVE_H
#define TESTS_COMPAT_STORED_ARCHIVE_H

#include "tests/support/game.h"

void unpack(const char *release);
/* The path of a file from the archive. */
const char *unpacked(const char *file);
/* A daemon whose state folder has nothing but `files`, a shell pattern, copied to `target` within it. */
test_daemon *start_on(const char *files, const char *target);
/* Checks that the JSON says all that the file does. A later release may add members, and word things differently. */
void check_same_answer(const char *json, const char *file);

#endif
