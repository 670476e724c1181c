/* Output for terminals: aligned tables, and text that cannot steer one. */
#ifndef CLI_OUTPUT_TABLE_H
#define CLI_OUTPUT_TABLE_H

#include "core/base/array.h"
#include "core/base/buffer.h"

#include <jansson.h>

typedef struct table {
    const char *const *headings;
    uint32_t columns;
    buffer cells; /* Each ends with NUL. */
} table;

/* `headings` is borrowed and ends with NULL. One that starts with '>' aligns its column to the right. */
table table_of(const char *const *headings);
/* The next cell, row by row. An empty one shows as "-". */
void table_cell(table *rows, const char *format, ...) PRINTF_LIKE(2, 3);
/* As "1.5 MiB"; as "250 us", "3.2 s" or "4 h"; as local time, from seconds since 1970. */
void table_bytes(table *rows, double bytes);
void table_duration(table *rows, double seconds);
void table_time(table *rows, double seconds);
/* The duration in a member of a JSON object; "-" unless it is a number. */
void table_member_duration(table *rows, const json_t *object, const char *key);
/* Prints to standard output, and frees the table. */
void table_print(table *rows);

enum { TIME_TEXT_BYTES = 32, AMOUNT_TEXT_BYTES = 32 };
/* As the cells above show them. Each returns `text`. */
const char *bytes_text(double bytes, char text[AMOUNT_TEXT_BYTES]);
const char *duration_text(double seconds, char text[AMOUNT_TEXT_BYTES]);
const char *time_text(double seconds, char text[TIME_TEXT_BYTES]);

/* The width in terminal columns, by the thread's locale. A Chinese character takes two. */
int shown_width(const char *text);

static inline const char *plural(long long count)
{
    return count == 1 ? "" : "s";
}

/* One line on standard output, with control characters escaped. It adds the newline. */
void print_line(const char *format, ...) PRINTF_LIKE(1, 2);
/* The label, then a JSON list of texts with commas between, or "-". */
void print_names(const char *label, const json_t *names);
void print_json(const json_t *value);

#endif
