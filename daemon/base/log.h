/* The daemon's messages, a line each on standard error. Any thread may write one, and none waits for a reader. */
#ifndef DAEMON_BASE_LOG_H
#define DAEMON_BASE_LOG_H

#include "core/base/error.h"

#include <stdint.h>

typedef enum log_level { LEVEL_ERROR, LEVEL_WARNING, LEVEL_INFO, LEVEL_DEBUG } log_level;
typedef enum log_format { FORMAT_TEXT, FORMAT_JSON } log_format;

extern const char *const log_level_names[], *const log_format_names[];

/* Before any thread starts. Until then: warnings and errors, as text. */
void log_configure(log_level level, log_format format);
void log_write(log_level level, const char *format, ...) PRINTF_LIKE(2, 3);

/* How many messages were dropped because standard error was not being read. */
uint64_t log_dropped(void);

#define log_error(...) log_write(LEVEL_ERROR, __VA_ARGS__)
#define log_warning(...) log_write(LEVEL_WARNING, __VA_ARGS__)
#define log_info(...) log_write(LEVEL_INFO, __VA_ARGS__)
#define log_debug(...) log_write(LEVEL_DEBUG, __VA_ARGS__)

#endif
