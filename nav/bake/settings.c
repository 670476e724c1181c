#include "nav/bake/settings.h"

#define DEFAULT_SLOPE 45.0f

void bake_settings_init(bake_settings *settings)
{
    *settings = (bake_settings){.up = BAKE_NOT_STATED,
                                .unit = BAKE_NOT_STATED,
                                .radius = BAKE_NOT_STATED,
                                .height = BAKE_NOT_STATED,
                                .climb = BAKE_NOT_STATED,
                                .cell_size = BAKE_NOT_STATED,
                                .cell_height = BAKE_NOT_STATED,
                                .tile_cells = BAKE_NOT_STATED,
                                .slope = DEFAULT_SLOPE};
    nav_metadata_add_area(&settings->metadata, span_of("ground"));
    nav_metadata_add_filter(&settings->metadata, span_of(""));
}

void bake_settings_free(bake_settings *settings)
{
    ARRAY_FREE(settings->selectors);
    ARRAY_FREE(settings->volumes);
    ARRAY_FREE(settings->links);
}
