/* libyaml refuses or misreads some valid JSON, so Jansson comes first. It keeps no positions, but it keeps the order:
 * a cursor steps through the text beside it and supplies places and the spelling of numbers. */
#include "schema/doc/builder.h"

#include "core/base/text.h"

#include <jansson.h>

typedef struct cursor {
    span rest;
    source_place place;
    uint32_t colons;
} cursor;

static bool is_among(char byte, const char *set)
{
    return byte && strchr(set, byte);
}

static span take(cursor *at, size_t size)
{
    span taken = {at->rest.bytes, size < at->rest.size ? size : at->rest.size};
    place_advance(&at->place, taken);
    at->rest = (span){taken.bytes + taken.size, at->rest.size - taken.size};
    return taken;
}

/* The next key, scalar or opening bracket; empty at the end. */
static span next_token(cursor *at, source_place *place)
{
    static const char between[] = " \t\r\n,:]}";
    size_t size = 0;
    for (; size < at->rest.size && is_among(at->rest.bytes[size], between); size++)
        at->colons += at->rest.bytes[size] == ':';
    take(at, size);
    *place = at->place;
    const char *bytes = at->rest.bytes;
    if (!at->rest.size || is_among(*bytes, "[{"))
        return take(at, 1);
    size = 1;
    if (*bytes == '"') {
        while (size < at->rest.size && bytes[size] != '"')
            size += bytes[size] == '\\' ? 2 : 1;
        return take(at, size + 1);
    }
    while (size < at->rest.size && !is_among(bytes[size], between))
        size++;
    return take(at, size);
}

/* Jansson has no limits of its own, so it gets only what can pass ours. */
static bool is_worth_trying(cursor at)
{
    source_place place;
    span first = next_token(&at, &place);
    if (!first.size || !is_among(*first.bytes, "[{"))
        return false;
    uint32_t tokens = 1;
    while (next_token(&at, &place).size)
        tokens++;
    return tokens <= DOC_MOST_VALUES + at.colons;
}

static bool build_value(doc_builder *build, cursor *at, json_t *value)
{
    source_place place;
    span token = next_token(at, &place);
    if (json_is_string(value))
        return builder_scalar(build, place, (span){json_string_value(value), json_string_length(value)}, true, NULL);
    if (!json_is_array(value) && !json_is_object(value))
        return builder_scalar(build, place, token, false, NULL);
    if (!builder_open(build, place, json_is_array(value) ? DOC_LIST : DOC_MAP, NULL))
        return false;
    for (size_t i = 0; i < json_array_size(value); i++)
        if (!build_value(build, at, json_array_get(value, i)))
            return false;
    const char *key;
    json_t *member;
    json_object_foreach (value, key, member) {
        next_token(at, &place);
        if (!builder_scalar(build, place, span_of(key), true, NULL) || !build_value(build, at, member))
            return false;
    }
    return builder_close(build);
}

static void note_problem(doc_builder *build, const json_error_t *problem)
{
    const char *extension = strrchr(build->file, '.');
    if (!extension || !text_equal_folded(span_of(extension), span_of(".json")) || problem->line < 1)
        return;
    build->json_place = (source_place){build->file, (uint32_t)problem->line, (uint32_t)problem->column};
    build->json_problem = arena_text(&build->doc->storage, problem->text, strlen(problem->text));
}

bool parse_json(doc_builder *build, span text)
{
    cursor at = {.rest = text, .place = {build->file, 1, 1}};
    if (!is_worth_trying(at))
        return false;
    json_error_t problem;
    json_t *root = json_loadb(text.bytes, text.size, JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &problem);
    if (!root) {
        note_problem(build, &problem);
        return false;
    }
    build_value(build, &at, root);
    json_decref(root);
    return true;
}
