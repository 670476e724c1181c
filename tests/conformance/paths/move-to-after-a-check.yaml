scenario: move-to-after-a-check
about: An agent that waits for a check and then for a path still has its events before those of a later agent.
source: spec
rules: [B2, B59, B65]
nav: ../levels/rooms.obj
trees:
  - tree: asking
    blackboard: {Goal: {type: vector, default: [300, 900, 0]}}
    root:
      type: selector
      children:
        - {type: move_to, name: Walk, key: Goal, decorators: [{type: custom, condition: Rested}]}
  - tree: plain
    root:
      type: selector
      children:
        - {type: action, action: Idle}
ticks: 3
actors:
  ann: {position: [300, 300, 0], speed: 3000}
agents:
  ann: {tree: asking}
  bob: {tree: plain}
actions:
  Idle: {ticks: never}
expect:
  - 1 ann check Rested true
  - 1 ann start Walk
  - 1 bob start Idle
  - 3 ann finish Walk success
