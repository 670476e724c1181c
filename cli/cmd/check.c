/* The commands about tree documents that need no daemon. */
#include "cli/command.h"
#include "cli/output/json.h"
#include "cli/output/table.h"
#include "core/tree/lint.h"
#include "schema/doc/json_schema.h"
#include "schema/doc/tree_files.h"

#include <stdio.h>

/* Takes over `value`. */
static int print_and_free(json_t *value)
{
    if (!value)
        return complain(EXIT_NO, "out of memory");
    print_json(value);
    json_decref(value);
    return EXIT_DONE;
}

static json_t *results_as_json(tree_set set, report *found)
{
    json_t *trees = json_array(), *findings = json_array();
    for (uint32_t i = 0; i < set.count; i++)
        json_array_append_new(trees, json_pack("{s:s, s:o}", "name", set.trees[i]->name, "file",
                                               printable_string(set.trees[i]->place.file)));
    ARRAY_EACH (each, found->findings)
        json_array_append_new(findings,
                              json_pack("{s:s, s:o, s:i, s:i, s:o}", "severity", each->is_error ? "error" : "warning",
                                        "file", printable_string(each->file), "line", (int)each->line, "column",
                                        (int)each->column, "message", printable_string(each->text)));
    return json_pack("{s:o, s:i, s:i, s:o}", "trees", trees, "errors", (int)found->errors, "warnings",
                     (int)found->warnings, "findings", findings);
}

static int run_check(const invocation *call)
{
    tree_files files = {0};
    report found = {0};
    for (int i = 0; i < call->operand_count; i++)
        tree_files_add(&files, call->operands[i], &found);
    tree_files_add_subtrees(&files, &found);
    tree_files_check(&files, &found);
    tree_set set = tree_files_set(&files);
    if (!found.errors)
        tree_set_lint(set, &found);

    uint32_t warnings = found.warnings;
    int status = found.errors ? EXIT_USAGE : warnings && option_text(call, "--strict") ? EXIT_NO : EXIT_DONE;
    if (option_text(call, "--json")) {
        if (print_and_free(results_as_json(set, &found)) != EXIT_DONE && status == EXIT_DONE)
            status = EXIT_NO;
        report_free(&found);
    } else if (complain_of_findings(&found) == EXIT_DONE) {
        printf("%u tree%s, no errors, %u warning%s\n", set.count, plural(set.count), warnings, plural(warnings));
    }
    tree_files_free(&files);
    return status;
}

static int run_schema(const invocation *call)
{
    (void)call;
    return print_and_free(tree_json_schema());
}

const command check_commands[] = {
    {.name = "check",
     .operands = "TREE...",
     .least_operands = 1,
     .most_operands = OPERANDS_ANY,
     .about = "check tree files, or folders of them, for errors and likely mistakes",
     .example = "copse check trees/",
     .options = {{"--strict", NULL, "exit with status 1 if there are warnings"}, JSON_OPTION},
     .run = run_check},
    {.name = "schema",
     .about = "print the JSON Schema of tree documents, for editors",
     .example = "copse schema > tree.schema.json",
     .run = run_schema},
    {0},
};
