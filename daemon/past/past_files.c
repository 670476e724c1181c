#include "daemon/past/past_files.h"

#include "core/base/file.h"
#include "daemon/base/token.h"
#include "schema/wire/endpoint.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define FOLDER "history"

static const char *const endings[] = {
    [PAST_KEYFRAME] = "keyframe", [PAST_LOG] = "log",   [PAST_STAGE] = "stage",
    [PAST_REVISION] = "revision", [PAST_HOLE] = "hole", [PAST_DECISIONS] = "decisions",
    [PAST_DRAFT] = "draft"};

/* The library removes a temporary state folder, and does not look into subfolders. So there the files have a prefix. */
static const char *prefix_of(const struct settings *settings)
{
    return settings->temporary ? ENDPOINT_HISTORY_PREFIX : "";
}

static const char *folder_of(const struct settings *settings, char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s%s", settings->state, settings->temporary ? "" : "/" FOLDER);
    return path;
}

const char *past_path(const struct settings *settings, const past_file *file, char path[PATH_MAX])
{
    size_t used = strlen(folder_of(settings, path));
    snprintf(path + used, PATH_MAX - used, "/%s%016" PRIx64 "-%" PRIu64 "-%" PRIu64 ".%s", prefix_of(settings),
             file->world, file->sequence, file->number, endings[file->kind]);
    return path;
}

static bool parse_name(const struct settings *settings, const char *name, past_file *file, char path[PATH_MAX])
{
    char *rest;
    if (strncmp(name, prefix_of(settings), strlen(prefix_of(settings))) != 0)
        return false;
    *file = (past_file){.world = strtoull(name + strlen(prefix_of(settings)), &rest, 16)};
    file->sequence = *rest ? strtoull(rest + 1, &rest, 10) : 0;
    file->number = *rest ? strtoull(rest + 1, NULL, 10) : 0;
    for (file->kind = PAST_KEYFRAME; file->kind <= PAST_DRAFT; file->kind++)
        if (strcmp(strrchr(past_path(settings, file, path), '/') + 1, name) == 0)
            return true;
    return false;
}

/* Small files count as a block too, so the budget also bounds their number. */
static uint64_t space_of(const struct stat *status)
{
    enum { BLOCK_BYTES = 4096 };
    return ((uint64_t)status->st_size / BLOCK_BYTES + 1) * BLOCK_BYTES;
}

/* False if the file is of no use. */
static bool examine(const char *path, past_file *file)
{
    struct stat status;
    if (file->kind == PAST_DRAFT || lstat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    file->bytes = space_of(&status);
    if (file->kind != PAST_KEYFRAME)
        return true;
    char start[KEYFRAME_HEAD_BYTES];
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    bool is_whole = read(descriptor, start, sizeof start) == sizeof start;
    close(descriptor);
    return is_whole && keyframe_read_head((span){start, sizeof start}, &file->head) &&
           file->head.mark.sequence == file->sequence;
}

bool past_find_files(const struct settings *settings, past_files *files, error *err)
{
    char path[PATH_MAX];
    DIR *inside = opendir(folder_of(settings, path));
    if (!inside)
        return errno == ENOENT || FAIL(err, ERROR_STORAGE, "cannot look into %s: %m", path);
    bool whole = true;
    past_file file;
    for (const struct dirent *each; whole && (each = readdir(inside));) {
        if (!parse_name(settings, each->d_name, &file, path))
            continue;
        if (examine(path, &file))
            whole = ARRAY_PUSH(*files, file);
        else
            unlink(path);
    }
    closedir(inside);
    return whole || FAIL_MEMORY(err);
}

bool past_move_in(const struct settings *settings, const char *from, past_file *file, error *err)
{
    char path[PATH_MAX];
    struct stat status;
    if (stat(from, &status) != 0 || rename(from, past_path(settings, file, path)) != 0)
        return FAIL(err, ERROR_STORAGE, "cannot keep %s: %m", from);
    file->bytes = space_of(&status);
    return true;
}

static bool fail_to_write(const past_draft *draft, error *err)
{
    return FAIL(err, ERROR_STORAGE, "cannot write %s: %m", draft->path);
}

bool past_draft_open(past_draft *draft, const struct settings *settings, error *err)
{
    mkdir(folder_of(settings, draft->path), 0700);
    past_path(settings, &(past_file){.kind = PAST_DRAFT, .number = random_token()}, draft->path);
    draft->descriptor = open(draft->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    return draft->descriptor >= 0 || fail_to_write(draft, err);
}

bool past_draft_append(past_draft *draft, span bytes, error *err)
{
    return file_write_all(draft->descriptor, bytes) || fail_to_write(draft, err);
}

bool past_draft_sync(past_draft *draft, error *err)
{
    return fdatasync(draft->descriptor) == 0 || fail_to_write(draft, err);
}

bool past_draft_close(past_draft *draft, bool is_whole)
{
    close(draft->descriptor);
    if (!is_whole)
        unlink(draft->path);
    return is_whole;
}
