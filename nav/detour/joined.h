/* What a detour_mesh is. C++ only. */
#ifndef NAV_DETOUR_JOINED_H
#define NAV_DETOUR_JOINED_H

#include "nav/detour/detour.h"

#include <DetourNavMesh.h>

struct detour_mesh {
    dtNavMesh *joined;
    uint32_t *first_of_tile; /* Where each tile's polygons start in `numbers`. */
    uint32_t *numbers;       /* As detour_walk gives them; LEFT_OUT for a polygon without flags. */

    static constexpr uint32_t LEFT_OUT = UINT32_MAX;

    const dtNavMesh &tiles() const
    {
        return *joined;
    }

    uint32_t number_of(dtPolyRef ref) const
    {
        return numbers[first_of_tile[joined->decodePolyIdTile(ref)] + joined->decodePolyIdPoly(ref)];
    }
};

#endif
