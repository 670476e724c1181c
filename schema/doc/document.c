/* From a file's bytes, in whichever encoding it was saved, to a document. */
#include "schema/doc/document.h"

#include "core/base/file.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "schema/doc/builder.h"

static bool skip_prefix(span *bytes, const char *prefix)
{
    size_t size = strlen(prefix);
    if (bytes->size < size || memcmp(bytes->bytes, prefix, size) != 0)
        return false;
    *bytes = (span){bytes->bytes + size, bytes->size - size};
    return true;
}

static void put_utf8(buffer *out, uint32_t code)
{
    static const uint8_t lead[] = {0, 0xC0, 0xE0, 0xF0};
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    buffer_put_u8(out, (uint8_t)(lead[more] | code >> 6 * more));
    while (more--)
        buffer_put_u8(out, (uint8_t)(0x80 | (code >> 6 * more & 0x3F)));
}

static uint32_t utf16_unit(span bytes, size_t at, bool big_endian)
{
    if (at + 2 > bytes.size)
        return 0;
    return (uint32_t)(uint8_t)bytes.bytes[at + !big_endian] << 8 | (uint8_t)bytes.bytes[at + big_endian];
}

/* Half a pair or half a unit comes out as what is no UTF-8 text either, so that one check finds the place. */
static void convert_utf16(span bytes, bool big_endian, buffer *out)
{
    for (size_t at = 0; at < bytes.size; at += 2) {
        uint32_t code = utf16_unit(bytes, at, big_endian), next = utf16_unit(bytes, at + 2, big_endian);
        if ((code & 0xFC00) == 0xD800 && (next & 0xFC00) == 0xDC00) {
            code = 0x10000 + ((code & 0x3FF) << 10 | (next & 0x3FF));
            at += 2;
        }
        put_utf8(out, code);
    }
}

/* Without a byte order mark, UTF-16 shows by the NUL in its first character, as YAML 1.2 has it. */
static span as_utf8(span bytes, buffer *converted)
{
    bool big = skip_prefix(&bytes, "\xFE\xFF"), little = !big && skip_prefix(&bytes, "\xFF\xFE");
    if (!big && !little && bytes.size >= 2) {
        big = !bytes.bytes[0];
        little = !bytes.bytes[1];
    }
    if (big || little) {
        convert_utf16(bytes, big, converted);
        bytes = buffer_span(converted);
    }
    while (skip_prefix(&bytes, "\xEF\xBB\xBF"))
        continue;
    return bytes;
}

static void parse_text(doc_builder *build, span text)
{
    size_t valid = text_valid_length(text.bytes, text.size);
    if (valid < text.size) {
        source_place place = {build->file, 1, 1};
        place_advance(&place, (span){text.bytes, valid});
        report_error(build->found, place, "this is neither UTF-8 nor UTF-16 text; save the file as UTF-8");
    } else if (!parse_json(build, text)) {
        parse_yaml(build, text);
    }
}

bool document_parse(document *doc, span bytes, const char *file, report *found)
{
    *doc = (document){0};
    uint32_t errors = found->errors;
    source_place whole = {.file = file};
    if (bytes.size > LIMIT_DOCUMENT_BYTES) {
        report_error(found, whole, "the document is over the limit of %d bytes", LIMIT_DOCUMENT_BYTES);
        return false;
    }
    buffer converted = {0};
    span text = as_utf8(bytes.size ? bytes : span_of(""), &converted);
    doc_builder build = {.doc = doc, .file = arena_text(&doc->storage, file, strlen(file)), .found = found};
    doc->root = (doc_value){.kind = DOC_NULL, .text = "", .place = {build.file, 1, 1}};
    if (!build.file || converted.failed)
        report_no_memory(found, whole);
    else
        parse_text(&build, text);
    builder_free(&build);
    buffer_free(&converted);
    if (found->errors != errors)
        document_free(doc);
    return found->errors == errors;
}

bool document_read_bytes(const char *path, buffer *out, report *found)
{
    error err;
    if (file_read(path, LIMIT_DOCUMENT_BYTES, out, &err))
        return true;
    span cause = span_of(err.text);
    if (skip_prefix(&cause, path))
        skip_prefix(&cause, ": ");
    report_error(found, (source_place){.file = path}, "%s", cause.bytes);
    return false;
}

bool document_read(document *doc, const char *path, report *found)
{
    *doc = (document){0};
    buffer bytes = {0};
    bool done = document_read_bytes(path, &bytes, found) && document_parse(doc, buffer_span(&bytes), path, found);
    buffer_free(&bytes);
    return done;
}

void document_free(document *doc)
{
    arena_free(&doc->storage);
    *doc = (document){0};
}
