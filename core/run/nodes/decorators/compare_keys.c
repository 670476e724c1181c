/* `compare_keys` (B42) compares two keys of one type, and observes both (B25). */
#include "core/base/text.h"
#include "core/run/nodes/node.h"

typedef struct compare_keys_params {
    key_index key_a, key_b;
    bool wants_equal;
} compare_keys_params;

#define TOLERANCE 0.0001

static bool vectors_equal(const agent_context *agent, key_index a, key_index b)
{
    vec3 left, right;
    uint32_t slot;
    bool left_set = blackboard_location(agent, a, &left, &slot),
         right_set = blackboard_location(agent, b, &right, &slot);
    if (!left_set || !right_set)
        return left_set == right_set;
    return fabs((double)left.x - right.x) <= TOLERANCE && fabs((double)left.y - right.y) <= TOLERANCE &&
           fabs((double)left.z - right.z) <= TOLERANCE;
}

static bool keys_equal(const agent_context *agent, key_index a, key_index b)
{
    switch (blackboard_type(agent, a)) {
    case KEY_NAME:
        return text_equal_folded(blackboard_text(agent, a), blackboard_text(agent, b));
    case KEY_STRING:
    case KEY_CLASS:
        return text_equal(blackboard_text(agent, a), blackboard_text(agent, b));
    case KEY_VECTOR:
    case KEY_ROTATOR:
        return vectors_equal(agent, a, b);
    case KEY_ACTOR:
        return blackboard_slot(agent, a) == blackboard_slot(agent, b);
    default:
        return fabs(blackboard_number(agent, a) - blackboard_number(agent, b)) < TOLERANCE;
    }
}

static bool holds(agent_context *agent, const struct attachment *decorator)
{
    const compare_keys_params *params = decorator->params;
    return keys_equal(agent, params->key_a, params->key_b) == params->wants_equal;
}

static void describe(agent_context *agent, const struct attachment *decorator, buffer *out)
{
    const compare_keys_params *params = decorator->params;
    blackboard_describe(agent, params->key_a, out);
    buffer_printf(out, " and ");
    blackboard_describe(agent, params->key_b, out);
    buffer_printf(out, ", must %s", params->wants_equal != decorator->inverts ? "be equal" : "differ");
}

static void prepare(node_setup *setup)
{
    const node_def *def = setup->def;
    compare_keys_params params = {.key_a = node_param(def, "key_a")->key,
                                  .key_b = node_param(def, "key_b")->key,
                                  .wants_equal = node_chose(def, "op", "equal")};
    SETUP_PARAMS(setup, params);
    setup_observe_key(setup, params.key_a);
    setup_observe_key(setup, params.key_b);
}

const decorator_behaviour compare_keys_decorator = {
    .prepare = prepare, .holds = holds, .key_changed = observer_key_changed, .describe = describe};
