scenario: chance-draws-in-searches
about: "Seed 0 draws 0.883, 0.432, 0.026, 0.971. The admission of a takeover draws nothing."
source: spec
rules: [B5, B90]
trees:
  - tree: main
    blackboard: {Alarm: bool}
    root:
      type: selector
      children:
        - type: action
          action: Flee
          decorators: [{type: blackboard, key: Alarm, aborts: lower_priority}, {type: chance, probability: 0.1}]
        - {type: action, action: Taunt, decorators: [{type: chance, probability: 0.5}]}
        - {type: action, action: Walk}
ticks: 6
agents: {npc: {tree: main}}
actions: {Taunt: {ticks: never}, Flee: {ticks: 1}}
script:
  - {tick: 4, set: {Alarm: true}}
  - {tick: 5, set: {Alarm: false}}
ignore: [finish, done]
expect:
  - 1 npc start Walk
  - 3 npc start Taunt
  - 4 npc abort Taunt
  - 4 npc start Flee
  - 6 npc start Walk
