/* Files as people save and type them give a clean file's result, or a message that names the mistake. */
#include "cli/unreal/convert/overrides.h"
#include "core/tree/node_params.h"
#include "schema/wire/keys.h"
#include "tests/schema/trees.h"
#include "tests/support/daemon.h"

#include <signal.h>

static const char clean[] = "tree: 守卫\n"
                            "blackboard: {敌人: actor, Ammo: {type: int, default: 1000}}\n"
                            "root:\n"
                            "  type: selector\n"
                            "  children:\n"
                            "    - type: action\n"
                            "      action: 追击\n"
                            "      latent_abort: true\n"
                            "      params: {speed: 1.5, at: {y: 1, x: {key: 敌人}}}\n"
                            "      decorators: [{type: cooldown, duration: 1000, aborts: lower_priority}]\n"
                            "    - type: wait\n"
                            "      decorators: [{type: cooldown, duration: 1000, aborts: lower_priority}]\n";

/* Shell filters that change how a YAML file is saved, and not what it says. */
static const char *const save_filters[] = {
    "{ printf '\\357\\273\\277'; cat; }",
    "sed 's/$/\\r/' | iconv -f UTF-8 -t UTF-16",
    "{ printf '\\376\\377'; iconv -f UTF-8 -t UTF-16BE; }",
    "tr '\\n' '\\r'",
    "sed 's/$/  /; s/: /:\\t/'",
    "sed -E 's/true/True/; s/1000/1e3/g; s/(type|aborts|up|unit|level): ([a-z_]+)/\\1: \\U\\2/g'",
};

static const char *save_through(const char *name, const char *text, const char *filter)
{
    const char *path = formatted("%s/%s", scratch_folder(), name);
    REQUIRE(shell("cat %s | %s >%s", scratch_file("clean", text), filter, path).status == 0);
    REQUIRE(strcmp(file_contents(path).bytes, text) != 0);
    return path;
}

static void check_push_changes_nothing(copse_client *client, const char *path)
{
    CHECK_TEXT(copse_push_tree_files(client, &path, 1) ? copse_error_text(client) : "", "");
    json_t *changes = json_object_get(must_request(client, "tree.diff", "{\"from\": 1}"), "changes");
    CHECK_INT(json_array_size(changes), 1);
    json_t *details = json_object_get(json_array_get(changes, 0), "details");
    CHECK(json_is_array(details) && json_array_size(details) == 0);
}

static void the_library_pushes_a_tree_however_it_was_saved(void)
{
    copse_client *client = daemon_connect(daemon_start(NULL), NULL);
    must_push(client, clean);
    for (size_t i = 0; i < COUNT_OF(save_filters); i++)
        check_push_changes_nothing(client, save_through("t.yaml", clean, save_filters[i]));
    check_push_changes_nothing(client, save_through("t.yaml", clean, "sed '10s/\\[/\\&slow [/; 12s/\\[.*/*slow/'"));
    check_push_changes_nothing(
        client, save_through("t.yaml", clean, "sed 's/params: .*/params: {at: {x: {key: 敌人}, y: 1}, speed: 1.5}/'"));
    check_push_changes_nothing(client,
                               save_through("t.json", as_json(must_load(clean)), "sed 's/,/,\\n\\t/g; s/true/True/'"));
}

static void utf16_without_a_byte_order_mark_is_refused(void)
{
    static const char *const filters[] = {"iconv -f UTF-8 -t UTF-16LE", "iconv -f UTF-8 -t UTF-16BE"};
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        shell_result checked = shell("copse check %s", save_through("t.yaml", clean, filters[i]));
        CHECK_CONTAINS(checked.err, "neither UTF-8 nor UTF-16 with a byte order mark; save the file as UTF-8");
        CHECK_INT(checked.status, 2);
        const char *level = save_through("l.obj", "v 0 0 0\nv 0 0 9\nv 9 0 9\nf 1 2 3\n", filters[i]);
        shell_result baked = shell("copse nav bake %s -o %s.nav", level, level);
        CHECK_CONTAINS(baked.err, "UTF-16 without a byte order mark");
        CHECK_INT(baked.status, 2);
    }
}

static void a_scenario_and_its_bake_run_however_they_were_saved(void)
{
    static const char level[] = "g 地板\nv 0 0 0\nv 1000 0 0\nv 1000 1000 0\nv 0 1000 0\nf 1 2 3 4\n";
    static const char settings[] = "up: z\nareas: {地: {groups: 地板}}\nfilters: {猫: {exclude: 地}}\n";
    static const char scenario[] =
        "scenario: s\nticks: 1\nunit: cm\nnav: l.obj\nnav_settings: b.yaml\nagents: {甲: {tree: t}}\n"
        "actors: {甲: {position: [500, 500, 0]}}\n"
        "trees: [{tree: t, root: {type: selector, children: [\n"
        "  {type: action, action: A, decorators: [{type: does_path_exist, key_b: SelfActor, filter: 猫}]},\n"
        "  {type: action, action: B, decorators: [{type: does_path_exist, key_b: SelfActor}]}]}}]\n";
    for (size_t i = 0; i < COUNT_OF(save_filters); i++) {
        save_through("l.obj", level, save_filters[i]);
        save_through("b.yaml", settings, save_filters[i]);
        shell_result ran = shell("copse run %s", save_through("s.yaml", scenario, save_filters[i]));
        CHECK_TEXT(ran.out, "1 甲 start B\n");
        CHECK_INT(ran.status, 0);
    }
}

static void the_daemon_takes_its_settings_however_they_were_saved(void)
{
    test_daemon *daemon = daemon_start("workers: 1\n");
    for (size_t i = 0; i < COUNT_OF(save_filters); i++) {
        CHECK_INT(daemon_stop(daemon, SIGTERM), 0);
        daemon->settings_file =
            save_through("d.yaml", "log: {level: info}\nlimits: {request_mib: 1000}\n", save_filters[i]);
        daemon_start_again(daemon);
        json_t *hello = must_request(daemon_connect(daemon, NULL), "hello", NULL);
        CHECK_INT(json_integer_value(json_object_get(hello, "most_request_bytes")), 1000 << 20);
    }
}

static void overrides_apply_however_they_were_saved(void)
{
    for (size_t i = 0; i < COUNT_OF(save_filters); i++) {
        const char *path = save_through("o", "classes:\n  Hit: {name: 打, latent_abort: true}\n", save_filters[i]);
        struct overrides given = {0};
        report found = {0};
        CHECK(overrides_read(&given, path, &found));
        CHECK_TEXT(findings_text(&found), "");
        const class_override *hit = overrides_for_class(&given, "/Game/Hit.Hit_C", "Hit_C");
        CHECK(hit && hit->latent_abort && strcmp(hit->handler, "打") == 0);
        overrides_free(&given);
    }
}

static const char *errors_in(const char *file, const char *text)
{
    report found = {0};
    tree_def_free(tree_parse(span_of(text), file, &found));
    return findings_text(&found);
}

static void slips_are_named(void)
{
    static const char *const cases[][3] = {
        {"t", "a: Chase\u00A0\n", "t:1:4: this text holds a no-break space"},
        {"t", "a: Chase\u200B\n", "t:1:4: this text holds a zero-width space"},
        {"t", "a:\n\u3000b: 1\n", "t:2:1: this text holds an ideographic space"},
        {"t", "a: “Chase”\n", "t:1:4: this text holds a curly quote"},
        {"t", "a: [平静，愤怒]\n", "t:1:5: this text holds a full-width comma"},
        {"t", "a: {b: [x], c: 1、2}\n", "t:1:16: this text holds an ideographic comma"},
        {"t", "tree：守卫\nb: 1\n", "t:1:1: this line holds a full-width colon"},
        {"t", "a: 1\rb:2\rc: 3\r", "t:2:1: this line needs a space after the colon"},
        {"t", "a: 1\r\n\uFEFFb: 2\r\n", "t:2:1: this line holds a byte order mark"},
        {"t", "a: 1\n<<<<<<< HEAD\nb: 1\n", "t:2:1: this is the marker of a merge conflict"},
        {"t", "Tree: t\nroot: {}\n", "'tree' is missing; fields are in lower case"},
        {"t.json", "// mine\n{\n\"a\": 1\n}", "t.json:1:1: JSON has no comments"},
        {"t.json", "{\"a\": 1,\n // \"b\": 2,\n \"c\": 3}", "t.json:2:2: JSON has no comments"},
        {"t.json", "{\"a\": 1 // fast\n}", "t.json:1:7: JSON has no comments"},
        {"t.json", "{\"a\": None}", "t.json:1:7: this is no number, true, false or null"},
        {"t", "tree: t\nroot:\n type: selector\n children:\n - type: action\n   action: A\n   params:\n    v: 1,5\n",
         "t:8:8: v: '1,5' has a comma"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        CHECK_CONTAINS(errors_in(cases[i][0], cases[i][1]), cases[i][2]);
}

static void prose_and_quoted_text_stay_as_they_are(void)
{
    static const char *const cases[][2] = {
        {"你好，世界：走\u3000吧", "你好，世界：走\u3000吧"},
        {"“Halt”, he said // twice", "“Halt”, he said // twice"},
        {"'“Halt”'", "“Halt”"},
        {"\"走，\u3000\"", "走，\u3000"},
        {"1,5", "1,5"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const tree_def *tree =
            must_load(formatted("tree: t\nblackboard: {S: string}\nroot:\n type: selector\n children:\n"
                                " - type: set_key\n   key: S\n   value: %s\n",
                                cases[i][0]));
        CHECK_TEXT(node_param(must_load(as_yaml(tree))->root.children.items, "value")->value.text.bytes, cases[i][1]);
    }
}

static void a_key_file_is_read_in_any_encoding(void)
{
    enum { ENCODING_FILTERS = 3 };
    const char *text = formatted("{\"public_key\": \"%064x\", \"secret_key\": \"%064x\"}\n", 1U, 2U);
    for (size_t i = 0; i < ENCODING_FILTERS; i++) {
        key_file keys = {0};
        CHECK(key_file_read(save_through("game.key", text, save_filters[i]), &keys, NULL));
        CHECK(keys.public_key[KEY_BYTES - 1] == 1 && keys.secret_key[KEY_BYTES - 1] == 2);
    }
    error err;
    CHECK(!key_file_read(scratch_file("cut.key", "\xFF\xFE{"), &(key_file){0}, &err));
    CHECK_CONTAINS(err.text, "cannot be decoded");
}

TEST_MAIN(TEST(a_key_file_is_read_in_any_encoding), TEST(utf16_without_a_byte_order_mark_is_refused),
          TEST(the_library_pushes_a_tree_however_it_was_saved),
          TEST(a_scenario_and_its_bake_run_however_they_were_saved),
          TEST(the_daemon_takes_its_settings_however_they_were_saved), TEST(overrides_apply_however_they_were_saved),
          TEST(slips_are_named), TEST(prose_and_quoted_text_stay_as_they_are))
