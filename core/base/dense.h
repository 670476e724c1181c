/* Memory that is read all over in every tick. */
#ifndef CORE_BASE_DENSE_H
#define CORE_BASE_DENSE_H

#include <stddef.h>

/* Aligned to a cache line, and in huge pages if it fills some and the system allows. Release it with free. */
void *dense_alloc(size_t size);

#endif
