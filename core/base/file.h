/* Reads and writes whole files, and makes folders. */
#ifndef CORE_BASE_FILE_H
#define CORE_BASE_FILE_H

#include "core/base/buffer.h"

/* Appends the file to `out`. Messages start with the path. */
bool file_read(const char *path, size_t most_bytes, buffer *out, error *err);
/* Replaces the file in one step, so that a failure leaves the old one, and keeps its permissions. Devices, pipes and
 * symbolic links are written in place. */
bool file_write(const char *path, span contents, error *err);
/* Creates a folder and its missing parents; only the last gets `mode`. */
bool file_make_folder(const char *path, unsigned mode, error *err);
/* `ending` is like ".svg". Case is ignored. */
bool file_has_ending(const char *path, const char *ending);

#endif
