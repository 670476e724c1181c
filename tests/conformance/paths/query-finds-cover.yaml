scenario: query-finds-cover
about: "A task is served in its first tick and falls back on `otherwise`. A service writes before the first search."
source: spec
rules: [B80,  B98]
nav: ../levels/wall.obj
trees:
  - tree: main
    blackboard: {Enemy: actor, Spot: vector}
    root:
      type: sequence
      services:
        - type: run_query
          key: Enemy
          generate: {type: actors, radius: 2000}
          tests: [{type: tags, tags: [Player]}, {type: distance, weight: -1}]
      children:
        - type: run_query
          name: Hide
          key: Spot
          decorators: [{type: blackboard, key: Enemy}]
          generate: {type: circle, radius: 20, count: 3}
          tests: [{type: visible, from: Enemy, want: false}]
          otherwise:
            generate: {type: cone, radius: 600, spacing: 300, arc: 90, angle_step: 45}
            tests: [{type: visible, from: Enemy, want: false}, {type: free, radius: 150}, {type: path_length, weight: -1}]
        - {type: action, action: Duck}
ticks: 2
actors:
  npc: {position: [200, 0, 0]}
  rock: {position: [210, 0, 0]}
  ann: {position: [100, 0, 0], tags: [Player]}
  bob: {position: [100, 500, 0], tags: [Player]}
agents: {npc: {tree: main}}
show_keys: [Enemy, Spot]
expect:
  - 1 npc start Hide
  - 1 npc finish Hide success
  - 1 npc key Enemy ann
  - 1 npc key Spot 800 0 0
  - 2 npc start Duck
