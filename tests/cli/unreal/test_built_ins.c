/* What becomes a built-in: the engine's nodes, the game's own classes, and a controller's senses. */
#include "tests/cli/unreal/importing.h"

#define ONE_WAIT "Root BTComposite_Selector Children=[{ChildTask=@Task}]\nTask BTTask_Wait"

static void the_engines_nodes_are_built_ins(void)
{
    static const char *const tasks[][2] = {
        {"BTTask_RotateToFaceBBEntry BlackboardKey=$Aim Precision=5.0", "{type:face,key:Aim,precision:5}"},
        {"BTTask_MakeNoise Loudnes=2.5", "{type:make_noise,loudness:2.5}"},
        {"BTTask_MoveDirectlyToward BlackboardKey=$Enemy", "{type:move_to,key:Enemy,direct:true}"},
        {"BTTask_MoveDirectlyToward BlackboardKey=$Enemy bProjectVectorGoalToNavigation=false",
         "{type:move_to,key:Enemy,track_moving_goal:false,direct:true}"},
        {"BTTask_MoveDirectlyToward BlackboardKey=$Enemy bProjectVectorGoalToNavigation=false "
         "bUpdatedDeprecatedProperties=true",
         "{type:move_to,key:Enemy,direct:true}"},
        {"BTTask_MoveTo BlackboardKey=$Goal bObserveBlackboardValue=true ObservedBlackboardValueTolerance=80.0",
         "{type:move_to,key:Goal,observe_key:true,key_tolerance:80}"},
        {"BTTask_MoveTo BlackboardKey=$Goal bObserveBlackboardValue=true",
         "{type:move_to,key:Goal,observe_key:true,key_tolerance:4.75}"},
        {"BTTask_MoveTo BlackboardKey=$Goal ObservedBlackboardValueTolerance=80.0", "{type:move_to,key:Goal}"},
        {"BTTask_MoveTo BlackboardKey=$Goal FilterClass=@/Script/AIModule.NavFilter_AIControllerDefault",
         "{type:move_to,key:Goal}"}};
    for (size_t i = 0; i < COUNT_OF(tasks); i++)
        CHECK_TEXT(import_task(tasks[i][0], NULL), tasks[i][1]);
    CHECK_TEXT(import_service("BTService_DefaultFocus BlackboardKey=$Enemy FocusPriority=2b", NULL),
               "{type:face,key:Enemy}");
}

static void the_game_can_keep_an_engine_class(void)
{
    static const char *const entries[] = {"as: game", "name: BTTask_RotateToFaceBBEntry"};
    for (size_t i = 0; i < COUNT_OF(entries); i++) {
        scratch_file("overrides", formatted("classes: {BTTask_RotateToFaceBBEntry: {%s}}", entries[i]));
        CHECK_TEXT(import_task("BTTask_RotateToFaceBBEntry", NULL),
                   "{type:action,action:BTTask_RotateToFaceBBEntry,params:{Precision:10.0}}");
    }
    scratch_file("overrides", "classes: {BTTask_MoveTo: {defaults: {AcceptableRadius: 50}}}");
    CHECK_TEXT(import_task("BTTask_MoveTo BlackboardKey=$Goal", NULL), "{type:move_to,key:Goal,radius:50}");
}

static void synced_keys_of_unrelated_blackboards_get_a_warning(void)
{
    static const char keys[] = "Keys=[BlackboardEntry{EntryName='Alarm' KeyType=@Type bInstanceSynced=true}]\n"
                               "Type BlackboardKeyType_Bool";
    asset("BB", formatted("BB BlackboardData %s", keys));
    asset("T", TREE ONE_WAIT);
    asset("Heir", "Heir BlackboardData Parent=@/Game/BB.BB");
    asset("U", "U BehaviorTree RootNode=@Root BlackboardAsset=@/Game/Heir.Heir\n" ONE_WAIT);
    CHECK_TEXT(import_in_process().err, "");
    CHECK_CONTAINS(imported("U"), "Alarm:{type:bool,shared:world}");
    asset("Heir", formatted("Heir BlackboardData %s", keys));
    CHECK_CONTAINS(import_in_process().err, "the key Alarm is also shared with T here");
}

/* ---- The game's own classes ---- */

static void replace_with(const char *node)
{
    scratch_file("overrides", formatted("classes: {Own: {as: %s}}", node));
}

static void each_node_gives_its_own_values_to_the_built_in(void)
{
    blueprint("Own", "BTTask_BlueprintBase", "'Wander Radius'=500.0",
              "Own /Script/Engine.Blueprint NewVariables=[V{VarName='Pause' PropertyFlags=5}]");
    replace_with("{type: random_point, key: {property: Spot}, radius: {property: Wander Radius}, around: Home}");
    CHECK_TEXT(import_task("/Game/Own.Own_C Spot=$Goal", NULL),
               "{type:random_point,name:Own,key:Goal,around:Home,radius:500}");
    CHECK_CONTAINS(import_task("/Game/Own.Own_C Spot='Goal' 'Wander Radius'=$Delay bIgnoreRestartSelf=true", NULL),
                   "key:Goal,around:Home,radius:{key:Delay},ignore_restart_self:true");
    replace_with("{type: wait, duration: {property: Pause}}");
    CHECK_CONTAINS(import_task("/Game/Own.Own_C", NULL), "duration:0");
    replace_with("{type: set_key, key: {property: Key}, value: {property: To}}");
    CHECK_CONTAINS(import_task("/Game/Own.Own_C Key=$Home To=(1 2 3)", NULL), "key:Home,value:[1,2,3]");
    replace_with("{type: run_query, key: Goal, generate: {type: grid, radius: {property: Wander Radius}, spacing: 50},"
                 " tests: [{type: visible, from: {property: Who}}]}");
    CHECK_CONTAINS(import_task("/Game/Own.Own_C Who=$Enemy 'Wander Radius'=200.0", NULL),
                   "generate:{type:grid,radius:200,spacing:50},tests:[{type:visible,from:Enemy}]");
    const char *warnings;
    replace_with("{type: wait, duration: {property: Wander Radios}}");
    CHECK_TEXT(import_task("/Game/Own.Own_C", &warnings), "{type:wait,name:Own}");
    CHECK_CONTAINS(warnings, "no value for the property Wander Radios (did you mean Wander Radius?)");
}

static void a_replaced_node_keeps_the_engines_settings(void)
{
    blueprint("Own", "BTDecorator_BlueprintBase", "", "");
    replace_with("{type: distance, to: {property: Who}, max: 300}");
    CHECK_TEXT(import_decorator("/Game/Own.Own_C Who=$Enemy bInverseCondition=true FlowAbortMode=E::Both", NULL),
               "{type:distance,name:Own,to:Enemy,max:300,invert:true,aborts:both}");
    replace_with("{type: distance, to: Enemy, max: 300, invert: true}");
    CHECK(!strstr(import_decorator("/Game/Own.Own_C bInverseCondition=true", NULL), "invert"));
    replace_with("{type: sense, target: Enemy}");
    CHECK_CONTAINS(import_service("/Game/Own.Own_C RandomDeviation=0.0", NULL), "interval:0.5,deviation:0}");
    replace_with("{type: move_to}");
    CHECK_TEXT(import_task("/Script/Game.Own BlackboardKey=$Goal AcceptableRadius=70.0 Extra=1", NULL),
               "{type:move_to,name:Own,key:Goal,radius:70}");
    replace_with("{type: random_selector}");
    CHECK_TEXT(import_tree(TREE "Root /Script/Game.Own Children=[{ChildTask=@Task}]\nTask BTTask_Wait").err, "");
    CHECK_CONTAINS(imported("T"), "root:{type:random_selector,name:Own,children:[{type:wait}]}");
    replace_with("nothing");
    CHECK_TEXT(import_service("/Game/Own.Own_C", NULL), "");
    CHECK_TEXT(import_decorator("/Game/Own.Own_C", NULL), "");
}

static void a_replacement_gives_a_type_to_a_key_without_one(void)
{
    replace_with("{type: random_point, key: {property: Spot}}");
    asset("T", "T BehaviorTree RootNode=@Root\nRoot BTComposite_Selector Children=[{ChildTask=@Task}]\n"
               "Task /Script/Game.Own Spot=$'Some where'");
    CHECK_INT(import_in_process().status, 0);
    CHECK_CONTAINS(imported("T"), "blackboard:{Some_where:vector}");
    CHECK_CONTAINS(imported("T"), "key:Some_where");
}

static void a_wrong_replacement_is_an_error_at_its_place(void)
{
    static const char *const cases[][2] = {
        {"{type: random_piont}", "did you mean 'random_point'?"},
        {"{type: distance}", "Own is a task, and 'distance' is no built-in that can replace one"},
        {"{type: run_behavior, tree: T}", "is no built-in that can replace one"},
        {"{type: random_point, key: Goal, raduis: 1}", "did you mean 'radius'?"},
        {"{type: random_point}", "random_point needs 'key'"},
        {"{type: random_point, key: {property: Who}}", "'Enemy' is of type actor, but must be vector"},
        {"{type: wait, duration: {property: Who}}", "'Enemy' is of type actor"},
        {"{type: wait, duration: {property: Less}}", "-1 is negative"},
        {"{type: wait, duration: {property: Less, or: 1}}", "expected {property: Name}"},
        {"{key: Goal}", "type"},
        {"random_point", "expected game, nothing, or a node"},
        {"nothing", "only a decorator or service can be left out"},
        {"{type: wait}, name: Other", "the game then has no handler"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        replace_with(cases[i][0]);
        shell_result done = try_tree(TREE "Root BTComposite_Selector Children=[{ChildTask=@Task}]\n"
                                          "Task /Script/Game.Own Who=$Enemy Less=-1");
        CHECK(done.status);
        CHECK_CONTAINS(done.err, "overrides:1:");
        CHECK_CONTAINS(done.err, cases[i][1]);
    }
}

static void uncomment_entries(void)
{
    CHECK_INT(shell("sed -i '/^keys:/,$!s/^  # /  /' %s/trees/import.overrides", scratch_folder()).status, 0);
}

static void likely_built_ins_are_suggested_and_never_applied(void)
{
    blueprint("Stroll", "BTTask_BlueprintBase", "Range=800.0",
              "Call K2Node_CallFunction FunctionReference=M{MemberName='K2_GetRandomReachablePointInRadius'}");
    asset_file("Source/Dash.h", span_of("class UDash : public UBTTask_MoveTo {};"));
    import_tree(TREE
                "Root /Script/Game.RandomPick Services=[@S1 @S2] Children=[{ChildTask=@A Decorators=[@G]} "
                "{ChildTask=@B} {ChildTask=@C} {ChildTask=@D} {ChildTask=@E}]\n"
                "A /Game/Stroll.Stroll_C To=$Goal\nB /Script/Game.ClearKey Key=$Enemy\n"
                "C /Script/Game.RandomTaunt Line=$Line\nD /Script/Game.Dash BlackboardKey=$Enemy\n"
                "E /Script/Game.Attack Who=$Enemy\nG /Script/Game.IsInRange Who=$Enemy Range=200.0\n"
                "S1 /Script/Game.UpdateDistance Who=$Enemy Result=$Delay\nS2 /Script/Game.FindEnemy Result=$Enemy");
    CHECK_CONTAINS(import("Content").out, "can probably make built-ins of:\n");
    CHECK_CONTAINS(imported("T"), "action:Stroll");
    CHECK_CONTAINS(import("Content --json").out, "{as: {type: move_to}}");
    uncomment_entries();
    const char *out = import("Content").out;
    CHECK_CONTAINS(out, "  Actions\n    Attack (Who: key)\n    RandomTaunt (Line: key)\n  Movement");
    CHECK(!strstr(out, "probably"));
    static const char *const nodes[] = {"{type:random_selector,name:RandomPick",
                                        "{type:random_point,name:Stroll,key:Goal,radius:800",
                                        "{type:set_key,name:ClearKey,key:Enemy,value:null}",
                                        "{type:move_to,name:Dash,key:Enemy}",
                                        "{type:distance,name:IsInRange,to:Enemy,max:200}",
                                        "{type:measure,name:UpdateDistance,key:Delay,to:Enemy}",
                                        "{type:sense,name:FindEnemy,target:Enemy,tags:[Player]"};
    for (size_t i = 0; i < COUNT_OF(nodes); i++)
        CHECK_CONTAINS(imported("T"), nodes[i]);
}

/* ---- Senses ---- */

static const char eyes_and_ears[] = "Perception AIPerceptionComponent SensesConfig=[@Eyes @Ears]\n"
                                    "Removed AISenseConfig_Sight SightRadius=1.0\n"
                                    "Eyes AISenseConfig_Sight SightRadius=1000.0 PeripheralVisionAngleDegrees=60.0\n"
                                    "Ears AISenseConfig_Hearing HearingRange=700.0 MaxAge=8.0";

/* The root's sense, from `target` on. */
static const char *sense_from(const char *fields, const char **warnings)
{
    scratch_file("overrides", formatted("senses: {T: {target: Enemy, %s}}", fields));
    const char *services = import_service("BTService_DefaultFocus BlackboardKey=$Enemy", warnings);
    CHECK_CONTAINS(services, "},{type:face,key:Enemy}");
    services += strlen("{type:sense,target:Enemy");
    return formatted("%.*s", (int)strcspn(services, "}"), services);
}

static void a_controllers_senses_go_on_the_root(void)
{
    blueprint("Brain", "AIController", "", eyes_and_ears);
    CHECK_TEXT(sense_from("controller: /Game/Brain, tags: [Player], visible: Alert", NULL),
               ",tags:[Player],range:1000,lose_range:3500,half_angle:60,hearing:700,forget_after:8,visible:Alert");
    CHECK_CONTAINS(sense_from("controller: Brain, range: 5", NULL), ",range:5,half_angle:60");
    CHECK_CONTAINS(sense_from("controller: Brain_C", NULL), ",range:1000");
    CHECK_CONTAINS(sense_from("controller: \"/Script/Engine.Blueprint'/Game/Brain.Brain'\"", NULL), ",range:1000");
    CHECK_TEXT(sense_from("range: 5", NULL), ",range:5");
    blueprint("Heir", "/Game/Brain.Brain_C", "",
              "Perception AIPerceptionComponent SensesConfig=[@Eyes]\nEyes AISenseConfig_Sight LoseSightRadius=1200.0");
    CHECK_TEXT(sense_from("controller: Heir", NULL), ",range:1000,lose_range:1200,half_angle:60,hearing:0");
    blueprint("Old", "/Script/Engine.Character", "", "Sensing PawnSensingComponent SightRadius=900.0");
    CHECK_TEXT(sense_from("controller: Old", NULL), ",range:900,lose_range:900,hearing:1400");
    scratch_file("overrides", "senses: {T: {target: Enemy, controller: Nobody}}");
    CHECK_CONTAINS(import_in_process().err, "overrides:1:41: controller: Nobody is no Blueprint with senses");
    scratch_file("overrides", "senses: {T: {target: Enemy, type: wait}}");
    CHECK_CONTAINS(import_in_process().err, "expected sense, found 'wait'");
    scratch_file("overrides", "senses: {Other: {target: Enemy}}");
    CHECK_CONTAINS(import_in_process().err, "no imported tree is named Other");
}

static void senses_may_be_set_up_in_cpp(void)
{
    asset_file("Source/Mind.cpp", span_of("void AMind::SetUpSight() {\n"
                                          "    Sight = CreateDefaultSubobject<UAISenseConfig_Sight>(TEXT(\"Sight\"));\n"
                                          "    if (Sight) {\n"
                                          "        Sight->SightRadius = 500.f;\n"
                                          "        Sight->LoseSightRadius = Sight->SightRadius + 25.f;\n"
                                          "        Sight->SetMaxAge(3.f);\n"
                                          "        Touch->SetMaxAge(1.f);\n"
                                          "        Sight->PeripheralVisionAngleDegrees = Angle;\n"
                                          "    }\n}"));
    const char *warnings;
    CHECK_TEXT(sense_from("controller: AMind", &warnings), ",range:500,lose_range:525,hearing:0,forget_after:3");
    CHECK_CONTAINS(warnings, "AMind works out its half_angle in C++");
    CHECK_CONTAINS(import("Content").out, "the senses of Mind (sense)");
    CHECK_CONTAINS(scratch_text("trees/import.overrides"), "  # T: {controller: Mind, tags: [Player], target: Enemy}");
}

static void a_sense_that_cpp_changes_later_is_not_guessed(void)
{
    const char *warnings;
    asset_file("Source/Mind.h",
               span_of("class AMind : public AAIController { UPROPERTY(EditAnywhere) float Far = 900; };"));
    asset_file("Source/Mind.cpp", span_of("AMind::AMind() {\n"
                                          "    Eyes = CreateDefaultSubobject<UPawnSensingComponent>(\"Eyes\");\n"
                                          "    Eyes->SightRadius = Far; Eyes->bHearNoises = false;\n"
                                          "    Eyes->SetPeripheralVisionAngle(45.f);\n}\n"
                                          "void AMind::Alarm() { Eyes->SetPeripheralVisionAngle(180.f); }"));
    CHECK_TEXT(sense_from("controller: Mind", &warnings), ",range:900,lose_range:900,hearing:0");
    CHECK_CONTAINS(warnings, "Mind works out its half_angle in C++");
}

static void sight_has_the_defaults_of_the_projects_ini(void)
{
    asset_file("Config/DefaultGame.ini",
               span_of("\xEF\xBB\xBF[/Script/AIModule.AISenseConfig_Sight]\r\nSightRadius=1\r\nLoseSightRadius=2\r\n"
                       "LoseSightRadius = 1100.000000\r\n;LoseSightRadius=3\r\n\r\n[Other]\r\nLoseSightRadius=4"));
    blueprint("Brain", "AIController", "", eyes_and_ears);
    CHECK_CONTAINS(sense_from("controller: Brain", NULL), ",range:1000,lose_range:1100,");
}

static void settings_of_sight_that_copse_lacks_are_named(void)
{
    const char *warnings;
    blueprint("Brain", "AIController", "",
              "Eyes AISenseConfig_Sight AutoSuccessRangeFromLastSeenLocation=500.0 NearClippingRadius=0.0");
    sense_from("controller: Brain", &warnings);
    CHECK_CONTAINS(warnings, "the AutoSuccessRangeFromLastSeenLocation of Brain has no counterpart");
    CHECK(!strstr(warnings, "NearClippingRadius"));
}

static void the_first_import_suggests_the_senses_of_the_controller_that_runs_a_tree(void)
{
    import_tree(TREE ONE_WAIT);
    asset("BT_Guard", "BT_Guard BehaviorTree RootNode=@Root BlackboardAsset=@/Game/BB.BB\n" ONE_WAIT);
    blueprint("Brain", "AIController", "", eyes_and_ears);
    blueprint("Body", "/Script/Engine.Character",
              "AIControllerClass=@/Game/Brain.Brain_C Tree=@/Game/BT_Guard.BT_Guard", "");
    CHECK_TEXT(import("Content").err, "");
    CHECK_CONTAINS(
        scratch_text("trees/import.overrides"),
        "senses:\n  # BT_Guard: {controller: /Game/Brain, tags: [Player], target: Enemy} # It has range: 1000, "
        "lose_range: 3500, half_angle: 60, hearing: 700, forget_after: 8\n\n");
    CHECK(!strstr(imported("BT_Guard"), "sense"));
    uncomment_entries();
    CHECK_TEXT(import("Content/BT_Guard.uasset").err, "");
    CHECK_CONTAINS(imported("BT_Guard"), "{type:sense,target:Enemy,tags:[Player],range:1000");
}

static void an_import_is_quiet_about_names_and_unused_keys(void)
{
    import_tree(TREE ONE_WAIT " NodeName=\"Rest here\"");
    asset("U", "U BehaviorTree RootNode=@Root BlackboardAsset=@/Game/BB.BB\n" ONE_WAIT " NodeName=\"And here\"");
    CHECK_TEXT(import("Content").err, "Content/T.uasset: warning: names cannot hold spaces, so 2 changed: "
                                      "Task \"Rest here\" is now Rest_here, and so on\n");
    CHECK_TEXT(shell("copse check %s/trees", scratch_folder()).err, "");
    CHECK_CONTAINS(shell("cd %s/trees && sed -i /allow_unused/d T.yaml && copse check .", scratch_folder()).err,
                   "no node uses key 'Enemy'");
}

TEST_MAIN(TEST(the_engines_nodes_are_built_ins), TEST(the_game_can_keep_an_engine_class),
          TEST(synced_keys_of_unrelated_blackboards_get_a_warning),
          TEST(each_node_gives_its_own_values_to_the_built_in), TEST(a_replaced_node_keeps_the_engines_settings),
          TEST(a_replacement_gives_a_type_to_a_key_without_one), TEST(a_wrong_replacement_is_an_error_at_its_place),
          TEST(likely_built_ins_are_suggested_and_never_applied), TEST(a_controllers_senses_go_on_the_root),
          TEST(senses_may_be_set_up_in_cpp), TEST(a_sense_that_cpp_changes_later_is_not_guessed),
          TEST(sight_has_the_defaults_of_the_projects_ini), TEST(settings_of_sight_that_copse_lacks_are_named),
          TEST(the_first_import_suggests_the_senses_of_the_controller_that_runs_a_tree),
          TEST(an_import_is_quiet_about_names_and_unused_keys))
