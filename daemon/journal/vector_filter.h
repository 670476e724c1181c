/* Positions are most of a large tick's bytes, and as floats they hardly compress. The vector filter replaces each run
 * of bulk vectors by its difference from the same run a tick earlier, with the bytes sorted by significance. Most of
 * those are then zero. It loses nothing. A zeroed filter remembers no runs. */
#ifndef DAEMON_JOURNAL_VECTOR_FILTER_H
#define DAEMON_JOURNAL_VECTOR_FILTER_H

#include "core/base/array.h"
#include "core/base/buffer.h"

typedef ARRAY(uint32_t) axis_words;

typedef struct remembered_run {
    uint64_t key; /* Its column and first slot. */
    axis_words axes[3];
} remembered_run;

typedef struct vector_filter {
    ARRAY(remembered_run) runs;
    buffer planes;           /* Of one axis. */
    int64_t gives_way_until; /* Its owner may set this, as for thread_give_way_until. */
} vector_filter;

/* Takes the next bytes of the result. False stops the filter. */
typedef bool filter_sink(void *context, span bytes);

/* Gives the filtered form of a run of stored entries, which is as long as they are. False when memory runs out or the
 * sink stops it. */
bool vector_filter_apply(vector_filter *filter, span entries, filter_sink *sink, void *context);
/* Changes that form back, in place. The filter has undone all that the first one did before. The bytes are not trusted.
 * False when memory runs out. */
bool vector_filter_undo(vector_filter *filter, char *entries, size_t size);
void vector_filter_free(vector_filter *filter);

#endif
