/* The guard tree written out by hand: plain C on one thread, 16 bytes an agent, reading the game's own arrays. It looks
 * at keys only when they change, and has the tree's behaviour to the tick. */
#include "tests/bench/ticks/guards.h"
#include "tests/bench/ticks/rig.h"

#include <math.h>

/* After the four actions. */
enum { WAITING = ACTION_COUNT, NOWHERE };

/* What to do next, most urgent first. */
enum { DO_BEGIN, DO_FLEE, DO_STOP_FLEEING, DO_FIGHT, DO_STOP_FIGHTING, DO_ATTACK, DO_GIVE_UP, DO_GO_ON, DO_NOTHING };

enum {
    ATTACK_RANGE = 200,
    COOLDOWN_TICKS = (1500000 + TICK_MICROS - 1) / TICK_MICROS,
    CHASE_TICKS = COOLDOWN_TICKS - 1, /* The tick of the start counts. */
    WAIT_TICKS = (2000000 + TICK_MICROS - 1) / TICK_MICROS,
};

#define NEVER UINT32_MAX

typedef struct guard {
    uint32_t enemy;
    uint32_t deadline;    /* The tick at which a chase or wait is over. */
    uint32_t cooled_tick; /* Of the attack. */
    uint8_t state, next, health;
    bool watching : 1; /* For a chance to attack. */
    bool in_cone : 1, cooling : 1;
} guard;

struct baseline {
    uint32_t count;
    guard guards[];
};

baseline *baseline_create(uint32_t count)
{
    baseline *machine = rig_memory(1, sizeof(baseline) + count * sizeof(guard));
    machine->count = count;
    for (uint32_t i = 0; i < count; i++)
        machine->guards[i] =
            (guard){.enemy = NO_ENEMY, .deadline = NEVER, .state = NOWHERE, .next = DO_BEGIN, .health = FULL_HEALTH};
    return machine;
}

static inline void want(guard *self, uint8_t next)
{
    self->next = next < self->next ? next : self->next;
}

static inline bool sees(const guard_game *game, uint32_t agent, uint32_t enemy)
{
    copse_vec3 forward = game->forwards[agent];
    float x = game->positions[enemy].x - game->positions[agent].x,
          y = game->positions[enemy].y - game->positions[agent].y;
    return (float)M_SQRT1_2 * (forward.x * x + forward.y * y) > (float)M_SQRT1_2 * fabsf(forward.x * y - forward.y * x);
}

static inline bool can_attack(const guard_game *game, uint32_t agent, const guard *self)
{
    double x = (double)game->positions[self->enemy].x - game->positions[agent].x;
    double y = (double)game->positions[self->enemy].y - game->positions[agent].y;
    return self->in_cone && game->tick >= self->cooled_tick && x * x + y * y < ATTACK_RANGE * ATTACK_RANGE;
}

static inline void start(guard_game *game, uint32_t agent, guard *self, uint8_t action)
{
    self->state = action;
    self->deadline = action == CHASE ? game->tick + CHASE_TICKS : NEVER;
    game->started.items[game->started.count++] = (action_run){.agent = agent, .action = action};
}

static void fight_or_patrol(guard_game *game, uint32_t agent, guard *self)
{
    if (self->enemy == NO_ENEMY) {
        start(game, agent, self, WALK);
        return;
    }
    self->in_cone = sees(game, agent, self->enemy);
    self->watching = !can_attack(game, agent, self);
    self->cooling = game->tick < self->cooled_tick;
    start(game, agent, self, self->watching ? CHASE : ATTACK);
}

static void act(guard_game *game, uint32_t agent, guard *self)
{
    uint8_t next = self->next;
    self->next = DO_NOTHING;
    if (self->state == ATTACK)
        self->cooled_tick = game->tick + COOLDOWN_TICKS;
    /* A guard that gives up the chase keeps watching while it patrols. */
    self->watching &= next == DO_GIVE_UP || (next == DO_GO_ON && self->state == WALK);
    if (next == DO_FLEE || (next == DO_BEGIN && self->health < HURT_BELOW)) {
        start(game, agent, self, FLEE);
    } else if (next <= DO_FIGHT) {
        fight_or_patrol(game, agent, self);
    } else if (next != DO_GO_ON) {
        start(game, agent, self, next == DO_ATTACK ? ATTACK : WALK);
    } else if (self->state == WALK) {
        self->state = WAITING;
        self->deadline = game->tick + WAIT_TICKS;
    } else {
        self->state = NOWHERE;
        self->deadline = NEVER;
        self->next = DO_BEGIN;
    }
}

static void apply_inputs(guard *guards, const guard_game *game)
{
    ARRAY_EACH (write, game->enemy_writes) {
        guard *self = &guards[write->agent];
        if (self->enemy == write->value)
            continue;
        self->enemy = write->value;
        bool fighting = self->state == ATTACK || self->state == CHASE,
             patrolling = self->state == WALK || self->state == WAITING;
        self->watching &= write->value != NO_ENEMY;
        if (write->value == NO_ENEMY ? fighting : patrolling)
            want(self, fighting ? DO_STOP_FIGHTING : DO_FIGHT);
    }
    ARRAY_EACH (write, game->health_writes) {
        guard *self = &guards[write->agent];
        self->health = (uint8_t)write->value;
        if ((self->health < HURT_BELOW) != (self->state == FLEE))
            want(self, self->state == FLEE ? DO_STOP_FLEEING : DO_FLEE);
    }
    ARRAY_EACH (run, game->finished)
        want(&guards[run->agent], DO_GO_ON);
}

void baseline_tick(baseline *machine, guard_game *game)
{
    apply_inputs(machine->guards, game);
    uint32_t tick = game->tick;
    for (uint32_t agent = 0; agent < machine->count; agent++) {
        guard *self = &machine->guards[agent];
        if (self->watching) {
            bool in_cone = sees(game, agent, self->enemy), cooled = self->cooling & (tick >= self->cooled_tick);
            if ((in_cone != self->in_cone) | cooled) {
                self->in_cone = in_cone;
                self->cooling &= !cooled;
                if (can_attack(game, agent, self))
                    want(self, DO_ATTACK);
            }
        }
        if ((self->next == DO_NOTHING) & (tick < self->deadline))
            continue;
        if (tick >= self->deadline)
            want(self, self->state == CHASE ? DO_GIVE_UP : DO_GO_ON);
        act(game, agent, self);
    }
}
