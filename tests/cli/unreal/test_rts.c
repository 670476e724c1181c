/* An imported tree at scale: the pawns of an RTS, in a real daemon, against a stand-in game. */
#include "tests/cli/unreal/importing.h"

#include "core/base/array.h"
#include "core/base/hash.h"
#include "tests/support/daemon.h"

/* A sanitizer learns nothing more from the full crowd. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
enum { PAWNS = 600 };
#else
enum { PAWNS = 10000 };
#endif
enum { TICKS = 1000, LEAST_ACTION_TICKS = 20, MOST_ACTION_TICKS = 80 };

/* Each order has a branch of the tree behind a condition, and an action of its own. Idle pawns attack too. */
static const struct {
    const char *condition, *action;
} orders[] = {{"RTSBTDecorator_HasAttackOrder", "RTSBTTask_UseAttack"},
              {"RTSBTDecorator_HasGatherOrder", "RTSBTTask_GatherResources"},
              {"RTSBTDecorator_HasReturnResourcesOrder", "RTSBTTask_ReturnResources"},
              {"RTSBTDecorator_HasBeginConstructionOrder", "RTSBTTask_BeginConstruction"},
              {"RTSBTDecorator_HasContinueConstructionOrder", "RTSBTTask_AssignToConstructionSite"},
              {"RTSBTDecorator_IsIdle", "RTSBTTask_IssueMoveOrder"}};

enum { ORDERS = COUNT_OF(orders), ATTACK = 0, IDLE = ORDERS - 1 };

static const copse_vec3 depot_position = {-5000, 0, 0};

typedef struct pawn {
    copse_actor actor;
    uint64_t run; /* 0 while it does nothing. */
    int due_tick, actions;
} pawn;

typedef struct game {
    copse_world *world;
    pawn pawns[PAWNS];
    copse_name conditions[ORDERS], actions[ORDERS], never, move_to;
    uint64_t random;
    int obeyed[ORDERS], disobeyed, overlapping, service_ticks;
} game;

/* A pawn's order follows from its number. Whatever else the tree asks is left to chance. */
static void answer(void *context, copse_world *world, const copse_question *questions, size_t count, bool *answers)
{
    game *rts = context;
    (void)world;
    for (size_t i = 0; i < count; i++) {
        answers[i] = questions[i].condition != rts->never && random_next(&rts->random) & 1;
        for (uint64_t order = 0; order < ORDERS; order++)
            if (questions[i].condition == rts->conditions[order])
                answers[i] = questions[i].user % ORDERS == order;
    }
}

static void handle(game *rts, const copse_event *event, int tick)
{
    pawn *unit = &rts->pawns[event->user];
    rts->service_ticks += event->kind == COPSE_EVENT_TICK;
    if (event->kind == COPSE_EVENT_FINISH)
        unit->run = 0;
    if (event->kind == COPSE_EVENT_FINISH && event->name == rts->move_to)
        REQUIRE(copse_set_position(rts->world, unit->actor, depot_position) == COPSE_OK);
    if (event->kind != COPSE_EVENT_START)
        return;
    rts->overlapping += unit->run != 0;
    unit->run = event->run;
    unit->due_tick =
        tick + LEAST_ACTION_TICKS + (int)(random_next(&rts->random) % (MOST_ACTION_TICKS - LEAST_ACTION_TICKS));
    unit->actions++;
    for (uint64_t order = 0; order < ORDERS; order++)
        if (event->name == rts->actions[order] && !(order == ATTACK && event->user % ORDERS == IDLE))
            ++*(event->user % ORDERS == order ? &rts->obeyed[order] : &rts->disobeyed);
}

static void add_pawns(game *rts)
{
    copse_world *world = rts->world;
    copse_name tree = copse_name_of(world, "BT_RTSPawnBehaviorTree"), target = copse_name_of(world, "TargetActor");
    copse_actor depot;
    copse_actor_def body = {.size = sizeof body, .id = PAWNS + 1, .position = depot_position};
    copse_status status = copse_add_actor(world, &body, &depot);
    for (uint32_t i = 0; i < PAWNS && status == COPSE_OK; i++) {
        copse_actor *actor = &rts->pawns[i].actor;
        copse_agent_def mind = {.size = sizeof mind, .tree = tree, .user = i};
        body = (copse_actor_def){.size = sizeof body, .id = i + 1, .position = {(float)i, 0, 0}};
        status = copse_add_actor(world, &body, actor);
        status = status ? status : copse_add_agent(world, *actor, &mind);
        status = status ? status : copse_set_actor(world, *actor, target, depot);
    }
    REQUIRE(status == COPSE_OK);
}

static void start_game(game *rts)
{
    copse_client *client;
    const char *document = formatted("%s/trees/BT_RTSPawnBehaviorTree.yaml", scratch_folder());
    REQUIRE(import("\"$OLDPWD\"/" SAMPLES "/ue4-rts/Content").status == 0);
    REQUIRE(try_connect((copse_client_def){.private_daemon = true}, &client) == COPSE_OK);
    REQUIRE(copse_push_tree_files(client, &document, 1) == COPSE_OK);
    copse_world_def def = {.size = sizeof def,
                           .name = "rts",
                           .persist = COPSE_PERSIST_NONE,
                           .move_to_as_action = true,
                           .check = answer,
                           .check_context = rts};
    REQUIRE(copse_attach(client, &def, &rts->world) == COPSE_OK);
    for (size_t order = 0; order < ORDERS; order++) {
        rts->conditions[order] = copse_name_of(rts->world, orders[order].condition);
        rts->actions[order] = copse_name_of(rts->world, orders[order].action);
    }
    rts->never = copse_name_of(rts->world, "RTSBTDecorator_HasMoveOrder");
    rts->move_to = copse_name_of(rts->world, "move_to");
    add_pawns(rts);
}

static void ten_thousand_pawns_obey_their_orders_for_a_thousand_ticks(void)
{
    if (!has_samples())
        return;
    static game rts;
    start_game(&rts);
    for (int tick = 1; tick <= TICKS; tick++) {
        for (const pawn *unit = rts.pawns; unit < rts.pawns + PAWNS; unit++)
            if (unit->run && unit->due_tick == tick)
                REQUIRE(copse_finish(rts.world, unit->actor, unit->run, COPSE_SUCCESS) == COPSE_OK);
        REQUIRE(copse_tick(rts.world, 1.0 / 30) == COPSE_OK);
        REQUIRE(copse_refused_inputs(rts.world, NULL) == 0);
        copse_event_list events = copse_events(rts.world);
        for (size_t i = 0; i < events.count; i++)
            handle(&rts, &events.items[i], tick);
    }
    int stuck = 0;
    for (const pawn *unit = rts.pawns; unit < rts.pawns + PAWNS; unit++)
        stuck += unit->actions < TICKS / MOST_ACTION_TICKS / 2;
    CHECK_INT(stuck, 0);
    CHECK_INT(rts.disobeyed, 0);
    CHECK_INT(rts.overlapping, 0);
    CHECK(rts.service_ticks > PAWNS * 50); /* Twice a second, for 33 s. */
    for (size_t order = 0; order < ORDERS; order++)
        CHECK(rts.obeyed[order] > PAWNS / ORDERS / 4); /* An attack, the rarest, takes four lucky answers. */
}

TEST_MAIN(TEST(ten_thousand_pawns_obey_their_orders_for_a_thousand_ticks))
