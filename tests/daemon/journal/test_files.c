/* The journal by itself, on real files. */
#include "core/base/hash.h"
#include "daemon/journal/files.h"
#include "daemon/journal/journal.h"
#include "daemon/journal/log_file.h"
#include "daemon/journal/reader.h"
#include "schema/wire/inputs.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const journal_mark START = {7, 1234};

static void ignore(void *context)
{
    (void)context;
}

static struct journal *open_journal(const char *folder)
{
    struct journal *journal =
        journal_open(&(journal_def){folder, "w", false, START.sequence, START, false, .notify = ignore}, NULL);
    REQUIRE(journal);
    return journal;
}

static journal_status status_of(struct journal *journal)
{
    journal_status status;
    journal_get_status(journal, &status);
    return status;
}

static void await_sync(struct journal *journal)
{
    journal_hurry(journal);
    for (int tries = 0; tries < 20000 && status_of(journal).durable_through < journal_end(journal).sequence; tries++)
        usleep(1000);
    REQUIRE(status_of(journal).durable_through == journal_end(journal).sequence);
}

/* Entry `number` of a run of ticks in which walkers take small steps, among entries of odd sizes. */
static void make_body(uint64_t number, buffer *body)
{
    enum { MOST_WALKERS = 2000 };
    static vec3 positions[MOST_WALKERS];
    uint64_t random = number;
    buffer_clear(body);
    if (number % 3 == 0) {
        for (uint64_t left = random_next(&random) % 100; left; left--)
            buffer_put_u8(body, (uint8_t)random_next(&random));
        return;
    }
    size_t walkers = MOST_WALKERS - number % 7 * 10;
    for (size_t i = 0; i < walkers; i++)
        positions[i] = (vec3){(float)(hash_mix(i) % 100000) / 7 + (float)(i % 4 ? 0 : number),
                              -(float)(hash_mix(i + 9) % 9000) / 3, 1.5F};
    input_put(body, (input_record){.kind = INPUT_STOP}, (span){0});
    input_put(body, (input_record){.kind = INPUT_VECTORS}, (span){(const char *)positions, walkers * sizeof(vec3)});
}

static void append_entries(struct journal *journal, uint64_t count)
{
    buffer body = {0};
    for (; count; count--) {
        uint64_t number = journal_end(journal).sequence + 1;
        make_body(number, &body);
        journal_append(journal, &(journal_entry){(uint32_t)number, {"head", number % 5}, buffer_span(&body)});
    }
    buffer_free(&body);
}

static bool check_entry(void *context, const journal_entry *entry)
{
    uint64_t number = ((const journal_reading *)context)->mark.sequence;
    buffer body = {0};
    make_body(number, &body);
    CHECK(entry->kind == number && entry->head.size == number % 5 &&
          memcmp(entry->head.bytes, "head", entry->head.size) == 0);
    CHECK(entry->body.size == body.size && memcmp(entry->body.bytes, buffer_span(&body).bytes, body.size) == 0);
    buffer_free(&body);
    return true;
}

static journal_reading read_from(const char *folder, journal_mark mark)
{
    journal_reading reading = {.mark = mark};
    CHECK(journal_read(folder, "w", &reading, check_entry, &reading, NULL));
    return reading;
}

static void entries_come_back_from_stages_and_logs_and_positions_shrink(void)
{
    struct journal *journal = open_journal(scratch_folder());
    append_entries(journal, 60);
    journal_mark middle = journal_end(journal);
    await_sync(journal);
    CHECK(status_of(journal).written_bytes * 8 < status_of(journal).entry_bytes);
    append_entries(journal, 3);
    /* As after a kill: the journal is still open. */
    journal_reading reading = read_from(scratch_folder(), START);
    CHECK(reading.mark.sequence == START.sequence + 63 && reading.mark.chain == journal_end(journal).chain &&
          !reading.is_damaged);
    CHECK_INT(read_from(scratch_folder(), middle).mark.sequence, START.sequence + 63);
    CHECK_INT(read_from(scratch_folder(), (journal_mark){START.sequence, 99}).mark.sequence, START.sequence);

    journal_checkpointed(journal, journal_end(journal).sequence);
    journal_close(journal);
    CHECK_TEXT(shell("ls %s | grep journal", scratch_folder()).out, "");
}

static bool gather_filtered(void *out, span bytes)
{
    buffer_put(out, bytes.bytes, bytes.size);
    return true;
}

/* The form is stored, so it is compared with a plain account of it, for runs that end anywhere in a group of words. */
static void the_filtered_form_is_planes_of_zigzagged_steps(void)
{
    enum { MOST_VECTORS = 1030 };
    static int32_t words[3 * MOST_VECTORS], earlier[3 * MOST_VECTORS];
    static const size_t counts[] = {86, 255, 256, 257, 1030, 512, 515, 1029};
    vector_filter filter = {0};
    buffer body = {0}, entries = {0}, filtered = {0};
    uint64_t random = 1;
    for (const size_t *count = counts; count < counts + COUNT_OF(counts); count++) {
        for (size_t i = 0; i < 3 * *count; i++)
            words[i] = (int32_t)(random_next(&random) >> 34);
        buffer_clear(&body);
        buffer_clear(&filtered);
        input_put(&body, (input_record){.kind = INPUT_VECTORS}, (span){(const char *)words, *count * sizeof(vec3)});
        journal_entry entry = {.kind = 1, .body = buffer_span(&body)};
        REQUIRE(buffer_reserve(&entries, entry_stored_size(&entry)));
        entry_store(&entry, &(journal_mark){0}, entries.bytes);
        REQUIRE(
            vector_filter_apply(&filter, (span){entries.bytes, entry_stored_size(&entry)}, gather_filtered, &filtered));
        const uint8_t *planes = (const uint8_t *)filtered.bytes + sizeof(entry_frame) + sizeof(input_record);
        size_t wrong = 0;
        for (size_t i = 0; i < 3 * *count; i++) {
            int64_t step = words[i] - earlier[i], zigzag = step < 0 ? -2 * step - 1 : 2 * step;
            for (size_t byte = 0; byte < 4; byte++)
                wrong += planes[(i % 3 * 4 + byte) * *count + i / 3] != (uint8_t)(zigzag >> 8 * byte);
            earlier[i] = words[i];
        }
        CHECK_INT(wrong, 0);
    }
    vector_filter_free(&filter);
    buffer_free(&body);
    buffer_free(&entries);
    buffer_free(&filtered);
}

/* Walkers that keep their speed take the same steps in every tick, however irregular those are. */
static void a_tick_that_is_like_the_last_takes_little_room(void)
{
    enum { WALKERS = 5000, TICKS = 16 };
    static vec3 positions[WALKERS];
    buffer body = {0}, entries = {0}, packed = {0};
    journal_mark mark = START;
    for (uint64_t tick = 0; tick < TICKS; tick++) {
        for (uint64_t i = 0; i < WALKERS; i++)
            positions[i].x = 1024 + (float)(hash_mix(i) % 65536 * tick) / 8192;
        buffer_clear(&body);
        input_put(&body, (input_record){.kind = INPUT_VECTORS}, (span){(const char *)positions, sizeof positions});
        journal_entry entry = {.kind = 1, .body = buffer_span(&body)};
        REQUIRE(buffer_reserve(&entries, entry_stored_size(&entry)));
        entry_store(&entry, &mark, entries.bytes + entries.size);
        entries.size += entry_stored_size(&entry);
    }
    entry_packer packer = {0};
    CHECK(packer_pack(&packer, buffer_span(&entries), (packing_pace){0}, &packed));
    CHECK(packed.size < (size_t)WALKERS * TICKS / 2); /* Each step is two random bytes. */
    packer_free(&packer);
    buffer_free(&body);
    buffer_free(&entries);
    buffer_free(&packed);
}

static const char *only_log(const char *folder)
{
    return shell("printf %%s %s/journal-*.log", folder).out;
}

/* Wherever a log is cut or changed, what is read is a true beginning, and a loss of synced entries is told apart. */
static void a_torn_end_is_cut_off_and_damage_is_reported(void)
{
    const char *folder = scratch_folder();
    struct journal *journal = open_journal(folder);
    for (int syncs = 0; syncs < 4; syncs++) {
        append_entries(journal, 4);
        await_sync(journal);
    }
    journal_close(journal);
    shell("rm %s/*.stage", folder);
    const char *path = only_log(folder), *name = strrchr(path, '/') + 1;
    span whole = file_contents(path), rest = whole, packed;
    block_head head;
    size_t last_entries_end = 0;
    for (bool skipped = false; log_next_block(&rest, &head, &packed, &skipped);)
        last_entries_end = head.size ? whole.size - rest.size : last_entries_end;

    uint64_t seed = 1;
    char *changed = malloc(whole.size);
    suite_defer(free, changed);
    for (int round = 0; round < 60; round++) {
        size_t at = random_next(&seed) % last_entries_end;
        scratch_bytes(name, (span){whole.bytes, at});
        journal_reading cut = read_from(folder, START);
        CHECK(cut.mark.sequence < START.sequence + 16 && !cut.is_damaged);
        memcpy(changed, whole.bytes, whole.size);
        changed[at] ^= 0x55;
        scratch_bytes(name, (span){changed, whole.size});
        journal_reading garbled = read_from(folder, START);
        CHECK(garbled.is_damaged == (garbled.mark.sequence < START.sequence + 16));
    }
}

/* A link to nowhere stands for a file that the journal's thread removes after the reader has listed it. */
static void a_file_that_is_gone_is_passed_over_and_one_that_cannot_be_read_is_named(void)
{
    const char *folder = scratch_folder();
    struct journal *journal = open_journal(folder);
    append_entries(journal, 3);
    journal_close(journal);
    char path[PATH_MAX];
    REQUIRE(symlink("nowhere", journal_path(folder, (journal_file){FILE_LOG, journal_hash_of("w"), 99}, path)) == 0);
    CHECK_INT(read_from(folder, START).mark.sequence, START.sequence + 3);

    REQUIRE(unlink(path) == 0 && mkdir(path, 0700) == 0);
    journal_reading reading = {.mark = START};
    error err;
    CHECK(!journal_read(folder, "w", &reading, check_entry, &reading, NULL));
    REQUIRE(!journal_read(folder, "w", &reading, check_entry, &reading, &err));
    CHECK(err.code == ERROR_STORAGE && strstr(err.text, path));
}

/* No log file can then be made. */
static void prevent_draining(const char *folder)
{
    for (uint64_t number = 1; number < 100; number++) {
        char path[PATH_MAX];
        REQUIRE(symlink("nowhere",
                        journal_path(folder, (journal_file){FILE_LOG, journal_hash_of("w"), number}, path)) == 0);
    }
}

static long count_stages(const char *folder)
{
    return strtol(shell("ls %s/*.stage | wc -l", folder).out, NULL, 10);
}

static void a_journal_that_falls_behind_makes_stages_ahead_of_need(void)
{
    enum { STAGE_BYTES = 256 << 10, FILLED = 3, SPARES = 4 };
    const char *folder = scratch_folder();
    struct journal *journal = open_journal(folder);
    prevent_draining(folder);
    while (status_of(journal).entry_bytes < FILLED * STAGE_BYTES - STAGE_BYTES / 2)
        append_entries(journal, 1);
    journal_release(journal);
    for (int tries = 0; tries < 2000 && count_stages(folder) < FILLED + SPARES; tries++)
        usleep(10000);
    CHECK_INT(count_stages(folder), FILLED + SPARES);
    append_entries(journal, 100);
    CHECK(!status_of(journal).has_gap);
    journal_mark end = journal_end(journal);
    journal_close(journal);
    shell("rm %s/*.log", folder);
    CHECK_INT(read_from(folder, START).mark.sequence, end.sequence);
}

static void a_journal_that_falls_behind_stays_bounded_and_says_so(void)
{
    enum { ENTRY_BYTES = 30 << 20, BOUND_KIB = 256 << 10 };
    char *zeros = calloc(1, ENTRY_BYTES);
    suite_defer(free, zeros);
    const char *folder = scratch_folder();
    struct journal *journal = open_journal(folder);
    prevent_draining(folder);
    for (int i = 0; i < 10; i++)
        journal_append(journal, &(journal_entry){.kind = 1, .body = {zeros, ENTRY_BYTES}});
    journal_status behind = status_of(journal);
    CHECK(behind.has_gap && behind.gaps == 1 && behind.needs_checkpoint && behind.lag_micros > 0 &&
          behind.durable_through == START.sequence);
    CHECK(strtol(shell("du -k --apparent-size -c %s/*.stage | tail -n 1", folder).out, NULL, 10) <= BOUND_KIB);
    journal_checkpointed(journal, journal_end(journal).sequence);
    CHECK(!status_of(journal).has_gap && status_of(journal).lag_micros == 0);
    journal_close(journal);
}

static void a_stage_that_loses_its_pages_makes_a_gap_and_no_crash(void)
{
    struct journal *journal = open_journal(scratch_folder());
    append_entries(journal, 1);
    await_sync(journal);
    shell("truncate -s 0 %s/*.stage", scratch_folder());
    append_entries(journal, 2);
    CHECK(status_of(journal).has_gap);
    journal_mark saved = journal_end(journal);
    journal_checkpointed(journal, saved.sequence);
    append_entries(journal, 2);
    CHECK_INT(read_from(scratch_folder(), saved).mark.sequence, saved.sequence + 2);
    journal_close(journal);
}

TEST_MAIN(TEST(entries_come_back_from_stages_and_logs_and_positions_shrink),
          TEST(a_tick_that_is_like_the_last_takes_little_room), TEST(a_torn_end_is_cut_off_and_damage_is_reported),
          TEST(a_file_that_is_gone_is_passed_over_and_one_that_cannot_be_read_is_named),
          TEST(the_filtered_form_is_planes_of_zigzagged_steps),
          TEST(a_journal_that_falls_behind_makes_stages_ahead_of_need),
          TEST(a_journal_that_falls_behind_stays_bounded_and_says_so),
          TEST(a_stage_that_loses_its_pages_makes_a_gap_and_no_crash))
