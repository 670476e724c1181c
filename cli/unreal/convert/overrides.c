#include "cli/unreal/convert/overrides.h"

#include "cli/unreal/uasset/names.h"
#include "core/base/text.h"

#include <float.h>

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

static void read_class(const overrides_reader *in, const doc_value *entry)
{
    static const char *const fields[] = {"name", "events", "latent_abort", "defaults", NULL};
    class_override made = {.class_name = entry->key, .place = entry->key_place};
    if (doc_map(entry, in->found))
        doc_check_fields(entry, fields, in->found);
    doc_name(doc_get(entry, "name"), &made.handler, in->found);
    doc_bool(doc_get(entry, "latent_abort"), &made.latent_abort, in->found);
    const doc_value *events = doc_list(doc_get(entry, "events"), in->found);
    made.has_events = events;
    DOC_EACH (each, events)
        read_event(in, each, &made.events);
    const doc_value *defaults = doc_map(doc_get(entry, "defaults"), in->found);
    made.defaults = defaults ? read_default(in, defaults) : NULL;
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

bool overrides_read(struct overrides *overrides, const char *path, report *found)
{
    static const char *const sections[] = {"classes", "keys", NULL};
    uint32_t errors = found->errors;
    overrides_reader in = {overrides, found};
    if (!document_read(&overrides->doc, path, found))
        return false;
    const doc_value *root = doc_map(&overrides->doc.root, found);
    if (root)
        doc_check_fields(root, sections, found);
    const doc_value *classes = doc_map(doc_get(root, "classes"), found), *keys = doc_map(doc_get(root, "keys"), found);
    DOC_EACH (each, classes)
        read_class(&in, each);
    DOC_EACH (each, keys)
        read_key(&in, each);
    return found->errors == errors;
}

void overrides_free(struct overrides *overrides)
{
    ARRAY_FREE(overrides->classes);
    ARRAY_FREE(overrides->keys);
    document_free(&overrides->doc);
}

class_override *overrides_for_class(const struct overrides *overrides, const char *path, const char *name)
{
    class_override *by_name = NULL;
    span package = {path, strcspn(path, ".")};
    ARRAY_EACH (each, overrides->classes) {
        if (ue_same(each->class_name, path) || text_equal_folded(span_of(each->class_name), package))
            return each;
        if (text_equal_folded(ue_without_class_suffix(each->class_name), ue_without_class_suffix(name)))
            by_name = each;
    }
    return by_name;
}

key_override *overrides_for_key(const struct overrides *overrides, const char *name)
{
    ARRAY_EACH (each, overrides->keys)
        if (ue_same(each->def.name, name))
            return each;
    return NULL;
}
