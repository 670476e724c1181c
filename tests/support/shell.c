#include "tests/support/shell.h"

#include "core/base/file.h"
#include "tests/support/suite.h"

#include <ftw.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static char folder[32];

static const char *format_list(const char *format, va_list arguments)
{
    char *text;
    REQUIRE(vasprintf(&text, format, arguments) >= 0);
    suite_defer(free, text);
    return text;
}

const char *formatted(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = format_list(format, arguments);
    va_end(arguments);
    return text;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void remove_folder(void *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    folder[0] = '\0';
}

const char *scratch_folder(void)
{
    if (!folder[0]) {
        strcpy(folder, "/tmp/copse-test-XXXXXX");
        REQUIRE(mkdtemp(folder));
        suite_defer(remove_folder, folder);
    }
    return folder;
}

const char *scratch_bytes(const char *name, span contents)
{
    const char *path = formatted("%s/%s", scratch_folder(), name);
    REQUIRE(file_write(path, contents, NULL));
    return path;
}

const char *scratch_file(const char *name, const char *text)
{
    return scratch_bytes(name, span_of(text));
}

span file_contents(const char *path)
{
    buffer contents = {0};
    bool read = file_read(path, SIZE_MAX, &contents, NULL);
    const char *text = buffer_text(&contents);
    suite_defer(free, contents.bytes);
    REQUIRE(read);
    return (span){text, contents.size};
}

shell_result shell(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *line = format_list(format, arguments);
    va_end(arguments);
    const char *out = formatted("%s/.out", scratch_folder()), *err = formatted("%s/.err", scratch_folder());
    int status = system(formatted("(%s\n) </dev/null >%s 2>%s", line, out, err));
    return (shell_result){WIFEXITED(status) ? WEXITSTATUS(status) : -1, file_contents(out).bytes,
                          file_contents(err).bytes};
}

const char *sample_path(const char *name)
{
    const char *path = formatted("../shared/samples/nav/%s", name);
    if (access(path, R_OK) == 0)
        return path;
    suite_skip("there is no %s", path);
    return NULL;
}
