/* What the targets share. scripts/fuzz gives each a folder of its own in COPSE_FUZZ_FOLDER. */
#ifndef TESTS_FUZZ_TARGET_H
#define TESTS_FUZZ_TARGET_H

#include "core/base/file.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline const char *fuzz_folder(void)
{
    const char *folder = getenv("COPSE_FUZZ_FOLDER");
    if (folder)
        return folder;
    fputs("Set COPSE_FUZZ_FOLDER to a folder that has a corpus/ in it, as scripts/fuzz does.\n", stderr);
    exit(2);
}

/* Binary seeds are made by the code that writes their format, so they cannot go stale. */
static inline void fuzz_seed(span bytes)
{
    static unsigned count;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/corpus/seed%u", fuzz_folder(), count++);
    if (!file_write(path, bytes, NULL))
        abort();
}

#endif
