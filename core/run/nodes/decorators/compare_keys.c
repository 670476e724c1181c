/* B42 */
#include "core/run/nodes/nodes.h"

#include "core/base/text.h"

#define TOLERANCE 0.0001

static bool vectors_equal(const agent *self, key_index a, key_index b)
{
    vec3 left, right;
    uint32_t slot;
    bool left_set = board_location(self, a, &left, &slot), right_set = board_location(self, b, &right, &slot);
    if (!left_set || !right_set)
        return left_set == right_set;
    return fabs((double)left.x - right.x) <= TOLERANCE && fabs((double)left.y - right.y) <= TOLERANCE &&
           fabs((double)left.z - right.z) <= TOLERANCE;
}

static bool keys_equal(const agent *self, key_index a, key_index b)
{
    switch (board_type(self, a)) {
    case KEY_NAME:
        return text_equal_folded(board_text(self, a), board_text(self, b));
    case KEY_STRING:
    case KEY_CLASS:
        return text_equal(board_text(self, a), board_text(self, b));
    case KEY_VECTOR:
    case KEY_ROTATOR:
        return vectors_equal(self, a, b);
    case KEY_ACTOR:
        return board_slot(self, a) == board_slot(self, b);
    default:
        return fabs(board_number(self, a) - board_number(self, b)) < TOLERANCE;
    }
}

static bool holds(agent *self, const flat_item *item)
{
    return keys_equal(self, item->params->key_a, item->params->key_b) == (item->params->op == OP_EQUAL);
}

static void describe(agent *self, const flat_item *item, buffer *out)
{
    board_describe(self, item->params->key_a, out);
    buffer_printf(out, " and ");
    board_describe(self, item->params->key_b, out);
    buffer_printf(out, ", must %s", (item->params->op == OP_EQUAL) != item->inverts ? "be equal" : "differ");
}

const item_behaviour compare_keys_behaviour = {.holds = holds, .describe = describe};
