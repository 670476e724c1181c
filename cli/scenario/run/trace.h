/* Comparing two traces, given as lines that each end with a line break. */
#ifndef CLI_SCENARIO_RUN_TRACE_H
#define CLI_SCENARIO_RUN_TRACE_H

#include "core/base/buffer.h"

/* Appends the first differences with a few lines around them: "-" for a line that only `expected` has, "+" for one
 * that only `actual` has. Returns how many lines are alike at the start. */
uint32_t trace_diff(span expected, span actual, buffer *out);

#endif
