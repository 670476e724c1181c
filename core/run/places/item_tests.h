/* The tests of place queries: the value that each gives an item, and how values filter and score. */
#ifndef CORE_RUN_PLACES_ITEM_TESTS_H
#define CORE_RUN_PLACES_ITEM_TESTS_H

#include "core/run/places/query_run.h"

/* A test with its keys read. */
typedef struct bound_test {
    query_run *run;
    const query_test *test;
    vec3 place, direction;
    uint32_t place_slot; /* NO_SLOT for a vector. */
    float least, most;
    const actor_set *actors;
} bound_test;

/* False if a place that it needs is unset, so that it is skipped. */
bool test_bind(bound_test *bound, query_run *run, const query_test *test);
/* Gives the item its value, and drops it if it does not pass. Returns whether it is left. */
bool test_item(const bound_test *bound, query_item *item);
/* Adds to the score of each item that is left. */
void test_score(const bound_test *bound);
/* For one item. */
uint32_t test_estimate_work(const query_test *test);

#endif
