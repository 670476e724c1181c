/* The demo game's state. The game owns the bodies and carries out actions; the daemon decides who does what. */
#ifndef EXAMPLES_GUARDS_GAME_H
#define EXAMPLES_GUARDS_GAME_H

#include <copse.h>

enum { TICKS_PER_SECOND = 30, PLACES = 1024, THIEVES = 12, MOST_WAYPOINTS = 64 };

typedef struct walker {
    copse_actor actor;
    copse_vec3 position, forward;
    copse_vec3 path[MOST_WAYPOINTS];
    size_t next, count; /* Of the path's points. */
} walker;

typedef enum activity { PATROLLING, RESTING, CHASING, GRABBING, RAISING_ALARM, ACTIVITY_COUNT } activity;

typedef struct guard {
    walker body;
    activity doing;
    uint64_t run;     /* The action under way, or 0. */
    float busy;       /* Seconds until it ends. */
    float exhaustion; /* Seconds of running that it has not yet recovered from. */
    bool winded;
} guard;

typedef struct game {
    copse_client *client;
    copse_world *world;
    float metre; /* In the level's unit. */
    uint64_t random;
    copse_vec3 places[PLACES]; /* Where actors start and thieves go. All are joined while the door is open. */
    guard *guards;             /* Guard i has actor slot i, and i as its agent's word. */
    uint32_t guard_count;
    uint32_t next_to_ground;
    walker thieves[THIEVES];
    unsigned idle_frames; /* Those that had no tick, for want of a daemon. */
} game;

/* Ends the program, with the cause, if a call failed. */
void must(const game *demo, copse_status status);
/* The same, but false if the daemon is away. The frame then goes on without it. */
bool answered(const game *demo, copse_status status);

/* level.c */
void find_places(game *demo, copse_vec3 least, copse_vec3 most);
copse_vec3 any_place(game *demo);
void follow(walker *body, copse_point_list waypoints);
void walk(walker *body, float stride);
void keep_on_ground(game *demo);
float distance_between(copse_vec3 a, copse_vec3 b);

/* guards.c */
void add_guards(game *demo);
void move_guards(game *demo, float dt);
void obey_events(game *demo);
copse_check_fn answer_checks;

/* thieves.c */
void add_thieves(game *demo);
void move_thieves(game *demo, float dt);
void stop_thieves(game *demo);

#endif
