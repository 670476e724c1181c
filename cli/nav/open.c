#include "cli/client/connect.h"
#include "cli/nav/commands.h"
#include "core/base/file.h"

#include <unistd.h>

static int read_stored(const invocation *call, const char *name, buffer *bytes)
{
    copse_client *client;
    span received = {0};
    int status = remote_connect(call, &client);
    if (status == EXIT_DONE)
        status = remote_exchange(client, "nav.get", json_pack("{ss}", "name", name), (span){0}, NULL, &received);
    buffer_put(bytes, received.bytes, received.size);
    copse_disconnect(client);
    if (status != EXIT_DONE)
        return complain(status, "there is no file %s either", name);
    return bytes->failed ? complain(EXIT_NO, "out of memory") : EXIT_DONE;
}

static int read_operand(const invocation *call, const char *operand, buffer *bytes)
{
    error err;
    if (*operand && !strpbrk(operand, "./") && access(operand, F_OK) != 0)
        return read_stored(call, operand, bytes);
    return file_read(operand, NAV_MOST_BYTES, bytes, &err) ? EXIT_DONE : complain(EXIT_USAGE, "%s", err.text);
}

int with_nav_file(const invocation *call, int (*use)(const invocation *call, nav_view *view))
{
    const char *path = call->operands[0];
    buffer bytes = {0};
    error err;
    int status = read_operand(call, path, &bytes);
    if (status != EXIT_DONE) {
        buffer_free(&bytes);
        return status;
    }
    nav_mesh *mesh = nav_mesh_load(buffer_span(&bytes), &err);
    buffer_free(&bytes);
    nav_view *view = mesh ? nav_view_new(mesh, nav_mesh_info(mesh)->up, nav_mesh_info(mesh)->unit, &err) : NULL;
    status = view ? use(call, view) : complain(EXIT_USAGE, "%s: %s", path, err.text);
    nav_view_free(view);
    nav_mesh_free(mesh);
    return status;
}
