#include "cli/scenario/run/push.h"

#include "cli/output/json.h"
#include "core/tree/node_params.h"
#include "schema/doc/tree_writer.h"

static void note_custom(const node_def *node, const node_def *parent, void *context)
{
    (void)parent;
    *(bool *)context |= node->type->role == ROLE_DECORATOR && node_name_of(node, NAMES_HANDLER);
}

/* Whether a key write, which may cause a check, can come before a change of answers in one tick. */
static bool needs_serial_key(const struct scenario *scenario)
{
    bool asks = false, writes = false, changes_later = false, reaction_changes = false;
    scenario_each_node(scenario, note_custom, &asks);
    int64_t written_tick = 0;
    ARRAY_EACH (entry, scenario->script) {
        changes_later |= entry->inputs.conditions.count && written_tick == entry->tick;
        if (entry->inputs.writes.count)
            written_tick = entry->tick;
    }
    ARRAY_EACH (rule, scenario->reactions) {
        writes |= rule->inputs.writes.count > 0;
        reaction_changes |= rule->inputs.conditions.count > 0;
    }
    return asks && (changes_later || (reaction_changes && (writes || written_tick)));
}

static bool write_tree(struct runner *runner, const tree_def *source, buffer *out)
{
    tree_def tree = *source;
    if (runner->has_serial_key) {
        tree.keys = arena_alloc(&runner->storage, tree.key_count + 1, sizeof(key_def));
        if (!tree.keys)
            return false;
        memcpy(tree.keys, source->keys, tree.key_count * sizeof(key_def));
        tree.keys[tree.key_count++] =
            (key_def){.name = SERIAL_KEY, .type = KEY_INT, .initial = {.type = KEY_INT, .cleared = true}};
    }
    buffer text = {0};
    bool written = tree_write_yaml(&tree, &text);
    buffer_put(out, text.bytes, text.size);
    buffer_free(&text);
    return written;
}

static json_t *pack_trees(struct runner *runner, buffer *documents)
{
    json_t *files = json_array();
    ARRAY_EACH (tree, runner->scenario->trees) {
        size_t start = documents->size;
        documents->failed |= !write_tree(runner, *tree, documents);
        documents->failed |=
            json_array_append_new(files, json_pack("{so sI}", "file", printable_string(runner->scenario->path), "size",
                                                   (json_int_t)(documents->size - start))) != 0;
    }
    if (!documents->failed)
        return files;
    json_decref(files);
    return NULL;
}

json_int_t runner_push(struct runner *runner)
{
    const struct scenario *scenario = runner->scenario;
    const char *world = runner->def.world;
    runner->has_serial_key = needs_serial_key(scenario);
    buffer bytes = {0};
    json_t *files = pack_trees(runner, &bytes);
    buffer_put(&bytes, scenario->mesh.bytes, scenario->mesh.size);
    json_t *pushed =
        runner_must_request(runner, "tree.push",
                            json_pack("{so ss* sb ss}", "files", files, "nav", scenario->nav ? world : NULL, "apart",
                                      runner->def.shares_daemon, "world", world),
                            buffer_span(&bytes));
    json_int_t revision = member_integer(pushed, "revision");
    json_decref(pushed);
    buffer_free(&bytes);
    return revision;
}
