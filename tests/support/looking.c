#include "tests/support/looking.h"

scene scene_start(const char *tree)
{
    scene stage = {.playing = game_start(NULL, (copse_world_def){0})};
    stage.world = stage.playing.world;
    stage.client = daemon_connect(stage.playing.daemon, "operator");
    stage.bob = spawn(stage.world, 1, tree, "bob");
    stage.eve = spawn(stage.world, 2, NULL, "eve");
    return stage;
}

const char *output_of(const scene *stage, const char *command)
{
    shell_result ran = daemon_cli(stage->playing.daemon, "%s", command);
    CHECK_TEXT(ran.status ? formatted("status %d: %s", ran.status, ran.err) : "", "");
    return ran.out;
}

void check_refusal(const scene *stage, const char *command, int status, const char *cause)
{
    shell_result ran = daemon_cli(stage->playing.daemon, "%s", command);
    CHECK_INT(ran.status, status);
    CHECK_CONTAINS(ran.err, cause);
    CHECK_TEXT(ran.out, "");
}

const char *text_in(const json_t *object, const char *member)
{
    const char *text = json_string_value(json_object_get(object, member));
    return text ? text : "";
}

const char *lines_of(const json_t *decisions)
{
    buffer text = {0};
    for (size_t i = 0; i < json_array_size(decisions); i++) {
        const json_t *each = json_array_get(decisions, i), *number = json_object_get(each, "tick");
        if (number)
            buffer_printf(&text, "%lld ", json_integer_value(number));
        buffer_printf(&text, "%s %s%s\n", text_in(each, "kind"), text_in(each, "text"), text_in(each, "task"));
    }
    const char *kept = formatted("%s", buffer_text(&text));
    buffer_free(&text);
    return kept;
}
