/* What a scenario says about its own trace: `show_keys`, `require` and `expect`. */
#ifndef CLI_SCENARIO_READ_CHECKS_H
#define CLI_SCENARIO_READ_CHECKS_H

#include "cli/scenario/read/common.h"

/* After the trees and the agents. */
void read_checks(scenario_reader *in, const doc_value *root);

#endif
