/* Parses YAML with libyaml, and gives what it finds to a document builder. */
#ifndef SCHEMA_DOC_PARSE_YAML_H
#define SCHEMA_DOC_PARSE_YAML_H

#include "schema/doc/builder.h"

/* The text must be valid UTF-8. Whatever is wrong with it is reported. */
void parse_yaml(doc_builder *builder, span text);

#endif
