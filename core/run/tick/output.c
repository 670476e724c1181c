/* Reading what a tick produced: questions, events and key updates. */
#include "core/run/state/blackboard.h"

enum { MOST_CACHED_QUESTIONS = (1 << 20) / sizeof(tick_question) };

void world_mark_busy(sim *world, chunk *home)
{
    if (home->busy)
        return;
    home->busy = true;

    uint32_t at = world->busy.count++;
    for (; at && world->busy.items[at - 1]->serial > home->serial; at--)
        world->busy.items[at] = world->busy.items[at - 1];
    world->busy.items[at] = home;
}

void world_clear_output(sim *world)
{
    ARRAY_EACH (each, world->busy) {
        chunk_clear_output(*each);
        (*each)->busy = false;
    }
    for (workspace *space = world->workspaces; space < world->workspaces + world->def.executor.workers; space++) {
        peak_note(&space->most_events, space->events.count);
        space->events.count = space->visits = 0;
    }
    world->busy.count = world->lost_agents.count = world->paths.found = 0;
    world->unread_events = 0;
}

static const tick_event *lent_items(const sim *world, lent_events lent)
{
    return world->workspaces[lent.worker].events.items + lent.first;
}

void world_adopt_events(const sim *world, chunk *home)
{
    lent_events lent = home->lent;
    home->lent.count = 0;
    if (!ARRAY_RESERVE(home->events, (size_t)home->events.count + lent.count)) {
        home->failed = true;
        return;
    }
    for (uint32_t i = 0; i < lent.count; i++) {
        const tick_event *event = &lent_items(world, lent)[i];
        home->events.items[home->events.count++] = *event;
        if (!i || event->actor.slot != event[-1].actor.slot)
            chunk_claim_events(home, world->actors.rows[event->actor.slot].agent % CHUNK_AGENTS,
                               home->events.count - 1);
    }
}

void world_publish_events(sim *world)
{
    world->unread_events = 0;
    world->event_cursor = (output_cursor){0};
    ARRAY_EACH (each, world->busy) {
        chunk_sort_events(*each, &world->workspaces[0].held);
        world->unread_events += (*each)->events.count + (*each)->lent.count;
        world->broken |= (*each)->failed;
    }
    if (world->broken)
        world->unread_events = 0;
}

/* A round that is larger than a core's cache would only push the agents out of it. */
static void copy_questions(const sim *world, tick_question *to, const tick_question *from, size_t count)
{
    if (world->open_questions > MOST_CACHED_QUESTIONS)
        world->kernels->copy_away(to, from, count * sizeof *to);
    else
        memcpy(to, from, count * sizeof *to);
}

size_t sim_read_questions(sim *world, tick_question *questions, size_t most)
{
    output_cursor *at = &world->question_cursor;
    size_t count = 0;
    for (; world->open_questions && at->chunk < world->busy.count; at->chunk++, at->offset = 0) {
        const chunk *home = world->busy.items[at->chunk];
        uint32_t offset = at->offset, total = home->asked_polls + home->parked.count;
        uint32_t end = most - count < total - offset ? offset + (uint32_t)(most - count) : total;
        uint32_t polls_end = end < home->asked_polls ? end : home->asked_polls;
        if (offset < polls_end) {
            copy_questions(world, questions + count, home->poll_questions.items + offset, polls_end - offset);
            count += polls_end - offset;
            offset = polls_end;
        }
        for (; offset < end; offset++)
            questions[count++] = home->parked.items[offset - home->asked_polls].question;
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
        const chunk *home = world->busy.items[at->chunk];
        uint32_t total = home->events.count + home->lent.count; /* It has only one kind. */
        size_t part = total - at->offset < wanted - count ? total - at->offset : wanted - count;
        if (part)
            memcpy(events + count, (home->lent.count ? lent_items(world, home->lent) : home->events.items) + at->offset,
                   part * sizeof *events);
        count += part;
        at->offset += (uint32_t)part;
        if (at->offset == total)
            *at = (output_cursor){at->chunk + 1, 0};
    }
    world->unread_events -= wanted;
    return wanted;
}

size_t sim_unread_events(const sim *world)
{
    return world->unread_events;
}

static void send_key(const sim *world, seat at, key_index key, raw_value raw, const board_listener *listener)
{
    const catalog_key *info = &seat_program(world, at)->layout.keys[key];
    key_value value = raw_to_value(info->type, raw, &at.home->overflow);
    listener->key(listener->context, seat_record(at)->actor, info->name, &value);
}

static void send_board(const sim *world, seat at, const board_listener *listener)
{
    const program *tree = seat_program(world, at);
    listener->layout(listener->context, seat_record(at)->actor, tree->layout_number);
    for (key_index key = 0; key < tree->key_count; key++)
        send_key(world, at, key, board_raw(seat_record(at), &tree->keys[key]), listener);
}

void sim_read_board(const sim *world, actor_ref actor, const board_listener *listener)
{
    seat at;
    if (world_find_agent(world, actor, &at, NULL))
        send_board(world, at, listener);
}

void sim_take_key_updates(sim *world, const board_listener *listener)
{
    ARRAY_EACH (actor, world->lost_agents)
        if (actor_is_live(&world->actors, *actor) && world->actors.rows[actor->slot].agent == NO_AGENT)
            listener->layout(listener->context, *actor, 0);
    world->lost_agents.count = 0;
    ARRAY_EACH (each, world->busy) {
        chunk *home = *each;
        if (home->has_new_boards) {
            BITS_EACH (place, word, CHUNK_WORDS, home->new_boards[word])
                send_board(world, (seat){home, place}, listener);
            chunk_forget_boards(home);
        }
        ARRAY_EACH (update, home->updates)
            send_key(world, (seat){home, update->agent}, update->key, update->value, listener);
        home->updates.count = 0;
    }
}

void sim_report_activities(sim *world)
{
    world_clear_output(world);
    ARRAY_EACH (each, world->ordered)
        world_mark_busy(world, *each);
    for (agent_walk walk = {0}; world_next_agent(world, &walk);) {
        agent self;
        agent_open(&self, world, walk.at, 0);
        agent_tell_activities(&self);
    }
    paths_report(world);
    world_publish_events(world);
}
