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

/* Takes over `arguments`. The caller releases the result, which is NULL after a failure. */
static json_t *request(struct runner *runner, const char *operation, json_t *arguments, span bytes,
                       copse_status *status)
{
    char *text = json_dumps(arguments, JSON_COMPACT);
    json_decref(arguments);
    copse_reply reply;
    *status = text ? copse_request(runner->def.client, operation, text, &(copse_bytes){bytes.bytes, bytes.size}, &reply)
                   : COPSE_OK;
    json_t *answer = text && !*status ? json_loads(reply.json, 0, NULL) : NULL;
    free(text);
    if (!answer && !*status)
        RUNNER_FAIL_MEMORY(runner);
    return answer;
}

static json_t *must_request(struct runner *runner, const char *operation, json_t *arguments, span bytes)
{
    copse_status status;
    json_t *answer = request(runner, operation, arguments, bytes, &status);
    runner_must(runner, status);
    return answer;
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

/* Trees that would break a stored tree or another world get a revision of their own. Returns its number, or 0 if they
 * became the latest revision. */
static json_int_t push_trees(struct runner *runner)
{
    buffer documents = {0};
    json_t *files = pack_trees(runner, &documents), *apart = NULL;
    copse_status status;
    json_decref(request(runner, "tree.push", json_pack("{sO}", "files", files), buffer_span(&documents), &status));
    if (status == COPSE_ERR_DOCUMENT || status == COPSE_ERR_CONFLICT)
        apart = must_request(runner, "tree.push", json_pack("{sO sb}", "files", files, "apart", true),
                             buffer_span(&documents));
    else
        runner_must(runner, status);
    json_int_t revision = member_integer(apart, "revision");
    json_decref(apart);
    json_decref(files);
    buffer_free(&documents);
    return revision;
}

/* Revision 0 follows the latest. A pin survives emptying the world, so an earlier run may have left one. */
static void pin_world(struct runner *runner, json_int_t revision)
{
    json_t *shown = must_request(runner, "world.show", json_pack("{ss}", "world", runner->def.world), (span){0});
    if (shown && (revision || member_true(shown, "pinned")))
        json_decref(must_request(runner, "world.pin",
                                 json_pack("{ss so}", "world", runner->def.world, "revision",
                                           revision ? json_integer(revision) : json_null()),
                                 (span){0}));
    json_decref(shown);
}

bool runner_push(struct runner *runner)
{
    const struct scenario *scenario = runner->scenario;
    runner->has_serial_key = needs_serial_key(scenario);
    if (scenario->nav)
        json_decref(must_request(runner, "nav.push",
                                 json_pack("{ss ss}", "name", runner->def.world, "file", scenario->nav->text),
                                 buffer_span(&scenario->mesh)));
    json_int_t revision = runner->failure.code ? 0 : push_trees(runner);
    if (!runner->failure.code)
        pin_world(runner, revision);
    return !runner->failure.code;
}
