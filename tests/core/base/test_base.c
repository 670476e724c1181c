#include "core/base/dense.h"
#include "core/base/hash.h"
#include "core/base/id_index.h"
#include "core/base/names.h"
#include "core/base/terms.h"
#include "core/base/text.h"
#include "tests/support/allocation.h"
#include "tests/support/suite.h"

#include <math.h>

static void generator_matches_splitmix64(void)
{
    uint64_t state = 0;
    CHECK(random_next(&state) == UINT64_C(0xE220A8397B1DCDAF));
}

static void map_agrees_with_a_plain_array(void)
{
    enum { KEYS = 300 };
    uint32_t plain[KEYS];
    memset(plain, 0xFF, sizeof plain);
    map table = {0};
    uint64_t seed = 1;
    for (uint32_t step = 0; step < 20000; step++) {
        uint64_t key = random_next(&seed) % KEYS;
        plain[key] = random_next(&seed) % 2 ? step : MAP_MISSING;
        if (plain[key] == MAP_MISSING)
            map_remove(&table, key);
        else
            REQUIRE(map_put(&table, key, step));
        key = random_next(&seed) % KEYS;
        REQUIRE(map_get(&table, key) == plain[key]);
    }
    map_free(&table);
}

static void id_index_follows_slots_as_they_fill_and_empty(void)
{
    enum { SLOTS = 300 };
    uint64_t ids[SLOTS] = {0}, seed = 2;
    id_index index = {0};
    for (uint64_t id = 1; id < 20000; id++) {
        uint32_t slot = (uint32_t)(random_next(&seed) % SLOTS), other = (uint32_t)(random_next(&seed) % SLOTS);
        uint64_t old = ids[slot];
        if (old) {
            id_index_remove(&index, ID_COLUMN(ids), slot);
            ids[slot] = 0;
            REQUIRE(id_index_find(&index, ID_COLUMN(ids), old) == MAP_MISSING);
        } else {
            REQUIRE(id_index_reserve(&index, ID_COLUMN(ids)));
            ids[slot] = id;
            id_index_put(&index, ID_COLUMN(ids), slot);
        }
        REQUIRE(id_index_find(&index, ID_COLUMN(ids), ids[other]) == (ids[other] ? other : MAP_MISSING));
    }
    id_index_free(&index);
}

static void names_survive_failed_allocations(void)
{
    for (uint64_t nth = 1;; nth++) {
        name_table names = {0};
        allocation_fail(nth);
        name_id id = names_intern(&names, span_of("Enemy"));
        bool failed = allocation_failed();
        CHECK_INT(id, failed ? 0 : 1);
        CHECK_INT(names_intern(&names, span_of("Enemy")), 1);
        CHECK_INT(names_find(&names, span_of("enemy")), 0);
        names_free(&names);
        if (!failed)
            break;
    }
}

static void numbers_come_back_and_overruns_fail(void)
{
    buffer out = {0};
    buffer_put_signed(&out, INT64_MIN);
    buffer_put_varint(&out, UINT64_MAX);
    buffer_put_varint(&out, 5);
    reader in = reader_of(buffer_span(&out));
    CHECK(reader_signed(&in) == INT64_MIN);
    CHECK(reader_varint(&in) == UINT64_MAX);
    CHECK(!in.failed);
    CHECK_INT(reader_span(&in).size, 0);
    CHECK(in.failed);
    buffer_free(&out);
}

static void names_are_checked_and_shown_safely(void)
{
    error err;
    CHECK(text_check_name(span_of("守卫"), "name", &err));
    CHECK(!text_check_name(span_of("a b"), "name", &err));
    CHECK_TEXT(err.text, "name \"a b\" holds a space");
    CHECK(!text_check_name(span_of("\xC0\x80"), "name", &err));
    buffer out = {0};
    text_put_printable(&out, span_of("é\x1b[2J\xff"));
    CHECK_TEXT(buffer_text(&out), "é\\x1b[2J\\xff");
    buffer_free(&out);
}

static void spelling_offers_only_near_words(void)
{
    spelling near = {.wrong = "selcetor"};
    spelling_offer(&near, "sequence");
    CHECK(!near.best);
    spelling_offer(&near, "selector");
    CHECK_TEXT(near.best, "selector");
}

static void seconds_round_to_microseconds(void)
{
    int64_t micros = 0;
    CHECK(micros_from_seconds(1.0 / 60, &micros));
    CHECK_INT(micros, 16667);
    CHECK(!micros_from_seconds(NAN, &micros));
    CHECK(!micros_from_seconds(1e10, &micros));
}

/* Each block is filled with its own number, so two that overlap would show. */
static void dense_blocks_stay_apart_and_all_go_back(void)
{
    enum { BLOCKS = 200 };
    dense_pool pool = {0};
    char *blocks[BLOCKS] = {0};
    size_t sizes[BLOCKS] = {0};
    uint64_t seed = 3;
    uint32_t most_slabs = 0;
    for (int turn = 0; turn < 11 * BLOCKS; turn++) {
        bool last = turn >= 10 * BLOCKS;
        size_t at = last ? (size_t)turn % BLOCKS : random_next(&seed) % BLOCKS;
        REQUIRE(!blocks[at] || (blocks[at][0] == (char)at && memcmp(blocks[at], blocks[at] + 1, sizes[at] - 1) == 0));
        dense_give_back(&pool, blocks[at], sizes[at]);
        if (last)
            continue;
        sizes[at] = 1 + random_next(&seed) % (turn % 50 ? 60000 : 900000);
        blocks[at] = dense_take(&pool, sizes[at]);
        REQUIRE(blocks[at] && (uintptr_t)blocks[at] % 64 == 0);
        memset(blocks[at], (int)at, sizes[at]);
        most_slabs = pool.slabs.count > most_slabs ? pool.slabs.count : most_slabs;
    }
    CHECK(most_slabs >= 3 && most_slabs <= 6); /* About 7 MB are in use at a time. */
    CHECK(!pool.slabs.items && !pool.loose_bytes);
}

TEST_MAIN(TEST(dense_blocks_stay_apart_and_all_go_back), TEST(generator_matches_splitmix64),
          TEST(map_agrees_with_a_plain_array), TEST(id_index_follows_slots_as_they_fill_and_empty),
          TEST(names_survive_failed_allocations), TEST(numbers_come_back_and_overruns_fail),
          TEST(names_are_checked_and_shown_safely), TEST(spelling_offers_only_near_words),
          TEST(seconds_round_to_microseconds))
