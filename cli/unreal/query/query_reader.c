#include "cli/unreal/query/query_reader.h"

#include "cli/unreal/convert/key_values.h"
#include "cli/unreal/convert/suggestions.h"
#include "cli/unreal/uasset/cursor.h"
#include "cli/unreal/uasset/names.h"

#include <math.h>

enum { MOST_LACKS_BYTES = 300 };

const char context_querier[] = "SelfActor", context_item[] = "the item";

void query_lacks(query_reader *in, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *what = ue_format_list(in->conversion->storage, format, arguments);
    va_end(arguments);
    if (!what) {
        convert_fail(in->conversion, "out of memory");
        return;
    }
    what = in->part ? convert_format(in->conversion, "%s %s", in->part, what) : what;
    if (strlen(in->lacks) < MOST_LACKS_BYTES && !strstr(in->lacks, what))
        in->lacks = convert_format(in->conversion, "%s%s%s", in->lacks, *in->lacks ? "; " : "", what);
}

/* Every property of the engine's generators and tests that is read, or that makes no difference in Copse. */
static bool is_known_property(const char *name)
{
    static const char known[] =
        " VerNum OptionName ItemType bAutoSortTests bCanRunAsync ProjectionData NavigationFilter GridSize SpaceBetween"
        " GenerateAround PathToItem ScanRangeMultiplier CircleRadius PointOnCircleSpacingMethod NumberOfPoints ArcAngle"
        " bDefineArc ArcDirection ArcDirectionOffsetDegrees AngleRadians CircleCenter CircleCenterZOffset TraceData"
        " bIgnoreAnyContextActorsWhenGeneratingCircle InnerRadius OuterRadius NumberOfRings PointsPerRing Center Range"
        " bUseSpiralPattern PointOnRingSpacingMethod SpaceBetweenPoints AlignedPointsDistance ConeDegrees AngleStep"
        " CenterActor bIncludeContextLocation SearchedActorClass GenerateOnlyActorsInRadius SearchRadius SearchCenter"
        " QueryContext AllowedActorClass ListenerContext SenseToUse bIncludeKnownActors Generators ForcedItemType"
        " bAllowDifferentItemTypes bHasMatchingItemType TestOrder TestComment TestPurpose FilterType FloatValueMin"
        " FloatValueMax BoolValue MultipleContextFilterOp MultipleContextScoreOp ClampMinType ClampMaxType Context"
        " ScoreClampMin ScoreClampMax NormalizationType ScoringEquation ScoringFactor bDefineReferenceValue TestMode"
        " ReferenceValue bWorkOnFloatValues DistanceTo LineA LineB bAbsoluteValue TraceFromContext ItemHeightOffset"
        " ContextHeightOffset PathFromContext SkipUnreachable FilterClass TagQueryToMatch TagsToMatch GameplayTags"
        " bUpdatedToUseQuery bRejectIncompatibleItems OverlapData ";
    size_t size = strlen(name);
    for (const char *at = known; size && (at = strcasestr(at + 1, name));)
        if (at[-1] == ' ' && at[size] == ' ')
            return true;
    return false;
}

const char *query_begin_part(query_reader *in, const ue_object *object, const char *stem, const ue_value **properties)
{
    in->part = convert_class_name(in->conversion, object->class_name);
    *properties = convert_step(in->conversion) ? ue_properties(object, NULL) : NULL;
    if (!class_is_of_ai_module(object->class_object) || !ue_starts(object->class_name, stem) || !*properties) {
        query_lacks(in, *properties ? "is the game's own" : "is damaged");
        return NULL;
    }
    for (const ue_value *each = (*properties)->first; each && convert_step(in->conversion); each = each->next)
        if (!is_known_property(each->name))
            convert_warn(in->conversion, in->node->label, "the property %s of %s has no counterpart: left out",
                         each->name, in->part);
    return object->class_name + strlen(stem);
}

/* As in Unreal, one that the node does not supply is 0. */
static query_amount named_param(query_reader *in, const char *name)
{
    query_amount amount = {0};
    for (const ue_value *each = in->named_params; each && name && convert_step(in->conversion); each = each->next) {
        const char *own = ue_member_text(each, "ParamName");
        if (!own || !ue_same(own, name))
            continue;
        ue_number(ue_member(each, "Value"), &amount.value);
        setting_unwrap(ue_member(each, "BBKey"), &amount.key);
        const ue_value *allowed = ue_member(each, "bAllowBBKey");
        amount.key = allowed && !allowed->integer ? NULL : amount.key;
    }
    return amount;
}

query_amount query_read_amount(query_reader *in, const ue_value *parent, const char *name, double fallback)
{
    const ue_value *stored = ue_member(parent, name);
    const ue_object *binding = ue_member_object(stored, "DataBinding");
    query_amount amount = {fallback, NULL};
    if (binding && ue_same(binding->class_name, "AIDataProvider_QueryParams"))
        return named_param(in, ue_member_text(ue_properties(binding, NULL), "ParamName"));
    if (binding)
        query_lacks(in, "takes its %s from %s", name, binding->class_name);
    const ue_value *value = stored && stored->kind == UE_STRUCT ? ue_member(stored, "DefaultValue") : stored;
    if (value && value->kind == UE_BOOL)
        amount.value = (double)value->integer;
    else if (value && !ue_number(value, &amount.value))
        query_lacks(in, "has a %s that cannot be read", name);
    return amount;
}

double query_read_fixed(query_reader *in, const ue_value *parent, const char *name, double fallback)
{
    query_amount amount = query_read_amount(in, parent, name, fallback);
    if (amount.key)
        query_lacks(in, "takes its %s from a key", name);
    return amount.value;
}

const char *query_read_enum(const ue_value *parent, const char *name, const char *fallback)
{
    const ue_value *value = ue_member(parent, name);
    return !value ? fallback : value->text ? ue_enumerator(value->text) : "unknown";
}

/* The key that stands for the context. */
static const char *query_read_context(query_reader *in, const ue_value *parent, const char *name, const char *fallback)
{
    const ue_value *stored = ue_member(parent, name);
    const ue_object *context = stored ? stored->object : NULL;
    if (!context)
        return stored ? NULL : fallback;
    if (class_is_of_ai_module(context) && ue_same(context->name, "EnvQueryContext_Querier"))
        return context_querier;
    if (class_is_of_ai_module(context) && ue_same(context->name, "EnvQueryContext_Item"))
        return context_item;
    const char *own = convert_class_name(in->conversion, context->name);
    context_override *entry =
        overrides_for_context(&in->conversion->importer->overrides, convert_path(in->conversion, context), own);
    if (entry) {
        entry->is_used = true;
        return ue_same(entry->key, context_querier) ? context_querier : entry->key;
    }
    query_lacks(in, "has the context %s, for which the overrides give no key", own);
    suggest_context(in->conversion, own);
    return context_querier;
}

const char *query_read_place(query_reader *in, const ue_value *parent, const char *name)
{
    const char *key = query_read_context(in, parent, name, context_querier);
    if (key && key != context_item)
        return key;
    query_lacks(in, "has %s for its %s", key ? key : "no context", name);
    return context_querier;
}

query_direction query_read_direction(query_reader *in, const ue_value *parent, const char *name,
                                     query_direction fallback)
{
    const ue_value *stored = ue_member(parent, name);
    query_direction made = {
        ue_same(query_read_enum(stored, "DirMode", fallback.is_facing ? "Rotation" : "TwoPoints"), "Rotation"), NULL,
        NULL};
    const char *usual = made.is_facing == fallback.is_facing ? fallback.from : NULL;
    made.from = query_read_context(in, stored, made.is_facing ? "Rotation" : "LineFrom", usual);
    made.to = made.is_facing ? NULL : query_read_context(in, stored, "LineTo", fallback.to);
    return made;
}

void query_put_amount(query_reader *in, doc_value *fields, const char *param, query_amount amount)
{
    fields_put(in->conversion, fields, param,
               amount.key ? field_key_reference(in->conversion, amount.key)
                          : field_number(in->conversion, amount.value));
}

void query_put_text(query_reader *in, doc_value *fields, const char *param, const char *text)
{
    fields_put(in->conversion, fields, param, field_text(text));
}

void query_put_flag(query_reader *in, doc_value *fields, const char *param, bool truth)
{
    fields_put(in->conversion, fields, param, field_bool(truth));
}

void query_put_filter(query_reader *in, doc_value *fields, const ue_value *parent, const char *name)
{
    const ue_object *filter = ue_member_object(parent, name);
    const char *own = filter ? convert_filter_name(in->conversion, filter->name) : NULL;
    if (own)
        query_put_text(in, fields, "filter", own);
}
