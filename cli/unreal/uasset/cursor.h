/* A cursor reads the numbers, strings, names and references of a package, and remembers the first fault. */
#ifndef CLI_UNREAL_UASSET_CURSOR_H
#define CLI_UNREAL_UASSET_CURSOR_H

#include "cli/unreal/uasset/package.h"

#include <stdarg.h>

/* NULL when memory runs out. */
const char *ue_format_list(arena *storage, const char *format, va_list arguments);

/* Reads the parts of a package. After a fault every read gives zero, "" or NULL. */
typedef struct ue_cursor {
    reader in;
    ue_package *package;
    const char *fault; /* Why `in` failed; NULL if it only ran out of bytes. */
    bool out_of_memory;
} ue_cursor;

void ue_fault(ue_cursor *cursor, const char *why);
/* Zeroed, in the package's storage. */
void *ue_allocate(ue_cursor *cursor, size_t count, size_t size);
const char *ue_format(ue_cursor *cursor, const char *format, ...) PRINTF_LIKE(2, 3);
int32_t ue_read_int(ue_cursor *cursor);
/* A count of items that take at least `least_size` bytes each, and so must fit in what is left. */
uint32_t ue_read_count(ue_cursor *cursor, size_t least_size);
/* These three give UTF-8. */
const char *ue_read_string(ue_cursor *cursor);
const char *ue_read_name(ue_cursor *cursor);
const char *ue_read_soft_path(ue_cursor *cursor);
const ue_object *ue_read_ref(ue_cursor *cursor);
/* False, with a message about `what`, if anything went wrong. */
bool ue_cursor_check(const ue_cursor *cursor, const char *what, error *err);

#endif
