/* What a world keeps for those who look at its agents, and the calls by which it has that kept up. All of it belongs to
 * the world's thread. While nobody looks, each call is a test or two. */
#ifndef DAEMON_WORLD_STATE_INSPECT_HOOKS_H
#define DAEMON_WORLD_STATE_INSPECT_HOOKS_H

#include <stdbool.h>
#include <stdint.h>

struct live_world;

/* Zeroed: nobody looks. */
struct inspection {
    struct watch *watches;
    struct survey *surveys; /* Those under way, oldest first. */
    int64_t stays_until;    /* A world without sessions stays loaded for whoever has just looked. 0: nobody has. */
};

typedef struct world_inspector {
    /* Takes the tick's notes. */
    void (*after_tick)(struct live_world *world);
    /* Answers the watchers that are due, and lets go of those that have fallen silent. */
    void (*attend)(struct live_world *world, int64_t now);
    /* The earlier of `deadline` and the next time to attend; 0 stands for none. */
    int64_t (*deadline)(const struct live_world *world, int64_t deadline);
    bool (*holds_world)(const struct live_world *world);
    /* Before the simulation goes: ends the watches and the surveys. */
    void (*close)(struct live_world *world);
} world_inspector;

#endif
