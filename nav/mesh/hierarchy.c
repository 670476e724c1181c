#include "nav/mesh/hierarchy.h"

void hierarchy_free(mesh_hierarchy *hierarchy)
{
    free(hierarchy->nodes);
    free(hierarchy->arcs);
    ARRAY_FREE(hierarchy->shortcuts);
    free(hierarchy->first_portal);
    free(hierarchy->portals);
}
