#include "schema/wire/json_text.h"

#include "core/base/array.h"

#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define DIGITS "0123456789"
#define NO_MEMORY "out of memory"

/* A real number that was taken out of the text. `position` counts all the numbers before it, integers included. */
typedef struct hidden_real {
    size_t position;
    double value;
} hidden_real;

typedef struct hidden_reals {
    ARRAY(hidden_real) list;
    size_t restored, numbers_seen;
} hidden_reals;

/* For "C", the C library returns a static object, so this cannot fail and there is nothing to free. */
static locale_t c_locale(void)
{
    return newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

/* The end of the longest JSON number that starts at `at`. */
static const char *end_of_number(const char *at)
{
    at += *at == '-';
    size_t whole = *at == '0' ? 1 : strspn(at, DIGITS);
    if (!whole)
        return at;
    at += whole;
    if (*at == '.' && strspn(at + 1, DIGITS))
        at += 1 + strspn(at + 1, DIGITS);
    if (*at != 'e' && *at != 'E')
        return at;
    const char *exponent = at + 1 + (at[1] == '+' || at[1] == '-');
    return strspn(exponent, DIGITS) ? exponent + strspn(exponent, DIGITS) : at;
}

static char *end_of_string(char *quote)
{
    char *at = quote + 1;
    while (*(at += strcspn(at, "\"\\")) == '\\')
        at += at[1] ? 2 : 1;
    return *at ? at + 1 : at;
}

static bool refuse(json_error_t *problem, const char *text, const char *at, const char *cause)
{
    *problem = (json_error_t){.line = 1, .position = (int)(at - text)};
    for (; text <= at; text++) {
        problem->line += *text == '\n';
        problem->column = *text == '\n' ? 0 : problem->column + 1;
    }
    snprintf(problem->text, sizeof problem->text, "%s", cause);
    return false;
}

/* Overwrites each real number with a 0 and spaces, so that Jansson's lines and columns stay right. */
static bool hide_reals(char *text, hidden_reals *reals, json_error_t *problem)
{
    size_t position = 0;
    for (char *at = text; *(at += strcspn(at, "\"-" DIGITS));) {
        if (*at == '"') {
            at = end_of_string(at);
            continue;
        }
        size_t length = strspn(at, "+-.eE" DIGITS);
        if (end_of_number(at) != at + length)
            return refuse(problem, text, at, "a number is malformed");
        if (strspn(at, "-" DIGITS) < length) {
            hidden_real real = {position, strtod_l(at, NULL, c_locale())};
            if (!isfinite(real.value))
                return refuse(problem, text, at, "a number is too large");
            if (!ARRAY_PUSH(reals->list, real))
                return refuse(problem, text, at, NO_MEMORY);
            memset(at, ' ', length);
            *at = '0';
        }
        position++;
        at += length;
    }
    return true;
}

/* Whether `value` is the 0 that stands for the next hidden real. Each value must be offered once, in the text's order.
 */
static bool is_next_real(hidden_reals *reals, const json_t *value)
{
    return json_is_integer(value) && reals->restored < reals->list.count &&
           reals->numbers_seen++ == reals->list.items[reals->restored].position;
}

static json_t *take_real(hidden_reals *reals)
{
    return json_real(reals->list.items[reals->restored++].value);
}

/* Jansson keeps an object's members in the order of the text. */
static bool restore_reals(json_t *holder, hidden_reals *reals)
{
    bool restored = true;
    for (size_t i = 0; restored && i < json_array_size(holder); i++) {
        json_t *item = json_array_get(holder, i);
        restored = is_next_real(reals, item) ? json_array_set_new(holder, i, take_real(reals)) == 0
                                             : restore_reals(item, reals);
    }
    for (void *member = json_object_iter(holder); restored && member; member = json_object_iter_next(holder, member)) {
        json_t *item = json_object_iter_value(member);
        restored = is_next_real(reals, item) ? json_object_iter_set_new(holder, member, take_real(reals)) == 0
                                             : restore_reals(item, reals);
    }
    return restored;
}

json_t *json_text_read(span text, json_error_t *problem)
{
    buffer copy = {0};
    hidden_reals reals = {0};
    json_t *value = NULL;
    buffer_put(&copy, text.bytes, text.size);
    buffer_put_u8(&copy, '\0');
    if (copy.failed)
        refuse(problem, "", "", NO_MEMORY);
    else if (strlen(copy.bytes) < text.size)
        refuse(problem, copy.bytes, copy.bytes + strlen(copy.bytes), "there is a NUL byte");
    else if (hide_reals(copy.bytes, &reals, problem))
        value = json_loadb(copy.bytes, text.size, JSON_REJECT_DUPLICATES, problem);
    if (value && reals.list.count && !restore_reals(value, &reals)) {
        refuse(problem, copy.bytes, copy.bytes, NO_MEMORY);
        json_decref(value);
        value = NULL;
    }
    ARRAY_FREE(reals.list);
    buffer_free(&copy);
    return value;
}

bool json_text_lacked_memory(const json_error_t *problem)
{
    return strcmp(problem->text, NO_MEMORY) == 0;
}

static void write_real(buffer *out, double value)
{
    char text[32];
    locale_t games = uselocale(c_locale());
    snprintf(text, sizeof text, "%.17g", value);
    uselocale(games);
    const char *exponent = strchr(text, 'e');
    if (exponent)
        buffer_printf(out, "%.*se%ld", (int)(exponent - text), text, strtol(exponent + 1, NULL, 10));
    else
        buffer_printf(out, "%s%s", text, strchr(text, '.') ? "" : ".0");
}

static void write_string(buffer *out, const char *text, size_t size)
{
    static const char escaped[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt";
    buffer_put_u8(out, '"');
    for (const char *at = text; at < text + size; at++) {
        uint8_t byte = (uint8_t)*at;
        if (byte >= ' ' && byte != '"' && byte != '\\')
            buffer_put_u8(out, byte);
        else if (byte && strchr(escaped, byte))
            buffer_printf(out, "\\%c", letters[strchr(escaped, byte) - escaped]);
        else
            buffer_printf(out, "\\u%04X", byte);
    }
    buffer_put_u8(out, '"');
}

static void write_array(buffer *out, const json_t *array)
{
    buffer_put_u8(out, '[');
    for (size_t i = 0; i < json_array_size(array); i++) {
        if (i)
            buffer_put_u8(out, ',');
        json_text_write(out, json_array_get(array, i));
    }
    buffer_put_u8(out, ']');
}

static void write_object(buffer *out, json_t *object)
{
    buffer_put_u8(out, '{');
    for (void *member = json_object_iter(object); member;) {
        write_string(out, json_object_iter_key(member), json_object_iter_key_len(member));
        buffer_put_u8(out, ':');
        json_text_write(out, json_object_iter_value(member));
        member = json_object_iter_next(object, member);
        if (member)
            buffer_put_u8(out, ',');
    }
    buffer_put_u8(out, '}');
}

void json_text_write(buffer *out, json_t *value)
{
    if (json_is_object(value))
        write_object(out, value);
    else if (json_is_array(value))
        write_array(out, value);
    else if (json_is_string(value))
        write_string(out, json_string_value(value), json_string_length(value));
    else if (json_is_integer(value))
        buffer_printf(out, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    else if (json_is_real(value))
        write_real(out, json_real_value(value));
    else
        buffer_printf(out, "%s", json_is_true(value) ? "true" : json_is_false(value) ? "false" : "null");
}
