/* Makes a built-in node from a map of fields, spelt as in a tree document but with Unreal's names for keys. The tree
 * reader checks the map, so what the overrides or a query ask for meets the same rules as any document. */
#ifndef CLI_UNREAL_CONVERT_NODE_FIELDS_H
#define CLI_UNREAL_CONVERT_NODE_FIELDS_H

#include "cli/unreal/convert/conversion.h"

static inline doc_value field_text(const char *text)
{
    return (doc_value){.kind = DOC_SCALAR, .quoted = true, .text = text};
}

static inline doc_value field_bool(bool truth)
{
    return (doc_value){.kind = DOC_SCALAR, .text = truth ? "true" : "false"};
}

/* An empty DOC_MAP or DOC_LIST, or a DOC_NULL. */
static inline doc_value field_empty(doc_kind kind)
{
    return (doc_value){.kind = kind, .text = ""};
}

doc_value field_number(struct conversion *conversion, double number);
/* {key: Name} */
doc_value field_key_reference(struct conversion *conversion, const char *key);
/* Appends to a list if `name` is NULL. Otherwise adds or replaces a map's member. Copies of `parent` do not change. */
void fields_put(struct conversion *conversion, doc_value *parent, const char *name, doc_value value);
/* The type that the fields of a part, such as a query's test, name. NULL if there is none. */
const node_type *part_type_of(const part_set *set, const doc_value *part);

/* `node->def` has its type. `kept` has a bit for each parameter that is already filled in. Returns false if it reported
 * an error to `found`. While a key's type is open, its uses are not checked. */
bool fields_read(struct conversion *conversion, source_node *node, doc_value fields, uint32_t kept, report *found);
/* For the fields of an entry in the overrides. Its errors are the tree's, and keep that from being imported. */
void fields_read_override(struct conversion *conversion, source_node *node, doc_value fields, uint32_t kept);

#endif
