/* An editor draws a mirrored piece correctly, but may export it with its faces reversed. Its floors then point down,
 * and the bake leaves them out. They are told from ceilings and undersides by what lies around them, which is not
 * certain enough to turn them over, so they get a warning. */
#ifndef NAV_BAKE_MIRRORED_H
#define NAV_BAKE_MIRRORED_H

#include "nav/bake/rays.h"

void warn_of_mirrored_floors(ray_caster *caster);

#endif
