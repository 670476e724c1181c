/* Several assets together: blackboards, subtrees, Blueprints, overrides, and the files that an import writes. */
#include "tests/cli/unreal/importing.h"

#define ONE_TASK "Root BTComposite_Selector Children=[{ChildTask=@Task}]\nTask "
#define BARE_TREE "T BehaviorTree RootNode=@Root\n"

static void a_blackboard_has_its_parents_keys_and_its_defaults(void)
{
    asset("Base", "Base BlackboardData Keys=[BlackboardEntry{EntryName='SelfActor' KeyType=@A} "
                  "BlackboardEntry{EntryName='Speed' KeyType=@B bInstanceSynced=true}]\n"
                  "A BlackboardKeyType_Object\nB BlackboardKeyType_Float DefaultValue=1.5");
    asset("BB", "BB BlackboardData Parent=@/Game/Base.Base Keys=[BlackboardEntry{EntryName='Home base' KeyType=@A} "
                "BlackboardEntry{EntryName='Home_base' KeyType=@B} BlackboardEntry{EntryName='敵' KeyType=@C} "
                "BlackboardEntry{EntryName='Order' KeyType=@D}]\n"
                "A BlackboardKeyType_Vector DefaultValue=(1 2 3) bUseDefaultValue=true\n"
                "B BlackboardKeyType_Vector DefaultValue=(4 5 6)\nC BlackboardKeyType_Object\n"
                "D BlackboardKeyType_Enum EnumType=@/Script/Game.EOrder");
    shell_result done = import(asset("T", TREE ONE_TASK "BTTask_MoveTo BlackboardKey=$'home BASE'"));
    CHECK_INT(done.status, 0);
    CHECK_CONTAINS(done.err, "the key \"Home base\" is now Home_base");
    CHECK_CONTAINS(done.err, "Order has the enum EOrder, which is C++");
    CHECK_TEXT(imported("T"), "{tree:T,allow_unused_keys:true,blackboard:{Speed:{type:float,default:1.5,shared:world},"
                              "Home_base:{type:vector,default:[1,2,3]},"
                              "Home_base_2:vector,敵:actor,Order:int},"
                              "root:{type:selector,children:[{type:move_to,key:Home_base}]}}");
}

static void a_blackboard_may_be_its_own_ancestor(void)
{
    asset("BB", "BB BlackboardData Parent=@/Game/BB.BB Keys=[BlackboardEntry{EntryName='N' KeyType=@A}]\nA "
                "BlackboardKeyType_Int");
    CHECK_CONTAINS(import(asset("T", TREE ONE_TASK "BTTask_Wait")).err, "is its own ancestor");
    CHECK_CONTAINS(imported("T"), "blackboard:{N:int}");
}

static void keys_without_a_blackboard_get_the_types_that_their_uses_show(void)
{
    shell_result done =
        import(asset("T", TREE "Root BTComposite_Selector Children=[{ChildTask=@Go Decorators=[@A @B @C @D @E]}]\n"
                               "Go BTTask_MoveTo BlackboardKey=$Point\nA BTDecorator_Blackboard BlackboardKey=$Point\n"
                               "B BTDecorator_CheckGameplayTagsOnActor ActorToCheck=$Point\n"
                               "C BTDecorator_CompareBBEntries BlackboardKeyA=$Twin BlackboardKeyB=$Health\n"
                               "D BTDecorator_Blackboard BlackboardKey=$Health OperationType=2b FloatValue=0.5\n"
                               "E BTDecorator_Blackboard BlackboardKey=$IsAlert"));
    CHECK_CONTAINS(done.err, "the blackboard /Game/BB was not found");
    CHECK_CONTAINS(done.err, "Go: no blackboard has the key Point: it is declared as actor (as its use shows)");
    CHECK_CONTAINS(done.err, "E: no blackboard has the key IsAlert: it is declared as bool (a guess");
    CHECK_CONTAINS(imported("T"), "blackboard:{Point:actor,Twin:float,Health:float,IsAlert:bool}");
}

static void a_subtree_is_followed_and_fitted_to_its_callers(void)
{
    asset("BB", "BB BlackboardData Keys=[BlackboardEntry{EntryName='Point' KeyType=@A}]\nA BlackboardKeyType_Object");
    asset("Parts/Sub",
          "Sub BehaviorTree RootNode=@Root RootDecorators=[@Guard]\n" ONE_TASK "BTTask_MoveTo BlackboardKey=$point\n"
          "Guard BTDecorator_Blackboard BlackboardKey=$Ammo IntValue=1 FlowAbortMode=EBTFlowAbortMode::Both");
    shell_result done = import(asset("T", TREE "Root BTComposite_Sequence Children=[{ChildTask=@Task}]\n"
                                               "Task BTTask_RunBehavior BehaviorAsset=@/Game/parts/sub.Sub"));
    CHECK_INT(done.status, 0);
    CHECK_CONTAINS(done.err, "the key Ammo is added, because the subtree Sub has it");
    CHECK_TEXT(imported("T"), "{tree:T,allow_unused_keys:true,blackboard:{Point:actor,Ammo:int},"
                              "root:{type:sequence,children:[{type:run_behavior,tree:Sub}]}}");
    CHECK_TEXT(imported("Sub"),
               "{tree:Sub,blackboard:{Point:actor,Ammo:int},root:{type:selector,decorators:"
               "[{type:blackboard,key:Ammo,value:1,aborts:self}],children:[{type:move_to,key:Point}]}}");
}

static void a_subtree_whose_blackboard_conflicts_fails_as_in_unreal(void)
{
    asset("Other",
          "Other BlackboardData Keys=[BlackboardEntry{EntryName='Enemy' KeyType=@A}]\nA BlackboardKeyType_Int");
    asset("Sub", "Sub BehaviorTree RootNode=@Root BlackboardAsset=@/Game/Other.Other\n" ONE_TASK "BTTask_Wait");
    const char *warnings;
    CHECK_CONTAINS(import_task("BTTask_RunBehavior BehaviorAsset=@/Game/Sub.Sub", &warnings), "result:failure");
    CHECK_CONTAINS(warnings, "differs in the key Enemy");
}

static void references_reach_plugins_and_follow_redirectors(void)
{
    const engine_version *version = engine_named("5.4");
    asset("BB", "BB /Script/CoreUObject.ObjectRedirector | @/Brains/AI/Moved.Moved");
    asset_file("Plugins/Vendor/brains-1.2/Brains.uplugin", span_of("{}"));
    asset_file(
        "Plugins/Vendor/brains-1.2/Content/AI/Moved.uasset",
        asset_bytes(version,
                    "Moved BlackboardData Keys=[BlackboardEntry{EntryName='N' KeyType=@A}]\nA BlackboardKeyType_Int"));
    asset_file("Saved/Autosaves/T_Auto1.uasset", span_of("not even an asset"));
    asset("T", TREE ONE_TASK "BTTask_Wait");
    CHECK_INT(shell("ln -s .. %s/Content/loop", scratch_folder()).status, 0);
    CHECK_TEXT(import(".").err, "");
    CHECK_CONTAINS(imported("T"), "blackboard:{N:int}");
}

static void a_blueprint_has_the_defaults_of_its_asset_and_its_parents(void)
{
    asset("Base", "Base_C /Script/Engine.BlueprintGeneratedClass ^@/Script/AIModule.BTService_BlueprintBase\n"
                  "Default__Base_C /Game/Base.Base_C Range=1.0 Damage=1 Interval=2.0 Shape=Box{Wide=1 "
                  "High=1}\nReceiveTick Function");
    asset("Scan", "Scan_C /Script/Engine.BlueprintGeneratedClass ^@/Game/Base.Base_C\n"
                  "Default__Scan_C /Game/Scan.Scan_C Range=2.0 Damage=2 UberGraphFrame=?");
    CHECK_TEXT(import_tree(TREE
                           "Root BTComposite_Selector Services=[@Scan] Children=[{ChildTask=@Task}]\nTask BTTask_Wait\n"
                           "Scan /Game/Scan.Scan_C Damage=3 Shape=Box{High=3} bCallTickOnSearchStart=true")
                   .err,
               "");
    CHECK_CONTAINS(imported("T"),
                   "services:[{type:custom,service:Scan,params:{Damage:3,Range:2.0,Shape:{High:3,Wide:1}},"
                   "interval:2,tick_on_search_start:true,immediate:true,events:[tick]}]");
    const char *warnings;
    CHECK_TEXT(import_task("/Game/Gone.Gone_C", &warnings), "{type:action,action:Gone}");
    CHECK_CONTAINS(warnings, "Task: the Blueprint /Game/Gone was not found");
    scratch_file("mine", "classes: {Gone: {latent_abort: true, defaults: {}}}");
    CHECK_CONTAINS(import("Content --overrides mine").err, "its own defaults and events are lost");
    scratch_file("mine", "classes: {Gone: {defaults: {Range: 1}}}");
    CHECK_TEXT(import("Content --overrides mine").err, "");
}

static void two_projects_keep_their_own_blueprints(void)
{
    for (int i = 1; i <= 2; i++) {
        const char *hit =
            formatted("Hit_C /Script/Engine.BlueprintGeneratedClass\nDefault__Hit_C /Game/Hit.Hit_C N=%d", i);
        asset_file(formatted("%d/Content/Hit.uasset", i), asset_bytes(engine_versions, hit));
        asset_file(formatted("%d/Content/T.uasset", i),
                   asset_bytes(engine_versions, BARE_TREE ONE_TASK "/Game/Hit.Hit_C"));
    }
    CHECK_INT(import("1 2").status, 0);
    CHECK_CONTAINS(imported("T"), "params:{N:1}");
    CHECK_CONTAINS(imported("T_2"), "params:{N:2}");
}

static const char game_tree[] = BARE_TREE "Root BTComposite_Selector Children=[{ChildTask=@Task Decorators=[@Guard]}]\n"
                                          "Task /Script/Game.Attack Damage=9\nGuard /Script/Game.Sees Mood=$Mood";

static void overrides_apply_and_survive_importing_again(void)
{
    asset("T", game_tree);
    CHECK_INT(import("Content").status, 0);
    const char *first = imported("T");
    CHECK_CONTAINS(scratch_text("trees/import.overrides"), "  # Attack: {latent_abort: false");
    CHECK_INT(shell("sed -i 's/^  # \\([AS]\\)/  \\1/' %s/trees/import.overrides", scratch_folder()).status, 0);
    CHECK_INT(import("Content").status, 0);
    CHECK_TEXT(imported("T"), first);

    const char *written =
        "\xEF\xBB\xBF# Mine.\r\nclasses:\r\n"
        "  Attack_C: {name: Hit, latent_abort: true, defaults: {Damage: 1, Range: 2.5, At: {key: SelfActor}}}\r\n"
        "  /Script/Game.Sees: {events: [check_ai, tick], defaults: {FlowAbortMode: Self}}\r\n"
        "  Atack:\r\nkeys: {Mood: [Calm, Angry]}\r\n";
    scratch_file("trees/import.overrides", written);
    CHECK_CONTAINS(import("Content").err, "import.overrides:5:3: warning: no imported node is of the class Atack");
    CHECK_TEXT(scratch_text("trees/import.overrides"), written);
    CHECK_TEXT(imported("T"),
               "{tree:T,blackboard:{Mood:{type:enum,values:[Calm,Angry]}},root:{type:selector,children:[{type:action,"
               "action:Hit,params:{At:{key:SelfActor},Damage:9,Range:2.5},latent_abort:true,decorators:[{type:custom,"
               "condition:Sees,params:{Mood:{key:Mood}},keys:[Mood],aborts:self,events:[check_ai,tick]}]}]}}");
}

static void an_enum_from_the_overrides_keeps_its_default(void)
{
    asset("BB", "BB BlackboardData Keys=[BlackboardEntry{EntryName='Order' KeyType=@A}]\n"
                "A BlackboardKeyType_Enum EnumType=@/Script/Game.EOrder DefaultValue=2b");
    asset("T", TREE ONE_TASK "BTTask_Wait");
    scratch_file("mine", "keys: {Order: [Idle, Attack, Move]}");
    CHECK_TEXT(import("Content --overrides mine").err, "");
    CHECK_CONTAINS(imported("T"), "Order:{type:enum,values:[Idle,Attack,Move],default:Move}");
    scratch_file("mine", "keys: {Order: [Idle, Attack], Ordre: int}");
    const char *warnings = import("Content --overrides mine").err;
    CHECK_CONTAINS(warnings, "the key Order cannot hold its default");
    CHECK_CONTAINS(warnings, "mine:1:31: warning: no imported tree has a key Ordre that lacks a type");
}

static void a_wrapper_without_a_value_has_its_class_default(void)
{
    asset("T", BARE_TREE "Root BTComposite_Selector Children=[{ChildTask=@A} {ChildTask=@B}]\n"
                         "A /Script/Game.Hit Range=ValueOrBBKey_Float{Key='None'}\n"
                         "B /Script/Game.Hit Range=ValueOrBBKey_Float{DefaultValue=2.5}");
    scratch_file("mine", "classes: {Hit: {defaults: {Range: 300}}}");
    CHECK_CONTAINS(import("Content --overrides mine").out, "Hit (Range: number)\n");
    CHECK_CONTAINS(imported("T"), "params:{Range:300}},{type:action,action:Hit,params:{Range:2.5}}");
}

static void a_map_keeps_the_entries_of_its_blueprint(void)
{
    asset("Say", "Say_C /Script/Engine.BlueprintGeneratedClass\n"
                 "Default__Say_C /Game/Say.Say_C Lines=%{Hello=\"Hi\" Bye=\"Later\"} Order=[1 2]");
    CHECK_TEXT(import_task("/Game/Say.Say_C Lines=%{Bye=\"Farewell\" Ouch=\"Ow\"} Order=[3]", NULL),
               "{type:action,action:Say,params:{Lines:[{Key:Bye,Value:Farewell},{Key:Ouch,Value:Ow},"
               "{Key:Hello,Value:Hi}],Order:[3]}}");
}

static void a_subtree_imported_without_its_callers_may_no_longer_fit_them(void)
{
    asset("Sub", "Sub BehaviorTree RootNode=@Root RootDecorators=[@Guard]\n" ONE_TASK "BTTask_Wait\n"
                 "Guard BTDecorator_Blackboard BlackboardKey=$SelfActor FlowAbortMode=EBTFlowAbortMode::Both");
    asset("T", BARE_TREE "Root BTComposite_Sequence Children=[{ChildTask=@Task}]\n"
                         "Task BTTask_RunBehavior BehaviorAsset=@/Game/Sub.Sub");
    static const char advice[] = "import a subtree and all its callers together";
    CHECK(!strstr(import("Content").err, advice));
    CHECK_CONTAINS(shell("cd %s && copse import Content/Sub.uasset -o trees", scratch_folder()).err, advice);
    CHECK(!strstr(import("Content").err, advice));
}

static void bad_overrides_stop_the_import_and_change_nothing(void)
{
    static const char *const cases[][2] = {
        {"classes: {Attack: {latent_abrot: true}}", "did you mean 'latent_abort'"},
        {"classes: {Sees: {events: [chek]}}", "did you mean 'check'"},
        {"keys: {Mood: enum}", "list of its values"},
        {"classes: {Sees: {events: [search_start]}}", "mine:1:11: the decorator Sees cannot have these events"},
        {"classes: {Sees: {latent_abort: true}}", "cannot have latent_abort"}};
    asset("T", game_tree);
    import("Content");
    const char *before = formatted("%s# Still here.\n", scratch_text("trees/T.yaml"));
    scratch_file("trees/T.yaml", before);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        scratch_file("mine", cases[i][0]);
        shell_result done = import("Content --overrides mine");
        CHECK_INT(done.status, 2);
        CHECK_CONTAINS(done.err, cases[i][1]);
        CHECK_TEXT(scratch_text("trees/T.yaml"), before);
    }
    CHECK_CONTAINS(import("Content --overrides absent").err, "absent");
}

static void assets_with_one_name_keep_their_own_files(void)
{
    asset("B/T", BARE_TREE ONE_TASK "BTTask_Wait WaitTime=2.0");
    asset("A/T", BARE_TREE ONE_TASK "BTTask_Wait WaitTime=1.0");
    asset("Top", BARE_TREE ONE_TASK "BTTask_RunBehavior BehaviorAsset=@/Game/A/T.T");
    import("Content/B");
    CHECK_CONTAINS(import("Content/A").err, "the name T belongs to another asset or file: this tree is T_2");
    scratch_file("trees/Top.yaml", "{tree: Mine, root: {type: selector, children: [{type: wait}]}}");
    CHECK_INT(import("Content Content/A/T.uasset").status, 0);
    CHECK_TEXT(shell("cd %s/trees && LC_ALL=C ls", scratch_folder()).out,
               "T.yaml\nT_2.yaml\nTop.yaml\nTop_2.yaml\nimport.overrides\n");
    CHECK_CONTAINS(imported("T"), "duration:2");
    CHECK_CONTAINS(imported("T_2"), "duration:1");
    CHECK_CONTAINS(imported("Top"), "tree:Mine");
    CHECK_CONTAINS(imported("Top_2"), "tree:T_2");
}

static void the_summary_lists_what_the_game_must_implement(void)
{
    asset("T", game_tree);
    CHECK_CONTAINS(import("Content").out, "trees/T.yaml: 1 composite, 1 task, 1 decorator, 0 services\n\n"
                                          "The game must implement:\n  Actions\n    Attack (Damage: int)\n"
                                          "  Conditions\n    Sees (Mood: key)\n");
    CHECK_CONTAINS(shell("cd %s && copse import Content -o trees --json | tr -d ' \\n\"'", scratch_folder()).out,
                   "actions:[{name:Attack,params:[{name:Damage,type:int}]}]");
}

static void compile_stubs(void)
{
    shell_result built = shell("cc -std=c11 -Wall -Wextra -Werror -pedantic -Wconversion -Wshadow -Wmissing-prototypes "
                               "-Ilibclient -c %s/ai.c -o /dev/null",
                               scratch_folder());
    CHECK_TEXT(built.err, "");
    CHECK_INT(built.status, 0);
}

static void stubs_compile_whatever_the_names(void)
{
    asset("T", BARE_TREE
          "Root BTComposite_Selector Services=[@S] Children=[{ChildTask=@A Decorators=[@G]} {ChildTask=@B} "
          "{ChildTask=@C} {ChildTask=@D} {ChildTask=@E}]\n"
          "A '/Script/Game.x*/\"\\?\?/%s\x1b[2J' int=1 world=2.0 'a b'=true a_b=\"s\" 'a-b'=(1 2 3) '*/\"\\'=$K L=[1]\n"
          "B /Script/Game.攻撃 力=1 速=2\nC /Script/Game.防御\nD /Script/Game.main\nE BTTask_MoveTo BlackboardKey=$K\n"
          "G /Script/Game.9lives\nS /Script/Other.main");
    shell_result done = import("Content --stubs ai.c");
    CHECK_INT(done.status, 0);
    CHECK(!strchr(done.out, '\x1b') && !strchr(done.err, '\x1b'));
    CHECK_CONTAINS(done.err, "are both main to the game");
    CHECK_CONTAINS(scratch_text("ai.c"), "param_world = copse_param_number(world, event->node, \"world\", 0.0);");
    compile_stubs();

    asset("T", BARE_TREE ONE_TASK "BTTask_Wait");
    CHECK_INT(import("Content --stubs ai.c").status, 0);
    CHECK(!strstr(scratch_text("ai.c"), "param_world"));
    compile_stubs();
}

static void edited_stubs_are_kept(void)
{
    asset("T", game_tree);
    import("Content --stubs ai.c");
    const char *edited = formatted("%s/* A day's work. */\n", scratch_text("ai.c"));
    scratch_file("ai.c", edited);
    shell_result done = import("Content --stubs ai.c");
    CHECK_INT(done.status, 2);
    CHECK_CONTAINS(done.err, "ai.c has been edited");
    CHECK_TEXT(scratch_text("ai.c"), edited);
}

TEST_MAIN(TEST(a_blackboard_has_its_parents_keys_and_its_defaults), TEST(a_blackboard_may_be_its_own_ancestor),
          TEST(keys_without_a_blackboard_get_the_types_that_their_uses_show),
          TEST(a_subtree_is_followed_and_fitted_to_its_callers),
          TEST(a_subtree_whose_blackboard_conflicts_fails_as_in_unreal),
          TEST(references_reach_plugins_and_follow_redirectors),
          TEST(a_blueprint_has_the_defaults_of_its_asset_and_its_parents),
          TEST(overrides_apply_and_survive_importing_again), TEST(bad_overrides_stop_the_import_and_change_nothing),
          TEST(assets_with_one_name_keep_their_own_files), TEST(the_summary_lists_what_the_game_must_implement),
          TEST(stubs_compile_whatever_the_names), TEST(edited_stubs_are_kept),
          TEST(two_projects_keep_their_own_blueprints), TEST(an_enum_from_the_overrides_keeps_its_default),
          TEST(a_wrapper_without_a_value_has_its_class_default), TEST(a_map_keeps_the_entries_of_its_blueprint),
          TEST(a_subtree_imported_without_its_callers_may_no_longer_fit_them))
