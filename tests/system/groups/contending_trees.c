#include "tests/system/groups/contending_trees.h"

#include "core/base/array.h"
#include "core/base/hash.h"
#include "tests/support/shell.h"

const resource_kind resource_kinds[KIND_COUNT] = {
    {"type: claim, token: Melee, target: Prey, limit: 2", PER_TARGET, 2, 0, false},
    {"type: claim, token: Lead, scope: group", PER_GROUP, 1, 0, false},
    {"type: claim, token: Door, limit: 300", PER_WORLD, 300, 0, false},
    {"type: tag_cooldown, tag: Howl, duration: 0.3, scope: group", PER_GROUP, 1, 3, false},
    {"type: tag_cooldown, tag: Roar, duration: 0.1, scope: world", PER_WORLD, 1, 1, false},
    {"type: tag_cooldown, tag: Bark, duration: 0.4, scope: group, starts: on_enter", PER_GROUP, 1, 4, true},
};

#define KEYS "blackboard: {Prey: actor, Flag: {type: bool, shared: group}, Mood: {type: float, default: 1}}\n"

static const char *contending_decorator(int kind, bool observes)
{
    return formatted("{%s, name: '%d', aborts: %s, events: [execution_start, execution_finish]}",
                     resource_kinds[kind].decorator, kind, observes ? "lower_priority" : "none");
}

const char *plain_tree(int kind, int edition)
{
    return formatted("tree: plain%d\n" KEYS "root: {type: selector, children: [{type: action, action: Use, params: "
                     "{edition: %d}, decorators: [%s]}, {type: action, action: Idle}]}",
                     kind, edition, contending_decorator(kind, true));
}

static uint32_t below(uint64_t *random, uint32_t bound)
{
    return (uint32_t)(random_next(random) % bound);
}

/* What a node's parent permits its decorators. */
typedef enum placement { UNDER_SELECTOR, UNDER_SEQUENCE, UNDER_WEIGHING, AS_MAIN_TASK, AS_BACKGROUND } placement;

static const char *random_decorator(uint64_t *random, placement where)
{
    const char *mode = where >= AS_MAIN_TASK || below(random, 2) ? "none" : where == UNDER_SELECTOR ? "both" : "self";
    switch (below(random, 9)) {
    case 0:
        return formatted("{type: blackboard, key: Flag, aborts: %s}", mode);
    case 1:
        return formatted("{type: custom, condition: Dice, aborts: %s}", mode);
    case 2:
        return "{type: chance, probability: 0.7}";
    case 3: /* No event shows that a main task keeps its claim between two passes. */
        return where == AS_MAIN_TASK ? "{type: force_success}" : "{type: loop, count: 2}";
    default:
        return contending_decorator((int)below(random, KIND_COUNT), where == UNDER_SELECTOR && below(random, 2));
    }
}

static const char *random_node(uint64_t *random, placement where, int depth);

static const char *random_body(uint64_t *random, int depth)
{
    static const char *const tasks[] = {"type: action, action: Work", "type: action, action: Work, latent_abort: true",
                                        "type: wait, duration: 0.2", "type: set_key, key: Flag, value: true",
                                        "type: finish_with_result, result: failure"};
    static const struct {
        const char *fields;
        placement first, rest;
    } composites[] = {{"type: selector", UNDER_SELECTOR, UNDER_SELECTOR},
                      {"type: sequence", UNDER_SEQUENCE, UNDER_SEQUENCE},
                      {"type: random_selector", UNDER_WEIGHING, UNDER_WEIGHING},
                      {"type: utility_selector, switch_margin: 0.5", UNDER_WEIGHING, UNDER_WEIGHING},
                      {"type: simple_parallel", AS_MAIN_TASK, AS_BACKGROUND}};
    if (!depth || !below(random, 3))
        return tasks[below(random, COUNT_OF(tasks))];
    uint32_t chosen = below(random, COUNT_OF(composites));
    const char *first = random_node(random, composites[chosen].first, depth - 1);
    return formatted("%s, children: [%s, %s]", composites[chosen].fields, first,
                     random_node(random, composites[chosen].rest, depth - 1));
}

static const char *random_node(uint64_t *random, placement where, int depth)
{
    const char *decorators = "";
    for (uint32_t left = below(random, 3); left; left--)
        decorators = formatted("%s%s, ", decorators, random_decorator(random, where));
    const char *weight = where == UNDER_WEIGHING && below(random, 2) ? "weight: {key: Mood}, " : "";
    return formatted("{%sdecorators: [%s], %s}", weight, decorators,
                     random_body(random, where == AS_MAIN_TASK ? 0 : depth));
}

const char *random_contending_tree(int number, uint64_t *random)
{
    const char *children = "";
    for (int i = 0; i < 3; i++)
        children = formatted("%s%s, ", children, random_node(random, UNDER_SELECTOR, 3));
    return formatted("tree: random%d\n" KEYS "root: {type: selector, children: [%s{type: action, action: Work}]}",
                     number, children);
}
