#include "cli/unreal/query/generators.h"

#include "cli/unreal/uasset/names.h"

#include <math.h>

enum { FULL_TURN = 360 };

typedef struct generator_reader {
    query_reader *in;
    const ue_value *properties;
    converted_option *option;
    doc_value *fields;
} generator_reader;

static void copy_amount(const generator_reader *at, const char *param, const char *property, double fallback)
{
    query_put_amount(at->in, at->fields, param, query_read_amount(at->in, at->properties, property, fallback));
}

static void copy_flag(const generator_reader *at, const char *param, const char *property)
{
    query_put_flag(at->in, at->fields, param, query_read_fixed(at->in, at->properties, property, false) != 0);
}

/* Returns the centre's key. */
static const char *begin_points(const generator_reader *at, const char *type, const char *centre_property)
{
    const char *centre = query_read_place(at->in, at->properties, centre_property);
    query_put_text(at->in, at->fields, "type", type);
    query_put_text(at->in, at->fields, "around", centre);
    query_put_filter(at->in, at->fields, ue_member(at->properties, "ProjectionData"), "NavigationFilter");
    return centre;
}

static void read_grid(const generator_reader *at, double size)
{
    begin_points(at, "grid", "GenerateAround");
    copy_amount(at, "radius", "GridSize", size);
    copy_amount(at, "spacing", "SpaceBetween", 100);
}

static void read_simple_grid(const generator_reader *at)
{
    read_grid(at, 500);
}

static void read_pathing_grid(const generator_reader *at)
{
    read_grid(at, 1000);
    query_put_flag(at->in, at->fields, "reachable", true);
    query_put_filter(at->in, at->fields, at->properties, "NavigationFilter");
}

/* A grid that is narrower than its spacing has only its centre. */
static void read_current_location(const generator_reader *at)
{
    begin_points(at, "grid", "QueryContext");
    query_put_amount(at->in, at->fields, "radius", (query_amount){1, NULL});
}

/* Copse's arc points ahead of the agent, or from the centre to a place. */
static void read_arc_direction(const generator_reader *at, const char *centre)
{
    query_direction way =
        query_read_direction(at->in, at->properties, "ArcDirection", (query_direction){false, context_querier, NULL});
    bool is_ahead = way.is_facing ? !way.from || way.from == context_querier : !way.from || !way.to;
    if (!is_ahead && !way.is_facing && ue_same(way.from, centre) && way.to != context_item)
        query_put_text(at->in, at->fields, "toward", way.to);
    else if (!is_ahead)
        query_lacks(at->in, "has an ArcDirection that is neither the querier's facing nor a line from the centre");
}

static void read_circle(const generator_reader *at)
{
    const char *centre = begin_points(at, "circle", "CircleCenter");
    copy_amount(at, "radius", "CircleRadius", 1000);
    if (ue_same(query_read_enum(at->properties, "PointOnCircleSpacingMethod", ""), "ByNumberOfPoints"))
        copy_amount(at, "count", "NumberOfPoints", 8);
    else
        copy_amount(at, "spacing", "SpaceBetween", 50);
    copy_amount(at, "arc", "ArcAngle", FULL_TURN);
    if (ue_member_int(at->properties, "bDefineArc"))
        read_arc_direction(at, centre);
    if (query_read_fixed(at->in, at->properties, "ArcDirectionOffsetDegrees", 0) != 0)
        query_lacks(at->in, "has an ArcDirectionOffsetDegrees");
    const ue_value *trace = ue_member(at->properties, "TraceData");
    const char *mode = query_read_enum(trace, "TraceMode", "Navigation");
    query_put_flag(at->in, at->fields, "pull_in", !ue_same(mode, "None"));
    if (ue_same(mode, "Navigation"))
        query_put_filter(at->in, at->fields, trace, "NavigationFilter");
    else if (!ue_same(mode, "None"))
        query_lacks(at->in, "has the TraceMode %s", mode);
}

static void read_donut(const generator_reader *at)
{
    const char *centre = begin_points(at, "rings", "Center");
    copy_amount(at, "radius", "OuterRadius", 1000);
    copy_amount(at, "inner_radius", "InnerRadius", 300);
    copy_amount(at, "rings", "NumberOfRings", 3);
    if (ue_same(query_read_enum(at->properties, "PointOnRingSpacingMethod", ""), "BySpaceBetween"))
        copy_amount(at, "spacing", "SpaceBetweenPoints", 50);
    else
        copy_amount(at, "count", "PointsPerRing", 8);
    copy_flag(at, "spiral", "bUseSpiralPattern");
    if (!ue_member_int(at->properties, "bDefineArc"))
        return;
    /* This generator's angle is half the arc. */
    double arc = 2 * query_read_fixed(at->in, at->properties, "ArcAngle", FULL_TURN);
    query_put_amount(at->in, at->fields, "arc", (query_amount){fmin(arc, FULL_TURN), NULL});
    read_arc_direction(at, centre);
}

static void copy_cone_angle(const generator_reader *at, const char *param, const char *property, double fallback)
{
    query_amount angle = query_read_amount(at->in, at->properties, property, fallback);
    angle.value = fmin(fmax(angle.value, 1), FULL_TURN - 1);
    query_put_amount(at->in, at->fields, param, angle);
}

static void read_cone(const generator_reader *at)
{
    begin_points(at, "cone", "CenterActor");
    copy_amount(at, "radius", "Range", 1000);
    copy_amount(at, "spacing", "AlignedPointsDistance", 100);
    copy_cone_angle(at, "arc", "ConeDegrees", 90);
    copy_cone_angle(at, "angle_step", "AngleStep", 10);
    copy_flag(at, "include_centre", "bIncludeContextLocation");
}

/* NULL if the class admits every actor. */
static const char *actor_class(const generator_reader *at, const char *property)
{
    const ue_object *wanted = ue_member_object(at->properties, property);
    return wanted && !ue_same(wanted->name, "Actor") ? convert_class_name(at->in->conversion, wanted->name) : NULL;
}

static void read_actors(const generator_reader *at)
{
    const double everywhere = 1e9;
    const char *wanted = actor_class(at, "SearchedActorClass");
    at->option->gives_actors = true;
    query_put_text(at->in, at->fields, "type", "actors");
    if (query_read_fixed(at->in, at->properties, "GenerateOnlyActorsInRadius", true) != 0) {
        query_put_text(at->in, at->fields, "around", query_read_place(at->in, at->properties, "SearchCenter"));
        copy_amount(at, "radius", "SearchRadius", 500);
    } else {
        query_put_amount(at->in, at->fields, "radius", (query_amount){everywhere, NULL});
    }
    if (wanted)
        query_put_text(at->in, at->fields, "class", wanted);
}

static void read_perceived(const generator_reader *at)
{
    at->option->gives_actors = true;
    query_put_text(at->in, at->fields, "type", "sensed");
    query_put_flag(at->in, at->fields, "seen_only",
                   query_read_fixed(at->in, at->properties, "bIncludeKnownActors", true) == 0);
    if (actor_class(at, "AllowedActorClass"))
        query_lacks(at->in, "has an AllowedActorClass");
    if (ue_member_object(at->properties, "SenseToUse"))
        query_lacks(at->in, "has a SenseToUse");
    if (query_read_place(at->in, at->properties, "ListenerContext") != context_querier)
        query_lacks(at->in, "has another listener than the querier");
    query_amount radius = query_read_amount(at->in, at->properties, "SearchRadius", -1);
    if (!radius.key && radius.value <= 0)
        return;
    doc_value near = field_empty(DOC_MAP);
    query_put_text(at->in, &near, "type", "distance");
    query_put_amount(at->in, &near, "max", radius);
    fields_put(at->in->conversion, &at->option->tests, NULL, near);
}

static const struct {
    const char *name;
    void (*read)(const generator_reader *at);
} generators[] = {{"SimpleGrid", read_simple_grid},
                  {"PathingGrid", read_pathing_grid},
                  {"CurrentLocation", read_current_location},
                  {"OnCircle", read_circle},
                  {"Donut", read_donut},
                  {"Cone", read_cone},
                  {"ActorsOfClass", read_actors},
                  {"PerceivedActors", read_perceived}};

converted_option query_convert_generator(query_reader *in, const ue_object *generator)
{
    static const char stem[] = "EnvQueryGenerator_";
    converted_option option = {.generate = field_empty(DOC_MAP), .tests = field_empty(DOC_LIST)};
    generator_reader at = {.in = in, .option = &option, .fields = &option.generate};
    const char *name = query_begin_part(in, generator, stem, &at.properties);
    option.sorts_tests = !name || query_read_fixed(in, at.properties, "bAutoSortTests", true) != 0;
    const ue_value *only = name && ue_same(name, "Composite") ? ue_member_items(at.properties, "Generators") : NULL;
    if (only && only->object && !only->next)
        name = query_begin_part(in, only->object, stem, &at.properties);
    for (size_t i = 0; name && i < COUNT_OF(generators); i++)
        if (ue_same(name, generators[i].name)) {
            generators[i].read(&at);
            return option;
        }
    if (name)
        query_lacks(in, "has no counterpart");
    return option;
}
