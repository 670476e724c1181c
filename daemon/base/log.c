#include "daemon/base/log.h"

#include "core/base/clock.h"
#include "core/base/text.h"
#include "daemon/base/log_output.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

const char *const log_level_names[] = {"error", "warning", "info", "debug", NULL};
const char *const log_format_names[] = {"text", "json", NULL};

static log_level most_detail = LEVEL_WARNING;
static log_format line_format = FORMAT_TEXT;
static _Atomic uint64_t dropped, dropped_unannounced;

void log_configure(log_level level, log_format format)
{
    most_detail = level;
    line_format = format;
}

static void stamp(char *text, size_t size)
{
    int64_t now = clock_micros(CLOCK_REALTIME);
    time_t seconds = now / MICROS_PER_SECOND;
    struct tm parts;
    size_t length = strftime(text, size, "%Y-%m-%dT%H:%M:%S", gmtime_r(&seconds, &parts));
    snprintf(text + length, size - length, ".%03dZ", (int)(now % MICROS_PER_SECOND / 1000));
}

static void format_json(const char *time, log_level level, const char *message, buffer *lines)
{
    json_t *fields = json_pack("{ssssss}", "time", time, "level", log_level_names[level], "message", message);
    char *line = json_dumps(fields, JSON_COMPACT);
    if (line)
        buffer_printf(lines, "%s\n", line);
    free(line);
    json_decref(fields);
}

static void format_line(log_level level, const char *text, buffer *lines)
{
    char time[40];
    stamp(time, sizeof time);
    buffer message = {0};
    text_put_printable(&message, span_of(text));
    if (line_format == FORMAT_JSON)
        format_json(time, level, buffer_text(&message), lines);
    else
        buffer_printf(lines, "%s %s: %s\n", time, log_level_names[level], buffer_text(&message));
    buffer_free(&message);
}

void log_write(log_level level, const char *format, ...)
{
    if (level > most_detail)
        return;
    char text[2048];
    buffer lines = {0};
    uint64_t gap = atomic_exchange(&dropped_unannounced, 0);
    if (gap) {
        snprintf(text, sizeof text, "%" PRIu64 " messages were dropped here, because standard error was not being read",
                 gap);
        format_line(LEVEL_WARNING, text, &lines);
    }
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    format_line(level, text, &lines);
    if (!log_output_put(buffer_span(&lines))) {
        dropped++;
        dropped_unannounced += gap + 1;
    }
    buffer_free(&lines);
}

uint64_t log_dropped(void)
{
    return dropped;
}
