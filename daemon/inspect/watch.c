#include "daemon/inspect/watch.h"

#include "daemon/base/token.h"
#include "daemon/inspect/decision.h"
#include "daemon/inspect/find_agent.h"
#include "daemon/world/load.h"

enum { MOST_WATCHES = 64, WATCH_DECISIONS = 1024, MOST_IN_A_REPLY = 256 };

#define POLL_MICROS (MICROS_PER_SECOND / 4)
/* After so long without a poll, the watcher counts as gone. */
#define SILENCE_MICROS (2 * MICROS_PER_SECOND)

typedef struct watch {
    struct watch *next;
    uint64_t token, actor_id;
    actor_ref actor;
    json_t *unread;       /* The decisions, oldest first. */
    uint64_t dropped;     /* So decisions have numbers: this is that of the oldest. */
    const char *ending;   /* Why nothing more will come; NULL until then. */
    struct request *held; /* The poll that waits for something to happen. */
    uint64_t wanted;      /* The number of the first decision that the watcher has not seen. */
    int64_t deadline;     /* For the answer to `held`, or else for the next poll. */
} watch;

/* ---- Answers ---- */

/* `missed` is negative if nobody has counted. */
static json_t *gap_item(json_int_t missed)
{
    if (missed < 0)
        return json_pack("{ss sn ss}", "kind", "gap", "missed", "text",
                         "the watcher fell silent, so decisions may be missing");
    return json_pack("{ss sI so}", "kind", "gap", "missed", missed, "text",
                     json_sprintf("the watcher fell behind and missed %lld decisions", missed));
}

static json_t *end_item(const char *why)
{
    return json_pack("{ss ss}", "kind", "end", "text", why);
}

static bool has_news(const watch *each)
{
    return each->ending || each->wanted < each->dropped + json_array_size(each->unread);
}

/* Takes over `items`, which open the answer. */
static void answer(watch *each, json_t *items, uint32_t most, int64_t now)
{
    uint64_t number = each->dropped;
    if (each->wanted < number)
        list_add(&items, gap_item((json_int_t)(number - each->wanted)));
    size_t unread = json_array_size(each->unread), given = 0;
    for (; given < unread && given < most; given++, number++)
        list_add(&items, json_deep_copy(json_array_get(each->unread, given)));
    bool ended = each->ending && given == unread;
    if (ended)
        list_add(&items, end_item(each->ending));
    request_reply(each->held, json_pack("{so s[II] sb}", "items", items, "cursor", (json_int_t)each->token,
                                        (json_int_t)number, "ended", ended));
    each->held = NULL;
    each->deadline = now + SILENCE_MICROS;
}

/* ---- The world's side ---- */

static void drop_oldest(watch *each)
{
    json_array_remove(each->unread, 0);
    each->dropped++;
}

static void take_note(void *context, const agent_note *note)
{
    const live_world *world = context;
    for (watch *each = world->inspection.watches; each; each = each->next) {
        if (each->actor_id != note->actor_id || each->ending)
            continue;
        if (json_array_size(each->unread) == WATCH_DECISIONS)
            drop_oldest(each);
        /* Without memory for this one, all count as dropped, so that the numbers of the later ones are right. */
        if (json_array_append_new(each->unread, json_of_decision(world, note)) != 0) {
            each->dropped += json_array_size(each->unread) + 1;
            json_array_clear(each->unread);
        }
    }
}

static void stop_tracing(live_world *world, watch *ending, const char *why)
{
    if (ending->ending)
        return;
    ending->ending = why;
    for (const watch *other = world->inspection.watches; other; other = other->next)
        if (!other->ending && other->actor_id == ending->actor_id)
            return;
    sim_trace(world->sim, ending->actor, false, NULL);
}

void watches_after_tick(live_world *world)
{
    agent_summary summary;
    sim_each_note(world->sim, take_note, world);
    for (watch *each = world->inspection.watches; each; each = each->next)
        if (!each->ending && !sim_summarize(world->sim, each->actor, &summary, NULL))
            stop_tracing(world, each, "the agent was removed");
}

static void drop(live_world *world, watch **place)
{
    watch *each = *place;
    stop_tracing(world, each, world->set->stopping ? "the daemon is stopping" : "the world is gone");
    if (each->held)
        answer(each, json_array(), WATCH_DECISIONS, 0);
    *place = each->next;
    json_decref(each->unread);
    free(each);
}

void watches_attend(live_world *world, int64_t now)
{
    for (watch **place = &world->inspection.watches; *place;) {
        watch *each = *place;
        if (each->held && (has_news(each) || now >= each->deadline))
            answer(each, json_array(), MOST_IN_A_REPLY, now);
        /* During a tick the next poll may be among the requests that are put off. */
        if (!each->held && now >= each->deadline && !world->tick.under_way)
            drop(world, place);
        else
            place = &each->next;
    }
}

int64_t watches_deadline(const live_world *world, int64_t deadline)
{
    for (const watch *each = world->inspection.watches; each; each = each->next)
        if (each->held || !world->tick.under_way)
            deadline = earlier_deadline(deadline, each->deadline);
    return deadline;
}

void watches_close(live_world *world)
{
    while (world->inspection.watches)
        drop(world, &world->inspection.watches);
}

/* ---- The watcher's side ---- */

/* The first answer comes at once, and says what the agent is doing. */
static bool begin_watch(live_world *world, struct request *request, bool resumes, error *err)
{
    found_agent found;
    if (!world_load(world, err) || !find_agent(world, request, &found, err))
        return false;
    uint32_t count = 0;
    for (const watch *each = world->inspection.watches; each; each = each->next)
        count++;
    if (count >= MOST_WATCHES)
        return FAIL(err, ERROR_LIMIT, "world \"%s\" is at its limit of %d watchers", world->name, MOST_WATCHES);
    watch *made = malloc(sizeof *made);
    json_t *unread = json_array();
    if (!made || !unread || !sim_trace(world->sim, found.actor, true, NULL)) {
        json_decref(unread);
        free(made);
        return FAIL_MEMORY(err);
    }
    *made = (watch){.next = world->inspection.watches,
                    .token = random_token(),
                    .actor_id = found.body.id,
                    .actor = found.actor,
                    .unread = unread,
                    .held = request};
    world->inspection.watches = made;
    json_t *items = json_array();
    if (resumes)
        list_add(&items, gap_item(-1));
    list_add(&items,
             json_joined(json_stamped(world, json_pack("{so ss}", "at", json_of_seconds(clock_micros(CLOCK_REALTIME)),
                                                       "kind", "state")),
                         json_of_agent(&found)));
    answer(made, items, 0, clock_micros(CLOCK_MONOTONIC));
    return true;
}

/* The watch has lapsed, or has gone with its world. */
static bool resume_watch(live_world *world, struct request *request, error *err)
{
    if (begin_watch(world, request, true, err))
        return true;
    if (err->code != ERROR_NOT_FOUND)
        return false;
    json_t *end = end_item(world->sim ? "the agent was removed" : "the world is gone");
    request_reply(request, json_pack("{s[oo] sb}", "items", gap_item(-1), end, "ended", true));
    return true;
}

bool agent_watch(live_world *world, struct session *session, struct request *request, error *err)
{
    (void)session;
    json_t *cursor = json_object_get(request->arguments, "cursor");
    json_int_t token, wanted;
    if (!cursor || json_is_null(cursor))
        return begin_watch(world, request, false, err);
    if (json_unpack(cursor, "[II!]", &token, &wanted) != 0 || wanted < 0)
        return FAIL(err, ERROR_INVALID, "\"cursor\" must be that of the last answer");
    watch *each = world->inspection.watches;
    while (each && each->token != (uint64_t)token)
        each = each->next;
    if (!each)
        return resume_watch(world, request, err);
    uint64_t end = each->dropped + json_array_size(each->unread);
    if ((uint64_t)wanted > end)
        return FAIL(err, ERROR_INVALID, "\"cursor\" must be that of the last answer");
    if (each->held)
        return FAIL(err, ERROR_CONFLICT, "another request is waiting with this cursor");
    inspection_stay(world);
    each->wanted = (uint64_t)wanted;
    while (each->dropped < each->wanted)
        drop_oldest(each);
    each->held = request;
    each->deadline = clock_micros(CLOCK_MONOTONIC) + POLL_MICROS;
    return true;
}
