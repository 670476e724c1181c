#include "daemon/store/sqlite/giving_way.h"

#include "daemon/base/background.h"

#include <sqlite3.h>
#include <unistd.h>

enum { WRITES_AT_ONCE = 16 };

static _Thread_local int64_t gives_way_until;
static _Thread_local unsigned writes;

static ssize_t write_giving_way(int descriptor, const void *bytes, size_t size, off64_t offset)
{
    if (++writes % WRITES_AT_ONCE == 0)
        thread_give_way_until(gives_way_until);
    return pwrite64(descriptor, bytes, size, offset);
}

static void replace_write(void)
{
    sqlite3_vfs *files = sqlite3_vfs_find("unix");
    if (files)
        files->xSetSystemCall(files, "pwrite64", (sqlite3_syscall_ptr)write_giving_way);
}

void giving_way_install(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, replace_write);
}

void giving_way_set(int64_t deadline)
{
    gives_way_until = deadline;
}
