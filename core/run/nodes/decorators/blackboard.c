/* `blackboard` (B40) tests one key, and observes it (B25). */
#include "core/run/nodes/key_test.h"

/* The whole numbers from `first` to `first + span`, which may wrap around. */
typedef struct number_range {
    uint32_t first, span;
} number_range;

typedef struct blackboard_params {
    number_range passing; /* For is_in_range. */
    bool restarts;        /* `notify: on_value_change` */
    key_test test;
} blackboard_params;

static bool holds(agent_context *agent, const struct attachment *decorator)
{
    const blackboard_params *params = decorator->params;
    return key_test_holds(agent, &params->test);
}

static void key_changed(agent_context *agent, const struct attachment *decorator)
{
    const blackboard_params *params = decorator->params;
    observer_react_to_key(agent, decorator, params->restarts);
}

static void describe(agent_context *agent, const struct attachment *decorator, buffer *out)
{
    const blackboard_params *params = decorator->params;
    key_test_describe(agent, &params->test, out);
}

/* ---- Quicker forms of `holds` for the usual tests ---- */

static bool has_actor(agent_context *agent, const struct attachment *decorator)
{
    const blackboard_params *params = decorator->params;
    return blackboard_target_at(agent, params->test.offset) != NO_SLOT;
}

static bool lacks_actor(agent_context *agent, const struct attachment *decorator)
{
    return !has_actor(agent, decorator);
}

static bool is_in_range(agent_context *agent, const struct attachment *decorator)
{
    const blackboard_params *params = decorator->params;
    return *(const uint32_t *)state_at(agent->state, params->test.offset) - params->passing.first <=
           params->passing.span;
}

/* False if no number passes. */
static bool find_range(key_op op, int64_t wanted, number_range *passing)
{
    int64_t first = op == OP_NOT_EQUAL || op == OP_GREATER        ? wanted + 1
                    : op == OP_EQUAL || op == OP_GREATER_OR_EQUAL ? wanted
                                                                  : INT32_MIN;
    int64_t last = op == OP_NOT_EQUAL                         ? wanted + UINT32_MAX
                   : op == OP_LESS                            ? wanted - 1
                   : op == OP_EQUAL || op == OP_LESS_OR_EQUAL ? wanted
                                                              : INT32_MAX;
    *passing = (number_range){(uint32_t)first, (uint32_t)(last - first)};
    return first <= last;
}

#define COMMON_HOOKS .key_changed = key_changed, .describe = describe

/* NULL if none fits. */
static const decorator_behaviour *quicker_form(blackboard_params *params)
{
    static const decorator_behaviour with_actor = {COMMON_HOOKS, .holds = has_actor},
                                     without_actor = {COMMON_HOOKS, .holds = lacks_actor},
                                     in_range = {COMMON_HOOKS, .holds = is_in_range};
    const key_test *test = &params->test;
    if (test->type == KEY_ACTOR && test->key != KEY_SELF)
        return test->op == OP_IS_SET ? &with_actor : &without_actor;
    if (test->type != KEY_BOOL && test->type != KEY_INT && test->type != KEY_ENUM)
        return NULL;
    bool found = test->op == OP_IS_SET || test->op == OP_IS_NOT_SET
                     ? find_range(test->op == OP_IS_SET ? OP_NOT_EQUAL : OP_EQUAL, 0, &params->passing)
                     : find_range(test->op, test->value.cleared ? 0 : test->value.integer, &params->passing);
    return found ? &in_range : NULL;
}

static void prepare(node_setup *setup)
{
    blackboard_params params = {.restarts = node_chose(setup->def, "notify", "on_value_change"),
                                .test = key_test_of(setup)};
    const decorator_behaviour *quicker = quicker_form(&params);
    if (quicker)
        setup->attachment->behaviour = quicker;
    SETUP_PARAMS(setup, params);
    setup_observe_key(setup, params.test.key);
}

const decorator_behaviour blackboard_decorator = {COMMON_HOOKS, .prepare = prepare, .holds = holds};
