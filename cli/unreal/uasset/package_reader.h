/* Reads a package from the bytes of a .uasset file: its summary, and its tables of names, imports and exports. */
#ifndef CLI_UNREAL_UASSET_PACKAGE_READER_H
#define CLI_UNREAL_UASSET_PACKAGE_READER_H

#include "cli/unreal/uasset/package.h"

/* `bytes` must outlast the package, which must not move. A failure leaves it empty.
 * ERROR_LIMIT means that the file may be sound but is of a version that cannot be read. */
bool ue_package_read(ue_package *package, span bytes, error *err);

#endif
