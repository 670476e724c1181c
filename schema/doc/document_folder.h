/* Finds the documents in a folder: its .yaml, .yml and .json files, but not hidden ones. */
#ifndef SCHEMA_DOC_DOCUMENT_FOLDER_H
#define SCHEMA_DOC_DOCUMENT_FOLDER_H

#include "core/base/report.h"

/* Each starts with a dot, and NULL ends the list. */
extern const char *const document_extensions[];

bool is_document_file(const char *path);
bool is_folder(const char *path);

typedef struct folder_walk {
    void (*visit)(void *context, const char *path);
    void *context;
    bool with_subfolders; /* Links to folders are never followed, because they could form a cycle. */
    report *found;
} folder_walk;

/* Visits the documents in the order of their names. `folder` may be "". */
void folder_each_document(const char *folder, const folder_walk *walk);

#endif
