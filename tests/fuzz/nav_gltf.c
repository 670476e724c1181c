/* The glTF and GLB reader: whatever it accepts has usable corners, and parts and nodes that exist. */
#include "nav/bake/bake.h"
#include "nav/geometry.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    nav_level level = {.editor = (level_editor)(size % (EDITOR_BLENDER + 1))};
    report found = {0};
    /* Nothing can lie under a device, so no input can name a buffer file that exists. */
    bool read = nav_level_read(&level, (span){(const char *)bytes, size}, "/dev/null/level.gltf", &found);
    bool sound = read == (found.errors == 0) && (!read || (level.corners.count && level.corners.count % 3 == 0));
    for (uint32_t i = 0; read && i < level.corners.count; i++)
        sound &= point_usable(level_corner(&level, i / 3, i % 3));
    ARRAY_EACH (part, level.parts)
        sound &= part->node <= level.nodes.count && part->first_triangle <= level_part_end(&level, part);
    for (uint32_t i = 0; i < level.nodes.count; i++)
        sound &= level.nodes.items[i].parent <= i;
    if (!sound)
        abort();
    report_free(&found);
    nav_level_free(&level);
    return 0;
}
