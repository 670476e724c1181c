/* The demo game's state. Copse senses, decides and walks for the wolves. The game moves the players and deals damage.
 */
#ifndef EXAMPLES_HUNT_GAME_H
#define EXAMPLES_HUNT_GAME_H

#include <copse.h>

enum { TICKS_PER_SECOND = 30, PACK_SIZE = 5, PLAYERS = 40, MOST_WAYPOINTS = 64 };
#define PACK_NAME "pack%u"

typedef enum activity { ROAMING, RESTING, HOWLING, CIRCLING, CHASING, BITING, ACTIVITY_COUNT } activity;

typedef struct wolf {
    copse_actor actor;
    copse_vec3 position, facing; /* What a server would send to its clients. */
    activity doing;
    uint64_t run;       /* The action under way, or 0. */
    float busy, damage; /* Seconds until that ends, and what it then does to the prey. */
} wolf;

typedef struct player {
    copse_actor actor;
    copse_vec3 position;
    copse_vec3 path[MOST_WAYPOINTS];
    size_t next, count; /* Of the path's points. */
    float health;
} player;

typedef struct game {
    copse_client *client;
    copse_world *world;
    float metre; /* In the level's unit. */
    uint64_t random;
    copse_vec3 hub; /* A point on the level's main floor. */
    wolf *wolves;   /* Wolf i has actor slot i, and i as its agent's word. The players' slots follow. */
    uint32_t wolf_count;
    player players[PLAYERS];
    unsigned frames, idle_frames; /* The second are those that had no tick, for want of a daemon. */
    unsigned bites, catches;
} game;

/* Ends the program, with the cause, if a call failed. */
void must(const game *demo, copse_status status);
/* The same, but false if the daemon is away. The frame then goes on without it. */
bool answered(const game *demo, copse_status status);

/* level.c */
void find_hub(game *demo, copse_vec3 least, copse_vec3 most);
/* A random one. */
copse_vec3 place_reached_from(game *demo, copse_vec3 from);
float distance_between(copse_vec3 a, copse_vec3 b);

/* wolves.c */
void add_wolves(game *demo);
void finish_actions(game *demo, float dt);
void follow_wolves(game *demo);

/* players.c */
void add_players(game *demo);
void move_players(game *demo, float dt);
void stop_players(game *demo);
void hurt_player(game *demo, player *victim, float damage);

#endif
