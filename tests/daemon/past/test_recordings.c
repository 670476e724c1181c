/* Recordings, and `copse replay`. */
#include "core/base/file.h"
#include "daemon/journal/log_file.h"
#include "daemon/lookback/recording.h"
#include "daemon/past/keyframe.h"
#include "tests/daemon/past/story.h"

#include <signal.h>
#include <xxhash.h>

static shell_result replay(const char *arguments)
{
    return shell("cd %s && copse replay %s", scratch_folder(), arguments);
}

/* Leaves w.rec, and no daemon. */
static void record(const scene *stage)
{
    CHECK_CONTAINS(output_of(stage, formatted("world record w -o %s/w.rec --json", scratch_folder())),
                   "\"has_gaps\": false");
    daemon_stop(stage->playing.daemon, SIGTERM);
}

static void a_recording_answers_without_game_or_daemon(void)
{
    scene stage = story_play(NULL, (copse_world_def){0});
    const char *history = output_of(&stage, "agent history w bob"),
               *shown = output_of(&stage, "agent show w bob --at 4");
    check_refusal(&stage, "world record w", 2, "needs -o FILE");
    CHECK_FAILS(stage.client, copse_request(stage.client, "recording.open", NULL, NULL, NULL), COPSE_ERR_DENIED,
                "private daemon");
    record(&stage);
    CHECK_TEXT(shell("stat -c %%a %s/w.rec", scratch_folder()).out, "600\n");
    CHECK_CONTAINS(replay("w.rec").out, "world w, ticks 0 to 6, from ");
    CHECK_TEXT(replay("w.rec agent history w bob").out, history);
    CHECK_TEXT(replay("w.rec agent show w bob --at 4").out, shown);
    CHECK_CONTAINS(replay("w.rec agent why w bob").out, "(tick 6)");
    CHECK_TEXT(replay("w.rec --verify --workers 1").out, "verified 6 ticks and 1 whole state, with 1 worker\n");
    CHECK_INT(replay("w.rec agent show w nobody").status, 1);
    CHECK_TEXT(replay("w.rec tree show guard").out, GUARD);
    CHECK_INT(replay("w.rec nonsense").status, 2);
}

static void a_recording_has_the_meshes_that_its_world_used(void)
{
    game playing = game_start(NULL, (copse_world_def){.name = "other"});
    scene stage = {.playing = playing, .client = playing.client};
    REQUIRE(shell("cd tests/conformance/levels && copse nav bake rooms.obj --settings rooms.yaml -o %s/rooms.nav",
                  scratch_folder())
                .status == 0);
    for (const char *const *mesh = (const char *const[]){"rooms", "secret", NULL}; *mesh; mesh++)
        REQUIRE(!copse_push_nav_file(stage.client, *mesh, formatted("%s/rooms.nav", scratch_folder())));
    must_push(stage.client, "{tree: t, blackboard: {Goal: {type: vector, default: [2, 0, 2]}}, root: {type: sequence, "
                            "children: [{type: move_to, key: Goal, radius: 0}]}}");
    copse_world *world =
        attach(stage.client,
               (copse_world_def){.up = COPSE_UP_Y, .unit = COPSE_UNIT_M, .navs = {(const char *[]){"rooms"}, 1}});
    MUST(world, copse_set_position(world, spawn(world, 1, "t", "bob"), (copse_vec3){1, 0, 1}));
    tick(world);
    must_push(stage.client, "{tree: later, root: {type: sequence, children: [{type: wait}]}}");
    tick(world);
    record(&stage);
    CHECK_CONTAINS(replay("w.rec --verify agent history w bob").out, "path     move_to: to [2, 0, 2]");
    CHECK(!strstr(shell("strings %s/w.rec", scratch_folder()).out, "secret"));
}

static void a_bad_file_is_refused_with_its_cause(void)
{
    scene stage = story_play(NULL, (copse_world_def){0});
    record(&stage);
    static const char *const cases[][2] = {
        {"rm bad", "bad: No such file"},     {"echo hello >bad", "this is not a recording"},
        {"truncate -s -1 bad", "cut short"}, {"sed -i s/Chase/Chasm/ bad", "fails its checksum"},
        {"echo >>bad", "malformed"},         {"printf '\\11' | dd of=bad bs=1 seek=8 conv=notrunc", "a newer Copse"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        REQUIRE(shell("cd %s && cp w.rec bad && %s", scratch_folder(), cases[i][0]).status == 0);
        shell_result ran = replay("bad");
        CHECK_INT(ran.status, 2);
        CHECK_CONTAINS(ran.err, cases[i][1]);
    }
}

/* Changes a text in the recorded trees, as a release that behaved otherwise would, and signs the parts anew. */
static void forge(const char *old, const char *new)
{
    span file = file_contents(formatted("%s/w.rec", scratch_folder()));
    char *bytes = (char *)file.bytes, *found = memmem(bytes, file.size, old, strlen(old));
    REQUIRE(found);
    memcpy(found, new, strlen(old));
    uint64_t checksum = 0;
    part_head head;
    for (size_t at = strlen(RECORDING_MAGIC) + sizeof(uint32_t); at < file.size; at += sizeof head + head.size) {
        memcpy(&head, bytes + at, sizeof head);
        head.checksum = checksum = XXH3_64bits_withSeed(bytes + at + sizeof head, head.size, checksum + head.kind);
        memcpy(bytes + at, &head, sizeof head);
    }
    scratch_bytes("forged.rec", file);
}

static void put_signed_part(buffer *file, part_head *head, part_kind kind, span bytes)
{
    *head = (part_head){kind, bytes.size, XXH3_64bits_withSeed(bytes.bytes, bytes.size, head->checksum + kind)};
    buffer_put(file, head, sizeof *head);
    buffer_put(file, bytes.bytes, bytes.size);
}

/* Takes over `part`, and opens a recording that ends after it. */
static const char *refusal_of_part(part_kind kind, buffer *part)
{
    buffer file = {0};
    part_head head = {0};
    buffer_put(&file, RECORDING_MAGIC, strlen(RECORDING_MAGIC));
    buffer_put_u32(&file, RECORDING_VERSION);
    put_signed_part(&file, &head, PART_NAME, span_of("w"));
    put_signed_part(&file, &head, kind, buffer_span(part));
    scratch_bytes("large.rec", buffer_span(&file));
    buffer_free(&file);
    buffer_free(part);
    shell_result ran = replay("large.rec");
    CHECK(ran.status != 0);
    return ran.err;
}

static void parts_that_would_unpack_beyond_the_limit_are_refused(void)
{
    /* A zstd frame that states no size, and blocks that each repeat one byte 131,072 times. */
    static const char frame_head[] = "\x28\xb5\x2f\xfd\x00\x38", block[] = "\x02\x00\x10x",
                      last_block[] = "\x03\x00\x10x";
    buffer part = {0};
    REQUIRE(keyframe_pack(&(keyframe_head){0}, span_of(""), &part, NULL));
    part.size = KEYFRAME_HEAD_BYTES;
    buffer_put(&part, frame_head, sizeof frame_head - 1);
    for (size_t bytes = 0, most = half_of_memory(); bytes < most; bytes += 131072)
        buffer_put(&part, block, sizeof block - 1);
    buffer_put(&part, last_block, sizeof last_block - 1);
    error err = {0};
    CHECK(!keyframe_unpack(buffer_span(&part), &(buffer){0}, &err) && err.code == ERROR_LIMIT);
    CHECK_CONTAINS(refusal_of_part(PART_KEYFRAME, &part), "over the limit of half of the usable memory");

    log_writer packer = {0};
    REQUIRE(log_writer_pack(&packer, span_of(""), (block_head){.last_sequence = 1, .size = half_of_memory() + 1}));
    buffer_put(&part, packer.packed.bytes, packer.packed.size);
    log_writer_close(&packer);
    CHECK_CONTAINS(refusal_of_part(PART_ENTRIES, &part), "a block of entries would unpack to");
}

static void verify_names_the_tick_that_comes_out_otherwise(void)
{
    scene stage = story_play(NULL, (copse_world_def){0});
    record(&stage);
    forge("duration: 60", "duration: 50");
    shell_result ran = replay("forged.rec --verify");
    CHECK_INT(ran.status, 1);
    CHECK_CONTAINS(ran.out, "mismatch: tick ");
}

static const char *edit_of(const char *tree, const char *script)
{
    return shell("sed '%s' %s >%s/edited.yaml", script, scratch_file("tree.yaml", tree), scratch_folder()).status
               ? ""
               : "w.rec --trees edited.yaml";
}

static void edited_trees_show_the_first_different_decision(void)
{
    scene stage = story_play(NULL, (copse_world_def){0});
    scene_restart(&stage, SIGKILL); /* So that the comparison has to pass a keyframe. */
    copse_actor ann = spawn(stage.world, 3, "guard", "ann");
    spawn(stage.world, 4, "guard", "cy");
    tick_once_back(stage.world);
    MUST(stage.world, copse_set_actor(stage.world, ann, name(stage.world, "Enemy"), stage.eve));
    name(stage.world, "Late");
    tick(stage.world);
    record(&stage);
    CHECK_TEXT(replay(edit_of(GUARD, "")).out, "no agent would have decided otherwise in 8 ticks\n");
    CHECK_TEXT(replay(edit_of(GUARD, "s/speed: 2.5/speed: 3/; s/  Note: string/  New: int/")).out,
               "no agent would have decided otherwise in 8 ticks\n");
    const char *arguments = edit_of(GUARD, "s/aborts: both/aborts: self/");
    const char *out = replay(arguments).out;
    CHECK_CONTAINS(out, "bob (id 1), tick 3\n  recorded  request  Chase asks to take over");
    CHECK_CONTAINS(out, "            start    Chase\n  edited    nothing\nann (id 3), tick 8\n");
    CHECK_CONTAINS(out, "2 agents would have decided otherwise in 8 ticks\n");
    CHECK_INT(
        json_array_size(json_object_get(must_parse(replay(formatted("%s --limit 1 --json", arguments)).out), "agents")),
        1);

    shell_result ran = replay(edit_of(GUARD, "s/key: Enemy, op/key: Enmy, op/"));
    CHECK_INT(ran.status, 2);
    CHECK_CONTAINS(ran.err, "edited.yaml:");
    CHECK_CONTAINS(replay(edit_of(GUARD, "s/action, action: Idle/run_behavior, tree: lacking/")).err, "lacking");
    CHECK_CONTAINS(replay(edit_of(GUARD, "s/tree: guard/tree: guard2/")).err, "the past has no tree \"guard2\"");
    CHECK_INT(replay("w.rec --trees").status, 2);
}

static void answer_by_tick(void *context, copse_world *world, const copse_question *questions, size_t count,
                           bool *answers)
{
    (void)world, (void)questions;
    for (size_t i = 0; i < count; i++)
        answers[i] = *(const int *)context % 5 > 1;
}

static void an_edited_check_gets_the_answers_that_the_game_gave(void)
{
    int number = 0;
    scene stage = story_play(NULL, (copse_world_def){.check = answer_by_tick, .check_context = &number});
    copse_actor sentry = spawn(stage.world, 3, "sentry", NULL);
    for (number = 1; number < 14; number++) {
        tick(stage.world);
        if (strstr(events(stage.world), "3 start"))
            MUST(stage.world, copse_finish(stage.world, sentry, run_of(stage.world, sentry), COPSE_SUCCESS));
    }
    record(&stage);
    CHECK_CONTAINS(
        replay(edit_of(SENTRY, "s/type: selector/&\\n  name: Other/; s/action: Shoot/&\\n      params: {far: 1}/")).out,
        "no agent would");
    CHECK_CONTAINS(replay(edit_of(SENTRY, "s/condition: Armed/&, invert: true/")).out, "actor 3, tick 9\n");
}

TEST_MAIN(TEST(a_recording_answers_without_game_or_daemon), TEST(a_recording_has_the_meshes_that_its_world_used),
          TEST(a_bad_file_is_refused_with_its_cause), TEST(parts_that_would_unpack_beyond_the_limit_are_refused),
          TEST(verify_names_the_tick_that_comes_out_otherwise), TEST(edited_trees_show_the_first_different_decision),
          TEST(an_edited_check_gets_the_answers_that_the_game_gave))
