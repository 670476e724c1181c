#include "tests/unreal/importing.h"

#include "schema/doc/tree_reader.h"
#include "schema/doc/tree_writer.h"

#include <stdio.h>
#include <unistd.h>

shell_result import(const char *arguments)
{
    shell_result done = shell("cd %s && copse import %s -o trees", scratch_folder(), arguments);
    shell_result checked = shell("cd %s && if [ -d trees ]; then copse check trees/*.yaml; fi", scratch_folder());
    if (checked.status)
        CHECK_TEXT(checked.err, "");
    CHECK_INT(checked.status, 0);
    return done;
}

const char *imported(const char *name)
{
    report found = {0};
    buffer json = {0};
    tree_def *tree = tree_read_file(formatted("%s/trees/%s.yaml", scratch_folder(), name), &found);
    report_free(&found);
    REQUIRE(tree && tree_write_json(tree, &json));
    tree_def_free(tree);
    size_t size = 0;
    for (size_t i = 0; i < json.size; i++)
        if (json.bytes[i] != '"')
            json.bytes[size++] = json.bytes[i];
    const char *text = formatted("%.*s", (int)size, json.bytes);
    buffer_free(&json);
    return text;
}

shell_result import_tree(const char *description)
{
    static const char *const keys[][2] = {{"Enemy", "Object"}, {"Goal", "Vector"}, {"Home", "Vector"},
                                          {"Alert", "Bool"},   {"Ammo", "Int"},    {"Delay", "Float"},
                                          {"Word", "Name"},    {"Line", "String"}, {"Aim", "Rotator"},
                                          {"Kind", "Class"},   {"Mood", "Enum"}};
    const char *entries = "", *types = "";
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        entries = formatted("%s BlackboardEntry{EntryName='%s' KeyType=@Type%zu}", entries, keys[i][0], i);
        types = formatted("%s\nType%zu BlackboardKeyType_%s", types, i, keys[i][1]);
    }
    asset("BB", formatted("BB BlackboardData Keys=[%s]%s EnumType=@/Game/E_Mood.E_Mood", entries, types));
    asset("E_Mood", "E_Mood /Script/Engine.UserDefinedEnum "
                    "DisplayNameMap=%{NewEnumerator0=\"Very angry\" NewEnumerator2=\"Calm\"} "
                    "| E_Mood::NewEnumerator2=0 E_Mood::NewEnumerator0=1 E_Mood::E_MAX=2");
    asset("T", description);
    shell_result done = import("Content");
    if (done.status)
        CHECK_TEXT(done.err, "");
    REQUIRE(done.status == 0);
    return done;
}

static const char *only_item(const char *description, const char *list, const char *closing, const char **warnings)
{
    const char *err = import_tree(description).err, *start = strstr(strstr(imported("T"), "root:"), list);
    if (warnings)
        *warnings = err;
    else
        CHECK_TEXT(err, "");
    if (!start)
        return "";
    start += strlen(list);
    return formatted("%.*s", (int)(strlen(start) - strlen(closing)), start);
}

const char *import_task(const char *class_and_properties, const char **warnings)
{
    return only_item(
        formatted(TREE "Root BTComposite_Selector Children=[{ChildTask=@Task}]\nTask %s", class_and_properties),
        "children:[", "]}}", warnings);
}

const char *import_decorator(const char *class_and_properties, const char **warnings)
{
    return only_item(formatted(TREE "Root BTComposite_Selector Children=[{ChildTask=@Task Decorators=[@Guard]}]\n"
                                    "Task BTTask_Wait\nGuard %s",
                               class_and_properties),
                     "decorators:[", "]}]}}", warnings);
}

bool has_samples(void)
{
    bool has = access(SAMPLES, F_OK) == 0;
    if (!has)
        printf("skipped: there are no sample assets at " SAMPLES "\n");
    return has;
}
