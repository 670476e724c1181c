scenario: move-to-partial-path
about: A goal on an island fails a move at once, unless a partial path is allowed. That one ends at the shore.
source: spec
rules: [B65]
nav: ../levels/rooms.obj
trees:
  - tree: main
    blackboard: {Goal: {type: vector, default: [300, -900, 0]}}
    root:
      type: selector
      name: Root
      children:
        - {type: move_to, name: Whole, key: Goal, allow_partial_path: false}
        - {type: move_to, name: Partial, key: Goal}
ticks: 6
actors:
  npc: {position: [300, 800, 0], speed: 3000}
agents:
  npc: {tree: main, mode: once}
expect:
  - 1 npc start Whole
  - 1 npc finish Whole failure
  - 2 npc start Partial
  - 5 npc finish Partial success
  - 6 npc done Root success
