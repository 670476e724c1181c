/* What traced agents decide, in words and with the values of the moment. A note is its actor's id, its kind, and its
 * text with a NUL after it. */
#include "core/run/explain.h"
#include "core/run/nodes/nodes.h"

const char *const note_kind_names[] = {"key",   "request", "refuse", "drop", "start", "finish",
                                       "abort", "done",    "repeat", "path", NULL};

typedef struct draft {
    buffer *out;
    size_t start;
} draft;

static draft open_note(agent *self, note_kind kind)
{
    draft note = {&self->home->notes, self->home->notes.size};
    buffer_put_u64(note.out, self->world->actors.bodies[self->state->actor.slot].id);
    buffer_put_u8(note.out, (uint8_t)kind);
    return note;
}

/* Being looked at must not cost a world its tick, so a lack of memory loses only the note. */
static void close_note(draft note)
{
    buffer_put_u8(note.out, '\0');
    if (note.out->failed)
        note.out->size = note.start;
    note.out->failed = false;
}

static const char *name_of(const agent *self, node_index node)
{
    return self->tree->node_labels[node].name;
}

void note_text(agent *self, const char *text)
{
    draft note = open_note(self, NOTE_DROP);
    buffer_printf(note.out, "%s", text);
    close_note(note);
}

void note_refusal(agent *self, node_index node, const flat_item *decorator)
{
    draft note = open_note(self, NOTE_REFUSE);
    buffer_printf(note.out, "%s: ", name_of(self, node));
    item_describe(self, decorator, note.out);
    close_note(note);
}

void note_request(agent *self, const char *what, node_index node, item_index cause)
{
    draft note = open_note(self, NOTE_REQUEST);
    buffer_printf(note.out, "%s %s: ", name_of(self, node), what);
    if (cause == NO_ITEM)
        buffer_printf(note.out, "it was given another tree");
    else
        item_describe(self, &self->items[cause], note.out);
    close_note(note);
}

/* The search has changed cooldowns and limits by now, so the values are those in the request's note. */
void note_abort(agent *self, node_index task, search_request request)
{
    draft note = open_note(self, NOTE_ABORT);
    buffer_printf(note.out, "%s: ", name_of(self, task));
    if (request.kind == REQUEST_NONE)
        buffer_printf(note.out, "the agent is stopped, restarted, reloaded or removed");
    else if (request.kind == REQUEST_SELF_ABORT)
        buffer_printf(note.out, "%s aborts itself", name_of(self, request.node));
    else if (request.kind == REQUEST_TAKEOVER)
        buffer_printf(note.out, "%s %s", name_of(self, request.node),
                      agent_is_in(self, request.node) ? "restarts" : "takes over");
    else
        buffer_printf(note.out, "%s has ended", name_of(self, request.node));
    if (request.cause != NO_ITEM) {
        buffer_printf(note.out, ", by its decorator ");
        item_introduce(self, &self->items[request.cause], note.out);
    }
    close_note(note);
}

static void note_path(agent *self, node_index task)
{
    const move *way = record_move(self->state, self->tree, self->nodes[task].lane);
    draft note = open_note(self, NOTE_PATH);
    buffer_printf(note.out, "%s: to ", name_of(self, task));
    describe_position(way->goal, note.out);
    close_note(note);
}

void note_task(agent *self, node_index task, event_kind kind, result outcome)
{
    if (kind == EVENT_PATH)
        note_path(self, task);
    if (kind != EVENT_START && kind != EVENT_FINISH && kind != EVENT_DONE)
        return;
    draft note = open_note(self, kind == EVENT_START ? NOTE_START : kind == EVENT_FINISH ? NOTE_FINISH : NOTE_DONE);
    buffer_printf(note.out, "%s", name_of(self, task));
    if (outcome)
        buffer_printf(note.out, ": %s", result_names[outcome]);
    size_t plain = note.out->size;
    if (outcome == RESULT_FAILURE) {
        buffer_printf(note.out, "; ");
        if (!task_describe_obstacle(self, task, note.out))
            note.out->size = plain;
    }
    close_note(note);
}

/* A game may write keys in every tick, which would crowd the decisions out of a history. */
void note_key(agent *self, key_index key)
{
    if (map_get(&self->world->traced, actor_ref_bits(self->state->actor)) == MAP_MISSING)
        return;
    draft note = open_note(self, NOTE_KEY);
    board_describe(self, key, note.out);
    close_note(note);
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

void sim_each_note(const sim *world, void (*visit)(void *context, const agent_note *note), void *context)
{
    ARRAY_EACH (each, world->busy) {
        for (reader in = reader_of(buffer_span(&(*each)->notes)); in.rest.size;) {
            agent_note note = {.actor_id = reader_u64(&in)};
            note.kind = reader_u8(&in);
            note.text = span_of(in.rest.bytes);
            reader_take(&in, note.text.size + 1);
            visit(context, &note);
        }
    }
}
