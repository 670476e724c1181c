#include "cli/unreal/classes/cpp_tokens.h"

enum { MOST_RAW_DELIMITER = 16 };

typedef struct tokenizer {
    const char *at, *end;
    cpp_token_list *tokens;
    ARRAY(uint32_t) open_brackets, conditions;
    uint32_t branches;     /* How many there have been. */
    uint32_t hidden_depth; /* The depth of the `#if 0` that hides the text, or 0. */
    bool failed;
} tokenizer;

static bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

static bool is_word_letter(char letter)
{
    return is_digit(letter) || letter == '_' || ((letter | ' ') >= 'a' && (letter | ' ') <= 'z');
}

static bool accept(tokenizer *in, const char *text)
{
    size_t size = strlen(text);
    if ((size_t)(in->end - in->at) < size || memcmp(in->at, text, size) != 0)
        return false;
    in->at += size;
    return true;
}

static bool at_line_end(const tokenizer *in)
{
    return in->at == in->end || *in->at == '\n' || *in->at == '\r';
}

static bool accept_splice(tokenizer *in)
{
    return accept(in, "\\\r\n") || accept(in, "\\\n") || accept(in, "\\\r");
}

static bool accept_comment(tokenizer *in)
{
    if (accept(in, "/*")) {
        const char *close = memmem(in->at, (size_t)(in->end - in->at), "*/", 2);
        in->at = close ? close + 2 : in->end;
        return true;
    }
    if (!accept(in, "//"))
        return false;
    while (!at_line_end(in))
        if (!accept_splice(in))
            in->at++;
    return true;
}

/* A quote that is not closed, as in the prose under an `#if 0`, ends with its line. */
static void skip_quoted(tokenizer *in)
{
    char quote = *in->at++;
    while (!at_line_end(in)) {
        if (accept_splice(in))
            continue;
        char letter = *in->at++;
        if (letter == quote)
            return;
        in->at += letter == '\\' && in->at < in->end;
    }
}

/* From the quote of R"x(...)x". */
static void skip_raw_string(tokenizer *in)
{
    char close[MOST_RAW_DELIMITER + 2] = ")";
    size_t size = 1;
    for (in->at++; in->at < in->end && *in->at != '(' && size <= MOST_RAW_DELIMITER; in->at++)
        close[size++] = *in->at;
    close[size++] = '"';
    const char *found = memmem(in->at, (size_t)(in->end - in->at), close, size);
    in->at = found ? found + size : in->end;
}

static void skip_blanks(tokenizer *in)
{
    while (accept(in, " ") || accept(in, "\t"))
        continue;
}

static void read_directive(tokenizer *in)
{
    skip_blanks(in);
    uint32_t depth = in->conditions.count;
    if (accept(in, "if")) {
        skip_blanks(in);
        in->failed |= !ARRAY_PUSH(in->conditions, ++in->branches);
        if (!in->hidden_depth && accept(in, "0"))
            in->hidden_depth = depth + 1;
    } else if (depth && (accept(in, "el") || accept(in, "endif"))) {
        in->hidden_depth = in->hidden_depth == depth ? 0 : in->hidden_depth;
        in->conditions.items[depth - 1] = ++in->branches;
        in->conditions.count -= in->at[-1] == 'f';
    }
    while (!at_line_end(in))
        if (*in->at == '"')
            skip_quoted(in);
        else if (!accept_splice(in) && !accept_comment(in))
            in->at++;
}

static void skip_number(tokenizer *in)
{
    for (in->at++; in->at < in->end; in->at++) {
        bool is_sign = (*in->at == '+' || *in->at == '-') && (in->at[-1] | ' ') == 'e';
        if (!is_word_letter(*in->at) && *in->at != '.' && *in->at != '\'' && !is_sign)
            return;
    }
}

static cpp_token_kind read_token(tokenizer *in)
{
    static const char *const pairs[] = {"::", "->", "==", "!=", "<=", ">=", "+=", "-=", "*=", "/=", "|=", "&="};
    const char *start = in->at;
    if (is_digit(*start) || (*start == '.' && start + 1 < in->end && is_digit(start[1]))) {
        skip_number(in);
        return CPP_NUMBER;
    }
    while (in->at < in->end && is_word_letter(*in->at))
        in->at++;
    if (in->at > start && in->at[-1] == 'R' && in->at - start <= 3 && in->at < in->end && *in->at == '"') {
        skip_raw_string(in);
        return CPP_MARK;
    }
    if (in->at > start)
        return CPP_WORD;
    if (*start == '"' || *start == '\'') {
        skip_quoted(in);
        return *start == '"' ? CPP_STRING : CPP_MARK;
    }
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (accept(in, pairs[i]))
            return CPP_MARK;
    in->at++;
    return CPP_MARK;
}

static void close_bracket(tokenizer *in)
{
    uint32_t opening = in->open_brackets.items[--in->open_brackets.count];
    in->tokens->items[opening].width = in->tokens->count - 1 - opening;
}

static void add_token(tokenizer *in, cpp_token_kind kind, span text)
{
    cpp_token token = {kind, text, in->conditions.count ? in->conditions.items[in->conditions.count - 1] : 0, 0};
    in->failed |= !ARRAY_PUSH(*in->tokens, token);
    if (in->failed || kind != CPP_MARK)
        return;
    if (token_is(&token, "(") || token_is(&token, "{") || token_is(&token, "["))
        in->failed |= !ARRAY_PUSH(in->open_brackets, in->tokens->count - 1);
    else if (in->open_brackets.count && (token_is(&token, ")") || token_is(&token, "}") || token_is(&token, "]")))
        close_bracket(in);
}

bool cpp_tokenize(span text, cpp_token_list *tokens)
{
    tokenizer in = {.at = text.bytes, .end = text.bytes + text.size, .tokens = tokens};
    add_token(&in, CPP_END, span_of(""));
    while (in.at < in.end && !in.failed) {
        const char *start = in.at;
        if ((uint8_t)*start <= ' ' || (uint8_t)*start > '~') {
            in.at++;
        } else if (accept(&in, "#")) {
            read_directive(&in);
        } else if (!accept_splice(&in) && !accept_comment(&in)) {
            cpp_token_kind kind = read_token(&in);
            if (!in.hidden_depth)
                add_token(&in, kind, (span){start, (size_t)(in.at - start)});
        }
    }
    add_token(&in, CPP_END, span_of(""));
    while (!in.failed && in.open_brackets.count)
        close_bracket(&in);
    ARRAY_FREE(in.open_brackets);
    ARRAY_FREE(in.conditions);
    return !in.failed;
}
