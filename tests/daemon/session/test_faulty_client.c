/* A game with a memory bug. These tests reach into their own copse_world to spoil what it sends. */
#include "tests/support/game.h"

#include "core/base/hash.h"
#include "libclient/world/batch.h"
#include "libclient/world/calls.h"
#include "libclient/world/session.h"

#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

/* Checks that the session has ended for this cause with no tick, and attaches again. */
static void check_ended(game *playing, copse_status status, const char *cause, copse_transport transport)
{
    CHECK_FAILS(playing->client, status, COPSE_ERR_SESSION_ENDED, cause);
    copse_detach(playing->world);
    playing->world = attach(playing->client, (copse_world_def){.transport = transport});
    CHECK(info(playing->world).tick == 0 && info(playing->world).actors == 0);
}

OVER_BOTH(a_batch_that_is_cut_short_does_not_count)
{
    game playing = game_start(NULL, (copse_world_def){.transport = transport});
    spawn(playing.world, 1, "guard", NULL);
    playing.world->inputs.cursor -= 8;
    check_ended(&playing, copse_tick(playing.world, TICK), "byte 64 is malformed", transport);
    spawn(playing.world, 1, "guard", NULL);
    memset(playing.world->inputs.start + sizeof(order_head) + offsetof(input_record, tail), 0xFF, sizeof(uint32_t));
    check_ended(&playing, copse_tick(playing.world, TICK), "byte 0 is malformed", transport);
}

/* Sends what the segment holds, whatever that is. */
static copse_status send_as_it_is(copse_world *world, order_head head, size_t size)
{
    memcpy(world->inputs.start, &head, sizeof head);
    REQUIRE(link_send(&world->link, size, NULL));
    inputs_forget(world);
    world->phase = PHASE_WAITING;
    return copse_tick_end(world);
}

static void orders_out_of_turn_or_out_of_bounds_end_the_session(void)
{
    const struct {
        order_head head;
        size_t size;
        const char *cause;
    } cases[] = {{{.kind = ORDER_TICK}, 1U << 30, "head of the shared memory"},
                 {{.kind = ORDER_TICK}, 3, "order is malformed"},
                 {{.kind = ORDER_TICK, .dt = -1}, 16, "dt"},
                 {{.kind = ORDER_ANSWERS}, 17, "fit no round"},
                 {{.kind = ORDER_MORE}, 16, "part too many"}};
    game playing = game_start(NULL, (copse_world_def){0});
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        spawn(playing.world, 1, "guard", NULL);
        check_ended(&playing, send_as_it_is(playing.world, cases[i].head, cases[i].size), cases[i].cause, 0);
    }
}

static void a_segment_cannot_be_truncated(void)
{
    game playing = game_start(NULL, (copse_world_def){0});
    spawn(playing.world, 1, "guard", NULL);
    shm_link *link = &playing.world->link;
    CHECK(ftruncate(link->handover, 0) != 0);
    close(link->handover);
    link->handover = memfd_create("unsealed", MFD_CLOEXEC);
    REQUIRE(ftruncate(link->handover, 4096) == 0);
    check_ended(&playing, copse_tick(playing.world, TICK), "sealed", 0);
    tick(playing.world);
    CHECK(mprotect(playing.world->link.in.bytes, 4096, PROT_READ | PROT_WRITE) != 0);
}

static void a_writer_cannot_pass_for_the_driver(void)
{
    game playing = game_start(NULL, (copse_world_def){0});
    copse_actor guard = spawn(playing.world, 1, "guard", NULL);
    tick(playing.world);
    copse_world *writer = attach(playing.client, (copse_world_def){.role = COPSE_WRITER});
    MUST(writer, inputs_put_for(writer, guard, (input_record){.kind = INPUT_REMOVE_ACTOR}));
    CHECK_FAILS(playing.client, copse_submit(writer), COPSE_ERR_DENIED, "only the driver");
    CHECK_INT(world_call(writer, "session.tick", json_object(), (span){0}, NULL), COPSE_ERR_DENIED);
    CHECK_TEXT(tick(playing.world), "");
}

typedef struct scribbler {
    char *bytes;
    size_t size;
    uint64_t random;
    atomic_bool stop;
} scribbler;

/* The race is the point. */
__attribute__((no_sanitize("thread"))) static void *scribble(void *argument)
{
    scribbler *pen = argument;
    while (!pen->stop) {
        uint64_t draw = random_next(&pen->random);
        size_t at = draw % pen->size;
        /* Mostly it spares the framing, so that the tick gets under way. */
        if (at % sizeof(input_record) >= offsetof(input_record, actor) || draw >> 48 == 0)
            ((volatile char *)pen->bytes)[at] = (char)(draw >> 32);
    }
    return NULL;
}

static void tick_while_scribbling(copse_world *world, uint64_t seed)
{
    copse_actor guard = spawn(world, 1, "guard", NULL);
    tick(world);
    for (int32_t i = 0; i < 500; i++) {
        copse_set_int(world, guard, name(world, "Health"), i);
        copse_set_text(world, guard, name(world, "Note"), "a note of thirty-two bytes, just");
        copse_set_actor(world, guard, name(world, "Enemy"), guard);
        copse_set_cooldown(world, guard, name(world, "Hunt"), i, true);
        copse_set_position(world, guard, (copse_vec3){1, 2, 3});
    }
    scribbler pen = {world->inputs.start + sizeof(order_head), inputs_written(world).size, seed, false};
    pthread_t thread;
    MUST(world, copse_tick_begin(world, TICK));
    REQUIRE(pthread_create(&thread, NULL, scribble, &pen) == 0);
    copse_status status = copse_tick_end(world);
    /* Again, on what the scribbler has left and is still spoiling. */
    if (status == COPSE_OK && inputs_grow(world, pen.size) == COPSE_OK)
        status = send_as_it_is(world, (order_head){.kind = ORDER_TICK}, sizeof(order_head) + pen.size);
    pen.stop = true;
    pthread_join(thread, NULL);
    CHECK(status == COPSE_OK || status == COPSE_ERR_SESSION_ENDED);
}

static void scribbling_during_a_tick_hurts_no_other_session(void)
{
    game playing = game_start(NULL, (copse_world_def){0});
    spawn(playing.world, 1, "guard", NULL);
    for (uint64_t seed = 0; seed < 12; seed++) {
        copse_world *spoilt = attach(playing.client, (copse_world_def){.name = "spoilt", .start = COPSE_START_FRESH});
        tick_while_scribbling(spoilt, seed);
        copse_detach(spoilt);
        await_reply(playing.client, "world.list", NULL, "\"loaded\":false");
        CHECK_CONTAINS(ask(playing.client, "world.show", "{\"world\":\"spoilt\"}"), "\"agents\":1");
    }
    CHECK_TEXT(tick(playing.world), "1 start Idle");
    CHECK_INT(daemon_stop(playing.daemon, SIGTERM), 0);
}

TEST_MAIN(TEST(a_batch_that_is_cut_short_does_not_count), TEST(orders_out_of_turn_or_out_of_bounds_end_the_session),
          TEST(a_segment_cannot_be_truncated), TEST(a_writer_cannot_pass_for_the_driver),
          TEST(scribbling_during_a_tick_hurts_no_other_session))
