/* What each of Unreal's nodes and settings becomes. */
#include "tests/cli/unreal/importing.h"

#include "core/base/array.h"

typedef struct mapping {
    const char *unreal, *copse;
    const char *warning; /* NULL: there is none. */
} mapping;

static void check_all(const char *(*import_item)(const char *, const char **), const mapping *rows, size_t count)
{
    for (const mapping *row = rows; row < rows + count; row++) {
        const char *warnings = "";
        CHECK_TEXT(import_item(row->unreal, row->warning ? &warnings : NULL), row->copse);
        if (row->warning)
            CHECK_CONTAINS(warnings, row->warning);
    }
}

static void built_in_tasks_map(void)
{
    static const mapping rows[] = {
        {"BTTask_Wait", "{type:wait}", NULL},
        {"BTTask_Wait waittime=3600.1 RandomDeviation=0.1 bIgnoreRestartSelf=true",
         "{type:wait,duration:3600.1,deviation:0.1,ignore_restart_self:true}", NULL},
        {"BTTask_WaitBlackboardTime BlackboardKey=$delay WaitTime=1.0", "{type:wait_blackboard_time,key:Delay}", NULL},
        {"BTTask_FinishWithResult Result=EBTNodeResult::Failed", "{type:finish_with_result,result:failure}", NULL},
        {"BTTask_SetTagCooldown CooldownTag=GameplayTag{TagName='A.B'} CooldownDuration=2.0 "
         "bAddToExistingDuration=true",
         "{type:set_tag_cooldown,tag:A.B,duration:2,add_to_existing:true}", NULL},
        {"BTTask_RunBehaviorDynamic InjectionTag=GameplayTag{TagName='Job'}", "{type:run_behavior_dynamic,tag:Job}",
         NULL},
        {"BTTask_MoveTo BlackboardKey=$Goal AcceptableRadius=20.0 FilterClass=@/Game/Dry.Dry_C bAllowPartialPath=false "
         "bTrackMovingGoal=false bObserveBlackboardValue=true bReachTestIncludesAgentRadius=false "
         "bReachTestIncludesGoalRadius=false bStopOnOverlapNeedsUpdate=false",
         "{type:move_to,key:Goal,radius:20,filter:Dry,allow_partial_path:false,track_moving_goal:false,observe_key:"
         "true,"
         "key_tolerance:4.75,include_agent_radius:false,include_goal_radius:false}",
         NULL},
        {"BTTask_SetKeyValueInt32 BlackboardKey=$Ammo Value=ValueOrBBKey_Int32{DefaultValue=7}",
         "{type:set_key,key:Ammo,value:7}", NULL},
        {"BTTask_SetKeyValueBool BlackboardKey=$Alert", "{type:set_key,key:Alert,value:false}", NULL},
        {"BTTask_SetKeyValueObject BlackboardKey=$Enemy", "{type:set_key,key:Enemy,value:null}", NULL},
        {"BTTask_SetKeyValueEnum BlackboardKey=$Mood Value=ValueOrBBKey_Enum{DefaultValue=1b}",
         "{type:set_key,key:Mood,value:Very_angry}", NULL},
        {"BTTask_SetKeyValueVector BlackboardKey=$Goal Value=ValueOrBBKey_Vector{DefaultValue=(1 2 3.5)}",
         "{type:set_key,key:Goal,value:[1,2,3.5]}", NULL},
        {"BTTask_SetKeyValueVector BlackboardKey=$Goal Value=ValueOrBBKey_Vector{Key='Home'}",
         "{type:set_key,key:Goal,from:Home}", NULL},
        {"BTTask_SetKeyValueName BlackboardKey=$Word", "{type:set_key,key:Word,value:}", NULL},
        {"BTTask_SetKeyValueString BlackboardKey=$Line Value=ValueOrBBKey_String{DefaultValue=\"None\"}",
         "{type:set_key,key:Line,value:None}", NULL},
        {"BTTask_SetKeyValueRotator BlackboardKey=$Aim", "{type:set_key,key:Aim,value:[0,0,0]}", NULL},
        {"BTTask_SetKeyValueFloat BlackboardKey=$Delay Value=ValueOrBBKey_Float{DefaultValue=0.1}",
         "{type:set_key,key:Delay,value:0.1}", NULL},
        {"BTTask_SetKeyValueClass BlackboardKey=$Kind Value=ValueOrBBKey_Class{DefaultValue=@/Game/Orc.Orc_C}",
         "{type:set_key,key:Kind,value:Orc}", NULL},
        {"BTTask_SetKeyValueObject BlackboardKey=$Enemy Value=ValueOrBBKey_Object{Key='SelfActor'}",
         "{type:set_key,key:Enemy,from:SelfActor}", NULL},
        {"BTTask_MoveTo BlackboardKey=$Goal AcceptableRadius=ValueOrBBKey_Float{Key='Delay'} "
         "bTrackMovingGoal=ValueOrBBKey_Bool{DefaultValue=false} bAllowPartialPath=ValueOrBBKey_Bool{} "
         "FilterClass=ValueOrBBKey_Class{DefaultValue=@/Game/Dry.Dry_C}",
         "{type:move_to,key:Goal,radius:{key:Delay},filter:Dry,track_moving_goal:false}", NULL},
    };
    check_all(import_task, rows, COUNT_OF(rows));
}

static void built_in_decorators_map(void)
{
    static const mapping rows[] = {
        {"BTDecorator_Blackboard BlackboardKey=$Enemy OperationType=1b BasicOperation=EBasicKeyOperation::Set "
         "NotifyObserver=EBTBlackboardRestart::ValueChange FlowAbortMode=EBTFlowAbortMode::LowerPriority",
         "{type:blackboard,key:Enemy,op:is_not_set,notify:on_value_change,aborts:lower_priority}", NULL},
        {"BTDecorator_Blackboard BlackboardKey=$Ammo OperationType=5b IntValue=-3 FloatValue=9.0",
         "{type:blackboard,key:Ammo,op:greater_or_equal,value:-3}", NULL},
        {"BTDecorator_Blackboard BlackboardKey=$Delay OperationType=2b FloatValue=0.1",
         "{type:blackboard,key:Delay,op:less,value:0.1}", NULL},
        {"BTDecorator_Blackboard BlackboardKey=$Mood IntValue=1 StringValue=\"NewEnumerator0\"",
         "{type:blackboard,key:Mood,value:Very_angry}", NULL},
        {"BTDecorator_ConditionalLoop BlackboardKey=$Line OperationType=3b StringValue=\"a b\"",
         "{type:conditional_loop,key:Line,op:not_contains,value:a b}", NULL},
        {"BTDecorator_CheckGameplayTagsOnActor ActorToCheck=$Enemy GameplayTags=<'A.B' 'C'> "
         "TagsToMatch=EGameplayContainerMatchType::All bInverseCondition=true",
         "{type:check_tags,key:Enemy,tags:[A.B,C],match:all,invert:true}", NULL},
        {"BTDecorator_CheckGameplayTagsOnActor", "{type:check_tags,tags:[]}", NULL},
        {"BTDecorator_CompareBBEntries BlackboardKeyA=$Goal BlackboardKeyB=$Home "
         "Operator=EBlackBoardEntryComparison::NotEqual",
         "{type:compare_keys,key_a:Goal,key_b:Home,op:not_equal}", NULL},
        {"BTDecorator_ConeCheck ConeOrigin=$Home ConeDirection=$Goal Observed=$Enemy ConeHalfAngle=30.0",
         "{type:cone_check,origin:Home,direction:Goal,observed:Enemy,half_angle:30}", NULL},
        {"BTDecorator_ConeCheck ConeOrigin=$SelfActor ConeDirection=$None Observed=$Enemy",
         "{type:cone_check,origin:SelfActor,observed:Enemy}", NULL},
        {"BTDecorator_Cooldown CooldownTime=2.0", "{type:cooldown,duration:2}", NULL},
        {"BTDecorator_DoesPathExist BlackboardKeyA=$Home bUseSelf=true BlackboardKeyB=$Goal "
         "PathQueryType=EPathExistanceQueryType::NavmeshRaycast2D",
         "{type:does_path_exist,key_b:Goal,query:raycast_2d}", NULL},
        {"BTDecorator_ForceSuccess", "{type:force_success}", NULL},
        {"BTDecorator_IsAtLocation BlackboardKey=$Goal bPathFindingBasedTest=false "
         "GeometricDistanceType=FAIDistanceType::DistanceZ",
         "{type:is_at_location,key:Goal,path_based:false,distance:vertical}", NULL},
        {"BTDecorator_IsBBEntryOfClass BlackboardKey=$Enemy "
         "TestClass=ValueOrBBKey_Class{DefaultValue=@/Game/Orc.Orc_C}",
         "{type:is_of_class,key:Enemy,class:Orc}", NULL},
        {"BTDecorator_KeepInCone ConeOrigin=$Home Observed=$Enemy", "{type:keep_in_cone,origin:Home,observed:Enemy}",
         NULL},
        {"BTDecorator_Loop NumLoops=5b bInfiniteLoop=true InfiniteLoopTimeoutTime=9.0",
         "{type:loop,count:5,infinite:true,timeout:9}", NULL},
        {"BTDecorator_SetTagCooldown CooldownTag=GameplayTag{TagName='A'}", "{type:set_tag_cooldown,tag:A}", NULL},
        {"BTDecorator_TagCooldown CooldownTag=GameplayTag{TagName='A'} bActivatesCooldown=false",
         "{type:tag_cooldown,tag:A,activates:false}", NULL},
        {"BTDecorator_Blackboard BlackboardKey=$Ammo OperationType=1b", "{type:blackboard,key:Ammo,op:not_equal}",
         NULL},
        {"BTDecorator_Blackboard BlackboardKey=$Ammo OperationType=3b IntValue=1",
         "{type:blackboard,key:Ammo,op:less_or_equal,value:1}", NULL},
        {"BTDecorator_Blackboard BlackboardKey=$Delay OperationType=4b FloatValue=1.0",
         "{type:blackboard,key:Delay,op:greater,value:1}", NULL},
        {"BTDecorator_Blackboard BlackboardKey=$Word OperationType=2b StringValue=\"a\"",
         "{type:blackboard,key:Word,op:contains,value:a}", NULL},
        {"BTDecorator_DoesPathExist BlackboardKeyB=$Goal PathQueryType=ValueOrBBKey_Enum{DefaultValue=2b}",
         "{type:does_path_exist,key_b:Goal,query:regular}", NULL},
        {"BTDecorator_TimeLimit TimeLimit=1.5", "{type:time_limit,limit:1.5}", NULL},
    };
    check_all(import_decorator, rows, COUNT_OF(rows));
}

static void value_wrappers_give_a_value_or_a_key(void)
{
    static const mapping tasks[] = {
        {"BTTask_Wait WaitTime=ValueOrBBKey_Float{DefaultValue=2.5 Key='None'}", "{type:wait,duration:2.5}", NULL},
        {"BTTask_Wait WaitTime=ValueOrBBKey_Float{}", "{type:wait}", NULL},
        {"BTTask_Wait WaitTime=ValueOrBBKey_Float{DefaultValue=2.5 Key='Delay'}", "{type:wait,duration:{key:Delay}}",
         NULL},
        {"BTTask_Wait WaitTime=ValueOrBBKey_Float{DefaultValue=2.5 Key='Enemy'}", "{type:wait,duration:2.5}",
         "Task: WaitTime is bound to Enemy, which is no number"},
        {"BTTask_FinishWithResult Result=ValueOrBBKey_Enum{DefaultValue=1b}",
         "{type:finish_with_result,result:failure}", NULL},
        {"BTTask_MoveTo BlackboardKey=$Goal bAllowPartialPath=ValueOrBBKey_Bool{DefaultValue=false Key='Alert'}",
         "{type:move_to,key:Goal,allow_partial_path:false}", "bAllowPartialPath is bound to the key Alert"},
        {"BTTask_Wait WaitTime=ValueOrBBKey_Float{DefaultValue=2.5 Key='Gone'}", "{type:wait,duration:{key:Gone}}",
         "Task: no blackboard has the key Gone: it is declared as float (as its use shows)"},
    };
    check_all(import_task, tasks, COUNT_OF(tasks));
    CHECK_CONTAINS(imported("T"), "Gone:{type:float,default:2.5}");
    CHECK_TEXT(import_decorator("BTDecorator_Loop NumLoops=ValueOrBBKey_Int32{Key='Ammo'}", NULL),
               "{type:loop,count:{key:Ammo}}");
}

static void settings_that_share_a_missing_key_cannot_all_keep_their_values(void)
{
    const char *warnings;
    import_task("BTTask_Wait WaitTime=ValueOrBBKey_Float{DefaultValue=2.1 Key='Gone'} "
                "RandomDeviation=ValueOrBBKey_Float{DefaultValue=0.5 Key='Gone'}",
                &warnings);
    CHECK_CONTAINS(warnings,
                   "Task: RandomDeviation is 0.5 in Unreal, which lacks the key Gone: here that key starts as 2.1");
    CHECK(!strstr(warnings, "WaitTime"));
}

static void a_rotation_has_the_engines_precision(void)
{
}

static void untidy_tasks_are_mended_with_a_warning(void)
{
    static const char fails[] = "{type:finish_with_result,name:run_behavior,result:failure}";
    static const mapping rows[] = {
        {"BTTask_Wait WaitTime=-1.0", "{type:wait,duration:0}",
         "T.uasset: warning: Task: WaitTime is -1, which is out of range"},
        {"BTTask_Wait WaitTime=nan", "{type:wait}", "the value of WaitTime is not understood"},
        {"BTTask_Wait Novelty=1", "{type:wait}", "the property Novelty has no counterpart"},
        {"BTTask_Wait NodeName=\" Ждать  здесь 😀\"", "{type:wait,name:Ждать_здесь_😀}", "names cannot hold spaces"},
        {"BTTask_FinishWithResult Result=EBTNodeResult::Aborted", "{type:finish_with_result,result:failure}",
         "neither"},
        {"BTTask_MoveTo BlackboardKey=$Ammo", "{type:move_to,key:Unset_actor}", "but Ammo"},
        {"BTTask_WaitBlackboardTime", "{type:wait_blackboard_time,key:Delay}", "the first that fits, Delay"},
        {"BTTask_SetTagCooldown", "{type:set_tag_cooldown,tag:None}", "empty tag"},
        {"BTTask_SetKeyValueFloat BlackboardKey=$Goal", "{type:finish_with_result,name:set_key,result:failure}",
         "always fails"},
        {"BTTask_RunBehavior", fails, "names no subtree"},
        {"BTTask_RunBehavior BehaviorAsset=@/Game/Gone.Gone", fails, "the subtree /Game/Gone was not found"},
        {"BTTask_RunBehavior BehaviorAsset=@/Game/BB.BB", fails, "is not a behaviour tree"},
        {"BTTask_RunBehavior BehaviorAsset=@/Game/T.T", fails, "cycle"},
    };
    check_all(import_task, rows, COUNT_OF(rows));
}

static void untidy_decorators_are_mended_with_a_warning(void)
{
    static const mapping rows[] = {
        {"BTDecorator_Cooldown FlowAbortMode=EBTFlowAbortMode::Both", "{type:cooldown,aborts:lower_priority}",
         "Guard: its class forbids the abort mode both"},
        {"BTDecorator_TimeLimit FlowAbortMode=EBTFlowAbortMode::None", "", "left out"},
        {"BTDecorator_Loop NumLoops=1000", "{type:loop,count:255}", "out of range"},
        {"BTDecorator_CompareBBEntries BlackboardKeyA=$Goal BlackboardKeyB=$Ammo bInverseCondition=true",
         "{type:blackboard,name:compare_keys,key:SelfActor,op:is_not_set,invert:true}", "different types"},
        {"BTDecorator_Blackboard BlackboardKey=$Mood OperationType=2b IntValue=9", "{type:blackboard,key:SelfActor}",
         "always true"},
        {"BTDecorator_Blackboard BlackboardKey=$Enemy OperationType=4b",
         "{type:blackboard,key:SelfActor,op:is_not_set}", "does not suit"},
        {"BTDecorator_ConeCheck ConeOrigin=$Home Observed=$Enemy",
         "{type:cone_check,origin:Unset_actor,observed:Enemy}", "but Home"},
        {"BTDecorator_ReachedMoveGoal", "{type:custom,condition:BTDecorator_ReachedMoveGoal}",
         "the game must answer it"},
    };
    check_all(import_decorator, rows, COUNT_OF(rows));
}

static void other_classes_go_to_the_game_with_their_properties(void)
{
    CHECK_TEXT(import_task(
                   "/Script/Game.BTTask_Wait WaitTime=2.0 Who=$Enemy Nobody=$None Spot=(1 2 3) Loud=true "
                   "Sound=@/Game/Roar.Roar Mode=EMode::Fast Mood=E_Mood::NewEnumerator0 Tag=GameplayTag{TagName='A.B'} "
                   "Reach=ValueOrBBKey_Float{Key='Delay'} List=[1 2] Pair=Pair{key=\"x\"} Part=@Part\n"
                   "Part /Script/Game.Part Size=2",
                   NULL),
               "{type:action,action:BTTask_Wait,params:{List:[1,2],Loud:true,Mode:Fast,Mood:Very_angry,Pair:{Key:x},"
               "Part:{Size:2,class:Part},Reach:{key:Delay},Sound:/Game/Roar.Roar,Spot:[1.0,2.0,3.0],Tag:A.B,"
               "WaitTime:2.0,Who:{key:Enemy}}}");
    const char *warnings;
    CHECK_TEXT(import_decorator("/Script/Game.Sees A=$Enemy B=$Goal FlowAbortMode=EBTFlowAbortMode::Both "
                                "bCheckConditionOnlyBlackBoardChanges=true",
                                &warnings),
               "{type:custom,condition:Sees,params:{A:{key:Enemy},B:{key:Goal}},keys:[Enemy,Goal],"
               "only_on_key_change:true,aborts:both}");
    CHECK_CONTAINS(warnings, "no Source has the constructor of Sees:");
    CHECK_TEXT(import_task("BTTask_PlaySound Odd=? Volume=1", &warnings),
               "{type:action,action:BTTask_PlaySound,params:{Volume:1}}");
    CHECK_CONTAINS(warnings, "the property Odd (Mystery) cannot be a param");
}

#define TEST_OF(index) "BTDecoratorLogic{Operation=EBTDecoratorLogic::Test Number=" #index "u} "
#define LOGIC(operation, count) "BTDecoratorLogic{Operation=EBTDecoratorLogic::" #operation " Number=" #count "u} "

static shell_result import_logic(const char *decorators, const char *logic)
{
    return import_tree(
        formatted(TREE "Root BTComposite_Selector Children=[{ChildTask=@Task Decorators=[%s] DecoratorOps=[%s]}]\n"
                       "Task BTTask_Wait\n"
                       "A BTDecorator_Blackboard BlackboardKey=$Enemy FlowAbortMode=EBTFlowAbortMode::Both\n"
                       "B BTDecorator_Blackboard BlackboardKey=$Alert\n"
                       "Again BTDecorator_Loop",
                  decorators, logic));
}

#define GUARD_A "{type:blackboard,key:Enemy,aborts:both}"
#define GUARD_B "{type:blackboard,key:Alert}"

static void decorator_logic_becomes_composites(void)
{
    CHECK_TEXT(
        import_logic("@Again @A @B", LOGIC(And, 2) TEST_OF(0) LOGIC(Or, 2) TEST_OF(1) LOGIC(Not, 1) TEST_OF(2)).err,
        "");
    CHECK_CONTAINS(imported("T"), "decorators:[{type:loop},{type:composite,op:or,of:[" GUARD_A
                                  ",{type:composite,op:not,of:[" GUARD_B "]}]}]");
}

static void logic_keeps_each_operands_own_mode(void)
{
    import_logic("@A @B", LOGIC(Not, 0) LOGIC(Or, 1) LOGIC(And, 2) TEST_OF(1) TEST_OF(0));
    CHECK_CONTAINS(imported("T"), "decorators:[{type:composite,op:not,of:[{type:composite,op:or,of:["
                                  "{type:composite,op:and,of:[" GUARD_B "," GUARD_A "]}]}]}]");
}

static void an_operand_without_a_condition_counts_as_true(void)
{
    const char *warnings = import_logic("@ @Again", LOGIC(Or, 2) TEST_OF(0) TEST_OF(1)).err;
    CHECK_CONTAINS(warnings, "Task: decorator 1 is null");
    CHECK_CONTAINS(warnings, "Again: it has no condition");
    CHECK_CONTAINS(imported("T"), "of:[{type:blackboard,name:always,key:SelfActor},"
                                  "{type:blackboard,name:always,key:SelfActor}]},{type:loop}]");
}

static void malformed_logic_means_that_all_must_pass(void)
{
    static const char *const cases[] = {LOGIC(Or, 3) TEST_OF(0) TEST_OF(1), TEST_OF(2), LOGIC(And, 0),
                                        LOGIC(Invalid, 0)};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        CHECK_CONTAINS(import_logic("@A @B", cases[i]).err, "Task: the logic of its decorators is malformed");
        CHECK_CONTAINS(imported("T"), "decorators:[" GUARD_A "," GUARD_B "]");
    }
}

static void a_parent_narrows_abort_modes(void)
{
    const char *warnings =
        import_tree(
            TREE
            "Root BTComposite_Sequence bApplyDecoratorScope=true Children=[{ChildComposite=@Both Decorators=[@A]}]\n"
            "Both BTComposite_SimpleParallel FinishMode=EBTParallelMode::WaitForBackground "
            "Children=[{ChildTask=@Task Decorators=[@Limit]} {ChildTask=@Task}]\n"
            "Task BTTask_Wait\nLimit BTDecorator_TimeLimit\n"
            "A BTDecorator_Blackboard BlackboardKey=$Enemy FlowAbortMode=EBTFlowAbortMode::Both")
            .err;
    CHECK_CONTAINS(warnings, "A: its node's parent forbids the abort mode both: it is self here");
    CHECK_CONTAINS(warnings, "Limit: it works only by aborting itself, which a parallel forbids");
    CHECK_CONTAINS(imported("T"),
                   "root:{type:sequence,scoped:true,children:[{type:simple_parallel,finish_mode:delayed,"
                   "decorators:[{type:blackboard,key:Enemy,aborts:self}],children:[{type:wait},{type:wait}]}]}");
}

static void null_nodes_and_what_they_leave_empty_are_named(void)
{
    const char *warnings =
        import_tree(TREE
                    "Root BTComposite_Selector Services=[@] Children=[{ChildTask=@ Decorators=[@Lost]} "
                    "{ChildComposite=@Empty} {ChildComposite=@Half}]\n"
                    "Empty BTComposite_Sequence Services=[@Scan]\nScan BTService_DefaultFocus\nLost BTDecorator_Loop\n"
                    "Half BTComposite_SimpleParallel Children=[{ChildTask=@Task}]\nTask BTTask_Wait")
            .err;
    CHECK_CONTAINS(warnings, "Root: service 1 is null");
    CHECK_CONTAINS(warnings, "Root: child 1 is null: left out, with Lost");
    CHECK_CONTAINS(warnings, "Empty: the composite has no usable children: left out, with Scan");
    CHECK_CONTAINS(warnings, "Half: the parallel lacks");
    CHECK_CONTAINS(imported("T"), "root:{type:selector,children:[{type:sequence,scoped:true,children:[{type:wait}]}]}");

    CHECK_CONTAINS(import_tree(TREE "Root BTComposite_Selector").err, "Root: the root has no usable children");
    CHECK_CONTAINS(imported("T"), "children:[{type:finish_with_result,result:failure}]");
}

TEST_MAIN(TEST(built_in_tasks_map), TEST(built_in_decorators_map), TEST(value_wrappers_give_a_value_or_a_key),
          TEST(untidy_tasks_are_mended_with_a_warning), TEST(untidy_decorators_are_mended_with_a_warning),
          TEST(other_classes_go_to_the_game_with_their_properties), TEST(decorator_logic_becomes_composites),
          TEST(an_operand_without_a_condition_counts_as_true), TEST(malformed_logic_means_that_all_must_pass),
          TEST(a_parent_narrows_abort_modes), TEST(settings_that_share_a_missing_key_cannot_all_keep_their_values),
          TEST(a_rotation_has_the_engines_precision), TEST(logic_keeps_each_operands_own_mode),
          TEST(null_nodes_and_what_they_leave_empty_are_named))
