/* A place query laid open, for a designer to tune it. It is run as things are now, and changes nothing. */
#ifndef CORE_RUN_QUERY_REPORT_H
#define CORE_RUN_QUERY_REPORT_H

#include "core/base/limits.h"
#include "core/run/sim.h"

typedef struct query_item {
    vec3 place;
    uint32_t slot;      /* Of an actor; UINT32_MAX for a point. */
    uint32_t number;    /* In the order of generation. */
    int32_t dropped_by; /* The position in the document of the test that dropped it, or -1. */
    double score;
    float values[LIMIT_QUERY_TESTS]; /* By that position. NaN if the test was skipped, not reached or had no value. */
} query_item;

/* One generator with its tests. It lasts until the callback returns. */
typedef struct query_report {
    const char *node, *generator;
    const char *obstacle; /* Why the generator gave nothing, or "". */
    uint32_t test_count;
    const char *tests[LIMIT_QUERY_TESTS];
    bool is_yes_or_no[LIMIT_QUERY_TESTS];
    const query_item *items; /* The best first, and the dropped ones last. */
    uint32_t item_count;
    const query_item *picked; /* NULL if none is left. */
} query_report;

/* Reports each option that the first query of that name tries. With an empty name, it is the agent's first query. */
bool sim_report_query(const sim *world, actor_ref actor, span node,
                      void (*visit)(void *context, const query_report *option), void *context, error *err);

#endif
