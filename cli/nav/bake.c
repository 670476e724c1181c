#include "cli/nav/commands.h"
#include "cli/nav/settings.h"
#include "cli/output/table.h"
#include "core/base/file.h"
#include "nav/bake/sight.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BAR_WIDTH = 40, MOST_THREADS = 256 };

typedef struct bake_run {
    bake_settings settings;
    document settings_file;
    nav_level level;
    buffer baked;
    report found;
    int percent_shown; /* -1 while there is no bar. */
} bake_run;

static void show_progress(void *context, uint32_t done, uint32_t tiles)
{
    bake_run *run = context;
    int percent = (int)(done * 100 / tiles);
    if (percent == run->percent_shown)
        return;
    char bar[BAR_WIDTH + 1] = "";
    memset(bar, '#', (size_t)percent * BAR_WIDTH / 100);
    fprintf(stderr, "\rbaking [%-*s] %3d%% of %u tiles", BAR_WIDTH, bar, percent, tiles);
    run->percent_shown = percent;
}

static bool read_settings(const invocation *call, bake_run *run)
{
    const char *path = option_text(call, "--settings");
    bake_settings *settings = &run->settings;
    if (path && !(document_read(&run->settings_file, path, &run->found) &&
                  bake_settings_read(settings, &run->settings_file.root, &run->found)))
        return false;
    int winding = (int)settings->winding, editor = (int)settings->editor;
    int64_t threads = 0;
    bool good = option_choice(call, "--up", up_axis_names, &settings->up) &&
                option_choice(call, "--unit", length_unit_names, &settings->unit) &&
                option_choice(call, "--winding", bake_winding_names, &winding) &&
                option_choice(call, "--editor", level_editor_names, &editor) &&
                option_integer(call, "--workers", 1, MOST_THREADS, &threads);
    settings->winding = (bake_winding)winding;
    run->level.editor = (level_editor)editor;
    settings->threads = (uint32_t)threads;
    settings->progress = isatty(STDERR_FILENO) ? show_progress : NULL;
    settings->context = run;
    return good;
}

static bool read_level(const char *path, bake_run *run)
{
    buffer text = {0};
    error err;
    bool read = file_read(path, LEVEL_MOST_BYTES, &text, &err);
    if (!read)
        complain(EXIT_USAGE, "%s", err.text);
    read = read && nav_level_read(&run->level, buffer_span(&text), path, &run->found);
    buffer_free(&text);
    return read;
}

static int save(const bake_run *run, const char *path)
{
    error err;
    nav_mesh *mesh = nav_mesh_load(buffer_span(&run->baked), &err);
    if (!mesh || !file_write(path, buffer_span(&run->baked), &err)) {
        nav_mesh_free(mesh);
        return complain(EXIT_USAGE, "%s", err.text);
    }
    const nav_info *info = nav_mesh_info(mesh);
    const char *unit = length_unit_names[info->unit];
    if (run->settings.up == BAKE_NOT_STATED && !run->level.states_axes)
        complain(EXIT_DONE, "assuming that %s is up; state it with --up", up_axis_names[info->up]);
    if (info->unit_is_guess)
        complain(EXIT_DONE, "assuming that the level is in %s; state it with --unit", unit);
    print_line("%s: %u polygon%s, %u link%s, %u island%s, for agents %g %s in radius and %g %s tall", path,
               info->polygons, plural(info->polygons), info->links, plural(info->links), info->islands,
               plural(info->islands), info->agent_radius, unit, info->agent_height, unit);
    nav_mesh_free(mesh);
    return EXIT_DONE;
}

static bool same_file(const char *a, const char *b)
{
    struct stat first, second;
    return b && !stat(a, &first) && !stat(b, &second) && first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static bool spares_level_files(const nav_level *level, const char *out)
{
    ARRAY_EACH (name, level->other_files) {
        if (same_file(out, names_text(&level->names, *name))) {
            complain(EXIT_USAGE, "-o %s would overwrite a buffer of the level", out);
            return false;
        }
    }
    return true;
}

int nav_bake_command(const invocation *call)
{
    const char *out = option_text(call, "-o");
    if (!out)
        return complain(EXIT_USAGE, "nav bake needs -o OUT, the file to write");
    if (same_file(out, call->operands[0]) || same_file(out, option_text(call, "--settings")))
        return complain(EXIT_USAGE, "-o %s would overwrite an input", out);
    bake_run run = {.percent_shown = -1};
    bake_settings_init(&run.settings);
    bool baked = read_settings(call, &run) && read_level(call->operands[0], &run) &&
                 spares_level_files(&run.level, out) && nav_bake(&run.level, &run.settings, &run.baked, &run.found);
    if (run.percent_shown >= 0)
        fputs("\r\033[K", stderr);
    complain_of_findings(&run.found);
    int status = baked ? save(&run, out) : EXIT_USAGE;
    buffer_free(&run.baked);
    nav_level_free(&run.level);
    bake_settings_free(&run.settings);
    document_free(&run.settings_file);
    return status;
}

int nav_add_level_command(const invocation *call)
{
    const char *out = option_text(call, "-o");
    if (!out)
        return complain(EXIT_USAGE, "nav add-level needs -o OUT, the file to write");
    if (same_file(out, call->operands[0]) || same_file(out, call->operands[1]))
        return complain(EXIT_USAGE, "-o %s would overwrite an input", out);
    bake_run run = {0};
    buffer data = {0};
    error err;
    int editor = EDITOR_NONE;
    bool added = option_choice(call, "--editor", level_editor_names, &editor);
    run.level.editor = (level_editor)editor;
    added = added && read_level(call->operands[1], &run) && spares_level_files(&run.level, out);
    complain_of_findings(&run.found);
    if (added && !(file_read(call->operands[0], NAV_MOST_BYTES, &data, &err) &&
                   nav_add_level(buffer_span(&data), &run.level, &run.baked, &err))) {
        complain(EXIT_USAGE, "%s: %s", call->operands[0], err.text);
        added = false;
    }
    int status = added ? save(&run, out) : EXIT_USAGE;
    buffer_free(&data);
    buffer_free(&run.baked);
    nav_level_free(&run.level);
    return status;
}
