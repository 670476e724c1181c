/* Sessions: what a game's typed calls send. */
#include "tests/compat/game/game.h"

#include <math.h>
#include <string.h>

static copse_world *world;
static copse_actor bob, wolf;

static copse_name name(const char *text)
{
    return copse_name_of(world, text);
}

static void see_all(void *context, copse_world *asking, const copse_question *asked, size_t count, bool *answers)
{
    (void)context, (void)asked;
    copse_name_of(asking, "NamedInARound");
    memset(answers, true, count);
}

/* Acknowledges latent aborts. */
static void tick(int times)
{
    while (times--) {
        MUST(copse_tick(world, 0.25));
        copse_event_list events = copse_events(world);
        for (const copse_event *event = events.items; event < events.items + events.count; event++)
            if (event->kind == COPSE_EVENT_ABORT && event->flags & COPSE_FLAG_LATENT)
                MUST(copse_finish(world, event->actor, event->run, COPSE_SUCCESS));
    }
}

static copse_actor add_actor(uint64_t id, const char *actor_name)
{
    copse_actor_def def = copse_default_actor_def();
    def.id = id;
    def.name = actor_name;
    def.position = (copse_vec3){2, 4, 0};
    def.forward = (copse_vec3){0, 1, 0};
    def.class_name = name("Creature");
    copse_actor actor;
    MUST(copse_add_actor(world, &def, &actor));
    return actor;
}

static void write_bodies(void)
{
    const float places[] = {2, 3, 0, 5, 6, 0}, broken[] = {NAN, 0, 0};
    MUST(copse_set_positions(world, 0, 2, places, 3 * sizeof(float)));
    MUST(copse_set_forwards(world, 0, 2, places, 3 * sizeof(float)));
    MUST(copse_set_positions(world, 1, 1, broken, sizeof broken));
    MUST(copse_set_forward(world, bob, (copse_vec3){1, 0, 0}));
    MUST(copse_set_size(world, wolf, 0.25F, 0.5F));
    MUST(copse_set_tags(world, wolf, &(copse_name){name("State.Hungry")}, 1));
    MUST(copse_define_class(world, name("Wolf"), name("Creature")));
    MUST(copse_set_actor_class(world, wolf, name("Wolf")));
}

static void write_keys(void)
{
    MUST(copse_set_int(world, bob, name("Ammo"), -7));
    MUST(copse_set_float(world, bob, name("Rest"), 1.5F));
    MUST(copse_set_text(world, bob, name("Mood"), "calm"));
    MUST(copse_set_text(world, bob, name("Title"), "Sir"));
    MUST(copse_set_text(world, bob, name("Motto"), "Semper vigilans"));
    MUST(copse_set_text(world, bob, name("Kind"), "Wolf"));
    MUST(copse_set_vector(world, bob, name("Post"), (copse_vec3){10, 3, 0}));
    MUST(copse_set_vector(world, bob, name("Facing"), (copse_vec3){0, 90, 0}));
    MUST(copse_set_actor(world, bob, name("Enemy"), wolf));
}

static void walk_and_fight(void)
{
    copse_agent_def mind = copse_default_agent_def();
    mind.tree = name("guard");
    mind.user = 0x1122334455667788;
    mind.seed = 5;
    mind.has_seed = true;
    MUST(copse_add_agent(world, bob, &mind));
    write_bodies();
    write_keys();
    MUST(copse_set_subtree(world, bob, name("Job"), name("nap")));
    MUST(copse_set_cooldown(world, bob, name("Shout"), 30, false));
    MUST(copse_set_cooldown(world, bob, name("Shout"), 10, true));
    tick(3);
    MUST(copse_set_position(world, bob, (copse_vec3){10, 3, 0}));
    tick(4);
    MUST(copse_set_bool(world, bob, name("Alarm"), true));
    tick(2);
    MUST(copse_publish(world, bob, name("CanSee"), false));
    tick(2);
    MUST(copse_unpublish(world, bob, name("CanSee")));
    MUST(copse_set_user(world, bob, 9));
    MUST(copse_pause_agent(world, bob, true));
    tick(1);
    MUST(copse_pause_agent(world, bob, false));
    MUST(copse_restart_agent(world, bob, 0));
    tick(2);
}

static void ask(void)
{
    double seconds;
    bool verdict;
    MUST(copse_get_cooldown(world, bob, name("Shout"), &seconds));
    MUST(copse_evaluate(world, "Sees", &bob, 1, &verdict));
    MUST(copse_set_area_open(world, name("door"), false));
    tick(1);
    const copse_nav_query queries[] = {{.from = {2, 4, 0}, .to = {10, 4, 0}, .range = 3, .seed = 7},
                                       {.from = {2, 4, 0}, .to = {18, 4, 0}, .radius = 0.25F, .half_height = 0.5F},
                                       {.from = {90, 4, 0}, .to = {2, 4, 0}}};
    copse_nav_answer answers[3];
    MUST(copse_find_paths(world, queries, 3, answers));
    MUST(copse_paths_exist(world, queries, 3, answers));
    MUST(copse_raycasts(world, queries, 3, answers));
    MUST(copse_nearest_points(world, queries, 3, answers));
    MUST(copse_random_points(world, queries, 3, answers));
    MUST(copse_refresh(world));
    MUST(copse_sync(world, false));
    MUST(copse_sync(world, true));
}

static void come_and_go(void)
{
    copse_actor twin = add_actor(3, NULL), ghost = add_actor(4, NULL);
    copse_bytes state;
    MUST(copse_export_agent(world, bob, &state));
    MUST(copse_import_agent(world, twin, state, 11));
    copse_agent_def mind = copse_default_agent_def();
    mind.tree = name("guard");
    mind.no_controller = mind.once = true;
    MUST(copse_add_agent(world, ghost, &mind));
    tick(2);
    MUST(copse_stop_agent(world, twin));
    MUST(copse_restart_agent(world, ghost, name("nap")));
    tick(2);
    MUST(copse_remove_agent(world, twin));
    MUST(copse_remove_actor(world, ghost, true));
    tick(1);
}

static copse_world *attach(copse_world_def def)
{
    copse_world *attached;
    def.size = sizeof def;
    MUST(copse_attach(client, &def, &attached));
    return attached;
}

static copse_world *write_from_outside(const char *world_name)
{
    copse_world *reader = attach((copse_world_def){.name = world_name, .role = COPSE_READER});
    copse_world *writer = attach((copse_world_def){.name = world_name, .role = COPSE_WRITER});
    MUST(copse_set_int(writer, bob, copse_name_of(writer, "Ammo"), 40));
    MUST(copse_clear_key(writer, bob, copse_name_of(writer, "Enemy")));
    MUST(copse_submit(writer));
    tick(1);
    MUST(copse_refresh(reader));
    MUST(copse_detach(writer));
    return reader;
}

copse_world *play(const char *world_name, copse_transport transport)
{
    copse_world_def def = {.name = world_name,
                           .transport = transport,
                           .up = COPSE_UP_Z,
                           .unit = COPSE_UNIT_M,
                           .persist = COPSE_PERSIST_ALL,
                           .offline = COPSE_OFFLINE_FREEZE,
                           .navs = {(const char *[]){"field"}, 1},
                           .events = COPSE_SUBSCRIBE_ALL,
                           .answer_timeout_ms = 120000,
                           .check = see_all,
                           .declares = true,
                           .actions = {(const char *[]){"Fight"}, 1},
                           .conditions = {(const char *[]){"CanSee"}, 1},
                           .services = {(const char *[]){"Look"}, 1}};
    world = attach(def);
    bob = add_actor(1, "bob");
    wolf = add_actor(UINT64_MAX, "wolf");
    walk_and_fight();
    ask();
    come_and_go();
    copse_world *reader = write_from_outside(world_name);

    copse_world *ousted = world;
    EXPECT(copse_attach(client, &(copse_world_def){.size = sizeof def, .name = world_name}, &world),
           COPSE_ERR_CONFLICT);
    def.take_over = true;
    def.events = 0;
    world = attach(def);
    EXPECT(copse_tick(ousted, 0.25), COPSE_ERR_SESSION_ENDED);
    MUST(copse_detach(ousted));
    tick(1);
    MUST(copse_detach(world));

    def.start = COPSE_RESTART_AGENTS;
    def.move_to_as_action = true;
    def.declares = false;
    world = attach(def);
    MUST(copse_set_bool(world, bob, name("Alarm"), false));
    tick(2);
    MUST(copse_detach(world));
    return reader;
}

void flood(const char *world_name, copse_transport transport)
{
    enum { SCRIBES = 270 }; /* Their four strings of 4,000 bytes fill more than a page. */
    static char text[4001];
    static const char *const keys[] = {"A", "B", "C", "D"};
    world = attach((copse_world_def){.name = world_name,
                                     .transport = transport,
                                     .start = COPSE_START_FRESH,
                                     .up = COPSE_UP_Y,
                                     .unit = COPSE_UNIT_CM,
                                     .persist = COPSE_PERSIST_NONE});
    copse_agent_def mind = copse_default_agent_def();
    mind.tree = name("scribe");
    for (uint64_t id = 1; id <= SCRIBES; id++)
        MUST(copse_add_agent(world, add_actor(id, NULL), &mind));
    tick(1);
    for (int i = 0; i < 40000; i++)
        MUST(copse_set_user(world, copse_actor_in_slot(world, 0), 1));
    tick(1);

    copse_world *writer = attach((copse_world_def){.name = world_name, .role = COPSE_WRITER});
    memset(text, 'z', sizeof text - 1);
    for (uint32_t i = 0; i < 4 * SCRIBES; i++)
        MUST(copse_set_text(writer, copse_actor_in_slot(writer, i / 4), copse_name_of(writer, keys[i % 4]), text));
    MUST(copse_submit(writer));
    tick(2);
    MUST(copse_refresh(writer));
    MUST(copse_detach(writer));
    MUST(copse_detach(world));
}
