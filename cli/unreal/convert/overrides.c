#include "cli/unreal/convert/overrides.h"

#include "cli/unreal/uasset/names.h"
#include "core/base/text.h"

#include <float.h>

const char *const overrides_section_names[] = {"classes", "contexts", "senses", "keys", NULL};

typedef struct overrides_reader {
    struct overrides *overrides;
    report *found;
} overrides_reader;

static void *allocate(const overrides_reader *in, const doc_value *value, size_t count, size_t size)
{
    void *made = arena_alloc(&in->overrides->doc.storage, count, size);
    if (!made)
        doc_fail(value, in->found, "out of memory");
    return made;
}

static void read_scalar(const overrides_reader *in, const doc_value *value, ue_value *made)
{
    bool truth = false;
    switch (doc_guess_type(value)) {
    case GUESS_BOOL:
        doc_bool(value, &truth, in->found);
        made->kind = UE_BOOL;
        made->integer = truth;
        break;
    case GUESS_INTEGER:
        made->kind = UE_INT;
        doc_integer(value, INT64_MIN, INT64_MAX, &made->integer, in->found);
        break;
    case GUESS_REAL:
        made->kind = UE_REAL;
        doc_number(value, -DBL_MAX, DBL_MAX, &made->real, in->found);
        break;
    case GUESS_TEXT:
        made->kind = UE_TEXT;
        made->text = value->text;
        break;
    }
}

static ue_value *read_default(const overrides_reader *in, const doc_value *value)
{
    ue_value *made = allocate(in, value, 1, sizeof *made);
    if (!made)
        return NULL;
    *made = (ue_value){.kind = UE_OBJECT, .name = value->key ? value->key : "", .type = ""};
    if (value->kind == DOC_SCALAR)
        read_scalar(in, value, made);
    if (value->kind != DOC_LIST && value->kind != DOC_MAP)
        return made;
    made->kind = value->kind == DOC_MAP ? UE_STRUCT : UE_LIST;
    ue_value **end = &made->first;
    DOC_EACH (each, value)
        if ((*end = read_default(in, each)))
            end = &(*end)->next;
    if (made->first && value->count == 1 && doc_get(value, "key")) {
        made->type = "BlackboardKeySelector";
        *made->first = (ue_value){.kind = UE_TEXT, .name = "SelectedKeyName", .type = "", .text = value->items->text};
    }
    return made;
}

static void read_event(const overrides_reader *in, const doc_value *value, event_set *events)
{
    const char *text = "";
    if (!doc_name(value, &text, in->found))
        return;
    span name = span_of(text), suffix = span_of("_ai");
    bool is_ai = name.size > suffix.size && ue_same(text + name.size - suffix.size, suffix.bytes);
    int kind = term_find(event_kind_names, (span){text, name.size - (is_ai ? suffix.size : 0)});
    if (kind >= EVENT_CHECK && kind <= EVENT_SEARCH_START) {
        *(is_ai ? &events->ai : &events->generic) |= (uint16_t)(1U << kind);
        return;
    }
    spelling nearest = {.wrong = text};
    for (kind = EVENT_CHECK; kind <= EVENT_SEARCH_START; kind++)
        spelling_offer(&nearest, event_kind_names[kind]);
    doc_unknown(value, "event", nearest.best, in->found);
}

static void read_fate(const overrides_reader *in, const doc_value *value, class_override *made)
{
    if (!value) {
        /* These fields are about the game's handler, so they ask for one. */
        made->fate = made->handler || made->has_events || made->latent_abort ? FATE_GAME : FATE_USUAL;
    } else if (value->kind == DOC_MAP) {
        const char *type;
        doc_name(doc_require(value, "type", in->found), &type, in->found);
        made->fate = FATE_BUILT_IN;
        made->built_in = value;
    } else if (ue_same(value->text, "game") || ue_same(value->text, "nothing")) {
        made->fate = ue_same(value->text, "game") ? FATE_GAME : FATE_NOTHING;
    } else {
        doc_expected(value, "game, nothing, or a node such as {type: wait, duration: 1}", in->found);
    }
    if (value && made->fate > FATE_GAME && (made->handler || made->has_events || made->latent_abort))
        doc_fail(value, in->found, "the game then has no handler, so give no 'name', 'events' or 'latent_abort'");
}

static void read_class(const overrides_reader *in, const doc_value *entry)
{
    static const char *const fields[] = {"name", "events", "latent_abort", "defaults", "as", NULL};
    class_override made = {.class_name = entry->key, .place = entry->key_place};
    if (doc_map(entry, in->found))
        doc_check_fields(entry, fields, in->found);
    doc_name(doc_get(entry, "name"), &made.handler, in->found);
    doc_bool(doc_get(entry, "latent_abort"), &made.latent_abort, in->found);
    made.has_latent_abort = doc_get(entry, "latent_abort");
    const doc_value *events = doc_list(doc_get(entry, "events"), in->found);
    made.has_events = events;
    DOC_EACH (each, events)
        read_event(in, each, &made.events);
    made.written_defaults = doc_map(doc_get(entry, "defaults"), in->found);
    made.defaults = made.written_defaults ? read_default(in, made.written_defaults) : NULL;
    read_fate(in, doc_get(entry, "as"), &made);
    if (!ARRAY_PUSH(in->overrides->classes, made))
        doc_fail(entry, in->found, "out of memory");
}

static void read_key(const overrides_reader *in, const doc_value *entry)
{
    key_def made = {.name = entry->key, .place = entry->key_place};
    int type = KEY_ENUM;
    if (entry->kind != DOC_LIST && !doc_choice(entry, key_type_names, &type, in->found))
        return;
    made.type = (key_type)type;
    if (made.type == KEY_ENUM && !entry->count)
        doc_fail(entry, in->found, "give an enum as the list of its values, such as [Calm, Angry]");
    if (entry->count && (made.values.items = allocate(in, entry, entry->count, sizeof *made.values.items)))
        DOC_EACH (each, entry)
            doc_name(each, &made.values.items[made.values.count++], in->found);
    if (!ARRAY_PUSH(in->overrides->keys, (key_override){.def = made}))
        doc_fail(entry, in->found, "out of memory");
}

static void read_context(const overrides_reader *in, const doc_value *entry)
{
    context_override made = {.class_name = entry->key, .place = entry->key_place};
    if (doc_text(entry, &made.key, in->found) && !ARRAY_PUSH(in->overrides->contexts, made))
        doc_fail(entry, in->found, "out of memory");
}

static void read_sense(const overrides_reader *in, const doc_value *entry)
{
    const char *controller;
    if (entry->kind != DOC_MAP)
        doc_expected(entry, "a map", in->found);
    else if (doc_get(entry, "type") && !ue_same(doc_get(entry, "type")->text, "sense"))
        doc_expected(doc_get(entry, "type"), "sense", in->found);
    else if (doc_text(doc_get(entry, "controller"), &controller, in->found) &&
             !ARRAY_PUSH(in->overrides->senses, (sense_override){.entry = entry}))
        doc_fail(entry, in->found, "out of memory");
}

static bool read_sections(struct overrides *overrides, report *found)
{
    static void (*const readers[])(const overrides_reader *, const doc_value *) = {[SECTION_CLASSES] = read_class,
                                                                                   [SECTION_CONTEXTS] = read_context,
                                                                                   [SECTION_SENSES] = read_sense,
                                                                                   [SECTION_KEYS] = read_key};
    uint32_t errors = found->errors;
    const doc_value *root = doc_map(&overrides->doc.root, found);
    if (root)
        doc_check_fields(root, overrides_section_names, found);
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        const doc_value *section = doc_map(doc_get(root, overrides_section_names[i]), found);
        DOC_EACH (each, section)
            readers[i](&(overrides_reader){overrides, found}, each);
    }
    return found->errors == errors;
}

bool overrides_read(struct overrides *overrides, const char *path, report *found)
{
    return document_read(&overrides->doc, path, found) && read_sections(overrides, found);
}

bool overrides_parse(struct overrides *overrides, span bytes, const char *file, report *found)
{
    return document_parse(&overrides->doc, bytes, file, found) && read_sections(overrides, found);
}

void overrides_free(struct overrides *overrides)
{
    ARRAY_EACH (each, overrides->classes)
        names_free(&each->properties);
    ARRAY_FREE(overrides->classes);
    ARRAY_FREE(overrides->contexts);
    ARRAY_FREE(overrides->senses);
    ARRAY_FREE(overrides->keys);
    document_free(&overrides->doc);
}

static bool is_path_of(const char *given, const char *path)
{
    return ue_same(given, path) || text_equal_folded(span_of(given), (span){path, strcspn(path, ".")});
}

static bool is_name_of(const char *given, const char *name)
{
    return text_equal_folded(ue_without_class_suffix(given), ue_without_class_suffix(name));
}

/* Each entry takes `size` bytes, and begins with its class's name. */
static void *find_by_class(void *entries, uint32_t count, size_t size, const char *path, const char *name)
{
    _Static_assert(offsetof(class_override, class_name) == 0 && offsetof(context_override, class_name) == 0,
                   "an entry begins with its class's name");
    void *by_name = NULL;
    for (uint32_t i = 0; i < count; i++) {
        void *each = (char *)entries + i * size;
        const char *given = *(const char **)each;
        if (is_path_of(given, path))
            return each;
        by_name = is_name_of(given, name) ? each : by_name;
    }
    return by_name;
}

class_override *overrides_for_class(const struct overrides *overrides, const char *path, const char *name)
{
    return find_by_class(overrides->classes.items, overrides->classes.count, sizeof(class_override), path, name);
}

context_override *overrides_for_context(const struct overrides *overrides, const char *path, const char *name)
{
    return find_by_class(overrides->contexts.items, overrides->contexts.count, sizeof(context_override), path, name);
}

sense_override *overrides_for_tree(const struct overrides *overrides, const char *name)
{
    ARRAY_EACH (each, overrides->senses)
        if (ue_same(each->entry->key, name))
            return each;
    return NULL;
}

key_override *overrides_for_key(const struct overrides *overrides, const char *name)
{
    ARRAY_EACH (each, overrides->keys)
        if (ue_same(each->def.name, name))
            return each;
    return NULL;
}
