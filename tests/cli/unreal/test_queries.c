/* EnvQuery assets as `run_query`. */
#include "tests/cli/unreal/importing.h"

#define NUMBER(value) "AIDataProviderFloatValue{DefaultValue=" #value "}"
#define NO "AIDataProviderBoolValue{DefaultValue=false}"
#define QUERIER "@/Script/AIModule.EnvQueryContext_Querier"
#define ITEM "@/Script/AIModule.EnvQueryContext_Item"
#define FOE "@/Game/Foe.Foe_C"
#define SCORE " TestPurpose=E::Score"
#define FILTER " TestPurpose=E::Filter"
#define REQUEST "EQSRequest=Request{QueryTemplate=@/Game/Q.Q"
#define RUN "BTTask_RunEQSQuery BlackboardKey=$Goal " REQUEST

/* Both may have further exports on lines of their own. */
static void query(const char *generator, const char *test)
{
    asset("Q", formatted("Q EnvQuery Options=[@Option]\nUnused EnvQueryTest_Volume\n"
                         "Option EnvQueryOption Generator=@Generator Tests=[%s]\nGenerator %s%s%s%s",
                         test ? "@Test" : "", *generator == '/' ? "" : "EnvQueryGenerator_", generator,
                         test ? "\nTest EnvQueryTest_" : "", test ? test : ""));
}

/* The imported task from a field on. Only the warning of an unused context is allowed. */
static const char *from_field(const char *field, const char *request)
{
    const char *warnings;
    scratch_file("overrides", "contexts: {Foe: Enemy}");
    const char *task = import_task(formatted(RUN " %s}", request), &warnings), *start = strstr(task, field);
    CHECK_TEXT(strstr(warnings, "no imported query has the context Foe") ? strchr(warnings, '\n') + 1 : warnings, "");
    return start ? formatted("%.*s", (int)(strlen(start) - strlen(field) - 1), start + strlen(field)) : "";
}

static void generators_have_unreals_defaults_and_settings(void)
{
    static const char *const cases[][2] = {
        {"SimpleGrid", "{type:grid}"},
        {"SimpleGrid GridSize=" NUMBER(900.0) " SpaceBetween=" NUMBER(30.0) " GenerateAround=" FOE,
         "{type:grid,around:Enemy,radius:900,spacing:30}"},
        {"PathingGrid NavigationFilter=@/Game/Dry.Dry_C", "{type:grid,radius:1000,reachable:true,filter:Dry}"},
        {"PathingGrid NavigationFilter=@/Script/AIModule.NavFilter_AIControllerDefault",
         "{type:grid,radius:1000,reachable:true}"},
        {"CurrentLocation QueryContext=" FOE, "{type:grid,around:Enemy,radius:1}"},
        {"OnCircle NumberOfPoints=" NUMBER(5), "{type:circle,spacing:50}"},
        {"OnCircle PointOnCircleSpacingMethod=E::ByNumberOfPoints NumberOfPoints=" NUMBER(
             5) " TraceData=T{TraceMode=E::None}",
         "{type:circle,count:5,pull_in:false}"},
        {"OnCircle bDefineArc=true ArcAngle=" NUMBER(90.0) " ArcDirection=D{LineTo=" FOE "}",
         "{type:circle,spacing:50,arc:90,toward:Enemy}"},
        {"Donut", "{type:rings}"},
        {"Donut bDefineArc=true ArcAngle=" NUMBER(45.0) " bUseSpiralPattern=true PointsPerRing=" NUMBER(12),
         "{type:rings,count:12,arc:90,spiral:true}"},
        {"Cone ConeDegrees=" NUMBER(400.0) " Range=" NUMBER(300.0) " bIncludeContextLocation=true",
         "{type:cone,radius:300,arc:359,include_centre:true}"},
        {"ActorsOfClass SearchedActorClass=@/Game/Food.Food_C", "{type:actors,class:Food}"},
        {"ActorsOfClass SearchedActorClass=@/Script/Engine.Actor GenerateOnlyActorsInRadius=" NO,
         "{type:actors,radius:1000000000}"},
        {"PerceivedActors bIncludeKnownActors=false SearchRadius=" NUMBER(800.0),
         "{type:sensed,seen_only:true},tests:[{type:distance,max:800}]"},
        {"Composite Generators=[@Only]\nOnly EnvQueryGenerator_Donut", "{type:rings}"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        query(cases[i][0], NULL);
        CHECK_TEXT(from_field("generate:", ""), cases[i][1]);
    }
}

static void tests_filter_and_score_as_in_unreal(void)
{
    static const char *const cases[][2] = {
        {"Distance", "[{type:distance,max:0,weight:1}]"},
        {"Distance" SCORE " FloatValueMax=" NUMBER(5.0) " ScoringFactor=" NUMBER(-2.0) " DistanceTo=" FOE,
         "[{type:distance,to:Enemy,weight:-2}]"},
        {"Distance" FILTER " FilterType=E::Minimum FloatValueMin=" NUMBER(5.0) " TestMode=E::Distance2D",
         "[{type:distance,distance:2d,min:5}]"},
        {"Distance" FILTER " FilterType=E::Maximum FloatValueMax=" NUMBER(5.0) " TestMode=E::DistanceAbsoluteZ",
         "[{type:distance,distance:vertical,max:5}]"},
        {"Distance" FILTER " FilterType=E::Minimum", ""},
        {"Distance" SCORE " ScoringEquation=E::Square NormalizationType=E::RelativeToScores",
         "[{type:distance,weight:1,curve:square,normalize:relative}]"},
        {"Distance" SCORE " bDefineReferenceValue=true ReferenceValue=" NUMBER(600.0) " VerNum=2",
         "[{type:distance,ideal:600,weight:1}]"},
        {"Distance" SCORE " bDefineReferenceValue=true ReferenceValue=" NUMBER(600.0) " VerNum=1",
         "[{type:distance,ideal:600,weight:-1}]"},
        {"Dot" SCORE, "[{type:dot,weight:1}]"},
        {"Dot" FILTER " TestMode=E::Dot2D FloatValueMin=" NUMBER(-9.0) " LineA=D{Rotation=" FOE
                                                                       "} LineB=D{LineFrom=" FOE "}",
         "[{type:dot,from:Enemy,distance:2d,max:0}]"},
        {"Dot" SCORE " LineA=D{DirMode=E::TwoPoints LineFrom=" ITEM " LineTo=" QUERIER "} LineB=D{LineFrom=" FOE
         " LineTo=" QUERIER "}",
         "[{type:dot,toward:Enemy,weight:1}]"},
        {"Random" SCORE, "[{type:random,weight:1}]"},
        {"Trace" FILTER " Context=" FOE, "[{type:visible,from:Enemy,want:false}]"},
        {"Trace" SCORE " BoolValue=" NO " ScoringEquation=E::InverseLinear",
         "[{type:visible,score_only:true,weight:-1}]"},
        {"Pathfinding FilterClass=@/Game/Dry.Dry_C", "[{type:path,filter:Dry,weight:1}]"},
        {"Pathfinding" FILTER " TestMode=E::PathLength FilterType=E::Maximum", "[{type:path_length,max:1000}]"},
        {"Overlap" FILTER " BoolValue=" NO " OverlapData=O{OverlapShape=E::Sphere ExtentX=80.0}",
         "[{type:free,radius:80}]"},
        {"Pathfinding NormalizationType=E::RelativeToScores", "[{type:path}]"},
        {"Project", ""},
        {"GameplayTags GameplayTags=<'A.B'>", ""}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        query("SimpleGrid", cases[i][0]);
        CHECK_TEXT(from_field("tests:", ""), cases[i][1]);
    }
    query("ActorsOfClass", "GameplayTags" FILTER " TagsToMatch=E::All GameplayTags=<'A.B' 'C'>");
    CHECK_TEXT(from_field("tests:", ""), "[{type:tags,tags:[A.B,C],match:all}]");
    query("ActorsOfClass", "GameplayTags" FILTER " TagQueryToMatch=Q{TagDictionary=[GameplayTag{TagName='A'} "
                           "GameplayTag{TagName='B'}] QueryTokenStream=[0b 1b 3b 1b 1b]}");
    CHECK_TEXT(from_field("tests:", ""), "[{type:tags,tags:[B],want:false}]");
}

static void the_node_supplies_named_parameters(void)
{
    query("SimpleGrid GridSize=F{DefaultValue=1.0 DataBinding=@Size}\nSize AIDataProvider_QueryParams ParamName='Size'",
          NULL);
    CHECK_TEXT(from_field("generate:", "QueryConfig=[P{ParamName='Other' Value=1.0} P{ParamName='Size' Value=700.0}]"),
               "{type:grid,radius:700}");
    CHECK_TEXT(from_field("generate:", "QueryConfig=[P{ParamName='Size' Value=700.0 BBKey=$Delay}]"),
               "{type:grid,radius:{key:Delay}}");
    query("SimpleGrid",
          "Trace" FILTER " BoolValue=B{DataBinding=@Hidden}\nHidden AIDataProvider_QueryParams ParamName='Hidden'");
    CHECK_TEXT(from_field("tests:", ""), "[{type:visible}]");
}

static void options_modes_and_the_service_are_kept(void)
{
    asset("Q", "Q EnvQuery Options=[@A @ @Empty @B]\nA EnvQueryOption Generator=@Grid\nEmpty EnvQueryOption\n"
               "B EnvQueryOption Generator=@Donut Tests=[@ @Path]\nGrid EnvQueryGenerator_SimpleGrid\n"
               "Donut EnvQueryGenerator_Donut\nPath EnvQueryTest_Pathfinding" FILTER);
    CHECK_TEXT(import_task(RUN " RunMode=E::RandomBest5Pct} bUpdateBBOnFail=false bIgnoreRestartSelf=true", NULL),
               "{type:run_query,name:Q,key:Goal,pick:best_5,generate:{type:grid},otherwise:{generate:{type:rings},"
               "tests:[{type:path}]},clear_on_fail:false,ignore_restart_self:true}");
    query("ActorsOfClass", NULL);
    CHECK_TEXT(import_service("BTService_RunEQS BlackboardKey=$Enemy NodeName=\"Hunt\" " REQUEST
                              " RunMode=E::AllMatching} bRestartTimerOnEachActivation=true RandomDeviation=0.3",
                              NULL),
               "{type:run_query,name:Hunt,key:Enemy,generate:{type:actors},interval:0.5,deviation:0.3,"
               "restart_timer:true}");
}

static void an_old_nodes_own_settings_count_until_it_has_a_request(void)
{
    query("SimpleGrid", NULL);
    CHECK_CONTAINS(
        import_task("BTTask_RunEQSQuery BlackboardKey=$Goal QueryTemplate=@/Game/Q.Q RunMode=E::RandomBest5Pct", NULL),
        "pick:best_5");
    CHECK_TEXT(import_task(RUN "} QueryTemplate=@/Game/Gone.Gone RunMode=E::RandomBest5Pct bUseBBKey=true", NULL),
               "{type:run_query,name:Q,key:Goal,generate:{type:grid}}");
}

static void the_projects_ini_says_whether_a_failure_clears_the_key(void)
{
    query("SimpleGrid", NULL);
    asset_file("Config/DefaultEngine.ini", span_of("[/Script/AIModule.AISystem]\nbClearBBEntryOnBTEQSFail=False\n"));
    CHECK_CONTAINS(import_task(RUN "}", NULL), "clear_on_fail:false");
    CHECK(!strstr(import_task(RUN "} bUpdateBBOnFail=true", NULL), "clear_on_fail"));
}

static void every_version_is_read_and_unreal_4_keeps_the_key_on_failure(void)
{
    for (const engine_version *each = engine_versions; each < engine_versions + ENGINE_COUNT; each++) {
        asset_file("Content/Q.uasset",
                   asset_bytes(each, "Q EnvQuery Options=[@A]\nA EnvQueryOption Generator=@G Tests=[@T]\n"
                                     "G EnvQueryGenerator_Donut OuterRadius=" NUMBER(
                                         700.0) "\nT EnvQueryTest_Trace BoolValue=" NO));
        asset_file("Content/T.uasset",
                   asset_bytes(each, "T BehaviorTree RootNode=@Root\n"
                                     "Root BTComposite_Selector Children=[{ChildTask=@Task}]\nTask " RUN "}"));
        CHECK_INT(import_in_process().status, 0);
        CHECK_CONTAINS(imported("T"), "blackboard:{Goal:vector}");
        CHECK_CONTAINS(imported("T"), formatted("radius:700},tests:[{type:visible,weight:1}]%s}",
                                                each->unreal_5 ? "" : ",clear_on_fail:false"));
    }
}

static void a_query_with_a_part_that_copse_lacks_stays_the_games(void)
{
    static const char *const cases[][3] = {
        {"/Game/Spots.Spots_C", NULL, "Spots is the game's own"},
        {"Composite Generators=[@A @A]\nA EnvQueryGenerator_Donut", "Volume",
         "EnvQueryGenerator_Composite has no counterpart; EnvQueryTest_Volume has no counterpart"},
        {"SimpleGrid GenerateAround=" FOE, NULL, "has the context Foe, for which the overrides give no key"},
        {"SimpleGrid GridSize=F{DataBinding=@R}\nR AIDataProvider_Random", NULL, "GridSize from AIDataProvider_Random"},
        {"SimpleGrid SpaceBetween=" NUMBER(1.0), NULL, "over a query's limit"},
        {"SimpleGrid GridSize=" NUMBER(nan), NULL, "radius"},
        {"OnCircle TraceData=T{TraceMode=E::Geometry}", NULL, "TraceMode Geometry"},
        {"PerceivedActors SenseToUse=@/Script/AIModule.AISense_Sight", NULL, "SenseToUse"},
        {"SimpleGrid", "Distance TestMode=E::DistanceZ", "TestMode DistanceZ"},
        {"SimpleGrid", "Distance ClampMaxType=E::SpecifiedValue", "ClampMaxType"},
        {"SimpleGrid", "Distance MultipleContextScoreOp=E::Multiply", "MultipleContextScoreOp Multiply"},
        {"SimpleGrid", "Dot LineB=D{LineFrom=" ITEM " LineTo=" QUERIER "}", "has lines that"},
        {"SimpleGrid", "Trace TraceData=T{SerializedChannel=E::ECC_Camera}", "the channel ECC_Camera"},
        {"SimpleGrid", "Pathfinding TestMode=E::PathCost", "TestMode PathCost"},
        {"OnCircle ArcDirectionOffsetDegrees=" NUMBER(20.0), NULL, "ArcDirectionOffsetDegrees"},
        {"SimpleGrid", "Overlap OverlapData=O{OverlapShape=E::Sphere ShapeOffset=(0 90 0)}", "ShapeOffset"},
        {"SimpleGrid", "Overlap", "OverlapShape Box"}};
    const char *warnings;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        query(cases[i][0], cases[i][1]);
        CHECK_TEXT(import_task(RUN "} EQSQueryBlackboardKey=$Home", &warnings),
                   "{type:action,action:BTTask_RunEQSQuery,params:{BlackboardKey:{key:Goal},"
                   "EQSRequest:{QueryTemplate:/Game/Q.Q}}}");
        CHECK_CONTAINS(warnings, "Task: the query Q stays the game's: ");
        CHECK_CONTAINS(warnings, cases[i][2]);
    }
    query("SimpleGrid", NULL);
    CHECK_CONTAINS(import_task(RUN " bUseBBKeyForQueryTemplate=true}", &warnings), "type:action");
    CHECK_CONTAINS(warnings, "a key chooses the query");
    CHECK_CONTAINS(import_task("BTTask_RunEQSQuery BlackboardKey=$Enemy " REQUEST "}", &warnings), "type:action");
    CHECK_CONTAINS(warnings, "gives points, which an actor key cannot hold");
    CHECK_CONTAINS(import_task("BTTask_RunEQSQuery EQSRequest=R{QueryTemplate=@/Game/Gone.Gone}", &warnings), "action");
    CHECK_CONTAINS(warnings, "/Game/Gone was not found");
    CHECK_CONTAINS(import_task("BTTask_RunEQSQuery", &warnings), "result:failure");
    CHECK_CONTAINS(warnings, "it names no query");
}

static void the_first_import_suggests_a_key_for_each_context(void)
{
    query("SimpleGrid GenerateAround=" FOE, "Distance" SCORE " DistanceTo=@/Game/NearHome.NearHome_C");
    import_task(RUN "}", &(const char *){NULL});
    CHECK_CONTAINS(import("Content").out, "the queries with Foe (run_query)");
    CHECK_CONTAINS(scratch_text("trees/import.overrides"), "contexts:\n  # Foe: Enemy\n  # NearHome: Home\n");
    CHECK_INT(shell("sed -i 's/^  # \\([FN]\\)/  \\1/' %s/trees/import.overrides", scratch_folder()).status, 0);
    CHECK_TEXT(import("Content").err, "");
    CHECK_CONTAINS(imported("T"), "generate:{type:grid,around:Enemy},tests:[{type:distance,to:Home,weight:1}]");
}

TEST_MAIN(TEST(generators_have_unreals_defaults_and_settings), TEST(tests_filter_and_score_as_in_unreal),
          TEST(the_node_supplies_named_parameters), TEST(options_modes_and_the_service_are_kept),
          TEST(an_old_nodes_own_settings_count_until_it_has_a_request),
          TEST(the_projects_ini_says_whether_a_failure_clears_the_key),
          TEST(every_version_is_read_and_unreal_4_keeps_the_key_on_failure),
          TEST(a_query_with_a_part_that_copse_lacks_stays_the_games),
          TEST(the_first_import_suggests_a_key_for_each_context))
