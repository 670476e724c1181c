#include "cli/unreal/classes/cpp_numbers.h"

#include "core/base/text.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>

enum { MOST_NUMBER_BYTES = 64, MOST_EXPRESSION_TOKENS = 64 };

/* A double holds every integer below this. */
#define MOST_EXACT 0x1p53

typedef struct expression {
    const cpp_scope *scope;
    const cpp_token *at, *end;
    bool is_whole; /* Every operand so far is an integer. */
    bool is_worked_out;
} expression;

const ue_value *cpp_member(const ue_value *parent, span name)
{
    const ue_value *each = parent ? parent->first : NULL;
    while (each && !text_equal(span_of(each->name), name))
        each = each->next;
    return each;
}

static bool read_literal(const cpp_token *token, ue_value *value)
{
    char digits[MOST_NUMBER_BYTES + 1] = "", *rest;
    if (token->text.size > MOST_NUMBER_BYTES)
        return false;
    for (size_t from = 0, to = 0; from < token->text.size; from++)
        if (token->text.bytes[from] != '\'')
            digits[to++] = token->text.bytes[from];
    errno = 0;
    *value = (ue_value){.kind = UE_INT, .integer = strtoll(digits, &rest, 0)};
    if (!errno && !rest[strspn(rest, "uUlL")])
        return true;
    *value = (ue_value){.kind = UE_REAL, .real = strtod(digits, &rest)};
    return !rest[strspn(rest, "fFlL")];
}

static bool accept(expression *in, const char *mark)
{
    bool is_next = in->at < in->end && token_is(in->at, mark);
    in->at += is_next;
    return is_next;
}

static const ue_value *read_name(expression *in)
{
    const cpp_token *name = in->at++;
    if (in->end - in->at >= 2 && accept(in, "->")) {
        if (!token_is(name, "this"))
            return cpp_member(in->scope->pointed, in->at++->text);
        name = in->at++;
    }
    const ue_value *found = NULL;
    for (size_t i = 0; i < CPP_NAME_LEVELS && !found; i++)
        found = cpp_member(in->scope->names[i], name->text);
    return found;
}

/* These three give NaN for what is not understood. */
static double read_sum(expression *in);

static double read_factor(expression *in)
{
    if (accept(in, "-"))
        return -read_factor(in);
    if (accept(in, "+"))
        return read_factor(in);
    if (accept(in, "(")) {
        double inner = read_sum(in);
        return accept(in, ")") ? inner : NAN;
    }
    ue_value literal;
    const ue_value *operand = NULL;
    if (in->at < in->end && in->at->kind == CPP_WORD)
        operand = read_name(in);
    else if (in->at < in->end && in->at->kind == CPP_NUMBER && read_literal(in->at++, &literal))
        operand = &literal;
    double number;
    if (!operand || !ue_number(operand, &number))
        return NAN;
    in->is_whole &= operand->kind == UE_INT;
    return number;
}

/* A division of integers that leaves a remainder is not worked out: the type of a name may be unknown. */
static double read_product(expression *in)
{
    bool was_whole = in->is_whole;
    in->is_whole = true;
    double product = read_factor(in);
    while (accept(in, "*") || accept(in, "/")) {
        bool divides = token_is(in->at - 1, "/");
        double factor = read_factor(in);
        product = !divides ? product * factor : factor == 0 ? NAN : product / factor;
        product = in->is_whole && product != floor(product) ? NAN : product;
        in->is_worked_out = true;
    }
    in->is_whole &= was_whole;
    return product;
}

static double read_sum(expression *in)
{
    double sum = read_product(in);
    while (accept(in, "+") || accept(in, "-")) {
        double sign = token_is(in->at - 1, "-") ? -1 : 1;
        sum += sign * read_product(in);
        in->is_worked_out = true;
    }
    return sum;
}

/* So that 0.1f * 3 is 0.3. */
static double with_digits_of_a_float(double number)
{
    char digits[MOST_NUMBER_BYTES];
    snprintf(digits, sizeof digits, "%.7g", number);
    return strtod(digits, NULL);
}

bool cpp_number(const cpp_scope *scope, const cpp_token *first, const cpp_token *end, ue_value *value)
{
    expression in = {scope, first, end, .is_whole = true};
    double number = end - first <= MOST_EXPRESSION_TOKENS ? read_sum(&in) : NAN;
    if (in.at != end || !isfinite(number) || (in.is_whole && fabs(number) >= MOST_EXACT))
        return false;
    if (in.is_whole)
        *value = (ue_value){.kind = UE_INT, .type = "IntProperty", .integer = (int64_t)number};
    else
        *value = (ue_value){.kind = UE_REAL,
                            .type = "FloatProperty",
                            .real = in.is_worked_out ? with_digits_of_a_float(number) : number};
    return true;
}

void cpp_convert_to(ue_value *value, const char *type)
{
    double number;
    bool is_real = strcmp(type, "FloatProperty") == 0, is_bool = strcmp(type, "BoolProperty") == 0;
    if (!is_real && !is_bool && strcmp(type, "IntProperty") != 0)
        return;
    value->type = type;
    if (!ue_number(value, &number))
        return;
    value->kind = is_real ? UE_REAL : is_bool ? UE_BOOL : fabs(number) < MOST_EXACT ? UE_INT : UE_UNREAD;
    value->real = is_real ? number : 0;
    value->integer = is_bool ? number != 0 : value->kind == UE_INT ? (int64_t)number : 0;
}
