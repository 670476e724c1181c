/* Samples of a measure, for the benchmarks. A zeroed list is empty. */
#ifndef TESTS_SUPPORT_SAMPLES_H
#define TESTS_SUPPORT_SAMPLES_H

#include "core/base/array.h"

typedef ARRAY(double) samples;

/* A lack of memory ends the program. */
void sample(samples *taken, double value);
/* Sorts them. There is at least one. */
double percentile(samples *taken, double share);

#endif
