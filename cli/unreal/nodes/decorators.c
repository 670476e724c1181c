#include "cli/unreal/nodes/decorators.h"

#include "cli/unreal/nodes/one_node.h"
#include "core/base/limits.h"
#include "core/tree/node_params.h"

enum operation { OPERATION_INVALID, OPERATION_TEST, OPERATION_AND, OPERATION_OR, OPERATION_NOT };

typedef struct decorator_slot {
    node_def def; /* No type if it is null or was left out. */
    const char *label;
    bool is_tested, is_listed;
} decorator_slot;

/* DecoratorOps is an expression in prefix order. */
typedef struct logic_reader {
    struct conversion *conversion;
    const ue_value *next;
    decorator_slot *slots;
    uint32_t slot_count;
    node_def_list *out;
} logic_reader;

/* Removes from the abort mode whatever the parent or the class forbids, as Unreal's editor does. */
static bool narrow_mode(struct conversion *conversion, const source_node *node)
{
    node_def *def = node->def;
    uint8_t wanted = (uint8_t)node_aborts(def), permitted = def->type->abort_modes & node->parent_modes;
    const uint8_t choices[] = {wanted, wanted & ABORTS_SELF, wanted & ABORTS_LOWER_PRIORITY, ABORTS_NONE};
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        if (!has_bit(permitted, choices[i]))
            continue;
        if (choices[i] != wanted)
            convert_warn(conversion, node->label, "%s forbids the abort mode %s: it is %s here",
                         has_bit(def->type->abort_modes, wanted) ? "its node's parent" : "its class",
                         abort_mode_names[wanted], abort_mode_names[choices[i]]);
        node_param(def, "aborts")->choice = choices[i];
        return true;
    }
    convert_warn(conversion, node->label, "it works only by aborting itself, which %s: left out",
                 permitted ? "is switched off" : "a parallel forbids its children");
    return false;
}

static enum operation operation_of(const ue_value *step)
{
    static const char *const names[] = {"Invalid", "Test", "And", "Or", "Not", NULL};
    const char *name = ue_member_text(step, "Operation");
    int64_t number = name ? term_find(names, span_of(ue_enumerator(name))) : ue_member_int(step, "Operation");
    return number > OPERATION_INVALID && number <= OPERATION_NOT ? (enum operation)number : OPERATION_INVALID;
}

static int64_t operand_count(const ue_value *step)
{
    enum operation operation = operation_of(step);
    return operation == OPERATION_TEST ? 0 : operation == OPERATION_NOT ? 1 : ue_member_int(step, "Number");
}

static bool skip_expression(const ue_value **next, uint32_t slot_count, int depth)
{
    const ue_value *step = *next;
    if (!step || depth >= LIMIT_TREE_DEPTH || operation_of(step) == OPERATION_INVALID)
        return false;
    *next = step->next;
    if (operation_of(step) == OPERATION_TEST)
        return ue_member_int(step, "Number") >= 0 && ue_member_int(step, "Number") < slot_count;
    int64_t left = operand_count(step);
    while (left > 0 && skip_expression(next, slot_count, depth + 1))
        if (!--left)
            return true;
    return false;
}

static bool logic_is_sound(const ue_value *next, uint32_t slot_count)
{
    while (next)
        if (!skip_expression(&next, slot_count, 0))
            return false;
    return true;
}

static void list_slot(logic_reader *logic, decorator_slot *slot)
{
    if (slot->def.type && !slot->is_listed)
        logic->out->items[logic->out->count++] = slot->def;
    slot->is_listed = true;
}

static void read_operand(logic_reader *logic, node_def *def)
{
    const ue_value *step = logic->next;
    enum operation operation = operation_of(step);
    logic->next = step->next;
    if (operation == OPERATION_TEST) {
        decorator_slot *slot = &logic->slots[ue_member_int(step, "Number")];
        if (slot->def.type && slot->def.type->is_condition) {
            *def = slot->def;
            slot->is_tested = true;
            return;
        }
        convert_warn(logic->conversion, slot->label, "it has no condition: in the logic it counts as true");
        def->name = "always";
        node_become_constant(logic->conversion, def, true);
        return;
    }
    node_become(logic->conversion, def, type_named(ROLE_DECORATOR, "composite"));
    node_choose(def, "op", operation == OPERATION_AND ? "and" : operation == OPERATION_OR ? "or" : "not");
    def->children.count = (uint32_t)operand_count(step);
    def->children.items = convert_alloc(logic->conversion, def->children.count, sizeof(node_def));
    for (uint32_t i = 0; i < def->children.count && !logic->conversion->failed; i++)
        read_operand(logic, &def->children.items[i]);
}

/* The editor joins a node's decorators with an And at the top. That is what a plain list means. */
static void read_conjuncts(logic_reader *logic)
{
    while (logic->next && !logic->conversion->failed) {
        const ue_value *step = logic->next;
        enum operation operation = operation_of(step);
        if (operation == OPERATION_TEST)
            list_slot(logic, &logic->slots[ue_member_int(step, "Number")]);
        if (operation == OPERATION_TEST || operation == OPERATION_AND)
            logic->next = step->next;
        else
            read_operand(logic, &logic->out->items[logic->out->count++]);
    }
}

static void convert_slots(logic_reader *logic, const char *owner, const ue_value *each, uint8_t parent_modes)
{
    struct conversion *conversion = logic->conversion;
    for (decorator_slot *slot = logic->slots; each && !conversion->failed; each = each->next, slot++) {
        source_node node = {.def = &slot->def, .parent_modes = parent_modes};
        if (!each->object) {
            node.label = convert_format(conversion, "%s: decorator %td", owner, slot - logic->slots + 1);
            convert_warn(conversion, NULL, "%s is null: left out", node.label);
        } else if (!convert_item(conversion, each->object, ROLE_DECORATOR, &node) || !narrow_mode(conversion, &node)) {
            slot->def.type = NULL;
        } else if (node_aborts(&slot->def) == ABORTS_NONE && node_find_param(&slot->def, "keys")) {
            node_param(&slot->def, "keys")->keys.count = 0; /* Only an observer watches keys. */
        }
        slot->label = node.label ? node.label : owner;
    }
}

void convert_decorators(struct conversion *conversion, const char *owner, const ue_value *decorators,
                        const ue_value *logic, uint8_t parent_modes, node_def_list *out)
{
    uint32_t step_count;
    logic_reader reading = {
        .conversion = conversion, .next = convert_items(conversion, logic, &step_count), .out = out};
    const ue_value *first = convert_items(conversion, decorators, &reading.slot_count);
    reading.slots = convert_alloc(conversion, reading.slot_count, sizeof *reading.slots);
    out->items = convert_alloc(conversion, (size_t)reading.slot_count + step_count, sizeof *out->items);
    convert_slots(&reading, owner, first, parent_modes);
    if (!logic_is_sound(reading.next, reading.slot_count)) {
        convert_warn(conversion, owner, "the logic of its decorators is malformed: all of them must pass");
        reading.next = NULL;
    }
    bool has_logic = reading.next;
    read_conjuncts(&reading);
    for (uint32_t i = 0; i < reading.slot_count && !conversion->failed; i++) {
        decorator_slot *slot = &reading.slots[i];
        if (!slot->def.type || slot->is_tested || slot->is_listed)
            continue;
        if (has_logic && slot->def.type->is_condition)
            convert_warn(conversion, slot->label, "the logic never tests it: left out");
        else
            list_slot(&reading, slot);
    }
}
