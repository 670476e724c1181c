scenario: move-to-round-a-corner
about: The goal is 1,200 cm away, but the way through the corridor is about 2,050 cm, which takes five steps of 450.
source: spec
rules: [B65]
nav: ../levels/rooms.obj
trees:
  - tree: main
    blackboard: {Goal: {type: vector, default: [1500, 300, 0]}}
    root:
      type: sequence
      name: Root
      children:
        - {type: move_to, name: Walk, key: Goal}
        - {type: action, action: Arrived, decorators: [{type: is_at_location, key: Goal}]}
ticks: 7
actors:
  npc: {position: [300, 300, 0], speed: 4500}
agents:
  npc: {tree: main, mode: once}
expect:
  - 1 npc start Walk
  - 6 npc finish Walk success
  - 7 npc start Arrived
