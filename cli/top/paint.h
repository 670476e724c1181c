/* Text and tables on the curses screen, cut to fit it. */
#ifndef CLI_TOP_PAINT_H
#define CLI_TOP_PAINT_H

#include "cli/output/table.h"

#define NCURSES_WIDECHAR 1
#include <curses.h>

/* A whole line. It escapes control characters. */
void paint_line(int line, attr_t attributes, const char *format, ...) PRINTF_LIKE(3, 4);

/* Without the headings. */
int paint_row_count(const table *rows);
/* Uses up to `height` lines from `top`, scrolled so that row `selected` (or -1) shows. Frees the table. */
void paint_table(table *rows, int top, int height, int selected);

#endif
