# The world that `record` stores. Its agents are stopped in the middle of different kinds of work.
scenario: keep
unit: m
nav: ../game/field.obj
nav_settings: ../game/field.yaml
trees:
  - tree: guard
    unit: m
    blackboard:
      Enemy: actor
      Health: {type: int, default: 100}
      Fear: float
      Motto: string
      Post: vector
      Mood: {type: enum, values: [Calm, Angry]}
    root:
      type: selector
      children:
        - type: action
          action: Flee
          decorators: [{type: blackboard, key: Health, op: less, value: 20, aborts: lower_priority}]
        - type: sequence
          decorators: [{type: blackboard, key: Enemy, op: is_set, aborts: both}]
          children:
            - {type: action, action: Shout, decorators: [{type: tag_cooldown, tag: Ability.Shout, duration: 60}]}
            - {type: run_behavior, tree: fight}
        - {type: move_to, key: Post, decorators: [{type: blackboard, key: Post, op: is_set}]}
        - {type: wait, duration: 30}
  - tree: fight
    blackboard: {Enemy: actor}
    root:
      type: simple_parallel
      children:
        - {type: action, action: Chase}
        - {type: wait, duration: 7}
dt: 0.25
ticks: 6
actors:
  wolf: {position: [3, 3, 0], tags: [Beast]}
  fighter: {position: [2, 2, 0]}
  walker: {position: [1, 4, 0], speed: 1}
  sleeper: {position: [5, 5, 0]}
agents:
  fighter: {tree: guard, blackboard: {Enemy: wolf, Mood: Angry, Fear: 0.25}}
  walker: {tree: guard, blackboard: {Post: [18, 4, 0]}}
  sleeper: {tree: guard, blackboard: {Motto: "¡no pasarán!"}}
actions:
  Shout: {ticks: 1}
  Chase: {ticks: 100}
