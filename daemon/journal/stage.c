#include "daemon/journal/stage.h"

#include "core/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static _Thread_local stage *volatile guarded;
static size_t page_size;

static void replace_missing_page(int number, siginfo_t *fault, void *context)
{
    (void)context;
    stage *touched = guarded;
    size_t offset = touched ? (uintptr_t)fault->si_addr - (uintptr_t)touched->bytes : 0;
    if (touched && offset < touched->size &&
        mmap(touched->bytes + offset / page_size * page_size, page_size, PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED) {
        touched->is_lost = true;
        return;
    }
    signal(number, SIG_DFL);
    raise(number);
}

static void install_handler(void)
{
    page_size = (size_t)sysconf(_SC_PAGESIZE);
    sigaction(SIGBUS, &(struct sigaction){.sa_sigaction = replace_missing_page, .sa_flags = SA_SIGINFO}, NULL);
}

void stage_guard(stage *touched)
{
    guarded = touched;
}

/* Returns 0 or the number of the error. */
static int write_zeros(int file, size_t size)
{
    static char zeros[256 << 10];
    for (size_t done = 0; done < size; done += sizeof zeros)
        if (!file_write_all(file, (span){zeros, size - done < sizeof zeros ? size - done : sizeof zeros}))
            return errno;
    return 0;
}

/* MAP_FAILED, with errno set, on failure. */
static char *map_new_file(const char *path, size_t size, bool fills)
{
    int file = open(path, O_RDWR | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (file < 0)
        return MAP_FAILED;
    int cause = posix_fallocate(file, 0, (off_t)size);
    cause = cause || !fills ? cause : write_zeros(file, size);
    char *bytes = cause ? MAP_FAILED : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    cause = cause ? cause : errno;
    close(file);
    errno = cause;
    return bytes;
}

stage *stage_create(const char *folder, journal_file file, size_t size, bool fills, error *err)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_handler);
    char path[PATH_MAX];
    stage *made = malloc(sizeof *made);
    char *bytes = made ? map_new_file(journal_path(folder, file, path), size, fills) : MAP_FAILED;
    if (bytes == MAP_FAILED) {
        error_set(err, made ? ERROR_STORAGE : ERROR_MEMORY, "cannot make a file for the journal: %m");
        journal_remove_file(folder, file);
        free(made);
        return NULL;
    }
    *made = (stage){.file = file, .bytes = bytes, .size = size, .used = STAGE_START, .drained = STAGE_START};
    stage_guard(made);
    memcpy(bytes, STAGE_MAGIC, STAGE_START);
    stage_guard(NULL);
    return made;
}

bool stage_write(const char *folder, const char *world, span entries, error *err)
{
    journal_files files = {0};
    bool is_listed = journal_list_files(folder, world, &files, err);
    journal_file file = {FILE_STAGE, journal_hash_of(world), files.count ? files.items[files.count - 1].number + 1 : 1};
    ARRAY_FREE(files);
    char path[PATH_MAX];
    buffer bytes = {0};
    buffer_put(&bytes, STAGE_MAGIC, STAGE_START);
    buffer_put(&bytes, entries.bytes, entries.size);
    bool is_written = is_listed && (!bytes.failed || FAIL_MEMORY(err)) &&
                      file_write_private(journal_path(folder, file, path), buffer_span(&bytes), err);
    buffer_free(&bytes);
    return is_written;
}

void stage_free(stage *unused)
{
    munmap(unused->bytes, unused->size);
    free(unused);
}

void stage_remove(stage *unused, const char *folder)
{
    journal_remove_file(folder, unused->file);
    stage_free(unused);
}

void stage_look_for_file(stage *each, const char *folder)
{
    char path[PATH_MAX];
    if (access(journal_path(folder, each->file, path), F_OK) != 0)
        each->is_lost = true;
}
