/* Getters turn the values of a document into C types, and report what is wrong at the value's line and column. */
#ifndef SCHEMA_DOC_GETTERS_H
#define SCHEMA_DOC_GETTERS_H

#include "core/tree/def.h"
#include "schema/doc/doc_value.h"

/* NULL if `parent` is NULL, is no map or lacks the member. */
const doc_value *doc_get(const doc_value *parent, const char *key);
/* Also reports a member that a map lacks. */
const doc_value *doc_require(const doc_value *parent, const char *key, report *found);
/* Reports each member that is not among `known` (ended by NULL), with a hint at the field that was meant. */
bool doc_check_fields(const doc_value *parent, const char *const *known, report *found);
/* A member's key as a scalar, so that the getters can check it. */
doc_value doc_key(const doc_value *member);

/* Reports "KEY: text" at the value and returns false. */
bool doc_fail(const doc_value *value, report *found, const char *format, ...) PRINTF_LIKE(3, 4);
/* Reports "unknown WHAT 'TEXT'; did you mean 'NEAREST'?" at the scalar and returns false. `nearest` may be NULL. */
bool doc_unknown(const doc_value *value, const char *what, const char *nearest, report *found);

/* Reports a member that has no place in its map. `nearest` may be NULL. */
bool doc_unknown_field(const doc_value *member, const char *nearest, report *found);
/* Reports "KEY: expected WHAT, found ..." and returns false. */
bool doc_expected(const doc_value *value, const char *what, report *found);

/* What a scalar is where nothing says what is wanted. As in YAML 1.2, `yes` and `no` are text there.
 * `1,5` and `.inf` count as reals, so that reading them says what is wrong. */
typedef enum doc_guess { GUESS_TEXT, GUESS_BOOL, GUESS_INTEGER, GUESS_REAL } doc_guess;
doc_guess doc_guess_type(const doc_value *scalar);

/* These return `value`, or NULL if it is absent, null (taken as empty) or of another kind (reported). */
const doc_value *doc_list(const doc_value *value, report *found);
const doc_value *doc_map(const doc_value *value, report *found);

/* The getters take NULL for an absent value, and return true then. They write their result only when the value is
 * present and good, so fill in the default first. A bad value is reported. Texts belong to the document. */
bool doc_bool(const doc_value *value, bool *out, report *found);
bool doc_integer(const doc_value *value, int64_t least, int64_t most, int64_t *out, report *found);
/* May be quoted, as JSON writers do with numbers this large. */
bool doc_unsigned(const doc_value *value, uint64_t *out, report *found);
bool doc_number(const doc_value *value, double least, double most, double *out, report *found);
/* From 0 to LIMIT_DURATION_MICROS. */
bool doc_seconds(const doc_value *value, int64_t *micros, report *found);
/* As text_check_name has it. Here and in doc_text, a plain `no` or `123` is text. */
bool doc_name(const doc_value *value, const char **out, report *found);
/* At most LIMIT_STRING_BYTES. */
bool doc_text(const doc_value *value, const char **out, report *found);
/* A position in `choices` (ended by NULL), whatever the letter case. */
bool doc_choice(const doc_value *value, const char *const *choices, int *out, report *found);
/* Only those whose bit is set in `permitted`. */
bool doc_choice_among(const doc_value *value, const char *const *choices, uint32_t permitted, int *out, report *found);
bool doc_vec3(const doc_value *value, vec3 *out, report *found);
/* A value for `key`; null gives a cleared one. An actor is only a name, in `text`. Vectors are not scaled. */
bool doc_key_value(const doc_value *value, const key_def *key, key_value *out, report *found);

#endif
