/* Any bytes as a recording. What opens is then shown, replayed and compared.
 *
 * Checksums and compression would stop nearly every mutation at the door. So an input is a row of parts in the clear,
 * each a byte for its kind and a span, which this packs and signs. An input that starts with the magic is the file
 * itself. */
#include "daemon/lookback/recording.h"
#include "daemon/journal/log_file.h"
#include "daemon/past/keyframe.h"
#include "tests/fuzz/daemon_target.h"

#include <xxhash.h>

static const char THE_WORLD[] = "{\"world\": \"w\", \"actor\": \"npc2\", \"progress\": true}";

/* ---- From a recording to a seed ---- */

static void put_clear_entries(span log, buffer *clear)
{
    vector_filter filter = {0};
    buffer entries = {0};
    block_head head;
    bool skipped = false;
    for (span packed;
         log_next_block(&log, &head, &packed, &skipped) && log_unpack_block(&filter, &head, packed, &entries, NULL);) {
        entry_frame frame;
        span rest = buffer_span(&entries);
        for (journal_entry entry; entry_next(&rest, &frame, &entry);) {
            buffer_put_u8(clear, (uint8_t)entry.kind);
            buffer_put_span(clear, entry.head);
            buffer_put_span(clear, entry.body);
        }
    }
    vector_filter_free(&filter);
    buffer_free(&entries);
}

static void seed_with(span file)
{
    buffer seed = {0}, clear = {0}, checkpoint = {0};
    reader in = reader_of(file);
    reader_take(&in, strlen(RECORDING_MAGIC) + sizeof(uint32_t));
    for (part_head head; in.rest.size; buffer_clear(&clear)) {
        reader_copy(&in, &head, sizeof head);
        span bytes = reader_take(&in, head.size);
        keyframe_head start;
        if (head.kind == PART_ENTRIES) {
            put_clear_entries(bytes, &clear);
        } else if (head.kind != PART_KEYFRAME) {
            buffer_put(&clear, bytes.bytes, bytes.size);
        } else if (keyframe_read_head(bytes, &start) && keyframe_unpack(bytes, &checkpoint, NULL)) {
            buffer_put(&clear, &start, sizeof start);
            buffer_put(&clear, checkpoint.bytes, checkpoint.size);
        }
        buffer_put_u8(&seed, (uint8_t)head.kind);
        buffer_put_span(&seed, buffer_span(&clear));
    }
    fuzz_seed(file);
    fuzz_seed(buffer_span(&seed));
    buffer_free(&seed);
    buffer_free(&clear);
    buffer_free(&checkpoint);
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc, (void)argv;
    start_pristine_daemon();
    uint64_t driver = sample_attach(&copsed, "driver");
    buffer order = {0};
    for (uint32_t tick = 1; tick < SAMPLE_TICKS; tick++, buffer_clear(&order)) {
        sample_order(tick, &order);
        sample_tick(&copsed, driver, buffer_span(&order));
    }
    inner_call call;
    if (!inner_ask(&copsed, &call, "world.record", (span){0}, THE_WORLD) || json_object_get(call.fields, "cursor"))
        abort();
    seed_with(buffer_span(&call.bytes));
    inner_call_free(&call);
    buffer_free(&order);
    return 0;
}

/* ---- From an input to a recording ---- */

static void pack_entries(reader in, journal_mark *mark, buffer *packed)
{
    buffer entries = {0};
    while (in.rest.size && !in.failed) {
        journal_entry entry = {.kind = reader_u8(&in)};
        entry.head = reader_span(&in);
        entry.body = reader_span(&in);
        if (!buffer_reserve(&entries, entry_stored_size(&entry)))
            abort();
        entry_store(&entry, mark, entries.bytes + entries.size);
        entries.size += entry_stored_size(&entry);
    }
    log_writer packer = {0};
    log_writer_pack(&packer, buffer_span(&entries),
                    (block_head){.last_sequence = mark->sequence, .size = entries.size});
    buffer_put(packed, packer.packed.bytes, packer.packed.size);
    log_writer_close(&packer);
    buffer_free(&entries);
}

static void pack_recording(reader in, buffer *file)
{
    buffer packed = {0};
    keyframe_head start = {0};
    buffer_put(file, RECORDING_MAGIC, strlen(RECORDING_MAGIC));
    buffer_put_u32(file, RECORDING_VERSION);
    for (part_head head = {0}; in.rest.size && !in.failed; buffer_clear(&packed)) {
        head.kind = reader_u8(&in);
        reader clear = reader_of(reader_span(&in));
        if (head.kind == PART_KEYFRAME) {
            reader_copy(&clear, &start, sizeof start);
            keyframe_pack(&start, clear.rest, &packed, NULL);
        } else if (head.kind == PART_ENTRIES) {
            pack_entries(clear, &start.mark, &packed);
        } else {
            buffer_put(&packed, clear.rest.bytes, clear.rest.size);
        }
        head.size = packed.size;
        head.checksum = XXH3_64bits_withSeed(packed.bytes, packed.size, head.checksum + head.kind);
        buffer_put(file, &head, sizeof head);
        buffer_put(file, packed.bytes, packed.size);
    }
    buffer_free(&packed);
}

static void use_recording(void)
{
    span tree = span_of(sample_trees[0]);
    inner_ask(&copsed, NULL, "world.verify", (span){0}, THE_WORLD);
    inner_ask(&copsed, NULL, "agent.history", (span){0}, THE_WORLD);
    inner_ask(&copsed, NULL, "agent.frame", (span){0}, "{\"world\": \"w\", \"actor\": \"npc2\", \"at\": %d}",
              SAMPLE_TICKS + 1);
    inner_ask(&copsed, NULL, "agent.list", (span){0}, "{\"world\": \"w\", \"ago\": 0}");
    inner_ask(&copsed, NULL, "world.compare", tree, "{\"world\": \"w\", \"files\": [{\"file\": \"t\", \"size\": %zu}]}",
              tree.size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    span given = {(const char *)data, size};
    buffer file = {0};
    if (size >= strlen(RECORDING_MAGIC) && memcmp(data, RECORDING_MAGIC, strlen(RECORDING_MAGIC)) == 0)
        buffer_put(&file, data, size);
    else
        pack_recording(reader_of(given), &file);
    remove_state();
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/" ENDPOINT_HISTORY_PREFIX "recording", state_folder);
    if (!file_make_folder(state_folder, 0700, NULL) || !file_write(path, buffer_span(&file), NULL))
        abort();
    inner_start(&copsed, state_folder);
    if (inner_ask(&copsed, NULL, "recording.open", span_of(path), "{}"))
        use_recording();
    buffer_free(&file);
    return 0;
}
