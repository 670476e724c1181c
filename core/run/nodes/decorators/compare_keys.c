/* B42 */
#include "core/run/nodes/nodes.h"

#include "core/base/text.h"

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
    return keys_equal(agent, decorator->params->key_a, decorator->params->key_b) == (decorator->params->op == OP_EQUAL);
}

static void describe(agent_context *agent, const struct attachment *decorator, buffer *out)
{
    blackboard_describe(agent, decorator->params->key_a, out);
    buffer_printf(out, " and ");
    blackboard_describe(agent, decorator->params->key_b, out);
    buffer_printf(out, ", must %s", (decorator->params->op == OP_EQUAL) != decorator->inverts ? "be equal" : "differ");
}

const attachment_behaviour compare_keys_behaviour = {.holds = holds, .describe = describe};
