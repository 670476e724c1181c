#include "cli/scenario/run/trace.h"

#include "core/base/array.h"
#include "core/base/text.h"

enum {
    CONTEXT_LINES = 3,
    MOST_CHANGES = 16,
    WINDOW = 256, /* Lines of each side that are aligned, from the first difference on. */
};

typedef struct window {
    span lines[WINDOW];
    uint32_t count;
    bool cut;
} window;

typedef struct diff_line {
    char sign;
    span text;
} diff_line;

typedef struct alignment {
    window sides[2];
    uint16_t common[WINDOW + 1][WINDOW + 1]; /* The longest common subsequence from these two lines on. */
    diff_line lines[2 * WINDOW];
    uint32_t count;
} alignment;

static uint32_t count_alike(span a, span b)
{
    uint32_t count = 0;
    while (a.size && b.size && text_equal(text_take_until(&a, '\n'), text_take_until(&b, '\n')))
        count++;
    return count;
}

static void fill_window(window *side, span rest, uint32_t skipped)
{
    while (skipped--)
        text_take_until(&rest, '\n');
    while (rest.size && side->count < WINDOW)
        side->lines[side->count++] = text_take_until(&rest, '\n');
    side->cut = rest.size;
}

static void align(alignment *diff)
{
    const window *a = &diff->sides[0], *b = &diff->sides[1];
    for (uint32_t i = a->count; i--;)
        for (uint32_t j = b->count; j--;) {
            uint16_t down = diff->common[i + 1][j], right = diff->common[i][j + 1];
            bool same = text_equal(a->lines[i], b->lines[j]);
            diff->common[i][j] = (uint16_t)(same ? diff->common[i + 1][j + 1] + 1 : down > right ? down : right);
        }
    for (uint32_t i = 0, j = 0; i < a->count || j < b->count;) {
        if ((i == a->count && a->cut) || (j == b->count && b->cut))
            break;
        diff_line *line = &diff->lines[diff->count++];
        if (i < a->count && j < b->count && text_equal(a->lines[i], b->lines[j])) {
            *line = (diff_line){' ', a->lines[i++]};
            j++;
        } else if (j == b->count || (i < a->count && diff->common[i + 1][j] >= diff->common[i][j + 1])) {
            *line = (diff_line){'-', a->lines[i++]};
        } else {
            *line = (diff_line){'+', b->lines[j++]};
        }
    }
}

static bool is_near_change(const alignment *diff, uint32_t at)
{
    for (uint32_t i = at > CONTEXT_LINES ? at - CONTEXT_LINES : 0; i < diff->count && i <= at + CONTEXT_LINES; i++)
        if (diff->lines[i].sign != ' ')
            return true;
    return false;
}

static void print_changes(const alignment *diff, buffer *out)
{
    uint32_t changes = 0;
    bool skipped = false;
    for (uint32_t i = 0; i < diff->count; i++) {
        if (!is_near_change(diff, i)) {
            skipped = true;
            continue;
        }
        if (diff->lines[i].sign != ' ' && ++changes > MOST_CHANGES)
            break;
        buffer_printf(out, "%s%c ", skipped ? "  ...\n" : "", diff->lines[i].sign);
        text_put_printable(out, diff->lines[i].text);
        buffer_put_u8(out, '\n');
        skipped = false;
    }
    if (changes > MOST_CHANGES || diff->sides[0].cut || diff->sides[1].cut)
        buffer_printf(out, "  (later differences are not shown)\n");
}

uint32_t trace_diff(span expected, span actual, buffer *out)
{
    uint32_t alike = count_alike(expected, actual), skipped = alike > CONTEXT_LINES ? alike - CONTEXT_LINES : 0;
    alignment *diff = calloc(1, sizeof *diff);
    if (!diff) {
        out->failed = true;
        return alike;
    }
    fill_window(&diff->sides[0], expected, skipped);
    fill_window(&diff->sides[1], actual, skipped);
    align(diff);
    print_changes(diff, out);
    free(diff);
    return alike;
}
