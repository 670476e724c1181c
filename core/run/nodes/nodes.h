/* What each type of decorator, service and task does. A type leaves out the hooks that it does not need. */
#ifndef CORE_RUN_NODES_NODES_H
#define CORE_RUN_NODES_NODES_H

#include "core/run/state/blackboard.h"

typedef struct item_behaviour {
    /* The condition, before `invert`. It changes nothing in the record's `search_bytes`: a route that only tests keeps
     * no savepoint. */
    bool (*holds)(agent *self, const flat_item *item);
    /* Its node is entered (B13), or left (B14). `leave` returns whether it wants another pass. */
    void (*enter)(agent *self, const flat_item *item, bool repeat);
    bool (*leave)(agent *self, const flat_item *item);
    void (*activate)(agent *self, const flat_item *item);
    void (*deactivate)(agent *self, const flat_item *item);
    /* `elapsed` spans the ticks that were skipped, because `schedule` promised that nothing would happen in them. */
    void (*update)(agent *self, const flat_item *item, int64_t elapsed);
    void (*schedule)(agent *self, const flat_item *item);
    /* Its operands as they are now, in a few words. It asks the game nothing. */
    void (*describe)(agent *self, const flat_item *item, buffer *out);
    /* Once for each item of a program: another behaviour that suits its parameters better, or NULL. */
    const struct item_behaviour *(*variant)(flat_item *item);
    bool activation_updates; /* An update right after `activate` would change nothing. */
    bool survives;           /* Its state counts while it is inactive and its node is not entered (B79). */
} item_behaviour;

typedef struct task_behaviour {
    /* These return the task's result, or RESULT_NONE while it runs. */
    result (*start)(agent *self, const flat_node *task, lane *running);
    result (*progress)(agent *self, const flat_node *task, lane *running);
    void (*schedule)(agent *self, const flat_node *task, const lane *running);
    bool by_game; /* The game takes part, and gets a token for the run. */
} task_behaviour;

extern const item_behaviour blackboard_behaviour, check_tags_behaviour, compare_keys_behaviour, composite_behaviour,
    conditional_loop_behaviour, cone_check_behaviour, cooldown_behaviour, does_path_exist_behaviour,
    force_success_behaviour, is_at_location_behaviour, is_of_class_behaviour, keep_in_cone_behaviour, loop_behaviour,
    set_tag_cooldown_behaviour, tag_cooldown_behaviour, time_limit_behaviour, custom_behaviour, service_behaviour;
extern const task_behaviour action_behaviour, wait_behaviour, finish_with_result_behaviour, set_key_behaviour,
    set_tag_cooldown_task_behaviour, subtree_behaviour, move_to_behaviour;

/* For a program_def: these choose the behaviours. */
void node_prepare(flat_node *node);
void item_prepare(flat_item *item);

/* As agent_emit. */
static ALWAYS_INLINE tick_event *agent_tell_task(agent *self, event_array *into, node_index task, event_kind kind,
                                                 result outcome)
{
    /* An abort is noted with its cause, and what a search holds back may never happen. */
    if (kind != EVENT_ABORT && self->traced && into == self->out)
        note_task(self, task, kind, outcome);
    if (!(self->events >> kind & 1))
        return NULL;
    const flat_node *node = &self->nodes[task];
    bool by_game = node->by_game;
    tick_event *event = by_game || self->events & EVENTS_OF_BUILT_IN_TASKS
                            ? agent_add_event(self, into, kind, node->handle, node->name)
                            : NULL;
    if (event) {
        event->result = (uint8_t)outcome;
        if (by_game)
            event->run = (uint64_t)self->lanes[node->lane].value;
        else
            event->flags = EVENT_FLAG_BUILT_IN;
    }
    return event;
}

/* B19 */
static ALWAYS_INLINE void agent_end_task(agent *self, lane *running, result outcome)
{
    running->state = LANE_IDLE;
    agent_tell_task(self, self->out, running->task, EVENT_FINISH, outcome);
    if (self->nodes[running->task].is_main)
        search_leave_main(self, running->task, outcome);
    else
        request_make(self, (search_request){REQUEST_TASK_ENDED, (uint8_t)outcome, running->task, NO_ITEM});
}

/* These two leave the item's bit to the caller, since a search has changed it already. */
static inline void item_tell_activated(agent *self, const flat_item *item)
{
    if (item->sent[true])
        agent_tell(self, self->out, item, item->kind == SERVICE_CUSTOM ? EVENT_ACTIVATED : EVENT_OBSERVER_ACTIVATED,
                   RESULT_NONE);
    if (item->activate)
        item->activate(self, item);
}

static inline void item_tell_deactivated(agent *self, const flat_item *item)
{
    if (item->deactivate)
        item->deactivate(self, item);
    if (item->sent[true])
        agent_tell(self, self->out, item, item->kind == SERVICE_CUSTOM ? EVENT_DEACTIVATED : EVENT_OBSERVER_DEACTIVATED,
                   RESULT_NONE);
}

static inline void item_activate(agent *self, item_index item)
{
    bits_add(self->active, item);
    item_tell_activated(self, &self->items[item]);
}

static inline void item_deactivate(agent *self, item_index item)
{
    bits_remove(self->active, item);
    item_tell_deactivated(self, &self->items[item]);
}

/* With `invert`. A decorator without a condition is true (B11). */
static inline bool item_holds(agent *self, const flat_item *item)
{
    return !item->holds || item->holds(self, item) != item->inverts;
}

/* The same without asking the game: a check repeats its last answer. RESULT_NONE if one that matters has none. */
result item_verdict(agent *self, const flat_item *item);
/* Such as "tag_cooldown Ability.Attack". */
void item_introduce(const agent *self, const flat_item *item, buffer *out);
/* Such as "tag_cooldown Ability.Attack, 0.8 s left". What it says must be so has `invert` worked in. */
void item_describe(agent *self, const flat_item *item, buffer *out);
/* Says what keeps the task from doing its work, if the engine can tell. */
bool task_describe_obstacle(const agent *self, node_index index, buffer *out);
void describe_seconds(int64_t micros, buffer *out);
/* To a hundredth of the unit. A key's own value is not rounded, since decorators compare it. */
void describe_position(vec3 at, buffer *out);

/* ---- What one type lends to another ---- */

/* B40 */
bool blackboard_test(agent *self, const flat_item *item);
void blackboard_describe(agent *self, const flat_item *item, buffer *out);

/* What a composite decorator asks of its operands, such as "all must hold". */
const char *composite_demand(const flat_item *item);

/* B52, for a cooldown that is over `left` from now. The item's mark says that it has reacted. */
void cooldown_update(agent *self, const flat_item *item, int64_t left);
void cooldown_schedule(agent *self, const flat_item *item, int64_t left);
void cooldown_describe(int64_t left, buffer *out);

/* B59: whether the observer asks in every update. */
bool custom_reacts_in_updates(const agent *self, const flat_item *item);

/* B64. Its first tick will count the time from `since`. */
void service_start_on_root(agent *self, const flat_item *item, int64_t since);
/* Takes time off its countdown without a tick. */
void service_skip(agent *self, const flat_item *item, int64_t elapsed);

/* False if the key is unset. */
bool cone_place_of(const agent *self, key_index key, cone_place *place);
bool cone_holds(const agent *self, const cone_query *query);
void cone_watch(agent *self, const cone_query *query, bool expected);
void cone_describe(const agent *self, const flat_item *item, const cone_query *query, buffer *out);

/* How far the agent is from a place, and how far it may be to have reached it (B38). */
typedef struct reach {
    double horizontal, vertical, most_horizontal, most_vertical;
} reach;

/* `goal_slot` is NO_SLOT for a goal without a size. */
reach reach_of(const agent *self, vec3 goal, uint32_t goal_slot, double radius, bool agent_radius, bool goal_radius);

static inline bool is_reached(reach way)
{
    return way.horizontal <= way.most_horizontal && way.vertical <= way.most_vertical;
}

path_request path_request_for(const sim *world, uint32_t slot, vec3 from, vec3 to, const char *filter);
/* Whether the end of the path counts as at the goal. It may not, if the goal lies beside the mesh. */
bool move_arrives(const agent *self, const node_params *params, const move *way);
/* Asks for a new path to the same goal. */
void move_ask_again(move *way, uint64_t tick);

#endif
