/* The driver's copy of the keys of an agent that contends for a claim, and so is put back and run again. */
#include "tests/support/game.h"

static const char BITER[] = "tree: biter\n"
                            "blackboard: {Health: int}\n"
                            "root:\n"
                            "  type: selector\n"
                            "  children:\n"
                            "    - type: action\n"
                            "      action: Bite\n"
                            "      decorators: [{type: blackboard, key: Health, op: greater, value: 0, aborts: both},\n"
                            "                   %s{type: claim, token: Melee, scope: world}]\n"
                            "    - {type: action, action: Circle}\n";

static const char ASKER[] =
    "{tree: asker, root: {type: sequence, children: [{type: action, action: Ask, decorators: [\n"
    "  {type: custom, condition: A}, {type: custom, condition: B},\n"
    "  {type: custom, condition: C}, {type: custom, condition: D}]}]}}";

static void answer_yes(void *context, copse_world *world, const copse_question *questions, size_t count, bool *answers)
{
    (void)context;
    (void)world;
    (void)questions;
    memset(answers, 1, count);
}

/* The asker's last rounds go out while the biter waits to hear whether it has won. */
static void check_write_is_kept(const char *check, bool is_new)
{
    game playing = game_start(NULL, (copse_world_def){.check = answer_yes});
    copse_world *world = playing.world;
    must_push(playing.client, formatted(BITER, check));
    must_push(playing.client, ASKER);
    copse_actor biter = spawn(world, 1, "biter", NULL);
    if (!is_new)
        tick(world);
    spawn(world, 2, "asker", NULL);
    MUST(world, copse_set_int(world, biter, name(world, "Health"), 7));
    CHECK_CONTAINS(tick(world), "1 start Bite");
    CHECK_INT(key(world, biter, "Health").integer, 7);
}

static void a_contender_that_has_asked_the_game_keeps_what_was_written(void)
{
    check_write_is_kept("{type: custom, condition: Bold}, ", false);
}

static void a_contender_keeps_its_initial_values(void)
{
    check_write_is_kept("", true);
}

TEST_MAIN(TEST(a_contender_that_has_asked_the_game_keeps_what_was_written), TEST(a_contender_keeps_its_initial_values))
