/* Parses JSON with Jansson, and gives what it finds to a document builder. */
#ifndef SCHEMA_DOC_PARSE_JSON_H
#define SCHEMA_DOC_PARSE_JSON_H

#include "schema/doc/builder.h"

/* The text must be valid UTF-8. Returns false, with nothing built or reported, if it is not strict JSON. */
bool parse_json(doc_builder *builder, span text);

#endif
