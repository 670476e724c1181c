/* Any bytes as a journal's files, or any entries in a sound journal. The sample world must load all the same. */
#include "core/base/file.h"
#include "daemon/journal/files.h"
#include "daemon/store/stored_world.h"
#include "daemon/world/world_meta.h"
#include "tests/fuzz/daemon_target.h"

enum mode { AS_LOG, AS_STAGE, AS_ENTRIES };

static journal_mark stored_mark(void)
{
    world_header header;
    world_meta meta;
    buffer bytes = {0};
    if (!store_find_world(copsed.store, "w", &header, &bytes, NULL) || !meta_read(header.meta, &meta, NULL))
        abort();
    buffer_free(&bytes);
    return meta.mark;
}

static void ignore(void *context)
{
    (void)context;
}

/* Each is a byte for its kind, and two spans. */
static void write_entries(journal_mark mark, reader *in)
{
    struct journal *journal =
        journal_open(&(journal_def){state_folder, "w", false, mark.sequence, mark, false, .notify = ignore}, NULL);
    while (journal && in->rest.size && !in->failed) {
        journal_entry entry = {.kind = reader_u8(in)};
        entry.head = reader_span(in);
        entry.body = reader_span(in);
        journal_append(journal, &entry);
    }
    journal_close(journal);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    reader in = reader_of((span){(const char *)data, size});
    uint8_t mode = reader_u8(&in);
    start_pristine_daemon();
    journal_mark mark = stored_mark();
    if (!inner_stop(&copsed))
        abort();
    char path[PATH_MAX];
    journal_file file = {mode == AS_LOG ? FILE_LOG : FILE_STAGE, journal_hash_of("w"), 1};
    if (mode >= AS_ENTRIES)
        write_entries(mark, &in);
    else if (!file_write(journal_path(state_folder, file, path), in.rest, NULL))
        abort();
    inner_start(&copsed, state_folder);
    inner_call call;
    bool is_loaded = inner_ask(&copsed, &call, "world.hash", (span){0}, "{\"world\": \"w\"}");
    /* An entry may be an attach with `persist: none`, which rightly removes the stored world. */
    if (!is_loaded && !(mode >= AS_ENTRIES && call.outcome.code == ERROR_NOT_FOUND))
        abort();
    inner_call_free(&call);
    return 0;
}
