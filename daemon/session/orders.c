#include "daemon/session/orders.h"

#include "daemon/session/session.h"
#include "daemon/world/revisions.h"
#include "schema/wire/inputs.h"

static int64_t clock_nanos(void)
{
    struct timespec time = {0};
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000 * MICROS_PER_SECOND + time.tv_nsec;
}

/* ---- Beginning ---- */

static void reload(live_world *world)
{
    revision *coming = world_coming_revision(world), *former = world->running;
    if (revision_number(coming) == revision_number(former))
        return;
    sim_reload(world->sim, revision_trees(coming));
    world->running = revision_retain(coming);
    revision_release(former);
    world->inputs.trees_may_differ = true;
}

/* Only memory can be lacking. What agents decide on the wrong meshes or doors must not be kept. */
static void update_nav(live_world *world)
{
    world->broken |= !world_update_nav(world, NULL);
}

static void apply_queue(live_world *world)
{
    ARRAY_EACH (batch, world->queue.batches) {
        struct session *writer = session_find(world, batch->token);
        refusals unheard = {0};
        world->tick.refused_inputs +=
            apply_batch(&world->inputs, buffer_span(&batch->records), false, writer ? &writer->refused : &unheard);
        if (unheard.count)
            log_warning("world \"%s\" refused %u queued inputs; the first: %s", world->name, unheard.count,
                        unheard.first.text);
    }
    input_queue_clear(&world->queue);
}

static bool begin_tick(live_world *world, int64_t dt, span batch, error *err)
{
    if (world->tick.under_way || (world->driver->reply.open && world->driver->reply.kind != REPLY_REFRESH))
        return FAIL(err, ERROR_PROTOCOL, "it began a tick before the last was over");
    if (dt < 0 || dt > LIMIT_DURATION_MICROS)
        return FAIL(err, ERROR_PROTOCOL, "its dt is out of range");
    /* A batch counts only if it is whole. */
    if (!inputs_check(batch, SENDER_DRIVER, err) || !sim_begin_tick(world->sim, dt, err))
        return false;
    reload(world);
    world->inputs.trees = revision_trees(world->running);
    update_nav(world);
    world->tick = (open_tick){.under_way = true};
    world->checkpointer.dirty = true;
    world->tick.refused_inputs = apply_batch(&world->inputs, batch, true, &world->driver->refused);
    apply_queue(world);
    if (world->nav.areas_changed)
        update_nav(world);
    world->tick.questions = sim_run(world->sim);
    return true;
}

/* ---- Ending ---- */

static void end_tick(live_world *world, size_t events)
{
    world->tick.under_way = false;
    ARRAY_FREE(world->inputs.needs_resync);
    if (world->inputs.trees_may_differ)
        world_note_assets_in_use(world);
    world->set->inspector->after_tick(world);
    stats_count_tick(world, events);
    world->broken |= world->stats.info.broken;
}

void tick_abandon(live_world *world)
{
    if (!world->tick.under_way)
        return;
    while (world->tick.questions) {
        world->tick.questions = sim_answer(world->sim, NULL);
        world->tick.all_questions += world->tick.questions;
        updates_discard(world->sim);
    }
    end_tick(world, sim_unread_events(world->sim));
}

/* ---- Orders ---- */

static void post_round(live_world *world, struct session *driver)
{
    reply_begin(&driver->reply, REPLY_ROUND, world->tick.questions);
    updates_of_catalog(&driver->reply.updates);
    updates_of_keys(&driver->reply.updates);
    world->tick.all_questions += world->tick.questions;
    world->tick.deadline = clock_micros(CLOCK_MONOTONIC) + driver->answer_micros;
}

static void post_events(live_world *world, struct session *driver)
{
    update_writer *updates = &driver->reply.updates;
    reply_begin(&driver->reply, REPLY_DONE, sim_unread_events(world->sim));
    updates_of_catalog(updates);
    updates_of_keys(updates);
    ARRAY_EACH (actor, world->inputs.needs_resync)
        updates_of_correction(updates, *actor);
    updates_of_paths(updates);
    updates_of_refusals(updates, &driver->refused);
}

static bool take_answers(live_world *world, span answers, error *err)
{
    if (!world->tick.under_way || world->driver->reply.open || answers.size != world->tick.questions)
        return FAIL(err, ERROR_PROTOCOL, "its answers fit no round");
    world->tick.questions = sim_answer(world->sim, (const uint8_t *)answers.bytes);
    return true;
}

/* Leaves the driver's reply pending. The order may lie in shared memory. */
static bool carry_out(live_world *world, span order, error *err)
{
    struct session *driver = world->driver;
    reader in = reader_of(order);
    order_head head;
    reader_copy(&in, &head, sizeof head);
    if (head.kind == ORDER_MORE)
        return (driver->reply.open && driver->reply_is_to_order) ||
               FAIL(err, ERROR_PROTOCOL, "it asked for a page too many");
    if (head.kind != ORDER_TICK && head.kind != ORDER_ANSWERS)
        return FAIL(err, ERROR_PROTOCOL, "its order is malformed");
    int64_t start = clock_nanos();
    if (!(head.kind == ORDER_TICK ? begin_tick(world, head.dt, in.rest, err) : take_answers(world, in.rest, err)))
        return false;
    pool_rest(world->set->pool);
    driver->reply_is_to_order = true;
    if (world->tick.questions)
        post_round(world, driver);
    else
        post_events(world, driver);
    driver->order_nanos = clock_nanos() - start;
    world->tick.busy_nanos += driver->order_nanos;
    if (!world->tick.questions)
        end_tick(world, driver->reply.items_left);
    return !world->broken ||
           FAIL(err, ERROR_MEMORY, "memory ran out in a tick, and the world is back at its last checkpoint");
}

bool tick_take_request(live_world *world, struct session *session, struct request *request, error *err)
{
    if (session != world->driver || session->linked)
        return FAIL(err, ERROR_DENIED, "only a driver without shared memory ticks by request");
    if (carry_out(world, request->bytes, err)) {
        session_reply_with_part(world, session, request, json_object());
        return true;
    }
    session_end(world, session, err);
    session_explain_absence(world->set, request, err);
    return false;
}

void tick_serve_link(live_world *world, bool drain)
{
    struct session *driver = world->driver;
    if (!driver || !driver->linked)
        return;
    span order;
    error err;
    if ((!drain || link_drain(&driver->link, &err)) && link_receive(&driver->link, &order, &err) &&
        (!order.bytes || (carry_out(world, order, &err) && session_send_part(world, driver, &err))))
        return;
    if (err.code == ERROR_NO_DAEMON)
        error_set(&err, ERROR_SESSION_ENDED, "its process has gone");
    session_end(world, driver, &err);
}
