# The trees of the worlds that `record` stores. Each document is pushed by itself.
tree: wolf
unit: m
blackboard:
  Prey: {type: actor, shared: group}
  Spot: vector
root:
  type: selector
  services: [{type: sense, tags: [Deer], range: 8, half_angle: 180, target: Prey, forget_after: 60}]
  children:
    - type: action
      action: Bite
      decorators:
        - {type: blackboard, key: Prey, aborts: both}
        - {type: claim, token: Melee, target: Prey, scope: group}
    - type: sequence
      decorators: [{type: blackboard, key: Prey, aborts: both}]
      services: [{type: face, key: Prey}]
      children:
        - type: run_query
          name: PickFlank
          key: Spot
          generate: {type: circle, around: Prey, radius: 2, count: 4}
          tests: [{type: path}, {type: distance, weight: 1}]
        - {type: move_to, name: Circle, key: Spot, radius: 0.25}
        - {type: action, action: Snarl}
    - {type: wait, duration: 60}
---
tree: sentry
unit: m
blackboard: {Post: vector}
root:
  type: sequence
  children:
    - {type: next_patrol_point, key: Post}
    - {type: move_to, key: Post, radius: 0.25}
    - {type: action, action: Report}
---
tree: boss
blackboard:
  Dead: bool
  Health: {type: int, default: 100}
  Motto: string
root:
  type: selector
  children:
    - type: action
      action: PayLoot
      durable: true
      decorators:
        - {type: blackboard, key: Dead, aborts: lower_priority}
        - {type: tag_cooldown, tag: Loot, duration: 86400, starts: on_enter, scope: group}
    - {type: action, action: Roar, decorators: [{type: custom, condition: IsAngry}]}
    - {type: action, action: Idle}
