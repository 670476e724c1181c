scenario: patrol-points-back-and-forth
about: "The position in the list outlasts the passes of the tree, and the task fails without points."
source: spec
rules: [B97]
trees:
  - tree: main
    blackboard: {Spot: vector}
    root: {type: sequence, children: [{type: next_patrol_point, name: Next, key: Spot, order: back_and_forth}]}
ticks: 11
actors: {npc: {patrol: [[1, 0, 0], [2, 0, 0], [3, 0, 0]]}}
agents: {npc: {tree: main}}
script: [{tick: 10, actors: {npc: {patrol: []}}}]
ignore: [start, finish]
show_keys: [Spot]
expect:
  - 1 npc key Spot 1 0 0
  - 2 npc done sequence success
  - 3 npc key Spot 2 0 0
  - 4 npc done sequence success
  - 5 npc key Spot 3 0 0
  - 6 npc done sequence success
  - 7 npc key Spot 2 0 0
  - 8 npc done sequence success
  - 9 npc key Spot 1 0 0
  - 10 npc done sequence success
