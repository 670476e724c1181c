/* Decoding and checking UTF-8. It uses nothing else of Copse, so that errors can use it. */
#ifndef CORE_BASE_UTF8_H
#define CORE_BASE_UTF8_H

#include <stddef.h>
#include <stdint.h>

/* Decodes the UTF-8 character that starts `bytes`, which is not empty. Returns its size, or 0 if it is not valid. */
size_t encoding_next_character(const char *bytes, size_t size, uint32_t *code);

/* How many of the first bytes are UTF-8 without a NUL. */
size_t text_valid_length(const char *bytes, size_t size);

#endif
