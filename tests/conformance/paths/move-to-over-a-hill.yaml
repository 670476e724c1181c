scenario: move-to-over-a-hill
about: The path is one straight line from above, but its waypoints take the walker over the hilltop.
source: spec
rules: [B38, B65]
up: y
unit: m
nav: ../levels/hill.obj
trees:
  - tree: main
    unit: m
    blackboard:
      Goal: {type: vector, default: [22, 1, 2]}
      Top: {type: vector, default: [12, 6, 2]}
    root:
      type: simple_parallel
      name: Root
      children:
        - {type: move_to, name: Walk, key: Goal}
        - {type: action, action: Wave, decorators: [{type: is_at_location, key: Top, radius: 1, path_based: false}]}
ticks: 12
actors:
  npc: {position: [2, 1, 2], speed: 20}
agents:
  npc: {tree: main, mode: once}
actions:
  Wave: {ticks: never}
expect:
  - 1 npc start Walk
  - 7 npc start Wave
  - 12 npc finish Walk success
