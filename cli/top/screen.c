#include "cli/top/screen.h"

#include "cli/client/connect.h"
#include "cli/top/paint.h"
#include "cli/top/sample.h"
#include "cli/top/tables.h"
#include "core/base/clock.h"

#include <locale.h>
#include <signal.h>

enum { MOST_NODES = 100, KEY_WAIT_MS = 100, NO_KEYBOARD_REST_MS = 20, REQUEST_TIMEOUT_MS = 2000, ALARM_COLOURS = 1 };
enum { PAGE_WORLDS = 10 };
/* Rates need two samples, so the second is taken early. */
#define FIRST_INTERVAL_MICROS (MICROS_PER_SECOND / 4)

typedef struct top_screen {
    copse_client *client;
    const char *only_world;
    json_t *sample;                      /* The last one that succeeded, or NULL. */
    bool is_out_of_touch;                /* The latest did not. */
    char selected[LIMIT_NAME_BYTES + 1]; /* A name rather than a row, because worlds come and go. */
} top_screen;

static volatile sig_atomic_t told_to_end;

static void note_signal(int number)
{
    (void)number;
    told_to_end = 1;
}

static json_t *worlds_of(const top_screen *screen)
{
    return json_object_get(screen->sample, "worlds");
}

static int selected_row(const top_screen *screen)
{
    const json_t *each;
    size_t index;
    json_array_foreach (worlds_of(screen), index, each)
        if (strcmp(member_text(each, "name"), screen->selected) == 0)
            return (int)index;
    return 0;
}

/* NULL while there is none. */
static json_t *selected_world(const top_screen *screen)
{
    return json_array_get(worlds_of(screen), (size_t)selected_row(screen));
}

static void count_selected_world(const top_screen *screen)
{
    json_t *world = selected_world(screen);
    if (world && !screen->is_out_of_touch && !json_object_get(world, "busiest_nodes"))
        top_add_node_counts(screen->client, world, MOST_NODES);
}

static void take_sample(top_screen *screen)
{
    json_t *sample = top_sample(screen->client, screen->sample, screen->only_world);
    screen->is_out_of_touch = !sample;
    if (sample) {
        json_decref(screen->sample);
        screen->sample = sample;
    }
    count_selected_world(screen);
}

static void move_selection(top_screen *screen, int rows)
{
    int last = (int)json_array_size(worlds_of(screen)) - 1, row = selected_row(screen) + rows;
    row = row > last ? last : row;
    const json_t *world = json_array_get(worlds_of(screen), row < 0 ? 0 : (size_t)row);
    snprintf(screen->selected, sizeof screen->selected, "%s", member_text(world, "name"));
    count_selected_world(screen);
}

static void paint_title(const top_screen *screen)
{
    attr_t alarm = A_REVERSE | A_BOLD | (attr_t)COLOR_PAIR(ALARM_COLOURS);
    if (screen->is_out_of_touch)
        paint_line(0, alarm, "out of touch, trying again: %s", copse_error_text(screen->client));
    else if (*member_text(screen->sample, "storage_error"))
        paint_line(0, alarm, "cannot save: %s", member_text(screen->sample, "storage_error"));
    else
        paint_line(0, A_REVERSE, "copsed %s, process %lld, at %s", member_text(screen->sample, "release"),
                   member_integer(screen->sample, "pid"), member_text(screen->sample, "state"));
}

/* Shares `room` lines among the tables a line at a time, a blank one and the headings first. */
static void paint_tables(table *tables, int count, int top, int room, int selected)
{
    int heights[4] = {0}, wanted[COUNT_OF(heights)];
    for (int i = 0; i < count; i++) {
        wanted[i] = paint_row_count(&tables[i]) + 1;
        int gap = i > 0;
        heights[i] = wanted[i] > 1 && room >= gap + 2 ? 2 : 0;
        room -= heights[i] ? gap + 2 : 0;
    }
    for (int round = room; round > 0; round--) {
        for (int i = 0; i < count && room; i++) {
            int more = heights[i] && heights[i] < wanted[i];
            heights[i] += more;
            room -= more;
        }
    }
    for (int i = 0; i < count; i++) {
        paint_table(&tables[i], top, heights[i], i ? -1 : selected);
        top += heights[i] ? heights[i] + 1 : 0;
    }
}

static void paint_screen(const top_screen *screen)
{
    erase();
    paint_title(screen);
    /* A short screen shows only the worlds. */
    bool is_roomy = LINES >= 8;
    int top = is_roomy ? 4 : 1;
    const json_t *world = selected_world(screen);
    if (screen->sample && is_roomy) {
        table daemon = top_daemon_table(screen->sample);
        paint_table(&daemon, 1, 2, -1);
    }
    if (world) {
        table tables[] = {top_world_table(screen->sample), top_node_table(screen->sample, world),
                          top_session_table(screen->sample, world), top_phase_table(screen->sample, world)};
        paint_tables(tables, COUNT_OF(tables), top, LINES - top - is_roomy, selected_row(screen));
    } else if (screen->sample) {
        paint_line(top, A_NORMAL, "%s is loaded.", screen->only_world ? "No world of that name" : "No world");
    }
    if (is_roomy)
        paint_line(LINES - 1, A_DIM, "q quit   up/down choose a world");
    refresh();
}

/* Returns false to quit. */
static bool handle_key(top_screen *screen, int key)
{
    if (key == KEY_UP || key == 'k')
        move_selection(screen, -1);
    else if (key == KEY_DOWN || key == 'j')
        move_selection(screen, 1);
    else if (key == KEY_PPAGE || key == KEY_NPAGE)
        move_selection(screen, key == KEY_PPAGE ? -PAGE_WORLDS : PAGE_WORLDS);
    else if (key == '\f')
        clearok(curscr, true);
    else if (key == ERR)
        napms(NO_KEYBOARD_REST_MS); /* At the end of its input, getch does not wait. */
    return key != 'q' && key != 'Q';
}

static void keep_showing(top_screen *screen, int64_t interval)
{
    int64_t due = 0;
    for (int key = ERR; !told_to_end && handle_key(screen, key); key = getch()) {
        bool is_due = clock_micros(CLOCK_MONOTONIC) >= due;
        if (is_due) {
            take_sample(screen);
            due = clock_micros(CLOCK_MONOTONIC) +
                  (due || interval < FIRST_INTERVAL_MICROS ? interval : FIRST_INTERVAL_MICROS);
        }
        if (is_due || key != ERR)
            paint_screen(screen);
    }
}

bool top_run_screen(copse_client *client, const char *only_world, double interval_seconds)
{
    /* Curses needs the terminal's encoding. Numbers keep the C locale. */
    setlocale(LC_CTYPE, "");
    /* Curses installs no handler for a signal that has one already. Its own handler would exit with a failure. */
    struct sigaction ending = {.sa_handler = note_signal};
    sigaction(SIGINT, &ending, NULL);
    sigaction(SIGTERM, &ending, NULL);
    SCREEN *terminal = newterm(NULL, stdout, stdin);
    if (!terminal)
        return false;
    bool is_able = tigetstr("cup");
    if (is_able) {
        cbreak();
        noecho();
        curs_set(0);
        keypad(stdscr, true);
        timeout(KEY_WAIT_MS);
        if (has_colors() && start_color() == OK && use_default_colors() == OK)
            init_pair(ALARM_COLOURS, COLOR_RED, -1);
        top_screen screen = {.client = client, .only_world = only_world};
        copse_set_timeout(client, REQUEST_TIMEOUT_MS);
        keep_showing(&screen, (int64_t)(interval_seconds * MICROS_PER_SECOND));
        json_decref(screen.sample);
    }
    endwin();
    delscreen(terminal);
    return is_able;
}
