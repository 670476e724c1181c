/* A bake's settings are what its user has stated. Every length and point here is in the level's own axes and unit. */
#ifndef NAV_BAKE_SETTINGS_H
#define NAV_BAKE_SETTINGS_H

#include "nav/bake/level.h"
#include "nav/file/metadata.h"

enum {
    BAKE_MOST_AREAS = 63,   /* With the ground, which is area 0. Recast keeps one number for "not walkable". */
    BAKE_BLOCKED = 255,     /* In place of an area: not walkable. */
    BAKE_MOST_OUTLINE = 64, /* Points of a volume. */
    BAKE_LEAST_TILE_CELLS = 16,
    BAKE_MOST_TILE_CELLS = 1024,
    BAKE_NOT_STATED = -1,
};

typedef enum bake_winding { WINDING_COUNTER_CLOCKWISE, WINDING_CLOCKWISE, WINDING_EITHER } bake_winding;

/* Gives an area to the faces of a group, object or material. */
typedef struct bake_selector {
    const char *pattern; /* A name, or a shell pattern. */
    bool of_material;
    uint8_t area;
    source_place place;
} bake_selector;

typedef enum volume_kind { VOLUME_BOX, VOLUME_CYLINDER, VOLUME_PRISM } volume_kind;

typedef struct bake_volume {
    volume_kind kind;
    vec3 points[BAKE_MOST_OUTLINE]; /* Two opposite corners; the centre of the base; the outline of the base. */
    uint32_t count;
    float radius, height;
    uint8_t area;
} bake_volume;

typedef struct bake_link {
    nav_link link;
    source_place place;
} bake_link;

/* Texts are borrowed. Of selectors and of volumes the last one that applies wins; volumes win over selectors. */
typedef struct bake_settings {
    int up, unit; /* An up_axis and a length_unit. These and the sizes may be BAKE_NOT_STATED. */
    float radius, height, climb, cell_size, cell_height;
    int tile_cells;
    float slope; /* Degrees. */
    bake_winding winding;
    level_editor editor;   /* For whoever reads the level. */
    nav_metadata metadata; /* Only its areas and filters are read. */
    ARRAY(bake_selector) selectors;
    ARRAY(bake_volume) volumes;
    ARRAY(bake_link) links;
    uint64_t transparent_areas; /* A bit for each whose volumes do not block sight while it is closed. */
    bool drops_triangles;       /* The file will serve for paths alone. */

    uint32_t threads; /* 0: one for each core. The result does not depend on it. */
    /* Optional. Only the calling thread calls it. */
    void (*progress)(void *context, uint32_t tiles_done, uint32_t tiles);
    void *context;
} bake_settings;

/* States nothing, and has the ground and the default filter. */
void bake_settings_init(bake_settings *settings);
void bake_settings_free(bake_settings *settings);

#endif
