#include "core/run/tick/output.h"

#include "core/base/hints.h"
#include "core/run/agent/events.h"
#include "core/run/paths/path_queue.h"

enum { MOST_CACHED_QUESTIONS = (1 << 20) / sizeof(tick_question) };

void output_clear(sim *world)
{
    if (world->service_writes.items.count)
        service_writes_free(&world->service_writes);
    ARRAY_EACH (each, world->busy) {
        chunk_clear_output(*each);
        (*each)->busy = false;
    }
    for (struct workspace *workspace = world->workspaces; workspace < world->workspaces + world->def.executor.workers;
         workspace++) {
        raise_peak(&workspace->most_events, workspace->events.count);
        workspace->events.count = workspace->visits = 0;
    }
    world->busy.count = world->lost_agents.count = world->paths->found = 0;
    world->unread_events = 0;
}

void output_publish_events(sim *world)
{
    world->unread_events = 0;
    world->event_cursor = (output_cursor){0};
    ARRAY_EACH (each, world->busy) {
        ASSERT(!(*each)->output.events.count || !(*each)->output.worker_events.count);
        chunk_sort_events(*each, &world->workspaces[0].search_events);
        world->unread_events += (*each)->output.events.count + (*each)->output.worker_events.count;
        world->broken |= (*each)->failed;
    }
    if (world->broken)
        world->unread_events = 0;
}

/* A round that is larger than a core's cache would only push the agents out of it. */
static void copy_questions(const sim *world, tick_question *to, const tick_question *from, size_t count)
{
    if (world->open_questions > MOST_CACHED_QUESTIONS)
        world->kernels->copy_uncached(to, from, count * sizeof *to);
    else
        memcpy(to, from, count * sizeof *to);
}

void sim_rewind_questions(sim *world)
{
    world->question_cursor = (output_cursor){0};
}

size_t sim_read_questions(sim *world, tick_question *questions, size_t most)
{
    output_cursor *at = &world->question_cursor;
    size_t count = 0;
    for (; world->open_questions && at->chunk_index < world->busy.count; at->chunk_index++, at->offset = 0) {
        const struct chunk *chunk = world->busy.items[at->chunk_index];
        uint32_t offset = at->offset, total = chunk->checks.asked_polls + chunk->checks.parked.count;
        uint32_t end = most - count < total - offset ? offset + (uint32_t)(most - count) : total;
        uint32_t polls_end = end < chunk->checks.asked_polls ? end : chunk->checks.asked_polls;
        if (offset < polls_end) {
            copy_questions(world, questions + count, chunk->checks.poll_questions.items + offset, polls_end - offset);
            count += polls_end - offset;
            offset = polls_end;
        }
        for (; offset < end; offset++)
            questions[count++] = chunk->checks.parked.items[offset - chunk->checks.asked_polls].question;
        at->offset = offset;
        if (offset < total)
            break;
    }
    return count;
}

size_t sim_read_events(sim *world, tick_event *events, size_t most)
{
    output_cursor *at = &world->event_cursor;
    size_t wanted = most < world->unread_events ? most : world->unread_events;
    for (size_t count = 0; count < wanted;) {
        const struct chunk *chunk = world->busy.items[at->chunk_index];
        uint32_t total = chunk->output.events.count + chunk->output.worker_events.count; /* It has only one kind. */
        size_t part = total - at->offset < wanted - count ? total - at->offset : wanted - count;
        if (part)
            memcpy(events + count,
                   (chunk->output.worker_events.count ? worker_events_at(world, chunk->output.worker_events)
                                                      : chunk->output.events.items) +
                       at->offset,
                   part * sizeof *events);
        count += part;
        at->offset += (uint32_t)part;
        if (at->offset == total)
            *at = (output_cursor){at->chunk_index + 1, 0};
    }
    world->unread_events -= wanted;
    return wanted;
}

size_t sim_unread_events(const sim *world)
{
    return world->unread_events;
}

static void send_key(const sim *world, agent_address at, key_index key, raw_value raw,
                     const blackboard_listener *listener)
{
    const catalog_key *info = &program_at(world, at)->tree.layout.keys[key];
    key_value value = raw_to_value(info->type, raw, &at.chunk->text_pool);
    listener->key(listener->context, state_of(at)->actor, info->name, &value);
}

static void send_blackboard(const sim *world, agent_address at, const blackboard_listener *listener)
{
    const struct program *program = program_at(world, at);
    listener->layout(listener->context, state_of(at)->actor, program->tree.layout_number);
    for (key_index key = 0; key < program->key_count; key++)
        send_key(world, at, key, raw_of_key(state_of(at), &program->keys[key]), listener);
}

void sim_read_blackboard(const sim *world, actor_ref actor, const blackboard_listener *listener)
{
    agent_address at;
    if (sim_find_address(world, actor, &at, NULL))
        send_blackboard(world, at, listener);
}

/* Each update names its actor, which is read from the agent's state. */
static void prefetch_updated_states(const struct chunk *chunk)
{
    ARRAY_EACH (update, chunk->output.updates)
        prefetch(&chunk_state(chunk, update->row)->actor);
}

void sim_take_key_updates(sim *world, const blackboard_listener *listener)
{
    ARRAY_EACH (actor, world->lost_agents)
        if (actor_is_live(&world->actors, *actor) && world->actors.rows[actor->slot].address == NO_AGENT)
            listener->layout(listener->context, *actor, 0);
    world->lost_agents.count = 0;
    ARRAY_EACH (each, world->busy) {
        struct chunk *chunk = *each;
        if (each + 1 < world->busy.items + world->busy.count)
            prefetch_updated_states(each[1]);
        if (chunk->output.resends_keys) {
            BITS_EACH (row, word, CHUNK_WORDS, chunk->output.resend_keys[word])
                send_blackboard(world, (agent_address){chunk, row}, listener);
            chunk_clear_resends(chunk);
        }
        ARRAY_EACH (update, chunk->output.updates)
            send_key(world, (agent_address){chunk, update->row}, update->key, update->value, listener);
        chunk->output.updates.count = 0;
    }
}

void sim_report_activities(sim *world)
{
    output_clear(world);
    ARRAY_EACH (each, world->ordered)
        output_mark_busy(world, *each);
    for (agent_walk walk = {0}; sim_next_agent(world, &walk);) {
        agent_context agent;
        agent_open(&agent, world, walk.at, 0);
        agent_send_activities(&agent);
    }
    paths_report(world);
    output_publish_events(world);
}
