/* Any bytes, under a right hash, as a world's stored history. What loads must be fit to show. */
#include "core/base/hash.h"
#include "daemon/inspect/history_table.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    buffer file = {0};
    buffer_put(&file, bytes, size);
    buffer_put_u64(&file, hash_add_span(0, buffer_span(&file)));
    history_table kept = {.length = 4, .budget = 4096};
    history_table_read(&kept, buffer_span(&file));
    ARRAY_EACH (row, kept.agents) {
        json_t *shown = json_of_history_row(row, kept.length);
        if (!shown)
            abort();
        json_decref(shown);
    }
    history_table_free(&kept);
    buffer_free(&file);
    return 0;
}
