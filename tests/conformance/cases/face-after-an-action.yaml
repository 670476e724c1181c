scenario: face-after-an-action
about: "A turn that follows an action can be saved and restored in any tick."
source: spec
rules: [B102]
trees:
  - tree: main
    blackboard: {Spot: {type: vector, default: [0, 100, 0]}}
    root: {type: sequence, children: [{type: action, action: Shout}, {type: face, key: Spot}]}
ticks: 4
agents: {npc: {tree: main}}
actors: {npc: {motion: copse, turn_rate: 10}}
expect:
  - 1 npc start Shout
  - 2 npc finish Shout success
  - 2 npc start face
