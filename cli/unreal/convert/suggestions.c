#include "cli/unreal/convert/suggestions.h"

#include "core/base/text.h"
#include "core/tree/format_value.h"

bool suggestions_add(struct importer *importer, suggestion made, buffer *entry)
{
    bool is_known = false, fits = !entry->failed;
    ARRAY_EACH (each, importer->suggestions)
        is_known |= each->section == made.section && strcmp(each->name, made.name) == 0 &&
                    strcmp(each->subject, made.subject) == 0;
    made.entry = buffer_text(entry);
    const char **texts[] = {&made.name, &made.subject, &made.entry};
    for (size_t i = 0; i < COUNT_OF(texts) && fits && !is_known; i++)
        fits = (*texts[i] = arena_text(&importer->storage, *texts[i], strlen(*texts[i])));
    buffer_free(entry);
    return is_known || (fits && ARRAY_PUSH(importer->suggestions, made));
}

bool name_has_word(const char *name, const char *words)
{
    for (span rest = span_of(words); rest.size;)
        if (text_contains_folded(span_of(name), text_take_until(&rest, ' ')))
            return true;
    return false;
}

const import_key *likeliest_key(const imported_tree *tree, key_type type, const char *words)
{
    for (span rest = span_of(words); rest.size;) {
        span word = text_take_until(&rest, ' ');
        for (const import_key *key = tree->keys.items + 1; key < tree->keys.items + tree->keys.count; key++)
            if (key->def.type == type && text_contains_folded(span_of(key->unreal), word))
                return key;
    }
    return NULL;
}

const import_key *likeliest_target(const imported_tree *tree)
{
    const import_key *named = likeliest_key(tree, KEY_ACTOR, "enemy target player prey");
    for (uint32_t i = 1; !named && i < tree->keys.count; i++)
        named = tree->keys.items[i].def.type == KEY_ACTOR ? &tree->keys.items[i] : NULL;
    return named;
}

void suggest_context(struct conversion *conversion, const char *context)
{
    if (conversion->is_analysis)
        return;
    const imported_tree *tree = conversion->tree;
    const import_key *key = NULL;
    for (const import_key *each = tree->keys.items + 1; each < tree->keys.items + tree->keys.count && !key; each++)
        if (each->types & KEYS_PLACE && text_contains_folded(span_of(context), span_of(each->unreal)))
            key = each;
    key = key ? key : likeliest_target(tree);
    buffer entry = {0};
    format_text(&entry, span_of(key ? key->def.name : "Target"), NOTATION_YAML);
    if (!suggestions_add(conversion->importer, (suggestion){SECTION_CONTEXTS, context, context, "run_query", NULL},
                         &entry))
        convert_fail(conversion, "out of memory");
}
