/* Scratch files and commands. What these return lasts until the running test ends.
 * Suites run from the project's root, with the build's bin/ first on PATH and COPSE_BUILD naming the build folder. */
#ifndef TESTS_SUPPORT_SHELL_H
#define TESTS_SUPPORT_SHELL_H

#include "core/base/buffer.h"

typedef struct shell_result {
    int status;
    const char *out, *err;
} shell_result;

const char *formatted(const char *format, ...) PRINTF_LIKE(1, 2);
/* The running test's own folder, with a path short enough for sockets. */
const char *scratch_folder(void);
/* Writes a file in it and returns the path. */
const char *scratch_file(const char *name, const char *text);
const char *scratch_bytes(const char *name, span contents);
span file_contents(const char *path);
shell_result shell(const char *format, ...) PRINTF_LIKE(1, 2);

/* The path of a sample, or NULL, with a note, where the samples are absent. */
const char *sample_path(const char *name);

#endif
