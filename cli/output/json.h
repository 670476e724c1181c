/* Helpers that read the members of JSON replies, and put users' text into JSON. */
#ifndef CLI_OUTPUT_JSON_H
#define CLI_OUTPUT_JSON_H

#include <jansson.h>
#include <stdbool.h>

/* A member of an object, or "", 0 or false. */
const char *member_text(const json_t *object, const char *key);
long long member_integer(const json_t *object, const char *key);
double member_number(const json_t *object, const char *key);
bool member_true(const json_t *object, const char *key);

/* To two decimal places, and never -0. */
double number_rounded(const json_t *number);

/* Makes a JSON string of text that need not be UTF-8, such as a path. Returns NULL when memory runs out. */
json_t *printable_string(const char *text);

#endif
