/* Random games, with writers, operators, reloads and kills. The past must show each tick as it was shown live, and so
 * must a recording. COPSE_PAST_ROUNDS sets how many are played, and COPSE_PAST_SEED the first. */
#include "core/base/hash.h"
#include "tests/support/looking.h"
#include "tests/support/random_documents.h"

#include <signal.h>
#include <stdlib.h>

enum { CAST = 6, CROWD = 300, TICKS = 70, USUAL_ROUNDS = 2 };

typedef struct random_game {
    game playing;
    copse_client *admin;
    copse_world *writer;
    uint64_t random;
    copse_actor cast[CAST];
    bool is_present[CAST];
    uint64_t runs[CAST];
    const char *shown[TICKS + 1], *hashes[TICKS + 1];
    buffer starts; /* Of the first agent's actions, as the game heard of them. */
} random_game;

static uint32_t below(random_game *self, uint32_t count)
{
    return (uint32_t)(random_next(&self->random) % count);
}

static void answer_at_random(void *context, copse_world *world, const copse_question *questions, size_t count,
                             bool *answers)
{
    (void)world, (void)questions;
    for (size_t i = 0; i < count; i++)
        answers[i] = below(context, 4);
}

static void push_trees(random_game *self, uint64_t seed)
{
    random_documents made = random_documents_of(seed, 14, true);
    REQUIRE(!copse_push_tree_texts(self->admin, made.texts, 3));
}

/* The first agent stays. */
static void change_cast(random_game *self, uint32_t which)
{
    copse_world *world = self->playing.world;
    if (self->is_present[which])
        MUST(world, copse_remove_actor(world, self->cast[which], below(self, 2)));
    else
        self->cast[which] = spawn(world, which + 1, "top", formatted("npc%u", which));
    self->is_present[which] ^= true;
    self->runs[which] = 0;
}

static void write_inputs(random_game *self)
{
    copse_world *world = self->playing.world;
    for (uint32_t i = 0; i < CAST; i++) {
        copse_actor actor = self->cast[i];
        uint32_t choice = self->is_present[i] ? below(self, 12) : UINT32_MAX, other = below(self, CAST);
        copse_vec3 place = {(float)below(self, 400) - 200, (float)below(self, 400) - 200, 0};
        if (choice < 3 && self->runs[i])
            MUST(world, copse_finish(world, actor, self->runs[i], below(self, 3) ? COPSE_SUCCESS : COPSE_FAILURE));
        else if (choice == 3)
            MUST(world, copse_set_int(world, actor, name(world, "Count"), (int32_t)below(self, 10)));
        else if (choice < 6 && self->is_present[other])
            MUST(world, copse_set_actor(world, actor, name(world, choice == 4 ? "Foe" : "Friend"), self->cast[other]));
        else if (choice < 9)
            MUST(world, copse_set_position(world, actor, place));
        else if (choice == 9)
            MUST(world, copse_set_vector(world, actor, name(world, "Home"), place));
        else if (choice == 10)
            MUST(world,
                 copse_set_subtree(world, actor, name(world, "Job"), name(world, below(self, 2) ? "job" : "part")));
    }
    if (!below(self, 8))
        change_cast(self, 1 + below(self, CAST - 1));
}

static void interfere(random_game *self, uint32_t number)
{
    uint32_t choice = below(self, 24);
    copse_status status;
    if (number % 25 == 10)
        push_trees(self, self->random);
    if (choice == 0)
        ask(self->admin, "agent.set",
            formatted("{\"world\":\"w\",\"actor\":1,\"key\":\"Count\",\"value\":%u}", below(self, 10)));
    if (choice == 1)
        ask(self->admin, "cooldown.set", "{\"world\":\"w\",\"actor\":1,\"tag\":\"Shout\",\"seconds\":0.5}");
    if (choice == 2 || choice == 3) {
        MUST(self->writer,
             copse_set_int(self->writer, self->cast[0], name(self->writer, "Count"), (int32_t)below(self, 10)));
        ONCE_BACK(status, copse_submit(self->writer));
        MUST(self->writer, status);
    }
    if (choice == 4)
        MUST(self->playing.world, copse_sync(self->playing.world, true));
    if (number % 20 == 15) {
        daemon_stop(self->playing.daemon, below(self, 4) ? SIGKILL : SIGTERM);
        daemon_start_again(self->playing.daemon);
        self->admin = daemon_connect(self->playing.daemon, "operator");
    }
}

/* The list, and each agent of the cast. A refusal counts by its status. */
static const char *look(copse_client *client, const char *moment)
{
    const char *all = ask(client, "agent.list", formatted("{\"world\":\"w\",\"limit\":12%s}", moment));
    for (uint32_t i = 0; i < CAST; i++) {
        copse_reply reply;
        copse_status status = copse_request(
            client, "agent.show", formatted("{\"world\":\"w\",\"actor\":\"npc%u\"%s}", i, moment), NULL, &reply);
        all = formatted("%s\n%d %s", all, status, status ? "" : reply.json);
    }
    return all;
}

static void play_tick(random_game *self, uint32_t number)
{
    copse_world *world = self->playing.world;
    copse_status status;
    ONCE_BACK(status, copse_tick(world, TICK));
    MUST(world, status);
    copse_event_list list = copse_events(world);
    for (const copse_event *event = list.items; event < list.items + list.count; event++) {
        if (event->kind == COPSE_EVENT_START && event->user <= CAST)
            self->runs[event->user - 1] = event->run;
        if (event->kind == COPSE_EVENT_START && event->user == 1)
            buffer_printf(&self->starts, "%u start %s\n", number, copse_name_text(world, event->name));
    }
    self->shown[number] = look(self->admin, "");
    self->hashes[number] = ask(self->admin, "world.hash", "{\"world\":\"w\"}");
}

/* The texts are long, so only the place where they part is shown. */
static void check_same(uint32_t number, const char *past, const char *live)
{
    size_t same = 0;
    while (past[same] && past[same] == live[same])
        same++;
    size_t from = same > 200 ? same - 200 : 0;
    CHECK_TEXT(formatted("tick %u: %.400s", number, past + from), formatted("tick %u: %.400s", number, live + from));
}

static void check_tick(const random_game *self, copse_client *client, uint32_t number)
{
    check_same(number, look(client, formatted(",\"at\":%u", number)), self->shown[number]);
    CHECK_TEXT(ask(client, "world.hash", formatted("{\"world\":\"w\",\"at\":%u}", number)), self->hashes[number]);
}

static void check_history(random_game *self)
{
    json_t *all =
        json_object_get(must_request(self->admin, "agent.history", "{\"world\":\"w\",\"actor\":1}"), "decisions");
    const char *starts = "";
    for (size_t i = 0; i < json_array_size(all); i++) {
        const json_t *each = json_array_get(all, i);
        const char *task = text_in(each, "text");
        CHECK(strcmp(text_in(each, "kind"), "gap") != 0);
        if (strcmp(text_in(each, "kind"), "start") == 0 && strstr("Walk Swing Guard", task))
            starts = formatted("%s%lld start %s\n", starts, json_integer_value(json_object_get(each, "tick")), task);
    }
    CHECK_TEXT(starts, buffer_text(&self->starts));
}

static void check_recording(random_game *self)
{
    const char *file = formatted("%s/w.rec", scratch_folder());
    REQUIRE(daemon_cli(self->playing.daemon, "world record w -o %s", file).status == 0);
    shell_result ran = shell("COPSE_SIMD=scalar copse replay %s --verify --workers 3", file);
    CHECK_CONTAINS(ran.out, formatted("verified %d ticks and ", TICKS));
    CHECK_CONTAINS(ran.out, "with 3 workers and the scalar kernels");
    copse_client *client;
    REQUIRE(!try_connect((copse_client_def){.private_daemon = true}, &client));
    REQUIRE(!copse_request(client, "recording.open", NULL, &(copse_bytes){file, strlen(file)}, NULL));
    for (uint32_t number = 1 + below(self, 7); number <= TICKS; number += 7)
        check_tick(self, client, number);
}

static void free_game(void *resource)
{
    random_game *self = resource;
    buffer_free(&self->starts);
    free(self);
}

static void play_round(uint64_t seed)
{
    random_game *self = calloc(1, sizeof *self);
    REQUIRE(self);
    suite_defer(free_game, self);
    self->random = seed;
    self->playing = game_start(seed % 2 ? "{workers: 1}" : "{workers: 2, checkpoint_seconds: 0.01}",
                               (copse_world_def){.check = answer_at_random, .check_context = self});
    self->admin = daemon_connect(self->playing.daemon, "operator");
    push_trees(self, seed);
    for (uint32_t i = 0; i < CAST; i++)
        change_cast(self, i);
    /* More than one chunk, so that workers have something to share. */
    for (uint32_t i = 0; i < CROWD; i++)
        spawn(self->playing.world, 100 + i, "top", NULL);
    play_tick(self, 1);
    self->writer = attach(daemon_connect(self->playing.daemon, "senses"), (copse_world_def){.role = COPSE_WRITER});
    name(self->writer, "Count");
    for (uint32_t number = 2; number <= TICKS; number++) {
        write_inputs(self);
        interfere(self, number);
        play_tick(self, number);
        if (!below(self, 10))
            check_tick(self, self->admin, 1 + below(self, number));
    }
    for (uint32_t number = 1; number <= TICKS; number++)
        check_tick(self, self->admin, number);
    check_history(self);
    check_recording(self);
    daemon_stop(self->playing.daemon, SIGKILL);
}

static void the_past_shows_each_tick_as_it_was_shown_live(void)
{
    uint64_t seed = suite_number_from("COPSE_PAST_SEED", 1);
    for (uint64_t left = suite_number_from("COPSE_PAST_ROUNDS", USUAL_ROUNDS); left > 0; left--)
        play_round(seed++);
}

TEST_MAIN(TEST(the_past_shows_each_tick_as_it_was_shown_live))
