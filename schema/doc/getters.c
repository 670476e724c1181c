#include "schema/doc/getters.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/tree/format_value.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

enum { MOST_QUOTED_BYTES = 60, MOST_ENUM_SUGGESTIONS = 20, MOST_OFFERED_FIELDS = 64 };

static const char digits[] = "0123456789";

const doc_value *doc_get(const doc_value *parent, const char *key)
{
    if (!parent || parent->kind != DOC_MAP)
        return NULL;
    DOC_EACH (member, parent)
        if (strcmp(member->key, key) == 0)
            return member;
    return NULL;
}

const doc_value *doc_require(const doc_value *parent, const char *key, report *found)
{
    const doc_value *member = doc_get(parent, key);
    if (member || !parent || (parent->kind != DOC_MAP && parent->kind != DOC_NULL))
        return member;
    bool other_case = false;
    DOC_EACH (each, parent)
        other_case |= text_equal_folded(span_of(each->key), span_of(key));
    report_error(found, parent->place, "'%s' is missing%s", key, other_case ? "; fields are in lower case" : "");
    return NULL;
}

doc_value doc_key(const doc_value *member)
{
    return (doc_value){.kind = DOC_SCALAR, .quoted = true, .text = member->key, .place = member->key_place};
}

bool doc_fail(const doc_value *value, report *found, const char *format, ...)
{
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    report_error(found, value->place, "%s%s%s", value->key ? value->key : "", value->key ? ": " : "", text);
    return false;
}

/* How much of a text a message quotes. */
static int shown_length(const char *text)
{
    return (int)text_valid_length(text, strnlen(text, MOST_QUOTED_BYTES));
}

bool doc_unknown(const doc_value *value, const char *what, const char *nearest, report *found)
{
    int length = shown_length(value->text);
    report_error(found, value->place, "unknown %s '%.*s%s'%s%s%s", what, length, value->text,
                 value->text[length] ? "..." : "", nearest ? "; did you mean '" : "", nearest ? nearest : "",
                 nearest ? "'?" : "");
    return false;
}

bool doc_unknown_field(const doc_value *member, const char *nearest, report *found)
{
    doc_value key = doc_key(member);
    /* {duration: 1,5} has the fields "duration" and "5". */
    if (member->kind == DOC_NULL && *key.text && !key.text[strspn(key.text, digits)])
        return doc_fail(&key, found, "stray '%s' after a comma; write decimals with a point", key.text);
    if (member->kind == DOC_NULL && strchr(key.text, ':'))
        return doc_fail(&key, found, "'%.*s' needs a space after the colon", shown_length(key.text), key.text);
    return doc_unknown(&key, "field", nearest, found);
}

static bool is_among(const char *const *names, const char *wanted)
{
    while (*names && strcmp(*names, wanted) != 0)
        names++;
    return *names != NULL;
}

/* The hint is the nearest of the fields that the map could still take, or else all of them. */
static void report_stranger(const doc_value *member, const char *const *absent, size_t count, report *found)
{
    spelling search = {.wrong = member->key};
    for (size_t i = 0; i < count; i++)
        spelling_offer(&search, absent[i]);
    /* With half of its letters changed, a word is another word: "time" is no misspelling of "name". */
    if (2 * search.distance >= strlen(member->key))
        search.best = NULL;
    if (search.best || !count || member->kind == DOC_NULL) {
        doc_unknown_field(member, search.best, found);
        return;
    }
    buffer list = {0};
    for (size_t i = 0; i < count; i++)
        buffer_printf(&list, "%s%s", i ? ", " : "", absent[i]);
    int length = shown_length(member->key);
    report_error(found, member->key_place, "unknown field '%.*s%s'; the other fields here are: %s", length, member->key,
                 member->key[length] ? "..." : "", buffer_text(&list));
    buffer_free(&list);
}

bool doc_check_fields(const doc_value *parent, const char *const *known, report *found)
{
    if (!parent || parent->kind != DOC_MAP)
        return true;
    const char *absent[MOST_OFFERED_FIELDS];
    size_t count = 0;
    bool good = true;
    DOC_EACH (member, parent) {
        if (is_among(known, member->key))
            continue;
        for (const char *const *name = known; good && *name && count < MOST_OFFERED_FIELDS; name++)
            if (!doc_get(parent, *name))
                absent[count++] = *name;
        good = false;
        report_stranger(member, absent, count, found);
    }
    return good;
}

bool doc_expected(const doc_value *value, const char *what, report *found)
{
    static const char *const kinds[] = {[DOC_NULL] = "nothing", [DOC_LIST] = "a list", [DOC_MAP] = "a map"};
    if (value->kind != DOC_SCALAR)
        return doc_fail(value, found, "expected %s, found %s", what, kinds[value->kind]);
    int length = shown_length(value->text);
    return doc_fail(value, found, "expected %s, found %s'%.*s%s'", what, value->quoted ? "the quoted text " : "",
                    length, value->text, value->text[length] ? "..." : "");
}

static const doc_value *of_kind(const doc_value *value, doc_kind kind, const char *what, report *found)
{
    if (value && value->kind != kind && value->kind != DOC_NULL)
        doc_expected(value, what, found);
    return value && value->kind == kind ? value : NULL;
}

const doc_value *doc_list(const doc_value *value, report *found)
{
    return of_kind(value, DOC_LIST, "a list", found);
}

const doc_value *doc_map(const doc_value *value, report *found)
{
    return of_kind(value, DOC_MAP, "a map", found);
}

static const char *after_sign(const char *text)
{
    return text + (*text == '-' || *text == '+');
}

static bool is_hexadecimal(const char *text)
{
    return text[0] == '0' && text[1] == 'x' && text[2] && !text[2 + strspn(text + 2, "0123456789abcdefABCDEF")];
}

/* Such as 1,5 or 1,000.5. */
static bool is_number_with_comma(const char *text)
{
    const char *bare = after_sign(text);
    return strspn(bare, digits) && strchr(bare, ',') && !bare[strspn(bare, "0123456789,.")];
}

static doc_guess guess_number(const char *text)
{
    static const char *const not_finite[] = {".inf", ".nan", NULL};
    text = after_sign(text);
    if (is_hexadecimal(text))
        return GUESS_INTEGER;
    if (term_find(not_finite, span_of(text)) >= 0 || is_number_with_comma(text))
        return GUESS_REAL;
    size_t whole = strspn(text, digits), part = 0;
    const char *rest = text + whole;
    if (!*rest)
        return whole ? GUESS_INTEGER : GUESS_TEXT;
    if (*rest == '.') {
        part = strspn(rest + 1, digits);
        rest += 1 + part;
    }
    if (text_fold(*rest) == 'e' && strspn(after_sign(rest + 1), digits))
        rest = after_sign(rest + 1) + strspn(after_sign(rest + 1), digits);
    return whole + part && !*rest ? GUESS_REAL : GUESS_TEXT;
}

doc_guess doc_guess_type(const doc_value *scalar)
{
    static const char *const truths[] = {"false", "true", NULL};
    if (scalar->kind != DOC_SCALAR || scalar->quoted)
        return GUESS_TEXT;
    return term_find(truths, span_of(scalar->text)) >= 0 ? GUESS_BOOL : guess_number(scalar->text);
}

bool doc_bool(const doc_value *value, bool *out, report *found)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", NULL};
    if (!value)
        return true;
    int position = value->quoted ? -1 : term_find(words, span_of(value->text));
    if (position < 0)
        return doc_expected(value, "true or false", found);
    *out = position % 2;
    return true;
}

/* A long double, because it holds every 64-bit integer. */
static bool read_number(const doc_value *value, const char *what, long double *out, report *found)
{
    doc_guess guess = doc_guess_type(value);
    const char *text = value->text, *bare = after_sign(text);
    if (guess != GUESS_INTEGER && guess != GUESS_REAL)
        return doc_expected(value, what, found);
    if (is_number_with_comma(text))
        return doc_fail(value, found, "'%s' has a comma; write decimals with a point, and no separators", text);
    if (guess == GUESS_INTEGER && bare[0] == '0' && bare[1] && !is_hexadecimal(bare) && strtod(bare, NULL) > 7)
        return doc_fail(value, found, "'%s' is octal to some YAML readers; leave out the leading zero", text);
    char *end;
    *out = guess == GUESS_INTEGER ? strtold(text, &end) : strtod(text, &end);
    return (!*end && isfinite(*out)) || doc_expected(value, "a finite number", found);
}

static bool read_whole(const doc_value *value, long double least, long double most, long double *out, report *found)
{
    if (!read_number(value, "a whole number", out, found))
        return false;
    if (*out != floorl(*out))
        return doc_expected(value, "a whole number", found);
    if (*out < least || *out > most)
        return doc_fail(value, found, "%s is not between %.0Lf and %.0Lf", value->text, least, most);
    return true;
}

bool doc_integer(const doc_value *value, int64_t least, int64_t most, int64_t *out, report *found)
{
    long double number = 0;
    if (!value || !read_whole(value, (long double)least, (long double)most, &number, found))
        return !value;
    *out = (int64_t)number;
    return true;
}

bool doc_unsigned(const doc_value *value, uint64_t *out, report *found)
{
    if (!value)
        return true;
    doc_value plain = *value;
    plain.quoted = false;
    long double number = 0;
    if (!read_whole(&plain, 0, (long double)UINT64_MAX, &number, found))
        return false;
    *out = (uint64_t)number;
    return true;
}

bool doc_number(const doc_value *value, double least, double most, double *out, report *found)
{
    long double number = 0;
    if (!value || !read_number(value, "a number", &number, found))
        return !value;
    if (number < 0 && least == 0)
        return doc_fail(value, found, "%s is negative", value->text);
    if (number < least || number > most)
        return doc_fail(value, found, "%s is not between %.10g and %.10g", value->text, least, most);
    *out = (double)number;
    return true;
}

static bool read_float(const doc_value *value, float *out, report *found)
{
    /* The shortest spelling of FLT_MAX is a little above it, and rounds to it. */
    const double most = 3.4028235e38;
    double number = 0;
    if (!value || !doc_number(value, -most, most, &number, found))
        return !value;
    *out = (float)number;
    return true;
}

bool doc_seconds(const doc_value *value, int64_t *micros, report *found)
{
    const int64_t most = LIMIT_DURATION_MICROS / MICROS_PER_SECOND;
    long double seconds = 0;
    if (!value || !read_number(value, "a number of seconds", &seconds, found))
        return !value;
    if (seconds < 0)
        return doc_fail(value, found, "%s is negative", value->text);
    if (seconds > most)
        return doc_fail(value, found, "%s is over the limit of %lld seconds", value->text, (long long)most);
    return micros_from_seconds((double)seconds, micros);
}

bool doc_name(const doc_value *value, const char **out, report *found)
{
    if (!value)
        return true;
    if (value->kind != DOC_SCALAR)
        return doc_expected(value, "a name", found);
    error err;
    if (!text_check_name(span_of(value->text), "the name", &err))
        return doc_fail(value, found, "%s", err.text);
    *out = value->text;
    return true;
}

static bool read_text(const doc_value *value, size_t most_bytes, const char **out, report *found)
{
    if (value->kind != DOC_SCALAR)
        return doc_expected(value, "text", found);
    if (strlen(value->text) > most_bytes)
        return doc_fail(value, found, "the text has %zu bytes, over the limit of %zu", strlen(value->text), most_bytes);
    *out = value->text;
    return true;
}

bool doc_text(const doc_value *value, const char **out, report *found)
{
    return !value || read_text(value, LIMIT_STRING_BYTES, out, found);
}

bool doc_choice_among(const doc_value *value, const char *const *choices, uint32_t permitted, int *out, report *found)
{
    if (!value)
        return true;
    int position = value->kind == DOC_SCALAR ? term_find(choices, span_of(value->text)) : -1;
    if (position >= 0 && (permitted == UINT32_MAX || has_bit(permitted, (unsigned)position))) {
        *out = position;
        return true;
    }
    spelling search = {.wrong = value->text};
    for (unsigned i = 0; choices[i]; i++)
        if (has_bit(permitted, i))
            spelling_offer(&search, choices[i]);
    if (search.best && position < 0 && value->kind == DOC_SCALAR)
        return doc_fail(value, found, "unknown value '%s'; did you mean '%s'?", value->text, search.best);
    buffer list = {0};
    format_choices(&list, choices, permitted);
    doc_value plain = *value;
    plain.quoted = false;
    doc_expected(&plain, buffer_text(&list), found);
    buffer_free(&list);
    return false;
}

bool doc_choice(const doc_value *value, const char *const *choices, int *out, report *found)
{
    return doc_choice_among(value, choices, UINT32_MAX, out, found);
}

bool doc_vec3(const doc_value *value, vec3 *out, report *found)
{
    if (!value)
        return true;
    if (value->kind != DOC_LIST)
        return doc_expected(value, "a list of three numbers", found);
    if (value->count != 3)
        return doc_fail(value, found, "expected three numbers, found %u", value->count);
    float parts[3] = {0};
    bool good = true;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        good &= read_float(&value->items[i], &parts[i], found);
    if (good)
        *out = (vec3){parts[0], parts[1], parts[2]};
    return good;
}

static bool read_enum(const doc_value *value, const key_def *key, int64_t *position, report *found)
{
    if (value->kind != DOC_SCALAR)
        return doc_expected(value, "one of the enum's values", found);
    for (*position = 0; *position < key->values.count; ++*position)
        if (strcmp(key->values.items[*position], value->text) == 0)
            return true;
    spelling search = {.wrong = value->text};
    for (uint32_t i = 0; i < key->values.count && found->errors < MOST_ENUM_SUGGESTIONS; i++)
        spelling_offer(&search, key->values.items[i]);
    char what[LIMIT_NAME_BYTES + sizeof " value"];
    snprintf(what, sizeof what, "%s value", key->name);
    return doc_unknown(value, what, search.best, found);
}

static bool read_key_value(const doc_value *value, const key_def *key, key_value *out, report *found)
{
    const char *text = NULL;
    int64_t integer = 0;
    bool good, truth = false;
    switch (key->type) {
    case KEY_FLOAT:
        return read_float(value, &out->real, found);
    case KEY_VECTOR:
    case KEY_ROTATOR:
        return doc_vec3(value, &out->vector, found);
    case KEY_BOOL:
        good = doc_bool(value, &truth, found);
        integer = truth;
        break;
    case KEY_INT:
        good = doc_integer(value, INT32_MIN, INT32_MAX, &integer, found);
        break;
    case KEY_ENUM:
        good = read_enum(value, key, &integer, found);
        break;
    case KEY_NAME:
    case KEY_STRING:
        good = read_text(value, key->type == KEY_NAME ? LIMIT_NAME_BYTES : LIMIT_STRING_BYTES, &text, found);
        break;
    default:
        good = doc_name(value, &text, found);
        break;
    }
    out->integer = (int32_t)integer;
    if (text)
        out->text = span_of(text);
    return good;
}

bool doc_key_value(const doc_value *value, const key_def *key, key_value *out, report *found)
{
    if (!value)
        return true;
    key_value read = {.type = key->type, .cleared = value->kind == DOC_NULL, .vector = {0, 0, 0}, .text = {"", 0}};
    if (!read.cleared && !read_key_value(value, key, &read, found))
        return false;
    *out = read;
    return true;
}
