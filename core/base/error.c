#include "core/base/error.h"

#include "core/base/utf8.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void error_set(error *err, error_code code, const char *format, ...)
{
    if (!err)
        return;
    char text[sizeof err->text];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    /* Truncation may split a character and a path may hold any byte, but JSON carries only UTF-8. */
    size_t length = strlen(text);
    for (size_t at = text_valid_length(text, length); at < length; at += text_valid_length(text + at, length - at))
        text[at] = '?';
    err->code = code;
    memcpy(err->text, text, length + 1);
}

const char *error_code_name(error_code code)
{
    static const char *const names[ERROR_CODE_COUNT] = {
        "ok",     "invalid", "not_found", "stale",         "limit",   "memory",  "document", "conflict",
        "denied", "timeout", "no_daemon", "session_ended", "storage", "damaged", "protocol", "system"};
    return (unsigned)code < ERROR_CODE_COUNT ? names[code] : "unknown";
}
