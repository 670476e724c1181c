/* Suites are linked so that the project's own allocations in their process pass through here. */
#ifndef TESTS_SUPPORT_ALLOCATION_H
#define TESTS_SUPPORT_ALLOCATION_H

#include <stdbool.h>
#include <stdint.h>

/* How many this thread has made. */
uint64_t allocation_count(void);
/* Makes this thread's nth allocation from now fail, counting from 1. */
void allocation_fail(uint64_t nth);
/* Calls that off, and returns whether it had happened. */
bool allocation_failed(void);

/* The same pair for the nth allocation of all threads together. */
void allocation_fail_anywhere(uint64_t nth);
bool allocation_failed_anywhere(void);

#endif
