scenario: sense-sees-loses-and-forgets
about: "The first search sees the first look. Sight lasts to lose_range, and memory for forget_after."
source: spec
rules: [B80, B92, B94]
trees:
  - tree: main
    blackboard: {Prey: actor, Seen: bool}
    root:
      type: selector
      services:
        - {type: sense, target: Prey, tags: [Player], deviation: 0, interval: 0.1, visible: Seen, range: 500,
           lose_range: 700, forget_after: 0.2}
      children:
        - {type: action, action: Chase, decorators: [{type: blackboard, key: Prey, aborts: both}]}
        - {type: action, action: Idle}
actions: {Chase: {ticks: never}, Idle: {ticks: never}}
ignore: [abort, finish]
ticks: 6
actors: {deer: {position: [500, 0, 0], tags: [Player]}, rock: {position: [10, 0, 0]}}
agents: {npc: {tree: main}}
script:
  - {tick: 2, actors: {deer: {position: [700, 0, 0]}}}
  - {tick: 3, actors: {deer: {position: [0, 100, 0]}}}
  - {tick: 5, actors: {deer: {position: [600, 0, 0]}}}
show_keys: [Prey, Seen]
expect:
  - 1 npc start Chase
  - 1 npc key Prey deer
  - 1 npc key Seen true
  - 3 npc key Seen false
  - 4 npc start Idle
  - 4 npc key Prey unset
