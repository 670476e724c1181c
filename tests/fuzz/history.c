/* Any bytes, under a right hash, as a history of release 0.1.0. What is migrated must be fit to show. */
#include "core/base/hash.h"
#include "core/base/text.h"
#include "daemon/past/old_decisions.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    buffer file = {0}, lines = {0};
    buffer_put(&file, bytes, size);
    buffer_put_u64(&file, hash_add_span(0, buffer_span(&file)));
    bool is_converted = old_decisions_convert(buffer_span(&file), &lines, NULL);
    for (span rest = buffer_span(&lines); is_converted && rest.size;) {
        span line = text_take_until(&rest, '\n');
        json_t *row = json_loadb(line.bytes, line.size, 0, NULL);
        json_t *found = row ? old_decisions_find(line, json_string_value(json_object_get(row, "actor_id"))) : NULL;
        if (!found)
            abort();
        json_decref(found);
        json_decref(row);
    }
    buffer_free(&lines);
    buffer_free(&file);
    return 0;
}
