/* A note is its actor's id, its kind, and its text with a NUL after it. That of a key goes on with its author,
 * likewise. */
#include "core/run/agent/trace.h"

#include "core/run/agent/blackboard.h"
#include "core/run/agent/describe.h"
#include "core/run/explain.h"
#include "core/run/program/behaviour.h"

const char *const note_kind_names[] = {"key",   "request", "refuse", "drop", "start", "finish",
                                       "abort", "done",    "repeat", "path", NULL};

typedef struct note_writer {
    buffer *out;
    size_t start;
} note_writer;

static note_writer open_note(agent_context *agent, note_kind kind)
{
    note_writer note = {&agent->chunk->output.trace, agent->chunk->output.trace.size};
    buffer_put_u64(note.out, agent->world->actors.bodies[agent->state->actor.slot].id);
    buffer_put_u8(note.out, (uint8_t)kind);
    return note;
}

/* Being looked at must not cost a world its tick, so a lack of memory loses only the note. */
static void close_note(note_writer note)
{
    buffer_put_u8(note.out, '\0');
    if (note.out->failed)
        note.out->size = note.start;
    note.out->failed = false;
}

static const char *name_of(const agent_context *agent, node_index node)
{
    return agent->program->tree.node_labels.items[node].name;
}

void trace_dropped_request(agent_context *agent, const char *text)
{
    note_writer note = open_note(agent, NOTE_DROP);
    buffer_printf(note.out, "%s", text);
    close_note(note);
}

void trace_refusal(agent_context *agent, node_index node, const struct attachment *decorator)
{
    note_writer note = open_note(agent, NOTE_REFUSE);
    buffer_printf(note.out, "%s: ", name_of(agent, node));
    attachment_describe(agent, decorator, note.out);
    close_note(note);
}

void trace_request(agent_context *agent, const char *what, node_index node, attachment_index cause)
{
    note_writer note = open_note(agent, NOTE_REQUEST);
    buffer_printf(note.out, "%s %s: ", name_of(agent, node), what);
    if (cause == NO_ATTACHMENT && !agent_is_in(agent, node)) /* B88 */
        agent->nodes[agent->nodes[node].parent].composite->describe(agent, &agent->nodes[agent->nodes[node].parent],
                                                                    note.out);
    else if (cause == NO_ATTACHMENT)
        buffer_printf(note.out, "it was given another tree");
    else
        attachment_describe(agent, &agent->attachments[cause], note.out);
    close_note(note);
}

/* The search has changed cooldowns and limits by now, so the values are those in the request's note. */
void trace_abort(agent_context *agent, node_index task, search_request request)
{
    note_writer note = open_note(agent, NOTE_ABORT);
    buffer_printf(note.out, "%s: ", name_of(agent, task));
    if (request.kind == REQUEST_NONE)
        buffer_printf(note.out, "the agent is stopped, restarted, reloaded or removed");
    else if (request.kind == REQUEST_SELF_ABORT)
        buffer_printf(note.out, "%s aborts itself", name_of(agent, request.node));
    else if (request.kind == REQUEST_TAKEOVER)
        buffer_printf(note.out, "%s %s", name_of(agent, request.node),
                      agent_is_in(agent, request.node) ? "restarts" : "takes over");
    else
        buffer_printf(note.out, "%s has ended", name_of(agent, request.node));
    if (request.cause != NO_ATTACHMENT) {
        buffer_printf(note.out, ", by its decorator ");
        attachment_introduce(agent, &agent->attachments[request.cause], note.out);
    }
    close_note(note);
}

static void trace_path(agent_context *agent, node_index task)
{
    const move_state *move = state_move(agent->state, agent->program, agent->nodes[task].lane);
    note_writer note = open_note(agent, NOTE_PATH);
    buffer_printf(note.out, "%s: to ", name_of(agent, task));
    describe_position(move->goal, note.out);
    close_note(note);
}

void trace_task(agent_context *agent, node_index task, event_kind kind, result outcome)
{
    if (kind == EVENT_PATH)
        trace_path(agent, task);
    if (kind != EVENT_START && kind != EVENT_FINISH && kind != EVENT_DONE)
        return;
    note_writer note = open_note(agent, kind == EVENT_START    ? NOTE_START
                                        : kind == EVENT_FINISH ? NOTE_FINISH
                                                               : NOTE_DONE);
    buffer_printf(note.out, "%s", name_of(agent, task));
    if (outcome)
        buffer_printf(note.out, ": %s", result_names[outcome]);
    size_t plain = note.out->size;
    if (outcome == RESULT_FAILURE) {
        buffer_printf(note.out, "; ");
        if (!task_describe_obstacle(agent, task, note.out))
            note.out->size = plain;
    }
    close_note(note);
}

/* A game may write every agent's keys in every tick, so only those of an agent that is traced singly are noted. */
void trace_key(agent_context *agent, key_index key, const char *author_kind, const char *author_name)
{
    if (map_get(&agent->world->traced, actor_ref_bits(agent->state->actor)) == MAP_MISSING)
        return;
    note_writer note = open_note(agent, NOTE_KEY);
    blackboard_describe(agent, key, note.out);
    buffer_put_u8(note.out, '\0');
    buffer_printf(note.out, "%s%s", author_kind, author_name);
    close_note(note);
}

void trace_written_key(agent_context *agent, key_index key, uint8_t author)
{
    static const char *const unlisted[] = {[AUTHOR_DRIVER] = "the game",
                                           [AUTHOR_UNNAMED] = "an import or a writer",
                                           [AUTHOR_GROUP] = "an agent that shares it"};
    trace_key(agent, key, "",
              author < AUTHOR_FIRST_NAMED ? unlisted[author]
                                          : names_text(&agent->world->authors, author - AUTHOR_FIRST_NAMED + 1U));
}

void sim_name_author(sim *world, span author)
{
    enum { MOST_AUTHORS = UINT8_MAX - AUTHOR_FIRST_NAMED + 1 };
    name_id number = author.size ? names_find(&world->authors, author) : 0;
    if (author.size && !number && world->authors.texts.count < MOST_AUTHORS)
        number = names_intern(&world->authors, author);
    world->author = (uint8_t)(number ? AUTHOR_FIRST_NAMED + number - 1 - AUTHOR_UNNAMED : 0);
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
        for (reader in = reader_of(buffer_span(&(*each)->output.trace)); in.rest.size;) {
            agent_note note = {.actor_id = reader_u64(&in)};
            note.kind = reader_u8(&in);
            note.text = span_of(in.rest.bytes);
            reader_take(&in, note.text.size + 1);
            note.author = span_of(note.kind == NOTE_KEY ? in.rest.bytes : "");
            reader_take(&in, note.kind == NOTE_KEY ? note.author.size + 1 : 0);
            visit(context, &note);
        }
    }
}
