/* Thousands of agents contend for claims and shared cooldowns while the game changes their targets and groups, replaces
 * them and edits their trees. A plain model that knows only the events holds every tick to B84, B85 and B86. A second
 * world gets the same inputs on four workers, is killed now and then, and must give the same events.
 * COPSE_CONTENTION_SEED chooses other trees and inputs. */
#include "core/base/hash.h"
#include "tests/support/game.h"
#include "tests/system/groups/contending_trees.h"

#include <signal.h>

enum {
    AGENTS = 3000,
    OWNERS = 150, /* So many groups, and so many targets, which are the first actors. */
    RANDOM_TREES = 6,
    TICKS = 60,
    TICKS_PER_RELOAD = 17,
    TICKS_PER_KILL = 13,
    MOST_RUNS = 8,
    NEVER_HELD = -1,
};

/* ---- The model ---- */

typedef struct model_agent {
    int plain_kind; /* -1 for one with a random tree. */
    uint32_t created, target, group;
    int depth[KIND_COUNT], last_held[KIND_COUNT];
    uint32_t owner[KIND_COUNT]; /* Of what it holds. */
    /* In this tick. It can have two resources of a kind: the one that it began with, and another. */
    bool began_inside[KIND_COUNT], has_other[KIND_COUNT];
    uint32_t first_owner[KIND_COUNT], other_owner[KIND_COUNT];
    int rank_time; /* Of a plain one: its last_held as the tick began. */
} model_agent;

typedef struct model_resource {
    int end, next_end; /* Ticks. */
    uint32_t holders, takers;
    const model_agent *worst_winner, *best_loser; /* Among the plain ones. */
} model_resource;

typedef struct model {
    int tick;
    uint32_t contested[KIND_COUNT]; /* Ticks of a resource in which one plain agent won and another lost. */
    model_agent agents[AGENTS];
    model_resource resources[KIND_COUNT][OWNERS];
} model;

static uint32_t owner_of(const model_agent *agent, int kind)
{
    counted_per per = resource_kinds[kind].per;
    return per == PER_TARGET ? agent->target : per == PER_GROUP ? agent->group : 0;
}

static void model_begin_tick(model *state)
{
    state->tick++;
    for (model_agent *agent = state->agents; agent < state->agents + AGENTS; agent++) {
        agent->rank_time = agent->plain_kind < 0 ? 0 : agent->last_held[agent->plain_kind];
        for (int kind = 0; kind < KIND_COUNT; kind++) {
            agent->began_inside[kind] = agent->depth[kind];
            agent->first_owner[kind] = agent->owner[kind];
            agent->has_other[kind] = false;
        }
    }
    for (int kind = 0; kind < KIND_COUNT; kind++)
        for (model_resource *each = state->resources[kind]; each < state->resources[kind] + OWNERS; each++)
            *each = (model_resource){.end = each->next_end, .next_end = each->next_end};
}

/* Returns whether that is new in this tick. */
static bool model_hold(model_agent *agent, int kind)
{
    uint32_t owner = agent->owner[kind] = owner_of(agent, kind);
    if ((agent->began_inside[kind] && agent->first_owner[kind] == owner) || agent->has_other[kind])
        return false;
    agent->has_other[kind] = true;
    agent->other_owner[kind] = owner;
    return true;
}

/* One that is in a node which will set its group's cooldown will set that of the new group. */
static void model_change_group(model_agent *agent, uint32_t group)
{
    agent->group = group;
    for (int kind = 0; kind < KIND_COUNT; kind++)
        if (resource_kinds[kind].cooldown_ticks && agent->depth[kind])
            model_hold(agent, kind);
}

static void model_take_event(model *state, model_agent *agent, int kind, bool enters)
{
    const resource_kind *rules = &resource_kinds[kind];
    model_resource *resource = &state->resources[kind][owner_of(agent, kind)];
    if (enters) {
        resource->takers += model_hold(agent, kind);
        CHECK(resource->end <= state->tick);
    }
    if (rules->cooldown_ticks && enters == rules->starts_on_enter)
        resource->next_end = state->tick + rules->cooldown_ticks;
    if (!rules->starts_on_enter)
        agent->depth[kind] += enters ? 1 : -1;
    if (enters || !rules->starts_on_enter)
        agent->last_held[kind] = state->tick;
}

static bool ranks_before(const model_agent *a, const model_agent *b)
{
    return a->rank_time != b->rank_time ? a->rank_time < b->rank_time : a->created < b->created;
}

static void model_count_agent(model *state, const model_agent *agent, bool asks)
{
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        state->resources[kind][agent->first_owner[kind]].holders += agent->began_inside[kind];
        state->resources[kind][agent->other_owner[kind]].holders += agent->has_other[kind];
    }
    if (!asks)
        return;
    int kind = agent->plain_kind;
    model_resource *resource = &state->resources[kind][owner_of(agent, kind)];
    if (agent->has_other[kind] && (!resource->worst_winner || ranks_before(resource->worst_winner, agent)))
        resource->worst_winner = agent;
    if (!agent->has_other[kind] && (!resource->best_loser || ranks_before(agent, resource->best_loser)))
        resource->best_loser = agent;
}

static void model_check_tick(model *state, const bool *asks)
{
    for (uint32_t i = 0; i < AGENTS; i++)
        model_count_agent(state, &state->agents[i], asks[i]);
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        uint32_t limit = resource_kinds[kind].limit;
        for (const model_resource *each = state->resources[kind]; each < state->resources[kind] + OWNERS; each++) {
            REQUIRE(!each->takers || each->holders <= limit);
            REQUIRE(!each->best_loser || each->holders >= limit || each->end > state->tick);
            REQUIRE(!each->best_loser || !each->worst_winner || ranks_before(each->worst_winner, each->best_loser));
            state->contested[kind] += each->best_loser && each->worst_winner;
        }
    }
}

/* ---- The game ---- */

typedef struct open_run {
    uint64_t token;
    int due;
} open_run;

typedef struct twin {
    game playing;
    int tick;
    open_run runs[AGENTS][MOST_RUNS];
    bool is_using[AGENTS]; /* A plain one is in its action Use. */
} twin;

static void roll_dice(void *context, copse_world *world, const copse_question *questions, size_t count, bool *answers)
{
    (void)world;
    for (size_t i = 0; i < count; i++)
        answers[i] = hash_add((uint64_t)((const twin *)context)->tick / 3, questions[i].user) % 3;
}

static copse_world_def def_of(twin *self)
{
    return (copse_world_def){.check = roll_dice, .check_context = self};
}

static copse_actor actor_of(uint32_t index)
{
    return (copse_actor){index, 1};
}

static void add_agent(copse_world *world, uint32_t index, const model_agent *agent)
{
    const char *tree = agent->plain_kind < 0 ? "random" : "plain";
    char full[32];
    snprintf(full, sizeof full, "%s%d", tree,
             agent->plain_kind < 0 ? (int)(index / 2 % RANDOM_TREES) : agent->plain_kind);
    MUST(world, copse_add_agent(world, actor_of(index),
                                &(copse_agent_def){sizeof(copse_agent_def), .tree = name(world, full), .user = index}));
    MUST(world, copse_set_actor(world, actor_of(index), name(world, "Prey"), actor_of(agent->target)));
}

static void set_group(copse_world *world, uint32_t index, uint32_t group)
{
    char text[16];
    snprintf(text, sizeof text, "pack%u", group);
    MUST(world, copse_set_group(world, actor_of(index), text));
}

static void push_trees(twin *twins, int edition, uint64_t *random)
{
    for (int i = 0; i < KIND_COUNT + RANDOM_TREES; i++) {
        if (edition && random_next(random) % 3)
            continue;
        const char *tree = i < KIND_COUNT ? plain_tree(i, edition) : random_contending_tree(i - KIND_COUNT, random);
        must_push(twins[0].playing.client, tree);
        must_push(twins[1].playing.client, tree);
    }
}

/* Does one thing to the agent in both worlds, or mostly nothing. */
static void disturb(model *state, twin *twins, uint32_t index, uint64_t *random)
{
    model_agent *agent = &state->agents[index];
    uint32_t choice = (uint32_t)(random_next(random) % 150), number = (uint32_t)(random_next(random) % OWNERS);
    /* A reload stops agents before they take their inputs, and no event tells the model which came first. */
    if (choice == 1 && state->tick % TICKS_PER_RELOAD == 0)
        return;
    if (choice == 0)
        agent->target = number;
    else if (choice == 1)
        model_change_group(agent, number);
    for (twin *each = twins; each < twins + 2; each++) {
        copse_world *world = each->playing.world;
        copse_actor actor = actor_of(index);
        if (choice == 0)
            MUST(world, copse_set_actor(world, actor, name(world, "Prey"), actor_of(number)));
        else if (choice == 1)
            set_group(world, index, number);
        else if (choice == 2)
            MUST(world, copse_restart_agent(world, actor, 0));
        else if (choice == 3)
            MUST(world, copse_set_bool(world, actor, name(world, "Flag"), false));
        else if (choice < 9)
            MUST(world, copse_set_float(world, actor, name(world, "Mood"), (float)(number % 4)));
        if (choice != 9 || agent->plain_kind >= 0)
            continue;
        MUST(world, copse_remove_agent(world, actor));
        add_agent(world, index, agent);
    }
}

static void note_run(twin *self, const copse_event *event, int due)
{
    for (open_run *run = self->runs[event->user]; run < self->runs[event->user] + MOST_RUNS; run++) {
        if (run->due <= self->tick) {
            *run = (open_run){event->run, due};
            return;
        }
    }
}

/* Ends the runs that are due, ticks, and returns a hash of the events. */
static uint64_t play_tick(twin *self)
{
    copse_world *world = self->playing.world;
    self->tick++;
    for (uint32_t index = 0; index < AGENTS; index++)
        for (const open_run *run = self->runs[index]; run < self->runs[index] + MOST_RUNS; run++)
            if (run->due == self->tick)
                MUST(world, copse_finish(world, actor_of(index), run->token, COPSE_SUCCESS));
    MUST(world, copse_tick(world, TICK));
    CHECK_INT(copse_refused_inputs(world, NULL), 0);
    copse_name idle = name(world, "Idle"), use = name(world, "Use");
    copse_event_list events = copse_events(world);
    uint64_t hash = 0;
    for (const copse_event *event = events.items; event < events.items + events.count; event++) {
        hash = hash_add(hash_add(hash, event->user << 16 | (uint64_t)event->kind << 8 | event->result),
                        hash_add_span(0, span_of(copse_node_name(world, event->node))));
        if (event->kind == COPSE_EVENT_START && event->name != idle)
            note_run(self, event, self->tick + 1 + (int)(hash % 4));
        if (event->name == use)
            self->is_using[event->user] = event->kind == COPSE_EVENT_START;
    }
    return hash;
}

static void show_difference(const twin *twins)
{
    copse_event_list lists[] = {copse_events(twins[0].playing.world), copse_events(twins[1].playing.world)};
    size_t at = 0;
    while (at < lists[0].count && at < lists[1].count && lists[0].items[at].user == lists[1].items[at].user &&
           lists[0].items[at].kind == lists[1].items[at].kind)
        at++;
    for (int side = 0; side < 2; side++)
        if (at < lists[side].count)
            fprintf(stderr, "tick %d, world %d: agent %d %s %s\n", twins->tick, side, (int)lists[side].items[at].user,
                    copse_event_kind_name(lists[side].items[at].kind),
                    copse_node_name(twins[side].playing.world, lists[side].items[at].node));
}

static void check_tick(model *state, twin *twins)
{
    static bool asks[AGENTS];
    for (uint32_t index = 0; index < AGENTS; index++)
        asks[index] = state->agents[index].plain_kind >= 0 && !twins->is_using[index];
    bool agree = play_tick(&twins[0]) == play_tick(&twins[1]);
    if (!agree)
        show_difference(twins);
    REQUIRE(agree);
    copse_world *world = twins->playing.world;
    copse_event_list events = copse_events(world);
    for (const copse_event *event = events.items; event < events.items + events.count; event++) {
        bool enters = event->kind == COPSE_EVENT_EXECUTION_START;
        if (enters || event->kind == COPSE_EVENT_EXECUTION_FINISH)
            model_take_event(state, &state->agents[event->user], *copse_node_name(world, event->node) - '0', enters);
        /* One that was restarted in its action asks at once, and that may be all that it has held. */
        asks[event->user] |= enters && state->agents[event->user].plain_kind >= 0 &&
                             !state->agents[event->user].began_inside[state->agents[event->user].plain_kind];
    }
    model_check_tick(state, asks);
}

static void populate(model *state, twin *twins, uint64_t *random)
{
    for (uint32_t index = 0; index < AGENTS; index++) {
        model_agent *agent = &state->agents[index];
        *agent = (model_agent){.plain_kind = index % 2 ? -1 : (int)(index / 2 % KIND_COUNT),
                               .created = index,
                               .target = (uint32_t)(random_next(random) % OWNERS),
                               .group = (uint32_t)(random_next(random) % OWNERS)};
        for (int kind = 0; kind < KIND_COUNT; kind++)
            agent->last_held[kind] = NEVER_HELD;
    }
    for (twin *each = twins; each < twins + 2; each++) {
        for (uint32_t index = 0; index < AGENTS; index++)
            spawn(each->playing.world, index + 1, NULL, NULL);
        for (uint32_t index = 0; index < AGENTS; index++) {
            set_group(each->playing.world, index, state->agents[index].group);
            add_agent(each->playing.world, index, &state->agents[index]);
        }
    }
}

static void contend(uint64_t seed)
{
    model *state = calloc(1, sizeof *state);
    twin *twins = calloc(2, sizeof *twins);
    suite_defer(free, state);
    suite_defer(free, twins);
    REQUIRE(state && twins);
    twins[0].playing = game_start("workers: 1", def_of(&twins[0]));
    twins[1].playing = game_start("workers: 4", def_of(&twins[1]));
    uint64_t random = seed;
    push_trees(twins, 0, &random);
    populate(state, twins, &random);
    while (state->tick < TICKS) {
        if ((state->tick + 1) % TICKS_PER_RELOAD == 0)
            push_trees(twins, state->tick, &random);
        if ((state->tick + 1) % TICKS_PER_KILL == 0)
            game_restart(&twins[1].playing, SIGKILL, def_of(&twins[1]));
        model_begin_tick(state);
        for (uint32_t index = 0; index < AGENTS; index++)
            disturb(state, twins, index, &random);
        check_tick(state, twins);
    }
    for (int kind = 0; kind < KIND_COUNT; kind++)
        CHECK(state->contested[kind] > 0);
}

static void limits_and_turns_hold_through_kills_and_reloads(void)
{
    contend(suite_number_from("COPSE_CONTENTION_SEED", 1));
}

TEST_MAIN(TEST(limits_and_turns_hold_through_kills_and_reloads))
