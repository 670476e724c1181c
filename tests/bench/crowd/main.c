/* The crowd's benchmarks: errands against DetourCrowd, and wolves that sense, decide, query and walk.
 * usage: crowd [PART [TOWN.nav]]. The mesh is Y-up, in metres. */
#include "core/base/file.h"
#include "tests/bench/crowd/town.h"

#include <stdio.h>

enum { FEW = 10000, MANY = 100000 };

/* Returns the wolves' median tick. */
static double bench_against_peer(const town *level)
{
    hunt *wolves = hunt_start(level, FEW, 1);
    double peer = bench_errands(level, wolves), few = hunt_finish(wolves, "wolves_10k");
    printf("wolves_ratio %.3f\n", few / peer);
    return few;
}

static void bench_all(const town *level)
{
    double few = bench_against_peer(level), many = hunt_finish(hunt_start(level, MANY, 1), "wolves_100k");
    printf("wolves_growth %.2f\n", many / MANY / (few / FEW));
    hunt_finish(hunt_start(level, MANY, 2), "wolves_100k_2");
}

int main(int count, char **arguments)
{
    enum { ALL, PEER, ERRANDS, FEW_WOLVES, MANY_WOLVES };
    static const char *const parts[] = {"all", "peer", "errands", "wolves_10k", "wolves_100k", NULL};
    int part = count > 1 ? term_find(parts, span_of(arguments[1])) : ALL;
    require(part >= 0, "the part is all, peer, errands (without the peer), wolves_10k or wolves_100k");
    town level = {0};
    bool made =
        count > 2 ? file_read(arguments[2], NAV_MOST_BYTES, &level.baked, NULL) : town_bake(TOWN_SIDE, 1, &level.baked);
    level.pair = made ? mesh_pair_open(buffer_span(&level.baked), NULL) : NULL;
    require(level.pair, "there is no mesh");
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (part == ALL)
        bench_all(&level);
    else if (part == PEER)
        bench_against_peer(&level);
    else if (part == ERRANDS)
        bench_errands(&level, NULL);
    else
        hunt_finish(hunt_start(&level, part == FEW_WOLVES ? FEW : MANY, 1), parts[part]);
    mesh_pair_close(level.pair);
    buffer_free(&level.baked);
    return 0;
}
