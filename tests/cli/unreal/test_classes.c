/* What the importer learns from a class's Blueprint and C++. */
#include "tests/cli/unreal/importing.h"

#include "core/base/encoding.h"

static void a_blueprint_gets_exactly_its_events(void)
{
    blueprint("Base", "BTService_BlueprintBase", "", "ReceiveActivationAI Function\nReceiveTickets Function");
    blueprint("Scan", "/Game/Base.Base_C", "", "ReceiveTick Function\nReceiveTickAI Function");
    CHECK_TEXT(import_service("/Game/Scan.Scan_C", NULL),
               "{type:custom,service:Scan,events:[tick,tick_ai,activated_ai]}");
    blueprint("Sees", "BTDecorator_BlueprintBase", "",
              "PerformConditionCheckAI Function\nReceiveExecutionStart Function\nReceiveExecutionFinish Function\n"
              "ReceiveObserverActivated Function\nReceiveObserverDeactivatedAI Function\nReceiveTick Function");
    CHECK_CONTAINS(
        import_decorator("/Game/Sees.Sees_C", NULL),
        "events:[check_ai,execution_start,execution_finish,observer_activated,observer_deactivated_ai,tick]");
    scratch_file("overrides", "classes: {Sees: {events: [check]}}");
    CHECK_TEXT(import_decorator("/Game/Sees.Sees_C", NULL), "{type:custom,condition:Sees}");
}

static void an_uncompiled_blueprint_has_the_events_of_its_graphs(void)
{
    blueprint("Sees", "BTDecorator_BlueprintBase", "",
              "PerformConditionCheck EdGraph\nA K2Node_Event EventReference=Member{MemberName='ReceiveTick'}\n"
              "B K2Node_Event EventReference=Member{MemberName='ReceiveExecutionStart'} EnabledState=E::Disabled");
    CHECK_CONTAINS(import_decorator("/Game/Sees.Sees_C", NULL), "events:[check,tick]");
}

static void a_parent_that_is_not_known_may_have_the_usual_events(void)
{
    const char *warnings;
    blueprint("Sees", "/Game/Gone.Gone_C", "", "ReceiveExecutionFinish Function");
    CHECK_CONTAINS(import_decorator("/Game/Sees.Sees_C", &warnings), "events:[check,execution_finish]");
    CHECK_CONTAINS(warnings, "the Blueprint /Game/Gone was not found");
}

static void receive_abort_makes_the_abort_latent(void)
{
    blueprint("Hit", "BTTask_BlueprintBase", "", "ReceiveExecuteAI Function\nReceiveAbortAI Function");
    CHECK_TEXT(import_task("/Game/Hit.Hit_C", NULL), "{type:action,action:Hit,latent_abort:true}");
    scratch_file("overrides", "classes: {Hit: {defaults: {}}}");
    CHECK_CONTAINS(import_task("/Game/Hit.Hit_C", NULL), "latent_abort:true");
    scratch_file("overrides", "classes: {Hit: {latent_abort: false}}");
    CHECK_TEXT(import_task("/Game/Hit.Hit_C", NULL), "{type:action,action:Hit}");
}

static void a_service_that_runs_at_search_start_is_immediate(void)
{
    blueprint("Start", "BTService_BlueprintBase", "", "ReceiveSearchStartAI Function");
    blueprint("Tick", "BTService_BlueprintBase", "", "ReceiveTick Function");
    CHECK_CONTAINS(import_service("/Game/Start.Start_C", NULL), "immediate:true,events:[search_start_ai]");
    CHECK_CONTAINS(import_service("/Game/Tick.Tick_C bCallTickOnSearchStart=true", NULL), "immediate:true");
    CHECK(!strstr(import_service("/Game/Tick.Tick_C", NULL), "immediate"));
    CHECK(!strstr(import_task("BTTask_Wait Services=[@S]\nS /Game/Start.Start_C", NULL), "immediate"));
}

static void scratch_variables_and_deprecated_properties_are_no_params(void)
{
    blueprint("Hit", "BTTask_BlueprintBase", "Shown=0.0 Constant=7 Counter=3 Empty=Pair{A=0 B=\"\"} Old=2",
              "Hit /Script/Engine.Blueprint NewVariables=[V{VarName='Shown' PropertyFlags=5} "
              "V{VarName='Constant' PropertyFlags=65541} V{VarName='Counter' PropertyFlags=65541} "
              "V{VarName='Empty' PropertyFlags=65541} V{VarName='Old' PropertyFlags=536870917}]\n"
              "Set K2Node_VariableSet VariableReference=Member{MemberName='Counter'}");
    CHECK_TEXT(import_task("/Game/Hit.Hit_C Reach_DEPRECATED=1", NULL),
               "{type:action,action:Hit,params:{Constant:7,Shown:0.0}}");
}

static const char header[] = "#pragma once\n"
                             "class UAbility;\n"
                             "UCLASS(Abstract)\n"
                             "class GAME_API UScanBase : public UBTService_BlackboardBase, public IThing {\n"
                             "    GENERATED_BODY()\n"
                             "public:\n"
                             "    UScanBase() { RandomDeviation = .25f; Interval = 9; }\n"
                             "    UPROPERTY(EditAnywhere, meta = (ClampMin = \"0\"))\n"
                             "    float Range = 1'500.f;\n"
                             "};\n"
                             "UCLASS()\n"
                             "class GAME_API UScan final : public UScanBase {\n"
                             "    GENERATED_BODY()\n"
                             "    UScan(const FObjectInitializer& Init = FObjectInitializer::Get());\n"
                             "    virtual void OnSearchStart(FBehaviorTreeSearchData& Data) override;\n"
                             "    UPROPERTY(EditAnywhere) int32 Rays{4};\n"
                             "    UPROPERTY(EditDefaultsOnly) uint8 bDeep : 1;\n"
                             "    UPROPERTY(EditAnywhere) FName Word;\n"
                             "    UPROPERTY(EditAnywhere) FVector Offset;\n"
                             "    UPROPERTY(EditAnywhere) FBlackboardKeySelector Who;\n"
                             "    UPROPERTY(Transient) float Elapsed = 1;\n"
                             "};\n";

static const char source[] =
    "#include \"Scan.h\"\n"
    "// UScan::UScan() { Interval = 7; }\n"
    "#if 0\n"
    "It's off: UScan::UScan() { Interval = 8; {\n"
    "#endif\n"
    "UScan::UScan(const FObjectInitializer& Init) : Super(Init), bDeep(true), Elapsed{2}\n"
    "{\n"
    "    NodeName = TEXT(\"Sp\xC3\xA4hen\");\n"
    "    const char* Help = R\"(Interval = 5; })\";\n"
    "    bNotifyTick = true; /* Interval = 6; */\n"
    "    float RandomDeviation = 3;\n"
    "    Interval = 1.0f;\n"
    "    this->Interval = 2e-1f;\n"
    "    Word = FName(\"a//b\");\n"
    "    Offset = FVector(0, -1.5f, 2);\n"
    "    Who.SelectedKeyName = \"Enemy\";\n"
    "    Who.AddObjectFilter(this, GET_MEMBER_NAME_CHECKED(UScan, Who), AActor::StaticClass());\n"
    "}\n"
    "void UScan::OnSearchStart(FBehaviorTreeSearchData& Data) { Interval = 4; }\n";

static const char scan_as_imported[] =
    "{type:custom,name:Sp\xC3\xA4hen,service:Scan,params:{Offset:[0.0,-1.5,2.0],Range:1500.0,Rays:4,"
    "Who:{key:Enemy},Word:a//b,bDeep:true},interval:0.2,deviation:0.25,immediate:true,"
    "events:[tick,activated,deactivated,search_start]}";

static void a_constructors_plain_assignments_are_defaults(void)
{
    asset_file("Source/Game/Public/Scan.h", span_of(header));
    asset_file("Plugins/AI/Eyes/Source/Eyes/Scan.cpp", span_of(source));
    CHECK_TEXT(import_service("/Script/Game.Scan", NULL), scan_as_imported);
    CHECK_CONTAINS(import_service("/Script/Game.Scan Interval=3.0", NULL), "interval:3,deviation:0.25");
    blueprint("Child", "/Script/Game.Scan", "RandomDeviation=0.0", "");
    CHECK_CONTAINS(import_service("/Game/Child.Child_C", NULL), "interval:0.2,deviation:0,");
    scratch_file("overrides", "classes: {Scan: {defaults: {Interval: 5}}}");
    CHECK_CONTAINS(import_service("/Script/Game.Scan", NULL), "interval:5,");
}

static void a_misspelt_default_is_named(void)
{
    const char *warnings;
    scratch_file("overrides", "classes: {Scan: {defaults: {Intervall: 5, Radios: 3, Colour: red}}}");
    import_service("/Script/Game.Scan Radius=1.0", &warnings);
    CHECK_CONTAINS(
        warnings,
        "overrides:1:29: warning: no source or node of Scan has the property Intervall; did you mean Interval?");
    CHECK_CONTAINS(warnings, "the property Radios; did you mean Radius?");
    CHECK(!strstr(warnings, "Colour"));
    blueprint("Scan", "BTService_BlueprintBase", "Reach=2.0", "");
    scratch_file("overrides", "classes: {Scan: {defaults: {interval: 5, Reech: 3, Radius: 1}}}");
    import_service("/Game/Scan.Scan_C Radios=1.0 Radius=1.0", &warnings);
    CHECK_CONTAINS(warnings, "the property Reech; did you mean Reach?");
    CHECK(!strstr(warnings, "nterval") && !strstr(warnings, "Radius"));
}

/* With CRLF, in UTF-16 or Latin-1. The sources have no character beyond Latin-1. */
static span saved_on_windows(const char *text, bool is_wide)
{
    buffer out = {0};
    buffer_printf(&out, "%s", is_wide ? "\xFF\xFE" : "");
    for (uint32_t code; *text;) {
        text += encoding_next_character(text, strlen(text), &code);
        if (code == '\n')
            buffer_put(&out, "\r", is_wide ? 2 : 1);
        buffer_put(&out, &code, is_wide ? 2 : 1);
    }
    suite_defer(free, out.bytes);
    return buffer_span(&out);
}

static void sources_may_be_saved_on_windows(void)
{
    for (int is_wide = 0; is_wide < 2; is_wide++) {
        asset_file("Source/Scan.H", saved_on_windows(header, is_wide));
        asset_file("Source/Scan.cpp", saved_on_windows(source, is_wide));
        CHECK_TEXT(import_service("/Script/Game.Scan", NULL), scan_as_imported);
    }
}

static void what_a_constructor_works_out_is_named(void)
{
    static const char *const bodies[] = {"Interval = 1 / 30;",
                                         "Interval = 1.f / 0;",
                                         "Interval = (float)Rate;",
                                         "Interval = 2 * Rate();",
                                         "float Usual = 1; Usual++; Interval = Usual;",
                                         "{ const float A = 1; } const float A = 2; Interval = A;",
                                         "if (Hard) LOG(1) Interval = 1;",
                                         "SetUp(); } void SetUp() { Interval = 1;",
                                         "} void InitializeFromAsset(UBehaviorTree& Asset) { Interval = 1;",
                                         "Interval = 1; } UScan(int Other) { Interval = 2;",
                                         "Interval = Usual;",
                                         "Interval = 1; Interval *= 2;",
                                         "if (Hard) Interval = 1;",
                                         "if (Hard) {} else Interval = 1;",
                                         "if (Hard) { A(); Interval = 1; }",
                                         "if (Easy) return; Interval = 1;",
                                         "\n#if WITH_EDITOR\nInterval = 1;\n#endif\n"};
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        const char *warnings;
        asset_file("Source/Scan.h", span_of(formatted("class UScan : public UBTService { UScan() {%s} };", bodies[i])));
        CHECK_TEXT(import_service("/Script/Game.Scan", &warnings), "{type:custom,service:Scan}");
        CHECK_CONTAINS(warnings, "Scan.h does not set Interval to a plain constant");
    }
    scratch_file("overrides", "classes: {Scan: {defaults: {Interval: 5}}}");
    CHECK_CONTAINS(import_service("/Script/Game.Scan", NULL), "interval:5");
}

static void a_constructor_may_use_arithmetic_constants_and_macros(void)
{
    static const char *const bodies[] = {"Interval = 1.f / 5;",
                                         "Interval = (3 - 1) * 0.1f;",
                                         "Interval = 6 / 3 * .05f + -(-0.1);",
                                         "Interval = Usual / 5;",
                                         "Interval = this->Rate / 10;",
                                         "constexpr int32 Hertz = 5; Interval = 1.f / Hertz;",
                                         "Super::Interval = 0.2f;",
                                         "UBTService::Interval = 0.2f;",
                                         "INIT_SERVICE_NODE_NOTIFY_FLAGS()\nInterval = 0.2f;",
                                         "if (A) { B(); } Interval = 0.2f;",
                                         "Interval = 0.2f; }\nUScan::UScan(FVTableHelper& Helper) : Super(Helper) {"};
    asset_file("Source/Public/Scan.h",
               span_of("class UScan : public UBTService { UScan(); UPROPERTY(EditAnywhere) float Rate = 2; };"));
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        asset_file("Source/Private/Scan.cpp",
                   span_of(formatted("namespace { const float Usual = 1; }\nUScan::UScan() {%s}", bodies[i])));
        CHECK_TEXT(import_service("/Script/Game.Scan", NULL),
                   "{type:custom,service:Scan,params:{Rate:2.0},interval:0.2}");
    }
}

static void a_param_has_its_declared_type(void)
{
    asset_file("Source/Hit.h", span_of("class UHit : public UBTTaskNode {\n"
                                       "UHit() : bHard(1) { Reach = 200; Blows = 3.f; reach = 1; Odd = 1.5; }\n"
                                       "UPROPERTY(EditAnywhere) uint32 bHard : 1;\n"
                                       "UPROPERTY(EditAnywhere) float Reach;\n"
                                       "UPROPERTY(EditAnywhere) int32 Blows; UPROPERTY(EditAnywhere) FReal Odd = 1;\n"
                                       "UPROPERTY(EditAnywhere) FVector Aim = FVector::ZeroVector; };"));
    CHECK_TEXT(import_task("/Script/Game.Hit", NULL),
               "{type:action,action:Hit,params:{Aim:[0.0,0.0,0.0],Blows:3,Odd:1.5,Reach:200.0,bHard:true}}");
}

static void a_child_that_gives_a_setting_ends_the_warning_about_its_parent(void)
{
    asset_file("Source/Scan.h", span_of("class UBase : public UBTService { UBase() { Interval = Rate(); } };\n"
                                        "class UScan : public UBase { UScan() { Interval = 2; } };"));
    CHECK_CONTAINS(import_service("/Script/Game.Scan", NULL), "interval:2");
    blueprint("Child", "/Script/Game.Base", "Interval=3.0", "");
    CHECK_CONTAINS(import_service("/Game/Child.Child_C", NULL), "interval:3");
}

static void a_cpp_decorator_gets_the_events_of_an_observer(void)
{
    asset_file("Source/Nodes.h",
               span_of("class UBase : public UBTDecorator { void OnBecomeRelevant() override {} };\n"
                       "class USees : public UBase { void TickNode() {} void OnCeaseRelevant() {} };\n"
                       "class UScan : public UBTService { void OnBecomeRelevant() {} };"));
    CHECK_CONTAINS(import_decorator("/Script/Game.Sees", NULL),
                   "events:[check,observer_activated,observer_deactivated,tick]");
    CHECK_TEXT(import_service("/Script/Game.Scan", NULL), "{type:custom,service:Scan}");
}

static void cpp_gives_abort_modes_and_latent_aborts(void)
{
    asset_file(
        "Source/Nodes.cpp",
        span_of("class USees : public UBTDecorator { GENERATED_UCLASS_BODY() };\n"
                "class UHit : public UBTTaskNode {};\nclass UQuick : public UBTTaskNode {};\n"
                "USees::USees(const FObjectInitializer& I) : Super(I) { FlowAbortMode = EBTFlowAbortMode::Self; }\n"
                "void USees::OnNodeDeactivation(FData& Data, EBTNodeResult::Type Result) {}\n"
                "EBTNodeResult::Type UHit::AbortTask(UOwner& O, uint8* M) { return EBTNodeResult::InProgress; }\n"
                "EBTNodeResult::Type UQuick::AbortTask(UOwner& O, uint8* M) { return EBTNodeResult::Aborted; }"));
    CHECK_TEXT(import_decorator("/Script/Game.Sees", NULL),
               "{type:custom,condition:Sees,aborts:self,events:[check,execution_finish]}");
    CHECK_TEXT(import_task("/Script/Game.Hit", NULL), "{type:action,action:Hit,latent_abort:true}");
    CHECK_TEXT(import_task("/Script/Game.Quick", NULL), "{type:action,action:Quick}");
}

static void classes_without_a_source_are_named_in_one_warning(void)
{
    asset_file("Source/Half.h", span_of("class UHalf : public UBTService { UHalf(); };\n"
                                        "class UPlain : public UBTService {};\nclass UHeir : public UElsewhere {};\n"
                                        "class UScan : public UBTService { GENERATED_UCLASS_BODY() };"));
    const char *err =
        import_tree(TREE "Root BTComposite_Selector Services=[@A @B @C @D @E] Children=[{ChildTask=@Task}]\n"
                         "Task /Script/Game.Hit\nA /Script/Game.Scan\nB /Script/Game.Half\n"
                         "C /Script/Game.Plain\nD /Script/Game.Heir\nE /Script/Game.Gone")
            .err;
    CHECK_CONTAINS(err, "no Source has the constructor of Scan, Half, Elsewhere, Gone:");
    CHECK(strchr(err, '\n') == strrchr(err, '\n'));
}

static void a_source_that_is_cut_short_anywhere_is_harmless(void)
{
    const char *whole = formatted("%s%s", header, source);
    import_service("/Script/Game.Scan", &(const char *){NULL});
    for (size_t size = 0; size < strlen(whole); size += 7) {
        asset_file("Source/Scan.cpp", (span){whole, size});
        CHECK_INT(import_in_process().status, 0);
    }
}

TEST_MAIN(TEST(a_blueprint_gets_exactly_its_events), TEST(an_uncompiled_blueprint_has_the_events_of_its_graphs),
          TEST(a_parent_that_is_not_known_may_have_the_usual_events), TEST(receive_abort_makes_the_abort_latent),
          TEST(a_service_that_runs_at_search_start_is_immediate),
          TEST(scratch_variables_and_deprecated_properties_are_no_params),
          TEST(a_constructors_plain_assignments_are_defaults), TEST(a_misspelt_default_is_named),
          TEST(sources_may_be_saved_on_windows), TEST(what_a_constructor_works_out_is_named),
          TEST(a_constructor_may_use_arithmetic_constants_and_macros), TEST(a_param_has_its_declared_type),
          TEST(a_child_that_gives_a_setting_ends_the_warning_about_its_parent),
          TEST(a_cpp_decorator_gets_the_events_of_an_observer), TEST(cpp_gives_abort_modes_and_latent_aborts),
          TEST(classes_without_a_source_are_named_in_one_warning),
          TEST(a_source_that_is_cut_short_anywhere_is_harmless))
