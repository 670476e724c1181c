/* The crowd's benchmarks: errands against DetourCrowd, and wolves that sense, decide, query and walk.
 * usage: crowd [PART [TOWN.nav]]. PART is all, errands (without the peer) or wolves. The mesh is Y-up, in metres. */
#include "core/base/file.h"
#include "tests/bench/crowd/town.h"

#include <stdio.h>

int main(int count, char **arguments)
{
    const char *part = count > 1 ? arguments[1] : "all";
    bool all = strcmp(part, "all") == 0, errands = strcmp(part, "errands") == 0;
    require(all || errands || strcmp(part, "wolves") == 0, "the part is all, errands or wolves");
    town level = {0};
    bool made =
        count > 2 ? file_read(arguments[2], NAV_MOST_BYTES, &level.baked, NULL) : town_bake(TOWN_SIDE, 1, &level.baked);
    level.pair = made ? mesh_pair_open(buffer_span(&level.baked), NULL) : NULL;
    require(level.pair, "there is no mesh");
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (all || errands)
        bench_errands(&level, all);
    mesh_pair_close(level.pair);
    buffer_free(&level.baked);
    return 0;
}
