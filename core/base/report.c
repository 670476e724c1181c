#include "core/base/report.h"

#include "core/base/text.h"

#include <stdarg.h>
#include <stdio.h>

enum { MOST_OF_A_KIND = 500 };

static void add(report *found, bool is_error, source_place place, const char *format, va_list arguments)
{
    uint32_t *count = is_error ? &found->errors : &found->warnings;
    if (++*count > MOST_OF_A_KIND)
        return;
    char text[1024];
    vsnprintf(text, sizeof text, format, arguments);
    finding added = {is_error, place.line, place.column, strdup(place.file ? place.file : ""), strdup(text)};
    if (!added.file || !added.text || !ARRAY_PUSH(found->findings, added)) {
        free(added.file);
        free(added.text);
        found->lacked_memory = true;
    }
}

void report_error(report *found, source_place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add(found, true, place, format, arguments);
    va_end(arguments);
}

void report_no_memory(report *found, source_place place)
{
    found->lacked_memory = true;
    report_error(found, place, "out of memory");
}

void report_warning(report *found, source_place place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add(found, false, place, format, arguments);
    va_end(arguments);
}

static int by_place(const void *left, const void *right)
{
    const finding *a = left, *b = right;
    int order = strcmp(a->file, b->file);
    if (!order)
        order = (a->line > b->line) - (a->line < b->line);
    if (!order)
        order = (a->column > b->column) - (a->column < b->column);
    return order ? order : strcmp(a->text, b->text);
}

void report_print(report *found, buffer *out)
{
    if (found->findings.count)
        qsort(found->findings.items, found->findings.count, sizeof(finding), by_place);
    ARRAY_EACH (each, found->findings) {
        if (each > found->findings.items && by_place(each - 1, each) == 0)
            continue;
        text_put_printable(out, span_of(each->file));
        if (each->line)
            buffer_printf(out, ":%u:%u", each->line, each->column);
        buffer_printf(out, ": %s", each->is_error ? "" : "warning: ");
        text_put_printable(out, span_of(each->text));
        buffer_put_u8(out, '\n');
    }
    uint32_t dropped = found->errors + found->warnings - found->findings.count;
    if (dropped)
        buffer_printf(out, "and %u more\n", dropped);
}

void report_free(report *found)
{
    ARRAY_EACH (each, found->findings) {
        free(each->file);
        free(each->text);
    }
    free(found->findings.items);
    *found = (report){0};
}
