/* Trees from text, for the suites of this folder. What these return lasts until the test ends. */
#ifndef TESTS_SCHEMA_TREES_H
#define TESTS_SCHEMA_TREES_H

#include "schema/doc/tree_reader.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"

/* Prints the findings and frees them. */
const char *findings_text(report *found);
/* Takes over the buffer. */
const char *take_text(buffer *text);
const char *repeated(const char *text, size_t times);

/* Ends the test if the tree does not load. Its file is called "t". */
const tree_def *must_load(const char *text);
const char *errors_of_bytes(span bytes);
const char *errors_of(const char *text);
const char *as_json(const tree_def *tree);
const char *as_yaml(const tree_def *tree);

/* A tree "t" with a key of each type, whose root is a selector of `children`. They begin at line 3, column 1. */
const char *tree_with(const char *children);
/* Likewise, with one action that has these decorators. */
const char *tree_decorated(const char *decorators);

#endif
