/* A document is a YAML or JSON file, parsed into a tree of values. Trees, scenarios and settings are all read
 * through it, with the getters of getters.h. */
#ifndef SCHEMA_DOC_DOCUMENT_H
#define SCHEMA_DOC_DOCUMENT_H

#include "schema/doc/getters.h"

/* These copy what they need. After a failure, which is reported, there is nothing to free. */
bool document_parse(document *doc, span bytes, const char *file, report *found);
bool document_read(document *doc, const char *path, report *found);
/* Only appends the file, within the limit for a document. */
bool document_read_bytes(const char *path, buffer *out, report *found);
void document_free(document *doc);

#endif
