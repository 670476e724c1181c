/* What a soak measures, and whether it stayed flat. */
#ifndef TESTS_SYSTEM_SOAK_GAUGES_H
#define TESTS_SYSTEM_SOAK_GAUGES_H

#include "core/base/array.h"
#include "tests/support/daemon.h"

enum { GAUGE_COUNT = 8 };

typedef struct reading {
    long values[GAUGE_COUNT];
} reading;

typedef ARRAY(reading) reading_list;

reading gauges_read(const test_daemon *daemon, pid_t resident);
/* Prints each gauge's median in each quarter of the run. The first quarter is for warming up: false if the last
 * exceeds the second by more than the gauge allows. */
bool gauges_judge(const reading_list *readings);

#endif
