/* A journal's files lie in the state folder, as journal-HASH-NUMBER with an ending for their kind. HASH stands for the
 * world's name, which may hold slashes. No two files of one world have the same number. */
#ifndef DAEMON_JOURNAL_FILES_H
#define DAEMON_JOURNAL_FILES_H

#include "core/base/array.h"
#include "core/base/error.h"

#include <limits.h>

typedef enum journal_file_kind {
    FILE_STAGE, /* See stage.h. */
    FILE_LOG,   /* See log_file.h. */
    FILE_ASIDE  /* Either of those, from a journal that could not be replayed to its end. Nothing reads it. */
} journal_file_kind;

typedef struct journal_file {
    journal_file_kind kind;
    uint64_t world, number;
} journal_file;

typedef ARRAY(journal_file) journal_files;

uint64_t journal_hash_of(const char *world);
/* Returns `path`. */
const char *journal_path(const char *folder, journal_file file, char path[PATH_MAX]);
/* In order of number. With a NULL `world`, those of all worlds. */
bool journal_list_files(const char *folder, const char *world, journal_files *files, error *err);
void journal_remove_file(const char *folder, journal_file file);
void journal_set_file_aside(const char *folder, journal_file file);
/* All of the world's files. Its journal is not open. */
void journal_remove(const char *folder, const char *world);

#endif
