scenario: sense-behind-walls
about: "A high wall hides an actor, and a low one, which stops a walker, does not."
source: spec
rules: [B92]
nav: ../levels/wall.obj
trees:
  - tree: main
    blackboard: {Prey: actor}
    root:
      type: selector
      services:
        - {type: sense, target: Prey, tags: [Player], deviation: 0, interval: 0.1}
      children:
        - {type: action, action: Chase, decorators: [{type: blackboard, key: Prey, aborts: both}]}
        - {type: action, action: Idle}
actions: {Chase: {ticks: never}, Idle: {ticks: never}}
ignore: [abort, finish]
ticks: 3
actors: {npc: {position: [200, 0, 0]}, deer: {position: [600, 0, 0], tags: [Player]}}
agents: {npc: {tree: main}}
script: [{tick: 3, actors: {deer: {position: [600, 600, 0]}}}]
expect:
  - 1 npc start Idle
  - 3 npc start Chase
