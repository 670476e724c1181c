#include "cli/unreal/classes/blueprint.h"

#include "cli/unreal/uasset/names.h"
#include "core/base/text.h"

/* Of Unreal's property flags. */
enum { NOT_EDITABLE_ON_INSTANCE = 0x10000, DEPRECATED = 0x20000000 };

#define EXPORTS_EACH(each, blueprint)                                                                                  \
    for (const ue_object *each = (blueprint)->package->exports;                                                        \
         (each) < (blueprint)->package->exports + (blueprint)->package->export_count; (each)++)

void lineage_find(class_lineage *lineage, ue_project *project, const ue_package *from, const ue_object *class_object)
{
    *lineage = (class_lineage){0};
    while (class_object && !ue_starts(ue_package_name(class_object), "/Script/")) {
        const ue_object *found = ue_project_resolve(project, from, class_object, &lineage->why);
        if (found && (lineage->count == MOST_ANCESTORS || !blueprint_defaults(found))) {
            error_set(&lineage->why, ERROR_DAMAGED, "is damaged");
            found = NULL;
        }
        if (!found) {
            lineage->missing = class_object;
            return;
        }
        lineage->blueprints[lineage->count++] = found;
        from = found->package;
        class_object = found->super;
    }
    lineage->native = class_object;
}

bool class_is_of_ai_module(const ue_object *class_object)
{
    return class_object && ue_same(ue_package_name(class_object), "/Script/AIModule");
}

const ue_value *blueprint_defaults(const ue_object *blueprint)
{
    static const char stem[] = "Default__";
    EXPORTS_EACH (each, blueprint)
        if (ue_starts(each->name, stem) && ue_same(each->name + strlen(stem), blueprint->name))
            return ue_properties(each, NULL);
    return NULL;
}

static void add_event(const char *function, event_set *events)
{
    static const struct {
        const char *function;
        event_kind kind;
    } rows[] = {{"ReceiveSearchStart", EVENT_SEARCH_START},
                {"ReceiveActivation", EVENT_ACTIVATED},
                {"ReceiveDeactivation", EVENT_DEACTIVATED},
                {"ReceiveTick", EVENT_TICK},
                {"PerformConditionCheck", EVENT_CHECK},
                {"ReceiveExecutionStart", EVENT_EXECUTION_START},
                {"ReceiveExecutionFinish", EVENT_EXECUTION_FINISH},
                {"ReceiveObserverActivated", EVENT_OBSERVER_ACTIVATED},
                {"ReceiveObserverDeactivated", EVENT_OBSERVER_DEACTIVATED},
                {"ReceiveAbort", EVENT_ABORT}};
    for (size_t i = 0; function && i < COUNT_OF(rows); i++) {
        const char *suffix = ue_starts(function, rows[i].function) ? function + strlen(rows[i].function) : NULL;
        if (suffix && (!*suffix || ue_same(suffix, "AI")))
            *(*suffix ? &events->ai : &events->generic) |= (uint16_t)(1U << rows[i].kind);
    }
}

/* The editor puts greyed-out event nodes into a new Blueprint. */
static const char *event_of_graph_node(const ue_object *node)
{
    const ue_value *properties = ue_properties(node, NULL), *enabled = ue_member(properties, "bIsNodeEnabled");
    const char *state = ue_member_text(properties, "EnabledState");
    if ((state && ue_same(ue_enumerator(state), "Disabled")) || (enabled && !enabled->integer))
        return NULL;
    return ue_member_text(ue_member(properties, "EventReference"), "MemberName");
}

/* An asset that was saved without being compiled has only the graphs. */
void blueprint_add_events(const ue_object *blueprint, event_set *events)
{
    bool is_compiled = false;
    EXPORTS_EACH (each, blueprint)
        is_compiled |= ue_same(each->class_name, "Function");
    EXPORTS_EACH (each, blueprint) {
        if (ue_same(each->class_name, "Function") || ue_same(each->class_name, "EdGraph"))
            add_event(each->name, events);
        else if (!is_compiled && ue_same(each->class_name, "K2Node_Event"))
            add_event(event_of_graph_node(each), events);
    }
}

const ue_value *blueprint_variables(const ue_object *blueprint)
{
    const ue_object *asset = ue_find_by_class(blueprint->package, "Blueprint");
    return asset ? ue_member_items(ue_properties(asset, NULL), "NewVariables") : NULL;
}

static bool is_zero(const ue_value *value)
{
    if (ue_same(value->type, "BlackboardKeySelector"))
        return ue_is_none(ue_member_text(value, "SelectedKeyName"));
    for (const ue_value *each = value->first; each; each = each->next)
        if (!is_zero(each))
            return false;
    return !value->integer && value->real == 0 && !value->object && ue_is_none(value->text);
}

bool blueprint_is_scratch(const ue_object *blueprint, const ue_value *variable, const ue_value *value)
{
    int64_t flags = ue_member_int(variable, "PropertyFlags");
    if (flags & DEPRECATED || !(flags & NOT_EDITABLE_ON_INSTANCE))
        return flags & DEPRECATED;
    EXPORTS_EACH (each, blueprint) {
        const ue_value *node = ue_same(each->class_name, "K2Node_VariableSet") ? ue_properties(each, NULL) : NULL;
        const char *written = ue_member_text(ue_member(node, "VariableReference"), "MemberName");
        if (written && ue_same(written, value->name))
            return true;
    }
    return is_zero(value);
}

bool blueprint_calls(const ue_object *blueprint, const char *part)
{
    EXPORTS_EACH (each, blueprint) {
        const ue_value *node = ue_same(each->class_name, "K2Node_CallFunction") ? ue_properties(each, NULL) : NULL;
        const char *called = ue_member_text(ue_member(node, "FunctionReference"), "MemberName");
        if (called && text_contains_folded(span_of(called), span_of(part)))
            return true;
    }
    return false;
}
