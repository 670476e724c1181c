/* The parts of a query (B98) are its generators, tests and options. Each kind has a row, as a node type has. */
#ifndef CORE_TREE_TYPES_QUERY_PARTS_H
#define CORE_TREE_TYPES_QUERY_PARTS_H

#include "core/tree/type_rules.h"
#include "core/tree/types/query_layout.h"

/* For the rows of `run_query`, as a task and as a service. */
extern const part_set query_generators, query_tests, query_options;
void check_query(const node_check *check);
void lint_query(const node_lint *lint);

generator_kind generator_kind_of(const node_def *generator);
/* Whether a test adds to scores, and whether it drops items. */
bool query_test_scores(const node_def *test);
bool query_test_filters(const node_def *test);

#endif
