#include "cli/unreal/convert/node_fields.h"

#include "cli/unreal/convert/keys.h"
#include "cli/unreal/uasset/names.h"
#include "core/tree/format_value.h"
#include "schema/doc/read_params.h"

#include <math.h>

doc_value field_number(struct conversion *conversion, double number)
{
    const double most_whole = 1e15;
    buffer text = {0};
    if (!isfinite(number))
        buffer_printf(&text, "%s", isnan(number) ? ".nan" : ".inf");
    else if (fabs(number) < most_whole && number == floor(number))
        buffer_printf(&text, "%lld", (long long)number);
    else
        format_real(&text, number);
    doc_value made = {.kind = DOC_SCALAR, .text = convert_format(conversion, "%s", buffer_text(&text))};
    if (text.failed)
        convert_fail(conversion, "out of memory");
    buffer_free(&text);
    return made;
}

doc_value field_key_reference(struct conversion *conversion, const char *key)
{
    doc_value reference = field_empty(DOC_MAP);
    fields_put(conversion, &reference, "key", field_text(key));
    return reference;
}

void fields_put(struct conversion *conversion, doc_value *parent, const char *name, doc_value value)
{
    const doc_value *old = name ? doc_get(parent, name) : NULL;
    doc_value *items = convert_alloc(conversion, (size_t)parent->count + 1, sizeof *items);
    if (!items)
        return;
    if (parent->count)
        memcpy(items, parent->items, parent->count * sizeof *items);
    value.key = name;
    value.place = value.place.file ? value.place : old ? old->place : parent->place;
    value.key_place = value.key_place.file ? value.key_place : value.place;
    items[old ? (uint32_t)(old - parent->items) : parent->count++] = value;
    parent->items = items;
}

/* ---- From Unreal's names for keys to Copse's ---- */

static doc_value bind_fields(struct conversion *conversion, const char *label, const node_type *type, doc_value fields);

static doc_value bind_key(struct conversion *conversion, const char *label, doc_value name, uint32_t types)
{
    if (name.kind != DOC_SCALAR)
        return name;
    const import_key *renamed = keys_with_copse_name(conversion->tree, name.text);
    const char *unreal = renamed && keys_find(conversion->tree, name.text) == KEY_NONE ? renamed->unreal : name.text;
    key_index key = keys_use(conversion, label, unreal, types);
    name.text = key_at(conversion, key)->def.name;
    return name;
}

const node_type *part_type_of(const part_set *set, const doc_value *part)
{
    const doc_value *name = doc_get(part, "type");
    for (const node_type *type = set->types; type->name; type++)
        if (!parts_have_types(set) || (name && ue_same(name->text, type->name)))
            return type;
    return NULL;
}

static doc_value bind_part(struct conversion *conversion, const char *label, const part_set *set, doc_value part)
{
    const node_type *type = part_type_of(set, &part);
    return type ? bind_fields(conversion, label, type, part) : part;
}

static doc_value bind_parts(struct conversion *conversion, const char *label, const part_set *set, doc_value parts)
{
    if (parts.kind != DOC_LIST)
        return bind_part(conversion, label, set, parts);
    doc_value *items = convert_alloc(conversion, parts.count, sizeof *items);
    for (uint32_t i = 0; items && i < parts.count; i++)
        items[i] = bind_part(conversion, label, set, parts.items[i]);
    parts.items = items ? items : parts.items;
    return parts;
}

static doc_value bind_fields(struct conversion *conversion, const char *label, const node_type *type, doc_value fields)
{
    PARAMS_EACH (info, type) {
        const doc_value *given = doc_get(&fields, info->name), *referred = doc_get(given, "key");
        if (!given || !convert_step(conversion))
            continue;
        doc_value value = *given;
        if (info->kind == PARAM_KEY) {
            value = bind_key(conversion, label, value, info->permitted);
        } else if (info->kind == PARAM_PARTS) {
            value = bind_parts(conversion, label, info->parts, value);
        } else if (referred) {
            key_type usual = info->kind == PARAM_COUNT || info->is_whole ? KEY_INT : KEY_FLOAT;
            doc_value key = bind_key(conversion, label, *referred, KEYS_OF(usual));
            key.place = key.place.file ? key.place : value.place;
            fields_put(conversion, &value, "key", key);
        }
        fields_put(conversion, &fields, info->name, value);
    }
    return fields;
}

/* ---- Reading ---- */

bool fields_read(struct conversion *conversion, source_node *node, doc_value fields, uint32_t kept, report *found)
{
    const node_type *type = node->def->type;
    fields = bind_fields(conversion, node->label, type, fields);
    tree_def tree = {.name = conversion->tree->name, .place = fields.place};
    tree_reader in = {.tree = &tree, .found = found};
    tree.keys = calloc(conversion->tree->keys.count, sizeof *tree.keys);
    ARRAY_EACH (key, conversion->tree->keys) {
        if (!tree.keys || !names_intern(&in.key_names, span_of(key->def.name))) {
            convert_fail(conversion, "out of memory");
            break;
        }
        tree.keys[tree.key_count] = key->def;
        tree.keys[tree.key_count++].type = key->is_settled ? key->def.type : KEY_BROKEN;
    }
    const char *known[NODE_MOST_PARAMS + 2] = {"type"};
    for (uint32_t i = 0; i < type->param_count; i++)
        known[i + 1] = type->params[i].name;
    uint32_t errors = found->errors;
    if (!conversion->failed && doc_check_fields(&fields, known, found)) {
        /* The reader allocates in its tree, so that borrows the pass's memory. */
        tree.storage = *conversion->storage;
        node->def->place = fields.place;
        read_other_params(&in, &fields, node->def, kept);
        *conversion->storage = tree.storage;
    }
    names_free(&in.key_names);
    free(tree.keys);
    if (found->lacked_memory)
        convert_fail(conversion, "out of memory");
    return found->errors == errors;
}

void fields_read_override(struct conversion *conversion, source_node *node, doc_value fields, uint32_t kept)
{
    report unheard = {0};
    bool is_last = !conversion->is_analysis;
    if (!fields_read(conversion, node, fields, kept, is_last ? &conversion->tree->found : &unheard) && is_last)
        convert_fail_for_overrides(conversion, node->label);
    report_free(&unheard);
}
