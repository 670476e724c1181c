/* What the manual's fragments of C take for granted: a game's own variables and functions. */
#include <copse.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct game {
    copse_name can_see;
} game;

typedef struct body {
    copse_vec3 position;
} body;

extern copse_client *client;
extern copse_world *world, *here, *there;
extern copse_world_def def;
extern copse_event event;
extern copse_actor actor, cat, mob, new_body, actors[];
extern copse_name goal_key;
extern copse_vec3 position;
extern body bodies[];
extern uint64_t ids[], user, frame;
extern uint32_t count, slot_count;
extern double dt;

void adopt_runs(copse_event_list resumed);
const bool *answer(copse_question_list asked);
void climb_at(body *walker, size_t waypoint);
void fail(const char *cause);
void follow(body *walker, const copse_vec3 *waypoints, size_t waypoint_count);
void handle_events(copse_event_list events);
bool line_of_sight(const game *state, uint64_t viewer);
void resolve_names(copse_world *attached);
void run_physics(void);
copse_actor spawn(copse_world *attached, uint64_t id);
void wait_until_readable(int descriptor);
