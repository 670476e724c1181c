/* A report collects the errors and warnings about some documents, so that a user sees all of them at once. A zeroed
 * report is empty. */
#ifndef CORE_BASE_REPORT_H
#define CORE_BASE_REPORT_H

#include "core/base/array.h"
#include "core/base/buffer.h"

typedef struct source_place {
    const char *file;
    uint32_t line, column; /* From 1; 0 if unknown. */
} source_place;

typedef struct finding {
    bool is_error; /* Otherwise a warning. */
    uint32_t line, column;
    char *file, *text;
} finding;

typedef struct report {
    ARRAY(finding) findings;
    uint32_t errors, warnings; /* These also count findings that were too many to keep. */
    bool lacked_memory;        /* So the documents may be sound, or have errors that are not listed. */
} report;

void report_error(report *found, source_place place, const char *format, ...) PRINTF_LIKE(3, 4);
/* Reports a lack of memory, which is an error but no fault of the document. */
void report_no_memory(report *found, source_place place);
void report_warning(report *found, source_place place, const char *format, ...) PRINTF_LIKE(3, 4);
/* Appends "file:line:column: [warning: ]text" lines in the order of the files, safe for a terminal. */
void report_print(report *found, buffer *out);
void report_free(report *found);

#endif
