/* `params`: any map, kept as compact JSON with its types. Members are sorted by name, so that a tool that reorders them
 * does not change the node, which would restart its agents at a reload. */
#include "schema/doc/read_game_params.h"

#include "core/base/limits.h"
#include "core/tree/format_value.h"
#include "schema/doc/read_keys.h"

#include <float.h>

enum { MOST_PARAMS_DEPTH = 32 };

typedef struct params_reader {
    tree_reader *in;
    buffer json;
    ARRAY(key_index) referred;
} params_reader;

static void put_scalar(params_reader *params_in, const doc_value *value)
{
    report *found = params_in->in->found;
    bool truth;
    int64_t integer;
    double real;
    const char *text;
    switch (doc_guess_type(value)) {
    case GUESS_BOOL:
        if (doc_bool(value, &truth, found))
            buffer_printf(&params_in->json, truth ? "true" : "false");
        break;
    case GUESS_INTEGER:
        if (doc_integer(value, INT64_MIN, INT64_MAX, &integer, found))
            buffer_printf(&params_in->json, "%lld", (long long)integer);
        break;
    case GUESS_REAL:
        if (doc_number(value, -DBL_MAX, DBL_MAX, &real, found))
            format_real(&params_in->json, real);
        break;
    case GUESS_TEXT:
        if (doc_text(value, &text, found))
            format_text(&params_in->json, span_of(text), NOTATION_JSON);
        break;
    }
}

static void put_reference(params_reader *params_in, const doc_value *name)
{
    key_index key = read_key(params_in->in, name, UINT32_MAX);
    buffer_printf(&params_in->json, "{\"key\":");
    format_text(&params_in->json, span_of(name->text), NOTATION_JSON);
    buffer_put_u8(&params_in->json, '}');
    ARRAY_EACH (each, params_in->referred)
        if (*each == key)
            return;
    if (key != KEY_NONE && !ARRAY_PUSH(params_in->referred, key))
        tree_reader_out_of_memory(params_in->in);
}

static void put_label(params_reader *params_in, const doc_value *member)
{
    report *found = params_in->in->found;
    size_t size = strlen(member->key);
    if (size > LIMIT_NAME_BYTES)
        report_error(found, member->key_place, "the name has %zu bytes, over the limit of %d", size, LIMIT_NAME_BYTES);
    /* YAML reads {speed: 1,5} and {speed:1} as maps with the stray keys "5" and "speed:1". */
    bool stray = size && (!member->key[strspn(member->key, "0123456789")] || strchr(member->key, ':'));
    if (member->kind == DOC_NULL && stray)
        doc_unknown_field(member, NULL, found);
    format_label(&params_in->json, member->key, NOTATION_JSON);
}

static int compare_labels(const void *a, const void *b)
{
    return strcmp(((const doc_value *)a)->key, ((const doc_value *)b)->key);
}

static void put_value(params_reader *params_in, const doc_value *value, uint32_t depth);

static void put_map(params_reader *params_in, const doc_value *map_value, uint32_t depth)
{
    uint32_t count = map_value->count;
    doc_value *sorted = calloc(count + 1, sizeof *sorted);
    if (!sorted) {
        tree_reader_out_of_memory(params_in->in);
        return;
    }
    for (uint32_t i = 0; i < count; i++)
        sorted[i] = map_value->items[i];
    qsort(sorted, count, sizeof *sorted, compare_labels);
    buffer_put_u8(&params_in->json, '{');
    for (uint32_t i = 0; i < count; i++) {
        if (i)
            buffer_put_u8(&params_in->json, ',');
        put_label(params_in, &sorted[i]);
        put_value(params_in, &sorted[i], depth + 1);
    }
    buffer_put_u8(&params_in->json, '}');
    free(sorted);
}

static void put_value(params_reader *params_in, const doc_value *value, uint32_t depth)
{
    if (value->kind == DOC_NULL) {
        buffer_printf(&params_in->json, "null");
    } else if (value->kind == DOC_SCALAR) {
        put_scalar(params_in, value);
    } else if (depth && value->count == 1 && doc_get(value, "key")) {
        put_reference(params_in, value->items);
    } else if (depth == MOST_PARAMS_DEPTH) {
        doc_fail(value, params_in->in->found, "params are nested deeper than the limit of %d", MOST_PARAMS_DEPTH);
    } else if (value->kind == DOC_MAP) {
        put_map(params_in, value, depth);
    } else {
        buffer_put_u8(&params_in->json, '[');
        DOC_EACH (item, value) {
            if (item != value->items)
                buffer_put_u8(&params_in->json, ',');
            put_value(params_in, item, depth + 1);
        }
        buffer_put_u8(&params_in->json, ']');
    }
}

void read_game_params(tree_reader *in, const doc_value *value, game_params *params)
{
    if (!doc_map(value, in->found) || !value->count)
        return;
    params_reader params_in = {.in = in};
    put_value(&params_in, value, 0);
    if (params_in.json.failed)
        tree_reader_out_of_memory(in);
    params->json = tree_reader_copy(in, buffer_span(&params_in.json));
    uint32_t count = params_in.referred.count;
    key_index *keys = count ? tree_reader_alloc(in, count, sizeof *keys) : NULL;
    if (keys)
        params->referred = (key_list){memcpy(keys, params_in.referred.items, count * sizeof *keys), count};
    buffer_free(&params_in.json);
    free(params_in.referred.items);
}
