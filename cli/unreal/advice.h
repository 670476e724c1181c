/* Tells the user what the overrides could say: in a first overrides file, in the summary and in JSON. */
#ifndef CLI_UNREAL_ADVICE_H
#define CLI_UNREAL_ADVICE_H

#include "cli/unreal/convert/importer.h"

/* An overrides file in which every entry is commented out. */
void advice_put_overrides(const struct importer *importer, buffer *out);
/* For a terminal. */
void advice_print(const struct importer *importer, const char *overrides_path, buffer *out);
/* Adds "suggestions" to an object. */
bool advice_add_json(const struct importer *importer, json_t *object);

#endif
