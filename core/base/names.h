/* A name table interns texts: it stores each once and numbers them from 1 in order of arrival. A zeroed table is
 * empty. */
#ifndef CORE_BASE_NAMES_H
#define CORE_BASE_NAMES_H

#include "core/base/arena.h"
#include "core/base/array.h"
#include "core/base/buffer.h"
#include "core/base/map.h"

typedef uint32_t name_id; /* 0: no name. */

typedef struct name_table {
    ARRAY(const char *) texts; /* Name n is at n - 1. The texts never move. */
    map by_hash;
    arena storage;
} name_table;

/* `text` holds no NUL. Returns 0 when memory runs out. */
name_id names_intern(name_table *names, span text);
name_id names_find(const name_table *names, span text);
/* "" for 0 and for an unknown id. */
const char *names_text(const name_table *names, name_id id);
void names_free(name_table *names);

static inline bool names_check(const name_table *names, name_id id, error *err)
{
    return (id && id <= names->texts.count) || FAIL(err, ERROR_INVALID, "%u is not the handle of a name", id);
}

#endif
