/* A level is only faces, so the ground that runs on under a rock or a block looks like any floor with a roof. It bakes
 * to an island to which points would snap. Such islands are found here, once all tiles are joined, and left out. */
#ifndef NAV_BAKE_SOLIDS_H
#define NAV_BAKE_SOLIDS_H

#include "nav/bake/rays.h"

/* `draft` was loaded from `file`, which has no links yet. Reports why it fails. */
bool leave_out_solids(ray_caster *caster, const nav_mesh *draft, nav_file *file);

#endif
