#include "tests/motion/scene.h"

#include <math.h>

static const char *const MESHES[] = {"keep"};
const copse_world_def WORLD = {.unit = COPSE_UNIT_M,
                               .navs = {MESHES, 1},
                               .events = 1 << COPSE_EVENT_FINISH | 1 << COPSE_EVENT_LINK_ENTERED |
                                         1 << COPSE_EVENT_LINK_LEFT | COPSE_SUBSCRIBE_BUILT_IN_TASKS};

void push_level(const scene *play, const char *level)
{
    const char *mesh = scratch_file("level.nav", "");
    CHECK_INT(shell("copse nav bake %s -o %s", level, mesh).status, 0);
    REQUIRE(copse_push_nav_file(play->playing.client, "keep", mesh) == COPSE_OK);
}

void begin_with(scene *play, game connected, const char *task)
{
    *play = (scene){.playing = connected};
    push_level(play, LEVELS "keep.obj --settings " LEVELS "keep.yaml");
    must_push(play->playing.client,
              formatted("{tree: t, unit: m, blackboard: {Goal: vector, Other: actor, Way: rotator},"
                        " root: {type: sequence, children: [%s]}}",
                        task));
    play->world = play->playing.world = attach(play->playing.client, WORLD);
}

void begin(scene *play, const char *task)
{
    test_daemon *daemon = daemon_start(NULL);
    begin_with(play, (game){.daemon = daemon, .client = daemon_connect(daemon, "game")}, task);
}

void set_motion(const scene *play, const body *self, copse_motion motion, uint32_t pace)
{
    copse_motion_def def = {.size = sizeof def, .motion = motion, .speed = SPEED, .pace = pace};
    MUST(play->world, copse_set_motion(play->world, self->actor, &def));
}

body *add_body(scene *play, copse_vec3 position, copse_motion motion)
{
    body *self = &play->bodies[play->count++];
    copse_actor_def def = {.size = sizeof def, .id = play->count, .position = position, .forward = {1, 0, 0}};
    self->position = position;
    MUST(play->world, copse_add_actor(play->world, &def, &self->actor));
    set_motion(play, self, motion, 0);
    return self;
}

body *send_to(const scene *play, body *self, copse_vec3 goal)
{
    copse_agent_def def = {.size = sizeof def, .tree = name(play->world, "t"), .once = true};
    MUST(play->world, copse_add_agent(play->world, self->actor, &def));
    MUST(play->world, copse_set_vector(play->world, self->actor, name(play->world, "Goal"), goal));
    return self;
}

body *add_walker(scene *play, copse_vec3 position, copse_vec3 goal)
{
    return send_to(play, add_body(play, position, COPSE_MOTION_COPSE), goal);
}

void step(scene *play, double dt)
{
    MUST(play->world, copse_tick(play->world, dt));
    copse_pose_arrays poses = {.size = sizeof poses,
                               .count = play->count,
                               .only_changed = true,
                               .positions = {&play->bodies->position.x, sizeof(body)},
                               .velocities = {&play->bodies->velocity.x, sizeof(body)},
                               .facings = {&play->bodies->facing.x, sizeof(body)}};
    MUST(play->world, copse_get_poses(play->world, &poses));
    copse_event_list events = copse_events(play->world);
    for (const copse_event *event = events.items; event < events.items + events.count; event++) {
        body *self = &play->bodies[event->actor.slot];
        self->links_entered += event->kind == COPSE_EVENT_LINK_ENTERED;
        self->links_left += event->kind == COPSE_EVENT_LINK_LEFT;
        if (event->kind == COPSE_EVENT_FINISH) {
            self->result = (copse_result)event->result;
            self->failure = copse_why_move_failed(event);
        }
    }
}

void play_for(scene *play, double seconds)
{
    for (long i = lround(seconds / DT); i > 0; i--)
        step(play, DT);
}
