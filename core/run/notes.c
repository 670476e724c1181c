/* What traced agents decide, in words and with the values of the moment. A note is its agent's handle and its text
 * with a NUL after it. */
#include "core/run/explain.h"
#include "core/run/nodes/nodes.h"

static buffer *open_note(agent *self)
{
    buffer *notes = &self->home->notes;
    buffer_put(notes, &self->state->actor, sizeof(actor_ref));
    return notes;
}

static void close_note(agent *self)
{
    buffer_put_u8(&self->home->notes, '\0');
    self->home->failed |= self->home->notes.failed;
}

static const char *name_of(const agent *self, node_index node)
{
    return self->tree->node_labels[node].name;
}

void note_text(agent *self, const char *text)
{
    buffer_printf(open_note(self), "%s", text);
    close_note(self);
}

void note_refusal(agent *self, node_index node, const flat_item *decorator)
{
    buffer *out = open_note(self);
    buffer_printf(out, "refuses %s: ", name_of(self, node));
    item_describe(self, decorator, out);
    close_note(self);
}

void note_request(agent *self, const char *what, node_index node, item_index cause)
{
    buffer *out = open_note(self);
    buffer_printf(out, "%s %s: ", name_of(self, node), what);
    if (cause == NO_ITEM)
        buffer_printf(out, "it was given another tree");
    else
        item_describe(self, &self->items[cause], out);
    close_note(self);
}

void note_abort(agent *self, node_index task, search_request request)
{
    buffer *out = open_note(self);
    buffer_printf(out, "abort %s: ", name_of(self, task));
    if (request.kind == REQUEST_NONE)
        buffer_printf(out, "the agent is stopped, restarted, reloaded or removed");
    else if (request.kind == REQUEST_SELF_ABORT)
        buffer_printf(out, "%s aborts itself", name_of(self, request.node));
    else if (request.kind == REQUEST_TAKEOVER)
        buffer_printf(out, "%s %s", name_of(self, request.node),
                      agent_is_in(self, request.node) ? "restarts" : "takes over");
    else
        buffer_printf(out, "%s has ended", name_of(self, request.node));
    if (request.cause != NO_ITEM)
        buffer_printf(out, ", by its %s", self->tree->item_labels[request.cause].name);
    close_note(self);
}

void note_task(agent *self, node_index task, event_kind kind, result outcome)
{
    buffer_printf(open_note(self), "%s %s%s%s", event_kind_names[kind], name_of(self, task), outcome ? " " : "",
                  outcome ? result_names[outcome] : "");
    close_note(self);
}

void note_key(agent *self, key_index key)
{
    buffer *out = open_note(self);
    buffer_printf(out, "key ");
    board_describe(self, key, out);
    close_note(self);
}

bool sim_trace(sim *world, actor_ref actor, bool traced, error *err)
{
    if (traced)
        return actors_check(&world->actors, actor, err) &&
               (map_put(&world->traced, actor_ref_bits(actor), 1) || FAIL_MEMORY(err));
    map_remove(&world->traced, actor_ref_bits(actor));
    return true;
}

void sim_trace_all(sim *world, bool traced)
{
    world->traces_all = traced;
}

void sim_each_note(const sim *world, note_visitor *visit, void *context)
{
    ARRAY_EACH (each, world->busy) {
        for (reader in = reader_of(buffer_span(&(*each)->notes)); in.rest.size && !(*each)->failed;) {
            actor_ref actor;
            reader_copy(&in, &actor, sizeof actor);
            visit(context, actor, reader_take(&in, strlen(in.rest.bytes) + 1).bytes);
        }
    }
}
