/* Values as a document spells them, on one line, so that they read back the same. */
#ifndef CORE_TREE_FORMAT_VALUE_H
#define CORE_TREE_FORMAT_VALUE_H

#include "core/tree/def.h"

typedef enum notation { NOTATION_YAML, NOTATION_JSON } notation;

/* YAML gets quotes only where a reader could take the text for something else. */
void format_text(buffer *out, span text, notation style);
/* "," or ", ". */
void format_comma(buffer *out, notation style);
/* A map's key with its colon. */
void format_label(buffer *out, const char *label, notation style);
/* Always with a point, so that it stays a real. */
void format_real(buffer *out, double value);
void format_texts(buffer *out, text_list texts, notation style);
void format_key_value(buffer *out, const key_def *key, const key_value *value, notation style);
/* Lengths are in the tree's unit. `params` is JSON in both notations. */
void format_param(buffer *out, const tree_def *tree, const node_def *node, const param_info *info, notation style);
/* "a, b or c": the names whose bits are set. */
void format_choices(buffer *out, const char *const *names, uint32_t permitted);

#endif
