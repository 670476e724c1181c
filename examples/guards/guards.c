/* The game's half of a guard: its body, and the actions and the condition that guard.yaml names. */
#include "game.h"

#include <math.h>
#include <string.h>

static const float walking_speed = 1.5F, running_speed = 4; /* Metres a second. */
static const float longest_run = 5;                         /* Seconds. */

void add_guards(game *demo)
{
    /* Names are looked up once. Their handles outlast reloads and restarts. */
    copse_name tree = copse_name_of(demo->world, "guard");
    for (uint32_t i = 0; i < demo->guard_count; i++) {
        walker *body = &demo->guards[i].body;
        *body = (walker){.position = any_place(demo), .forward = {1, 0, 0}};
        copse_actor_def actor = {.size = sizeof actor, .id = i, .position = body->position};
        copse_agent_def agent = {.size = sizeof agent, .tree = tree, .user = i};
        must(demo, copse_add_actor(demo->world, &actor, &body->actor));
        must(demo, copse_add_agent(demo->world, body->actor, &agent));
    }
}

static void breathe(guard *self, float dt)
{
    self->exhaustion = self->doing == CHASING ? self->exhaustion + dt : fmaxf(0, self->exhaustion - dt);
    self->winded = self->exhaustion > (self->winded ? 0 : longest_run);
}

void move_guards(game *demo, float dt)
{
    for (guard *self = demo->guards; self < demo->guards + demo->guard_count; self++) {
        walk(&self->body, (self->doing == CHASING ? running_speed : walking_speed) * demo->metre * dt);
        breathe(self, dt);
        if (self->run && (self->busy -= dt) <= 0) {
            must(demo, copse_finish(demo->world, self->body.actor, self->run, COPSE_SUCCESS));
            self->run = 0;
        }
    }
    /* Straight from the game's own array, with no call for each guard. */
    const walker *first = &demo->guards[0].body;
    must(demo, copse_set_positions(demo->world, 0, demo->guard_count, &first->position.x, sizeof(guard)));
    must(demo, copse_set_forwards(demo->world, 0, demo->guard_count, &first->forward.x, sizeof(guard)));
}

/* HasBreath is the tree's only custom condition. All the guards that need it in a tick ask at once. */
void answer_checks(void *context, copse_world *world, const copse_question *questions, size_t count, bool *answers)
{
    (void)world;
    const game *demo = context;
    for (size_t i = 0; i < count; i++)
        answers[i] = !demo->guards[questions[i].user].winded;
}

static activity activity_of(const char *task)
{
    static const char *const tasks[ACTIVITY_COUNT] = {"Patrol", "Rest", "Chase", "Grab", "RaiseAlarm"};
    for (activity each = 0; each < ACTIVITY_COUNT; each++)
        if (strcmp(task, tasks[each]) == 0)
            return each;
    return PATROLLING;
}

static void start_task(game *demo, guard *self, const copse_event *event)
{
    self->doing = activity_of(copse_node_name(demo->world, event->node));
    /* The daemon ends its built-in tasks itself. Actions are the game's to finish. */
    if (strcmp(copse_node_type(demo->world, event->node), "action") == 0) {
        self->run = event->run;
        self->busy = (float)copse_param_number(demo->world, event->node, "seconds", 0);
    }
}

void obey_events(game *demo)
{
    copse_event_list events = copse_events(demo->world);
    for (size_t i = 0; i < events.count; i++) {
        const copse_event *event = &events.items[i];
        guard *self = &demo->guards[event->user];
        switch (event->kind) {
        case COPSE_EVENT_START:
            start_task(demo, self, event);
            break;
        case COPSE_EVENT_PATH:
            follow(&self->body, copse_waypoints(demo->world, event));
            break;
        case COPSE_EVENT_FINISH: /* Also follows an abort. */
            self->run = 0;
            self->body.count = 0;
            break;
        default:
            break;
        }
    }
}
