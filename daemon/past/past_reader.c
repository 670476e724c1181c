#include "daemon/past/past_reader.h"

#include "core/base/file.h"

/* Meanwhile an entry may move from a stage to a log file, and that file to the keeper. So one that is not found is
 * looked for once more for each of those moves. */
enum { MOST_VAIN_PASSES = 3 };

typedef struct past_walk {
    journal_reading reading;
    journal_mark *mark;
    uint64_t last;
    entry_visitor *visit;
    void *context;
    bool is_over;
} past_walk;

static bool pass_on(void *context, const journal_entry *entry)
{
    past_walk *walk = context;
    *walk->mark = walk->reading.mark;
    walk->is_over = !walk->visit(walk->context, entry) || walk->mark->sequence >= walk->last;
    return !walk->is_over;
}

/* A file that cannot be read counts as missing. */
static bool read_once(past_source source, past_walk *walk, past_files *files, error *err)
{
    char path[PATH_MAX];
    error why = {0};
    if (!past_list(source.keeper, source.world, files, err))
        return false;
    uint64_t horizon = UINT64_MAX; /* Files that end later than this begin after the last entry. */
    ARRAY_EACH (file, *files) {
        bool has_entries = file->kind == PAST_LOG || file->kind == PAST_STAGE;
        if (!has_entries || file->sequence <= walk->mark->sequence || file->sequence > horizon || walk->is_over)
            continue;
        horizon = file->sequence >= walk->last ? file->sequence : horizon;
        if (!journal_read_file(past_path(source.settings, file, path), file->kind == PAST_LOG ? FILE_LOG : FILE_STAGE,
                               &walk->reading, pass_on, walk, &why) &&
            why.code == ERROR_MEMORY)
            return FAIL_MEMORY(err);
    }
    return walk->is_over || horizon != UINT64_MAX ||
           journal_read(source.settings->state, source.world, &walk->reading, pass_on, walk, &why) ||
           why.code != ERROR_MEMORY || FAIL_MEMORY(err);
}

bool past_read_entries(past_source source, journal_mark *mark, uint64_t last, entry_visitor *visit, void *context,
                       error *err)
{
    past_walk walk = {{.mark = *mark}, mark, last, visit, context, mark->sequence >= last};
    past_files files = {0};
    bool read = true;
    for (int vain = 0; read && !walk.is_over && vain < MOST_VAIN_PASSES;) {
        uint64_t before = mark->sequence;
        read = read_once(source, &walk, &files, err);
        vain = mark->sequence == before ? vain + 1 : 0;
    }
    ARRAY_FREE(files);
    return read;
}

bool past_read_file(past_source source, const past_file *file, buffer *contents, error *err)
{
    char path[PATH_MAX];
    buffer_clear(contents);
    return file_read(past_path(source.settings, file, path), SIZE_MAX / 2, contents, err);
}
