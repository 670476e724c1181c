#include "cli/unreal/query/query.h"

#include "cli/unreal/convert/key_values.h"
#include "cli/unreal/convert/keys.h"
#include "cli/unreal/query/item_tests.h"
#include "cli/unreal/uasset/names.h"

enum { MOST_OPTIONS = 16 };

/* Gives `fields` the first option that has a generator, and the later ones as its `otherwise`. Returns false if there
 * is none. Unreal passes over the others too. */
static bool read_options(query_reader *in, const ue_value *each, int depth, doc_value *fields, bool *gives_points)
{
    const ue_value *properties = NULL;
    for (; each && convert_step(in->conversion); each = each->next) {
        properties = each->object ? ue_properties(each->object, NULL) : NULL;
        in->part = NULL;
        if (each->object && !properties)
            query_lacks(in, "an option is damaged");
        if (ue_member_object(properties, "Generator"))
            break;
    }
    if (!each || in->conversion->failed)
        return false;
    if (depth == MOST_OPTIONS) {
        query_lacks(in, "it has over %d options", MOST_OPTIONS);
        return false;
    }
    converted_option option = query_convert_generator(in, ue_member_object(properties, "Generator"));
    query_convert_tests(in, ue_member_items(properties, "Tests"), &option);
    *gives_points |= !option.gives_actors;
    fields_put(in->conversion, fields, "generate", option.generate);
    fields_put(in->conversion, fields, "tests", option.tests);
    doc_value later = field_empty(DOC_MAP);
    if (read_options(in, each->next, depth + 1, &later, gives_points))
        fields_put(in->conversion, fields, "otherwise", later);
    return true;
}

/* Old assets keep the request's members in the node itself. Those stay there, unused, once it has a request. */
static const ue_value *request_member(const source_node *node, const char *name)
{
    const ue_value *request = ue_member(node->properties, "EQSRequest");
    bool is_used = ue_member_object(request, "QueryTemplate") || ue_member_int(request, "bUseBBKeyForQueryTemplate");
    const ue_value *member = ue_member(request, name);
    return member || is_used ? member : ue_member(node->properties, name);
}

static void read_request(query_reader *in, doc_value *fields)
{
    const ue_value *mode = request_member(in->node, "RunMode"), *params = request_member(in->node, "QueryConfig");
    const char *word = mode && mode->text ? ue_enumerator(mode->text) : "SingleResult";
    const char *pick = ue_same(word, "RandomBest5Pct") ? "best_5" : ue_same(word, "RandomBest25Pct") ? "best_25" : NULL;
    in->picks_best = !pick;
    query_put_text(in, fields, "pick", pick ? pick : "best");
    params = params ? params : request_member(in->node, "QueryParams");
    in->named_params = params && params->kind == UE_LIST ? params->first : NULL;
    bool is_unreal_5 = in->conversion->tree->object->package->version > UE_LAST_OF_UNREAL_4;
    double usually_clears =
        query_read_fixed(in, &in->conversion->tree->ai_system, "bClearBBEntryOnBTEQSFail", is_unreal_5);
    query_put_flag(in, fields, "clear_on_fail",
                   query_read_fixed(in, in->node->properties, "bUpdateBBOnFail", usually_clears) != 0);
}

static void read_asset(query_reader *in, const ue_value *reference, doc_value *fields, bool *gives_points)
{
    error why;
    const ue_object *query =
        ue_project_resolve(&in->conversion->importer->project, reference->package, reference->object, &why);
    const ue_value *properties = query && ue_same(query->class_name, "EnvQuery") ? ue_properties(query, NULL) : NULL;
    if (!properties)
        query_lacks(in, "%s %s", ue_package_name(reference->object), query ? "is no query, or is damaged" : why.text);
    else if (!read_options(in, ue_member_items(properties, "Options"), 0, fields, gives_points))
        query_lacks(in, "it has no generator");
}

converted_query convert_query(struct conversion *conversion, source_node *node)
{
    query_reader in = {.conversion = conversion, .node = node, .lacks = ""};
    converted_query made = {.fields = field_empty(DOC_MAP)};
    const ue_value *reference = request_member(node, "QueryTemplate");
    const ue_value *is_chosen_by_key = request_member(node, "bUseBBKeyForQueryTemplate");
    is_chosen_by_key = is_chosen_by_key ? is_chosen_by_key : request_member(node, "bUseBBKey");
    bool gives_points = false;
    read_request(&in, &made.fields);
    if (is_chosen_by_key && is_chosen_by_key->integer) {
        query_lacks(&in, "a key chooses the query");
    } else if (reference && reference->object) {
        made.name = convert_name(conversion, reference->object->name);
        read_asset(&in, reference, &made.fields, &gives_points);
    }
    made.lacks = in.lacks;
    if (*made.lacks || !made.name)
        return made;
    uint32_t types = KEYS_OF(KEY_VECTOR) | (gives_points ? 0 : KEYS_OF(KEY_ACTOR));
    key_index key = setting_key(conversion, node, "BlackboardKey", types);
    if (key != KEY_NONE)
        query_put_text(&in, &made.fields, "key", key_at(conversion, key)->unreal);
    return made;
}
