/* Which blocks the daemon's allocator returns to the system. The tests share one heap, so their order matters. */
#include "daemon/base/heap.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MESSAGE_BYTES = 2 << 20, SPAWN_BYTES = 16 << 20 };

static bool has_glibc_allocator(void)
{
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    suite_skip("a sanitizer has replaced glibc's allocator");
    return false;
#else
    return true;
#endif
}

static bool gets_own_mapping(size_t bytes)
{
    size_t before = mallinfo2().hblkhd;
    void *volatile block = malloc(bytes);
    REQUIRE(block);
    bool is_mapped = mallinfo2().hblkhd >= before + bytes;
    free(block);
    return is_mapped;
}

static void one_large_request_does_not_make_the_heap_keep_later_blocks(void)
{
    if (!has_glibc_allocator())
        return;
    heap_configure();
    CHECK(gets_own_mapping(SPAWN_BYTES));
    heap_note_exchange(SPAWN_BYTES);
    CHECK(gets_own_mapping(MESSAGE_BYTES));
}

static void the_heap_keeps_room_for_messages_that_keep_coming(void)
{
    if (!has_glibc_allocator())
        return;
    for (int i = 0; i < 1000; i++)
        heap_note_exchange(MESSAGE_BYTES);
    CHECK(!gets_own_mapping(MESSAGE_BYTES));
    CHECK(mallinfo2().keepcost >= MESSAGE_BYTES);
    CHECK(gets_own_mapping(SPAWN_BYTES));
}

static long resident_kib(void)
{
    return atol(shell("awk '/^Anonymous:/ {print $2}' /proc/%d/smaps_rollup", getpid()).out);
}

static void a_trim_returns_the_free_pages_between_blocks(void)
{
    enum { BLOCKS = 256, BLOCK_KIB = 64 };
    if (!has_glibc_allocator())
        return;
    static char *blocks[BLOCKS];
    for (int i = 0; i < BLOCKS; i++) {
        REQUIRE(blocks[i] = malloc(BLOCK_KIB << 10));
        memset(blocks[i], 1, BLOCK_KIB << 10);
    }
    for (int i = 0; i < BLOCKS; i += 2)
        free(blocks[i]);
    long before = resident_kib();
    heap_trim_if_due();
    CHECK(before - resident_kib() > (long)BLOCKS / 4 * BLOCK_KIB);
    for (int i = 1; i < BLOCKS; i += 2)
        free(blocks[i]);
}

TEST_MAIN(TEST(one_large_request_does_not_make_the_heap_keep_later_blocks),
          TEST(the_heap_keeps_room_for_messages_that_keep_coming), TEST(a_trim_returns_the_free_pages_between_blocks))
