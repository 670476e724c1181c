/* A place query (B98) made ready to run: its options, each with a generator and its tests in the order in which they
 * run. */
#ifndef CORE_RUN_PLACES_PLACE_QUERY_H
#define CORE_RUN_PLACES_PLACE_QUERY_H

#include "core/run/program/node_setup.h"
#include "core/tree/types/query_layout.h"

typedef struct query_generator {
    const char *name;
    generator_kind kind;
    number_param amounts[LAYOUT_AMOUNTS];
    key_index around, toward;
    bool reachable, pulls_in, spirals, includes_centre, seen_only;
    const char *filter;
    const actor_filter *actors;
} query_generator;

/* Cheap ones first. */
typedef enum test_kind {
    TEST_DISTANCE,
    TEST_DOT,
    TEST_RANDOM,
    TEST_TAGS,
    TEST_PATH,
    TEST_FREE,
    TEST_VISIBLE,
    TEST_PATH_LENGTH
} test_kind;
typedef enum score_curve {
    CURVE_LINEAR,
    CURVE_SQUARE,
    CURVE_INVERSE_LINEAR,
    CURVE_SQUARE_ROOT,
    CURVE_CONSTANT
} score_curve;

typedef struct query_test {
    const char *name;
    uint32_t position; /* In the document. */
    test_kind kind;
    key_index place, toward;
    number_param least, most, ideal, weight, radius;
    score_curve curve;
    bool is_yes_or_no, wanted, filters, scores, is_relative, is_flat, is_vertical, is_absolute, needs_all;
    text_list tags;
    const char *filter;
    const actor_filter *actors;
} query_test;

typedef struct query_option {
    query_generator generator;
    const query_test *tests;
    uint32_t test_count;
    bool last_is_lazy; /* The last test only filters, and may stop at the best item that passes. */
    const struct query_option *otherwise;
} query_option;

typedef struct place_query {
    const query_option *first;
    key_index key;
    double share_of_best; /* That an item's score must reach for a random pick; 0 to take the best. */
    bool clears_on_fail;
    uint32_t handle;
    node_index task; /* One of these two is NO_NODE or NO_ATTACHMENT. */
    attachment_index service;
    const struct place_query *next;
} place_query;

/* For the `prepare` hook of a task or service. Lists it among the program's queries. NULL if the setup has failed. */
const place_query *place_query_prepare(node_setup *setup);

#endif
