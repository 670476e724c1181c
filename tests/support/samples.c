#include "tests/support/samples.h"

#include <stdio.h>

void sample(samples *taken, double value)
{
    if (ARRAY_PUSH(*taken, value))
        return;
    fputs("out of memory\n", stderr);
    exit(EXIT_FAILURE);
}

static int by_value(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double percentile(samples *taken, double share)
{
    qsort(taken->items, taken->count, sizeof(double), by_value);
    return taken->items[(size_t)(share * (taken->count - 1) + 0.5)];
}
