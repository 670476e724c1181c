/* A riser is the face of a step. An upright one lies in the same cell as its tread, but one that slopes, as on a kerb
 * or a low bank, can cover whole cells. It is too steep to be a floor, and would part two floors that a step joins. */
#ifndef NAV_BAKE_RISERS_H
#define NAV_BAKE_RISERS_H

#include "nav/bake/rays.h"

/* Makes a floor of each steep face that has a tread on either side, all within the agent's climb. */
void mark_sloped_risers(ray_caster *caster, bake_config *config);

#endif
