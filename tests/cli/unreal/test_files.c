/* The file format in each version, and files that are not what they should be. */
#include "tests/cli/unreal/importing.h"

#include "cli/unreal/import.h"
#include "core/base/hash.h"
#include "tests/support/allocation.h"

static const char tree[] = TREE
    "Root BTComposite_Selector Children=[{ChildTask=@Task Decorators=[@Guard]} {ChildTask=@Wait}]\n"
    "Task /Script/Game.Hit NodeName=\"Удар\" Spot=(1 2 3) Loud=true Tags=<'A' 'B'> Modes=[E::X E::Y] Bytes=[1b 2b]\n"
    "Guard BTDecorator_Blackboard BlackboardKey=$Mood IntValue=2 FlowAbortMode=EBTFlowAbortMode::Both\n"
    "Wait BTTask_Wait WaitTime=0.1";
static const char board[] = "BB BlackboardData Keys=[BlackboardEntry{EntryName='Mood' KeyType=@A}]\n"
                            "A BlackboardKeyType_Enum EnumType=@/Game/E_Mood.E_Mood";
static const char mood[] = "E_Mood /Script/Engine.UserDefinedEnum DisplayNameMap=%{NewEnumerator1=\"Calm\"} "
                           "| E_Mood::NewEnumerator1=0 E_Mood::NewEnumerator0=2 E_Mood::E_MAX=3";

static void every_version_gives_the_same_tree(void)
{
    for (const engine_version *version = engine_versions; version < engine_versions + ENGINE_COUNT; version++) {
        asset_file("Content/T.uasset", asset_bytes(version, tree));
        asset_file("Content/BB.uasset", asset_bytes(version, board));
        asset_file("Content/E_Mood.uasset", asset_bytes(version, mood));
        CHECK_TEXT(import_in_process().err, "");
        CHECK_TEXT(
            imported("T"),
            "{tree:T,blackboard:{Mood:{type:enum,values:[Calm,Unused_1,NewEnumerator0]}},root:{type:selector,"
            "children:[{type:action,name:Удар,action:Hit,params:{Bytes:[1,2],Loud:true,Modes:[X,Y],Spot:[1.0,2.0,3.0],"
            "Tags:[A,B]},decorators:[{type:blackboard,key:Mood,value:NewEnumerator0,aborts:both}]},"
            "{type:wait,duration:0.1}]}}");
    }
}

static void each_bad_file_is_named_and_the_rest_are_imported(void)
{
    engine_version cooked = *engine_named("5.1"), unversioned = cooked, ancient = *engine_named("4.13");
    cooked.flags = 0x80000000;
    unversioned.unreal_4 = 0;
    ancient.unreal_4 = 400;
    span whole = asset_bytes(engine_named("4.26"), tree);
    asset_file("Content/Cooked.uasset", asset_bytes(&cooked, tree));
    asset_file("Content/Unversioned.uasset", asset_bytes(&unversioned, tree));
    asset_file("Content/Ancient.uasset", asset_bytes(&ancient, tree));
    asset_file("Content/OldArt.uasset", asset_bytes(&ancient, "OldArt /Script/Engine.Texture2D"));
    asset_file("Content/Cut.uasset", (span){whole.bytes, whole.size - 9});
    asset_file("Content/Empty.uasset", span_of(""));
    asset_file("Content/Words.uasset", span_of("just some words"));
    asset_file("Content/Pointer.uasset",
               span_of("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n"));
    asset("Circle", TREE "Root BTComposite_Selector Children=[{ChildComposite=@Root}]");
    asset("Rootless", "Rootless BehaviorTree");
    asset("Rock", "Rock /Script/Engine.StaticMesh");
    asset("T", tree);

    shell_result done = import("Content");
    CHECK_INT(done.status, 2);
    CHECK_CONTAINS(done.err, "Content/Cooked.uasset: this is a cooked asset");
    CHECK_CONTAINS(done.err, "Content/Unversioned.uasset: this is a cooked asset");
    CHECK_CONTAINS(done.err, "Content/Ancient.uasset: the file is damaged, or from before Unreal 4.13");
    CHECK_CONTAINS(done.err, "Content/Cut.uasset: the file is truncated or damaged");
    CHECK_CONTAINS(done.err, "Content/Empty.uasset: the file is empty");
    CHECK_CONTAINS(done.err, "Content/Words.uasset: this is not an Unreal editor asset");
    CHECK_CONTAINS(done.err, "Content/Pointer.uasset: this is a Git LFS pointer");
    CHECK_CONTAINS(done.err, "Content/Circle.uasset: Root is deeper than the limit");
    CHECK_CONTAINS(done.err, "Content/Rootless.uasset: warning: the tree has no root node");
    CHECK(!strstr(done.err, "Rock") && !strstr(done.err, "OldArt"));
    CHECK_TEXT(shell("cd %s/trees && ls *.yaml", scratch_folder()).out, "T.yaml\n");

    done = import("Content/Rock.uasset Content/Gone.uasset");
    CHECK_INT(done.status, 2);
    CHECK_CONTAINS(done.err, "Content/Rock.uasset: this is not a behaviour tree: its class is StaticMesh");
    CHECK_CONTAINS(done.err, "Content/Gone.uasset: No such file");
    CHECK_CONTAINS(done.err, "no behaviour tree was imported");
}

static void files_that_are_no_editor_assets_say_what_to_import(void)
{
    scratch_file("T.uexp", "bytes");
    scratch_file("Game.pak", "bytes");
    scratch_file("T.T3D", "Begin Object");
    scratch_file("Game.uproject", "{}");
    const char *err = import("T.uexp Game.pak T.T3D Game.uproject").err;
    CHECK_CONTAINS(err, "T.uexp: this is part of a cooked game");
    CHECK_CONTAINS(err, "Game.pak: this is part of a cooked game");
    CHECK_CONTAINS(err, "T.T3D: this is a text export");
    CHECK_CONTAINS(err, "Game.uproject: this is not an asset: import the folder");
}

static void shared_objects_cannot_multiply_without_end(void)
{
    const char *description =
        TREE "Root BTComposite_Selector Children=[{ChildComposite=@N0}]\nN40 BTComposite_Selector";
    for (int i = 0; i < 40; i++)
        description = formatted("%s\nN%d BTComposite_Selector Children=[{ChildComposite=@N%d} {ChildComposite=@N%d}]",
                                description, i, i + 1, i + 1);
    CHECK_CONTAINS(import(asset("T", description)).err, "the tree is too large, or the file is damaged");
}

typedef struct outcome {
    bool is_imported;
    uint32_t errors, warnings;
} outcome;

/* The first asset gets memory of exactly its size, so that a sanitizer sees any read beyond it. */
static outcome convert_in_memory(const span *assets, size_t count, uint64_t failing_allocation)
{
    char *exact = malloc(assets[0].size + !assets[0].size);
    REQUIRE(exact);
    memcpy(exact, assets[0].bytes, assets[0].size);
    if (failing_allocation)
        allocation_fail(failing_allocation);
    struct importer importer;
    import_begin(&importer, NULL);
    for (size_t i = 0; i < count; i++)
        ue_project_add_bytes(&importer.project, i ? assets[i] : (span){exact, assets[0].size});
    import_convert(&importer);
    outcome seen = {.errors = importer.found.errors, .warnings = importer.found.warnings};
    ARRAY_EACH (each, importer.trees) {
        seen.is_imported |= (*each)->state == TREE_DONE;
        seen.errors += (*each)->found.errors;
        seen.warnings += (*each)->found.warnings;
    }
    import_free(&importer);
    free(exact);
    return seen;
}

static void a_file_cut_anywhere_is_an_error(void)
{
    span whole = asset_bytes(engine_named("5.7"), tree);
    CHECK(convert_in_memory(&whole, 1, 0).is_imported);
    for (size_t size = 0; size < whole.size; size++) {
        outcome seen = convert_in_memory(&(span){whole.bytes, size}, 1, 0);
        REQUIRE(!seen.is_imported && seen.errors == 1);
    }
}

static void a_damaged_neighbour_is_not_searched(void)
{
    span cut = asset_bytes(engine_versions, board);
    cut.size--;
    const span assets[] = {asset_bytes(engine_versions, TREE "Root BTComposite_Selector Children=[{ChildTask=@Task}]\n"
                                                             "Task /Script/Game.Hit Mood=E_Other::NewEnumerator0"),
                           cut};
    outcome seen = convert_in_memory(assets, COUNT_OF(assets), 0);
    CHECK(seen.is_imported);
    CHECK_INT(seen.errors, 1);
}

static void a_changed_byte_never_loses_a_named_tree_in_silence(void)
{
    uint64_t seed = 7;
    for (const engine_version *version = engine_versions; version < engine_versions + ENGINE_COUNT; version++) {
        span whole = asset_bytes(version, tree);
        char *bytes = (char *)whole.bytes;
        for (int round = 0; round < 50; round++) {
            size_t at = random_next(&seed) % whole.size;
            char before = bytes[at];
            bytes[at] = (char)random_next(&seed);
            outcome seen = convert_in_memory(&whole, 1, 0);
            REQUIRE(seen.is_imported || seen.errors || seen.warnings);
            bytes[at] = before;
        }
    }
}

static void running_out_of_memory_is_reported(void)
{
    const engine_version *version = engine_named("4.26");
    const span assets[] = {asset_bytes(version, tree), asset_bytes(version, board), asset_bytes(version, mood)};
    for (uint64_t nth = 1;; nth++) {
        outcome seen = convert_in_memory(assets, COUNT_OF(assets), nth);
        if (!allocation_failed()) {
            CHECK(nth > 10 && seen.is_imported && !seen.errors);
            return;
        }
        REQUIRE(seen.is_imported || seen.errors);
    }
}

TEST_MAIN(TEST(every_version_gives_the_same_tree), TEST(each_bad_file_is_named_and_the_rest_are_imported),
          TEST(shared_objects_cannot_multiply_without_end), TEST(a_file_cut_anywhere_is_an_error),
          TEST(a_changed_byte_never_loses_a_named_tree_in_silence), TEST(running_out_of_memory_is_reported),
          TEST(a_damaged_neighbour_is_not_searched), TEST(files_that_are_no_editor_assets_say_what_to_import))
