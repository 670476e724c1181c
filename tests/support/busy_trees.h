/* Trees that use every kind of state that an agent has. `busy` is the top tree, and takes `dig` or `sow` for tag Job.
 */
#ifndef TESTS_SUPPORT_BUSY_TREES_H
#define TESTS_SUPPORT_BUSY_TREES_H

#define BUSY_TREE_WITH(rest)                                                                                           \
    "tree: busy\n"                                                                                                     \
    "blackboard: {Enemy: actor, Home: vector, Health: {type: int, default: 50}, Note: string, Memo: string}\n"         \
    "root:\n"                                                                                                          \
    "  type: selector\n"                                                                                               \
    "  services: [{type: custom, service: Sense, interval: 0.9, deviation: 0.4}]\n"                                    \
    "  children:\n"                                                                                                    \
    "    - type: action\n"                                                                                             \
    "      action: Flee\n"                                                                                             \
    "      latent_abort: true\n"                                                                                       \
    "      decorators: [{type: blackboard, key: Health, op: less, value: 10, aborts: both}, {type: time_limit, "       \
    "limit: 1}]\n"                                                                                                     \
    "    - type: action\n"                                                                                             \
    "      action: Alert\n"                                                                                            \
    "      decorators: [{type: custom, condition: Hears, aborts: lower_priority}, {type: cooldown, duration: 2}]\n"    \
    "    - type: simple_parallel\n"                                                                                    \
    "      finish_mode: delayed\n"                                                                                     \
    "      decorators:\n"                                                                                              \
    "        - {type: tag_cooldown, tag: Attack, duration: 1.5, aborts: lower_priority}\n"                             \
    "        - {type: cone_check, origin: SelfActor, observed: Enemy, aborts: both}\n"                                 \
    "      children:\n"                                                                                                \
    "        - {type: action, action: Shoot, decorators: [{type: loop, count: 2}]}\n"                                  \
    "        - {type: sequence, children: [{type: set_key, key: Memo, from: Note}, {type: action, action: Strafe}]}\n" \
    "    - type: sequence\n"                                                                                           \
    "      children:\n"                                                                                                \
    "        - {type: run_behavior_dynamic, tag: Job, default: dig, decorators: [{type: force_success}]}\n"            \
    "        - {type: wait, duration: " rest ", deviation: 0.3, decorators: [{type: keep_in_cone, observed: Home}]}\n"
#define BUSY_TREE BUSY_TREE_WITH("0.6")

#define BUSY_SUBTREES                                                                                                  \
    "{tree: dig, root: {type: selector, children: [{type: action, action: Dig, decorators: [{type: cooldown, "         \
    "duration: 3}]}]}}",                                                                                               \
        "{tree: sow, blackboard: {Memo: string}, root: {type: sequence, services: [{type: custom, service: "           \
        "Weather}], children: ["                                                                                       \
        "{type: action, action: Sow, decorators: [{type: blackboard, key: Memo, op: contains, value: '1', invert: "    \
        "true}]}]}}"

/* For a member of a pack: it shares, claims, senses, queries and walks. */
#define HUNT_TREE                                                                                                      \
    "tree: hunt\n"                                                                                                     \
    "unit: m\n"                                                                                                        \
    "blackboard: {Prey: {type: actor, shared: group}, Alarm: {type: string, shared: world}, Spot: vector}\n"           \
    "root:\n"                                                                                                          \
    "  type: selector\n"                                                                                               \
    "  services:\n"                                                                                                    \
    "    - {type: sense, tags: [Attack], range: 20, target: Prey, last_known: Spot}\n"                                 \
    "  children:\n"                                                                                                    \
    "    - type: action\n"                                                                                             \
    "      action: Howl\n"                                                                                             \
    "      decorators:\n"                                                                                              \
    "        - {type: blackboard, key: Alarm, aborts: both}\n"                                                         \
    "        - {type: tag_cooldown, tag: Job, duration: 30, scope: group}\n"                                           \
    "    - type: move_to\n"                                                                                            \
    "      key: Prey\n"                                                                                                \
    "      decorators: [{type: claim, token: Melee, target: Prey, limit: 1, aborts: lower_priority}]\n"                \
    "    - type: sequence\n"                                                                                           \
    "      children:\n"                                                                                                \
    "        - type: random_selector\n"                                                                                \
    "          children:\n"                                                                                            \
    "            - {type: random_point, key: Spot, radius: 8}\n"                                                       \
    "            - {type: next_patrol_point, key: Spot}\n"                                                             \
    "            - type: run_query\n"                                                                                  \
    "              key: Spot\n"                                                                                        \
    "              generate: {type: circle, around: SelfActor, radius: 2, count: 4}\n"                                 \
    "              tests: [{type: distance, to: Prey, weight: 1}]\n"                                                   \
    "        - {type: move_to, key: Spot}\n"                                                                           \
    "        - {type: face, key: Prey}\n"

#endif
