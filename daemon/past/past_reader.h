/* Reads a world's past, while the world ticks on and the keeper drops what is old. */
#ifndef DAEMON_PAST_PAST_READER_H
#define DAEMON_PAST_PAST_READER_H

#include "daemon/journal/reader.h"
#include "daemon/past/keeper.h"

typedef struct past_source {
    struct past_keeper *keeper;
    const struct settings *settings;
    const char *world;
} past_source;

/* Gives the entries after `*mark`, up to the one numbered `last`, and moves the mark past each before it is given. They
 * come from the kept files and then from the journal itself. It ends early if the visitor stops it, or at a hole. It
 * fails only when memory runs out. */
bool past_read_entries(past_source source, journal_mark *mark, uint64_t last, entry_visitor *visit, void *context,
                       error *err);
/* Replaces `contents`. */
bool past_read_file(past_source source, const past_file *file, buffer *contents, error *err);

#endif
