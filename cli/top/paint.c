#include "cli/top/paint.h"

#include "core/base/text.h"

#include <stdarg.h>
#include <wchar.h>

enum { MOST_COLUMNS = 16, GAP = 2, LEAST_CUT_WIDTH = 17 };

/* Takes one character. What the locale cannot show becomes a question mark. */
static wchar_t next_letter(const char **text)
{
    wchar_t letter = L'?';
    size_t left = strlen(*text), length = mbrtowc(&letter, *text, left, &(mbstate_t){0});
    *text += length <= left ? length : 1;
    return length <= left && wcwidth(letter) >= 0 ? letter : L'?';
}

/* Text that is wider than `width` ends in a tilde. */
static void paint_text(int line, int column, int width, const char *text)
{
    if (width <= 0 || move(line, column) == ERR)
        return;
    bool is_cut = shown_width(text) > width;
    for (int left = width - is_cut; *text;) {
        wchar_t letter = next_letter(&text);
        left -= wcwidth(letter);
        if (left < 0)
            break;
        addnwstr(&letter, 1);
    }
    if (is_cut)
        addch('~');
}

static void begin_line(int line, attr_t attributes)
{
    attrset((int)attributes);
    mvhline(line, 0, ' ' | attributes, COLS);
}

void paint_line(int line, attr_t attributes, const char *format, ...)
{
    buffer shown = {0};
    va_list arguments;
    va_start(arguments, format);
    text_put_formatted(&shown, format, arguments);
    va_end(arguments);
    begin_line(line, attributes);
    paint_text(line, 0, COLS, buffer_text(&shown));
    buffer_free(&shown);
}

int paint_row_count(const table *rows)
{
    uint32_t cells = 0;
    for (size_t at = 0; at < rows->cells.size; at++)
        cells += rows->cells.bytes[at] == '\0';
    return rows->cells.failed ? 0 : (int)(cells / rows->columns) - 1;
}

/* One long name must not push the figures off the screen. */
static void measure_columns(const table *rows, int *widths)
{
    int most = COLS / 4 > LEAST_CUT_WIDTH ? COLS / 4 : LEAST_CUT_WIDTH;
    const char *cell = rows->cells.bytes, *end = cell + rows->cells.size;
    for (uint32_t column = 0; cell < end; cell += strlen(cell) + 1, column = (column + 1) % rows->columns) {
        int width = shown_width(cell) < most ? shown_width(cell) : most;
        widths[column] = width > widths[column] ? width : widths[column];
    }
    widths[0] = widths[0] < COLS ? widths[0] : COLS;
}

/* A number that is cut off would mislead, so a column is shown whole or not at all. */
static void paint_row(const table *rows, const char *cell, const int *widths, int line)
{
    int at = 0;
    for (uint32_t column = 0; column < rows->columns && at + widths[column] <= COLS; column++) {
        int spare = widths[column] - shown_width(cell);
        int indent = rows->headings[column][0] == '>' && spare > 0 ? spare : 0;
        paint_text(line, at + indent, widths[column] - indent, cell);
        at += widths[column] + GAP;
        cell += strlen(cell) + 1;
    }
}

void paint_table(table *rows, int top, int height, int selected)
{
    int widths[MOST_COLUMNS] = {0}, count = paint_row_count(rows);
    if (rows->cells.failed || rows->columns > MOST_COLUMNS || height < 1) {
        buffer_free(&rows->cells);
        return;
    }
    bool tells_of_rest = count >= height && height > 2;
    int shown = height - 1 - tells_of_rest, first = selected >= shown ? selected - shown + 1 : 0;
    measure_columns(rows, widths);
    const char *cell = rows->cells.bytes;
    for (int row = -1; row < count && row < first + shown; row++) {
        if (row < 0 || row >= first) {
            begin_line(top, row < 0 ? A_BOLD | A_UNDERLINE : row == selected ? A_REVERSE : A_NORMAL);
            paint_row(rows, cell, widths, top++);
        }
        for (uint32_t column = 0; column < rows->columns; column++)
            cell += strlen(cell) + 1;
    }
    if (tells_of_rest)
        paint_line(top, A_DIM, "and %d more", count - shown);
    buffer_free(&rows->cells);
}
