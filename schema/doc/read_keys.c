#include "schema/doc/read_keys.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/tree/format_value.h"

/* Looking for the nearest of a thousand names is slow. */
enum { MOST_SUGGESTIONS = 20 };

static const char self_name[] = "SelfActor";

static bool read_enum_values(tree_reader *in, const doc_value *declaration, key_def *key)
{
    uint32_t errors = in->found->errors;
    const doc_value *values = doc_get(declaration, "values");
    if (!values || (!values->count && values->kind != DOC_SCALAR))
        return doc_fail(declaration, in->found, "an enum needs its values: {type: enum, values: [a, b]}");
    if (values->count > LIMIT_ENUM_VALUES)
        return doc_fail(values, in->found, "%u are over the limit of %d", values->count, LIMIT_ENUM_VALUES);
    read_names(in, values, &key->values);
    name_table seen = {0};
    for (uint32_t i = 0; i < key->values.count && in->found->errors == errors; i++) {
        name_id id = names_intern(&seen, span_of(key->values.items[i]));
        if (!id)
            tree_reader_out_of_memory(in);
        else if (id != i + 1)
            doc_fail(&values->items[i], in->found, "'%s' is listed twice", key->values.items[i]);
    }
    names_free(&seen);
    return in->found->errors == errors && !in->stopped;
}

static void read_declaration(tree_reader *in, const doc_value *declaration, key_def *key)
{
    static const char *const fields[] = {"type", "default", "values", "shared", NULL};
    doc_check_fields(declaration, fields, in->found);
    const doc_value *type = declaration->kind == DOC_MAP ? doc_require(declaration, "type", in->found) : declaration;
    int chosen = KEY_BROKEN;
    doc_choice(type, key_type_names, &chosen, in->found);
    key->type = (key_type)chosen;
    if (key->type == KEY_ENUM && !read_enum_values(in, declaration, key))
        key->type = KEY_BROKEN;
    if (key->type == KEY_BROKEN)
        return;
    const doc_value *values = doc_get(declaration, "values");
    if (values && key->type != KEY_ENUM)
        doc_fail(values, in->found, "only an enum has values");
    read_value(in, doc_get(declaration, "default"), key, &key->initial);
    int shared = SCOPE_ACTOR;
    doc_choice_among(doc_get(declaration, "shared"), share_scope_names, 1U << SCOPE_GROUP | 1U << SCOPE_WORLD, &shared,
                     in->found);
    key->shared = (share_scope)shared;
}

static void add_key(tree_reader *in, key_def key)
{
    if (key.name && names_intern(&in->key_names, span_of(key.name)))
        in->tree->keys[in->tree->key_count++] = key;
    else
        tree_reader_out_of_memory(in);
}

void read_blackboard(tree_reader *in, const doc_value *blackboard)
{
    blackboard = doc_map(blackboard, in->found);
    uint32_t count = blackboard ? blackboard->count - (doc_get(blackboard, self_name) != NULL) : 0;
    if (count > LIMIT_TREE_KEYS) {
        doc_fail(blackboard, in->found, "%u keys are over the limit of %d", count, LIMIT_TREE_KEYS);
        in->stopped = true;
        return;
    }
    if (!(in->tree->keys = tree_reader_alloc(in, count + 1, sizeof(key_def))))
        return;
    key_value nobody = {.type = KEY_ACTOR, .cleared = true, .text = {"", 0}};
    add_key(in, (key_def){.name = self_name, .type = KEY_ACTOR, .initial = nobody, .place = in->tree->place});
    DOC_EACH (member, blackboard) {
        doc_value label = doc_key(member);
        key_def key = {.place = tree_reader_place(in, member->key_place)};
        doc_name(&label, &key.name, in->found);
        key.name = tree_reader_copy(in, span_of(member->key));
        if (in->stopped)
            return;
        read_declaration(in, member, &key);
        if (strcmp(member->key, self_name) != 0)
            add_key(in, key);
        else if (key.type != KEY_BROKEN && (key.type != KEY_ACTOR || !key.initial.cleared))
            doc_fail(member, in->found, "this key is built in: it is an actor and has no default");
        else if (key.shared != SCOPE_ACTOR)
            doc_fail(member, in->found, "this key is each agent's own actor, and cannot be shared");
    }
}

static void report_unknown_key(tree_reader *in, const doc_value *value)
{
    spelling search = {.wrong = value->text};
    in->unknown_keys++;
    for (uint32_t i = 0; i < in->tree->key_count && in->unknown_keys <= MOST_SUGGESTIONS; i++)
        spelling_offer(&search, in->tree->keys[i].name);
    doc_unknown(value, "key", search.best, in->found);
}

key_index read_key(tree_reader *in, const doc_value *value, uint32_t types)
{
    if (value->kind != DOC_SCALAR) {
        doc_expected(value, "the name of a key", in->found);
        return KEY_NONE;
    }
    name_id id = names_find(&in->key_names, span_of(value->text));
    if (!id) {
        report_unknown_key(in, value);
        return KEY_NONE;
    }
    key_type type = in->tree->keys[id - 1].type;
    if (type == KEY_BROKEN)
        return KEY_NONE;
    if (has_bit(types, type))
        return (key_index)(id - 1);
    buffer wanted = {0};
    format_choices(&wanted, key_type_names, types);
    doc_fail(value, in->found, "'%s' is of type %s, but must be %s", value->text, key_type_names[type],
             buffer_text(&wanted));
    buffer_free(&wanted);
    return KEY_NONE;
}
