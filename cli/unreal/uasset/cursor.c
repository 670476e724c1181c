#include "cli/unreal/uasset/cursor.h"

#include "cli/unreal/uasset/names.h"
#include "core/base/encoding.h"
#include "core/base/text.h"

#include <stdio.h>

enum { UTF16_UNIT_BYTES = 2 };

void ue_fault(ue_cursor *cursor, const char *why)
{
    if (!cursor->in.failed)
        cursor->fault = why;
    cursor->in = (reader){{"", 0}, true};
}

void *ue_allocate(ue_cursor *cursor, size_t count, size_t size)
{
    void *made = arena_alloc(&cursor->package->storage, count, size);
    if (!made) {
        cursor->out_of_memory = true;
        ue_fault(cursor, NULL);
    }
    return made;
}

const char *ue_format_list(arena *storage, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    char *text = arena_alloc(storage, size, 1);
    if (text)
        vsnprintf(text, size, format, again);
    va_end(again);
    return text;
}

const char *ue_format(ue_cursor *cursor, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = ue_format_list(&cursor->package->storage, format, arguments);
    va_end(arguments);
    if (!text) {
        cursor->out_of_memory = true;
        ue_fault(cursor, NULL);
    }
    return text ? text : "";
}

int32_t ue_read_int(ue_cursor *cursor)
{
    return (int32_t)reader_u32(&cursor->in);
}

uint32_t ue_read_count(ue_cursor *cursor, size_t least_size)
{
    uint32_t count = reader_u32(&cursor->in);
    if (count <= cursor->in.rest.size / least_size)
        return count;
    ue_fault(cursor, "has a count that does not fit");
    return 0;
}

/* Unreal may cut a string inside a surrogate pair. The half that is left becomes U+FFFD. */
static const char *convert_string(ue_cursor *cursor, const char *encoding, span bytes)
{
    buffer converted = {0};
    while ((bytes = encoding_convert(encoding, bytes, &converted)).size && !converted.failed) {
        buffer_printf(&converted, "\uFFFD");
        bytes = (span){bytes.bytes + UTF16_UNIT_BYTES, bytes.size - UTF16_UNIT_BYTES};
    }
    const char *text = ue_format(cursor, "%s", buffer_text(&converted));
    if (converted.failed) {
        cursor->out_of_memory = true;
        ue_fault(cursor, NULL);
    }
    buffer_free(&converted);
    return text;
}

const char *ue_read_string(ue_cursor *cursor)
{
    int64_t length = ue_read_int(cursor);
    bool wide = length < 0;
    span bytes = reader_take(&cursor->in, (size_t)(wide ? -2 * length : length));
    if (cursor->in.failed || !length)
        return "";
    if (bytes.bytes[bytes.size - 1] || (wide && bytes.bytes[bytes.size - 2])) {
        ue_fault(cursor, "has a string without an end");
        return "";
    }
    if (!wide && text_valid_length(bytes.bytes, bytes.size) == bytes.size - 1)
        return bytes.bytes;
    return convert_string(cursor, wide ? "UTF-16LE" : "ISO-8859-1", bytes);
}

const char *ue_read_name(ue_cursor *cursor)
{
    uint32_t index = reader_u32(&cursor->in), number = reader_u32(&cursor->in);
    if (index >= cursor->package->name_count)
        ue_fault(cursor, "refers to a name that does not exist");
    if (cursor->in.failed)
        return "";
    const char *name = cursor->package->names[index];
    return number ? ue_format(cursor, "%s_%u", name, number - 1) : name;
}

const char *ue_read_soft_path(ue_cursor *cursor)
{
    if (cursor->package->version < UE_SOFT_PATH_AS_NAME)
        return ue_read_string(cursor);
    const char *path = ue_read_name(cursor);
    const char *asset = cursor->package->version >= UE_SOFT_PATH_AS_TWO_NAMES ? ue_read_name(cursor) : "None";
    const char *within = ue_read_string(cursor);
    if (ue_same(path, "None"))
        return "";
    if (!ue_same(asset, "None"))
        path = ue_format(cursor, "%s.%s", path, asset);
    return *within ? ue_format(cursor, "%s:%s", path, within) : path;
}

const ue_object *ue_read_ref(ue_cursor *cursor)
{
    int64_t ref = ue_read_int(cursor);
    if (ref > 0 && ref <= cursor->package->export_count)
        return &cursor->package->exports[ref - 1];
    if (ref < 0 && -ref <= cursor->package->import_count)
        return &cursor->package->imports[-ref - 1];
    if (ref)
        ue_fault(cursor, "refers to an object that does not exist");
    return NULL;
}

bool ue_cursor_check(const ue_cursor *cursor, const char *what, error *err)
{
    if (cursor->out_of_memory)
        return FAIL_MEMORY(err);
    if (cursor->in.failed)
        return FAIL(err, ERROR_DAMAGED, "the file is truncated or damaged: %s %s", what,
                    cursor->fault ? cursor->fault : "ends too soon");
    return true;
}
