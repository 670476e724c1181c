/* The OBJ reader: whatever it accepts names only vertices that exist. */
#include "nav/bake/bake.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    nav_level level = {0};
    report found = {0};
    if (nav_level_read(&level, (span){(const char *)bytes, size}, "level.obj", &found) == (found.errors > 0))
        abort();
    ARRAY_EACH (corner, level.corners)
        if (*corner >= level.vertices.count)
            abort();
    report_free(&found);
    nav_level_free(&level);
    return 0;
}
