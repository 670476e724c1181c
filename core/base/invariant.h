/* Invariants are facts that Copse's own code keeps true, whatever its input. A broken one is a fault in Copse, so the
 * test, sanitizer and fuzz builds stop there. Whatever comes from a client, a file or shared memory is no invariant:
 * it is checked in every build, and gets an error. */
#ifndef CORE_BASE_INVARIANT_H
#define CORE_BASE_INVARIANT_H

#ifdef COPSE_ASSERTIONS
#undef NDEBUG
#include <assert.h>
#define ASSERT(condition) assert(condition)
#else
/* The condition is compiled but never evaluated, so it cannot go stale and leaves no variable unused. */
#define ASSERT(condition) ((void)sizeof(!(condition)))
#endif

#endif
