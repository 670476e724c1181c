#include "schema/doc/builder.h"

#include "core/base/limits.h"
#include "core/base/text.h"

/* Members with this very pointer as their key are merges; a quoted "<<" is an ordinary key. */
static const char merge_key[] = "<<";

static bool stop(doc_builder *build, source_place place, const char *why)
{
    report_error(build->found, place, "%s", why);
    return false;
}

static bool stop_for_memory(doc_builder *build, source_place place)
{
    report_no_memory(build->found, place);
    return false;
}

static bool weigh(doc_builder *build, source_place place, doc_weight more)
{
    build->total.values += more.values;
    build->total.bytes += more.bytes;
    if (build->total.values > DOC_MOST_VALUES)
        report_error(build->found, place, "with its aliases expanded, the document is over the limit of %d values",
                     DOC_MOST_VALUES);
    else if (build->total.bytes > LIMIT_DOCUMENT_BYTES)
        report_error(build->found, place, "with its aliases expanded, the document is over the limit of %d bytes",
                     LIMIT_DOCUMENT_BYTES);
    else if (build->levels.count + more.height > DOC_MOST_DEPTH)
        report_error(build->found, place, "lists and maps are nested deeper than the limit of %d", DOC_MOST_DEPTH);
    else
        return true;
    return false;
}

static doc_level *innermost(doc_builder *build)
{
    return build->levels.count ? &build->levels.items[build->levels.count - 1] : NULL;
}

bool builder_awaits_key(doc_builder *build)
{
    const doc_level *level = innermost(build);
    return level && level->value.kind == DOC_MAP && !level->has_key;
}

static bool add(doc_builder *build, doc_value value, uint32_t height)
{
    doc_level *level = innermost(build);
    if (!level) {
        if (build->has_root && value.kind != DOC_NULL)
            return stop(build, value.place, "a second document begins here, and a file may hold only one");
        if (!build->has_root)
            build->doc->root = value;
        build->has_root |= value.kind != DOC_NULL;
        return true;
    }
    if (builder_awaits_key(build)) {
        level->key = value;
        level->has_key = true;
        return value.kind <= DOC_SCALAR || stop(build, value.place, "a map's key must be text");
    }
    if (level->has_key) {
        bool merges = !level->key.quoted && strcmp(level->key.text, merge_key) == 0;
        value.key = merges ? merge_key : level->key.text;
        value.key_place = level->key.place;
        level->has_key = false;
    }
    if (height > level->height)
        level->height = height;
    return ARRAY_PUSH(build->pending, value) || stop_for_memory(build, value.place);
}

static bool begin_anchor(doc_builder *build, source_place place, const char *name, name_id *id)
{
    *id = name ? names_intern(&build->anchor_names, span_of(name)) : 0;
    if (name && (!*id || (*id > build->anchors.count && !ARRAY_PUSH(build->anchors, (doc_anchor){0}))))
        return stop_for_memory(build, place);
    if (*id)
        build->anchors.items[*id - 1].complete = false;
    return true;
}

static bool finish(doc_builder *build, doc_value value, doc_weight weight, name_id anchor)
{
    if (anchor)
        build->anchors.items[anchor - 1] = (doc_anchor){value, weight, true};
    return add(build, value, weight.height);
}

bool builder_scalar(doc_builder *build, source_place place, span text, bool quoted, const char *anchor)
{
    if (text_valid_length(text.bytes, text.size) != text.size)
        return stop(build, place, "text cannot hold a NUL character");
    bool is_key = builder_awaits_key(build);
    bool is_null = !text.size || text_equal(text, span_of("~")) || text_equal_folded(text, span_of("null"));
    doc_value value = {.kind = DOC_SCALAR, .quoted = quoted, .text = "", .place = place};
    if (is_null && !quoted && !is_key)
        value.kind = DOC_NULL;
    else if (!(value.text = arena_text(&build->doc->storage, text.bytes, text.size)))
        return stop_for_memory(build, place);
    doc_weight weight = {.values = !is_key, .bytes = (uint32_t)text.size};
    name_id id;
    return weigh(build, place, weight) && begin_anchor(build, place, anchor, &id) && finish(build, value, weight, id);
}

bool builder_open(doc_builder *build, source_place place, doc_kind kind, const char *anchor)
{
    doc_level level = {.value = {.kind = kind, .text = "", .place = place}, .first = build->pending.count};
    level.before = build->total;
    return weigh(build, place, (doc_weight){.values = 1, .height = 1}) &&
           begin_anchor(build, place, anchor, &level.anchor) &&
           (ARRAY_PUSH(build->levels, level) || stop_for_memory(build, place));
}

/* Notes that the map being closed has this key. */
static bool claim_key(doc_builder *build, const doc_value *member, bool *is_new)
{
    name_id id = names_intern(&build->key_names, span_of(member->key));
    if (!id || (id > build->key_seen_in.count && !ARRAY_PUSH(build->key_seen_in, 0)))
        return stop_for_memory(build, member->key_place);
    *is_new = build->key_seen_in.items[id - 1] != build->maps;
    build->key_seen_in.items[id - 1] = build->maps;
    return true;
}

/* Appends the members of `source` that the map lacks. They are weighed again, or merges of merges would be free. */
static bool merge(doc_builder *build, const doc_value *source)
{
    if (source->kind != DOC_MAP)
        return stop(build, source->place, "'<<' merges a map, or a list of maps");
    if (!weigh(build, source->place, (doc_weight){.values = source->count}))
        return false;
    DOC_EACH (member, source) {
        bool is_new;
        if (!claim_key(build, member, &is_new))
            return false;
        if (is_new && !ARRAY_PUSH(build->pending, *member))
            return stop_for_memory(build, source->place);
    }
    return true;
}

/* Appends the members from `first` on to `pending` again, with each merge replaced by what it brings. */
static bool expand_merges(doc_builder *build, uint32_t first)
{
    for (uint32_t i = first, end = build->pending.count; i < end; i++) {
        const doc_value member = build->pending.items[i];
        if (member.key != merge_key) {
            if (!ARRAY_PUSH(build->pending, member))
                return stop_for_memory(build, member.place);
            continue;
        }
        bool is_list = member.kind == DOC_LIST;
        for (uint32_t k = 0; k < (is_list ? member.count : 1); k++)
            if (!merge(build, is_list ? &member.items[k] : &member))
                return false;
    }
    return true;
}

/* Moves `*first` to where the map's final members begin. */
static bool settle_members(doc_builder *build, uint32_t *first)
{
    uint32_t start = *first, end = build->pending.count;
    bool merges = false;
    build->maps++;
    for (uint32_t i = start; i < end; i++) {
        const doc_value *member = &build->pending.items[i];
        bool is_new = true;
        if (member->key == merge_key)
            merges = true;
        else if (!claim_key(build, member, &is_new))
            return false;
        if (!is_new)
            report_error(build->found, member->key_place, "'%s' is given twice", member->key);
    }
    if (merges)
        *first = end;
    return !merges || expand_merges(build, start);
}

bool builder_close(doc_builder *build)
{
    doc_level level = build->levels.items[--build->levels.count];
    uint32_t first = level.first;
    if (level.value.kind == DOC_MAP && !settle_members(build, &first))
        return false;
    level.value.count = build->pending.count - first;
    if (level.value.count) {
        doc_value *items = arena_alloc(&build->doc->storage, level.value.count, sizeof *items);
        if (!items)
            return stop_for_memory(build, level.value.place);
        level.value.items = memcpy(items, build->pending.items + first, level.value.count * sizeof *items);
    }
    build->pending.count = level.first;
    doc_weight weight = {build->total.values - level.before.values, build->total.bytes - level.before.bytes,
                         level.height + 1};
    return finish(build, level.value, weight, level.anchor);
}

bool builder_alias(doc_builder *build, source_place place, const char *anchor)
{
    name_id id = names_find(&build->anchor_names, span_of(anchor));
    if (!id || !build->anchors.items[id - 1].complete) {
        report_error(build->found, place,
                     id ? "alias '*%s' is inside its own anchor" : "alias '*%s' has no anchor above", anchor);
        return false;
    }
    doc_anchor target = build->anchors.items[id - 1];
    target.value.place = place;
    target.weight.values += !target.weight.values; /* The anchor of a key. */
    return weigh(build, place, target.weight) && add(build, target.value, target.weight.height);
}

void builder_free(doc_builder *build)
{
    free(build->levels.items);
    free(build->pending.items);
    free(build->anchors.items);
    free(build->key_seen_in.items);
    names_free(&build->anchor_names);
    names_free(&build->key_names);
}

void place_advance(source_place *place, span text)
{
    for (size_t at = 0; at < text.size; at++) {
        char byte = text.bytes[at];
        if (byte == '\n' || (byte == '\r' && (at + 1 == text.size || text.bytes[at + 1] != '\n'))) {
            place->line++;
            place->column = 1;
        } else if ((byte & 0xC0) != 0x80) {
            place->column++;
        }
    }
}
