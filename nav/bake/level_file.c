#include "nav/bake/level_file.h"

#include "nav/bake/gltf.h"
#include "nav/bake/gltf_file.h"
#include "nav/bake/obj.h"

#define LFS_POINTER "version https://git-lfs"

bool nav_level_read(nav_level *level, span bytes, const char *file, report *found)
{
    level->file = file;
    if (span_starts_with(bytes, LFS_POINTER)) {
        report_error(found, (source_place){.file = file},
                     "this is a pointer of Git LFS, and not the level itself; fetch that with `git lfs pull`");
        return false;
    }
    if (gltf_recognise(bytes, file))
        return gltf_read(level, bytes, found);
    if (level->editor == EDITOR_NONE)
        return obj_read(level, bytes, found);
    report_error(found, (source_place){.file = file},
                 "an editor can be named only for glTF; for OBJ, state the up axis and the unit");
    return false;
}
