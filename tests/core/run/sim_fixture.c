#include "tests/core/run/sim_fixture.h"

#include "core/run/snapshot.h"
#include "core/tree/tree_set_check.h"
#include "schema/doc/tree_reader.h"

static void free_tree(void *tree)
{
    tree_def_free(tree);
}

tree_set stage_trees(const char *const *documents)
{
    const tree_def **trees = calloc(STAGE_MOST_TREES, sizeof *trees);
    REQUIRE(trees);
    suite_defer(free, trees);
    tree_set set = {trees, 0};
    report found = {0};
    for (; documents[set.count]; set.count++) {
        tree_def *tree = tree_parse(span_of(documents[set.count]), "tree", &found);
        suite_defer(free_tree, tree);
        trees[set.count] = tree;
    }
    bool valid = !found.errors && tree_set_check(set, &found);
    buffer errors = {0};
    report_print(&found, &errors);
    CHECK_TEXT(buffer_text(&errors), "");
    buffer_free(&errors);
    report_free(&found);
    REQUIRE(valid);
    return set;
}

static void free_stage(void *data)
{
    stage *play = data;
    sim_destroy(play->world);
    ARRAY_FREE(play->last);
    ARRAY_FREE(play->answers);
    buffer_free(&play->trace);
    free(play);
}

stage *stage_create_with(sim_def def, uint32_t events)
{
    stage *play = calloc(1, sizeof *play);
    REQUIRE(play);
    suite_defer(free_stage, play);
    def.most_actors = 100000;
    *play = (stage){.world = sim_create(&def), .def = def, .events = events};
    REQUIRE(play->world);
    sim_subscribe(play->world, events);
    stage_begin(play);
    return play;
}

stage *stage_create(const char *const *documents)
{
    return stage_create_with((sim_def){.trees = stage_trees(documents)}, ALL_EVENTS & ~(1U << EVENT_CHECK));
}

name_id name(stage *play, const char *text)
{
    return sim_name(play->world, span_of(text), NULL);
}

actor_ref stage_spawn(stage *play, const char *tree)
{
    actor_ref actor = {sim_get_info(play->world).slots, 1};
    REQUIRE(sim_add_actor(play->world, actor,
                          &(sim_actor){.id = actor.slot + 1, .forward = {1, 0, 0}, .radius = 34, .half_height = 88},
                          NULL));
    REQUIRE(!tree ||
            sim_add_agent(play->world, actor, &(sim_agent){.tree = name(play, tree), .user = actor.slot + 1}, NULL));
    return actor;
}

void stage_set(stage *play, actor_ref actor, const char *key, key_value value)
{
    REQUIRE(sim_write_key(play->world, actor, name(play, key), &value, true, NULL));
}

typedef struct key_search {
    name_id wanted;
    key_value value;
    bool found;
} key_search;

static void ignore_layout(void *context, actor_ref actor, uint32_t layout)
{
    (void)context, (void)actor, (void)layout;
}

static void keep_key(void *context, actor_ref actor, name_id key, const key_value *value)
{
    (void)actor;
    key_search *search = context;
    if (key != search->wanted)
        return;
    search->found = true;
    search->value = *value;
    search->value.text.bytes = formatted("%.*s", (int)value->text.size, value->text.bytes);
}

key_value stage_get(stage *play, actor_ref actor, const char *key)
{
    key_search search = {.wanted = name(play, key)};
    sim_read_blackboard(play->world, actor, &(blackboard_listener){&search, ignore_layout, keep_key});
    REQUIRE(search.found);
    return search.value;
}

static void take_key_updates(stage *play)
{
    if (play->listener.key)
        sim_take_key_updates(play->world, &play->listener);
}

void stage_run(stage *play)
{
    play->rounds = play->questions = 0;
    for (size_t count = sim_run(play->world); count; count = sim_answer(play->world, play->answers.items)) {
        REQUIRE(ARRAY_RESERVE(play->answers, count));
        take_key_updates(play);
        tick_question question;
        for (size_t i = 0; i < count; i++) {
            REQUIRE(sim_read_questions(play->world, &question, 1) == 1);
            play->answers.items[i] = play->answer && play->answer(play, &question);
        }
        play->rounds++;
        play->questions += (uint32_t)count;
    }
    take_key_updates(play);
    size_t count = sim_unread_events(play->world);
    REQUIRE(ARRAY_RESERVE(play->last, count));
    play->last.count = (uint32_t)sim_read_events(play->world, play->last.items, count);
}

void stage_begin(stage *play)
{
    REQUIRE(sim_begin_tick(play->world, STAGE_DT, NULL));
}

const char *stage_trace(stage *play)
{
    buffer *text = &play->trace;
    buffer_clear(text);
    ARRAY_EACH (event, play->last) {
        buffer_printf(text, "%s", text->size ? ", " : "");
        if (event->user > 1)
            buffer_printf(text, "%d:", (int)event->user);
        buffer_printf(text, "%s%s %s", event->flags & EVENT_FLAG_RESUMED ? "resumed " : "",
                      event_kind_names[event->kind], sim_catalog(play->world)->nodes.items[event->node - 1].name);
        if (event->result)
            buffer_printf(text, " %s", result_names[event->result]);
    }
    return buffer_text(text);
}

const char *stage_tick(stage *play)
{
    stage_run(play);
    stage_begin(play);
    return stage_trace(play);
}

int stage_wait(stage *play, int most)
{
    int ticks = 1;
    while (!*stage_tick(play) && ticks < most)
        ticks++;
    return ticks;
}

static void put_cooldown(void *world, const sim_cooldown *cooldown)
{
    CHECK(sim_put_cooldown(world, cooldown, NULL));
}

void stage_restore(stage *play)
{
    sim *restored = sim_create(&play->def);
    sim_snapshot *snapshot = snapshot_create();
    REQUIRE(restored && snapshot && snapshot_take(snapshot, play->world, true));
    buffer bytes = {0};
    error err = {0};
    for (uint32_t i = 0; i < snapshot_page_count(snapshot); i++) {
        buffer_clear(&bytes);
        snapshot_encode(snapshot, i, &bytes);
        sim_restore_page(restored, snapshot_page_at(snapshot, i).key, buffer_span(&bytes), &err);
    }
    CHECK_TEXT(err.text, "");
    for (uint32_t i = 0; i < snapshot_page_count(snapshot); i++)
        snapshot_each_cooldown(snapshot, i, put_cooldown, restored);
    buffer_free(&bytes);
    snapshot_destroy(snapshot);
    sim_destroy(play->world);
    play->world = restored;
    sim_subscribe(restored, play->events);
}
