/* Warns of misspelt names in a scenario. It may name conditions, actions, nodes and tags that its trees do not have, so
 * that is no error. But a name that is nearly one of the trees' own has no effect, and most likely was meant to. */
#ifndef CLI_SCENARIO_READ_SPELLING_H
#define CLI_SCENARIO_READ_SPELLING_H

#include "cli/scenario/read/common.h"

/* Call it once the trees are read. */
void collect_tree_names(scenario_reader *in);
void free_tree_names(scenario_reader *in);
void check_spelling(scenario_reader *in, tree_name_kind kind, const char *name, source_place place);

#endif
