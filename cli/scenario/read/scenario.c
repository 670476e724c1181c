#include "cli/scenario/read/scenario.h"

#include <stdio.h>
#include <string.h>

const char *scenario_path(struct scenario *scenario, const char *written)
{
    const char *slash = strrchr(scenario->path, '/');
    int folder = slash && written[0] != '/' ? (int)(slash - scenario->path) + 1 : 0;
    size_t size = (size_t)folder + strlen(written) + 1;
    char *path = arena_alloc(&scenario->storage, size, 1);
    if (path)
        snprintf(path, size, "%.*s%s", folder, scenario->path, written);
    return path;
}

void scenario_each_node(const struct scenario *scenario, node_visitor *visit, void *context)
{
    ARRAY_EACH (tree, scenario->trees)
        node_def_walk(&(*tree)->root, visit, context);
}

void scenario_free(struct scenario *scenario)
{
    ARRAY_EACH (tree, scenario->trees)
        tree_def_free(*tree);
    names_free(&scenario->actors);
    names_free(&scenario->actions);
    names_free(&scenario->conditions);
    buffer_free(&scenario->mesh);
    document_free(&scenario->source);
    arena_free(&scenario->storage);
    *scenario = (struct scenario){0};
}
