/* An actor filter says whom a node looks for. A program lists its filters, and the spatial index keeps a set of actors
 * for each. */
#ifndef CORE_RUN_PROGRAM_ACTOR_FILTER_H
#define CORE_RUN_PROGRAM_ACTOR_FILTER_H

#include "core/base/names.h"
#include "core/tree/params.h"

typedef struct actor_filter {
    text_list tags;     /* Any of these, as in B41. None: any actor. */
    name_id class_name; /* As in B43. 0: any. */
    uint64_t id;        /* The same for equal filters. */
    const struct actor_filter *next;
} actor_filter;

#endif
