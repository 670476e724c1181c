/* Tree documents on their way to a daemon: a request's "files", and its bytes. */
#ifndef CLI_CLIENT_TREE_UPLOAD_H
#define CLI_CLIENT_TREE_UPLOAD_H

#include "cli/client/connect.h"

typedef struct tree_upload {
    json_t *files;
    buffer bytes;
    report found;
} tree_upload;

/* `paths` are files or folders, and end with NULL. The caller frees all three members. */
tree_upload tree_upload_of(char *const *paths);

#endif
