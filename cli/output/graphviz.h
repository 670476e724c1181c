/* Turns a drawing in the DOT language into SVG, by running Graphviz. */
#ifndef CLI_OUTPUT_GRAPHVIZ_H
#define CLI_OUTPUT_GRAPHVIZ_H

#include "core/base/buffer.h"

/* Lays out the drawing with the `dot` program on PATH, which reports its own errors on standard error. */
bool dot_to_svg(span drawing, buffer *svg, error *err);

#endif
