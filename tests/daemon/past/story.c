#include "tests/daemon/past/story.h"

scene story_play(const char *settings, copse_world_def def)
{
    scene stage = {.playing = game_start(settings, def)};
    copse_world *world = stage.world = stage.playing.world;
    stage.client = daemon_connect(stage.playing.daemon, "operator");
    stage.bob = spawn(world, 1, "guard", "bob");
    stage.eve = spawn(world, 2, NULL, "eve");
    for (int number = 1; number <= 6; number++) {
        if (number == 3 || number == 5)
            MUST(world,
                 copse_set_actor(world, stage.bob, name(world, "Enemy"), number == 3 ? stage.eve : (copse_actor){0}));
        tick(world);
    }
    return stage;
}

const char *history_of(const scene *stage, const char *arguments)
{
    json_t *reply = must_parse(output_of(stage, formatted("agent history w %s --json", arguments)));
    return lines_of(json_object_get(reply, "decisions"));
}

long long past_figure(const scene *stage, const char *member)
{
    json_t *value = json_object_get(must_request(stage->client, "world.past", "{\"world\":\"w\"}"), member);
    return json_is_integer(value) ? json_integer_value(value) : -1;
}

void scene_restart(scene *stage, int signal_number)
{
    daemon_stop(stage->playing.daemon, signal_number);
    daemon_start_again(stage->playing.daemon);
    stage->client = daemon_connect(stage->playing.daemon, "operator");
}
