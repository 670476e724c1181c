#include "schema/wire/segment.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

enum { SIZE_SEALS = F_SEAL_SHRINK | F_SEAL_GROW };

static bool map_file(segment *mapped, int descriptor, size_t size, int protection)
{
    void *bytes = mmap(NULL, size, protection, MAP_SHARED, descriptor, 0);
    if (bytes == MAP_FAILED)
        return false;
    *mapped = (segment){bytes, size};
    return true;
}

static bool seal(int descriptor)
{
    /* Linux before 5.1 lacks the write seal. A writer never trusts what it finds in its own segment. */
    return fcntl(descriptor, F_ADD_SEALS, SIZE_SEALS | F_SEAL_FUTURE_WRITE | F_SEAL_SEAL) == 0 ||
           (errno == EINVAL && fcntl(descriptor, F_ADD_SEALS, SIZE_SEALS | F_SEAL_SEAL) == 0);
}

size_t segment_most_bytes(void)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < SIZE_MAX ? (size_t)limit.rlim_cur : SIZE_MAX;
}

int segment_create(segment *made, size_t size, error *err)
{
    *made = (segment){0};
    /* Beyond the limit, ftruncate would raise SIGXFSZ and kill the process. */
    if (size > segment_most_bytes()) {
        error_set(err, ERROR_LIMIT, "%zu bytes of shared memory are over the limit of %zu bytes on files (ulimit -f)",
                  size, segment_most_bytes());
        return -1;
    }
    int descriptor = memfd_create("copse", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (descriptor >= 0 && ftruncate(descriptor, (off_t)size) == 0 &&
        map_file(made, descriptor, size, PROT_READ | PROT_WRITE) && seal(descriptor))
        return descriptor;
    error_set(err, errno == ENOMEM ? ERROR_MEMORY : ERROR_SYSTEM, "cannot make %zu bytes of shared memory: %s", size,
              strerror(errno));
    segment_unmap(made);
    if (descriptor >= 0)
        close(descriptor);
    return -1;
}

bool segment_accept(segment *mapped, int descriptor, size_t least_bytes, size_t most_bytes, error *err)
{
    int seals = fcntl(descriptor, F_GET_SEALS);
    struct statfs system;
    struct stat file;
    /* A memfd of huge pages takes seals too, but faults when there is no such page to spare. */
    if (seals < 0 || (seals & SIZE_SEALS) != SIZE_SEALS || fstatfs(descriptor, &system) != 0 ||
        system.f_type != TMPFS_MAGIC || fstat(descriptor, &file) != 0 || (size_t)file.st_size < least_bytes)
        return FAIL(err, ERROR_PROTOCOL, "a segment must be a memfd with a sealed size");
    if ((size_t)file.st_size > most_bytes)
        return FAIL(err, ERROR_LIMIT,
                    "a segment of %zu bytes is over the session's limit of %zu bytes of shared memory",
                    (size_t)file.st_size, most_bytes);
    if (!map_file(mapped, descriptor, (size_t)file.st_size, PROT_READ))
        return FAIL(err, ERROR_SYSTEM, "cannot map shared memory: %s", strerror(errno));
    return true;
}

void segment_unmap(segment *mapped)
{
    if (mapped->bytes)
        munmap(mapped->bytes, mapped->size);
    *mapped = (segment){0};
}
