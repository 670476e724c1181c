/* The reader of a bake's settings file. */
#ifndef CLI_NAV_SETTINGS_H
#define CLI_NAV_SETTINGS_H

#include "nav/bake/bake.h"
#include "schema/doc/document.h"

/* As files and flags spell a bake_winding. Ends with NULL. */
extern const char *const bake_winding_names[], *const level_editor_names[];

/* Adds to settings fresh from bake_settings_init, which then borrow the document's texts. Reports every fault. */
bool bake_settings_read(bake_settings *settings, const doc_value *root, report *found);

#endif
