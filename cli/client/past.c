#include "cli/client/past.h"

#include "core/base/array.h"

#include <stdio.h>
#include <unistd.h>

#define MOST_SECONDS 1e9

/* 0 for an unknown unit. */
static double seconds_in(const char *unit, size_t length)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"ms", 1e-3}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", 86400}};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (strlen(units[i].name) == length && strncmp(units[i].name, unit, length) == 0)
            return units[i].seconds;
    return 0;
}

bool operand_duration(const char *text, const char *what, double *seconds)
{
    bool is_sound = *text;
    *seconds = 0;
    for (const char *rest = text; is_sound && *rest;) {
        char *end;
        double amount = strtod(rest, &end);
        size_t digits = strspn(rest, "0123456789."), letters = strspn(end, "abcdefghijklmnopqrstuvwxyz");
        double unit = rest == text && !*end ? 1 : seconds_in(end, letters);
        is_sound = digits && end == rest + digits && unit > 0;
        *seconds += amount * unit;
        rest = end + letters;
    }
    if (is_sound && *seconds <= MOST_SECONDS)
        return true;
    complain(EXIT_USAGE, "%s takes a duration such as 90s, 5m or 1h30m, not \"%s\"", what, text);
    return false;
}

/* A negative share clears the line. Returns whether the line has something on it. */
static bool show_progress(bool is_shown, double share)
{
    if (is_shown)
        fputs("\r\033[K", stderr);
    if (share < 0 || !isatty(STDERR_FILENO))
        return false;
    fflush(stdout);
    fprintf(stderr, "going through the past: %.0f%%", 100 * share);
    return true;
}

int remote_work(copse_client *client, const char *operation, json_t *arguments, span sent, page_fn *take, void *context,
                json_t **result)
{
    json_t *page = NULL;
    int status = EXIT_DONE;
    bool is_shown = false;
    json_object_set_new(arguments, "progress", json_true());
    for (bool has_more = true; has_more; sent = (span){0}) {
        char *text = json_dumps(arguments, JSON_COMPACT);
        copse_reply reply = {0};
        bool is_text = text, is_answered = text && !copse_request(client, operation, text,
                                                                  &(copse_bytes){sent.bytes, sent.size}, &reply);
        free(text);
        show_progress(is_shown, -1);
        json_decref(page);
        page = is_answered ? json_loads(reply.json, 0, NULL) : NULL;
        status = !is_text       ? complain(EXIT_USAGE, "an argument is not UTF-8")
                 : !is_answered ? remote_complain(client)
                 : !page        ? complain(EXIT_NO, "out of memory")
                 : take         ? take(context, page, (span){reply.bytes.data, reply.bytes.size})
                                : EXIT_DONE;
        has_more = !status && json_object_set(arguments, "cursor", json_object_get(page, "cursor")) == 0;
        is_shown = has_more && show_progress(false, member_number(page, "progress"));
    }
    json_decref(arguments);
    if (result)
        *result = status ? NULL : json_incref(page);
    json_decref(page);
    return status;
}

static bool add_moment(const invocation *call, json_t *arguments)
{
    const char *at = option_text(call, "--at"), *ago = option_text(call, "--ago");
    int64_t tick = 0;
    double seconds = 0;
    if (at && ago)
        return !complain(EXIT_USAGE, "give --at or --ago, not both");
    if (!option_integer(call, "--at", 0, INT64_C(1) << 53, &tick) || (ago && !operand_duration(ago, "--ago", &seconds)))
        return false;
    if (at || ago)
        json_object_set_new(arguments, at ? "at" : "ago", at ? json_integer(tick) : json_real(seconds));
    return true;
}

int remote_show_moment(const invocation *call, const char *operation, json_t *arguments,
                       void (*print)(const json_t *result))
{
    copse_client *client = NULL;
    json_t *result = NULL;
    int status = add_moment(call, arguments) ? remote_connect(call, &client) : EXIT_USAGE;
    if (!status)
        status = remote_work(client, operation, json_incref(arguments), (span){0}, NULL, NULL, &result);
    json_decref(arguments);
    copse_disconnect(client);
    remote_print(call, result, print);
    return status;
}
