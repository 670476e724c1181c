/* Reading what a tick produced: questions, events and key updates. */
#include "core/run/agent/blackboard.h"

enum { MOST_CACHED_QUESTIONS = (1 << 20) / sizeof(tick_question) };

void output_mark_busy(sim *world, struct chunk *chunk)
{
    if (chunk->busy)
        return;
    chunk->busy = true;

    uint32_t at = world->busy.count++;
    for (; at && world->busy.items[at - 1]->serial > chunk->serial; at--)
        world->busy.items[at] = world->busy.items[at - 1];
    world->busy.items[at] = chunk;
}

void output_clear(sim *world)
{
    ARRAY_EACH (each, world->busy) {
        chunk_clear_output(*each);
        (*each)->busy = false;
    }
    for (struct workspace *workspace = world->workspaces; workspace < world->workspaces + world->def.executor.workers;
         workspace++) {
        raise_peak(&workspace->most_events, workspace->events.count);
        workspace->events.count = workspace->visits = 0;
    }
    world->busy.count = world->lost_agents.count = world->paths.found = 0;
    world->unread_events = 0;
}

static const tick_event *worker_events_at(const sim *world, event_range worker_events)
{
    return world->workspaces[worker_events.worker].events.items + worker_events.first;
}

void output_adopt_events(const sim *world, struct chunk *chunk)
{
    event_range worker_events = chunk->worker_events;
    chunk->worker_events.count = 0;
    if (!ARRAY_RESERVE(chunk->events, (size_t)chunk->events.count + worker_events.count)) {
        chunk->failed = true;
        return;
    }
    for (uint32_t i = 0; i < worker_events.count; i++) {
        const tick_event *event = &worker_events_at(world, worker_events)[i];
        chunk->events.items[chunk->events.count++] = *event;
        if (!i || event->actor.slot != event[-1].actor.slot)
            chunk_claim_events(chunk, world->actors.rows[event->actor.slot].address % CHUNK_AGENTS,
                               chunk->events.count - 1);
    }
}

void output_publish_events(sim *world)
{
    world->unread_events = 0;
    world->event_cursor = (output_cursor){0};
    ARRAY_EACH (each, world->busy) {
        chunk_sort_events(*each, &world->workspaces[0].search_events);
        world->unread_events += (*each)->events.count + (*each)->worker_events.count;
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

size_t sim_read_questions(sim *world, tick_question *questions, size_t most)
{
    output_cursor *at = &world->question_cursor;
    size_t count = 0;
    for (; world->open_questions && at->chunk_index < world->busy.count; at->chunk_index++, at->offset = 0) {
        const struct chunk *chunk = world->busy.items[at->chunk_index];
        uint32_t offset = at->offset, total = chunk->asked_polls + chunk->parked.count;
        uint32_t end = most - count < total - offset ? offset + (uint32_t)(most - count) : total;
        uint32_t polls_end = end < chunk->asked_polls ? end : chunk->asked_polls;
        if (offset < polls_end) {
            copy_questions(world, questions + count, chunk->poll_questions.items + offset, polls_end - offset);
            count += polls_end - offset;
            offset = polls_end;
        }
        for (; offset < end; offset++)
            questions[count++] = chunk->parked.items[offset - chunk->asked_polls].question;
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
        uint32_t total = chunk->events.count + chunk->worker_events.count; /* It has only one kind. */
        size_t part = total - at->offset < wanted - count ? total - at->offset : wanted - count;
        if (part)
            memcpy(events + count,
                   (chunk->worker_events.count ? worker_events_at(world, chunk->worker_events) : chunk->events.items) +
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

static void send_key(const sim *world, agent_address at, key_index key, raw_value raw, const board_listener *listener)
{
    const catalog_key *info = &program_at(world, at)->layout.keys[key];
    key_value value = raw_to_value(info->type, raw, &at.chunk->text_pool);
    listener->key(listener->context, state_of(at)->actor, info->name, &value);
}

static void send_blackboard(const sim *world, agent_address at, const board_listener *listener)
{
    const struct program *program = program_at(world, at);
    listener->layout(listener->context, state_of(at)->actor, program->layout_number);
    for (key_index key = 0; key < program->key_count; key++)
        send_key(world, at, key, blackboard_raw(state_of(at), &program->keys[key]), listener);
}

void sim_read_board(const sim *world, actor_ref actor, const board_listener *listener)
{
    agent_address at;
    if (sim_find_address(world, actor, &at, NULL))
        send_blackboard(world, at, listener);
}

void sim_take_key_updates(sim *world, const board_listener *listener)
{
    ARRAY_EACH (actor, world->lost_agents)
        if (actor_is_live(&world->actors, *actor) && world->actors.rows[actor->slot].address == NO_AGENT)
            listener->layout(listener->context, *actor, 0);
    world->lost_agents.count = 0;
    ARRAY_EACH (each, world->busy) {
        struct chunk *chunk = *each;
        if (chunk->resends_keys) {
            BITS_EACH (row, word, CHUNK_WORDS, chunk->resend_keys[word])
                send_blackboard(world, (agent_address){chunk, row}, listener);
            chunk_clear_resends(chunk);
        }
        ARRAY_EACH (update, chunk->updates)
            send_key(world, (agent_address){chunk, update->row}, update->key, update->value, listener);
        chunk->updates.count = 0;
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
