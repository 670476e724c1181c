#include "cli/nav/commands.h"
#include "core/base/file.h"

int with_nav_file(const invocation *call, int (*use)(const invocation *call, nav_view *view))
{
    const char *path = call->operands[0];
    buffer bytes = {0};
    error err;
    if (!file_read(path, NAV_MOST_BYTES, &bytes, &err)) {
        buffer_free(&bytes);
        return complain(EXIT_USAGE, "%s", err.text);
    }
    nav_mesh *mesh = nav_mesh_load(buffer_span(&bytes), &err);
    buffer_free(&bytes);
    nav_view *view = mesh ? nav_view_new(mesh, nav_mesh_info(mesh)->up, nav_mesh_info(mesh)->unit, &err) : NULL;
    int status = view ? use(call, view) : complain(EXIT_USAGE, "%s: %s", path, err.text);
    nav_view_free(view);
    nav_mesh_free(mesh);
    return status;
}
