/* Writes small .uasset files from a description, with a line for each export: NAME CLASS PROPERTY=VALUE...
 *
 * The first export is the asset. A CLASS without a path is of /Script/AIModule. Values:
 *
 *     3  3b  3u  3.5  true      an int, a byte, a 16-bit number, a float, a bool
 *     'name'  "string"  A::B    a name, a string, an enumerator
 *     @Export  @/Game/X.X  @    an object; the last is null. An import named E_... is an enum, BT_... a tree
 *     $Key  $'Some key'         a key selector
 *     Type{A=1 B=2}  [1 2]      a struct, an array. A struct without a type is a BTCompositeChild
 *     (1 2 3)  <'A.B' 'C'>      a vector, a tag container
 *     %{A="text"}  ?            a map from names to localised texts, a struct with a layout of its own
 *
 * `^VALUE` after the class is the export's parent class. `| A::B=2 ...` at the end of a line gives an enum's values,
 * and `| @OBJECT` a redirector's destination. */
#ifndef TESTS_CLI_UNREAL_ASSET_WRITER_H
#define TESTS_CLI_UNREAL_ASSET_WRITER_H

#include "tests/support/shell.h"

typedef struct engine_version {
    const char *name;
    int32_t legacy, unreal_4, unreal_5;
    uint32_t import_bytes, export_bytes;
    uint32_t flags; /* Of the package. */
} engine_version;

enum { ENGINE_COUNT = 14 };
/* Oldest first. */
extern const engine_version engine_versions[ENGINE_COUNT];

const engine_version *engine_named(const char *name);
span asset_bytes(const engine_version *version, const char *description);
/* Writes below the scratch folder, with any missing folders, and returns the path. */
const char *asset_file(const char *path, span bytes);
/* Writes Content/NAME.uasset as Unreal 5.7 would. */
const char *asset(const char *name, const char *description);

#endif
