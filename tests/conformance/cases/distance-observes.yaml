scenario: distance-observes
about: "Both bounds are inclusive. The observer reacts to a move, to a change of its key and to a removal."
source: spec
rules: [B91]
trees:
  - tree: main
    blackboard: {Enemy: {type: actor, default: deer}, Home: {type: vector, default: [0, 0, 900]}}
    root:
      type: selector
      children:
        - type: action
          action: Return
          decorators: [{type: distance, to: Home, distance: 2d, max: 50, invert: true, aborts: both}]
        - type: action
          action: Shoot
          decorators: [{type: distance, to: Enemy, min: 100, max: 500, aborts: both}]
        - {type: action, action: Wait}
ticks: 9
actors: {deer: {position: [300, 0, 401]}}
agents: {npc: {tree: main}}
actions: {Return: {ticks: never}, Shoot: {ticks: never}, Wait: {ticks: never}}
script:
  - {tick: 2, actors: {deer: {position: [300, 0, 400]}}}
  - {tick: 3, actors: {deer: {position: [100, 0, 0]}}}
  - {tick: 4, actors: {npc: {position: [1, 0, 0]}}}
  - {tick: 5, set: {Home: [60, 0, 0]}}
  - {tick: 6, actors: {npc: {position: [60, 200, 0]}}, set: {Home: [60, 200, 0]}}
  - {tick: 8, actors: {deer: null}}
ignore: [abort, finish]
expect:
  - 1 npc start Wait
  - 2 npc start Shoot
  - 4 npc start Wait
  - 5 npc start Return
  - 6 npc start Shoot
  - 8 npc start Wait
