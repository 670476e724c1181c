/* Runs `dot` between two files in memory, so that no pipe can fill up. */
#include "cli/output/graphviz.h"

#include <errno.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static bool run_dot(int input, int output, error *err)
{
    posix_spawn_file_actions_t plumbing;
    if (posix_spawn_file_actions_init(&plumbing) != 0)
        return FAIL_MEMORY(err);
    pid_t child = 0;
    int failure = ENOMEM, status = 0;
    if (posix_spawn_file_actions_adddup2(&plumbing, input, STDIN_FILENO) == 0 &&
        posix_spawn_file_actions_adddup2(&plumbing, output, STDOUT_FILENO) == 0)
        failure = posix_spawnp(&child, "dot", &plumbing, NULL, (char *[]){"dot", "-Tsvg", NULL}, environ);
    posix_spawn_file_actions_destroy(&plumbing);
    if (failure == ENOENT)
        return FAIL(err, ERROR_NOT_FOUND,
                    "SVG needs Graphviz, and there is no `dot` on PATH: install the package graphviz, or write DOT "
                    "with -o FILE.dot");
    if (failure || waitpid(child, &status, 0) < 0)
        return FAIL(err, ERROR_SYSTEM, "cannot run dot: %s", strerror(failure ? failure : errno));
    return status == 0 || FAIL(err, ERROR_SYSTEM, "Graphviz's dot failed to lay the tree out");
}

static bool read_back(int output, buffer *svg, error *err)
{
    char piece[16384];
    ssize_t size;
    for (off_t at = 0; (size = pread(output, piece, sizeof piece, at)) > 0; at += size)
        buffer_put(svg, piece, (size_t)size);
    if (size < 0)
        return FAIL(err, ERROR_SYSTEM, "cannot read what dot wrote: %s", strerror(errno));
    return !svg->failed || FAIL_MEMORY(err);
}

bool dot_to_svg(span drawing, buffer *svg, error *err)
{
    int input = memfd_create("tree.dot", MFD_CLOEXEC), output = memfd_create("tree.svg", MFD_CLOEXEC);
    bool ready = input >= 0 && output >= 0 && pwrite(input, drawing.bytes, drawing.size, 0) == (ssize_t)drawing.size;
    bool done = ready ? run_dot(input, output, err) && read_back(output, svg, err)
                      : FAIL(err, ERROR_SYSTEM, "cannot pass the drawing to dot: %s", strerror(errno));
    if (input >= 0)
        close(input);
    if (output >= 0)
        close(output);
    return done;
}
