#include "schema/doc/builder.h"

#include "core/base/limits.h"
#include "core/base/text.h"

/* Members with this very pointer as their key are merges; a quoted "<<" is an ordinary key. */
static const char merge_key[] = "<<";

static bool stop(doc_builder *builder, source_place place, const char *why)
{
    report_error(builder->found, place, "%s", why);
    return false;
}

static bool stop_for_memory(doc_builder *builder, source_place place)
{
    report_no_memory(builder->found, place);
    return false;
}

static bool add_size(doc_builder *builder, source_place place, doc_size more)
{
    builder->total.values += more.values;
    builder->total.bytes += more.bytes;
    if (builder->total.values > DOC_MOST_VALUES)
        report_error(builder->found, place, "with its aliases expanded, the document is over the limit of %d values",
                     DOC_MOST_VALUES);
    else if (builder->total.bytes > LIMIT_DOCUMENT_BYTES)
        report_error(builder->found, place, "with its aliases expanded, the document is over the limit of %d bytes",
                     LIMIT_DOCUMENT_BYTES);
    else if (builder->levels.count + more.height > DOC_MOST_DEPTH)
        report_error(builder->found, place, "lists and maps are nested deeper than the limit of %d", DOC_MOST_DEPTH);
    else
        return true;
    return false;
}

static doc_level *innermost(doc_builder *builder)
{
    return builder->levels.count ? &builder->levels.items[builder->levels.count - 1] : NULL;
}

bool builder_awaits_key(doc_builder *builder)
{
    const doc_level *level = innermost(builder);
    return level && level->value.kind == DOC_MAP && !level->has_key;
}

static bool add(doc_builder *builder, doc_value value, uint32_t height)
{
    doc_level *level = innermost(builder);
    if (!level) {
        if (builder->has_root && value.kind != DOC_NULL)
            return stop(builder, value.place, "a second document begins here, and a file may hold only one");
        if (!builder->has_root)
            builder->doc->root = value;
        builder->has_root |= value.kind != DOC_NULL;
        return true;
    }
    if (builder_awaits_key(builder)) {
        level->key = value;
        level->has_key = true;
        return value.kind <= DOC_SCALAR || stop(builder, value.place, "a map's key must be text");
    }
    if (level->has_key) {
        bool merges = !level->key.quoted && strcmp(level->key.text, merge_key) == 0;
        value.key = merges ? merge_key : level->key.text;
        value.key_place = level->key.place;
        level->has_key = false;
    }
    if (height > level->height)
        level->height = height;
    return ARRAY_PUSH(builder->pending, value) || stop_for_memory(builder, value.place);
}

static bool begin_anchor(doc_builder *builder, source_place place, const char *name, name_id *id)
{
    *id = name ? names_intern(&builder->anchor_names, span_of(name)) : 0;
    if (name && (!*id || (*id > builder->anchors.count && !ARRAY_PUSH(builder->anchors, (doc_anchor){0}))))
        return stop_for_memory(builder, place);
    if (*id)
        builder->anchors.items[*id - 1].complete = false;
    return true;
}

static bool finish(doc_builder *builder, doc_value value, doc_size size, name_id anchor)
{
    if (anchor)
        builder->anchors.items[anchor - 1] = (doc_anchor){value, size, true};
    return add(builder, value, size.height);
}

bool builder_scalar(doc_builder *builder, source_place place, span text, bool quoted, const char *anchor)
{
    if (text_valid_length(text.bytes, text.size) != text.size)
        return stop(builder, place, "text cannot hold a NUL character");
    bool is_key = builder_awaits_key(builder);
    bool is_null = !text.size || text_equal(text, span_of("~")) || text_equal_folded(text, span_of("null"));
    doc_value value = {.kind = DOC_SCALAR, .quoted = quoted, .text = "", .place = place};
    if (is_null && !quoted && !is_key)
        value.kind = DOC_NULL;
    else if (!(value.text = arena_text(&builder->doc->storage, text.bytes, text.size)))
        return stop_for_memory(builder, place);
    doc_size size = {.values = !is_key, .bytes = (uint32_t)text.size};
    name_id id;
    return add_size(builder, place, size) && begin_anchor(builder, place, anchor, &id) &&
           finish(builder, value, size, id);
}

bool builder_open(doc_builder *builder, source_place place, doc_kind kind, const char *anchor)
{
    doc_level level = {.value = {.kind = kind, .text = "", .place = place}, .first = builder->pending.count};
    level.before = builder->total;
    return add_size(builder, place, (doc_size){.values = 1, .height = 1}) &&
           begin_anchor(builder, place, anchor, &level.anchor) &&
           (ARRAY_PUSH(builder->levels, level) || stop_for_memory(builder, place));
}

/* Notes that the map being closed has this key. */
static bool claim_key(doc_builder *builder, const doc_value *member, bool *is_new)
{
    name_id id = names_intern(&builder->key_names, span_of(member->key));
    if (!id || (id > builder->key_seen_in.count && !ARRAY_PUSH(builder->key_seen_in, 0)))
        return stop_for_memory(builder, member->key_place);
    *is_new = builder->key_seen_in.items[id - 1] != builder->maps;
    builder->key_seen_in.items[id - 1] = builder->maps;
    return true;
}

/* Appends the members of `source` that the map lacks. They count towards the limits again, or nested merges could grow
 * without bound. */
static bool merge(doc_builder *builder, const doc_value *source)
{
    if (source->kind != DOC_MAP)
        return stop(builder, source->place, "'<<' merges a map, or a list of maps");
    if (!add_size(builder, source->place, (doc_size){.values = source->count}))
        return false;
    DOC_EACH (member, source) {
        bool is_new;
        if (!claim_key(builder, member, &is_new))
            return false;
        if (is_new && !ARRAY_PUSH(builder->pending, *member))
            return stop_for_memory(builder, source->place);
    }
    return true;
}

/* Appends the members from `first` on to `pending` again, with each merge replaced by what it brings. */
static bool expand_merges(doc_builder *builder, uint32_t first)
{
    for (uint32_t i = first, end = builder->pending.count; i < end; i++) {
        const doc_value member = builder->pending.items[i];
        if (member.key != merge_key) {
            if (!ARRAY_PUSH(builder->pending, member))
                return stop_for_memory(builder, member.place);
            continue;
        }
        bool is_list = member.kind == DOC_LIST;
        for (uint32_t k = 0; k < (is_list ? member.count : 1); k++)
            if (!merge(builder, is_list ? &member.items[k] : &member))
                return false;
    }
    return true;
}

/* Moves `*first` to where the map's final members begin. */
static bool settle_members(doc_builder *builder, uint32_t *first)
{
    uint32_t start = *first, end = builder->pending.count;
    bool merges = false;
    builder->maps++;
    for (uint32_t i = start; i < end; i++) {
        const doc_value *member = &builder->pending.items[i];
        bool is_new = true;
        if (member->key == merge_key)
            merges = true;
        else if (!claim_key(builder, member, &is_new))
            return false;
        if (!is_new)
            report_error(builder->found, member->key_place, "'%s' is given twice", member->key);
    }
    if (merges)
        *first = end;
    return !merges || expand_merges(builder, start);
}

bool builder_close(doc_builder *builder)
{
    doc_level level = builder->levels.items[--builder->levels.count];
    uint32_t first = level.first;
    if (level.value.kind == DOC_MAP && !settle_members(builder, &first))
        return false;
    level.value.count = builder->pending.count - first;
    if (level.value.count) {
        doc_value *items = arena_alloc(&builder->doc->storage, level.value.count, sizeof *items);
        if (!items)
            return stop_for_memory(builder, level.value.place);
        level.value.items = memcpy(items, builder->pending.items + first, level.value.count * sizeof *items);
    }
    builder->pending.count = level.first;
    doc_size size = {builder->total.values - level.before.values, builder->total.bytes - level.before.bytes,
                     level.height + 1};
    return finish(builder, level.value, size, level.anchor);
}

bool builder_alias(doc_builder *builder, source_place place, const char *anchor)
{
    name_id id = names_find(&builder->anchor_names, span_of(anchor));
    if (!id || !builder->anchors.items[id - 1].complete) {
        report_error(builder->found, place,
                     id ? "alias '*%s' is inside its own anchor" : "alias '*%s' has no anchor above", anchor);
        return false;
    }
    doc_anchor target = builder->anchors.items[id - 1];
    target.value.place = place;
    target.size.values += !target.size.values; /* The anchor of a key. */
    return add_size(builder, place, target.size) && add(builder, target.value, target.size.height);
}

void builder_free(doc_builder *builder)
{
    free(builder->levels.items);
    free(builder->pending.items);
    free(builder->anchors.items);
    free(builder->key_seen_in.items);
    names_free(&builder->anchor_names);
    names_free(&builder->key_names);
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
