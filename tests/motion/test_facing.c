/* The task and the service `face` (B102), as a game sees them. */
#include "tests/motion/scene.h"

#include <math.h>

static void face_turns_at_the_turn_rate_or_tells_the_game_the_way(void)
{
    scene play;
    begin(&play, "{type: face, key: Goal, precision: 1}");
    const body *turned = add_walker(&play, (copse_vec3){10, 0, 0}, (copse_vec3){0, 0, 9});
    const body *told =
        send_to(&play, add_body(&play, (copse_vec3){10, 5, 0}, COPSE_MOTION_GAME), (copse_vec3){10, 9, 0});
    play_for(&play, 0.25);
    CHECK(fabsf(turned->facing.x) < 0.01F && !turned->result);
    play_for(&play, 0.35);
    CHECK(turned->facing.x < -0.999F && turned->result == COPSE_SUCCESS);
    CHECK(told->facing.y == 1 && !told->result);
    MUST(play.world, copse_set_forward(play.world, told->actor, told->facing));
    step(&play, DT);
    CHECK_INT(told->result, COPSE_SUCCESS);
}

static void the_service_faces_an_actor_or_a_rotator_while_it_walks(void)
{
    scene play;
    begin(&play, "{type: move_to, key: Goal, services: [{type: face, key: Way}, {type: face, key: Other}]}");
    const body *self = add_walker(&play, (copse_vec3){10, -8, 0}, (copse_vec3){10, 8, 0});
    const body *other = add_body(&play, (copse_vec3){10, -9.5F, 0}, COPSE_MOTION_GAME);
    MUST(play.world, copse_set_vector(play.world, self->actor, name(play.world, "Way"), (copse_vec3){0, 180, 0}));
    play_for(&play, 1);
    CHECK(self->velocity.y > 2 && self->facing.x < -0.99F);
    MUST(play.world, copse_set_actor(play.world, self->actor, name(play.world, "Other"), other->actor));
    play_for(&play, 1);
    CHECK(self->velocity.y > 2 && self->facing.y < -0.99F);
}

TEST_MAIN(TEST(face_turns_at_the_turn_rate_or_tells_the_game_the_way),
          TEST(the_service_faces_an_actor_or_a_rotator_while_it_walks))
