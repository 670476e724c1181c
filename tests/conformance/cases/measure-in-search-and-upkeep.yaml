scenario: measure-in-search-and-upkeep
about: "The search that enters a composite sees what its service measures, and so does that of a tick in which it is due."
source: spec
rules: [B80, B81]
trees:
  - tree: main
    blackboard: {Enemy: actor, Gap: float, Flat: float}
    root:
      type: sequence
      services: [{type: measure, to: Enemy, key: Flat, distance: 2d, interval: 10}]
      children:
        - {type: wait, name: Pause, duration: 0.1}
        - type: selector
          services: [{type: measure, to: Enemy, key: Gap, interval: 0.3, deviation: 0}]
          children:
            - type: action
              action: Bite
              decorators: [{type: blackboard, key: Gap, op: less, value: 100, aborts: both}]
            - {type: action, action: Chase}
ticks: 7
actors: {deer: {position: [300, 0, 400]}}
agents: {npc: {tree: main, blackboard: {Enemy: deer}}}
actions: {Bite: {ticks: never}, Chase: {ticks: never}}
script:
  - {tick: 3, actors: {deer: {position: [50, 0, 0]}}}
  - {tick: 5, set: {Enemy: null}}
show_keys: [Gap, Flat]
ignore: [abort, finish]
expect:
  - 1 npc start Pause
  - 1 npc key Flat 300
  - 2 npc start Chase
  - 2 npc key Gap 500
  - 4 npc start Bite
  - 4 npc key Gap 50
  - 7 npc start Chase
  - 7 npc key Gap 3.4028235e+38
