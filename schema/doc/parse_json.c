/* libyaml refuses or misreads some valid JSON, so Jansson comes first. It keeps no positions, but it keeps the order:
 * a cursor steps through the text beside it and supplies places and the spelling of numbers. */
#include "schema/doc/parse_json.h"

#include "core/base/text.h"

#include <jansson.h>

typedef struct json_cursor {
    span rest;
    source_place place;
    uint32_t colons;
} json_cursor;

static bool is_among(char byte, const char *set)
{
    return byte && strchr(set, byte);
}

static span take(json_cursor *cursor, size_t size)
{
    span taken = {cursor->rest.bytes, size < cursor->rest.size ? size : cursor->rest.size};
    place_advance(&cursor->place, taken);
    cursor->rest = (span){taken.bytes + taken.size, cursor->rest.size - taken.size};
    return taken;
}

/* The next key, scalar or opening bracket; empty at the end. */
static span next_token(json_cursor *cursor, source_place *place)
{
    static const char between[] = " \t\r\n,:]}";
    size_t size = 0;
    for (; size < cursor->rest.size && is_among(cursor->rest.bytes[size], between); size++)
        cursor->colons += cursor->rest.bytes[size] == ':';
    take(cursor, size);
    *place = cursor->place;
    const char *bytes = cursor->rest.bytes;
    if (!cursor->rest.size || is_among(*bytes, "[{"))
        return take(cursor, 1);
    size = 1;
    if (*bytes == '"') {
        while (size < cursor->rest.size && bytes[size] != '"')
            size += bytes[size] == '\\' ? 2 : 1;
        return take(cursor, size + 1);
    }
    while (size < cursor->rest.size && !is_among(bytes[size], between))
        size++;
    return take(cursor, size);
}

/* Jansson has no limits of its own, so it is given only text that can pass the document limits. */
static bool is_worth_trying(json_cursor cursor)
{
    source_place place;
    span first = next_token(&cursor, &place);
    if (!first.size || !is_among(*first.bytes, "[{"))
        return false;
    uint32_t tokens = 1;
    while (next_token(&cursor, &place).size)
        tokens++;
    return tokens <= DOC_MOST_VALUES + cursor.colons;
}

static bool build_value(doc_builder *builder, json_cursor *cursor, json_t *value)
{
    source_place place;
    span token = next_token(cursor, &place);
    if (json_is_string(value))
        return builder_scalar(builder, place, (span){json_string_value(value), json_string_length(value)}, true, NULL);
    if (!json_is_array(value) && !json_is_object(value))
        return builder_scalar(builder, place, token, false, NULL);
    if (!builder_open(builder, place, json_is_array(value) ? DOC_LIST : DOC_MAP, NULL))
        return false;
    for (size_t i = 0; i < json_array_size(value); i++)
        if (!build_value(builder, cursor, json_array_get(value, i)))
            return false;
    const char *key;
    json_t *member;
    json_object_foreach (value, key, member) {
        next_token(cursor, &place);
        if (!builder_scalar(builder, place, span_of(key), true, NULL) || !build_value(builder, cursor, member))
            return false;
    }
    return builder_close(builder);
}

static void note_problem(doc_builder *builder, const json_error_t *problem)
{
    const char *extension = strrchr(builder->file, '.');
    if (!extension || !text_equal_folded(span_of(extension), span_of(".json")) || problem->line < 1)
        return;
    builder->json_place = (source_place){builder->file, (uint32_t)problem->line, (uint32_t)problem->column};
    builder->json_problem = arena_text(&builder->doc->storage, problem->text, strlen(problem->text));
}

bool parse_json(doc_builder *builder, span text)
{
    json_cursor cursor = {.rest = text, .place = {builder->file, 1, 1}};
    if (!is_worth_trying(cursor))
        return false;
    json_error_t problem;
    json_t *root = json_loadb(text.bytes, text.size, JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &problem);
    if (!root) {
        note_problem(builder, &problem);
        return false;
    }
    build_value(builder, &cursor, root);
    json_decref(root);
    return true;
}
