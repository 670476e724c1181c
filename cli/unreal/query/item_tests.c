#include "cli/unreal/query/item_tests.h"

#include "cli/unreal/uasset/names.h"
#include "core/base/limits.h"

#include <math.h>

/* Before this version, a reference value had the reverse effect. */
enum { VERSION_OF_REFERENCE_FIX = 2 };

typedef struct test_reader {
    query_reader *in;
    const ue_value *properties;
    doc_value fields;
    bool filters, scores, gives_actors;

    /* What the test's class fills in. */
    bool is_number, is_idle;
    bool is_opposite;   /* Copse's test answers yes where Unreal's answers no. */
    double least, most; /* Of its values. */
    double usual_limit; /* The default of both of its filter's limits. */
    const char *usual_curve;
} test_reader;

static void begin_test(test_reader *at, const char *type)
{
    query_put_text(at->in, &at->fields, "type", type);
}

static void begin_number(test_reader *at, const char *type, double least, double most)
{
    begin_test(at, type);
    at->is_number = true;
    at->least = least;
    at->most = most;
    at->usual_curve = "Linear";
}

static void copy_place(test_reader *at, const char *param, const char *property)
{
    query_put_text(at->in, &at->fields, param, query_read_place(at->in, at->properties, property));
}

/* ---- The classes ---- */

static void read_distance(test_reader *at)
{
    static const char *const modes[][2] = {
        {"Distance3D", "3d"}, {"Distance2D", "2d"}, {"DistanceAbsoluteZ", "vertical"}};
    const char *mode = query_read_enum(at->properties, "TestMode", "Distance3D");
    begin_number(at, "distance", 0, INFINITY);
    copy_place(at, "to", "DistanceTo");
    for (size_t i = 0; i < COUNT_OF(modes); i++)
        if (ue_same(mode, modes[i][0]))
            query_put_text(at->in, &at->fields, "distance", modes[i][1]);
    if (!doc_get(&at->fields, "distance"))
        query_lacks(at->in, "has the TestMode %s", mode);
}

static query_direction reversed(query_direction line)
{
    return (query_direction){false, line.to, line.from};
}

/* Copse has one line from a place to the item, and one from the same place to another or ahead. The order of Unreal's
 * two lines does not matter, and neither does turning both round. */
static void read_dot(test_reader *at)
{
    query_direction a =
        query_read_direction(at->in, at->properties, "LineA", (query_direction){true, context_querier, NULL});
    query_direction b =
        query_read_direction(at->in, at->properties, "LineB", (query_direction){false, context_querier, context_item});
    bool is_absolute = ue_member_int(at->properties, "bAbsoluteValue");
    bool a_has_item = a.from == context_item || a.to == context_item;
    query_direction to_item = a_has_item ? a : b, other = a_has_item ? b : a;
    bool is_negated = !to_item.is_facing && to_item.from == context_item;
    to_item = is_negated ? reversed(to_item) : to_item;
    if (other.to && to_item.from && ue_same(other.to, to_item.from)) {
        other = reversed(other);
        is_negated = !is_negated;
    }
    begin_number(at, "dot", -1, 1);
    if (to_item.to != context_item || !to_item.from || to_item.from == context_item || !other.from ||
        !ue_same(other.from, to_item.from) || (!other.is_facing && (!other.to || other.to == context_item)) ||
        (is_negated && !is_absolute)) {
        query_lacks(at->in, "has lines that do not both start at one place, with one leading to the item");
        return;
    }
    query_put_text(at->in, &at->fields, "from", to_item.from);
    if (other.to)
        query_put_text(at->in, &at->fields, "toward", other.to);
    if (ue_same(query_read_enum(at->properties, "TestMode", ""), "Dot2D"))
        query_put_text(at->in, &at->fields, "distance", "2d");
    query_put_flag(at->in, &at->fields, "absolute", is_absolute);
}

static void read_random(test_reader *at)
{
    begin_number(at, "random", 0, 1);
}

static void read_trace(test_reader *at)
{
    const ue_value *trace = ue_member(at->properties, "TraceData");
    const char *mode = query_read_enum(trace, "TraceMode", "Geometry"),
               *shape = query_read_enum(trace, "TraceShape", "Line");
    const char *channel =
        query_read_enum(trace, "SerializedChannel", query_read_enum(trace, "TraceChannel", "ECC_Visibility"));
    begin_test(at, "visible");
    copy_place(at, "from", "Context");
    at->is_opposite = true;
    if (!ue_same(mode, "Geometry") && !ue_same(mode, "GeometryByChannel"))
        query_lacks(at->in, "has the TraceMode %s", mode);
    else if (!ue_same(shape, "Line"))
        query_lacks(at->in, "has the TraceShape %s", shape);
    else if (!ue_same(channel, "ECC_Visibility") && !ue_same(channel, "TraceTypeQuery1"))
        query_lacks(at->in, "has the channel %s", channel);
}

static void read_pathfinding(test_reader *at)
{
    const char *mode = query_read_enum(at->properties, "TestMode", "PathExist");
    if (ue_same(mode, "PathExist"))
        begin_test(at, "path");
    else if (ue_same(mode, "PathLength"))
        begin_number(at, "path_length", 0, INFINITY);
    else
        query_lacks(at->in, "has the TestMode %s", mode);
    at->usual_limit = 1000;
    at->usual_curve = "Constant";
    copy_place(at, "from", "Context");
    query_put_filter(at->in, &at->fields, at->properties, "FilterClass");
}

static void add_tag(test_reader *at, doc_value *tags, const ue_value *tag)
{
    const char *name = tag && tag->text ? tag->text : ue_member_text(tag, "TagName");
    if (ue_is_none(name) || tags->count == UINT8_MAX)
        query_lacks(at->in, "has a tag that cannot be read");
    else
        fields_put(at->in->conversion, tags, NULL, field_text(convert_name(at->in->conversion, name)));
}

/* A tag query's stream is a version, a 1 if it has an expression, and that expression's kind. Those about a list of
 * tags go on with a count and as many positions in the dictionary. Returns whether all the tags must match. */
static bool read_tag_query(test_reader *at, const ue_value *query, doc_value *tags)
{
    enum { ANY_TAGS = 1, ALL_TAGS, NO_TAGS };
    int64_t head[4] = {0};
    const ue_value *token = ue_member_items(query, "QueryTokenStream");
    for (size_t i = 0; token && i < COUNT_OF(head); i++, token = token->next)
        head[i] = token->integer;
    if (head[1] != 1 || head[2] < ANY_TAGS || head[2] > NO_TAGS) {
        query_lacks(at->in, "has a TagQueryToMatch that is not one list of tags");
        return false;
    }
    for (int64_t i = 0; token && i < head[3] && i < UINT8_MAX; i++, token = token->next) {
        const ue_value *tag = ue_member_items(query, "TagDictionary");
        for (int64_t position = 0; tag && position < token->integer; position++)
            tag = tag->next;
        add_tag(at, tags, tag);
    }
    at->is_opposite = head[2] == NO_TAGS;
    return head[2] == ALL_TAGS;
}

static void read_tags(test_reader *at)
{
    const ue_value *query = ue_member(at->properties, "TagQueryToMatch");
    doc_value tags = field_empty(DOC_LIST);
    at->is_idle = !at->gives_actors; /* Unreal drops a test that does not suit the items. */
    if (at->is_idle)
        return;
    bool needs_all =
        query ? read_tag_query(at, query, &tags) : ue_same(query_read_enum(at->properties, "TagsToMatch", ""), "All");
    for (const ue_value *each = query ? NULL : ue_member_items(at->properties, "GameplayTags"); each; each = each->next)
        add_tag(at, &tags, each);
    begin_test(at, "tags");
    fields_put(at->in->conversion, &at->fields, "tags", tags);
    query_put_text(at->in, &at->fields, "match", needs_all ? "all" : "any");
}

static void read_overlap(test_reader *at)
{
    const ue_value *shape = ue_member(at->properties, "OverlapData");
    const char *kind = query_read_enum(shape, "OverlapShape", "Box");
    const char *channel = query_read_enum(shape, "OverlapChannel", "ECC_WorldStatic");
    begin_test(at, "free");
    query_put_amount(at->in, &at->fields, "radius", query_read_amount(at->in, shape, "ExtentX", 10));
    at->is_opposite = true;
    const ue_value *x = ue_member_items(shape, "ShapeOffset");
    if (x && x->next && (x->real != 0 || x->next->real != 0))
        query_lacks(at->in, "has a ShapeOffset to the side");
    if (!ue_same(kind, "Sphere") && !ue_same(kind, "Capsule"))
        query_lacks(at->in, "has the OverlapShape %s", kind);
    else if (!ue_same(channel, "ECC_WorldStatic") && !ue_same(channel, "ECC_Pawn"))
        query_lacks(at->in, "has the channel %s", channel);
}

/* Copse's generators keep only the points that land on the mesh. All of those would get the same score. */
static void read_project(test_reader *at)
{
    at->is_idle = true;
    if (at->gives_actors || query_read_fixed(at->in, at->properties, "BoolValue", true) == 0 ||
        (at->scores && !at->in->picks_best))
        query_lacks(at->in, "does more than keep the points that are on the mesh");
}

static const struct {
    const char *name;
    void (*read)(test_reader *at);
} tests[] = {{"Distance", read_distance},       {"Dot", read_dot},
             {"Random", read_random},           {"Trace", read_trace},
             {"Pathfinding", read_pathfinding}, {"PathfindingBatch", read_pathfinding},
             {"GameplayTags", read_tags},       {"Overlap", read_overlap},
             {"Project", read_project}};

/* ---- What all classes have ---- */

/* Returns whether an item can fail. */
static bool read_limits(test_reader *at)
{
    const char *kind = query_read_enum(at->properties, "FilterType", "Range");
    query_amount least = {at->least, NULL}, most = {at->most, NULL};
    if (!ue_same(kind, "Maximum"))
        least = query_read_amount(at->in, at->properties, "FloatValueMin", at->usual_limit);
    if (!ue_same(kind, "Minimum"))
        most = query_read_amount(at->in, at->properties, "FloatValueMax", at->usual_limit);
    if (least.key || least.value > at->least)
        query_put_amount(at->in, &at->fields, "min", least);
    if (most.key || most.value < at->most)
        query_put_amount(at->in, &at->fields, "max", most);
    return doc_get(&at->fields, "min") || doc_get(&at->fields, "max");
}

static bool is_relative(const test_reader *at)
{
    return ue_same(query_read_enum(at->properties, "NormalizationType", ""), "RelativeToScores");
}

static void read_scale(test_reader *at, query_amount *weight, const char **curve)
{
    static const char *const clamps[] = {"ClampMinType", "ClampMaxType"};
    for (size_t i = 0; i < COUNT_OF(clamps); i++)
        if (!ue_same(query_read_enum(at->properties, clamps[i], "None"), "None"))
            query_lacks(at->in, "has a %s", clamps[i]);
    if (is_relative(at))
        query_put_text(at->in, &at->fields, "normalize", "relative");
    if (!ue_member_int(at->properties, "bDefineReferenceValue"))
        return;
    query_put_amount(at->in, &at->fields, "ideal", query_read_amount(at->in, at->properties, "ReferenceValue", 0));
    if (ue_member_int(at->properties, "VerNum") >= VERSION_OF_REFERENCE_FIX)
        return;
    if (!weight->key)
        weight->value = -weight->value;
    else
        *curve = ue_same(*curve, "Linear") ? "InverseLinear" : ue_same(*curve, "InverseLinear") ? "Linear" : *curve;
}

/* Returns whether it adds to the score. */
static bool read_score(test_reader *at)
{
    static const char *const curves[][2] = {{"Linear", "linear"},
                                            {"Square", "square"},
                                            {"InverseLinear", "inverse_linear"},
                                            {"SquareRoot", "square_root"},
                                            {"Constant", "constant"}};
    query_amount weight = query_read_amount(at->in, at->properties, "ScoringFactor", 1);
    const char *curve = query_read_enum(at->properties, "ScoringEquation", at->usual_curve), *word = NULL;
    /* The items that pass a yes or no all have one value, and a scale without a length gives no score. */
    if ((!weight.key && weight.value == 0) || (!at->is_number && at->filters && is_relative(at)))
        return false;
    /* A context is one place here, and every other operator leaves one value as it is. Unreal's product starts at 0. */
    if (ue_same(query_read_enum(at->properties, "MultipleContextScoreOp", ""), "Multiply"))
        query_lacks(at->in, "has the MultipleContextScoreOp Multiply");
    if (at->is_number)
        read_scale(at, &weight, &curve);
    for (size_t i = 0; i < COUNT_OF(curves); i++)
        word = ue_same(curve, curves[i][0]) ? curves[i][1] : word;
    /* A yes or no has no curve in Copse. Only one curve changes a score of 0 or 1, as a negative weight does. */
    bool turns_round = !at->is_number && ue_same(curve, "InverseLinear");
    if (!word || (turns_round && weight.key))
        query_lacks(at->in, "has the ScoringEquation %s", curve);
    else if (at->is_number)
        query_put_text(at->in, &at->fields, "curve", word);
    weight.value *= turns_round ? -1 : 1;
    query_put_amount(at->in, &at->fields, "weight", weight);
    return true;
}

/* Returns false for a test that is to be left out. */
static bool read_test(test_reader *at, const ue_object *test)
{
    const char *name = query_begin_part(at->in, test, "EnvQueryTest_", &at->properties);
    size_t row = 0;
    while (name && row < COUNT_OF(tests) && !ue_same(name, tests[row].name))
        row++;
    if (row == COUNT_OF(tests))
        query_lacks(at->in, "has no counterpart");
    if (!name || row == COUNT_OF(tests))
        return false;
    const char *purpose = query_read_enum(at->properties, "TestPurpose", "FilterAndScore");
    at->filters = !ue_same(purpose, "Score");
    at->scores = !ue_same(purpose, "Filter");
    tests[row].read(at);
    if (at->is_idle)
        return false;
    if (at->is_number) {
        at->filters = at->filters && (read_limits(at) || ue_starts(name, "Pathfinding"));
    } else {
        bool wanted = query_read_fixed(at->in, at->properties, "BoolValue", true) != 0;
        query_put_flag(at->in, &at->fields, "want", wanted != at->is_opposite);
        query_put_flag(at->in, &at->fields, "score_only", !at->filters);
    }
    at->scores = at->scores && read_score(at);
    return at->filters || at->scores;
}

void query_convert_tests(query_reader *in, const ue_value *first, converted_option *option)
{
    bool has_scored = false;
    for (const ue_value *each = first; each && option->tests.count <= LIMIT_QUERY_TESTS; each = each->next) {
        test_reader at = {
            .in = in, .fields = field_empty(DOC_MAP), .gives_actors = option->gives_actors, .usual_curve = "Constant"};
        if (!each->object || !read_test(&at, each->object))
            continue;
        if (at.filters && has_scored && !option->sorts_tests)
            query_lacks(in, "filters after a score, with bAutoSortTests off");
        has_scored |= at.scores && at.is_number;
        fields_put(in->conversion, &option->tests, NULL, at.fields);
    }
}
