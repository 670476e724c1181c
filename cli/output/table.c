#include "cli/output/table.h"

#include "core/base/text.h"

#include <locale.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>
#include <wchar.h>

table table_of(const char *const *headings)
{
    table rows = {.headings = headings};
    for (; headings[rows.columns]; rows.columns++)
        table_cell(&rows, "%s", headings[rows.columns] + (headings[rows.columns][0] == '>'));
    return rows;
}

void table_cell(table *rows, const char *format, ...)
{
    size_t start = rows->cells.size;
    va_list arguments;
    va_start(arguments, format);
    text_put_formatted(&rows->cells, format, arguments);
    va_end(arguments);
    if (rows->cells.size == start)
        buffer_put_u8(&rows->cells, '-');
    buffer_put_u8(&rows->cells, '\0');
}

const char *bytes_text(double bytes, char text[AMOUNT_TEXT_BYTES])
{
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
    size_t unit = 0;
    for (; bytes >= 1024 && unit + 1 < COUNT_OF(units); unit++)
        bytes /= 1024;
    snprintf(text, AMOUNT_TEXT_BYTES, "%.*f %s", unit > 0, bytes, units[unit]);
    return text;
}

void table_bytes(table *rows, double bytes)
{
    char text[AMOUNT_TEXT_BYTES];
    table_cell(rows, "%s", bytes_text(bytes, text));
}

const char *duration_text(double seconds, char text[AMOUNT_TEXT_BYTES])
{
    static const struct {
        double seconds;
        const char *name;
    } units[] = {{86400, "d"}, {3600, "h"}, {60, "min"}, {1, "s"}, {1e-3, "ms"}, {1e-6, "us"}};
    size_t unit = 0;
    while (unit + 1 < COUNT_OF(units) && (seconds != 0 ? fabs(seconds) : 1) < units[unit].seconds)
        unit++;
    double amount = seconds / units[unit].seconds;
    snprintf(text, AMOUNT_TEXT_BYTES, "%.*f %s", seconds != 0 && fabs(amount) < 10, amount, units[unit].name);
    return text;
}

void table_duration(table *rows, double seconds)
{
    char text[AMOUNT_TEXT_BYTES];
    table_cell(rows, "%s", duration_text(seconds, text));
}

void table_member_duration(table *rows, const json_t *object, const char *key)
{
    const json_t *seconds = json_object_get(object, key);
    if (json_is_number(seconds))
        table_duration(rows, json_number_value(seconds));
    else
        table_cell(rows, "-");
}

const char *time_text(double seconds, char text[TIME_TEXT_BYTES])
{
    time_t whole = seconds > 0 && seconds < 1e11 ? (time_t)seconds : 0;
    struct tm parts;
    if (!whole || !localtime_r(&whole, &parts) || !strftime(text, TIME_TEXT_BYTES, "%Y-%m-%d %H:%M:%S", &parts))
        text[0] = '\0';
    return text;
}

void table_time(table *rows, double seconds)
{
    char text[TIME_TEXT_BYTES];
    table_cell(rows, "%s", time_text(seconds, text));
}

int shown_width(const char *text)
{
    int width = 0;
    mbstate_t state = {0};
    for (size_t left = strlen(text); left;) {
        wchar_t letter = L'?';
        size_t length = mbrtowc(&letter, text, left, &state);
        length = length <= left ? length : 1;
        width += wcwidth(letter) < 0 ? 1 : wcwidth(letter);
        text += length;
        left -= length;
    }
    return width;
}

static void print_cells(const table *rows, int *widths)
{
    const char *first = rows->cells.bytes, *end = first + rows->cells.size;
    uint32_t column = 0;
    for (const char *cell = first; cell < end; cell += strlen(cell) + 1, column = (column + 1) % rows->columns)
        if (shown_width(cell) > widths[column])
            widths[column] = shown_width(cell);
    column = 0;
    for (const char *cell = first; cell < end; cell += strlen(cell) + 1, column = (column + 1) % rows->columns) {
        int padding = widths[column] - shown_width(cell);
        bool right = rows->headings[column][0] == '>', last = column + 1 == rows->columns;
        printf("%*s%s%*s%s", right ? padding : 0, "", cell, right || last ? 0 : padding, "", last ? "\n" : "  ");
    }
}

void table_print(table *rows)
{
    int *widths = calloc(rows->columns, sizeof *widths);
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL), before = uselocale(utf8);
    if (widths && !rows->cells.failed)
        print_cells(rows, widths);
    else
        fputs("copse: out of memory\n", stderr);
    uselocale(before);
    if (utf8)
        freelocale(utf8);
    free(widths);
    buffer_free(&rows->cells);
}

void print_line(const char *format, ...)
{
    buffer line = {0};
    va_list arguments;
    va_start(arguments, format);
    text_put_formatted(&line, format, arguments);
    va_end(arguments);
    puts(buffer_text(&line));
    buffer_free(&line);
}

void print_names(const char *label, const json_t *names)
{
    buffer line = {0};
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        buffer_printf(&line, "%s%s", i ? ", " : "", name ? name : "");
    }
    print_line("%s%s", label, line.size ? buffer_text(&line) : "-");
    buffer_free(&line);
}

void print_json(const json_t *value)
{
    /* Sixteen digits keep microseconds in a date, and print 0.1 as 0.1. */
    char *text = json_dumps(value, JSON_INDENT(2) | JSON_ENCODE_ANY | JSON_REAL_PRECISION(16));
    if (!text) {
        fputs("copse: out of memory\n", stderr);
        return;
    }
    /* Jansson leaves DEL and the C1 controls as they are, and terminals obey them. */
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        bool is_c1 = at[0] == 0xC2 && at[1] < 0xA0;
        at += is_c1;
        if (is_c1 || *at == 0x7F)
            printf("\\u%04X", *at);
        else
            putchar(*at);
    }
    putchar('\n');
    free(text);
}
