#include "tests/support/random_documents.h"

#include "core/base/array.h"
#include "core/base/hash.h"
#include "tests/support/shell.h"

/* How many of `abort_modes` a node's parent permits. */
typedef enum permission { IN_PARALLEL = 1, IN_SEQUENCE = 2, IN_SELECTOR = 4 } permission;

static const char *const abort_modes[] = {"none", "self", "lower_priority", "both"};

typedef struct grower {
    uint64_t seed;
    bool parallels, calls;
    buffer text;
} grower;

static uint32_t below(grower *self, size_t count)
{
    return (uint32_t)(random_next(&self->seed) % count);
}

#define ONE_OF(self, choices) (choices)[below(self, COUNT_OF(choices))]

static void put_decorator(grower *self, permission parent)
{
    static const char *const observers[] = {
        "blackboard, key: Count, op: less, value: 7",
        "blackboard, key: Count, op: greater, value: 2, notify: on_value_change",
        "blackboard, key: Foe",
        "compare_keys, key_a: Foe, key_b: Friend, op: not_equal",
        "custom, condition: Sees",
        "custom, condition: Hears, invert: true, keys: [Count], only_on_key_change: true",
        "cone_check, origin: SelfActor, observed: Foe, half_angle: 130",
        "cone_check, origin: SelfActor, observed: Friend, invert: true",
        "cone_check, origin: SelfActor, observed: Home, half_angle: 130",
        "composite, op: or, of: [{type: custom, condition: Sees}, {type: blackboard, key: Friend}]",
    };
    static const char *const cooldowns[] = {"cooldown, duration: 0.4", "cooldown, duration: 0.3, starts: on_enter",
                                            "tag_cooldown, tag: Shout, duration: 0.2, add_to_existing: true"};
    static const char *const limits[] = {"time_limit, limit: 0.6", "keep_in_cone, observed: Foe, half_angle: 100"};
    static const char *const others[] = {
        "loop, count: 2",
        "conditional_loop, key: Count, op: greater, value: 6",
        "force_success",
        "set_tag_cooldown, tag: Shout, duration: 0.2",
        "is_at_location, key: Foe, radius: 6, path_based: false, distance: 2d",
    };
    static const char *const events[] = {"", "", ", events: [execution_start, execution_finish]",
                                         ", events: [execution_start_ai, observer_activated, observer_deactivated]"};
    uint32_t kind = below(self, 10);
    const char *chosen = kind < 5                            ? ONE_OF(self, observers)
                         : kind == 5                         ? ONE_OF(self, cooldowns)
                         : kind == 6 && parent > IN_PARALLEL ? ONE_OF(self, limits)
                                                             : ONE_OF(self, others);
    buffer_printf(&self->text, "{type: %s", chosen);
    if (kind < 5)
        buffer_printf(&self->text, ", aborts: %s", abort_modes[below(self, parent)]);
    else if (kind == 5 && parent == IN_SELECTOR)
        buffer_printf(&self->text, ", aborts: lower_priority");
    buffer_printf(&self->text, "%s}, ", strncmp(chosen, "custom", 6) == 0 ? "" : ONE_OF(self, events));
}

/* Ends a node. */
static void put_attachments(grower *self, permission parent)
{
    static const char *const services[] = {"events: [search_start, activated, tick_ai, deactivated]",
                                           "restart_timer: true"};
    buffer_printf(&self->text, ", decorators: [");
    for (uint32_t left = below(self, 3); left; left--)
        put_decorator(self, parent);
    buffer_printf(&self->text, "]");
    if (!below(self, 5))
        buffer_printf(&self->text, ", services: [{type: custom, service: Look, %s}]", ONE_OF(self, services));
    buffer_printf(&self->text, "},\n");
}

static void put_task(grower *self, permission parent, bool may_call)
{
    static const char *const calls[] = {"run_behavior, tree: part", "run_behavior_dynamic, tag: Job"};
    static const char *const tasks[] = {
        "action, action: Walk",
        "action, action: Swing, latent_abort: true",
        "action, action: Guard, ignore_restart_self: true",
        "wait, duration: 0.3, deviation: 0.2",
        "finish_with_result, result: failure",
        "set_key, key: Count, value: 4",
    };
    buffer_printf(&self->text, "{type: %s", may_call && !below(self, 8) ? ONE_OF(self, calls) : ONE_OF(self, tasks));
    put_attachments(self, parent);
}

static void put_node(grower *self, permission parent, uint32_t nodes);

static void put_children(grower *self, permission parent, uint32_t nodes)
{
    buffer_printf(&self->text, ", children: [");
    for (uint32_t most = nodes / 2 + 1, share; nodes; nodes -= share) {
        share = 1 + below(self, most < nodes ? most : nodes);
        put_node(self, parent, share);
    }
    buffer_printf(&self->text, "]");
}

static void put_node(grower *self, permission parent, uint32_t nodes)
{
    if (nodes < 3) {
        put_task(self, parent, self->calls);
        return;
    }
    uint32_t kind = below(self, self->parallels ? 4 : 3);
    if (kind == 3) {
        buffer_printf(&self->text, "{type: simple_parallel, finish_mode: %s, children: [",
                      below(self, 2) ? "delayed" : "immediate");
        put_task(self, IN_PARALLEL, false);
        put_node(self, IN_PARALLEL, nodes - 2);
        buffer_printf(&self->text, "]");
    } else {
        bool scoped = !below(self, 4);
        buffer_printf(&self->text, "{type: %s, scoped: %s", kind ? "selector" : "sequence", scoped ? "true" : "false");
        put_children(self, kind ? IN_SELECTOR : IN_SEQUENCE, nodes - 1);
    }
    put_attachments(self, parent);
}

static const char *grow(grower *self, const char *tree, uint32_t nodes)
{
    buffer_printf(&self->text,
                  "{tree: %s, blackboard: {Count: int, Foe: actor, Friend: actor, Home: vector}, root: {type: "
                  "sequence, services: [{type: custom, service: Think}], children: [{type: selector",
                  tree);
    put_children(self, IN_SELECTOR, nodes / 2);
    buffer_printf(&self->text, ", decorators: [{type: force_success}]}, {type: selector");
    put_children(self, IN_SELECTOR, nodes - nodes / 2);
    const char *document = formatted("%s}]}}", buffer_text(&self->text));
    buffer_free(&self->text);
    return document;
}

random_documents random_documents_of(uint64_t seed, uint32_t nodes, bool parallels)
{
    grower self = {.seed = seed, .parallels = parallels};
    const char *part = grow(&self, "part", 3), *job = grow(&self, "job", 4);
    self.calls = true;
    return (random_documents){{grow(&self, "top", nodes), part, job}};
}
