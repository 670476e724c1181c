#include "cli/scenario/read/common.h"

#include "core/base/text.h"

#include <stdio.h>

static void report_memory(scenario_reader *in)
{
    report_error(in->found, (source_place){.file = in->scenario->path}, "out of memory");
}

void *scenario_alloc_items(scenario_reader *in, const doc_value *parent, size_t more, size_t size)
{
    void *items = arena_alloc(&in->scenario->storage, (parent ? parent->count : 0) + more, size);
    if (!items)
        report_memory(in);
    return items;
}

name_id scenario_intern_name(scenario_reader *in, name_table *names, const doc_value *value)
{
    const char *text = NULL;
    if (!doc_name(value, &text, in->found) || !text)
        return 0;
    name_id id = names_intern(names, span_of(text));
    if (!id)
        report_memory(in);
    return id;
}

const doc_value *optional_member(const doc_value *parent, const char *key)
{
    const doc_value *member = doc_get(parent, key);
    return member && member->kind != DOC_NULL ? member : NULL;
}

bool scenario_check_fields(scenario_reader *in, const doc_value *value, const char *const *known)
{
    if (doc_map(value, in->found))
        doc_check_fields(value, known, in->found);
    return value->kind == DOC_MAP || value->kind == DOC_NULL;
}

uint32_t scenario_find_tree(scenario_reader *in, const doc_value *value)
{
    const char *name = NULL;
    if (!doc_name(value, &name, in->found) || !name)
        return NO_TREE;
    spelling near = {.wrong = name};
    for (uint32_t i = 0; i < in->scenario->trees.count; i++) {
        if (strcmp(in->scenario->trees.items[i]->name, name) == 0)
            return i;
        spelling_offer(&near, in->scenario->trees.items[i]->name);
    }
    if (!in->lacks_trees)
        doc_unknown(value, "tree", near.best, in->found);
    return NO_TREE;
}

static bool is_traced(int kind)
{
    return kind != EVENT_PATH && kind != EVENT_KEY_CHANGED;
}

void scenario_read_event(scenario_reader *in, const doc_value *value, span word, event_mask *mask)
{
    char wrong[64], spelled[EVENT_KIND_COUNT][2][32];
    snprintf(wrong, sizeof wrong, "%.*s", (int)word.size, word.bytes);
    spelling near = {.wrong = wrong};
    for (int kind = 0; kind < EVENT_KIND_COUNT; kind++)
        for (int ai = 0; is_traced(kind) && ai <= (kind >= EVENT_CHECK && kind < EVENT_PATH); ai++) {
            snprintf(spelled[kind][ai], sizeof spelled[kind][ai], "%s%s", event_kind_names[kind], ai ? "_ai" : "");
            if (text_equal_folded(word, span_of(spelled[kind][ai]))) {
                mask->forms[ai] |= 1U << kind;
                return;
            }
            spelling_offer(&near, spelled[kind][ai]);
        }
    doc_value shown = *value;
    shown.text = wrong;
    doc_unknown(&shown, "event", near.best, in->found);
}
