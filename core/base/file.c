#include "core/base/file.h"

#include "core/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_STEP_BYTES = 1 << 16 };

static bool fail_on(const char *path, error *err)
{
    return FAIL(err, errno == ENOENT ? ERROR_NOT_FOUND : ERROR_SYSTEM, "%s: %s", path, strerror(errno));
}

static bool read_all(int descriptor, const char *path, size_t most_bytes, buffer *out, error *err)
{
    for (size_t start = out->size; out->size - start <= most_bytes;) {
        if (!buffer_reserve(out, READ_STEP_BYTES))
            return FAIL(err, ERROR_MEMORY, "%s: out of memory", path);
        ssize_t got = read(descriptor, out->bytes + out->size, READ_STEP_BYTES);
        if (got == 0)
            return true;
        if (got > 0)
            out->size += (size_t)got;
        else if (errno != EINTR)
            return fail_on(path, err);
    }
    return FAIL(err, ERROR_LIMIT, "%s: the file is over the limit of %zu bytes", path, most_bytes);
}

bool file_read(const char *path, size_t most_bytes, buffer *out, error *err)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return fail_on(path, err);
    bool done = read_all(descriptor, path, most_bytes, out, err);
    close(descriptor);
    return done;
}

/* The file gets the permissions of `model`, which may be NULL, before it gets its contents. */
static bool write_and_close(const char *path, const struct stat *model, span contents)
{
    FILE *file = fopen(path, "we");
    if (!file)
        return false;
    if (model)
        (void)fchmod(fileno(file), model->st_mode & ACCESSPERMS); /* Some file systems have none. */
    bool written = !contents.size || fwrite(contents.bytes, contents.size, 1, file) == 1;
    return fclose(file) == 0 && written;
}

bool file_write(const char *path, span contents, error *err)
{
    struct stat old;
    bool exists = lstat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return write_and_close(path, NULL, contents) || fail_on(path, err);
    char draft[PATH_MAX + 32];
    snprintf(draft, sizeof draft, "%s.%d~", path, getpid());
    if (write_and_close(draft, exists ? &old : NULL, contents) && rename(draft, path) == 0)
        return true;
    fail_on(path, err);
    unlink(draft);
    return false;
}

bool file_make_folder(const char *path, unsigned mode, error *err)
{
    char part[PATH_MAX];
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    if (!length || length >= sizeof part)
        return FAIL(err, ERROR_INVALID, "a folder's path is %s", length ? "too long" : "empty");
    for (size_t end = 1; end <= length; end++) {
        if (end < length && path[end] != '/')
            continue;
        memcpy(part, path, end);
        part[end] = '\0';
        if (mkdir(part, end == length ? mode : 0777) != 0 && errno != EEXIST)
            return fail_on(part, err);
    }
    struct stat made;
    if (stat(path, &made) != 0)
        return fail_on(path, err);
    return S_ISDIR(made.st_mode) || FAIL(err, ERROR_INVALID, "%s: not a folder", path);
}

bool file_has_ending(const char *path, const char *ending)
{
    const char *dot = strrchr(path, '.');
    return dot && text_equal_folded(span_of(dot), span_of(ending));
}
