#include "core/base/file.h"

#include "core/base/quota.h"
#include "core/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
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
    int descriptor = (int)TEMP_FAILURE_RETRY(open(path, O_RDONLY | O_CLOEXEC));
    if (descriptor < 0)
        return fail_on(path, err);
    bool done = read_all(descriptor, path, most_bytes, out, err);
    close(descriptor);
    return done;
}

/* Pipes, terminals and some file systems have nothing to sync. */
static bool sync_descriptor(int descriptor)
{
    return fsync(descriptor) == 0 || errno == EINVAL;
}

bool file_sync_folder(const char *path)
{
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return false;
    bool synced = sync_descriptor(folder);
    close(folder);
    return synced;
}

/* A new name is on the disk only once its folder is. A folder that may be written but not read cannot be synced. */
static bool sync_folder_of(const char *path)
{
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    return file_sync_folder(dirname(copy)) || errno == EACCES;
}

bool file_write_all(int descriptor, span bytes)
{
    for (size_t done = 0; done < bytes.size;) {
        ssize_t written = write(descriptor, bytes.bytes + done, bytes.size - done);
        if (written < 0 && errno != EINTR)
            return false;
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}

/* These name a descriptor that is open already. Whoever holds it would not see a file that took its place. */
static bool names_descriptor(const char *path)
{
    static const char *const starts[] = {"/dev/std", "/dev/fd/", "/proc/", NULL};
    for (const char *const *start = starts; *start; start++)
        if (strncmp(path, *start, strlen(*start)) == 0)
            return true;
    return false;
}

bool file_draft_open(file_draft *draft, const char *path, bool is_private, error *err)
{
    *draft = (file_draft){.path = path};
    if (names_descriptor(path) || !realpath(path, draft->target))
        snprintf(draft->target, sizeof draft->target, "%s", path);
    struct stat old;
    bool exists = lstat(draft->target, &old) == 0;
    mode_t mode = is_private ? 0600 : 0666;
    if (exists && !S_ISREG(old.st_mode)) {
        draft->descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, mode);
        return draft->descriptor >= 0 || fail_on(path, err);
    }
    uint32_t suffix = (uint32_t)getpid();
    (void)!getrandom(&suffix, sizeof suffix, GRND_NONBLOCK);
    snprintf(draft->name, sizeof draft->name, "%s.%08x~", draft->target, suffix);
    draft->descriptor = open(draft->name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, exists ? 0600 : mode);
    if (draft->descriptor < 0)
        return fail_on(path, err);
    if (exists && !is_private)
        (void)fchmod(draft->descriptor, old.st_mode & ACCESSPERMS); /* Some file systems have no permissions. */
    return true;
}

bool file_draft_put(const file_draft *draft, span bytes, error *err)
{
    return file_write_all(draft->descriptor, bytes) || fail_on(draft->path, err);
}

void file_draft_discard(file_draft *draft)
{
    if (draft->descriptor >= 0)
        close(draft->descriptor);
    if (*draft->name)
        unlink(draft->name);
}

bool file_draft_commit(file_draft *draft, error *err)
{
    bool done = sync_descriptor(draft->descriptor);
    if (done) {
        done = close(draft->descriptor) == 0;
        draft->descriptor = -1;
    }
    if (done && *draft->name && strcmp(draft->name, draft->target) != 0)
        done = rename(draft->name, draft->target) == 0;
    if (done && (!*draft->name || sync_folder_of(draft->target)))
        return true;
    fail_on(draft->path, err);
    file_draft_discard(draft);
    return false;
}

static bool put_and_commit(file_draft *draft, span contents, error *err)
{
    if (file_draft_put(draft, contents, err))
        return file_draft_commit(draft, err);
    file_draft_discard(draft);
    return false;
}

bool file_write(const char *path, span contents, error *err)
{
    file_draft draft;
    return file_draft_open(&draft, path, false, err) && put_and_commit(&draft, contents, err);
}

bool file_write_private(const char *path, span contents, error *err)
{
    file_draft draft;
    return file_draft_open(&draft, path, true, err) && put_and_commit(&draft, contents, err);
}

bool file_create_private(const char *path, span contents, error *err)
{
    /* There is no old file to protect, so the file is its own draft. */
    file_draft draft = {.path = path, .descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600)};
    if (draft.descriptor < 0)
        return fail_on(path, err);
    snprintf(draft.target, sizeof draft.target, "%s", path);
    snprintf(draft.name, sizeof draft.name, "%s", path);
    return put_and_commit(&draft, contents, err);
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
        bool created = mkdir(part, end == length ? mode : 0777) == 0;
        if (created ? !sync_folder_of(part) : errno != EEXIST)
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

size_t half_of_memory(void)
{
    uint64_t machine = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE), limit = quota_memory("");
    return (size_t)((limit < machine ? limit : machine) / 2);
}
