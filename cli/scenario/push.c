/* Stores a scenario's trees and mesh in the daemon. */
#include "cli/scenario/game.h"

#include "schema/doc/tree_writer.h"

#include <jansson.h>

static void note_custom(const node_def *node, const node_def *parent, void *context)
{
    (void)parent;
    *(bool *)context |= node->type->kind == DECORATOR_CUSTOM;
}

/* Whether a key write, which may cause a check, can come before a change of answers in one tick. */
static bool needs_serial_key(const scenario *play)
{
    bool asks = false, writes = false, changes_later = false, reaction_changes = false;
    scenario_each_node(play, note_custom, &asks);
    int64_t written_tick = 0;
    ARRAY_EACH (entry, play->script) {
        changes_later |= entry->inputs.conditions.count && written_tick == entry->tick;
        if (entry->inputs.writes.count)
            written_tick = entry->tick;
    }
    ARRAY_EACH (rule, play->reactions) {
        writes |= rule->inputs.writes.count > 0;
        reaction_changes |= rule->inputs.conditions.count > 0;
    }
    return asks && (changes_later || (reaction_changes && (writes || written_tick)));
}

static const char *write_tree(stage *game, const tree_def *source)
{
    tree_def tree = *source;
    if (game->has_serial_key) {
        tree.keys = arena_alloc(&game->storage, tree.key_count + 1, sizeof(key_def));
        if (!tree.keys)
            return NULL;
        memcpy(tree.keys, source->keys, tree.key_count * sizeof(key_def));
        tree.keys[tree.key_count++] =
            (key_def){.name = SERIAL_KEY, .type = KEY_INT, .initial = {.type = KEY_INT, .cleared = true}};
    }
    buffer text = {0};
    const char *kept = tree_write_yaml(&tree, &text) ? arena_text(&game->storage, text.bytes, text.size) : NULL;
    buffer_free(&text);
    return kept;
}

static bool push_trees(stage *game)
{
    const scenario *play = game->play;
    const char **texts = arena_alloc(&game->storage, play->trees.count, sizeof *texts);
    for (uint32_t i = 0; i < play->trees.count; i++)
        if (!texts || !(texts[i] = write_tree(game, play->trees.items[i])))
            return STAGE_FAIL_MEMORY(game);
    return stage_must(game, copse_push_tree_texts(game->def.client, texts, play->trees.count));
}

static bool push_mesh(stage *game)
{
    json_t *arguments = json_pack("{ss ss}", "name", game->def.world, "file", game->play->nav->text);
    char *text = json_dumps(arguments, JSON_COMPACT);
    json_decref(arguments);
    if (!text)
        return STAGE_FAIL_MEMORY(game);
    copse_bytes mesh = {game->play->mesh.bytes, game->play->mesh.size};
    copse_status status = copse_request(game->def.client, "nav.push", text, &mesh, NULL);
    free(text);
    return stage_must(game, status);
}

void stage_push(stage *game)
{
    game->has_serial_key = needs_serial_key(game->play);
    if (!game->play->nav || push_mesh(game))
        push_trees(game);
}
