/* The rows of a query's generators and tests (B98), after their rules. rows.h says how to read one. */
#include "core/tree/types/query_parts.h"
#include "core/base/limits.h"
#include "core/tree/types/rows.h"

generator_kind generator_kind_of(const node_def *generator)
{
    return (generator_kind)(generator->type - query_generators.types);
}

static void check_layout(const node_check *check)
{
    point_layout layout = {.kind = generator_kind_of(check->node)};
    bool is_fixed = true;
    for (layout_amount amount = 0; amount < LAYOUT_AMOUNTS; amount++) {
        layout.amounts[amount] = generator_amount(check->node, amount).value;
        is_fixed &= generator_amount(check->node, amount).key == KEY_NONE;
    }
    if (node_find_param(check->node, "count") && check_presence(check, "count") == PARAM_GIVEN &&
        check_presence(check, "spacing") == PARAM_GIVEN)
        check_fail(check, "spacing", "give either 'count' or 'spacing'");
    else if (is_fixed && layout_points(&layout) > LIMIT_QUERY_ITEMS)
        report_error(check->found, check->node->place,
                     "this %s generator has %.10g points, over a query's limit of %d items", check->node->type->name,
                     layout_points(&layout), LIMIT_QUERY_ITEMS);
    else if (is_fixed && layout.kind == GENERATE_RINGS &&
             layout.amounts[LAYOUT_INNER_RADIUS] > layout.amounts[LAYOUT_RADIUS])
        report_error(check->found, check->node->place,
                     "'inner_radius' (%g) is over 'radius' (%g), so there are no rings",
                     layout.amounts[LAYOUT_INNER_RADIUS], layout.amounts[LAYOUT_RADIUS]);
    else if (is_fixed && layout_points(&layout) < 1)
        report_error(check->found, check->node->place, "this %s generator has no points", check->node->type->name);
}

static void check_limits(const node_check *check)
{
    number_param least = node_param(check->node, "min")->number, most = node_param(check->node, "max")->number;
    if (least.key == KEY_NONE && most.key == KEY_NONE && least.value > most.value)
        check_fail(check, "max", "it is below 'min', so no item can pass");
}

static void check_option(const node_check *check, const node_def *option, bool wants_actors)
{
    node_def_list generate = node_param(option, "generate")->parts, tests = node_param(option, "tests")->parts;
    bool gives_points = generate.count && generator_kind_of(generate.items) < GENERATE_ACTORS;
    if (gives_points && wants_actors)
        report_error(check->found, generate.items->place, "%s gives points, which an actor key cannot hold",
                     generate.items->name);
    for (uint32_t i = 0; i < tests.count; i++)
        if (gives_points && node_find_param(&tests.items[i], "tags"))
            report_error(check->found, tests.items[i].place, "only actors have tags, and %s gives points",
                         generate.items->name);
    if (node_param(option, "otherwise")->parts.count)
        check_option(check, node_param(option, "otherwise")->parts.items, wants_actors);
}

void check_query(const node_check *check)
{
    const key_def *key = node_subject_key(check->tree, check->node);
    check_writable(check, "key");
    check_option(check, check->node, key && key->type == KEY_ACTOR);
}

static bool is_given(const node_def *part, const char *name)
{
    const param_info *info = node_type_param(part->type, name);
    return info && !node_param_is_implied(NULL, part, info, ABORTS_NONE);
}

bool query_test_scores(const node_def *test)
{
    return is_given(test, "weight");
}

bool query_test_filters(const node_def *test)
{
    if (node_find_param(test, "want"))
        return !node_flag(test, "score_only");
    return is_given(test, "min") || is_given(test, "max") || test->type->always_filters;
}

static void lint_option(const node_lint *lint, const node_def *option)
{
    node_def_list tests = node_param(option, "tests")->parts, otherwise = node_param(option, "otherwise")->parts;
    for (const node_def *test = tests.items; test && test < tests.items + tests.count; test++)
        if (!query_test_scores(test) && !query_test_filters(test))
            report_warning(lint->found, test->place, "this %s test has no effect without %s", test->type->name,
                           node_find_param(test, "want") ? "a 'weight'" : "a 'weight', 'min' or 'max'");
    if (otherwise.count)
        lint_option(lint, otherwise.items);
}

void lint_query(const node_lint *lint)
{
    lint_option(lint, lint->node);
}

/* clang-format off */
#define ROLE_PARAMS
#define PART(name, about) ROW(ROLE_SERVICE, name, NULL, about)
#define WHOLE(name, fallback, about) NUMBER(name, fallback, 1, LIMIT_QUERY_ITEMS, about, .is_whole = true)
#define ARC(fallback) \
    NUMBER("arc", fallback, 0, 360, "The whole angle that the points span, in degrees."), \
    OPTIONAL_KEY("toward", PLACE, NULL, NULL, "Where the middle of the arc points. Default: ahead.")
#define RING_POINTS \
    WHOLE("count", "8", "Points on a circle."), \
    LENGTH("spacing", NULL, NULL, "The way between two points, in place of a count.")

/* In the order of generator_kind. */
static const node_type generators[] = {
    {PART("grid", "Points in a square."),
     PARAMS(AROUND,
            LENGTH("radius", "500", NULL, "Half the side."),
            LENGTH("spacing", "100", NULL, "The way between two points."),
            FLAG("reachable", "false", NULL, "Only points that can be reached from the centre."),
            FILTER),
     .check = check_layout},
    {PART("circle", "Points on a circle, each pulled in to where a walk from the centre stops."),
     PARAMS(AROUND, LENGTH("radius", "1000", NULL, "Its radius."), RING_POINTS, ARC("360"),
            FLAG("pull_in", "true", NULL, "Stop each point at the first wall or ledge."), FILTER),
     .check = check_layout},
    {PART("rings", "Points on several circles."),
     PARAMS(AROUND,
            LENGTH("radius", "1000", NULL, "That of the outer ring."),
            LENGTH("inner_radius", "300", NULL, "That of the inner ring."),
            WHOLE("rings", "3", "Their number."),
            RING_POINTS, ARC("360"),
            FLAG("spiral", "false", NULL, "Turn each ring a little further than the one inside it."),
            FILTER),
     .check = check_layout},
    {PART("cone", "Points on rays that fan out."),
     PARAMS(AROUND,
            LENGTH("radius", "1000", NULL, "The length of a ray."),
            LENGTH("spacing", "100", NULL, "The way between two points of a ray."),
            ARC("90"),
            NUMBER("angle_step", "10", 1, 360, "Degrees between two rays."),
            FLAG("include_centre", "false", NULL, "Add the centre as the last point."),
            FILTER),
     .check = check_layout},
    {PART("actors", "The actors near a place, without the agent's own."),
     PARAMS(AROUND, LENGTH("radius", "500", NULL, "How far they may be."), ACTOR_FILTER)},
    {PART("sensed", "The actors that the agent's senses remember."),
     PARAMS(FLAG("seen_only", "false", NULL, "Only those that it sees."))},
    {0},
};

#define SCORE NUMBER("weight", "0", -MOST_WEIGHT, MOST_WEIGHT, "Its share of the score. A negative one prefers low values.")
#define YES_OR_NO \
    FLAG("want", "true", NULL, "The answer that an item must give."), \
    FLAG("score_only", "false", NULL, "Keep the items that give the other answer too."), \
    SCORE
#define CURVE \
    SCORE, \
    CHOICE("curve", WORDS("linear", "square", "inverse_linear", "square_root", "constant"), "linear", NULL, \
           "How a value from 0 to 1 becomes a score."), \
    CHOICE("normalize", WORDS("absolute", "relative"), "absolute", NULL, \
           "Whether values are scaled from 0, or from the least of them.")
#define LENGTHS \
    LENGTH("min", "0", NULL, "The least that passes."), \
    LENGTH("max", NULL, NULL, "The most that passes."), \
    LENGTH("ideal", NULL, NULL, "The value that scores best. Default: the highest."), CURVE
#define NUMBERS(least, fallback) \
    NUMBER("min", fallback, least, 1, "The least that passes."), \
    NUMBER("max", "1", least, 1, "The most that passes."), \
    NUMBER("ideal", NULL, least, 1, "The value that scores best. Default: the highest."), CURVE
#define FROM(about) OPTIONAL_KEY("from", PLACE, "SelfActor", NULL, about)
#define FLAT CHOICE("distance", WORDS("3d", "2d"), "3d", NULL, "Whether heights count.")

/* In the order of test_kind, which is that of their cost. */
static const node_type tests[] = {
    {PART("distance", "The distance between the item and a place."),
     PARAMS(OPTIONAL_KEY("to", PLACE, "SelfActor", NULL, "The place."),
            CHOICE("distance", WORDS("3d", "2d", "vertical"), "3d", NULL, "Whether heights count, or only they."),
            LENGTHS),
     .check = check_limits},
    {PART("dot", "The cosine between two directions from a place: to the item, and ahead or to another place."),
     PARAMS(FROM("Where both directions start."),
            OPTIONAL_KEY("toward", PLACE, NULL, NULL, "Where the second points. Default: ahead."),
            FLAT, FLAG("absolute", "false", NULL, "Drop the cosine's sign."), NUMBERS(-1, "-1")),
     .check = check_limits},
    {PART("random", "A draw from 0 to 1."), PARAMS(NUMBERS(0, "0")), .check = check_limits},
    {PART("tags", "Whether an actor has tags."),
     PARAMS(REQUIRED(PARAM_TAGS, "tags", NULL, "The tags."),
            CHOICE("match", WORDS("any", "all"), "any", NULL, "How many of them it must have."), YES_OR_NO)},
    {PART("path", "Whether a whole path leads to the item."), PARAMS(FROM("Where it starts."), FILTER, YES_OR_NO)},
    {PART("free", "Whether no wall and no other actor is within a radius of the item."),
     PARAMS(LENGTH("radius", "50", NULL, "The radius."), YES_OR_NO)},
    {PART("visible", "Whether a place sees an actor of the agent's size that stands at the item."),
     PARAMS(FROM("The place."), YES_OR_NO)},
    {PART("path_length", "The length of the path to the item. One without a whole path is dropped."),
     PARAMS(FROM("Where it starts."), FILTER, LENGTHS),
     .check = check_limits, .always_filters = true},
    {0},
};

static const node_type options[] = {
    {PART("otherwise", "Another generator with its tests."), PARAMS(QUERY_OPTION)},
    {0},
};
/* clang-format on */

const part_set query_generators = {"generator", generators, 0};
const part_set query_tests = {"test", tests, LIMIT_QUERY_TESTS};
const part_set query_options = {"option", options, 0};
