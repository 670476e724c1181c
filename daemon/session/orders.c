#include "daemon/session/orders.h"

#include "daemon/session/failover.h"
#include "daemon/session/session.h"
#include "daemon/world/entries.h"
#include "daemon/world/offline_time.h"
#include "daemon/world/revisions.h"
#include "daemon/world/stats.h"
#include "daemon/world/tick.h"

/* ---- Replies ---- */

static void post_round(live_world *world, struct session *driver)
{
    reply_begin(&driver->reply, REPLY_ROUND, world->tick.questions);
    updates_of_catalog(&driver->reply.updates);
    updates_of_keys(&driver->reply.updates);
    failover_give_entries(world, driver, &driver->reply.updates.bytes);
    world->tick.deadline = clock_micros(CLOCK_MONOTONIC) + driver->answer_micros;
}

static void post_events(live_world *world, struct session *driver)
{
    update_writer *updates = &driver->reply.updates;
    reply_begin_with_events(&driver->reply, buffer_span(&world->driver_state.events));
    updates_of_catalog(updates);
    updates_of_keys(updates);
    if (driver->needs_blackboards)
        updates_of_blackboards(updates);
    updates_of_poses(updates, driver->needs_blackboards);
    driver->needs_blackboards = false;
    buffer_put(&updates->bytes, world->driver_state.updates.bytes, world->driver_state.updates.size);
    failover_give_entries(world, driver, &updates->bytes);
}

/* For a driver that has resumed, and may have missed any part of the last reply. */
static void repeat_reply(live_world *world, struct session *driver)
{
    if (world->tick.under_way)
        reply_rewind_round(&driver->reply, world->tick.questions);
    else
        post_events(world, driver);
}

/* ---- Orders ---- */

static bool begin_tick(live_world *world, const order_head *order, span batch, error *err)
{
    if (world->tick.under_way || (world->driver->reply.open && world->driver->reply.kind != REPLY_REFRESH))
        return FAIL(err, ERROR_PROTOCOL, "it began a tick before the last was over");
    tick_head head = {order->dt, order->dt_fraction, worlds_real_time(world->set),
                      revision_number(world_coming_revision(world))};
    return world_apply(world, (journal_entry){ENTRY_TICK, ENTRY_HEAD(head), batch}, err);
}

static bool take_answers(live_world *world, span answers, error *err)
{
    if (world->driver->reply.open || !answers.size)
        return FAIL(err, ERROR_PROTOCOL, "its answers fit no round");
    return world_apply(world, (journal_entry){.kind = ENTRY_ANSWERS, .body = answers}, err);
}

static bool advance_tick(live_world *world, const order_head *order, span body, error *err)
{
    struct session *driver = world->driver;
    int64_t start = stats_clock_nanos();
    bool applied = order->kind == ORDER_TICK ? begin_tick(world, order, body, err) : take_answers(world, body, err);
    if (world->broken)
        return FAIL(err, ERROR_MEMORY, OUT_OF_MEMORY_IN_A_TICK);
    if (!applied)
        return false;
    pool_rest(world->set->pool);
    if (world->tick.under_way)
        post_round(world, driver);
    else
        post_events(world, driver);
    driver->order_nanos = stats_clock_nanos() - start;
    world->tick.busy_nanos += driver->order_nanos;
    if (!world->tick.under_way)
        world_report_tick(world);
    return true;
}

/* Answers the order: as the reply to the request, or with NULL through the link. The order may lie in shared memory. */
static bool carry_out(live_world *world, span order, struct request *request, error *err)
{
    struct session *driver = world->driver;
    reader in = reader_of(order);
    order_head head;
    reader_copy(&in, &head, sizeof head);
    if (driver->held.is_held)
        return FAIL(err, ERROR_PROTOCOL, "it sent an order out of turn");
    if (head.kind == ORDER_MORE) {
        if (!driver->reply.open || !driver->reply_is_to_order)
            return FAIL(err, ERROR_PROTOCOL, "it asked for a part too many");
        if (request)
            session_reply_with_part(world, driver, request, json_object());
        return request || session_send_part(world, driver, err);
    }
    if (head.kind == ORDER_REPEAT && driver->needs_blackboards)
        repeat_reply(world, driver);
    else if (head.kind != ORDER_TICK && head.kind != ORDER_ANSWERS)
        return FAIL(err, ERROR_PROTOCOL, "its order is malformed");
    else if (!advance_tick(world, &head, in.rest, err))
        return false;
    driver->reply_is_to_order = true;
    session_deliver(world, request, request ? json_object() : NULL, false);
    return true;
}

bool tick_take_request(live_world *world, struct session *session, struct request *request, error *err)
{
    if (session != world->driver || session->linked)
        return FAIL(err, ERROR_DENIED, "only a driver without shared memory ticks by request");
    if (carry_out(world, request->bytes, request, err))
        return true;
    session_end(world, session, err);
    session_explain_absence(world->set, request, err);
    return false;
}

void tick_serve_link(live_world *world, bool drain)
{
    struct session *driver = world->driver;
    if (!driver || !driver->linked || world->broken)
        return;
    span order;
    error err;
    if ((drain && !link_drain(&driver->link, &err)) || !link_receive(&driver->link, &order, &err) ||
        (order.bytes && !carry_out(world, order, NULL, &err)))
        session_end_for_link(world, &err);
}
