/* Reading and writing JSON inside a game's process.
 *
 * Jansson converts real numbers through localeconv(), whose result all threads share. When two threads have different
 * locales, it writes a decimal comma or fails an assertion. So the library converts real numbers here, in the "C"
 * locale, and never lets Jansson see one as text. Nor does it take text from Jansson's allocator, which a game may
 * have replaced. */
#ifndef SCHEMA_WIRE_JSON_TEXT_H
#define SCHEMA_WIRE_JSON_TEXT_H

#include "core/base/buffer.h"

#include <jansson.h>

/* Parses an object or an array, and refuses duplicate keys. After a failure it returns NULL and fills in `problem`. */
json_t *json_text_read(span text, json_error_t *problem);
/* Whether a read failed through no fault of the text. */
bool json_text_lacked_memory(const json_error_t *problem);
/* Appends any value, in the same form as Jansson's JSON_COMPACT. */
void json_text_write(buffer *out, json_t *value);

#endif
