/* The one place where bytes become text. Inside Copse all text is UTF-8, and iconv converts whatever is not. */
#ifndef CORE_BASE_ENCODING_H
#define CORE_BASE_ENCODING_H

#include "core/base/buffer.h"
#include "core/base/utf8.h"

/* Appends `bytes` as UTF-8, up to the first sequence that is not valid in `encoding`, a name that iconv knows. Returns
 * the bytes from that sequence on. A lack of memory, or of the converter, sets `out->failed`. */
span encoding_convert(const char *encoding, span bytes, buffer *out);

/* Gives the text of a file without its byte order mark. A file is UTF-16 if that mark says so, and is otherwise taken
 * as it is, unchecked. `*text` points into `bytes` or into `storage`, an empty buffer that the caller frees. Returns
 * false if UTF-16 is broken, with `*text` ending at the fault, or if `storage` has failed. */
bool encoding_file_text(span bytes, buffer *storage, span *text);

#endif
