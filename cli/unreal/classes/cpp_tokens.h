/* Splits C++ source text into tokens, without comments and directives. It expands no macro, and accepts any bytes. */
#ifndef CLI_UNREAL_CLASSES_CPP_TOKENS_H
#define CLI_UNREAL_CLASSES_CPP_TOKENS_H

#include "core/base/array.h"
#include "core/base/buffer.h"

typedef enum cpp_token_kind { CPP_END, CPP_WORD, CPP_NUMBER, CPP_STRING, CPP_MARK } cpp_token_kind;

typedef struct cpp_token {
    cpp_token_kind kind;
    span text;          /* A string's has its quotes. */
    uint32_t condition; /* Tokens have the same one if they are in the same branch of the same #if. */
    uint32_t width;     /* Of an opening bracket: how many tokens further its partner is. Otherwise 0. */
} cpp_token;

typedef ARRAY(cpp_token) cpp_token_list;

/* The tokens point into `text`, and have a CPP_END at each end. A bracket that is never closed has the last for its
 * partner. What `#if 0` hides is left out. False when memory runs out. */
bool cpp_tokenize(span text, cpp_token_list *tokens);

static inline bool token_is(const cpp_token *token, const char *text)
{
    return token->text.size == strlen(text) && memcmp(token->text.bytes, text, token->text.size) == 0;
}

/* The next token that is not inside this one's brackets. Not for a CPP_END. */
static inline const cpp_token *token_after(const cpp_token *token)
{
    return token + token->width + (token[token->width].kind != CPP_END);
}

#endif
