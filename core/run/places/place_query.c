#include "core/run/places/place_query.h"

#include "core/tree/types/query_parts.h"

#include <math.h>

static key_index key_or_none(const node_def *part, const char *name)
{
    const param_value *value = node_find_param(part, name);
    return value ? value->key : KEY_NONE;
}

static number_param number_or(const node_def *part, const char *name, float fallback)
{
    const param_value *value = node_find_param(part, name);
    return value ? value->number : (number_param){fallback, KEY_NONE};
}

static bool chose(const node_def *part, const char *name, const char *word)
{
    return node_find_param(part, name) && node_chose(part, name, word);
}

static query_generator prepare_generator(node_setup *setup, const node_def *part)
{
    query_generator made = {.name = part->type->name,
                            .kind = generator_kind_of(part),
                            .around = key_or_none(part, "around"),
                            .toward = key_or_none(part, "toward"),
                            .reachable = node_flag(part, "reachable"),
                            .pulls_in = node_flag(part, "pull_in"),
                            .spirals = node_flag(part, "spiral"),
                            .includes_centre = node_flag(part, "include_centre"),
                            .seen_only = node_flag(part, "seen_only"),
                            .filter = node_name_of(part, NAMES_FILTER)};
    for (layout_amount amount = 0; amount < LAYOUT_AMOUNTS; amount++)
        made.amounts[amount] = generator_amount(part, amount);
    if (made.kind == GENERATE_ACTORS)
        made.actors = setup_index_actors(setup, part);
    return made;
}

static query_test prepare_test(node_setup *setup, const node_def *part, uint32_t position)
{
    query_test made = {.name = part->type->name,
                       .position = position,
                       .kind = (test_kind)(part->type - query_tests.types),
                       .place = key_or_none(part, node_find_param(part, "to") ? "to" : "from"),
                       .toward = key_or_none(part, "toward"),
                       .least = number_or(part, "min", 0),
                       .most = number_or(part, "max", INFINITY),
                       .ideal = number_or(part, "ideal", INFINITY),
                       .weight = number_or(part, "weight", 0),
                       .radius = number_or(part, "radius", 0),
                       .is_yes_or_no = node_find_param(part, "want"),
                       .wanted = node_flag(part, "want"),
                       .filters = query_test_filters(part),
                       .scores = query_test_scores(part),
                       .is_relative = chose(part, "normalize", "relative"),
                       .is_flat = chose(part, "distance", "2d"),
                       .is_vertical =
                           part->type == &query_tests.types[TEST_DISTANCE] && chose(part, "distance", "vertical"),
                       .is_absolute = node_flag(part, "absolute"),
                       .needs_all = chose(part, "match", "all"),
                       .filter = node_name_of(part, NAMES_FILTER)};
    made.curve = made.is_yes_or_no ? CURVE_LINEAR : node_param(part, "curve")->choice;
    if (made.kind == TEST_TAGS)
        made.tags = node_param(part, "tags")->tags;
    if (made.kind == TEST_FREE)
        made.actors = setup_index_actors(setup, part);
    setup->program->needs_walls |= made.kind == TEST_FREE || made.kind == TEST_VISIBLE;
    return made;
}

/* As in Unreal: tests that filter before those that only score, and cheap ones first. The order changes scores, since
 * a test scales its values over the items that are left. */
static int by_turn(const void *left, const void *right)
{
    const query_test *a = left, *b = right;
    if (a->filters != b->filters)
        return b->filters - a->filters;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : (int)a->position - (int)b->position;
}

/* Moves the costliest test that only filters to the end. False if there is none. */
static bool put_filter_last(query_test *tests, uint32_t count)
{
    for (uint32_t i = count; i--;) {
        query_test test = tests[i];
        /* A draw must not depend on how many items are tested. */
        if (!test.filters || test.scores || test.kind == TEST_RANDOM)
            continue;
        memmove(tests + i, tests + i + 1, (count - 1 - i) * sizeof test);
        tests[count - 1] = test;
        return true;
    }
    return false;
}

static const query_option *prepare_option(node_setup *setup, const node_def *def, bool takes_best)
{
    node_def_list parts = node_param(def, "tests")->parts, otherwise = node_param(def, "otherwise")->parts;
    query_option *option = setup_allocate(setup, 1, sizeof *option);
    query_test *tests = setup_allocate(setup, parts.count, sizeof *tests);
    if (!option || !tests)
        return NULL;
    for (uint32_t i = 0; i < parts.count; i++)
        tests[i] = prepare_test(setup, &parts.items[i], i);
    qsort(tests, parts.count, sizeof *tests, by_turn);
    option->generator = prepare_generator(setup, node_param(def, "generate")->parts.items);
    option->tests = tests;
    option->test_count = parts.count;
    option->last_is_lazy = takes_best && put_filter_last(tests, parts.count);
    option->otherwise = otherwise.count ? prepare_option(setup, otherwise.items, takes_best) : NULL;
    return option;
}

const place_query *place_query_prepare(node_setup *setup)
{
    const node_def *def = setup->def;
    place_query *query = setup_allocate(setup, 1, sizeof *query);
    if (!query)
        return NULL;
    bool takes_best = node_chose(def, "pick", "best");
    *query = (place_query){.first = prepare_option(setup, def, takes_best),
                           .key = node_param(def, "key")->key,
                           .share_of_best = takes_best                          ? 0
                                            : node_chose(def, "pick", "best_5") ? 0.95
                                                                                : 0.75,
                           .clears_on_fail = node_flag(def, "clear_on_fail"),
                           .handle = setup->node ? setup->node->handle : setup->attachment->handle,
                           .task = setup->node ? setup->node->index : NO_NODE,
                           .service = setup->node ? NO_ATTACHMENT : setup->attachment->index,
                           .next = setup->program->queries};
    return setup->program->queries = query;
}
