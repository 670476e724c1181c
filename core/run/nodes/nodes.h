/* What each type of decorator, service and task does. A type leaves out the hooks that it does not need. */
#ifndef CORE_RUN_NODES_NODES_H
#define CORE_RUN_NODES_NODES_H

#include "core/run/agent/blackboard.h"

typedef struct attachment_behaviour {
    /* The condition, before `invert`. It changes nothing in the state's `search_bytes`: a route that only tests keeps
     * no savepoint. */
    bool (*holds)(agent_context *agent, const struct attachment *attachment);
    /* Its node is entered (B13), or left (B14). `leave` returns whether it wants another pass. */
    void (*enter)(agent_context *agent, const struct attachment *attachment, bool repeat);
    bool (*leave)(agent_context *agent, const struct attachment *attachment);
    void (*activate)(agent_context *agent, const struct attachment *attachment);
    void (*deactivate)(agent_context *agent, const struct attachment *attachment);
    /* `elapsed` spans the ticks that were skipped, because `schedule` promised that nothing would happen in them. */
    void (*update)(agent_context *agent, const struct attachment *attachment, int64_t elapsed);
    void (*schedule)(agent_context *agent, const struct attachment *attachment);
    /* Its operands as they are now, in a few words. It asks the game nothing. */
    void (*describe)(agent_context *agent, const struct attachment *attachment, buffer *out);
    /* Once for each attachment of a program: another behaviour that suits its parameters better, or NULL. */
    const struct attachment_behaviour *(*variant)(struct attachment *attachment);
    bool activation_updates; /* An update right after `activate` would change nothing. */
    bool survives;           /* Its state counts while it is inactive and its node is not entered (B79). */
} attachment_behaviour;

typedef struct task_behaviour {
    /* These return the task's result, or RESULT_NONE while it runs. */
    result (*start)(agent_context *agent, const program_node *task, lane *running);
    result (*progress)(agent_context *agent, const program_node *task, lane *running);
    void (*schedule)(agent_context *agent, const program_node *task, const lane *running);
    bool by_game; /* The game takes part, and gets a token for the run. */
} task_behaviour;

extern const attachment_behaviour blackboard_behaviour, check_tags_behaviour, compare_keys_behaviour,
    composite_behaviour, conditional_loop_behaviour, cone_check_behaviour, cooldown_behaviour,
    does_path_exist_behaviour, force_success_behaviour, is_at_location_behaviour, is_of_class_behaviour,
    keep_in_cone_behaviour, loop_behaviour, set_tag_cooldown_behaviour, tag_cooldown_behaviour, time_limit_behaviour,
    custom_behaviour, service_behaviour;
extern const task_behaviour action_behaviour, wait_behaviour, finish_with_result_behaviour, set_key_behaviour,
    set_tag_cooldown_task_behaviour, subtree_behaviour, move_to_behaviour;

/* For a program_def: these choose the behaviours. */
void node_prepare(program_node *node);
void attachment_prepare(struct attachment *attachment);

/* As agent_emit. */
static ALWAYS_INLINE tick_event *agent_send_task_event(agent_context *agent, event_array *into, node_index task,
                                                       event_kind kind, result outcome)
{
    /* An abort is noted with its cause, and what a search holds back may never happen. */
    if (kind != EVENT_ABORT && agent->traced && into == agent->out)
        trace_task(agent, task, kind, outcome);
    if (!(agent->events >> kind & 1))
        return NULL;
    const program_node *node = &agent->nodes[task];
    bool by_game = node->by_game;
    tick_event *event = by_game || agent->events & EVENTS_OF_BUILT_IN_TASKS
                            ? agent_add_event(agent, into, kind, node->handle, node->name)
                            : NULL;
    if (event) {
        event->result = (uint8_t)outcome;
        if (by_game)
            event->run = (uint64_t)agent->lanes[node->lane].value;
        else
            event->flags = EVENT_FLAG_BUILT_IN;
    }
    return event;
}

/* B19 */
static ALWAYS_INLINE void agent_end_task(agent_context *agent, lane *running, result outcome)
{
    running->state = LANE_IDLE;
    agent_send_task_event(agent, agent->out, running->task, EVENT_FINISH, outcome);
    if (agent->nodes[running->task].is_main)
        search_leave_main(agent, running->task, outcome);
    else
        request_make(agent, (search_request){REQUEST_TASK_ENDED, (uint8_t)outcome, running->task, NO_ATTACHMENT});
}

/* These two leave the attachment's bit to the caller, since a search has changed it already. */
static inline void attachment_notify_activated(agent_context *agent, const struct attachment *attachment)
{
    if (attachment->sent[true])
        agent_send(agent, agent->out, attachment,
                   attachment->kind == SERVICE_CUSTOM ? EVENT_ACTIVATED : EVENT_OBSERVER_ACTIVATED, RESULT_NONE);
    if (attachment->activate)
        attachment->activate(agent, attachment);
}

static inline void attachment_notify_deactivated(agent_context *agent, const struct attachment *attachment)
{
    if (attachment->deactivate)
        attachment->deactivate(agent, attachment);
    if (attachment->sent[true])
        agent_send(agent, agent->out, attachment,
                   attachment->kind == SERVICE_CUSTOM ? EVENT_DEACTIVATED : EVENT_OBSERVER_DEACTIVATED, RESULT_NONE);
}

static inline void attachment_activate(agent_context *agent, attachment_index attachment)
{
    bits_add(agent->active, attachment);
    attachment_notify_activated(agent, &agent->attachments[attachment]);
}

static inline void attachment_deactivate(agent_context *agent, attachment_index attachment)
{
    bits_remove(agent->active, attachment);
    attachment_notify_deactivated(agent, &agent->attachments[attachment]);
}

/* With `invert`. A decorator without a condition is true (B11). */
static inline bool attachment_holds(agent_context *agent, const struct attachment *attachment)
{
    return !attachment->holds || attachment->holds(agent, attachment) != attachment->inverts;
}

/* The same without asking the game: a check repeats its last answer. RESULT_NONE if one that matters has none. */
result attachment_verdict(agent_context *agent, const struct attachment *attachment);
/* Such as "tag_cooldown Ability.Attack". */
void attachment_introduce(const agent_context *agent, const struct attachment *attachment, buffer *out);
/* Such as "tag_cooldown Ability.Attack, 0.8 s left". What it says must be so has `invert` worked in. */
void attachment_describe(agent_context *agent, const struct attachment *attachment, buffer *out);
/* Says what keeps the task from doing its work, if the engine can tell. */
bool task_describe_obstacle(const agent_context *agent, node_index index, buffer *out);
void describe_seconds(int64_t micros, buffer *out);
/* To a hundredth of the unit. A key's own value is not rounded, since decorators compare it. */
void describe_position(vec3 at, buffer *out);

/* ---- What one type lends to another ---- */

/* B40 */
bool key_test_holds(agent_context *agent, const struct attachment *attachment);
void key_test_describe(agent_context *agent, const struct attachment *attachment, buffer *out);

/* What a composite decorator asks of its operands, such as "all must hold". */
const char *composite_demand(const struct attachment *attachment);

/* B52, for a cooldown that is over `left` from now. The attachment's mark says that it has reacted. */
void cooldown_update(agent_context *agent, const struct attachment *attachment, int64_t left);
void cooldown_schedule(agent_context *agent, const struct attachment *attachment, int64_t left);
void cooldown_describe(int64_t left, buffer *out);

/* B59: whether the observer asks in every update. */
bool custom_reacts_in_updates(const agent_context *agent, const struct attachment *attachment);

/* B64. Its first tick will count the time from `since`. */
void service_start_on_root(agent_context *agent, const struct attachment *attachment, int64_t since);
/* Takes time off its countdown without a tick. */
void service_skip(agent_context *agent, const struct attachment *attachment, int64_t elapsed);

/* False if the key is unset. */
bool cone_place_of(const agent_context *agent, key_index key, cone_place *place);
bool cone_holds(const agent_context *agent, const cone_query *query);
void cone_watch(agent_context *agent, const cone_query *query, bool expected);
void cone_describe(const agent_context *agent, const struct attachment *attachment, const cone_query *query,
                   buffer *out);

/* How far the agent is from a place, and how far it may be to have reached it (B38). */
typedef struct reach {
    double horizontal, vertical, most_horizontal, most_vertical;
} reach;

/* `goal_slot` is NO_SLOT for a goal without a size. */
reach reach_of(const agent_context *agent, vec3 goal, uint32_t goal_slot, double radius, bool agent_radius,
               bool goal_radius);

static inline bool is_reached(reach move)
{
    return move.horizontal <= move.most_horizontal && move.vertical <= move.most_vertical;
}

path_request path_request_for(const sim *world, uint32_t slot, vec3 from, vec3 to, const char *filter);
/* Whether the end of the path counts as at the goal. It may not, if the goal lies beside the mesh. */
bool move_arrives(const agent_context *agent, const node_params *params, const move_state *move);
/* Asks for a new path to the same goal. */
void move_ask_again(move_state *move, uint64_t tick);

#endif
