#include "tests/cli/unreal/importing.h"

#include "cli/unreal/import.h"
#include "schema/doc/tree_files.h"
#include "schema/doc/tree_reader.h"
#include "schema/doc/tree_writer.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

shell_result import(const char *arguments)
{
    shell_result done = shell("cd %s && copse import %s -o trees", scratch_folder(), arguments);
    const char *folder = formatted("%s/trees", scratch_folder());
    if (access(folder, F_OK) != 0)
        return done;
    tree_files files = {0};
    report found = {0};
    tree_files_add(&files, folder, &found);
    tree_files_check(&files, &found);
    ARRAY_EACH (each, found.findings)
        CHECK_TEXT(each->is_error ? each->text : "", "");
    report_free(&found);
    tree_files_free(&files);
    return done;
}

shell_result import_in_process(void)
{
    const char *folder = formatted("%s/trees", scratch_folder());
    mkdir(folder, 0777);
    struct importer importer;
    buffer findings = {0};
    import_begin(&importer, folder);
    const char *overrides = formatted("%s/overrides", scratch_folder());
    if (access(overrides, F_OK) != 0 || overrides_read(&importer.overrides, overrides, &importer.found))
        ue_project_add_path(&importer.project, formatted("%s/Content", scratch_folder()));
    import_convert(&importer);
    ARRAY_EACH (each, importer.trees)
        if ((*each)->state == TREE_DONE)
            scratch_bytes(formatted("trees/%s.yaml", (*each)->name), buffer_span(&(*each)->text));
    shell_result done = {.status = (int)import_print_findings(&importer, &findings), .out = ""};
    done.err = formatted("%s", buffer_text(&findings));
    buffer_free(&findings);
    import_free(&importer);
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

shell_result try_tree(const char *description)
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
    return import_in_process();
}

shell_result import_tree(const char *description)
{
    shell_result done = try_tree(description);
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

const char *import_service(const char *class_and_properties, const char **warnings)
{
    return only_item(formatted(TREE "Root BTComposite_Selector Services=[@Scan] Children=[{ChildTask=@Task}]\n"
                                    "Task BTTask_Wait\nScan %s",
                               class_and_properties),
                     "services:[", "],children:[{type:wait}]}}", warnings);
}

void blueprint(const char *name, const char *parent, const char *defaults, const char *others)
{
    asset(name, formatted("%s_C /Script/Engine.BlueprintGeneratedClass ^@%s%s\nDefault__%s_C /Game/%s.%s_C %s%s%s",
                          name, *parent == '/' ? "" : "/Script/AIModule.", parent, name, name, name, defaults,
                          *others ? "\n" : "", others));
}

const char *scratch_text(const char *name)
{
    return file_contents(formatted("%s/%s", scratch_folder(), name)).bytes;
}

bool has_samples(void)
{
    bool has = access(SAMPLES, F_OK) == 0;
    if (!has)
        suite_skip("there are no sample assets at " SAMPLES);
    return has;
}
