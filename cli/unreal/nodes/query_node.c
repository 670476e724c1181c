#include "cli/unreal/nodes/query_node.h"

#include "cli/unreal/nodes/replacement.h"
#include "cli/unreal/query/query.h"
#include "cli/unreal/uasset/names.h"

bool convert_query_node(struct conversion *conversion, source_node *node, node_role role)
{
    if (!(role == ROLE_TASK && ue_same(node->class_name, "BTTask_RunEQSQuery")) &&
        !(role == ROLE_SERVICE && ue_same(node->class_name, "BTService_RunEQS")))
        return false;
    /* A copy, so that the properties are still there to become params. */
    node_def def = {.name = node->def->name};
    source_node trial = *node;
    trial.def = &def;
    converted_query query = convert_query(conversion, &trial);
    if (!query.name && !*query.lacks && role == ROLE_TASK) {
        convert_warn(conversion, node->label, "it names no query: it always fails");
        node_become_failure(conversion, node->def);
        return true;
    }
    const char *obstacle = *query.lacks ? query.lacks : query.name ? NULL : "it names none";
    report found = {0};
    if (!obstacle) {
        def.name = def.name ? def.name : query.name;
        node_become(conversion, &def, type_named(role, "run_query"));
        uint32_t kept = take_inherited_settings(conversion, &trial, &query.fields);
        if (!fields_read(conversion, &trial, query.fields, kept, &found))
            obstacle = found.findings.count ? found.findings.items[0].text : "out of memory";
    }
    if (obstacle)
        convert_warn(conversion, node->label, "the query%s%s stays the game's: %s", query.name ? " " : "",
                     query.name ? query.name : "", obstacle);
    else
        *node->def = def;
    report_free(&found);
    return !obstacle;
}
