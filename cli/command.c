#include "cli/command.h"

#include "core/base/terms.h"
#include "core/base/text.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

const char *option_text(const invocation *call, const char *name)
{
    const command_option *options = call->command->options;
    for (int i = 0; i < COMMAND_MOST_OPTIONS && options[i].name; i++)
        if (strcmp(options[i].name, name) == 0)
            return call->values[i];
    return NULL;
}

bool operand_number(const char *text, const char *what, double least, double most, double *value)
{
    char *end;
    double number = strtod(text, &end);
    bool decimal = *text && !*end && !text[strspn(text, "0123456789+-.eE")];
    if (!decimal || number < least || number > most) {
        complain(EXIT_USAGE, "%s takes a number from %.15g to %.15g, not \"%s\"", what, least, most, text);
        return false;
    }
    *value = number;
    return true;
}

bool option_number(const invocation *call, const char *name, double least, double most, double *value)
{
    const char *text = option_text(call, name);
    return !text || operand_number(text, name, least, most, value);
}

static bool operand_integer(const char *text, const char *what, int64_t least, int64_t most, int64_t *value)
{
    double number;
    if (!operand_number(text, what, (double)least, (double)most, &number))
        return false;
    if (number != floor(number)) {
        complain(EXIT_USAGE, "%s takes a whole number, not \"%s\"", what, text);
        return false;
    }
    *value = number >= (double)most ? most : (int64_t)number;
    return true;
}

bool option_integer(const invocation *call, const char *name, int64_t least, int64_t most, int64_t *value)
{
    const char *text = option_text(call, name);
    return !text || operand_integer(text, name, least, most, value);
}

bool option_choice(const invocation *call, const char *name, const char *const *choices, int *value)
{
    const char *text = option_text(call, name);
    if (!text)
        return true;
    int found = term_find(choices, span_of(text));
    if (found >= 0) {
        *value = found;
        return true;
    }
    buffer list = {0};
    for (int i = 0; choices[i]; i++)
        buffer_printf(&list, "%s%s", !i ? "" : choices[i + 1] ? ", " : " or ", choices[i]);
    complain(EXIT_USAGE, "%s takes %s, not \"%s\"", name, buffer_text(&list), text);
    buffer_free(&list);
    return false;
}

int complain(int status, const char *format, ...)
{
    buffer shown = {0};
    va_list arguments;
    va_start(arguments, format);
    text_put_formatted(&shown, format, arguments);
    va_end(arguments);
    fprintf(stderr, "copse: %s\n", buffer_text(&shown));
    buffer_free(&shown);
    return status;
}

int complain_of_findings(report *found)
{
    buffer text = {0};
    report_print(found, &text);
    fputs(buffer_text(&text), stderr);
    buffer_free(&text);
    int status = found->errors ? EXIT_USAGE : EXIT_DONE;
    report_free(found);
    return status;
}
