/* Growable typed arrays. A zeroed array is empty. */
#ifndef CORE_BASE_ARRAY_H
#define CORE_BASE_ARRAY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#define COUNT_OF(fixed) (sizeof(fixed) / sizeof((fixed)[0]))

#define ARRAY(type)                                                                                                    \
    struct {                                                                                                           \
        type *items;                                                                                                   \
        uint32_t count, capacity;                                                                                      \
    }

/* Returns the moved items. On failure it returns them unmoved, with `*capacity` still below `needed`. */
void *array_grow(void *items, uint32_t *capacity, size_t needed, size_t item_size);

/* These evaluate their arguments more than once. A failure leaves the array as it was. */
#define ARRAY_RESERVE(array, needed)                                                                                   \
    ((size_t)(needed) <= (array).capacity ||                                                                           \
     ((array).items = array_grow((array).items, &(array).capacity, (needed), sizeof *(array).items),                   \
      (size_t)(needed) <= (array).capacity))
#define ARRAY_PUSH(array, ...)                                                                                         \
    (ARRAY_RESERVE(array, (size_t)(array).count + 1) && ((array).items[(array).count] = __VA_ARGS__, ++(array).count))
#define ARRAY_FREE(array) (free((array).items), (array).items = NULL, (array).count = (array).capacity = 0)
#define ARRAY_EACH(each, array)                                                                                        \
    for (__typeof__(&*(array).items) each = (array).items; each && each < (array).items + (array).count; each++)

#endif
