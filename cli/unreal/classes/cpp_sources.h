/* Finds the C++ sources that belong to an asset: `Source` beside its `Content`, and that of each plugin of its project.
 * A project's are read once, when the first of its classes is asked for. */
#ifndef CLI_UNREAL_CLASSES_CPP_SOURCES_H
#define CLI_UNREAL_CLASSES_CPP_SOURCES_H

#include "cli/unreal/classes/cpp_classes.h"
#include "cli/unreal/uasset/project.h"

/* Zeroed: none has been read. */
typedef struct cpp_sources {
    name_table roots;
    ARRAY(cpp_index *) indexes; /* That of root n is at n - 1. */
    cpp_index loose;            /* For assets that are not on disk, or not below a `Content`. */
} cpp_sources;

/* Files that cannot be read get a warning, and a lack of memory an error. Never NULL. */
const cpp_index *cpp_sources_of(cpp_sources *sources, const ue_asset *asset, report *found);
void cpp_sources_free(cpp_sources *sources);

#endif
