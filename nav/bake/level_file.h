/* A level's file is OBJ, glTF or GLB. This tells which, and has that format's reader read it. */
#ifndef NAV_BAKE_LEVEL_FILE_H
#define NAV_BAKE_LEVEL_FILE_H

#include "nav/bake/level.h"

/* Reads a level's OBJ, glTF or GLB file, whose path is `file`. Free the level after a failure too. */
bool nav_level_read(nav_level *level, span bytes, const char *file, report *found);

#endif
