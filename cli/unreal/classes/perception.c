#include "cli/unreal/classes/perception.h"

#include "cli/unreal/uasset/names.h"

#include <math.h>

const char *const sense_setting_params[SENSE_SETTINGS] = {"range", "lose_range", "half_angle", "hearing",
                                                          "forget_after"};

typedef enum component_kind { SIGHT, HEARING, PAWN_SENSING, COMPONENT_KINDS } component_kind;

/* Each class's property for each setting, with Unreal's default. */
static const struct {
    const char *class_name;
    struct {
        const char *property;
        double fallback;
    } settings[SENSE_SETTINGS];
} components[COMPONENT_KINDS] = {
    {"AISenseConfig_Sight",
     {{"SightRadius", 3000}, {"LoseSightRadius", 3500}, {"PeripheralVisionAngleDegrees", 90}, {0}, {"MaxAge", 0}}},
    {"AISenseConfig_Hearing", {[SENSE_HEARING] = {"HearingRange", 3000}, {"MaxAge", 0}}},
    {"PawnSensingComponent",
     {{"SightRadius", 5000}, {"SightRadius", 5000}, {"PeripheralVisionAngle", 90}, {"HearingThreshold", 1400}}}};

/* Each is off unless it is above 0. */
static const char *const unmapped[UNMAPPED_SIGHT_SETTINGS] = {"AutoSuccessRangeFromLastSeenLocation",
                                                              "PointOfViewBackwardOffset", "NearClippingRadius"};

/* What has been found so far. Classes are read from the child up, so the first value of each property counts. */
typedef struct found_components {
    bool has[COMPONENT_KINDS];
    bool has_list; /* A child's list of senses replaces its parent's. */
    const ue_value *values[COMPONENT_KINDS][SENSE_SETTINGS];
    const ue_value *sees_pawns, *hears_noises, *unmapped[UNMAPPED_SIGHT_SETTINGS];
} found_components;

static component_kind kind_of(const ue_object *object)
{
    component_kind kind = 0;
    while (kind < COMPONENT_KINDS && !(object && ue_same(object->class_name, components[kind].class_name)))
        kind++;
    return kind;
}

bool perception_may_concern(const ue_package *package)
{
    if (!ue_find_by_class(package, "BlueprintGeneratedClass"))
        return false;
    for (uint32_t i = 0; i < package->import_count; i++)
        if (ue_same(package->imports[i].class_name, "BehaviorTree"))
            return true;
    for (uint32_t i = 0; i < package->export_count; i++)
        if (kind_of(&package->exports[i]) < COMPONENT_KINDS)
            return true;
    return false;
}

static void add_values(found_components *found, component_kind kind, const ue_value *properties)
{
    for (sense_setting i = 0; i < SENSE_SETTINGS; i++)
        if (!found->values[kind][i] && components[kind].settings[i].property)
            found->values[kind][i] = ue_member(properties, components[kind].settings[i].property);
    for (size_t i = 0; i < UNMAPPED_SIGHT_SETTINGS; i++)
        if (!found->unmapped[i])
            found->unmapped[i] = ue_member(properties, unmapped[i]);
    if (!found->sees_pawns)
        found->sees_pawns = ue_member(properties, "bSeePawns");
    if (!found->hears_noises)
        found->hears_noises = ue_member(properties, "bHearNoises");
}

/* An asset can keep a sense that the designer has removed from the list, so the list says which ones count. */
static void add_blueprint(found_components *found, const ue_package *package)
{
    const ue_object *end = package->exports + package->export_count;
    const ue_value *list = NULL;
    for (const ue_object *each = package->exports; each < end && !list; each++)
        if (ue_same(each->class_name, "AIPerceptionComponent"))
            list = ue_member(ue_properties(each, NULL), "SensesConfig");
    for (const ue_value *each = list ? list->first : NULL; each; each = each->next) {
        component_kind kind = kind_of(each->object);
        if (kind < PAWN_SENSING) {
            found->has[kind] |= !found->has_list;
            add_values(found, kind, ue_properties(each->object, NULL));
        }
    }
    for (const ue_object *each = package->exports; each < end; each++) {
        component_kind kind = kind_of(each);
        if (kind == PAWN_SENSING || (kind < PAWN_SENSING && !list)) {
            found->has[kind] |= kind == PAWN_SENSING || !found->has_list;
            add_values(found, kind, ue_properties(each, NULL));
        }
    }
    found->has_list |= list != NULL;
}

static bool may_be_on(const ue_value *flag)
{
    return !flag || flag->kind == UE_UNREAD || flag->integer;
}

static void add_component(perception *senses, const found_components *found, component_kind kind)
{
    bool is_old = kind == PAWN_SENSING;
    bool sees = is_old ? may_be_on(found->sees_pawns) : kind == SIGHT;
    bool hears = is_old ? may_be_on(found->hears_noises) : kind == HEARING;
    for (sense_setting i = 0; i < SENSE_SETTINGS; i++) {
        double value = components[kind].settings[i].fallback;
        if (found->values[kind][i] && !ue_number(found->values[kind][i], &value))
            value = NAN;
        if (i == SENSE_MAX_AGE || (i == SENSE_HEARING ? hears : sees))
            senses->settings[i] = isnan(value) || isnan(senses->settings[i]) ? NAN : fmax(senses->settings[i], value);
    }
    senses->sees |= sees;
    senses->hears |= hears;
}

perception perception_of(const class_lineage *lineage, const cpp_index *sources, const char *native,
                         const ue_value *usual_sight)
{
    found_components found = {0};
    for (uint32_t i = 0; i < lineage->count; i++)
        add_blueprint(&found, lineage->blueprints[i]->package);
    const cpp_class *each = cpp_index_find(sources, native);
    for (int depth = 0; each && depth < MOST_ANCESTORS; each = cpp_index_find(sources, each->parent), depth++) {
        for (component_kind kind = 0; kind < COMPONENT_KINDS; kind++) {
            found.has[kind] |=
                ue_member(&each->senses, components[kind].class_name) && (kind == PAWN_SENSING || !found.has_list);
            add_values(&found, kind, &each->senses);
        }
    }
    add_values(&found, SIGHT, usual_sight);
    perception senses = {0};
    for (component_kind kind = 0; kind < COMPONENT_KINDS; kind++)
        if (found.has[kind])
            add_component(&senses, &found, kind);
    for (size_t i = 0; i < UNMAPPED_SIGHT_SETTINGS && found.has[SIGHT]; i++) {
        double value;
        if (found.unmapped[i] && (!ue_number(found.unmapped[i], &value) || value > 0))
            senses.lost[i] = unmapped[i];
    }
    senses.settings[SENSE_HALF_ANGLE] =
        senses.settings[SENSE_HALF_ANGLE] > 180 ? 180 : senses.settings[SENSE_HALF_ANGLE];
    return senses;
}
