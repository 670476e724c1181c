/* The commands for the trees that a daemon stores. */
#include "cli/client/revisions.h"
#include "cli/client/tree_upload.h"
#include "cli/output/table.h"

/* A comparison is a dry run that shows lost values instead of refusing them. */
static int push_operands(const invocation *call, bool compares)
{
    tree_upload upload = tree_upload_of(call->operands);
    int status = complain_of_findings(&upload.found);
    if (!status)
        status = revise(call, "tree.push",
                        json_pack("{sO sb sb}", "files", upload.files, "dry_run", compares, "force", compares),
                        buffer_span(&upload.bytes));
    json_decref(upload.files);
    buffer_free(&upload.bytes);
    return status;
}

static int run_push(const invocation *call)
{
    return push_operands(call, false);
}

static void print_trees(const json_t *reply)
{
    static const char *const headings[] = {"TREE", ">KEYS", ">SIZE", "FILE", NULL};
    table rows = table_of(headings);
    const json_t *each;
    size_t index;
    json_array_foreach (json_object_get(reply, "trees"), index, each) {
        table_cell(&rows, "%s", member_text(each, "name"));
        table_cell(&rows, "%lld", member_integer(each, "keys"));
        table_bytes(&rows, member_number(each, "bytes"));
        table_cell(&rows, "%s", member_text(each, "file"));
    }
    table_print(&rows);
}

static int run_list(const invocation *call)
{
    return show_revision(call, "tree.list", json_object(), print_trees);
}

static void print_history(const json_t *reply)
{
    static const char *const headings[] = {">REVISION", "TIME", "CLIENT", "CHANGES", NULL};
    table rows = table_of(headings);
    const json_t *each;
    size_t index;
    json_array_foreach (json_object_get(reply, "revisions"), index, each) {
        table_cell(&rows, "%lld", member_integer(each, "revision"));
        table_time(&rows, member_number(each, "time"));
        table_cell(&rows, "%s", member_text(each, "client"));
        table_cell(&rows, "%s", member_text(each, "summary"));
    }
    table_print(&rows);
}

static int run_history(const invocation *call)
{
    return remote_show(call, "revision.list", json_object(), print_history);
}

static int run_show(const invocation *call)
{
    return show_revision(call, "tree.show", json_pack("{ss}", "name", call->operands[0]), NULL);
}

/* The operands as revision numbers under these keys; NULL if they are something else. */
static json_t *revision_operands(const invocation *call, const char *const *keys, int most)
{
    json_t *arguments = json_object();
    for (int i = 0; i < call->operand_count; i++) {
        if (i == most || json_object_set_new(arguments, keys[i], revision_from_text(call->operands[i])) != 0) {
            json_decref(arguments);
            return NULL;
        }
    }
    return arguments;
}

static int run_diff(const invocation *call)
{
    json_t *arguments = revision_operands(call, (const char *const[]){"from", "to"}, 2);
    return arguments ? remote_show(call, "tree.diff", arguments, print_changes) : push_operands(call, true);
}

static int run_rollback(const invocation *call)
{
    json_t *arguments = revision_operands(call, (const char *const[]){"revision"}, 1);
    if (!arguments)
        return complain(EXIT_USAGE, "tree rollback takes a number from `copse tree history`, not \"%s\"",
                        call->operands[0]);
    return revise(call, "tree.rollback", arguments, (span){0});
}

static int run_remove(const invocation *call)
{
    return remove_by_names(call, "tree.remove");
}

const command tree_commands[] = {
    {.name = "tree push",
     .operands = "FILE...",
     .least_operands = 1,
     .most_operands = OPERANDS_ANY,
     .about = "store trees, or folders of them, as one new revision",
     .example = "copse tree push --dry-run guard.yaml combat.yaml",
     .options = {DRY_RUN_OPTION, FORCE_OPTION, JSON_OPTION},
     .run = run_push},
    {.name = "tree list",
     .about = "list the stored trees",
     .example = "copse tree list --revision 3",
     .options = {REVISION_OPTION, JSON_OPTION},
     .run = run_list},
    {.name = "tree show",
     .operands = "TREE",
     .least_operands = 1,
     .most_operands = 1,
     .about = "print a stored tree as it was pushed",
     .example = "copse tree show guard > guard.yaml",
     .options = {REVISION_OPTION},
     .run = run_show},
    {.name = "tree history",
     .about = "list the revisions",
     .example = "copse tree history",
     .options = {JSON_OPTION},
     .run = run_history},
    {.name = "tree diff",
     .operands = "[FROM [TO] | FILE...]",
     .most_operands = OPERANDS_ANY,
     .about = "compare revisions (by default the last two), or files with the latest",
     .example = "copse tree diff 3 5",
     .options = {JSON_OPTION},
     .run = run_diff},
    {.name = "tree rollback",
     .operands = "[REVISION]",
     .most_operands = 1,
     .about = "undo the last change, and one more each time; or go back to REVISION",
     .example = "copse tree rollback 3",
     .options = {DRY_RUN_OPTION, FORCE_OPTION, JSON_OPTION},
     .run = run_rollback},
    {.name = "tree remove",
     .operands = "TREE...",
     .least_operands = 1,
     .most_operands = OPERANDS_ANY,
     .about = "remove trees that nothing calls or runs",
     .example = "copse tree remove old_guard",
     .options = {DRY_RUN_OPTION, IGNORE_PINNED_OPTION, JSON_OPTION},
     .run = run_remove},
    {0},
};
