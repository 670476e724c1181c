/* Any bytes as a tree document. What loads must also survive being written and read again, in both notations. */
#include "core/base/limits.h"
#include "core/tree/diff.h"
#include "core/tree/lint.h"
#include "core/tree/tree_set_check.h"
#include "schema/doc/tree_reader.h"
#include "schema/doc/tree_writer.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static void require_round_trip(const tree_def *tree, bool (*write)(const tree_def *, buffer *))
{
    buffer text = {0};
    report found = {0};
    tree_changes changes = {0};
    if (!write(tree, &text))
        abort();
    tree_def *again = tree_parse(buffer_span(&text), "written", &found);
    /* Aliases written out in full may be too much for one document. */
    if (again ? !tree_diff(tree, again, &changes) || changes.list.count : text.size <= LIMIT_DOCUMENT_BYTES)
        abort();
    tree_def_free(again);
    tree_changes_free(&changes);
    report_free(&found);
    buffer_free(&text);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    report found = {0};
    tree_def *tree = tree_parse((span){(const char *)bytes, size}, "fuzz", &found);
    if (!tree == !found.errors)
        abort();
    if (tree) {
        const tree_def *only = tree;
        if (tree_set_check((tree_set){&only, 1}, &found))
            tree_set_lint((tree_set){&only, 1}, &found);
        require_round_trip(tree, tree_write_yaml);
        require_round_trip(tree, tree_write_json);
    }
    tree_def_free(tree);
    report_free(&found);
    return 0;
}
