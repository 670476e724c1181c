/* Reads and writes whole files, and makes folders. */
#ifndef CORE_BASE_FILE_H
#define CORE_BASE_FILE_H

#include "core/base/buffer.h"

#include <limits.h>

/* Appends the file to `out`. Messages start with the path. */
bool file_read(const char *path, size_t most_bytes, buffer *out, error *err);
/* Replaces the file in one step, so that neither a failure nor a power cut leaves half of it, and returns once it is on
 * the disk. It keeps the old file's permissions. A symbolic link's target is replaced. Devices and pipes are written in
 * place. */
bool file_write(const char *path, span contents, error *err);
/* The same, for a file that only its owner may read. */
bool file_write_private(const char *path, span contents, error *err);
/* Writes a new file that only its owner may read, and refuses to replace one. */
bool file_create_private(const char *path, span contents, error *err);

/* A file that is written piece by piece, under another name until it is whole. */
typedef struct file_draft {
    const char *path;         /* As the caller gave it. */
    char target[PATH_MAX];    /* With a symbolic link followed. */
    char name[PATH_MAX + 32]; /* Of the draft. Empty if the target is written in place. */
    int descriptor;
} file_draft;

/* After a successful open, end with file_draft_commit or file_draft_discard. A commit that fails discards. */
bool file_draft_open(file_draft *draft, const char *path, bool is_private, error *err);
bool file_draft_put(const file_draft *draft, span bytes, error *err);
bool file_draft_commit(file_draft *draft, error *err);
void file_draft_discard(file_draft *draft);

/* These two return false with errno set. The first goes on after a short write or a signal. The second puts the names
 * in a folder on the disk. */
bool file_write_all(int descriptor, span bytes);
bool file_sync_folder(const char *path);

/* Creates a folder and its missing parents; only the last gets `mode`. */
bool file_make_folder(const char *path, unsigned mode, error *err);
/* `ending` is like ".svg". Case is ignored. */
bool file_has_ending(const char *path, const char *ending);

/* The limit on a world's file, such as an export or an unpacked keyframe, which is held in memory whole. A world takes
 * more memory when it is loaded than as bytes, so a larger one could not run here. A cgroup's memory limit counts
 * as the machine's memory if it is less. It reads files. */
size_t half_of_memory(void);

#endif
