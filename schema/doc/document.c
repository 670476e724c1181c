/* From a file's bytes, in whichever encoding it was saved, to a document. */
#include "schema/doc/document.h"

#include "core/base/encoding.h"
#include "core/base/file.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "schema/doc/builder.h"
#include "schema/doc/parse_json.h"
#include "schema/doc/parse_yaml.h"

static bool skip_prefix(span *bytes, const char *prefix)
{
    size_t size = strlen(prefix);
    if (!span_starts_with(*bytes, prefix))
        return false;
    *bytes = (span){bytes->bytes + size, bytes->size - size};
    return true;
}

static void parse_text(doc_builder *builder, span text, bool is_whole)
{
    size_t valid = text_valid_length(text.bytes, text.size);
    if (valid < text.size || !is_whole) {
        source_place place = {builder->file, 1, 1};
        place_advance(&place, (span){text.bytes, valid});
        report_error(builder->found, place,
                     "this is neither UTF-8 nor UTF-16 with a byte order mark; save the file as UTF-8");
    } else if (!parse_json(builder, text)) {
        parse_yaml(builder, text);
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
    span text;
    bool is_whole = encoding_file_text(bytes.size ? bytes : span_of(""), &converted, &text);
    doc_builder builder = {.doc = doc, .file = arena_text(&doc->storage, file, strlen(file)), .found = found};
    doc->root = (doc_value){.kind = DOC_NULL, .text = "", .place = {builder.file, 1, 1}};
    if (!builder.file || converted.failed)
        report_no_memory(found, whole);
    else
        parse_text(&builder, text, is_whole);
    builder_free(&builder);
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
