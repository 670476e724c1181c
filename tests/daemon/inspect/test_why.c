/* `why` names the right cause, with the values of the moment. */
#include "tests/support/levels.h"
#include "tests/support/looking.h"

static const char KEYS[] =
    "blackboard: {Enemy: {type: actor, default: eve}, Nobody: actor, Ammo: {type: int, default: 3}, Spare: int,\n"
    "  Alert: bool, Speed: {type: float, default: 1.5}, Mood: {type: enum, values: [calm, angry]},\n"
    "  Note: {type: string, default: hello}, Post: {type: vector, default: [300, 400, 0]}, Lost: vector,\n"
    "  Loft: {type: vector, default: [0, 0, 500]}, Wide: {type: float, default: 20}}\n";

/* Only the condition Yes holds. */
static void answer_checks(void *context, copse_world *world, const copse_question *questions, size_t count,
                          bool *answers)
{
    (void)context;
    for (size_t i = 0; i < count; i++)
        answers[i] = strcmp(copse_name_text(world, questions[i].condition), "Yes") == 0;
}

/* Eve is an Orc, tagged Team.Red, at 71 degrees from bob's forward vector. */
static scene stage_with(const char *branch)
{
    scene stage = {.playing = game_start(NULL, (copse_world_def){.check = answer_checks})};
    copse_world *world = stage.world = stage.playing.world;
    stage.client = stage.playing.client;
    must_push(stage.client, formatted("tree: errand\n%sroot: {type: selector, children: [{type: action, action: Fetch,"
                                      " decorators: [{type: blackboard, key: Alert}]}]}",
                                      KEYS));
    must_push(stage.client, formatted("tree: t\n%sroot: {type: selector, name: Root, children: [%s,\n"
                                      "  {type: action, action: Idle}]}",
                                      KEYS, branch));
    stage.eve = spawn(world, 2, NULL, "eve");
    stage.bob = spawn(world, 1, "t", "bob");
    MUST(world, copse_set_position(world, stage.eve, (copse_vec3){325.568F, 945.519F, 0}));
    MUST(world, copse_set_actor_class(world, stage.eve, name(world, "Orc")));
    MUST(world, copse_set_tags(world, stage.eve, (copse_name[]){name(world, "Team.Red")}, 1));
    return stage;
}

static const char *attack_if(const char *decorators)
{
    return formatted("{type: action, action: Attack, decorators: [%s]}", decorators);
}

/* A line for each reason: "kind path: text". */
static const char *why(const scene *stage, const char *node)
{
    json_t *reply = must_request(stage->client, "agent.why",
                                 formatted("{\"world\":\"w\",\"actor\":\"bob\",\"node\":\"%s\"}", node));
    const char *all = "";
    json_t *reasons = json_object_get(reply, "reasons");
    for (size_t i = 0; i < json_array_size(reasons); i++) {
        const json_t *each = json_array_get(reasons, i);
        all = formatted("%s%s%s %s: %s", all, i ? "\n" : "", text_in(each, "kind"), text_in(each, "path"),
                        text_in(each, "text"));
    }
    return all;
}

static void finish(const scene *stage, copse_result outcome)
{
    MUST(stage->world, copse_finish(stage->world, stage->bob, run_of(stage->world, stage->bob), outcome));
}

static void set_alert(const scene *stage, bool value)
{
    MUST(stage->world, copse_set_bool(stage->world, stage->bob, name(stage->world, "Alert"), value));
}

typedef struct refusal {
    const char *decorators, *cause;
} refusal;

/* Each gets a branch of one tree. That the agent idles shows that the engine refuses them all. */
static void check_refusals(const refusal *cases, size_t count)
{
    const char *branches = "";
    for (size_t i = 0; i < count; i++)
        branches = formatted("%s%s{type: action, action: B%zu, decorators: [%s]}", branches, i ? ",\n  " : "", i,
                             cases[i].decorators);
    scene stage = stage_with(branches);
    CHECK_TEXT(tick(stage.world), "1 start Idle");
    const char *all = why(&stage, "");
    for (size_t i = 0; i < count; i++) {
        const char *expected = formatted("blocked B%zu: %s", i, cases[i].cause);
        CHECK_TEXT(why(&stage, formatted("B%zu", i)), expected);
        CHECK_CONTAINS(all, expected);
    }
}

#define CHECK_REFUSALS(...)                                                                                            \
    do {                                                                                                               \
        static const refusal cases[] = {__VA_ARGS__};                                                                  \
        check_refusals(cases, sizeof cases / sizeof *cases);                                                           \
    } while (0)

static void blackboard(void)
{
    CHECK_REFUSALS(
        {"{type: blackboard, key: Nobody}", "blackboard: Nobody is unset, must be set"},
        {"{type: blackboard, key: Enemy, invert: true}", "blackboard: Enemy is eve, must be unset"},
        {"{type: blackboard, key: Post, op: is_not_set}", "blackboard: Post is [300, 400, 0], must be unset"},
        {"{type: blackboard, name: Roused, key: Alert}", "blackboard Roused: Alert is false, must be true"},
        {"{type: blackboard, key: Alert, op: is_not_set, invert: true}", "blackboard: Alert is false, must be true"},
        {"{type: blackboard, key: Ammo, op: greater, value: 3}", "blackboard: Ammo is 3, must be above 3"},
        {"{type: blackboard, key: Ammo, op: less, value: 5, invert: true}",
         "blackboard: Ammo is 3, must be at least 5"},
        {"{type: blackboard, key: Speed, op: less_or_equal, value: 0.1}",
         "blackboard: Speed is 1.5, must be at most 0.1"},
        {"{type: blackboard, key: Mood, op: equal, value: angry}", "blackboard: Mood is calm, must be angry"},
        {"{type: blackboard, key: Note, op: contains, value: ELL, invert: true}",
         "blackboard: Note is \"hello\", must not contain \"ELL\""},
        {"{type: blackboard, key: Enemy}, {type: blackboard, key: Lost}, {type: blackboard, key: Alert}",
         "blackboard: Lost is unset, must be set"});
}

static void compare_keys(void)
{
    CHECK_REFUSALS(
        {"{type: compare_keys, key_a: Ammo, key_b: Spare}", "compare_keys: Ammo is 3 and Spare is 0, must be equal"},
        {"{type: compare_keys, key_a: Ammo, key_b: Ammo, invert: true}",
         "compare_keys: Ammo is 3 and Ammo is 3, must differ"},
        {"{type: compare_keys, key_a: Enemy, key_b: SelfActor, op: not_equal, invert: true}",
         "compare_keys: Enemy is eve and SelfActor is bob, must be equal"});
}

static void check_tags(void)
{
    CHECK_REFUSALS({"{type: check_tags, key: Enemy, tags: [Team, Boss], match: all}",
                    "check_tags: Enemy is eve with tags [Team.Red], must have all of [Team, Boss]"},
                   {"{type: check_tags, key: Enemy, tags: [Team], invert: true}",
                    "check_tags: Enemy is eve with tags [Team.Red], must not have any of [Team]"},
                   {"{type: check_tags, key: Nobody, tags: [Team]}", "check_tags: Nobody is unset"});
}

static void is_of_class(void)
{
    CHECK_REFUSALS(
        {"{type: is_of_class, key: Enemy, class: Elf}", "is_of_class: Enemy is eve of class Orc, must be of class Elf"},
        {"{type: is_of_class, key: Enemy, class: Orc, invert: true}",
         "is_of_class: Enemy is eve of class Orc, must not be of class Orc"},
        {"{type: is_of_class, key: SelfActor, class: Elf}",
         "is_of_class: SelfActor is bob of no class, must be of class Elf"});
}

static void cones(void)
{
    CHECK_REFUSALS(
        {"{type: cone_check, origin: SelfActor, observed: Enemy}", "cone_check: 71 degrees off, limit 45"},
        {"{type: cone_check, origin: SelfActor, observed: Enemy, half_angle: 80, invert: true}",
         "cone_check: 71 degrees off, must be at least 80"},
        {"{type: cone_check, origin: SelfActor, observed: Post, half_angle: {key: Wide}}",
         "cone_check: 53.1 degrees off, limit 20"},
        {"{type: cone_check, origin: SelfActor, direction: Post, observed: Enemy, half_angle: 10}",
         "cone_check: 17.9 degrees off, limit 10"},
        {"{type: cone_check, origin: SelfActor, observed: Nobody}", "cone_check: Nobody is unset"},
        {"{type: cone_check, origin: SelfActor, direction: Lost, observed: Enemy}", "cone_check: Lost is unset"},
        {"{type: keep_in_cone, observed: Enemy, axis: forward}", "keep_in_cone: 71 degrees off, limit 45"});
}

static void is_at_location(void)
{
    CHECK_REFUSALS({"{type: is_at_location, key: Post}", "is_at_location: Post is 500 cm away, limit 87.4"},
                   {"{type: is_at_location, key: Loft}",
                    "is_at_location: Loft is 0 cm away, limit 87.4, and 500 cm above or below, limit 92.4"},
                   {"{type: is_at_location, key: Post, path_based: false, radius: 600, invert: true}",
                    "is_at_location: Post is 500 cm away, must be beyond 600"},
                   {"{type: is_at_location, key: Lost}", "is_at_location: Lost is unset"});
}

static void custom(void)
{
    CHECK_REFUSALS(
        {"{type: custom, condition: CanSee}", "custom CanSee: the game last answered false"},
        {"{type: custom, condition: Yes, invert: true}", "custom Yes: the game last answered true, must be false"},
        {"{type: custom, condition: Yes, events: [execution_start]}",
         "custom Yes: its events list no check for this agent, so it is false"});
}

static void composite(void)
{
    CHECK_REFUSALS(
        {"{type: composite, op: and, of: [{type: blackboard, key: Enemy}, {type: blackboard, key: Alert}, {type: "
         "custom, condition: Yes}]}",
         "composite: all must hold ([true] blackboard: Enemy is eve, must be set; [false] blackboard: Alert is false, "
         "must be true; [unknown] custom Yes: the game has not been asked yet)"},
        {"{type: composite, op: or, of: [{type: blackboard, key: Lost}, {type: composite, op: not, of: [{type: "
         "blackboard, key: Enemy}]}]}",
         "composite: one must hold ([false] blackboard: Lost is unset, must be set; [false] composite: this must fail "
         "([true] blackboard: Enemy is eve, must be set))"},
        {"{type: composite, op: or, invert: true, of: [{type: blackboard, key: Lost}, {type: custom, condition: Yes}]}",
         "composite: all must fail ([false] blackboard: Lost is unset, must be set; [true] custom Yes: the game last "
         "answered true)"});
}

static void does_path_exist(void)
{
    CHECK_REFUSALS({"{type: does_path_exist, key_b: Post}", "does_path_exist: the world has no navigation data"},
                   {"{type: does_path_exist, key_b: Lost}", "does_path_exist: Lost is unset"});
    buffer baked = {0};
    REQUIRE(grid_bake((grid_map){"...#...\n...#...\n...#...\n", 7, 3}, 0.25F, &baked));
    const char *file = scratch_bytes("rooms.nav", buffer_span(&baked));
    buffer_free(&baked);
    scene stage = {.client = daemon_connect(daemon_start(NULL), NULL)};
    REQUIRE(copse_push_nav_file(stage.client, "rooms", file) == COPSE_OK);
    must_push(
        stage.client,
        "{tree: t, blackboard: {Near: {type: vector, default: [2, 0, 2]}, Far: {type: vector, default: [5, 0, 2]}},"
        " root: {type: selector, children: ["
        "{type: action, action: Go, decorators: [{type: does_path_exist, key_b: Far}]},"
        "{type: action, action: Dig, decorators: [{type: does_path_exist, key_b: Near, query: raycast_2d, invert: "
        "true}]},"
        "{type: move_to, key: Near, radius: 0}]}}");
    copse_world *world =
        attach(stage.client,
               (copse_world_def){.up = COPSE_UP_Y, .unit = COPSE_UNIT_M, .navs = {(const char *[]){"rooms"}, 1}});
    MUST(world, copse_set_position(world, spawn(world, 1, "t", "bob"), (copse_vec3){1.23456F, -0.001F, 1}));
    ask(stage.client, "world.history", "{\"world\":\"w\",\"length\":2}");
    CHECK_CONTAINS(tick(world), "1 start move_to");
    json_t *history = must_request(stage.client, "agent.history", "{\"world\":\"w\",\"actor\":1}");
    CHECK_TEXT(lines_of(json_object_get(history, "decisions")), "1 start move_to\n1 path move_to: to [2, 0, 2]\n");
    CHECK_TEXT(
        why(&stage, ""),
        "blocked Go: does_path_exist: no path from SelfActor [1.23, 0, 1] to Far [5, 0, 2]\n"
        "blocked Dig: does_path_exist: a straight walk from SelfActor [1.23, 0, 1] to Near [2, 0, 2], must be none");
}

static void check_cooldown(const char *decorator, const char *cause)
{
    scene stage = stage_with(attack_if(decorator));
    CHECK_TEXT(tick(stage.world), "1 start Attack");
    finish(&stage, COPSE_FAILURE);
    CHECK_CONTAINS(tick(stage.world), "1 start Idle");
    tick(stage.world);
    tick(stage.world);
    CHECK_TEXT(why(&stage, ""), cause);
}

static void cooldowns(void)
{
    check_cooldown("{type: cooldown, duration: 2}", "blocked Attack: cooldown: 1.8 s left");
    check_cooldown("{type: tag_cooldown, tag: Ability.Attack, duration: 1}",
                   "blocked Attack: tag_cooldown Ability.Attack, 0.8 s left");
}

static void a_time_limit_counts_down_and_then_blocks_nothing(void)
{
    scene stage = stage_with(attack_if("{type: time_limit, limit: 0.5}"));
    tick(stage.world);
    tick(stage.world);
    CHECK_CONTAINS(output_of(&stage, "agent show w bob"), "time_limit: 0.3 s left of 0.5 s");
    tick(stage.world);
    tick(stage.world);
    CHECK_CONTAINS(tick(stage.world), "1 start Idle");
    CHECK_TEXT(why(&stage, ""), "failed Attack: it has been tried and has failed, and waits until Root is tried again");
}

static void a_semicolon_in_a_value_ends_no_clause(void)
{
    scene stage = stage_with(attack_if("{type: blackboard, key: Note, op: equal, value: 'one; two'}"));
    tick(stage.world);
    MUST(stage.world, copse_set_text(stage.world, stage.bob, name(stage.world, "Note"), "one; two"));
    tick(stage.world);
    CHECK_CONTAINS(output_of(&stage, "agent why w bob"),
                   "  Attack: blackboard: Note is \"one; two\", must be \"one; two\";\n    that holds now");
}

static void aborts_none_keeps_a_branch_waiting(void)
{
    scene stage = stage_with(attack_if("{type: blackboard, key: Alert}"));
    tick(stage.world);
    set_alert(&stage, true);
    CHECK_TEXT(tick(stage.world), "");
    CHECK_TEXT(output_of(&stage, "agent why w bob"),
               "bob (id 1), tree t: in Idle for 0.1 s (tick 2)\n"
               "  Attack: blackboard: Alert is true, must be true;\n"
               "    that holds now, but `aborts: none` keeps it waiting until Root is tried\n"
               "      again (`lower_priority` would interrupt Idle)\n");
    json_t *first =
        json_array_get(json_object_get(must_parse(output_of(&stage, "agent why w 1 Attack --json")), "reasons"), 0);
    CHECK_TEXT(text_in(first, "kind"), "not_observed");
    CHECK_TEXT(text_in(first, "decorator"), "blackboard");
}

static void the_trap_is_laid_at_the_decorator_that_does_not_observe(void)
{
    scene stage =
        stage_with(attack_if("{type: blackboard, key: Enemy, aborts: both}, {type: is_at_location, key: Post}"));
    tick(stage.world);
    MUST(stage.world, copse_set_position(stage.world, stage.bob, (copse_vec3){300, 400, 0}));
    CHECK_TEXT(tick(stage.world), "");
    CHECK_TEXT(why(&stage, ""), "not_observed Attack: is_at_location: Post is 0 cm away, limit 87.4; that holds now, "
                                "but `aborts: none` keeps it waiting until Root is tried again");
}

static void aborts_none_lets_a_branch_run_on(void)
{
    scene stage = stage_with(attack_if("{type: blackboard, key: Alert}"));
    set_alert(&stage, true);
    CHECK_TEXT(tick(stage.world), "1 start Attack");
    CHECK_TEXT(why(&stage, ""), "");
    CHECK_TEXT(why(&stage, "Attack"), "running Attack: it is running");
    set_alert(&stage, false);
    tick(stage.world);
    CHECK_TEXT(why(&stage, ""), "running Attack: blackboard: Alert is false, must be true; that is false now, but "
                                "`aborts: none` lets it run on");
}

static void an_observer_misses_the_removal_of_an_actor(void)
{
    scene stage = stage_with(attack_if("{type: blackboard, key: Enemy, op: is_not_set, aborts: both}"));
    tick(stage.world);
    MUST(stage.world, copse_remove_actor(stage.world, stage.eve, false));
    CHECK_TEXT(tick(stage.world), "");
    CHECK_CONTAINS(
        why(&stage, ""),
        "Enemy is a removed actor, must be unset; that holds now, but its observer waits for a key to change");
}

static void a_cleared_cooldown_takes_over_in_the_next_tick(void)
{
    scene stage = stage_with(attack_if("{type: tag_cooldown, tag: Hunt, aborts: lower_priority}"));
    MUST(stage.world, copse_set_cooldown(stage.world, stage.bob, name(stage.world, "Hunt"), 9, false));
    tick(stage.world);
    output_of(&stage, "cooldown clear w bob");
    CHECK_TEXT(
        why(&stage, ""),
        "pending Attack: tag_cooldown Hunt, ready; that holds now, and its observer looks again in the next tick");
    CHECK_CONTAINS(tick(stage.world), "1 start Attack");
}

static void a_takeover_waits_for_a_latent_abort(void)
{
    scene stage = stage_with(formatted("%s, {type: action, action: Sleep, latent_abort: true}",
                                       attack_if("{type: blackboard, key: Alert, aborts: both}")));
    tick(stage.world);
    set_alert(&stage, true);
    CHECK_TEXT(tick(stage.world), "1 abort Sleep");
    CHECK_TEXT(why(&stage, ""), "pending Attack: it takes over once the game acknowledges the abort");
    CHECK_TEXT(why(&stage, "Sleep"), "running Sleep: it was aborted, and waits for the game to acknowledge");
}

static void causes_are_found_deep_in_a_branch(void)
{
    scene stage = stage_with("{type: selector, name: Fight, children: [{type: action, action: Shoot, decorators: "
                             "[{type: blackboard, key: Lost}]},"
                             "  {type: sequence, name: Melee, children: [{type: action, action: Draw, decorators: "
                             "[{type: blackboard, key: Nobody}]},"
                             "    {type: action, action: Stab}]}]},"
                             "{type: sequence, name: Cast, children: [{type: wait, duration: 0},"
                             "  {type: action, action: Burn, decorators: [{type: blackboard, key: Alert}]}]},"
                             "{type: run_behavior, name: Errand, tree: errand}, {type: move_to, name: Flee, key: Lost},"
                             "{type: run_behavior_dynamic, name: Job, tag: Work}");
    for (int i = 0; i < 8; i++)
        tick(stage.world);
    CHECK_TEXT(why(&stage, ""),
               "blocked Fight/Shoot: blackboard: Lost is unset, must be set\n"
               "blocked Fight/Melee/Draw: blackboard: Nobody is unset, must be set\n"
               "failed Cast: it has been tried and has failed, and waits until Root is tried again\n"
               "blocked Cast/Burn: a later step is blocked by blackboard: Alert is false, must be true\n"
               "blocked Errand/selector/Fetch: blackboard: Alert is false, must be true\n"
               "failed Flee: it cannot work: Lost is unset\n"
               "failed Job: it cannot work: it has no tree to run for the tag Work");
    CHECK_TEXT(why(&stage, "Cast/Burn"), "blocked Cast/Burn: blackboard: Alert is false, must be true");
    CHECK_CONTAINS(why(&stage, "Stab"), "blocked Fight/Melee/Draw: ");
}

static void order_and_the_agents_state_are_causes_too(void)
{
    scene stage = stage_with("{type: sequence, name: Fight, children: [{type: action, action: Aim}, {type: action, "
                             "action: Fire}, {type: action, action: Load}]}");
    tick(stage.world);
    finish(&stage, COPSE_SUCCESS);
    tick(stage.world);
    CHECK_TEXT(why(&stage, "Aim"), "order Fight/Aim: it is an earlier step of Fight, which has gone on to Fire");
    CHECK_TEXT(why(&stage, "Load"), "order Fight/Load: nothing blocks it, but it comes after Fire in Fight");
    CHECK_TEXT(why(&stage, "Idle"), "order Idle: nothing blocks it, but Fire has a higher priority");
    CHECK_CONTAINS(output_of(&stage, "agent why w bob"), "no branch has a higher priority");
    MUST(stage.world, copse_pause_agent(stage.world, stage.bob, true));
    tick(stage.world);
    CHECK_TEXT(why(&stage, ""), "agent Root: the agent is paused");
    MUST(stage.world, copse_stop_agent(stage.world, stage.bob));
    tick(stage.world);
    CHECK_CONTAINS(why(&stage, "Aim"), "the agent is over");
    check_refusal(&stage, "agent set w bob Ammo 1", 1, "the agent is over");
}

static void a_tree_that_fails_in_every_pass_is_explained(void)
{
    scene stage = stage_with(attack_if(""));
    must_push(stage.client,
              formatted("tree: t\n%sroot: {type: selector, children: [%s, {type: move_to, name: Go, key: Post},"
                        " {type: action, action: Fetch, decorators: [{type: blackboard, key: Alert}]}]}",
                        KEYS, attack_if("{type: blackboard, key: Nobody}")));
    tick(stage.world);
    const char *stuck = "failed Go: it cannot work: the world has no navigation data";
    const char *ahead = formatted("blocked Attack: blackboard: Nobody is unset, must be set\n%s", stuck);
    CHECK_TEXT(why(&stage, ""), ahead);
    CHECK_TEXT(why(&stage, "Go"), formatted("running Go: it has just ended\n%s", stuck));
    tick(stage.world);
    CHECK_TEXT(why(&stage, ""), formatted("%s\nblocked Fetch: blackboard: Alert is false, must be true", ahead));
    CHECK_TEXT(why(&stage, "Go"), stuck);
    set_alert(&stage, true);
    tick(stage.world);
    CHECK_CONTAINS(tick(stage.world), "1 start Fetch");
    finish(&stage, COPSE_SUCCESS);
    tick(stage.world);
    CHECK_TEXT(
        why(&stage, ""),
        formatted("%s\npending Fetch: nothing blocks it, and the tree is tried from its root in the next tick", ahead));
}

static void what_is_not_there_is_named(void)
{
    scene stage = stage_with(attack_if(""));
    tick(stage.world);
    check_refusal(&stage, "agent why w bob Atack", 1, "tree \"t\" has no node \"Atack\"; did you mean \"Attack\"?");
    check_refusal(&stage, "agent why w eve", 1, "actor \"eve\" has no agent");
    check_refusal(&stage, "agent why w 77", 1, "world \"w\" has no actor \"77\"");
    check_refusal(&stage, "agent why nowhere bob", 1, "nowhere");
}

TEST_MAIN(TEST(blackboard), TEST(compare_keys), TEST(check_tags), TEST(is_of_class), TEST(cones), TEST(is_at_location),
          TEST(custom), TEST(composite), TEST(does_path_exist), TEST(cooldowns),
          TEST(a_time_limit_counts_down_and_then_blocks_nothing), TEST(aborts_none_keeps_a_branch_waiting),
          TEST(a_semicolon_in_a_value_ends_no_clause), TEST(the_trap_is_laid_at_the_decorator_that_does_not_observe),
          TEST(aborts_none_lets_a_branch_run_on), TEST(an_observer_misses_the_removal_of_an_actor),
          TEST(a_cleared_cooldown_takes_over_in_the_next_tick), TEST(a_takeover_waits_for_a_latent_abort),
          TEST(causes_are_found_deep_in_a_branch), TEST(order_and_the_agents_state_are_causes_too),
          TEST(a_tree_that_fails_in_every_pass_is_explained), TEST(what_is_not_there_is_named))
