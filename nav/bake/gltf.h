/* glTF 2.0 is the scene format that editors export: a tree of nodes, each with a transform and perhaps a mesh. It is Y
 * up and in metres. Only the triangles and the names are read, which through Jansson takes less code than checking
 * what a general loader returns, and decodes no images. */
#ifndef NAV_BAKE_GLTF_H
#define NAV_BAKE_GLTF_H

#include "nav/bake/level.h"

/* Adds the triangles of the file's scene to an empty level, in the coordinates of the level's editor, or reports what
 * is wrong with it. It reads the buffer files that lie beside the level's. */
bool gltf_read(nav_level *level, span bytes, report *found);

#endif
