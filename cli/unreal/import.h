/* An import turns Unreal's behaviour tree assets into tree documents. Begin one, list assets in its `project`,
 * convert them, and then write the documents. */
#ifndef CLI_UNREAL_IMPORT_H
#define CLI_UNREAL_IMPORT_H

#include "cli/unreal/convert/importer.h"

void import_begin(struct importer *importer, const char *folder);
/* Converts the listed trees and their subtrees. One that fails is reported and skipped. */
void import_convert(struct importer *importer);
/* Writes each tree that is done; one that cannot be written is reported and skipped. Warns if the documents of earlier
 * imports no longer fit them. */
void import_write(struct importer *importer);
/* Appends all errors and warnings, and returns the number of errors. */
uint32_t import_print_findings(struct importer *importer, buffer *out);
void import_free(struct importer *importer);

#endif
